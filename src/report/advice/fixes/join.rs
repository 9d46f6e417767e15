//! Many small, still meshes of one material, joined subtree by subtree.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DAffine3, DVec3};
use rustc_hash::FxHashMap;

use super::identity;
use crate::{
    base::Aabb,
    draw::Attributes,
    import::{Mesh, Node, NodeDetails, NodeIndex, Primitive, Transform},
    report::{
        advice::{
            draft::Draft,
            survey::{Marks, Survey},
            weld::Welder,
        },
        diagnosis::subtrees,
        words::{counted, grouped},
    },
};

const MOST_INDICES_A_PART: usize = 3 * 2000;
/// A joined mesh with more is cut in two, so that each half can be culled.
const MOST_INDICES_JOINED: usize = 3 * 32_000;
/// A mesh with more copies is better off instanced.
const MOST_COPIES: usize = 2;
/// Fewer meshes saved than this are not worth giving up as separate objects.
const FEWEST_SAVED: usize = 10;

struct Part<'a> {
    node: NodeIndex,
    primitive: &'a Primitive,
    center: DVec3,
}

pub fn join(draft: &mut Draft) -> Option<String> {
    let survey = draft.survey;
    let mut groups = groups(survey);
    let mut clumps = Vec::new();
    groups.iter_mut().for_each(|(parent, parts)| split(parts, &mut |clump| clumps.push((*parent, clump))));
    clumps.retain(|(_, parts)| parts.iter().any(|part| identity(part.primitive) != identity(parts[0].primitive)));
    clumps.retain(|(_, parts)| draft.affords(parts.iter().map(|part| part.primitive)));
    let count: usize = clumps.iter().map(|(_, parts)| parts.len()).sum();
    if count - clumps.len() < FEWEST_SAVED {
        return None;
    }
    let mut taken: BTreeMap<NodeIndex, BTreeSet<u32>> = BTreeMap::new();
    for (parent, parts) in &clumps {
        add_joined(draft, *parent, parts);
        parts.iter().for_each(|part| _ = taken.entry(part.node).or_default().insert(part.primitive.index));
    }
    for (node, taken) in taken {
        let mut rest = survey.mesh_of(node).1.clone();
        rest.primitives.retain(|primitive| !taken.contains(&primitive.index));
        draft.node(node).mesh = (!rest.primitives.is_empty()).then(|| draft.add_mesh(rest));
    }
    let (small, joined) = (counted(count as u64, "small, still mesh"), grouped(clumps.len() as u64));
    Some(format!("{small} share a material with others in their subtree, and could be {joined}"))
}

/// The parts that could be one draw, each set with the node that it would hang from.
fn groups<'a>(survey: &Survey<'a>) -> Vec<(Option<NodeIndex>, Vec<Part<'a>>)> {
    let mut copies: FxHashMap<_, usize> = FxHashMap::default();
    let key = |primitive: &Primitive| (identity(primitive), survey.looks[primitive.material]);
    for (index, mesh) in survey.meshes() {
        mesh.primitives.iter().for_each(|part| *copies.entry(key(part)).or_default() += survey.users[index].len());
    }
    let is_small_and_rare = |primitive: &&Primitive| {
        primitive.geometry.indices.len() <= MOST_INDICES_A_PART
            && copies[&key(primitive)] <= MOST_COPIES
            && survey.free_material(primitive).is_some_and(|material| !material.is_translucent())
    };
    let (asset, hierarchy, tops) = (survey.asset, &survey.hierarchy, subtrees::tops(survey.asset, survey.scene));
    let barred = if survey.joins_extras { Marks::MOVES } else { Marks::MOVES | Marks::EXTRAS };
    let is_solid = |node: NodeIndex| hierarchy.world_from_node[node].matrix3.determinant().is_normal();
    let mut groups: BTreeMap<_, Vec<Part>> = BTreeMap::new();
    for (index, mesh) in survey.meshes() {
        let primitives = Vec::from_iter(mesh.primitives.iter().filter(is_small_and_rare));
        for &node in survey.users[index].iter().filter(|_| !primitives.is_empty()) {
            let overrides = survey.details(node).overrides;
            let is_still = !survey.marks[node].intersects(barred) && hierarchy.shown[node];
            if !is_still || !survey.can_merge(node) || overrides.cull_distance.is_some() || !is_solid(node) {
                continue;
            }
            // Subtrees of one node each are taken together.
            let top = tops[node];
            let is_lone = top == node && asset.nodes[top].children.is_empty();
            let parent = if is_lone { hierarchy.parent(top) } else { Some(top) };
            for &primitive in &primitives {
                let geometry = &primitive.geometry;
                let streams = (Attributes::of(&geometry.vertices).bits(), geometry.topology);
                let center = hierarchy.world_from_node[node].transform_point3(geometry.bounds.center());
                let key = (parent, survey.looks[primitive.material], streams, overrides.cast_shadow);
                groups.entry(key).or_default().push(Part { node, primitive, center });
            }
        }
    }
    groups.into_iter().map(|((parent, ..), parts)| (parent, parts)).collect()
}

/// Halves `parts` across their longest side until each clump is small enough.
fn split<'p, 'a>(parts: &'p mut [Part<'a>], emit: &mut impl FnMut(&'p [Part<'a>])) {
    if parts.iter().map(|part| part.primitive.geometry.indices.len()).sum::<usize>() <= MOST_INDICES_JOINED {
        // Where surfaces coincide, the order of drawing decides.
        parts.sort_by_key(|part| (part.node, part.primitive.index));
        return emit(parts);
    }
    let axis = Aabb::from_points(parts.iter().map(|part| part.center)).half_size().max_position();
    parts.sort_by(|a, b| a.center[axis].total_cmp(&b.center[axis]));
    let (low, high) = parts.split_at_mut(parts.len() / 2);
    split(low, emit);
    split(high, emit);
}

fn add_joined(draft: &mut Draft, parent: Option<NodeIndex>, parts: &[Part]) {
    let Survey { asset, hierarchy, .. } = draft.survey;
    let world_from_parent =
        parent.map_or(DAffine3::from_translation(asset.origin), |parent| hierarchy.world_from_node[parent]);
    // The joined mesh has its origin in its middle, which keeps its vertices precise far from the world's.
    let middle = Aabb::from_points(parts.iter().map(|part| part.center)).center();
    let transform =
        Transform { translation: world_from_parent.inverse().transform_point3(middle), ..Default::default() };
    let joined_from_world = (world_from_parent * transform.parent_from_local()).inverse();
    let mut welder = Welder::default();
    for part in parts {
        welder.add(&part.primitive.geometry, (joined_from_world * hierarchy.world_from_node[part.node]).as_affine3a());
    }
    let name = format!("{} (joined)", parent.map_or("Scene".into(), |parent| asset.node_label(parent)));
    let primitive = Primitive { index: 0, geometry: welder.finish(name.clone()), ..parts[0].primitive.clone() };
    let mesh = Some(draft.add_mesh(Mesh { name: name.clone(), primitives: vec![primitive], weights: Vec::new() }));
    let details = NodeDetails { overrides: draft.survey.details(parts[0].node).overrides, ..NodeDetails::default() };
    draft.add_node(
        parent,
        Node { name: name.into(), transform, mesh, details: Some(details.into()), ..Node::default() },
    );
}
