//! Finds the siblings whose names make them LODs of one object: `Tree_LOD0`, `Tree_LOD1`…

use std::collections::BTreeMap;

use super::{lod::LodGroup, part};
use crate::import::{Asset, NodeIndex, job::Job};

/// The name before `_LOD`, Blender's suffix for a copy such as `.001`, and the level.
fn split(name: &str) -> Option<((&str, &str), u8)> {
    let (stem, rest) = name.rsplit_once('_')?;
    let (tag, rest) = rest.split_at_checked(3)?;
    let (level, copy) = rest.split_once('.').unwrap_or((rest, ""));
    let is_number = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    (tag.eq_ignore_ascii_case("LOD") && is_number(level) && is_number(copy))
        .then_some(((stem, copy), level.parse().ok()?))
}

pub fn groups(asset: &Asset, is_eligible: impl Fn(NodeIndex) -> bool, job: &Job) -> Vec<LodGroup> {
    let families = asset.nodes.iter().map(|node| &*node.children).chain(asset.scenes.iter().map(|scene| &*scene.roots));
    let mut groups = Vec::new();
    for siblings in families.filter(|siblings| siblings.len() > 1) {
        let mut objects: BTreeMap<_, BTreeMap<u8, Vec<NodeIndex>>> = BTreeMap::new();
        for &node in siblings {
            if let Some((object, level)) = split(&asset.nodes[node].name).filter(|_| is_eligible(node)) {
                objects.entry(object).or_default().entry(level).or_default().push(node);
            }
        }
        for mut levels in objects.into_values().filter(|levels| levels.len() > 1) {
            let Some((_, finest)) = levels.pop_first() else { continue };
            if levels.values().any(|copies| copies.len() != finest.len()) {
                let message = "its siblings repeat its LOD names unevenly, so they cannot be paired; all are drawn";
                job.warn(part(&asset.nodes, finest[0]), message);
                continue;
            }
            // Copies of one object under one parent pair up in the file's order.
            groups.extend(finest.iter().enumerate().map(|(copy, &finest)| LodGroup {
                finest,
                coarser: levels.iter().map(|(&level, copies)| (copies[copy], 0.5_f32.powi(level.into()))).collect(),
                cull_below_size: 0.0,
            }));
        }
    }
    groups
}
