//! The three paths, and each condition of caching.

use drawscope::{config::Path, draw::Pass, report::RebuildTally, world::ObjectId};
use serde_json::json;

use super::*;

#[test]
fn a_hundred_equal_cubes_are_one_draw_in_every_view() {
    let frame = Rig::new(&cubes(100)).look(&[FRONT, BACK, FRONT, BACK]).frame();
    assert_eq!(counts(&frame, Pass::Base), [[100, 0, 1]; 4]);
    assert_eq!(triangles(&frame, Pass::Base), [1200; 4]);
    assert_eq!(
        (frame.tables.totals.objects, frame.tables.totals.triangles, frame.tables.buckets.len()),
        (100, 1200, 1)
    );
    assert_eq!(paths(&frame), ["base cached [0, 0, 0, 0]"; 100]);
    assert_eq!(log(&frame), [(Cause::Added, 100, 100)]);
}

#[test]
fn the_switches_change_the_counts_of_a_hundred_cubes() {
    for (settings, expected, state_changes) in [
        ("", [100, 0, 1], 4),
        ("instancing=off", [100, 0, 100], 4),
        ("cache=off", [0, 100, 100], 4),
        ("force-dynamic=on", [0, 100, 100], 4),
        ("sort=off parallel=off multi-draw=off occlusion-culling=off", [100, 0, 1], 4),
        ("pipeline=draw-lists", [100, 0, 100], 4),
        ("pipeline=draw-lists force-dynamic=on", [0, 100, 100], 400),
    ] {
        let frame = Rig::new(&cubes(100)).set(settings).look(&[FRONT, AWAY]).frame();
        assert_eq!(counts(&frame, Pass::Base), [expected, [0; 3]], "{settings}");
        assert_eq!((frame.total().state_changes, frame.total().triangles), (state_changes, 1200), "{settings}");
    }
}

#[test]
fn a_view_counts_only_what_is_in_its_frustum() {
    // From 4.2 m, the back of the cubes is seen 4.7 m to each side: six columns and six rows.
    let mut rig = Rig::new(&cubes(100));
    let frame = rig.look(&[([0.0, 0.0, 4.2], [0.0; 3]), AWAY]).frame();
    assert_eq!((visible(&frame), counts(&frame, Pass::Base)), (vec![36, 0], vec![[36, 0, 1], [0; 3]]));
    assert_eq!(visible(&rig.set("frustum-culling=off").frame()), [100, 100]);
}

#[test]
fn a_skinned_mesh_is_rebuilt_once_a_pass_in_each_view_that_sees_it() {
    let mut file = Gltf::default();
    add_skinned(&mut file);
    let mut rig = Rig::new(&file).loaded();
    let frame = rig.set("depth-prepass=on").look(&[FRONT, AWAY, BACK]).frame();
    assert_eq!(paths(&frame), ["depth per-view vertex-factory [1, 0, 1]", "base per-view vertex-factory [1, 0, 1]"]);
    assert_eq!(counts(&frame, Pass::Base), [[0, 1, 1], [0; 3], [0, 1, 1]]);
    assert_eq!(counts(&frame, Pass::Depth), counts(&frame, Pass::Base));
}

#[test]
fn a_translucent_mesh_is_in_its_own_pass_alone() {
    let glass = json!({ "extensions": { "KHR_materials_transmission": { "transmissionFactor": 1 } } });
    for material in [json!({ "alphaMode": "BLEND" }), glass] {
        let mut rig = Rig::new(&one_cube(material, json!({})));
        let frame = rig.set("depth-prepass=on shadows=on").look(&[FRONT, AWAY, BACK]).frame();
        assert_eq!(paths(&frame), ["translucent per-view pass [1, 0, 1]"]);
        assert_eq!(counts(&frame, Pass::Translucent), [[0, 1, 1], [0; 3], [0, 1, 1]]);
        assert_eq!((frame.total().draws, frame.tables.buckets.len()), (2, 0));
    }
}

#[test]
fn each_failed_condition_is_named() {
    let (opaque, blend) = (json!({}), json!({ "alphaMode": "BLEND" }));
    let both = json!({ "drawscope_path": "per-view", "drawscope_volumetric_shadow": true });
    for (material, extras, settings, expected) in [
        (&opaque, json!({}), "cache=off", "base per-view cache-off [1]"),
        (&opaque, json!({ "drawscope_volumetric_shadow": true }), "", "base per-view volumetric-shadow [1]"),
        (&opaque, json!({ "drawscope_path": "per-view" }), "", "base per-view override [1]"),
        (&opaque, json!({ "drawscope_path": "dynamic" }), "", "base dynamic dynamic-relevance [1]"),
        (&blend, json!({}), "force-dynamic=on cache=off", "translucent dynamic dynamic-relevance [1]"),
        (&blend, both, "cache=off", "translucent per-view cache-off,pass,volumetric-shadow,override [1]"),
    ] {
        let frame = Rig::new(&one_cube(material.clone(), extras)).set(settings).frame();
        assert_eq!(paths(&frame), [expected]);
        assert_eq!((frame.total().rebuilt, frame.total().reused, frame.tables.buckets.len()), (1, 0, 0));
    }
}

#[test]
fn an_override_can_only_make_a_path_dearer() {
    let extras = json!({ "drawscope_emitter": "sprites", "drawscope_path": "per-view" });
    assert_eq!(paths(&Rig::new(&one_cube(json!({}), extras)).frame()), ["base dynamic dynamic-relevance [1]"]);
}

#[test]
fn the_primitives_of_one_object_take_their_own_paths() {
    let mut file = Gltf::default();
    let (wall, mut pane) = (file.cube(), file.quad());
    pane["material"] = json!(file.color_material([0.5; 4]));
    let mesh = file.add("meshes", json!({ "primitives": [wall, pane] }));
    file.root(json!({ "mesh": mesh }));
    let frame = Rig::new(&file).frame();
    assert_eq!(paths(&frame), ["base cached [0]", "translucent per-view pass [1]"]);
    assert_eq!((visible(&frame), frame.total().triangles), (vec![1], 14));
}

#[test]
fn totals_count_the_rebuilds_of_every_frame_that_they_cover() {
    let mut rig = Rig::new(&one_cube(json!({}), json!({ "drawscope_path": "per-view" })));
    let mut tally = RebuildTally::default();
    let mut run = |rig: &mut Rig, frames: usize| {
        let frame = (0..frames).map(|_| rig.frame()).inspect(|frame| tally.add(frame)).last().unwrap();
        let batch = frame.tables.batch_ids().next().unwrap();
        (tally.rebuilds_in_view(batch, 0), [0, 1].map(|view| tally.total(batch, ObjectId(0), view)), tally.frames)
    };
    assert_eq!(run(rig.look(&[FRONT, AWAY]), 5), (1, [5, 0], 5));
    // An edit gives the object's batches new ids, and the next one gives the first ids back.
    assert_eq!(run(rig.edit(0, |state| state.overrides.path = Path::Dynamic), 2), (1, [2, 0], 2));
    assert_eq!(run(rig.edit(0, |state| state.overrides.path = Path::PerView), 3), (1, [3, 0], 3));
    rig.stage.world.start_over();
    rig.counter = FrameCounter::default();
    assert_eq!(run(&mut rig, 10), (1, [10, 0], 10));
}
