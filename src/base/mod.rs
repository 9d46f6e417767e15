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
