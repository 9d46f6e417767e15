//! Where a level's objects are now, and how they are posed.

use glam::{Affine3A, DAffine3};

use super::{Level, LevelObject, Placement, ShapeKind, pose};
use crate::{
    base::Aabb,
    import::{NodeIndex, Skin},
};

impl Level {
    #[inline]
    pub(super) fn skin_of(&self, object: &LevelObject) -> Option<&Skin> {
        let ShapeKind::Deformed { skinned: true, .. } = object.shape.kind else { return None };
        Some(&self.asset.skins[self.details(object.node)?.skin?])
    }

    /// The object's space before edits.
    fn unedited_space(&self, object: &LevelObject) -> DAffine3 {
        let world_from_node = &self.hierarchy.world_from_node[object.node];
        match (self.skin_of(object), &object.shape.node_from_object) {
            (Some(skin), _) => pose::skinned_space(&object.shape, skin, object.node, &self.hierarchy),
            (None, Some(node_from_object)) => *world_from_node * **node_from_object,
            (None, None) => *world_from_node,
        }
    }

    // Inlined, and with the usual matrix read where it lies: copies of it take longer than the arithmetic.
    #[inline(always)]
    pub fn placement_of(&self, object: &LevelObject) -> Placement {
        match (self.edit_of(object), &object.shape.kind) {
            (Some(edit), _) => Placement::new(&edit.applied_to(&self.unedited_space(object))),
            (None, ShapeKind::Deformed { .. }) => Placement::new(&self.unedited_space(object)),
            (None, _) => Placement::new(&self.hierarchy.world_from_node[object.node]),
        }
    }

    /// In the world, as it is posed now.
    pub fn bounds_of(&self, object: &LevelObject) -> Aabb {
        let bounds = match object.shape.kind {
            ShapeKind::Deformed { .. } => self.pose(object, &mut Vec::new()),
            _ => object.shape.bounds,
        };
        bounds.transformed(&self.placement_of(object).world_from_object())
    }

    pub(super) fn weights_of(&self, node: NodeIndex) -> &[f32] {
        let at_rest = || self.details(node).and_then(|details| details.weights.as_ref());
        let of_mesh = || self.asset.nodes[node].mesh.map(|mesh| &self.asset.meshes[mesh].weights);
        self.weights.get(&node).or_else(at_rest).or_else(of_mesh).map_or(&[], Vec::as_slice)
    }

    pub(super) fn weights_mut(&mut self, node: NodeIndex) -> &mut Vec<f32> {
        if !self.weights.contains_key(&node) {
            self.weights.insert(node, self.weights_of(node).to_vec());
        }
        self.weights.entry(node).or_default()
    }

    /// Fills `joints` for a deformed object, and returns its bounds.
    pub(super) fn pose(&self, object: &LevelObject, joints: &mut Vec<Affine3A>) -> Aabb {
        match self.skin_of(object) {
            Some(skin) => pose::pose_joints(skin, &self.hierarchy, &self.unedited_space(object), joints),
            None => joints.clear(),
        }
        pose::posed_bounds(&object.shape, self.weights_of(object.node), joints)
    }
}
