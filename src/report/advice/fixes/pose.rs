//! Skins and morph targets that no animation moves.

use std::sync::Arc;

use glam::{Affine3A, DAffine3, Mat4, Vec3};
use rustc_hash::FxHashMap;

use super::subject;
use crate::{
    import::{Geometry, Mesh, MorphTarget, Primitive, Transform, Vertices},
    report::advice::{
        draft::{Draft, as_node_transform},
        survey::{Marks, bounds_of},
        weld::geometry_of,
    },
};

/// Poses are one when their joints agree to this share of the mesh's size.
const TOLERANCE: f32 = 1e-4;

pub fn bake(draft: &mut Draft) -> Option<String> {
    let (survey, mut count) = (draft.survey, 0);
    let (mut baked, world_from_node) = (FxHashMap::default(), &survey.hierarchy.world_from_node);
    for &node in &survey.objects {
        let (details, (index, mesh)) = (survey.details(node), survey.mesh_of(node));
        let has_joints = |primitive: &Primitive| !primitive.geometry.vertices.influences[0].is_empty();
        let skin =
            details.skin.filter(|_| mesh.primitives.iter().any(has_joints)).map(|skin| &survey.asset.skins[skin]);
        let moves = |node: &_| survey.marks[*node].contains(Marks::MOVES);
        let is_idle = !survey.marks[node].contains(Marks::MORPHS)
            && skin.is_none_or(|skin| !moves(&node) && !skin.joints.iter().any(moves));
        let is_deformed = skin.is_some() || !mesh.weights.is_empty();
        let is_plain = details.repeat.is_none() && details.lods.is_none();
        if !(is_deformed && is_idle && is_plain && world_from_node[node].matrix3.determinant().is_normal()) {
            continue;
        }
        // Baked about its first joint, a figure is the same mesh wherever it stands.
        let node_from_world = world_from_node[node].inverse();
        let at_joint = skin
            .filter(|_| mesh.primitives.iter().all(has_joints))
            .and_then(|skin| as_node_transform(&(node_from_world * world_from_node[skin.joints[0]])));
        let transform: Transform = at_joint.unwrap_or_default();
        let baked_from_world: DAffine3 = transform.parent_from_local().inverse() * node_from_world;
        let joints = skin.iter().flat_map(|skin| skin.joints.iter().zip(skin.joint_from_mesh.iter()));
        let joints = Vec::from_iter(joints.map(|(joint, joint_from_mesh)| {
            (baked_from_world * world_from_node[*joint] * joint_from_mesh.as_daffine3()).as_affine3a()
        }));
        let weights = details.weights.as_ref().unwrap_or(&mesh.weights);
        let key = (index, rounded(&joints, bounds_of(mesh).radius() as f32), bytemuck::cast_slice::<_, u32>(weights));
        if !baked.contains_key(&key) && !draft.affords(mesh.primitives.iter()) {
            continue;
        }
        let rigid = *baked.entry(key).or_insert_with(|| {
            let mut lists = FxHashMap::default();
            let posed = |primitive: &Primitive| {
                let Geometry { name, vertices, indices, topology, .. } = &*primitive.geometry;
                let list =
                    lists.entry(Arc::as_ptr(vertices)).or_insert_with(|| Arc::new(posed(vertices, weights, &joints)));
                let geometry = geometry_of(name.clone(), list.clone(), indices.clone(), *topology);
                Primitive { geometry, ..primitive.clone() }
            };
            let primitives = mesh.primitives.iter().map(posed).collect();
            draft.add_mesh(Mesh { name: mesh.name.clone(), primitives, weights: Vec::new() })
        });
        draft.redraw(node, rigid, transform);
        count += 1;
    }
    let objects = subject(count, "object", ["has", "have"])?;
    Some(format!("{objects} a skin or morph targets that no animation in the file moves, at a rebuild in every pass"))
}

/// The joints' numbers, in steps of the tolerance, after the scale that they share.
fn rounded(joints: &[Affine3A], radius: f32) -> Vec<i64> {
    let Some(scale) = joints.first().map(|first| first.matrix3.x_axis.length()) else { return Vec::new() };
    let steps = joints.iter().flat_map(|joint| {
        let numbers = joint.matrix3.to_cols_array().into_iter().chain((joint.translation / radius).to_array());
        numbers.map(|number| number / scale)
    });
    steps.chain([scale.ln()]).map(|number| (number / TOLERANCE).round() as i64).collect()
}

fn posed(rest: &Vertices, weights: &[f32], joints: &[Affine3A]) -> Vertices {
    let Vertices { positions, normals, tangents, uvs, colors, .. } = rest;
    let mut posed = Vertices { uvs: uvs.clone(), colors: colors.clone(), ..Vertices::default() };
    for (i, &position) in positions.iter().enumerate() {
        let displacement = |list: fn(&MorphTarget) -> &Vec<Vec3>| -> Vec3 {
            let weighted = rest.morph_targets.iter().zip(weights);
            weighted.filter_map(|(target, weight)| Some(*list(target).get(i)? * *weight)).sum()
        };
        let influences = rest.influences.iter().filter_map(|set| set.get(i)).filter(|_| !joints.is_empty());
        let weighted = influences.flat_map(|set| set.joints.into_iter().zip(set.weights));
        let skin = weighted.map(|(joint, weight)| Mat4::from(joints[usize::from(joint)]) * weight).reduce(|a, b| a + b);
        let skin = skin.filter(Mat4::is_finite).map_or(Affine3A::IDENTITY, Affine3A::from_mat4);
        posed.positions.push(skin.transform_point3(position + displacement(|target| &target.positions)));
        if let Some(&normal) = normals.get(i) {
            let turned = skin.matrix3.inverse().transpose() * (normal + displacement(|target| &target.normals));
            posed.normals.push(turned.normalize_or(normal));
        }
        if let Some(tangent) = tangents.get(i) {
            let along = Vec3::from_slice(tangent);
            let turned = skin.matrix3 * (along + displacement(|target| &target.tangents));
            posed.tangents.push(turned.normalize_or(along).extend(tangent[3]).into());
        }
    }
    posed
}
