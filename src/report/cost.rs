//! What a frame costs, and what one saves on another.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::{
    Frame,
    words::{counted, grouped, listed},
};
use crate::{draw::Attributes, visibility::Counters};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cost {
    pub counters: Counters,
    /// Of vertices and indices.
    pub bytes: u64,
}

impl Cost {
    pub fn of(frame: &Frame) -> Self {
        let (mut seen, mut bytes) = (FxHashSet::default(), 0);
        for (_, geometry) in frame.tables.geometries.iter() {
            bytes += size_of_val(&geometry.source.indices[..]);
            if seen.insert(Arc::as_ptr(&geometry.source.vertices)) {
                bytes +=
                    Attributes::streams(&geometry.source.vertices).iter().map(|stream| stream.len()).sum::<usize>();
            }
        }
        Self { counters: frame.total(), bytes: bytes as u64 }
    }
}

/// Summed over views and passes. A negative saving is a cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Savings {
    pub draws: i64,
    pub rebuilt: i64,
    pub state_changes: i64,
    pub triangles: i64,
    pub bytes: i64,
}

impl Savings {
    pub fn between(before: Cost, after: Cost) -> Self {
        let saved = |figure: fn(Cost) -> u64| figure(before) as i64 - figure(after) as i64;
        Self {
            draws: saved(|cost| cost.counters.draws.into()),
            rebuilt: saved(|cost| cost.counters.rebuilt.into()),
            state_changes: saved(|cost| cost.counters.state_changes.into()),
            triangles: saved(|cost| cost.counters.triangles),
            bytes: saved(|cost| cost.bytes),
        }
    }

    /// The figures that fall, for a `sign` of 1, or that rise, for -1. `None` if there is none.
    fn in_words(&self, sign: i64) -> Option<String> {
        let counts = [
            (self.draws, "draw"),
            (self.rebuilt, "rebuild"),
            (self.state_changes, "state change"),
            (self.triangles, "triangle"),
        ];
        let counts = counts.into_iter().filter(|(count, _)| count.signum() == sign);
        let mut parts = Vec::from_iter(counts.map(|(count, noun)| counted(count.unsigned_abs(), noun)));
        let kibibytes = self.bytes / 1024;
        parts.extend((kibibytes.signum() == sign).then(|| format!("{} KiB", grouped(kibibytes.unsigned_abs()))));
        (!parts.is_empty()).then(|| listed(&parts))
    }

    /// Such as `12 draws and 30 KiB`.
    pub fn gains(&self) -> Option<String> {
        self.in_words(1)
    }

    pub fn losses(&self) -> Option<String> {
        self.in_words(-1)
    }
}
