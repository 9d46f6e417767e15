//! A level's nodes in the world: their parents, transforms and visibility.

use glam::DAffine3;

use crate::{
    base::IdVec,
    import::{Asset, NodeIndex},
};

#[derive(Debug)]
pub struct Hierarchy {
    /// Parents before children, with the chosen scene first. The rest are there because a skin may name them.
    order: Vec<NodeIndex>,
    in_scene: usize,
    /// A root is its own parent.
    parents: IdVec<NodeIndex, NodeIndex>,
    world_from_root: DAffine3,
    pub world_from_node: IdVec<NodeIndex, DAffine3>,
    /// False under any node that `KHR_node_visibility` hides.
    pub shown: IdVec<NodeIndex, bool>,
}

impl Hierarchy {
    pub fn new(asset: &Asset, scene: usize) -> Self {
        let count = asset.nodes.len();
        let mut hierarchy = Self {
            order: Vec::with_capacity(count),
            in_scene: 0,
            parents: asset.nodes.ids().collect(),
            world_from_root: DAffine3::from_translation(asset.origin),
            world_from_node: vec![DAffine3::IDENTITY; count].into(),
            shown: vec![true; count].into(),
        };
        let mut placed: IdVec<NodeIndex, bool> = vec![false; count].into();
        hierarchy.descend(asset, asset.scenes[scene].roots.clone(), &mut placed);
        hierarchy.in_scene = hierarchy.order.len();
        if hierarchy.in_scene < count {
            let mut has_parent = placed.clone();
            asset.nodes.iter().flat_map(|node| &node.children).for_each(|child| has_parent[*child] = true);
            hierarchy.descend(asset, asset.nodes.ids().filter(|node| !has_parent[*node]).collect(), &mut placed);
        }
        hierarchy
    }

    fn descend(&mut self, asset: &Asset, mut stack: Vec<NodeIndex>, placed: &mut IdVec<NodeIndex, bool>) {
        stack.reverse();
        while let Some(index) = stack.pop() {
            let node = &asset.nodes[index];
            placed[index] = true;
            self.order.push(index);
            self.place(index, &node.parent_from_local(), node.is_visible());
            for &child in node.children.iter().rev().filter(|child| !placed[**child]) {
                self.parents[child] = index;
                stack.push(child);
            }
        }
    }

    /// Sets a node from its parent, which is up to date. Returns whether it moved.
    #[inline(always)]
    pub(super) fn place(&mut self, node: NodeIndex, parent_from_local: &DAffine3, visible: bool) -> bool {
        let (world_from_parent, parent_shown) = match self.parent(node) {
            Some(parent) => (&self.world_from_node[parent], self.shown[parent]),
            None => (&self.world_from_root, true),
        };
        let world_from_node = *world_from_parent * *parent_from_local;
        self.shown[node] = parent_shown && visible;
        std::mem::replace(&mut self.world_from_node[node], world_from_node) != world_from_node
    }

    #[inline]
    pub fn parent(&self, node: NodeIndex) -> Option<NodeIndex> {
        Some(self.parents[node]).filter(|parent| *parent != node)
    }

    /// The chosen scene's nodes, depth first.
    pub fn scene_nodes(&self) -> &[NodeIndex] {
        &self.order[..self.in_scene]
    }

    /// Every node, parents first.
    pub fn all_nodes(&self) -> &[NodeIndex] {
        &self.order
    }
}
