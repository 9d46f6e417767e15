//! What things are called in their files, and which nodes a name stands for.

use std::borrow::Cow;

use crate::{
    import::{Asset, NodeIndex},
    scene::{BatchId, Tables},
    world::{MaterialId, ObjectId, ShapeKind},
};

impl Tables {
    /// Of every level, as the user gave them.
    pub fn file_names(&self) -> String {
        Vec::from_iter(self.levels.iter().map(|(_, asset)| asset.path.display().to_string())).join(", ")
    }

    pub fn object_name(&self, object: ObjectId) -> Cow<'_, str> {
        let proxy = &self.objects[object].proxy;
        let name = self.levels[proxy.level].node_label(proxy.node);
        match &proxy.shape.kind {
            ShapeKind::Landscape { section, .. } => format!("{name} ({}, {})", section.x, section.y).into(),
            _ => name,
        }
    }

    /// Its object's name, and what tells it from the object's other batches.
    pub fn batch_name(&self, id: BatchId) -> String {
        let batch = &self.batches[id];
        let (mut name, shape) = (self.object_name(batch.object).into_owned(), &self.objects[batch.object].proxy.shape);
        if shape.lods.iter().any(|lod| lod.parts.len() > 1) {
            name += &format!(" · primitive {}", batch.mesh.primitive);
        }
        if shape.lods.len() > 1 || batch.mesh.lod > 0 {
            name += &format!(" · LOD {}", batch.mesh.lod);
        }
        if batch.mesh.mirrored_instances { name + " · mirrored" } else { name }
    }

    pub fn material_name(&self, material: MaterialId) -> Cow<'_, str> {
        match &*self.materials[material].source {
            source if source.is_default => "no material".into(),
            source => source.name.as_str().into(),
        }
    }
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
