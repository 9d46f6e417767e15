//! Divides a file into the subtrees that its author would name.

use crate::{
    base::IdVec,
    import::{Asset, NodeIndex},
};

/// For each node, the top of its subtree. Nodes that wrap all of a scene's meshes, as exporters add, are looked through.
pub fn tops(asset: &Asset, shown: usize) -> IdVec<NodeIndex, NodeIndex> {
    let mut tops: IdVec<_, _> = asset.nodes.ids().collect();
    let mut has_mesh: IdVec<NodeIndex, bool> = vec![false; asset.nodes.len()].into();
    // The shown scene goes last, and so has the last word on a node that scenes share.
    let others = (0..asset.scenes.len()).filter(|scene| *scene != shown);
    for scene in others.chain([shown]).map(|scene| &asset.scenes[scene]) {
        let mut order = scene.roots.clone();
        let mut next = 0;
        while let Some(&node) = order.get(next) {
            order.extend(&asset.nodes[node].children);
            next += 1;
        }
        for &index in order.iter().rev() {
            let node = &asset.nodes[index];
            has_mesh[index] = node.mesh.is_some() || node.children.iter().any(|child| has_mesh[*child]);
        }
        let drawn = |nodes: &[NodeIndex]| Vec::from_iter(nodes.iter().copied().filter(|node| has_mesh[*node]));
        let mut stack = drawn(&scene.roots);
        while let [wrapper] = stack[..] {
            stack = drawn(&asset.nodes[wrapper].children);
        }
        stack.iter().for_each(|top| tops[*top] = *top);
        while let Some(node) = stack.pop() {
            for &child in &asset.nodes[node].children {
                tops[child] = tops[node];
                stack.push(child);
            }
        }
    }
    tops
}
