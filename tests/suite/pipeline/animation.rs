//! Poses, `KHR_node_visibility` and `KHR_animation_pointer`.

use drawscope::{
    import::{Factor, LightKind},
    scene::FACTOR_WORDS,
    world::LevelId,
};

use super::*;

const COLOR: &str = "/materials/0/pbrMetallicRoughness/baseColorFactor";

fn playing(file: &Gltf) -> Rig {
    let mut rig = Rig::new(file);
    rig.stage.world.set_animation(LevelId::PERSISTENT, Some(0));
    rig.loaded()
}

fn visibility(visible: bool) -> Value {
    json!({ "KHR_node_visibility": { "visible": visible } })
}

fn factor(frame: &Frame, factor: Factor) -> &[f32] {
    &frame.tables.materials[MaterialId(0)].source.factors[factor]
}

/// A hidden cube, and under it a cube that says that it is visible, a lamp and a camera. One more cube stands apart.
fn hidden_subtree() -> (Gltf, usize) {
    let mut file = cubes(1);
    let lamp = file.light(json!({ "type": "point", "intensity": 10 }));
    let camera = file.add("cameras", json!({ "type": "perspective", "perspective": { "yfov": 1.5, "znear": 0.1 } }));
    let children = [
        file.node(json!({ "mesh": 0, "extensions": visibility(true) })),
        file.node(json!({ "extensions": lamp })),
        file.node(json!({ "camera": camera, "translation": [0, 0, 20] })),
    ];
    let parent = file.root(json!({ "mesh": 0, "children": children, "extensions": visibility(false) }));
    (file, parent)
}

#[test]
fn an_invisible_node_hides_the_meshes_and_lights_below_it_but_no_camera() {
    let mut rig = Rig::new(&hidden_subtree().0);
    rig.stage.views = rig.stage.world.file_cameras().collect();
    let frame = rig.set("shadows=on shadow-cascades=1").frame();
    assert_eq!([counts(&frame, Pass::Base), counts(&frame, Pass::Shadow)], [[[1, 0, 1]]; 2]);
    assert_eq!((frame.tables.totals.objects, rig.counter.scene.lights.others.len()), (1, 0));
    assert_eq!(frame.views[0].view.camera.position, DVec3::Z * 20.0);
}

#[test]
fn any_byte_but_zero_shows_a_node_and_nothing_is_rebuilt() {
    let (mut file, parent) = hidden_subtree();
    let pointer = format!("/nodes/{parent}/extensions/KHR_node_visibility/visible");
    let sampler = file.animate_pointer(&pointer, &[0.0, 1.0, 2.0, 3.0, 4.0].map(|time| (time, [0.0])));
    let bytes = file.scalars(&[0_u8, 1, 0, 200, 0]);
    let sampler = &mut file.json["animations"][0]["samplers"][sampler];
    (sampler["output"], sampler["interpolation"]) = (json!(bytes), json!("STEP"));
    let mut rig = playing(&file);
    for (seconds, objects, lamps) in [(0.9, 1, 0), (1.0, 3, 1), (2.5, 1, 0), (3.5, 3, 1)] {
        let frame = rig.at(seconds).frame();
        assert_eq!((visible(&frame)[0], rig.counter.scene.lights.others.len()), (objects, lamps), "at {seconds} s");
        assert_eq!((log(&frame), frame.uploaded_bytes), (vec![], 0));
    }
    rig.stage.world.set_animation(LevelId::PERSISTENT, None);
    assert_eq!(visible(&rig.frame()), [1]);
}

#[test]
fn a_pointer_to_a_rotation_does_what_the_plain_channel_does() {
    let (half, mut plain) = (0.5f32.sqrt(), cubes(0));
    let child = plain.node(json!({ "mesh": 0, "translation": [2, 0, 0] }));
    let (parent, keys) =
        (plain.root(json!({ "children": [child] })), [(0.0, [0.0, 0.0, 0.0, 1.0]), (3.0, [0.0, half, 0.0, half])]);
    let mut pointed = plain.clone();
    plain.animate(parent, "rotation", &keys);
    pointed.animate_pointer(&format!("/nodes/{parent}/rotation"), &keys);
    for mut rig in [playing(&plain), playing(&pointed)] {
        // A third of the way along the arc is 30°, and the animation loops.
        for seconds in [1.0, 4.0, -2.0] {
            rig.at(seconds).frame();
            assert!(rig.position(0).abs_diff_eq(DVec3::new(3f64.sqrt(), 0.0, -1.0), 1e-5), "{}", rig.position(0));
        }
    }
}

#[test]
fn an_animated_factor_is_an_upload_and_stopping_restores_the_files() {
    let mut file = cubes(3);
    file.animate_pointer(COLOR, &[(0.0, [1.0, 0.0, 0.0, 1.0]), (4.0, [0.0, 1.0, 0.0, 1.0])]);
    let mut rig = playing(&file);
    let frame = rig.at(1.0).frame();
    assert_eq!(factor(&frame, Factor::BaseColor), [0.75, 0.25, 0.0, 1.0]);
    assert_eq!((log(&frame), frame.uploaded_bytes), (vec![], u64::from(FACTOR_WORDS) * 16));
    rig.stage.world.set_animation(LevelId::PERSISTENT, None);
    assert_eq!(factor(&rig.frame(), Factor::BaseColor), [1.0; 4]);
}

#[test]
fn editing_a_material_keeps_what_a_paused_animation_drives() {
    let mut file = cubes(1);
    file.animate_pointer(COLOR, &[(0.0, [1.0, 0.0, 0.0, 1.0]), (4.0, [0.0, 1.0, 0.0, 1.0])]);
    let frame = playing(&file).edit_material(0, |material| material.factors[Factor::Roughness][0] = 0.5).frame();
    assert_eq!(
        (factor(&frame, Factor::BaseColor), factor(&frame, Factor::Roughness)),
        (&[1.0, 0.0, 0.0, 1.0][..], &[0.5][..])
    );
}

#[test]
fn pointers_drive_lights_and_lenses() {
    let mut file = cubes(1);
    let spot = file.light(json!({ "type": "spot", "range": 1, "intensity": 0.5, "spot": {} }));
    let camera = file.add("cameras", json!({ "type": "perspective", "perspective": { "yfov": 1, "znear": 0.1 } }));
    file.root(json!({ "extensions": spot, "camera": camera }));
    let light = |property| format!("/extensions/KHR_lights_punctual/lights/0/{property}");
    file.animate_pointer(&light("color"), &[(0.0, [1.0, 0.0, 0.0]), (2.0, [0.0, 0.0, 1.0])]);
    for (pointer, from, to) in [
        (light("intensity"), 2.0, 6.0),
        (light("range"), 10.0, 20.0),
        (light("spot/outerConeAngle"), 0.5, 1.0),
        ("/cameras/0/perspective/yfov".into(), 0.5, 2.0),
    ] {
        file.animate_pointer(&pointer, &[(0.0, [from]), (2.0, [to])]);
    }
    let mut rig = playing(&file);
    rig.stage.views = rig.stage.world.file_cameras().collect();
    let frame = rig.at(1.0).frame();
    let (spot, cone) =
        (rig.counter.scene.lights.others[0], LightKind::Spot { inner_radians: 0.0, outer_radians: 0.75 });
    assert_eq!((spot.power.to_array(), spot.range, spot.kind), ([2.0, 0.0, 2.0], 15.0, cone));
    assert_eq!(frame.views[0].view.camera.lens, Lens::Perspective { fov_y_radians: 1.25 });
}

#[test]
fn a_deformed_mesh_is_culled_by_its_posed_bounds() {
    let mut skinned = Gltf::default();
    let joint = add_skinned(&mut skinned);
    skinned.animate(joint, "translation", &[(0.0, [0.0; 3]), (2.0, [0.0, 0.0, 100.0])]);
    let mut morphed = Gltf::default();
    let cube = morphed.cube();
    let cube = morphed.morphed(cube, [0.0, 0.0, 100.0]);
    morphed.show(cube, None);
    morphed.animate_pointer("/nodes/0/weights/0", &[(0.0, [0.0]), (2.0, [1.0])]);

    let (at_rest, halfway) = (([5.0, 0.0, 0.0], [0.0; 3]), ([5.0, 0.0, 50.0], [0.0, 0.0, 50.0]));
    let mut rig = playing(&skinned);
    assert_eq!([0.0, 1.0].map(|seconds| visible(&rig.look(&[at_rest, halfway]).at(seconds).frame())), [[1, 0], [0, 1]]);
    // A morph target's bounds hold every weight up to the present one.
    let mut rig = playing(&morphed);
    assert_eq!([0.0, 1.0].map(|seconds| visible(&rig.look(&[halfway]).at(seconds).frame())), [[0], [1]]);
}

#[test]
fn lights_in_other_units_are_scaled_with_a_warning() {
    for (lux, expected, warnings) in [(2.0, 2.0, 0), (683.0, 3.0, 1), (0.01, 3.0, 1)] {
        let mut file = cubes(1);
        let sun = file.light(json!({ "type": "directional", "intensity": lux }));
        file.root(json!({ "extensions": sun }));
        let rig = Rig::new(&file).loaded();
        assert!((rig.counter.scene.lights.sun.power.x - expected).abs() < 1e-4, "{lux} lux");
        assert_eq!(rig.stage.world.warnings().len(), warnings);
    }
}

#[test]
fn a_sheared_node_stays_sheared_under_a_moving_parent() {
    let mut file = cubes(0);
    let child = file.node(json!({ "mesh": 0, "matrix": [1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1] }));
    let parent = file.root(json!({ "children": [child] }));
    file.animate(parent, "translation", &[(0.0, [0.0; 3]), (2.0, [0.0, 0.0, 2.0])]);
    let mut rig = playing(&file);
    rig.at(1.0).frame();
    let top = rig.counter.scene.placements[ObjectId(0)].world_from_object().transform_point3(DVec3::Y);
    assert!(top.abs_diff_eq(DVec3::ONE, 1e-6), "{top}");
}

#[test]
fn instances_follow_their_animated_morph_weights() {
    let mut file = Gltf::default();
    let cube = file.cube();
    let cube = file.morphed(cube, [0.0, 8.0, 0.0]);
    let mesh = file.mesh(cube, None);
    let grass = file.instances(mesh, &[[-2.0, 0.0, 0.0], [3.0, 0.0, 0.0]]);
    file.json["nodes"][grass]["scale"] = json!([2, 1, 1]);
    file.animate(grass, "weights", &[(0.0, [0.0]), (2.0, [1.0])]);
    let mut rig = playing(&file);
    assert_eq!(counts(&rig.at(1.0).frame(), Pass::Base), [[0, 2, 2]]);
    assert_eq!([rig.position(0).x, rig.position(1).x], [-4.0, 6.0]);
    let level = rig.stage.world.level(LevelId::PERSISTENT).unwrap();
    // Halfway, the cube is 4 m up. Its bounds also hold the vertices that a target might leave behind.
    assert!(level.objects.iter().all(|object| level.bounds_of(object).max.y == 4.5));
}
