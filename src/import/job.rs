//! What the threads of one import share: its progress, its memory budget and its warnings.

use std::{
    fmt::Display,
    ops::Range,
    panic::{AssertUnwindSafe, Location},
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering::Relaxed},
    },
};

use rayon::prelude::*;

use super::{
    error::{Cause, Limit, Result},
    warnings::{Part, Warnings},
};

// Each stage's share of the progress bar, in thousandths.
pub const READING: Range<u32> = 0..100;
pub const SCANNING: Range<u32> = 100..250;
pub const PARSING: Range<u32> = 250..400;
pub const DECODING: Range<u32> = 400..900;
pub const ANIMATING: Range<u32> = 950..1000;

/// Limits on what one file may ask for.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Decoded geometry, animation and images, in all.
    pub decoded_bytes: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { decoded_bytes: Limit::DecodedBytes.most() }
    }
}

/// Lets another thread watch an import and cancel it.
#[derive(Debug, Default)]
pub struct Progress {
    thousandths: AtomicU32,
    cancelled: AtomicBool,
}

impl Progress {
    /// How much of the work is done, from 0 to 1.
    pub fn fraction(&self) -> f32 {
        self.thousandths.load(Relaxed) as f32 / 1000.0
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }
}

pub struct Job<'a> {
    limits: Limits,
    progress: &'a Progress,
    reserved_bytes: AtomicU64,
    warnings: Mutex<Warnings>,
}

impl<'a> Job<'a> {
    pub fn new(limits: Limits, progress: &'a Progress) -> Self {
        progress.thousandths.store(0, Relaxed);
        Self { limits, progress, reserved_bytes: AtomicU64::new(0), warnings: Mutex::default() }
    }

    pub fn check_cancelled(&self) -> Result<()> {
        if self.progress.is_cancelled() { Err(Cause::Cancelled) } else { Ok(()) }
    }

    pub fn remaining_bytes(&self) -> u64 {
        self.limits.decoded_bytes.saturating_sub(self.reserved_bytes.load(Relaxed))
    }

    /// Takes `count` values of `T` from the budget. Comes before every allocation whose size the file decides.
    pub fn reserve<T>(&self, count: usize) -> Result<()> {
        self.check_cancelled()?;
        let bytes = (count as u64).saturating_mul(size_of::<T>() as u64);
        let within = |sum: u64| sum.checked_add(bytes).filter(|&sum| sum <= self.limits.decoded_bytes);
        self.reserved_bytes.fetch_update(Relaxed, Relaxed, within).map(drop).map_err(|_| self.over_budget())
    }

    /// For memory that is soon freed again, and so is not taken from the budget.
    pub fn check_fits(&self, bytes: usize) -> Result<()> {
        if bytes as u64 <= self.remaining_bytes() { Ok(()) } else { Err(self.over_budget()) }
    }

    pub fn over_budget(&self) -> Cause {
        Cause::OverLimit { what: "its content".into(), limit: Limit::DecodedBytes, most: self.limits.decoded_bytes }
    }

    #[track_caller]
    pub fn warn(&self, part: Part, message: impl Display) {
        self.warn_about("", part, message);
    }

    /// Warnings on different topics never stand for one another.
    #[track_caller]
    pub fn warn_about(&self, topic: &'static str, part: Part, message: impl Display) {
        self.warnings.lock().unwrap_or_else(PoisonError::into_inner).add((Location::caller(), topic), part, message);
    }

    /// Spreads `work`, in any unit, over a share of the progress bar.
    pub fn stage(&self, share: Range<u32>, work: u64) -> Stage<'_> {
        self.progress.thousandths.fetch_max(share.start, Relaxed);
        Stage { job: self, share, work: work.max(1), done: AtomicU64::new(0) }
    }

    /// Fills the progress bar, and gives the warnings.
    pub fn finish(&self) -> Result<Vec<String>> {
        self.check_cancelled()?;
        self.progress.thousandths.store(1000, Relaxed);
        Ok(std::mem::take(&mut *self.warnings.lock().unwrap_or_else(PoisonError::into_inner)).into_lines())
    }
}

pub struct Stage<'a> {
    job: &'a Job<'a>,
    share: Range<u32>,
    work: u64,
    done: AtomicU64,
}

impl Stage<'_> {
    /// Records work done, and notices a cancellation.
    pub fn advance(&self, work: u64) -> Result<()> {
        let done = self.done.fetch_add(work, Relaxed).saturating_add(work).min(self.work);
        let thousandths = done as f64 / self.work as f64 * self.share.len() as f64;
        self.job.progress.thousandths.fetch_max(self.share.start + thousandths as u32, Relaxed);
        self.job.check_cancelled()
    }
}

/// Collects parallel results. Of several errors it gives the first, so that a file always fails in the same words.
pub fn in_order<T: Send>(results: impl ParallelIterator<Item = Result<T>>) -> Result<Vec<T>> {
    results.collect::<Vec<_>>().into_iter().collect()
}

/// Runs another crate's decoder, whose panic would only mean that the data is damaged.
pub fn guarded<T>(decode: impl FnOnce() -> T) -> Option<T> {
    std::panic::catch_unwind(AssertUnwindSafe(decode)).ok()
}
