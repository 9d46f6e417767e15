//! Joints, weights and inverse bind matrices.

use glam::{Affine3A, DVec3, Mat4, Vec3};
use serde_json::json;

use super::*;

/// A triangle on joint 0 of a skin of `joints` joints, and its node.
fn rigged(joints: usize) -> (Gltf, usize) {
    let mut file = Gltf::default();
    let joints: Vec<_> = (0..joints).map(|_| file.root(json!({}))).collect();
    let (skin, triangle) = (file.skin(&joints, &[]), file.triangle());
    let triangle = file.skinned(triangle, 0);
    let node = file.show(triangle, None);
    file.json["nodes"][node]["skin"] = json!(skin);
    (file, node)
}

fn set(file: &mut Gltf, set: usize, joints: [[u16; 4]; 3], weights: [[f32; 4]; 3]) {
    for (name, accessor) in [("JOINTS", file.accessor(&joints)), ("WEIGHTS", file.accessor(&weights))] {
        file.json["meshes"][0]["primitives"][0]["attributes"][format!("{name}_{set}")] = json!(accessor);
    }
}

#[test]
fn weights_sum_to_one_over_both_sets_and_any_number_of_joints() {
    let (mut file, node) = rigged(300);
    set(
        &mut file,
        0,
        [[299, 9999, 0, 0], [1, 0, 0, 0], [7; 4]],
        [[3.0, 0.0, 0.0, 0.0], [0.1, 0.0, 0.0, 0.0], [0.0; 4]],
    );
    set(&mut file, 1, [[5, 0, 0, 0]; 3], [[1.0, 0.0, 0.0, 0.0], [0.0; 4], [0.0; 4]]);
    let asset = open(&file);
    let Vertices { influences, joint_bounds, .. } = &*first_geometry(&asset).vertices;
    let on = |joint, weight| Influences { joints: [joint, 0, 0, 0], weights: [weight, 0.0, 0.0, 0.0] };
    assert_eq!(influences[0], [on(299, 0.75), on(1, 1.0), on(0, 1.0)]);
    assert_eq!(influences[1], [on(5, 0.25), on(0, 0.0), on(0, 0.0)]);
    assert_eq!((joint_bounds.len(), joint_bounds[1].min, joint_bounds[2].is_empty()), (300, DVec3::X, true));
    assert_eq!(details(&asset, node).skin, Some(SkinIndex(0)));
}

#[test]
fn missing_inverse_bind_matrices_are_the_identity() {
    let (mut file, _) = rigged(2);
    file.skin(&[0, 1], &[Mat4::from_translation(Vec3::Y)]);
    let asset = open_warning(&file, &["skin 1: it has fewer inverse bind matrices than joints"]);
    assert_eq!(*asset.skins[SkinIndex(0)].joint_from_mesh, [Affine3A::IDENTITY; 2]);
    assert_eq!(*asset.skins[SkinIndex(1)].joint_from_mesh, [Affine3A::from_translation(Vec3::Y), Affine3A::IDENTITY]);
}

#[test]
fn a_skin_that_lacks_a_joint_is_taken_off() {
    for joints in [0, 2] {
        let (mut file, node) = rigged(joints);
        set(&mut file, 0, [[2, 0, 0, 0]; 3], [[1.0, 0.0, 0.0, 0.0]; 3]);
        let asset = open_warning(&file, &[&format!("needs 3 joints, and skin 0 has {joints}")]);
        assert_eq!(details(&asset, node).skin, None);
    }
}
