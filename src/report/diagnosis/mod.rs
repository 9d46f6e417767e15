//! Why a frame costs what it does: a few sentences, and its draws by cause, by material and by subtree.

mod cause;
mod sentences;
pub(super) mod subtrees;

use std::{cmp::Reverse, hash::Hash, ops::Range, sync::Arc};

pub use cause::DrawCause;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::{Frame, words::grouped};
use crate::{
    base::IdVec,
    import::{Asset, NodeIndex},
    scene::Tables,
    visibility::{Counters, Draw, DrawList, Source},
    world::{LevelId, MaterialId, ObjectId},
};

/// The most rows of materials or subtrees. One more row holds the rest.
const MOST_SHARES: usize = 8;

/// A part of the cost. The shares of a breakdown add up to the whole.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Share<K> {
    /// `None` for the row that holds the rest.
    pub key: Option<K>,
    pub name: String,
    #[serde(flatten)]
    pub cost: Counters,
}

/// A node of some level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct LevelNode {
    pub level: LevelId,
    pub node: NodeIndex,
}

/// Each breakdown has most draws first. A merged draw is charged to the first of its objects in the file.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Diagnosis {
    pub sentences: Vec<String>,
    pub by_cause: Vec<Share<DrawCause>>,
    pub by_material: Vec<Share<MaterialId>>,
    pub by_subtree: Vec<Share<LevelNode>>,
}

impl Diagnosis {
    pub fn of(frame: &Frame) -> Self {
        Diagnoser::default().diagnose(frame)
    }
}

/// Keep one between frames: it learns each file's subtrees once, and its cost then follows the number of draws.
#[derive(Debug, Default)]
pub struct Diagnoser {
    subtrees: FxHashMap<LevelId, (Arc<Asset>, IdVec<NodeIndex, NodeIndex>)>,
}

impl Diagnoser {
    pub fn diagnose(&mut self, frame: &Frame) -> Diagnosis {
        let (tables, all) = (&*frame.tables, 0..frame.views.len());
        self.learn(tables);
        let (mut materials, mut subtrees) = (Tally::default(), Tally::default());
        for (list, draw, object) in charged_draws(frame, all.clone()) {
            let cost = cost_of(tables, list, draw);
            materials.add(tables.batches[frame.batch_of(list, draw, object)].mesh.material, cost);
            subtrees.add(self.subtree_of(LevelNode::of(tables, object)), cost);
        }
        let by_cause = causes(frame, all);
        Diagnosis {
            sentences: sentences::write(frame, &by_cause),
            by_cause,
            by_material: materials.ranked(MOST_SHARES, |cost| cost.draws.into(), |id| tables.material_name(id).into()),
            by_subtree: subtrees.ranked(MOST_SHARES, |cost| cost.draws.into(), |top| top.name(tables)),
        }
    }

    /// The nodes, and then the subtrees, that weigh most in some views. Those that weigh nothing are left out.
    pub fn dearest(
        &mut self,
        frame: &Frame,
        views: Range<usize>,
        weight: impl Fn(&Counters) -> u64,
    ) -> [Vec<Share<LevelNode>>; 2] {
        let tables = &*frame.tables;
        self.learn(tables);
        let (mut nodes, mut subtrees) = (Tally::default(), Tally::default());
        for (list, draw, object) in charged_draws(frame, views) {
            let (node, cost) = (LevelNode::of(tables, object), cost_of(tables, list, draw));
            if weight(&cost) > 0 {
                nodes.add(node, cost);
                subtrees.add(self.subtree_of(node), cost);
            }
        }
        [nodes, subtrees].map(|tally| tally.ranked(MOST_SHARES, &weight, |node| node.name(tables)))
    }

    fn learn(&mut self, tables: &Tables) {
        self.subtrees.retain(|id, (known, _)| tables.levels.get(*id).is_some_and(|asset| Arc::ptr_eq(asset, known)));
        for (id, asset) in tables.levels.iter() {
            self.subtrees.entry(id).or_insert_with(|| (asset.clone(), subtrees::tops(asset, asset.default_scene)));
        }
    }

    fn subtree_of(&self, LevelNode { level, node }: LevelNode) -> LevelNode {
        LevelNode { level, node: self.subtrees[&level].1[node] }
    }
}

/// Each draw of some views, with the object that it is charged to.
fn charged_draws(frame: &Frame, views: Range<usize>) -> impl Iterator<Item = (&DrawList, &Draw, ObjectId)> {
    let lists = frame.views[views].iter().flat_map(|view| &view.lists);
    lists.flat_map(|list| {
        list.draws.iter().filter_map(move |draw| Some((list, draw, *list.objects(draw).iter().min()?)))
    })
}

impl LevelNode {
    fn of(tables: &Tables, object: ObjectId) -> Self {
        let proxy = &tables.objects[object].proxy;
        Self { level: proxy.level, node: proxy.node }
    }

    pub fn name(self, tables: &Tables) -> String {
        tables.levels[self.level].node_label(self.node).into()
    }
}

/// The cost of some views by cause, most draws first.
pub fn causes(frame: &Frame, views: Range<usize>) -> Vec<Share<DrawCause>> {
    let (mut tally, mut judge) = (Tally::default(), cause::Judge::default());
    for list in frame.views[views].iter().flat_map(|view| &view.lists) {
        judge.start_list();
        for draw in &list.draws {
            tally.add(judge.cause(&frame.tables, list, draw), cost_of(&frame.tables, list, draw));
        }
    }
    tally.ranked(usize::MAX, |cost| cost.draws.into(), |cause| cause.label().into())
}

/// What one draw adds to its list's counters.
pub fn cost_of(tables: &Tables, list: &DrawList, draw: &Draw) -> Counters {
    let is_rebuilt = matches!(draw.source, Source::Rebuilt(_));
    Counters {
        reused: if is_rebuilt { 0 } else { list.objects(draw).len() as u32 },
        rebuilt: is_rebuilt.into(),
        draws: 1,
        state_changes: draw.changes.count(),
        triangles: list.command(draw, &tables.buckets).triangles() * u64::from(draw.instances),
    }
}

/// Costs, summed by a key.
#[derive(Debug)]
struct Tally<K>(FxHashMap<K, Counters>);

impl<K> Default for Tally<K> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<K: Copy + Ord + Hash> Tally<K> {
    fn add(&mut self, key: K, cost: Counters) {
        *self.0.entry(key).or_default() += cost;
    }

    /// The `most` heaviest, and then the rest as one.
    fn ranked(self, most: usize, weight: impl Fn(&Counters) -> u64, name: impl Fn(K) -> String) -> Vec<Share<K>> {
        let mut all = Vec::from_iter(self.0);
        let order = |(key, cost): &(K, Counters)| (Reverse(weight(cost)), *key);
        let mut rest = None;
        if all.len() > most.saturating_add(1) {
            all.select_nth_unstable_by_key(most, order);
            let name = format!("{} more", grouped((all.len() - most) as u64));
            rest = Some(Share { key: None, name, cost: all.drain(most..).map(|(_, cost)| cost).sum() });
        }
        all.sort_unstable_by_key(order);
        all.into_iter().map(|(key, cost)| Share { key: Some(key), name: name(key), cost }).chain(rest).collect()
    }
}
