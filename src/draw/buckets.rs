//! State buckets: equal cached commands interned under one id, and their order.

use super::{BucketId, DrawCommand, GeometryId, Pass, PerPass, sort_key};
use crate::base::{IdVec, Interner, SharedColumn};

#[derive(Clone, Copy, Debug)]
pub struct Bucket {
    pub command: DrawCommand,
    /// What the command's index range holds, for the inspector.
    pub geometry: GeometryId,
    /// The batches whose cached command this is.
    pub members: u32,
}

/// A bucket, with all that list building reads of it in one place.
#[derive(Clone, Copy, Debug)]
pub struct RankedBucket {
    pub key: u64,
    pub id: BucketId,
    pub command: DrawCommand,
    pub geometry: GeometryId,
}

#[derive(Debug, Default)]
pub struct Buckets {
    interned: Interner<DrawCommand, BucketId, Bucket>,
    /// Each pass's buckets by sort key, then id.
    ranked: PerPass<Vec<RankedBucket>>,
    /// Each bucket's index in `ranked`.
    ranks: IdVec<BucketId, u32>,
    /// Those made since the last ranking.
    unranked: Vec<BucketId>,
    /// Whether any was made or dropped since then.
    is_stale: bool,
    has_prepass: bool,
}

impl Buckets {
    const UNRANKED: u32 = u32::MAX;

    #[inline]
    pub fn join(&mut self, command: DrawCommand, geometry: GeometryId) -> BucketId {
        let id = self.interned.acquire(command, |id| {
            *self.ranks.entry(id) = Self::UNRANKED;
            self.unranked.push(id);
            self.is_stale = true;
            Bucket { command, geometry, members: 0 }
        });
        self.interned.edit(id).members += 1;
        id
    }

    pub fn leave(&mut self, id: BucketId) {
        self.interned.edit(id).members -= 1;
        if self.interned.release(id).is_some() {
            self.ranks[id] = Self::UNRANKED;
            self.is_stale = true;
        }
    }

    /// Brings the ranks up to date. They stay as they are until the set of buckets, or the prepass, changes.
    pub fn rank(&mut self, has_prepass: bool) {
        let keys_changed = std::mem::replace(&mut self.has_prepass, has_prepass) != has_prepass;
        if !std::mem::take(&mut self.is_stale) && !keys_changed {
            return;
        }
        for ranked in &mut self.ranked.0 {
            ranked.retain(|bucket| self.ranks[bucket.id] != Self::UNRANKED);
            ranked
                .iter_mut()
                .filter(|_| keys_changed)
                .for_each(|bucket| bucket.key = sort_key::opaque(&bucket.command, has_prepass));
        }
        for id in self.unranked.drain(..) {
            // An id is listed again each time that it is reused.
            if let Some(Bucket { command, geometry, .. }) =
                self.interned.get(id).copied().filter(|_| self.ranks[id] == Self::UNRANKED)
            {
                self.ranks[id] = 0;
                self.ranked[command.pipeline.pass].push(RankedBucket {
                    key: sort_key::opaque(&command, has_prepass),
                    id,
                    command,
                    geometry,
                });
            }
        }
        for ranked in &mut self.ranked.0 {
            // This sort merges the new buckets into the old run in linear time.
            ranked.sort_by_key(|bucket| (bucket.key, bucket.id));
            ranked.iter().enumerate().for_each(|(rank, bucket)| self.ranks[bucket.id] = rank as u32);
        }
    }

    pub fn ranked(&self, pass: Pass) -> &[RankedBucket] {
        &self.ranked[pass]
    }

    #[inline]
    pub fn as_ranked(&self, pass: Pass, id: BucketId) -> &RankedBucket {
        &self.ranked[pass][self.ranks[id] as usize]
    }

    pub fn ranks(&self) -> &IdVec<BucketId, u32> {
        &self.ranks
    }
}

impl std::ops::Deref for Buckets {
    type Target = SharedColumn<BucketId, Bucket>;

    fn deref(&self) -> &Self::Target {
        &self.interned
    }
}
