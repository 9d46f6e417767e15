//! A draw list: what one view sends to the GPU in one pass, and its counters.

use std::{ops::AddAssign, time::Duration};

use crate::{
    base::SharedColumn,
    draw::{Bucket, BucketId, Buckets, DrawCommand, GeometryId, Pass, Reasons, StateChanges},
    scene::BatchId,
    world::ObjectId,
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Counters {
    /// Visible commands taken from the cache.
    pub reused: u32,
    /// Visible commands built in this frame, for this view.
    pub rebuilt: u32,
    /// After merging, and before any occlusion culling on the GPU.
    pub draws: u32,
    pub state_changes: u32,
    pub triangles: u64,
}

impl AddAssign for Counters {
    fn add_assign(&mut self, other: Self) {
        self.reused += other.reused;
        self.rebuilt += other.rebuilt;
        self.draws += other.draws;
        self.state_changes += other.state_changes;
        self.triangles += other.triangles;
    }
}

impl std::iter::Sum for Counters {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        let mut total = Self::default();
        all.for_each(|counters| total += counters);
        total
    }
}

/// A command that was built in this frame.
#[derive(Clone, Copy, Debug)]
pub struct Rebuilt {
    pub command: DrawCommand,
    pub geometry: GeometryId,
    pub batch: BatchId,
    pub reasons: Reasons,
    pub sort_key: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Cached(BucketId),
    /// An index into [`DrawList::rebuilt`].
    Rebuilt(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Draw {
    pub source: Source,
    /// Where its words of [`DrawList::stream`] start.
    pub first: u32,
    pub instances: u32,
    /// The one object that it draws; `None` where the stream holds an object id for each instance.
    pub object: Option<ObjectId>,
    pub changes: StateChanges,
}

#[derive(Clone, Debug)]
pub struct DrawList {
    pub pass: Pass,
    /// Zero but in `shadow`.
    pub cascade: usize,
    pub draws: Vec<Draw>,
    /// The frame's rebuilds, as a sparse list.
    pub rebuilt: Vec<Rebuilt>,
    /// The view's own data: object ids, instance or particle numbers, and landscape LODs.
    pub stream: Vec<u32>,
    pub counters: Counters,
    /// Collecting, building, sorting and merging.
    pub time: Duration,
}

impl DrawList {
    /// An empty list, in the room that `old` had.
    pub(super) fn reusing(old: Option<Self>, pass: Pass, cascade: usize) -> Self {
        let (mut draws, mut rebuilt, mut stream) =
            old.map(|old| (old.draws, old.rebuilt, old.stream)).unwrap_or_default();
        draws.clear();
        rebuilt.clear();
        stream.clear();
        Self { pass, cascade, draws, rebuilt, stream, counters: Counters::default(), time: Duration::ZERO }
    }

    #[inline]
    pub fn command<'a>(&'a self, draw: &Draw, buckets: &'a SharedColumn<BucketId, Bucket>) -> &'a DrawCommand {
        match draw.source {
            Source::Cached(bucket) => &buckets[bucket].command,
            Source::Rebuilt(index) => &self.rebuilt[index as usize].command,
        }
    }

    /// What a draw's index range holds.
    #[inline]
    pub fn geometry(&self, draw: &Draw, buckets: &SharedColumn<BucketId, Bucket>) -> GeometryId {
        match draw.source {
            Source::Cached(bucket) => buckets[bucket].geometry,
            Source::Rebuilt(index) => self.rebuilt[index as usize].geometry,
        }
    }

    /// A draw's command and geometry, while its frame is the scene's. Ranked buckets lie in the list's own order,
    /// so a walk through the list reads memory in order.
    #[inline]
    pub fn look_up<'a>(&'a self, draw: &Draw, buckets: &'a Buckets) -> (&'a DrawCommand, GeometryId) {
        match draw.source {
            Source::Cached(bucket) => {
                let ranked = buckets.as_ranked(self.pass, bucket);
                (&ranked.command, ranked.geometry)
            }
            Source::Rebuilt(index) => (&self.rebuilt[index as usize].command, self.rebuilt[index as usize].geometry),
        }
    }

    /// The objects that a draw draws: one for each of its visible commands.
    #[inline]
    pub fn objects<'a>(&'a self, draw: &'a Draw) -> &'a [ObjectId] {
        match &draw.object {
            Some(object) => std::slice::from_ref(object),
            None => bytemuck::cast_slice(&self.stream[draw.first as usize..][..draw.instances as usize]),
        }
    }
}
