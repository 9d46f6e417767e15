//! Small containers and shapes that every other module builds on.

mod aabb;
mod id;
mod interner;
mod ranges;
mod shared;
mod workers;

use std::time::{Duration, Instant};

pub use aabb::Aabb;
pub(crate) use id::define_id;
pub use id::{Id, IdVec};
pub use interner::{ByAddress, Interner};
pub use ranges::Ranges;
pub use shared::SharedColumn;
pub use workers::Workers;

/// Runs `work` and stores its wall time in `elapsed`.
pub fn timed<T>(elapsed: &mut Duration, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = work();
    *elapsed = start.elapsed();
    result
}

/// Brings scattered slices into the cache. In a loop that does nothing else, the waits for memory overlap.
#[inline]
pub fn fetch<'a, T: Copy + 'a>(slices: impl Iterator<Item = &'a [T]>) {
    const CACHE_LINE_BYTES: usize = 64;
    for slice in slices {
        slice.chunks((CACHE_LINE_BYTES / size_of::<T>()).max(1)).for_each(|line| _ = std::hint::black_box(line[0]));
    }
}
