//! Sorts a pass's visible commands, merges neighbours into instanced draws, and filters their state.

use super::{
    Draw, DrawList, Source, StaticList,
    collect::{Collected, VisibleCommand},
    static_list::is_set,
};
use crate::{
    base::{Id, fetch},
    draw::{BucketId, DrawCommand, Pass, StateChanges, StateFilter},
    scene::{Scene, SpatialTree, VisibleLeaf, set_bits},
    world::ObjectId,
};

/// Room for the counting sort, kept between frames.
#[derive(Debug, Default)]
pub(super) struct SortSpace {
    /// By bucket. Zero between uses, so that no frame pays for buckets that it does not see.
    cursors: Vec<u32>,
    seen: Vec<BucketId>,
    seen_ranks: RankSet,
    /// With `sort` off.
    unsorted: Vec<(BucketId, ObjectId)>,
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
    /// Their plain objects come before all that was collected.
    pub leaves: &'a [VisibleLeaf],
    pub list: &'a mut DrawList,
    pub filter: StateFilter,
}

/// A pass's cached commands that have an id stream, near to far.
#[derive(Clone, Copy)]
struct Mergeable<'a> {
    tree: &'a SpatialTree,
    pass: Pass,
    leaves: &'a [VisibleLeaf],
    others: &'a [(BucketId, ObjectId)],
}

impl Mergeable<'_> {
    // Inlined, so that what `visit` reads stays in registers.
    #[inline(always)]
    fn for_each(self, mut visit: impl FnMut(BucketId, ObjectId)) {
        for leaf in self.leaves {
            let (buckets, objects) = (self.tree.buckets(leaf, self.pass), self.tree.objects(leaf));
            for slot in set_bits(leaf.plain) {
                if let Some(bucket) = buckets[slot].some() {
                    visit(bucket, objects[slot]);
                }
            }
        }
        for &(bucket, object) in self.others {
            visit(bucket, object);
        }
    }
}

impl<'a> Merger<'a> {
    fn mergeable<'c>(&self, collected: &'c Collected) -> Mergeable<'c>
    where
        'a: 'c,
    {
        Mergeable { tree: &self.scene.tree, pass: self.list.pass, leaves: self.leaves, others: &collected.mergeable }
    }

    /// The draw command pipeline.
    pub fn merge(&mut self, collected: &mut Collected, space: &mut SortSpace) {
        if self.scene.switches.sort || self.list.pass == Pass::Translucent {
            // A stable sort keeps equal keys near to far, and an object's translucent primitives in the file's order.
            collected.lone.sort_by_key(|visible| (visible.key, visible.bucket));
            self.merge_sorted(collected, space);
        } else {
            let found = &mut space.unsorted;
            found.clear();
            self.mergeable(collected).for_each(|bucket, object| found.push((bucket, object)));
            for run in found.chunk_by(|a, b| a.0 == b.0) {
                let (bucket, first) = (run[0].0, self.list.stream.len() as u32);
                self.list.stream.extend(run.iter().map(|(_, object)| object.0));
                self.emit_run(bucket, &self.scene.buckets[bucket].command, first, run.len() as u32);
            }
            collected.lone.iter().for_each(|visible| self.emit_lone(visible, collected));
        }
    }

    /// Buckets are ranked by key already, so a counting sort orders the mergeable commands. The others slot in between.
    fn merge_sorted(&mut self, collected: &Collected, SortSpace { cursors, seen, seen_ranks, .. }: &mut SortSpace) {
        let (ranks, ranked) = (self.scene.buckets.ranks(), self.scene.buckets.ranked(self.list.pass));
        let (tree, pass) = (&self.scene.tree, self.list.pass);
        cursors.resize(if pass.can_be_cached() { ranks.len() } else { 0 }, 0);
        seen.resize(ranked.len() + 1, BucketId::NONE);
        let (cursors, seen, mut seen_count) = (&mut cursors[..], &mut seen[..], 0);
        seen_ranks.make_room(ranked.len());
        fetch(self.leaves.iter().map(|leaf| &tree.buckets(leaf, pass)[..]));
        self.mergeable(collected).for_each(|bucket, _| {
            let members = &mut cursors[bucket.index()];
            // Whether a bucket is new cannot be predicted, so each is written, and only a new one is kept.
            seen[seen_count] = bucket;
            seen_count += usize::from(*members == 0);
            *members += 1;
        });
        seen[..seen_count].iter().for_each(|bucket| seen_ranks.insert(ranks[*bucket]));
        let seen_ranks = seen_ranks.take_in_order();

        let mut lone = collected.lone.iter().peekable();
        let mut first = self.list.stream.len() as u32;
        for bucket in seen_ranks.iter().map(|rank| &ranked[*rank as usize]) {
            while let Some(visible) = lone.next_if(|visible| (visible.key, visible.bucket) < (bucket.key, bucket.id)) {
                self.emit_lone(visible, collected);
            }
            let members = std::mem::replace(&mut cursors[bucket.id.index()], first);
            self.emit_run(bucket.id, &bucket.command, first, members);
            first += members;
        }
        lone.for_each(|visible| self.emit_lone(visible, collected));

        self.list.stream.resize(first as usize, 0);
        fetch(self.leaves.iter().map(|leaf| &tree.objects(leaf)[..]));
        let (mergeable, stream) = (self.mergeable(collected), &mut self.list.stream[..]);
        mergeable.for_each(|bucket, object| {
            let cursor = &mut cursors[bucket.index()];
            stream[*cursor as usize] = object.0;
            *cursor += 1;
        });
        seen_ranks.iter().for_each(|rank| cursors[ranked[*rank as usize].id.index()] = 0);
    }

    /// The older pipeline: walks the whole static list against a bit array, and draws each mesh alone.
    pub fn walk(&mut self, statics: &StaticList, collected: &mut Collected, space: &mut SortSpace) {
        let bits = &mut space.visible_bits;
        bits.clear();
        bits.resize(statics.bit_count().div_ceil(64), 0);
        self.mergeable(collected).for_each(|bucket, object| statics.mark(object, bucket, bits));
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

    #[inline(always)]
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

    #[inline(always)]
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
