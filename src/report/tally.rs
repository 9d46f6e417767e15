//! Turns each frame's sparse list of rebuilds into counts that a row can look up.

use super::Frame;
use crate::{
    base::IdVec,
    draw::{Pass, PerPass, Reasons},
    scene::{Batch, BatchId, Cause},
    world::ObjectId,
};

#[derive(Clone, Copy, Debug, Default)]
struct Entry {
    /// The batch's object when it was counted: ids are handed out again, and a new batch starts from zero.
    object: ObjectId,
    /// The low bits of the last frame in which it was rebuilt.
    frame: u32,
    in_that_frame: PerPass<u8>,
    was_fading: bool,
    total: u32,
}

/// Feed it every frame. Its cost follows the number of rebuilds.
#[derive(Clone, Debug, Default)]
pub struct RebuildTally {
    /// By view.
    entries: Vec<IdVec<BatchId, Entry>>,
    frame: u32,
    /// How many frames the totals cover.
    pub frames: u64,
}

impl RebuildTally {
    pub fn of(frame: &Frame) -> Self {
        let mut tally = Self::default();
        tally.add(frame);
        tally
    }

    pub fn add(&mut self, frame: &Frame) {
        // A new scene counts its frames from 1 again.
        if std::mem::replace(&mut self.frame, frame.number as u32) >= self.frame {
            self.entries.clear();
            self.reset();
        }
        let frees_batch_ids = |cause| matches!(cause, Cause::Removed | Cause::Changed | Cause::Switch("feature-level"));
        if frame.invalidations.iter().any(|entry| frees_batch_ids(entry.cause)) {
            self.reset();
        }
        self.frames += 1;
        self.entries.resize_with(frame.views.len(), IdVec::default);
        for (entries, view) in self.entries.iter_mut().zip(frame.views.iter()) {
            for (pass, rebuilt) in
                view.lists.iter().flat_map(|list| list.rebuilt.iter().map(|rebuilt| (list.pass, rebuilt)))
            {
                let (entry, object) = (entries.entry(rebuilt.batch), frame.tables.batches[rebuilt.batch].object);
                if (entry.frame, entry.object) != (self.frame, object) {
                    let total = if entry.object == object { entry.total } else { 0 };
                    *entry = Entry { object, frame: self.frame, total, ..Entry::default() };
                }
                entry.in_that_frame[pass] += 1;
                entry.was_fading |= rebuilt.reasons.contains(Reasons::LOD_FADE);
                entry.total = entry.total.saturating_add(1);
            }
        }
    }

    /// Starts the totals again.
    pub fn reset(&mut self) {
        self.entries.iter_mut().flat_map(|entries| entries.iter_mut()).for_each(|entry| entry.total = 0);
        self.frames = 0;
    }

    fn current(&self, batch: BatchId, view: usize) -> Option<&Entry> {
        self.entries.get(view)?.get(batch).filter(|entry| entry.frame == self.frame)
    }

    /// In the last frame.
    pub fn rebuilds(&self, batch: BatchId, view: usize) -> PerPass<u8> {
        self.current(batch, view).map(|entry| entry.in_that_frame).unwrap_or_default()
    }

    /// In the last frame, over all passes.
    pub fn rebuilds_in_view(&self, batch: BatchId, view: usize) -> u32 {
        self.rebuilds(batch, view).0.into_iter().map(u32::from).sum()
    }

    /// Over all passes, since the last reset, or the last change that numbered some batches anew.
    pub fn total(&self, batch: BatchId, object: ObjectId, view: usize) -> u32 {
        let entry = self.entries.get(view).and_then(|entries| entries.get(batch));
        entry.filter(|entry| entry.object == object).map_or(0, |entry| entry.total)
    }

    /// All that kept a batch out of the cache in one pass, in the last frame.
    pub fn reasons(&self, id: BatchId, batch: &Batch, pass: Pass) -> Reasons {
        batch.reasons.in_pass(pass).and(Reasons::LOD_FADE, self.is_fading(id, pass))
    }

    /// Whether some view drew the batch in the middle of a LOD cross-fade, in the last frame.
    pub fn is_fading(&self, batch: BatchId, pass: Pass) -> bool {
        let mut entries = (0..self.entries.len()).filter_map(|view| self.current(batch, view));
        pass != Pass::Shadow && entries.any(|entry| entry.was_fading)
    }
}
