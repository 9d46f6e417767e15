//! The nodes that advice must leave alone.

use crate::import::{Asset, NodeIndex};

#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
pub struct Exclusions {
    /// Keeps advice away from a node and all under it: its number, or a name in which * stands for any text; repeatable
    #[arg(long = "exclude", value_name = "NODE")]
    pub patterns: Vec<String>,
    /// Lets `join` take nodes that have extras, which a game may move
    #[arg(long)]
    pub join_extras: bool,
}

impl Asset {
    /// The nodes that have a number, or a name in which `*` stands for any text.
    pub fn nodes_like<'a>(&'a self, pattern: &'a str) -> impl Iterator<Item = NodeIndex> + 'a {
        let number = pattern.parse().ok();
        let is_named = move |node: &NodeIndex| {
            let has_label = !self.nodes[*node].name.is_empty() || self.nodes[*node].mesh.is_some();
            number == Some(node.0) || has_label && matches(pattern, &self.node_label(*node))
        };
        self.nodes.ids().filter(is_named)
    }

    /// The node of a number; failing that, those of a name.
    pub fn nodes_named(&self, name: &str) -> Vec<NodeIndex> {
        let numbered = name.parse().ok().map(NodeIndex).filter(|node| self.nodes.get(*node).is_some());
        let named = || self.nodes.ids().filter(|node| self.node_label(*node) == name).collect();
        numbered.map_or_else(named, |node| vec![node])
    }
}

fn matches(pattern: &str, name: &str) -> bool {
    let Some((head, rest)) = pattern.split_once('*') else { return pattern == name };
    let (middle, tail) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inside = name.strip_prefix(head).and_then(|name| name.strip_suffix(tail));
    inside.and_then(|inside| middle.split('*').try_fold(inside, |left, part| Some(left.split_once(part)?.1))).is_some()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_star_stands_for_any_text() {
        let matching = ["Door.001", "Door*", "*.001", "*", "D*r*0*1", "*oo*"];
        assert!(matching.iter().all(|pattern| super::matches(pattern, "Door.001")));
        let others = ["Door", "door*", "*.002", "Door.0*001", "D*1*r*", ""];
        assert!(!others.iter().any(|pattern| super::matches(pattern, "Door.001")));
    }
}
