//! Scenes, hierarchy, transforms, instances, cameras and lights.

use std::sync::Arc;

use glam::{DMat4, DQuat, DVec3, Quat, Vec3, dvec3};
use serde_json::json;

use super::*;

fn roots(asset: &Asset) -> Vec<u32> {
    asset.scenes[asset.default_scene].roots.iter().map(|root| root.0).collect()
}

#[test]
fn scenes_may_be_missing_or_empty() {
    let mut file = Gltf::default();
    file.json["nodes"] = json!([{}, { "children": [0] }, {}]);
    assert_eq!(roots(&open(&file)), [0; 0]);
    file.json["scenes"] = json!([{ "nodes": [1] }, { "nodes": [2] }]);
    file.json["scene"] = json!(1);
    assert_eq!(roots(&open(&file)), [2]);
    file.json["scene"] = json!(2);
    assert_eq!(roots(&open_warning(&file, &["scene 2 does not exist"])), [1]);
    file.json.as_object_mut().unwrap().remove("scene");
    assert_eq!(roots(&open(&file)), [1]);
    file.json.as_object_mut().unwrap().remove("scenes");
    assert_eq!(roots(&open(&file)), [1, 2]);
}

#[test]
fn no_node_is_drawn_twice() {
    let mut file = Gltf::default();
    file.json["nodes"] = json!([{}, { "children": [0, 0] }, {}]);
    file.json["scenes"][0]["nodes"] = json!([2, 0, 1, 2]);
    assert_eq!(
        roots(&open_warning(&file, &["node 1: it lists a child twice", "scene 0: it lists nodes twice"])),
        [2, 1]
    );
}

#[test]
fn extras_of_any_type_and_unknown_extensions_change_nothing() {
    for extras in [json!(1), json!("text"), json!([1, { "a": null }]), json!({ "a": 1 }), json!(false)] {
        let mut file = mutations::everything();
        let clean = open(&file);
        for list in file.json.as_object_mut().unwrap().values_mut().filter_map(|list| list.as_array_mut()) {
            for entry in list.iter_mut().filter(|entry| entry.get("extras").is_none()) {
                entry["extras"] = extras.clone();
                entry["extensions"]["ACME_note"] = json!({ "text": extras });
            }
        }
        file.json["extras"] = extras;
        let asset = open(&file);
        assert_eq!(format!("{:?}", asset.meshes), format!("{:?}", clean.meshes));
        assert_eq!(asset.materials, clean.materials);
        assert!(details(&asset, 0).has_extras && !details(&clean, 0).has_extras);
    }
}

#[test]
fn a_hierarchy_100_000_deep() {
    let mut file = Gltf::default();
    file.root(json!({ "children": [1] }));
    (1..100_000).for_each(|node| _ = file.node(json!({ "children": [node + 1] })));
    file.node(json!({}));
    assert_eq!(open(&file).nodes.len(), 100_001);
}

#[test]
fn matrices_survive_decomposition() {
    let rotation = DQuat::from_euler(glam::EulerRot::XYZ, 0.3, -2.0, 1.1);
    let scales =
        [[2.0, 3.0, 4.0], [1.0, -1.0, 1.0], [-1.0; 3], [1.0, 0.0, 2.0], [0.0, 0.0, 2.0], [0.0; 3], [1e-6; 3], [1e5; 3]];
    for scale in scales.map(DVec3::from) {
        let matrix = DMat4::from_scale_rotation_translation(scale, rotation, dvec3(1.0, 2.0, 3.0));
        let mut file = Gltf::default();
        file.root(json!({ "matrix": matrix.to_cols_array() }));
        let imported = DMat4::from(open(&file).nodes[NodeIndex(0)].transform.parent_from_local());
        assert!(imported.abs_diff_eq(matrix, 1e-6 * scale.abs().max_element()), "{scale}");
    }
}

#[test]
fn far_places_keep_their_millimetres() {
    let mut file = Gltf::default();
    file.json["extensions"] = json!({ "CESIUM_RTC": { "center": [6_378_137.001, 0, 0] } });
    file.root(json!({ "translation": [10_000_000.001, 0, 0], "rotation": [0, 0, 0, 2], "scale": [-1, 0, 1] }));
    let asset = open(&file);
    assert_eq!(asset.origin.x, 6_378_137.001);
    let translation = dvec3(10_000_000.001, 0.0, 0.0);
    let expected = Transform { translation, rotation: Quat::IDENTITY, scale: Vec3::new(-1.0, 0.0, 1.0) };
    assert_eq!(asset.nodes[NodeIndex(0)].transform, expected);
}

#[test]
fn a_matrix_keeps_its_shear() {
    // Leaning; also mirrored and stretched; flattened; with two axes in one line.
    for basis in [
        [1, 0, 0, 1, 1, 0, 0, 0, 1],
        [0, -3, 1, 2, 1, 0, 1, 1, -5],
        [1, 0, 0, 1, 1, 0, 0, 0, 0],
        [1, 2, 0, 2, 4, 0, 0, 0, 1],
    ] {
        let basis = glam::DMat3::from_cols_array(&basis.map(f64::from));
        let matrix = glam::DAffine3::from_mat3_translation(basis, glam::dvec3(1.0, 2.0, 3.0));
        let mut file = Gltf::default();
        file.root(json!({ "matrix": glam::DMat4::from(matrix).to_cols_array() }));
        let read = open(&file).nodes[NodeIndex(0)].parent_from_local();
        assert!(read.abs_diff_eq(matrix, 1e-5), "{read} is not {matrix}");
    }
}

#[test]
fn impossible_transforms_are_named() {
    let mut file = Gltf::default();
    file.root(json!({ "scale": [1e300, 1, 1] }));
    open_warning(&file, &["node 0: its transform is out of range"]);
}

#[test]
fn instances_may_be_quantized_mirrored_and_shared() {
    let mut file = textured_cube();
    let node = file.instances(0, &[[1.0, 0.0, 0.0], [2.0, 0.0, 0.0]]);
    let (rotations, scales) = (file.normalized(&[[0_i8, 0, 127, 0]; 2]), file.accessor(&[[1_i16, 1, 1], [1, 1, -3]]));
    let attributes = &mut file.json["nodes"][node]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"];
    (attributes["ROTATION"], attributes["SCALE"]) = (json!(rotations), json!(scales));
    let twin = file.root(file.json["nodes"][node].clone());
    let asset = open(&file);
    let [Some(Repeat::Instances(all)), Some(Repeat::Instances(same))] = [node, twin].map(|n| details(&asset, n).repeat)
    else {
        panic!("no instances");
    };
    assert!(Arc::ptr_eq(&all, &same));
    assert_eq!(all[1].transform_point3(Vec3::ONE), Vec3::new(1.0, -1.0, -3.0));
}

#[test]
fn cameras_lights_and_visibility() {
    let mut file = Gltf::default();
    file.add("cameras", json!({ "type": "perspective", "perspective": { "yfov": 0.5, "znear": 0 } }));
    file.add(
        "cameras",
        json!({ "type": "orthographic", "orthographic": { "xmag": 1, "ymag": 2, "znear": 0, "zfar": 9 } }),
    );
    let mut extensions =
        file.light(json!({ "type": "spot", "spot": { "outerConeAngle": 0.5 }, "intensity": 3, "range": 0 }));
    extensions["KHR_node_visibility"] = json!({ "visible": false });
    file.root(json!({ "camera": 1, "extensions": extensions }));
    file.root(json!({ "camera": 2 }));
    let asset = open_warning(&file, &["camera 0: its znear of 0", "node 1: camera 2 does not exist"]);
    let (node, camera, light) = (details(&asset, 0), &asset.cameras[CameraIndex(1)], &asset.lights[LightIndex(0)]);
    assert_eq!((node.camera, node.light, node.hidden), (Some(CameraIndex(1)), Some(LightIndex(0)), true));
    assert_eq!((camera.lens, camera.far), (Lens::Orthographic { half_height: 2.0 }, Some(9.0)));
    assert_eq!(
        (light.kind, light.intensity, light.range),
        (LightKind::Spot { inner_radians: 0.0, outer_radians: 0.5 }, 3.0, None)
    );
}

#[test]
fn a_key_left_null_is_absent() {
    let mut clean = textured_cube();
    let lamp = clean.light(json!({ "type": "point" }));
    clean.root(json!({ "mesh": 0, "extensions": lamp, "extras": { "drawscope_cull_distance": 9.5 } }));
    let mut file = clean.clone();
    file.json["extensions"]["KHR_lights_punctual"]["lights"][0]["intensity"] = json!(null);
    file.json["accessors"][0]["byteOffset"] = json!(null);
    file.json["accessors"][1]["normalized"] = json!(null);
    file.json["nodes"][1]["mesh"] = json!(0.0);
    assert_same(&open(&file), &open(&clean));
    assert_eq!(open(&file).lights, open(&clean).lights);
}
