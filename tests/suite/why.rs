//! The diagnosis, and why two meshes are not one draw.

use std::sync::Arc;

use drawscope::{
    app::Stage,
    config::Placing,
    draw::Pass,
    report::{
        Frame, FrameCounter,
        diagnosis::{Diagnosis, DrawCause},
        why::{self, Obstacle, Why},
    },
    visibility::Counters,
    world::ObjectId,
};
use serde_json::json;

use crate::gltf::Gltf;

fn frame_of(file: &Gltf, views: usize, switches: &[(&str, &str)]) -> Frame {
    let mut stage = Stage::of([Arc::new(file.import())]);
    stage.views = stage.world.place_views(Placing::Orbit, views, stage.size);
    switches.iter().for_each(|(name, value)| stage.switches.set(name, value).unwrap());
    FrameCounter::default().run(stage.input_at(0.0))
}

/// Object 0 is a brick cube, and each later one differs from it in one way.
fn bricks() -> Gltf {
    let mut file = Gltf::default();
    let cube = file.cube();
    let mut add = |name: &str, primitive, material: serde_json::Value, scale: f32| {
        let material = file.material(material);
        let mesh = file.mesh(primitive, Some(material));
        file.json["meshes"][mesh]["name"] = json!(name);
        file.root(json!({ "name": name, "mesh": mesh, "translation": [2 * mesh, 0, 0], "scale": [scale, 1, 1] }));
    };
    let tinted = json!({ "name": "Brick.001", "pbrMetallicRoughness": { "baseColorFactor": [1, 0, 0, 1] } });
    add("Wall", cube.clone(), json!({ "name": "Brick" }), 1.0);
    add("Twin", cube.clone(), json!({ "name": "Brick.002" }), 1.0);
    add("Tinted", cube.clone(), tinted, 1.0);
    add("Mirror", cube.clone(), json!({ "name": "Brick" }), -1.0);
    add("Sheet", cube.clone(), json!({ "name": "Both", "doubleSided": true }), 1.0);
    add("Pane", cube, json!({ "name": "Glass", "alphaMode": "BLEND" }), 1.0);
    let copy = file.cube_mesh(Some(0));
    file.json["meshes"][copy]["name"] = json!("Copy");
    file.root(json!({ "mesh": copy, "translation": [0, 2, 0] }));
    let forest = file.instances(0, &[[0.0, 4.0, 0.0]]);
    file.json["nodes"][forest]["name"] = json!("Forest");
    file
}

fn differences(frame: &Frame, other: u32) -> Vec<String> {
    let why = Why::new(frame, 0, [ObjectId(0), ObjectId(other)]);
    why.pairs[0].differences.iter().map(|found| format!("{}: {}", found.obstacle, found.text)).collect()
}

#[test]
fn each_difference_is_named_in_the_files_terms() {
    let frame = frame_of(&bricks(), 1, &[]);
    assert_eq!(Why::new(&frame, 0, [ObjectId(0), ObjectId(1)]).headline(), "Wall and Twin are one draw in Orbit 1.");
    assert_eq!(differences(&frame, 2), ["different buckets: base colour differs: Brick, Brick.001"]);
    assert_eq!(
        differences(&frame, 3),
        ["different buckets: mirrored: Mirror has a negative scale, which flips its winding"]
    );
    assert_eq!(differences(&frame, 4), ["different buckets: Both is double-sided and Brick is not"]);
    assert_eq!(
        differences(&frame, 5),
        [
            "different passes: Pane is translucent and Wall is not",
            "not cached: Pane: translucent: each view sorts it by distance",
            "different buckets: alpha mode differs: Brick is OPAQUE, Glass is BLEND"
        ]
    );
    assert_eq!(differences(&frame, 6), ["different buckets: same geometry, stored twice: Wall, Copy"]);
    assert_eq!(differences(&frame, 7)[0], "no id stream: Forest is GPU-instanced, and so a draw of its own");
}

#[test]
fn a_switch_that_parts_two_meshes_is_named() {
    for (name, value, expected) in [
        ("instancing", "off", "a switch: instancing is switched off"),
        ("pipeline", "draw-lists", "a switch: the draw-lists pipeline draws each mesh alone"),
        ("cache", "off", "not cached: Wall: the cache is switched off"),
        (
            "merge-equal-materials",
            "off",
            "different buckets: equal materials, but merge-equal-materials is off: Brick, Brick.002",
        ),
    ] {
        assert_eq!(differences(&frame_of(&bricks(), 1, &[(name, value)]), 1)[0], expected);
    }
}

#[test]
fn two_copies_at_different_lods_differ_in_that_alone() {
    let mut file = Gltf::default();
    let (fine, coarse) = (file.cube_mesh(None), file.cube_mesh(None));
    let lower = file.node(json!({ "mesh": coarse }));
    for (name, scale) in [("Near", 100), ("Far", 1)] {
        let lod = json!({ "MSFT_lod": { "ids": [lower] } });
        let parent = file.node(json!({ "name": name, "mesh": fine, "extensions": lod }));
        file.root(json!({ "children": [parent], "scale": [scale, scale, scale] }));
    }
    let frame = frame_of(&file, 1, &[]);
    assert_eq!(differences(&frame, 1), ["different LOD: this view draws Near at LOD 0 and Far at LOD 1"]);
}

#[test]
fn every_draw_has_a_reason_not_to_merge_with_the_one_before() {
    for switches in [&[][..], &[("sort", "off")], &[("instancing", "off")], &[("depth-prepass", "on")]] {
        let frame = frame_of(&bricks(), 1, switches);
        for list in &frame.views[0].lists {
            for index in 0..list.draws.len() {
                assert_eq!(why::after_previous(&frame, list, index).is_empty(), index == 0, "{switches:?} {index}");
            }
        }
        let shadow = frame.views[0].lists_of(Pass::Shadow).last().unwrap();
        let all = (0..shadow.draws.len()).flat_map(|index| why::after_previous(&frame, shadow, index));
        assert!(all.filter(|found| found.obstacle == Obstacle::Bucket).all(|found| !found.text.contains("colour")));
    }
}

#[test]
fn each_breakdown_adds_up_to_the_frame() {
    let frame = frame_of(&bricks(), 2, &[("shadows", "off")]);
    let diagnosis = Diagnosis::of(&frame);
    assert_eq!(diagnosis.by_cause.iter().map(|share| share.cost).sum::<Counters>(), frame.total());
    assert_eq!(diagnosis.by_material.iter().map(|share| share.cost).sum::<Counters>(), frame.total());
    assert_eq!(diagnosis.by_subtree.iter().map(|share| share.cost).sum::<Counters>(), frame.total());
    let draws = |cause| diagnosis.by_cause.iter().find(|share| share.key == Some(cause)).unwrap().cost.draws;
    let causes = [DrawCause::Material, DrawCause::Winding, DrawCause::Translucent, DrawCause::GpuInstanced];
    assert_eq!(causes.map(draws), [2, 4, 2, 2]);
    assert_eq!(diagnosis.sentences[0], "14 draws a frame over 2 views.");
    assert!(diagnosis.sentences[2].starts_with("2 rebuilds a frame, because translucent"));
}

#[test]
fn subtrees_start_below_an_exporters_wrappers() {
    let mut file = Gltf::default();
    let houses = ["Inn", "Mill"].map(|name| {
        let parts = [(); 3].map(|()| file.cube_mesh(None)).map(|mesh| file.node(json!({ "mesh": mesh })));
        file.node(json!({ "name": name, "children": parts }))
    });
    let inner = file.node(json!({ "name": "RootNode", "children": houses }));
    file.root(json!({ "name": "Export", "children": [inner] }));
    let diagnosis = Diagnosis::of(&frame_of(&file, 1, &[("shadows", "off")]));
    let subtrees = Vec::from_iter(diagnosis.by_subtree.iter().map(|share| (&*share.name, share.cost.draws)));
    assert_eq!(subtrees, [("Inn", 3), ("Mill", 3)]);
    assert_eq!(diagnosis.sentences[1], "All are there because their meshes share geometry with no other.");
}
