//! Each rule finds its fault, and saves what it says.

use std::collections::BTreeSet;

use drawscope::{
    app::examples::EXAMPLES,
    config::FeatureLevel,
    import::NodeIndex,
    report::{
        Cost, FrameCounter, Savings,
        advice::{Exclusions, RULES},
    },
    world::{Edit, LevelId, ObjectState},
};
use serde_json::json;

use super::{advice_for, example, ids, stage_of};
use crate::gltf::Gltf;

#[test]
fn each_fault_of_the_bad_export_is_found_on_its_own_nodes() {
    let stage = stage_of(example("bad-export.glb"), 1);
    let (advice, asset) = (advice_for(&stage, &Exclusions::default()), stage.snapshot().levels[0].asset.clone());
    let families = |id: &str| {
        let nodes = &advice.iter().find(|advice| advice.id.to_string() == id).expect(id).nodes;
        let family = |node| asset.node_label(node).trim_end_matches(|c: char| !c.is_alphabetic()).to_owned();
        Vec::from_iter(nodes.iter().copied().map(family).collect::<BTreeSet<_>>()).join(", ")
    };
    for (id, expected) in [
        ("share-geometry", "Barrel"),
        ("share-baked-geometry", "Crate"),
        ("per-object-tint", "Pot"),
        ("blend-to-opaque", "Bench"),
        ("blend-to-mask", "Shrub"),
        ("bake-pose", "Sack, Villager"),
        ("unmirror", "Lamp post"),
        ("match-sidedness", "Bollard"),
        ("small-shadows", "Pebble"),
        ("hide-colliders", "UCX_Cottage"),
        ("add-lods", "Finial"),
        ("remove-override", "Haystack, Signpost"),
    ] {
        assert_eq!(families(id), expected, "{id}");
    }
    assert!(families("join").contains("Picket") && families("palette").contains("Cart"));
    assert_eq!(advice.len(), RULES.len() - 1, "all but the one for landscapes");
    assert!(advice.is_sorted_by_key(|advice| -advice.saves.draws - advice.saves.rebuilt));
    let sharing = advice.iter().find(|advice| advice.id.to_string() == "share-geometry").unwrap();
    assert_eq!(Vec::from_iter(sharing.overlaps.iter().map(ToString::to_string)), ["join"]);
}

/// The window changes the running scene, where a prediction builds one from nothing.
#[test]
fn trying_advice_in_a_running_scene_saves_what_was_predicted_and_can_be_undone() {
    let mut tried = BTreeSet::new();
    for file in EXAMPLES {
        let (mut stage, mut counter) = (stage_of(example(file.file_name), 2), FrameCounter::default());
        (stage.switches.feature_level, stage.switches.validate_cache) = (FeatureLevel::Mobile, true);
        stage.world.set_animation(LevelId::PERSISTENT, Some(0));
        let before = Cost::of(&counter.run(stage.input_at(1.5)));
        let original = stage.snapshot();
        for advice in advice_for(&stage, &Exclusions::default()) {
            let mut saved_with = |levels: &[_]| {
                stage.world.restore(&levels[0]);
                let frame = counter.run(stage.input_at(1.5));
                assert_eq!(frame.stale, [""; 0]);
                let Savings { draws, rebuilt, triangles, .. } = Savings::between(before, Cost::of(&frame));
                (draws, rebuilt, triangles)
            };
            let mended = original.with_advice(advice.id, &Exclusions::default()).unwrap();
            let Savings { draws, rebuilt, triangles, .. } = advice.saves;
            assert_eq!(saved_with(&mended.levels), (draws, rebuilt, triangles), "{} {}", file.file_name, advice.id);
            assert_eq!(saved_with(&original.levels), (0, 0, 0));
            tried.insert(advice.id.to_string());
        }
    }
    assert_eq!(tried.len(), RULES.len());
}

#[test]
fn taking_the_best_advice_again_and_again_ends_with_none() {
    let mut snapshot = stage_of(example("bad-export.glb"), 1).snapshot();
    let before = snapshot.frame().total();
    for _ in 0..2 * RULES.len() {
        let Some(best) = advice_for(&snapshot.stage(), &Exclusions::default()).into_iter().next() else { break };
        snapshot = snapshot.with_advice(best.id, &Exclusions::default()).unwrap();
    }
    assert_eq!(ids(&advice_for(&snapshot.stage(), &Exclusions::default())), [""; 0]);
    let after = snapshot.frame().total();
    assert!(after.draws * 4 < before.draws && after.rebuilt == 0, "{after:?}");
}

#[test]
fn ten_thousand_duplicates_are_one_piece_of_advice() {
    let mut file = Gltf::default();
    for i in 0..10_000 {
        let triangle = file.triangle();
        let mesh = file.mesh(triangle, None);
        file.root(json!({ "mesh": mesh, "translation": [i % 100, 0, i / 100] }));
    }
    let mut stage = stage_of(file.import(), 1);
    stage.switches.shadows = false;
    let advice = advice_for(&stage, &Exclusions::default());
    assert_eq!(ids(&advice), ["share-geometry", "join"]);
    assert_eq!(advice[0].saves.draws, 9999);
    assert!(advice[0].text.ends_with("(node 1, node 2, node 3 and 9,996 more)."), "{}", advice[0].text);
}

#[test]
fn a_streamed_level_has_advice_of_its_own() {
    let mut stage = stage_of(example("instancing.glb"), 1);
    stage.world.add_level(example("bad-export.glb").into());
    let advice = advice_for(&stage, &Exclusions::default());
    let pose = advice.iter().find(|advice| advice.id == "bake-pose@1".parse().unwrap()).unwrap();
    assert_eq!((pose.level, pose.id.to_string().as_str()), (LevelId(1), "bake-pose@1"));
}

#[test]
fn the_users_edits_outlive_a_try() {
    let mut stage = stage_of(example("bad-export.glb"), 1);
    let level = stage.world.level(LevelId::PERSISTENT).unwrap();
    let node = level.asset.nodes.ids().find(|node| &*level.asset.nodes[*node].name == "Picket.007").unwrap();
    let picket = level.objects_of(node)[0].id;
    stage.world.duplicate(picket, glam::DVec3::Y);
    stage.world.edit(Edit::Object(picket, ObjectState { hidden: true, ..ObjectState::default() }));
    let before = stage.snapshot();

    let joined = before.with_advice("join".parse().unwrap(), &Exclusions::default()).unwrap();
    stage.world.restore(&joined.levels[0]);
    let level = stage.world.level(LevelId::PERSISTENT).unwrap();
    assert!(level.is_hidden(&level.objects_of(node)[0]) && level.objects_of(NodeIndex(node.0 + 1)).is_empty());
    assert_eq!(stage.snapshot().levels[0].objects, before.levels[0].objects);
    assert_eq!(before.levels[0].objects.len(), 2);
}
