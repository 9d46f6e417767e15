//! Shadow cascades: what each draws, and which view pays.

use drawscope::config::Lighting;

use super::*;

const NORTH: Sight = ([0.0; 3], [0.0, 0.0, -1.0]);

/// Under a sun straight overhead. Looking [`NORTH`], the cascades end at 20 m and 100 m.
fn rig_at_noon(mut file: Gltf) -> Rig {
    let (sun, half) = (file.light(json!({ "type": "directional", "intensity": 3 })), 0.5f64.sqrt());
    file.root(json!({ "rotation": [-half, 0, 0, half], "extensions": sun }));
    let mut rig = Rig::new(&file);
    rig.set("shadows=on shadow-distance=100").look(&[NORTH]);
    rig
}

fn cubes_at(places: &[[i32; 3]]) -> Gltf {
    let mut file = cubes(0);
    places.iter().for_each(|place| _ = file.root(json!({ "mesh": 0, "translation": place })));
    file
}

fn casters(frame: &Frame) -> Vec<Vec<u32>> {
    let mut draws = drawn(frame, Pass::Shadow);
    draws.iter_mut().for_each(|objects| objects.sort());
    draws
}

#[test]
fn a_cascade_draws_what_can_shade_its_slice() {
    let [near, on_the_split, far, too_far] = [-10, -20, -50, -200].map(|z| [0, 0, z]);
    let (overhead, underfoot, behind) = ([0, 500, -10], [0, -500, -10], [0, 0, 50]);
    let frame = rig_at_noon(cubes_at(&[near, on_the_split, far, too_far, overhead, underfoot, behind])).frame();
    assert_eq!(casters(&frame), [vec![0, 1, 4], vec![1, 2]]);
    assert_eq!((counts(&frame, Pass::Shadow), triangles(&frame, Pass::Shadow)), (vec![[5, 0, 2]], vec![60]));
    assert_eq!((visible(&frame), frame.views[0].counters()[Pass::Shadow].state_changes), (vec![4], 6));
}

#[test]
fn each_view_pays_for_its_own_cascades() {
    let mut rig = rig_at_noon(cubes_at(&[[0, 0, -10], [0, 0, -50], [0, 0, 50]]));
    rig.look(&[NORTH, ([0.0; 3], [0.0, 0.0, 1.0]), NORTH]).stage.views[2].shadows = false;
    let frame = rig.frame();
    assert_eq!(counts(&frame, Pass::Shadow), [[2, 0, 2], [1, 0, 1], [0; 3]]);
    assert_eq!(Vec::from_iter(frame.views.iter().map(|view| view.shadow_distance)), [Some(100.0), Some(100.0), None]);
    assert_eq!(counts(&rig.set("shadow-cascades=1").frame(), Pass::Shadow), [[2, 0, 1], [1, 0, 1], [0; 3]]);
    rig.stage.look.lighting = Lighting::Reference;
    assert_eq!(counts(&rig.frame(), Pass::Shadow), [[0; 3]; 3]);
}

#[test]
fn an_uncached_caster_is_rebuilt_for_each_cascade_that_it_is_in() {
    let mut file = Gltf::default();
    add_skinned(&mut file);
    let frame = rig_at_noon(file).look(&[FRONT, ([0.0, 0.0, 50.0], [0.0; 3]), AWAY]).frame();
    assert_eq!(paths(&frame), ["shadow per-view vertex-factory [2, 1, 0]", "base per-view vertex-factory [1, 1, 0]"]);
}

#[test]
fn extras_decide_what_casts() {
    let paths_of = |material: Value, extras| {
        paths(&rig_at_noon(one_cube(material, extras)).look(&[([0.0, 0.0, 10.0], [0.0; 3])]).frame())
    };
    assert_eq!(paths_of(json!({}), json!({})), ["shadow cached [0]", "base cached [0]"]);
    assert_eq!(paths_of(json!({}), json!({ "drawscope_cast_shadow": false })), ["base cached [0]"]);
    assert_eq!(
        paths_of(json!({ "alphaMode": "BLEND" }), json!({ "drawscope_volumetric_shadow": true })),
        ["shadow per-view volumetric-shadow [1]", "translucent per-view pass,volumetric-shadow [1]"]
    );
}

#[test]
fn the_automatic_distance_follows_its_formula() {
    for (radius, gap, expected) in
        [(10.0, 0.0, 20.0), (10.0, 30.0, 50.0), (400.0, 0.0, 150.0), (4000.0, 100.0, 1400.0_f64)]
    {
        let (mut file, half) = (cubes(0), radius / 3f64.sqrt());
        file.root(json!({ "mesh": 0, "scale": ([2.0 * half; 3]) }));
        let frame = Rig::new(&file).set("shadows=on").look(&[([0.0, 0.0, half + gap], [0.0; 3])]).frame();
        let rounded_up = ((expected.log2() * 4.0).ceil() / 4.0).exp2();
        assert_eq!(frame.views[0].shadow_distance, Some(rounded_up), "radius {radius}, gap {gap}");
    }
}
