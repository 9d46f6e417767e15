//! What advice leaves alone.

use drawscope::report::advice::Exclusions;
use serde_json::{Value, json};

use super::{advice_for, ids, stage_of};
use crate::gltf::Gltf;

fn advice_ids(file: &Gltf) -> Vec<String> {
    ids(&advice_for(&stage_of(file.import(), 1), &Exclusions::default()))
}

/// A triangle that is like no other of another `seed`.
fn shard(file: &mut Gltf, seed: usize) -> Value {
    let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.1 + seed as f32 / 8.0, 0.0]];
    json!({ "attributes": { "POSITION": file.accessor(&corners) } })
}

/// Two fences, nodes 20 and 41, of twenty different planks each.
fn fences() -> Gltf {
    let mut file = Gltf::default();
    let wood = file.color_material([0.5, 0.3, 0.1, 1.0]);
    for (fence, name) in ["North", "South"].into_iter().enumerate() {
        let planks = Vec::from_iter((0..20).map(|i| {
            let plank = shard(&mut file, 20 * fence + i);
            let mesh = file.mesh(plank, Some(wood));
            file.node(json!({ "name": format!("{name} plank {i}"), "mesh": mesh, "translation": [i, 0, 0] }))
        }));
        file.root(json!({ "name": name, "children": planks, "translation": [0, 0, 5 * fence] }));
    }
    file
}

/// The nodes that `join` takes, and the draws that are left.
fn joined(file: &Gltf, patterns: &[&str], join_extras: bool) -> (usize, i64) {
    let mut stage = stage_of(file.import(), 1);
    stage.switches.shadows = false;
    let exclusions = Exclusions { patterns: patterns.iter().map(ToString::to_string).collect(), join_extras };
    let advice = advice_for(&stage, &exclusions);
    assert_eq!(ids(&advice), ["join"]);
    (advice[0].nodes.len(), 40 - advice[0].saves.draws)
}

#[test]
fn a_clean_scene_gets_no_advice() {
    let mut file = Gltf::default();
    let (stone, glass) = (file.color_material([0.5, 0.5, 0.5, 1.0]), file.color_material([1.0, 1.0, 1.0, 0.3]));
    let block = file.cube_mesh(Some(stone));
    (0..200).for_each(|i| _ = file.root(json!({ "mesh": block, "translation": [2 * (i % 20), 0, 2 * (i / 20)] })));
    let pane = file.quad();
    file.show(pane, Some(glass));
    for (seed, color) in [[1.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 1.0], [0.0, 0.0, 1.0, 1.0]].into_iter().enumerate() {
        let (shard, material) = (shard(&mut file, seed), file.color_material(color));
        file.show(shard, Some(material));
    }
    assert_eq!(advice_ids(&file), [""; 0]);
}

#[test]
fn joining_goes_by_subtree_and_spares_what_may_move() {
    let mut file = fences();
    assert_eq!(joined(&file, &[], false), (40, 2));
    assert_eq!(joined(&file, &["North"], false), (20, 21));
    assert_eq!(joined(&file, &["* plank 7", "0"], false), (37, 5));
    file.json["nodes"][3]["extras"] = json!({ "breakable": true });
    assert_eq!(joined(&file, &[], false), (39, 3));
    assert_eq!(joined(&file, &[], true), (40, 2));
    file.animate(41, "translation", &[(0.0, [0.0, 0.0, 5.0]), (1.0, [0.0, 1.0, 5.0])]);
    assert_eq!(joined(&file, &[], true), (20, 21));
}

#[test]
fn a_pose_that_some_animation_moves_is_not_baked() {
    for moved in ["nothing", "joint", "parent", "weights"] {
        let mut file = Gltf::default();
        let cube = file.cube();
        let cube = file.skinned(cube, 0);
        let cube = file.morphed(cube, [0.0, 1.0, 0.0]);
        let (figure, joint) = (file.show(cube, None), file.node(json!({})));
        let parent = file.root(json!({ "children": [joint] }));
        file.json["nodes"][figure]["skin"] = json!(file.skin(&[joint], &[]));
        let steps = [(0.0, [0.0; 3]), (1.0, [1.0; 3])];
        match moved {
            "joint" => _ = file.animate(joint, "translation", &steps),
            "parent" => _ = file.animate(parent, "translation", &steps),
            "weights" => _ = file.animate(figure, "weights", &[(0.0, [0.0]), (1.0, [1.0])]),
            _ => {}
        }
        assert_eq!(advice_ids(&file).join(""), if moved == "nothing" { "bake-pose" } else { "" }, "{moved}");
    }
}

#[test]
fn blending_is_judged_by_every_source_of_alpha() {
    let advised = |alphas: &[u8], change: &dyn Fn(&mut Gltf, &mut Value)| {
        let mut file = Gltf::default();
        let texture = file.texture(alphas.len() as u32, &Vec::from_iter(alphas.iter().map(|alpha| [9, 9, 9, *alpha])));
        let pbr = json!({ "baseColorTexture": { "index": texture } });
        let material = file.material(json!({ "alphaMode": "BLEND", "pbrMetallicRoughness": pbr }));
        let mut quad = file.quad();
        change(&mut file, &mut quad);
        file.show(quad, Some(material));
        advice_ids(&file).join("")
    };
    assert_eq!(advised(&[255, 253], &|_, _| {}), "blend-to-opaque");
    assert_eq!(advised(&[0, 0, 128, 255, 255, 255, 255], &|_, _| {}), "blend-to-mask");
    assert_eq!(advised(&[0, 64, 128, 192, 255], &|_, _| {}), "");
    let tinted = |file: &mut Gltf, quad: &mut Value| {
        quad["attributes"]["COLOR_0"] = json!(file.accessor(&[[1.0_f32, 1.0, 1.0, 0.5]; 4]));
    };
    assert_eq!(advised(&[255], &tinted), "");
    let fading = |file: &mut Gltf, _: &mut Value| {
        file.animate_pointer("/materials/0/pbrMetallicRoughness/baseColorFactor", &[(0.0, [1.0; 4]), (1.0, [0.0; 4])]);
    };
    assert_eq!(advised(&[255], &fading), "");
}

#[test]
fn a_collider_needs_both_the_name_and_no_material() {
    for (name, has_material, expected) in [
        ("UCX_Wall_01", false, "hide-colliders"),
        ("WallCollider", false, "hide-colliders"),
        ("UCX_Wall_01", true, ""),
        ("Column", false, ""),
        ("Hull", false, ""),
    ] {
        let mut file = Gltf::default();
        let material = has_material.then(|| file.color_material([1.0; 4]));
        let mesh = file.cube_mesh(material);
        file.root(json!({ "name": name, "mesh": mesh }));
        assert_eq!(advice_ids(&file).join(""), expected, "{name}");
    }
}
