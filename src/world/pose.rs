//! The pose of a skinned or morphing object, and bounds that hold it.

use glam::{Affine3A, DAffine3, DMat3, DVec3, Mat3A, Vec3A, Vec4};

use super::{Hierarchy, Shape};
use crate::{
    base::Aabb,
    import::{NodeIndex, Skin},
};

/// The space in which a skinned object's joints are given.
///
/// glTF ignores a skinned node's own transform but for its handedness, so the space sits at the first joint, which
/// keeps the joints' numbers small however far from the origin they are. Rigid primitives do need the node's.
pub(super) fn skinned_space(shape: &Shape, skin: &Skin, node: NodeIndex, hierarchy: &Hierarchy) -> DAffine3 {
    let world_from_node = hierarchy.world_from_node[node];
    let determinant = world_from_node.matrix3.determinant();
    if determinant.is_normal() && shape.parts().any(|part| part.geometry.vertices.influences[0].is_empty()) {
        return world_from_node;
    }
    let handedness = DMat3::from_diagonal(DVec3::new(if determinant < 0.0 { -1.0 } else { 1.0 }, 1.0, 1.0));
    DAffine3::from_mat3_translation(handedness, hierarchy.world_from_node[skin.joints[0]].translation)
}

/// The three rows of a transform, which is how shaders read one.
#[inline]
pub fn transform_rows(transform: &Affine3A) -> [Vec4; 3] {
    let (rows, translation) = (transform.matrix3.transpose(), transform.translation);
    [rows.x_axis.extend(translation.x), rows.y_axis.extend(translation.y), rows.z_axis.extend(translation.z)]
}

/// Appends the morph weights, four a word; any that `weights` lacks are zero.
pub(super) fn write_weights(weights: &[f32], count: u32, words: &mut Vec<Vec4>) {
    let weight = |i: usize| weights.get(i).copied().unwrap_or(0.0);
    words.extend(
        (0..count as usize).step_by(4).map(|i| Vec4::new(weight(i), weight(i + 1), weight(i + 2), weight(i + 3))),
    );
}

/// Replaces `joints` with each joint's `object_from_mesh`.
pub(super) fn pose_joints(
    skin: &Skin,
    hierarchy: &Hierarchy,
    world_from_object: &DAffine3,
    joints: &mut Vec<Affine3A>,
) {
    let basis = world_from_object.matrix3;
    let object_from_world = (basis != DMat3::IDENTITY).then(|| Affine3A::from_mat3(basis.inverse().as_mat3()));
    joints.clear();
    joints.extend(skin.joints.iter().zip(skin.joint_from_mesh.iter()).map(|(joint, joint_from_mesh)| {
        let DAffine3 { matrix3, translation } = &hierarchy.world_from_node[*joint];
        let offset = *translation - world_from_object.translation;
        let [x, y, z] = [matrix3.x_axis.as_vec3a(), matrix3.y_axis.as_vec3a(), matrix3.z_axis.as_vec3a()];
        let posed = Affine3A::from_cols(x, y, z, offset.as_vec3a()) * *joint_from_mesh;
        object_from_world.map_or(posed, |object_from_world| object_from_world * posed)
    }));
}

/// Bounds of the posed shape. A skinned vertex is a blend of its positions under each of its joints, so it lies
/// within the joints' own boxes taken together.
pub(super) fn posed_bounds(shape: &Shape, weights: &[f32], joints: &[Affine3A]) -> Aabb {
    let (mut low, mut high) = (Vec3A::INFINITY, Vec3A::NEG_INFINITY);
    for part in shape.parts() {
        let vertices = &part.geometry.vertices;
        let (mut shift, mut growth) = (DVec3::ZERO, DVec3::ZERO);
        for (target, weight) in
            vertices.morph_targets.iter().zip(weights).filter(|(target, _)| !target.bounds.is_empty())
        {
            shift += target.bounds.center() * f64::from(*weight);
            growth += target.bounds.half_size() * f64::from(weight.abs());
        }
        let mut include = |bounds: &Aabb, transform: &Affine3A| {
            let Mat3A { x_axis, y_axis, z_axis } = transform.matrix3;
            let center = transform.transform_point3a((bounds.center() + shift).as_vec3a());
            let half =
                Mat3A::from_cols(x_axis.abs(), y_axis.abs(), z_axis.abs()) * (bounds.half_size() + growth).as_vec3a();
            (low, high) = (low.min(center - half), high.max(center + half));
        };
        if joints.is_empty() || vertices.influences[0].is_empty() {
            include(&part.geometry.bounds, &Affine3A::IDENTITY);
        } else {
            let used = vertices.joint_bounds.iter().zip(joints).filter(|(bounds, _)| !bounds.is_empty());
            used.for_each(|(bounds, joint)| include(bounds, joint));
        }
    }
    if low.is_finite() && high.is_finite() { Aabb { min: low.as_dvec3(), max: high.as_dvec3() } } else { shape.bounds }
}
