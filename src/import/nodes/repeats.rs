//! Fits the meshes of instances, emitters and landscapes to vertex factories that neither morph nor skin.

use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Attachments, part};
use crate::import::{Asset, EmitterKind, MeshIndex, NodeIndex, Repeat, error::Result, job::Job, mesh::morphed};

/// In one file. Each costs a draw in every view.
const MOST_MORPHING_INSTANCES: usize = 1 << 16;

/// Needs the LODs. A mesh with morph targets gives way to a copy at the node's default weights, unless it is instanced
/// on a node in `morphing`.
pub fn fix_shapes(
    asset: &mut Asset,
    attachments: &[Attachments],
    morphing: &FxHashSet<NodeIndex>,
    job: &Job,
) -> Result<()> {
    let mut morphing_left = MOST_MORPHING_INSTANCES;
    let mut copies: FxHashMap<(MeshIndex, Vec<u32>), MeshIndex> = FxHashMap::default();
    for &Attachments { node: index, .. } in attachments {
        let (node, part) = (&asset.nodes[index], part(&asset.nodes, index));
        let (Some(mesh), Some(details)) = (node.mesh, &node.details) else { continue };
        let draws_mesh = match &details.repeat {
            None => continue,
            Some(Repeat::Instances(_) | Repeat::MorphingInstances(_)) => true,
            Some(Repeat::Emitter(emitter)) => emitter.kind == EmitterKind::Meshes,
            Some(Repeat::Landscape(_)) => false,
        };
        if details.skin.is_some() {
            job.warn(part, "instances, particles and landscapes cannot be skinned; drawn without the skin");
        }
        if !draws_mesh {
            if asset.meshes[mesh].primitives.len() > 1 {
                job.warn(part, "only its mesh's first primitive gives the material; the others are ignored");
            }
            if !node.coarser_lods().is_empty() {
                job.warn(part, "sprites and landscapes do not draw their mesh, so its LODs are ignored");
            }
            continue;
        }

        let node = &mut asset.nodes[index];
        let Some(details) = &mut node.details else { continue };
        if let Some(Repeat::Instances(all)) = &details.repeat
            && morphing.contains(&index)
            && all.len() <= morphing_left
        {
            morphing_left -= all.len();
            details.repeat = Some(Repeat::MorphingInstances(all.clone()));
            continue;
        }
        let weights = details.weights.take().unwrap_or_else(|| asset.meshes[mesh].weights.clone());
        let coarser = details.lods.iter_mut().flat_map(|chain| &mut chain.coarser).map(|lod| &mut lod.mesh);
        for mesh in coarser.chain(&mut node.mesh) {
            if asset.meshes[*mesh].weights.is_empty() {
                continue;
            }
            job.check_cancelled()?;
            *mesh = match copies.entry((*mesh, weights.iter().map(|weight| weight.to_bits()).collect())) {
                Entry::Occupied(entry) => *entry.get(),
                Entry::Vacant(entry) => *entry.insert(asset.meshes.push(morphed(&asset.meshes[*mesh], &weights, job)?)),
            };
        }
    }
    Ok(())
}
