//! Checks that the nodes form a forest, and finds each scene's roots. Nothing here recurses.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::{Attachments, part};
use crate::{
    base::{Id, IdVec},
    import::{
        Asset, Node, NodeIndex, SceneRoots,
        error::{Cause, Result},
        file::Document,
        job::Job,
        warnings::Part,
    },
};

type Parents = IdVec<NodeIndex, Option<NodeIndex>>;

pub fn link(asset: &mut Asset, document: &Document, attachments: &[Attachments], job: &Job) -> Result<()> {
    let parents = find_parents(&mut asset.nodes, job)?;
    let roots = || parents.enumerate().filter(|(_, parent)| parent.is_none()).map(|(node, _)| node);
    let spans = spans(&asset.nodes, roots());
    if let Some((mut node, _)) = spans.enumerate().find(|(_, span)| span.is_empty()) {
        // A node that no root reaches is on a cycle or under one.
        for _ in 0..parents.len() {
            node = parents[node].unwrap_or(node);
        }
        return Err(Cause::Cycle(part(&asset.nodes, node).to_string()));
    }

    for (index, scene) in document.scenes.iter().enumerate() {
        let part = Part::named("scene", index, scene.name.as_deref());
        let listed: Vec<_> = scene.nodes.iter().flatten().copied().map(NodeIndex).collect();
        if let Some(node) = listed.iter().find(|node| node.index() >= spans.len()) {
            return Err(Cause::dangling(part, "node", node));
        }
        let count = listed.len();
        let roots = outermost(listed, &spans);
        if roots.len() < count {
            job.warn(part, "it lists nodes twice, or as well as their ancestors; each is drawn once");
        }
        asset.scenes.push(SceneRoots { name: scene.name.clone().unwrap_or_default(), roots });
    }
    if asset.scenes.is_empty() {
        let lods: FxHashSet<_> = attachments.iter().flat_map(|attachments| &attachments.lod_ids).collect();
        let roots = roots().filter(|root| !lods.contains(&root.0)).collect();
        asset.scenes.push(SceneRoots { name: String::new(), roots });
    }
    match document.scene {
        Some(scene) if (0.0..asset.scenes.len() as f64).contains(&scene) => asset.default_scene = scene as usize,
        Some(scene) => job.warn(Part::FILE, format_args!("scene {scene} does not exist; the first is shown")),
        None => {}
    }
    Ok(())
}

fn find_parents(nodes: &mut IdVec<NodeIndex, Node>, job: &Job) -> Result<Parents> {
    let mut parents: Parents = vec![None; nodes.len()].into();
    let mut second_parent = None;
    for node in nodes.ids() {
        let mut has_repeats = false;
        for &child in &nodes[node].children {
            let parent =
                parents.get_mut(child).ok_or_else(|| Cause::dangling(part(nodes, node), "child node", child))?;
            match parent.replace(node) {
                Some(first) if first == node => has_repeats = true,
                Some(first) => second_parent = second_parent.or(Some((child, first, node))),
                None => {}
            }
        }
        if has_repeats {
            job.warn(part(nodes, node), "it lists a child twice; each is drawn once");
            let mut seen = FxHashSet::default();
            nodes[node].children = nodes[node].children.iter().copied().filter(|&child| seen.insert(child)).collect();
        }
    }
    let Some((child, first, second)) = second_parent else { return Ok(parents) };
    // A cycle that hangs from a root shows as a second parent too, and is the more useful thing to report.
    let is_under_child =
        |node| std::iter::successors(Some(node), |&node| parents[node]).take(nodes.len()).any(|n| n == child);
    Err(if is_under_child(first) || is_under_child(second) {
        Cause::Cycle(part(nodes, child).to_string())
    } else {
        let fault = format!("it is a child of both {} and {}", part(nodes, first), part(nodes, second));
        Cause::malformed(part(nodes, child), fault)
    })
}

/// Each subtree's range in depth-first order; empty for nodes that no root reaches.
fn spans(nodes: &IdVec<NodeIndex, Node>, roots: impl Iterator<Item = NodeIndex>) -> IdVec<NodeIndex, Range<u32>> {
    let mut spans: IdVec<_, _> = vec![0..0; nodes.len()].into();
    let mut stack = Vec::new();
    let mut next = 0;
    for root in roots {
        let mut entering = Some(root);
        loop {
            if let Some(node) = entering {
                spans[node].start = next;
                next += 1;
                stack.push((node, nodes[node].children.iter()));
            }
            let Some((node, children)) = stack.last_mut() else { break };
            entering = children.next().copied();
            if entering.is_none() {
                spans[*node].end = next;
                stack.pop();
            }
        }
    }
    spans
}

/// `listed` without repeats, and without nodes that lie under others of the list.
fn outermost(mut listed: Vec<NodeIndex>, spans: &IdVec<NodeIndex, Range<u32>>) -> Vec<NodeIndex> {
    let mut by_start: Vec<usize> = (0..listed.len()).collect();
    by_start.sort_by_key(|&place| spans[listed[place]].start);
    let mut is_kept = vec![false; listed.len()];
    let mut covered = 0;
    for place in by_start {
        let span = &spans[listed[place]];
        is_kept[place] = span.start >= covered;
        covered = covered.max(span.end);
    }
    let mut is_kept = is_kept.into_iter();
    listed.retain(|_| is_kept.next() == Some(true));
    listed
}
