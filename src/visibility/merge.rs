//! Sorts a pass's visible commands, merges neighbours into instanced draws, and filters their state.

use super::{
    Draw, DrawList, Source, StaticList,
    collect::{Collected, VisibleCommand},
    static_list::is_set,
};
use crate::{
    base::{Id, IdVec},
    draw::{BucketId, DrawCommand, Pass, StateChanges, StateFilter},
    scene::{Scene, set_bits},
};

/// Room for the counting sort, kept between frames.
#[derive(Debug, Default)]
pub(super) struct SortSpace {
    /// Zero between uses, so that no frame pays for buckets that it does not see.
    cursors: IdVec<BucketId, u32>,
    seen_ranks: RankSet,
    visible_bits: Vec<u64>,
}

/// Its cost follows its members, and not how many ranks there are.
#[derive(Debug, Default)]
struct RankSet {
    bits: Vec<u32>,
    /// The words of `bits` that are not zero.
    filled: Vec<u32>,
    in_order: Vec<u32>,
}

impl RankSet {
    fn make_room(&mut self, ranks: usize) {
        self.bits.resize(ranks.div_ceil(32), 0);
    }

    #[inline]
    fn insert(&mut self, rank: u32) {
        let word = &mut self.bits[rank as usize / 32];
        if *word == 0 {
            self.filled.push(rank / 32);
        }
        *word |= 1 << (rank % 32);
    }

    /// Leaves it empty.
    fn take_in_order(&mut self) -> &[u32] {
        self.filled.sort_unstable();
        self.in_order.clear();
        for word in self.filled.drain(..) {
            let bits = set_bits(std::mem::take(&mut self.bits[word as usize]));
            self.in_order.extend(bits.map(|bit| word * 32 + bit as u32));
        }
        &self.in_order
    }
}

pub(super) struct Merger<'a> {
    pub scene: &'a Scene,
    pub list: &'a mut DrawList,
    pub filter: StateFilter,
}

impl Merger<'_> {
    /// The draw command pipeline.
    pub fn merge(&mut self, collected: &mut Collected, space: &mut SortSpace) {
        if self.scene.switches.sort || self.list.pass == Pass::Translucent {
            // A stable sort keeps equal keys near to far, and an object's translucent primitives in the file's order.
            collected.lone.sort_by_key(|visible| (visible.key, visible.bucket));
            self.merge_sorted(collected, space);
        } else {
            for run in collected.mergeable.chunk_by(|a, b| a.0 == b.0) {
                let (bucket, first) = (run[0].0, self.list.stream.len() as u32);
                self.list.stream.extend(run.iter().map(|(_, object)| object.0));
                self.emit_run(bucket, &self.scene.buckets[bucket].command, first, run.len() as u32);
            }
            collected.lone.iter().for_each(|visible| self.emit_lone(visible, collected));
        }
    }

    /// Buckets are ranked by key already, so a counting sort orders the mergeable commands. The others slot in between.
    fn merge_sorted(&mut self, collected: &Collected, SortSpace { cursors, seen_ranks, .. }: &mut SortSpace) {
        let (ranks, ranked) = (self.scene.buckets.ranks(), self.scene.buckets.ranked(self.list.pass));
        if !collected.mergeable.is_empty() {
            cursors.entry(BucketId::from_index(ranks.len()));
        }
        seen_ranks.make_room(ranked.len());
        for (bucket, _) in &collected.mergeable {
            if cursors[*bucket] == 0 {
                seen_ranks.insert(ranks[*bucket]);
            }
            cursors[*bucket] += 1;
        }
        let seen_ranks = seen_ranks.take_in_order();

        let mut lone = collected.lone.iter().peekable();
        let mut first = self.list.stream.len() as u32;
        for bucket in seen_ranks.iter().map(|rank| &ranked[*rank as usize]) {
            while let Some(visible) = lone.next_if(|visible| (visible.key, visible.bucket) < (bucket.key, bucket.id)) {
                self.emit_lone(visible, collected);
            }
            let members = std::mem::replace(&mut cursors[bucket.id], first);
            self.emit_run(bucket.id, &bucket.command, first, members);
            first += members;
        }
        lone.for_each(|visible| self.emit_lone(visible, collected));

        self.list.stream.resize(first as usize, 0);
        for (bucket, object) in &collected.mergeable {
            self.list.stream[cursors[*bucket] as usize] = object.0;
            cursors[*bucket] += 1;
        }
        seen_ranks.iter().for_each(|rank| cursors[ranked[*rank as usize].id] = 0);
    }

    /// The older pipeline: walks the whole static list against a bit array, and draws each mesh alone.
    pub fn walk(&mut self, statics: &StaticList, collected: &mut Collected, space: &mut SortSpace) {
        let bits = &mut space.visible_bits;
        bits.clear();
        bits.resize(statics.bit_count().div_ceil(64), 0);
        for (bucket, object) in &collected.mergeable {
            statics.mark(*object, *bucket, bits);
        }
        for (policy, meshes) in statics.policies(self.scene, self.list.pass) {
            for mesh in meshes.iter().filter(|mesh| is_set(bits, mesh.bit)) {
                self.list.stream.push(mesh.object.0);
                self.emit(&policy.command, cached_draw(policy.id, self.list.stream.len() as u32 - 1, 1));
            }
        }
        collected.lone.sort_by_key(|visible| {
            let is_static = visible.bucket != BucketId::NONE;
            (!is_static, if is_static || self.list.pass == Pass::Translucent { visible.key } else { 0 })
        });
        for visible in &collected.lone {
            if visible.bucket == BucketId::NONE {
                self.filter = StateFilter::default();
            }
            self.emit_lone(visible, collected);
        }
    }

    #[inline]
    fn emit_run(&mut self, bucket: BucketId, command: &DrawCommand, first: u32, members: u32) {
        if self.scene.switches.instancing {
            self.emit(command, cached_draw(bucket, first, members));
        } else {
            (first..first + members).for_each(|first| self.emit(command, cached_draw(bucket, first, 1)));
        }
    }

    #[inline]
    fn emit_lone(&mut self, visible: &VisibleCommand, collected: &Collected) {
        let draw = collected.lone_draws[visible.draw as usize];
        let command = *self.list.look_up(&draw, &self.scene.buckets).0;
        self.emit(&command, draw);
    }

    #[inline]
    fn emit(&mut self, command: &DrawCommand, draw: Draw) {
        let (changes, counters) = (self.filter.set(command), &mut self.list.counters);
        match (draw.source, draw.object) {
            (Source::Cached(_), None) => counters.reused += draw.instances,
            (Source::Cached(_), Some(_)) => counters.reused += 1,
            (Source::Rebuilt(_), _) => counters.rebuilt += 1,
        }
        counters.draws += 1;
        counters.state_changes += changes.count();
        counters.triangles += command.triangles() * u64::from(draw.instances);
        self.list.draws.push(Draw { changes, ..draw });
    }
}

#[inline]
fn cached_draw(bucket: BucketId, first: u32, instances: u32) -> Draw {
    Draw { source: Source::Cached(bucket), first, instances, object: None, changes: StateChanges::empty() }
}
