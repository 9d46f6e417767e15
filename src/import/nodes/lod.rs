//! Turns nodes that are LODs of one object into a chain of meshes on the finest.

use std::ops::ControlFlow;

use glam::{Affine3A, DAffine3, DVec3};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Attachments, details, lod_names, part};
use crate::{
    base::{Aabb, Id},
    import::{Asset, Lod, LodChain, Mesh, MeshIndex, NodeIndex, Skin, error::Result, job::Job, mesh::bake},
};

/// The roots of an object's LODs.
pub struct LodGroup {
    pub finest: NodeIndex,
    /// Each with the screen size under which it starts.
    pub coarser: Vec<(NodeIndex, f32)>,
    pub cull_below_size: f32,
}

/// A mesh node under a LOD's root.
#[derive(Clone, Copy)]
struct Member {
    node: NodeIndex,
    mesh: MeshIndex,
    /// Into the root's parent, without the root's translation.
    transform: DAffine3,
}

pub fn link(asset: &mut Asset, attachments: &[Attachments], job: &Job) -> Result<()> {
    let declared = attachments.iter().filter(|attachments| !attachments.lod_ids.is_empty());
    let mut groups: Vec<_> = declared.filter_map(|attachments| declared_group(asset, attachments, job)).collect();
    let taken: FxHashSet<_> = groups.iter().flat_map(LodGroup::roots).collect();
    groups.extend(lod_names::groups(asset, |node| !taken.contains(&node), job));

    let bounds_of = |mesh: &Mesh| mesh.primitives.iter().map(|p| p.geometry.bounds).collect();
    let bounds = if groups.is_empty() { Vec::new() } else { asset.meshes.iter().map(bounds_of).collect() };
    let steps_left = 64 * asset.nodes.len() + 1_000_000;
    let mut linker = Linker { asset, job, bounds, baked: FxHashMap::default(), steps_left };
    for group in &groups {
        job.check_cancelled()?;
        if linker.link(group)?.is_break() {
            job.warn(part(&linker.asset.nodes, group.finest), "LODs are nested too deeply; the rest are ignored");
            break;
        }
    }
    Ok(())
}

impl LodGroup {
    fn roots(&self) -> impl Iterator<Item = NodeIndex> {
        self.coarser.iter().map(|&(node, _)| node).chain([self.finest])
    }
}

/// `MSFT_lod`. Entry n of the coverage is where LOD n ends, as screen size squared.
fn declared_group(asset: &Asset, attachments: &Attachments, job: &Job) -> Option<LodGroup> {
    let Attachments { node, lod_ids, screen_coverage, .. } = attachments;
    if let Some(id) = lod_ids.iter().find(|&&id| id as usize >= asset.nodes.len() || id == node.0) {
        job.warn(part(&asset.nodes, *node), format_args!("node {id} cannot be its LOD; MSFT_lod is ignored"));
        return None;
    }
    let size_at = |lod: usize| screen_coverage.get(lod).map(|coverage| coverage.clamp(0.0, 1e12).sqrt());
    let mut size = None;
    let lod = |(lod, &id): (usize, &u32)| {
        let next = size_at(lod).unwrap_or(size.unwrap_or(1.0) * 0.5);
        (NodeIndex(id), *size.insert(next.min(size.unwrap_or(next))))
    };
    let coarser = lod_ids.iter().enumerate().map(lod).collect();
    let cull_below_size = size_at(lod_ids.len()).unwrap_or(0.0).min(size.unwrap_or(0.0));
    Some(LodGroup { finest: *node, coarser, cull_below_size })
}

struct Linker<'a> {
    asset: &'a mut Asset,
    job: &'a Job<'a>,
    /// Of the file's meshes.
    bounds: Vec<Aabb>,
    baked: FxHashMap<(MeshIndex, [u32; 12]), MeshIndex>,
    /// LODs within LODs walk the same nodes again. This keeps the time linear.
    steps_left: usize,
}

impl Linker<'_> {
    /// Breaks once the steps have run out.
    fn link(&mut self, group: &LodGroup) -> Result<ControlFlow<()>> {
        let roots: FxHashSet<_> = group.roots().collect();
        let Some(mut finest) = self.members(group.finest, &roots) else { return Ok(ControlFlow::Break(())) };
        finest.retain(|member| !self.asset.nodes[member.node].is_lower_lod());
        if finest.is_empty() {
            return Ok(ControlFlow::Continue(()));
        }
        let mut chains = vec![LodChain { coarser: Vec::new(), cull_below_size: group.cull_below_size }; finest.len()];
        let mut has_ended = false;
        for &(root, below_size) in &group.coarser {
            let Some(coarser) = self.members(root, &roots) else { return Ok(ControlFlow::Break(())) };
            coarser.iter().for_each(|member| details(&mut self.asset.nodes[member.node]).is_lower_lod = true);
            let nodes = &self.asset.nodes;
            if has_ended {
                continue;
            } else if coarser.is_empty() {
                chains.iter_mut().for_each(|chain| chain.cull_below_size = below_size);
                has_ended = true;
            } else if coarser.len() != finest.len() || !finest.iter().zip(&coarser).all(|(a, b)| self.same_skin(a, b)) {
                let message = format_args!(
                    "its LOD {} differs in its number of meshes or its skins; left out",
                    part(nodes, root)
                );
                self.job.warn(part(nodes, group.finest), message);
            } else {
                let shift = nodes[root].transform.translation - nodes[group.finest].transform.translation;
                for ((chain, fine), coarse) in chains.iter_mut().zip(&finest).zip(&coarser) {
                    chain.coarser.push(Lod { mesh: self.in_space_of(fine, coarse, shift)?, below_size });
                }
            }
        }
        for (member, chain) in finest.iter().zip(chains).filter(|(_, chain)| *chain != LodChain::default()) {
            details(&mut self.asset.nodes[member.node]).lods.get_or_insert(chain);
        }
        Ok(ControlFlow::Continue(()))
    }

    /// The mesh nodes under `root`, depth first, but for those under the group's other roots.
    fn members(&mut self, root: NodeIndex, roots: &FxHashSet<NodeIndex>) -> Option<Vec<Member>> {
        let nodes = &self.asset.nodes;
        let mut members = Vec::new();
        let mut stack = vec![(root, DAffine3::from_mat3(nodes[root].parent_from_local().matrix3))];
        while let Some((node, transform)) = stack.pop() {
            self.steps_left = self.steps_left.checked_sub(1 + nodes[node].children.len())?;
            members.extend(nodes[node].mesh.map(|mesh| Member { node, mesh, transform }));
            let children = nodes[node].children.iter().rev().filter(|child| !roots.contains(child));
            stack.extend(children.map(|&child| (child, transform * nodes[child].parent_from_local())));
        }
        Some(members)
    }

    fn skin(&self, member: &Member) -> Option<&Skin> {
        Some(&self.asset.skins[self.asset.nodes[member.node].details.as_ref()?.skin?])
    }

    fn same_skin(&self, fine: &Member, coarse: &Member) -> bool {
        match (self.skin(fine), self.skin(coarse)) {
            (Some(a), Some(b)) => {
                std::ptr::eq(a, b) || (a.joints == b.joints && a.joint_from_mesh == b.joint_from_mesh)
            }
            (None, Some(_)) => false,
            // Exporters may name the skin on the finest node alone.
            (_, None) => true,
        }
    }

    /// The coarse mesh, or a copy that looks on the fine node as it does on its own. `shift` parts the two roots.
    fn in_space_of(&mut self, fine: &Member, coarse: &Member, shift: DVec3) -> Result<MeshIndex> {
        if self.skin(fine).is_some() || !fine.transform.matrix3.determinant().is_normal() {
            return Ok(coarse.mesh);
        }
        let (fine_bounds, coarse_bounds) = (self.bounds[fine.mesh.index()], self.bounds[coarse.mesh.index()]);
        let in_place = fine.transform.inverse() * coarse.transform;
        let shifted = fine.transform.inverse() * DAffine3::from_translation(shift) * coarse.transform;
        // Artists lay LODs out side by side, so the shift counts only where it is what makes the meshes coincide.
        let miss =
            |transform: DAffine3| transform.transform_point3(coarse_bounds.center()).distance(fine_bounds.center());
        let tolerance = fine_bounds.radius();
        let difference = if miss(shifted) + 0.1 * tolerance < miss(in_place) { shifted } else { in_place };
        let is_none = difference.matrix3.abs_diff_eq(glam::DMat3::IDENTITY, 1e-5)
            && difference.translation.length() <= 1e-5 * tolerance;
        let columns = difference.to_cols_array().map(|number| number as f32);
        if is_none || !columns.iter().all(|number| number.is_finite()) {
            return Ok(coarse.mesh);
        }
        // Dropping the last bits lets differences that are equal but for rounding share one copy.
        let key = (coarse.mesh, columns.map(|n| if n.abs() < 1e-6 { 0 } else { n.to_bits().wrapping_add(64) >> 7 }));
        if let Some(&mesh) = self.baked.get(&key) {
            return Ok(mesh);
        }
        let mesh = bake(&self.asset.meshes[coarse.mesh], Affine3A::from_cols_array(&columns), self.job)?;
        Ok(*self.baked.entry(key).or_insert(self.asset.meshes.push(mesh)))
    }
}
