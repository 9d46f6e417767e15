//! An asset while a rule mends it.
//!
//! Meshes and materials are only ever added, and nodes keep their numbers: a node that is excluded still draws what
//! it did, and the user's edits still name the right things.

use std::{borrow::Cow, sync::Arc};

use glam::DAffine3;

use super::survey::Survey;
use crate::import::{
    Asset, Material, MaterialIndex, Mesh, MeshIndex, Node, NodeDetails, NodeIndex, Primitive, Transform,
};

/// A small file can repeat a large mesh many times, so the geometry that a rule copies has a limit.
const MOST_NEW_VERTICES: usize = 16 << 20;

pub(super) struct Draft<'a> {
    pub survey: &'a Survey<'a>,
    /// Copied at the first change, which most rules never make.
    asset: Cow<'a, Asset>,
    changed: Vec<NodeIndex>,
    /// New nodes, each with its parent.
    adopted: Vec<(Option<NodeIndex>, NodeIndex)>,
    vertices_left: usize,
}

impl<'a> Draft<'a> {
    pub fn new(survey: &'a Survey<'a>) -> Self {
        Self {
            survey,
            asset: Cow::Borrowed(survey.asset),
            changed: Vec::new(),
            adopted: Vec::new(),
            vertices_left: MOST_NEW_VERTICES,
        }
    }

    /// The mended asset and the nodes that changed, if any did.
    pub fn finish(mut self) -> Option<(Arc<Asset>, Vec<NodeIndex>)> {
        let Cow::Owned(mut asset) = self.asset else { return None };
        self.adopted.sort_unstable();
        for family in self.adopted.chunk_by(|a, b| a.0 == b.0) {
            let new = family.iter().map(|(_, child)| *child);
            match family[0].0.map(|parent| &mut asset.nodes[parent].children) {
                Some(children) => *children = children.iter().copied().chain(new).collect(),
                None => asset.scenes[self.survey.scene].roots.extend(new),
            }
        }
        self.changed.sort_unstable();
        self.changed.dedup();
        (!self.changed.is_empty()).then(|| (Arc::new(asset), self.changed))
    }

    pub fn node(&mut self, node: NodeIndex) -> &mut Node {
        self.changed.push(node);
        &mut self.asset.to_mut().nodes[node]
    }

    pub fn details(&mut self, node: NodeIndex) -> &mut NodeDetails {
        self.node(node).details.get_or_insert_default()
    }

    /// Sets room aside for a copy of the vertices that some primitives use, if there is any left.
    pub fn affords<'p>(&mut self, primitives: impl Iterator<Item = &'p Primitive>) -> bool {
        let used = primitives.map(|part| part.geometry.vertices.positions.len().min(part.geometry.indices.len()));
        self.vertices_left.checked_sub(used.sum()).map(|left| self.vertices_left = left).is_some()
    }

    pub fn add_material(&mut self, material: Material) -> MaterialIndex {
        self.asset.to_mut().materials.push(Arc::new(material))
    }

    pub fn add_mesh(&mut self, mesh: Mesh) -> MeshIndex {
        self.asset.to_mut().meshes.push(mesh)
    }

    /// Under `parent`, or at the top of the scene.
    pub fn add_node(&mut self, parent: Option<NodeIndex>, node: Node) {
        let child = self.asset.to_mut().nodes.push(node);
        self.adopted.push((parent, child));
    }

    /// Hands an object's drawing to a new child of its name, so that its other children stay where they are.
    pub fn redraw(&mut self, node: NodeIndex, mesh: MeshIndex, transform: Transform) {
        let (name, overrides) = (self.survey.asset.node_label(node).into(), self.survey.details(node).overrides);
        let details = (overrides != Default::default()).then(|| NodeDetails { overrides, ..Default::default() }.into());
        self.node(node).mesh = None;
        self.add_node(Some(node), Node { name, transform, mesh: Some(mesh), details, ..Node::default() });
    }

    /// Gives all users of a mesh a copy with other primitives.
    pub fn replace_primitives(&mut self, old: MeshIndex, primitives: Vec<Primitive>) {
        let Mesh { name, weights, .. } = &self.survey.asset.meshes[old];
        let new = self.add_mesh(Mesh { name: name.clone(), primitives, weights: weights.clone() });
        for &user in &self.survey.users[old] {
            let Node { mesh, details, .. } = self.node(user);
            let coarser = details.iter_mut().flat_map(|details| &mut details.lods).flat_map(|chain| &mut chain.coarser);
            let meshes = mesh.iter_mut().chain(coarser.map(|lod| &mut lod.mesh));
            meshes.filter(|mesh| **mesh == old).for_each(|mesh| *mesh = new);
        }
    }

    /// Offers every primitive in use to `change`, which gives its replacement if it has one.
    pub fn change_primitives(&mut self, mut change: impl FnMut(&mut Self, &'a Primitive) -> Option<Primitive>) {
        for (index, mesh) in self.survey.meshes() {
            let mut primitives = Cow::Borrowed(&mesh.primitives[..]);
            for (place, primitive) in mesh.primitives.iter().enumerate() {
                if let Some(new) = change(self, primitive) {
                    primitives.to_mut()[place] = new;
                }
            }
            if let Cow::Owned(primitives) = primitives {
                self.replace_primitives(index, primitives);
            }
        }
    }
}

/// `None` if a node cannot hold the transform: it shears, mirrors or flattens.
pub(super) fn as_node_transform(affine: &DAffine3) -> Option<Transform> {
    let determinant = affine.matrix3.determinant();
    if !affine.is_finite() || !determinant.is_normal() || determinant < 0.0 {
        return None;
    }
    let (scale, rotation, translation) = affine.to_scale_rotation_translation();
    let transform = Transform { translation, rotation: rotation.normalize().as_quat(), scale: scale.as_vec3() };
    transform.parent_from_local().matrix3.abs_diff_eq(affine.matrix3, 1e-5 * scale.min_element()).then_some(transform)
}
