//! Skins, and the check that each covers the joints of its meshes.

use std::{collections::hash_map::Entry, sync::Arc};

use glam::{Affine3A, Mat4};
use rustc_hash::FxHashMap;

use crate::{
    base::{Id, IdVec},
    import::{
        Asset, Mesh, NodeIndex, Skin, SkinIndex,
        data::{Source, zero_non_finite},
        error::{Cause, Result},
        warnings::Part,
    },
};

pub fn decode(source: &Source, node_count: usize) -> Result<IdVec<SkinIndex, Skin>> {
    let mut shared = FxHashMap::default();
    let mut skins = IdVec::default();
    // Without nodes there is nothing to be a joint, and nothing to use a skin.
    for (index, json) in source.document.skins.iter().enumerate().filter(|_| node_count > 0) {
        let part = Part::named("skin", index, json.name.as_deref());
        if let Some(joint) = json.joints.iter().find(|&&joint| joint as usize >= node_count) {
            return Err(Cause::dangling(part, "joint node", joint));
        }
        let mut joints: Vec<_> = json.joints.iter().copied().map(NodeIndex).collect();
        if joints.is_empty() {
            // `check_coverage` takes such a skin off every node.
            joints.push(NodeIndex(0));
        }
        let mut joint_from_mesh = match json.inverse_bind_matrices.map(|accessor| shared.entry(accessor)) {
            Some(Entry::Occupied(entry)) => Arc::clone(entry.get()),
            Some(Entry::Vacant(entry)) => {
                let matrices = matrices(source, part, *entry.key(), joints.len())?;
                Arc::clone(entry.insert(matrices))
            }
            None => Arc::from([]),
        };
        if joint_from_mesh.len() < joints.len() {
            if json.inverse_bind_matrices.is_some() {
                source.job.warn(part, "it has fewer inverse bind matrices than joints; the identity stands in");
            }
            source.job.reserve::<Affine3A>(joints.len())?;
            joint_from_mesh = (0..joints.len()).map(|i| joint_from_mesh.get(i).copied().unwrap_or_default()).collect();
        }
        skins.push(Skin { joints, joint_from_mesh });
    }
    Ok(skins)
}

fn matrices(source: &Source, part: Part, accessor: u32, joints: usize) -> Result<Arc<[Affine3A]>> {
    let elements = source.elements(part, accessor, joints)?;
    if elements.width != 16 {
        return Err(Cause::malformed(part, "its inverse bind matrices are not 4×4"));
    }
    let mut matrices = elements.floats([0.0; 16], source.job)?;
    if zero_non_finite(matrices.as_flattened_mut()) {
        source.job.warn(part, "some of its inverse bind matrices are not finite; zero stands in");
    }
    Ok(matrices.iter().map(|matrix| Affine3A::from_mat4(Mat4::from_cols_array(matrix))).collect())
}

/// Takes the skin off each node whose meshes, LODs included, name joints that it lacks.
pub fn check_coverage(asset: &mut Asset, source: &Source) {
    let joints_of = |mesh: &Mesh| mesh.primitives.iter().map(|p| p.geometry.vertices.joint_bounds.len()).max();
    let needed: IdVec<_, usize> = asset.meshes.iter().map(|mesh| joints_of(mesh).unwrap_or(0)).collect();
    for (index, node) in asset.nodes.iter_mut().enumerate() {
        let Some(details) = &mut node.details else { continue };
        let Some(skin) = details.skin else { continue };
        let lods = details.lods.iter().flat_map(|chain| &chain.coarser).map(|lod| lod.mesh);
        let needed = lods.chain(node.mesh).map(|mesh| needed[mesh]).fold(1, usize::max);
        let joints = source.document.skins[skin.index()].joints.len();
        if needed > joints {
            let message =
                format_args!("its mesh needs {needed} joints, and skin {skin} has {joints}; drawn without the skin");
            source.job.warn(Part::named("node", index, Some(&node.name)), message);
            details.skin = None;
        }
    }
}
