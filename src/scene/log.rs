//! The record of a frame's invalidations.

use std::time::{Duration, Instant};

use crate::world::ObjectId;

/// Why cached commands were built or dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum Cause {
    #[strum(to_string = "added")]
    Added,
    #[strum(to_string = "removed")]
    Removed,
    #[strum(to_string = "material or override swapped")]
    Changed,
    #[strum(to_string = "mirrored by a move")]
    Mirrored,
    #[strum(to_string = "material edited")]
    MaterialEdited,
    #[strum(to_string = "new sky light")]
    SkyLight,
    #[strum(to_string = "shaders reloaded")]
    Shaders,
    #[strum(to_string = "switch {0}")]
    Switch(&'static str),
}

/// A run of changes with one cause.
#[derive(Clone, Debug, PartialEq)]
pub struct Invalidation {
    pub frame: u64,
    pub cause: Cause,
    /// The first object that it touched, and its name then.
    pub object: ObjectId,
    pub name: String,
    pub objects: u32,
    pub commands_rebuilt: u32,
    pub time: Duration,
}

#[derive(Debug, Default)]
pub(super) struct Log {
    pub entries: Vec<Invalidation>,
    /// When the last entry's work began, if it is still going on.
    open_since: Option<Instant>,
}

impl Log {
    /// Whether work for `cause` would go on the last entry.
    #[inline]
    pub fn continues(&self, cause: Cause) -> bool {
        self.open_since.is_some() && self.entries.last().is_some_and(|last| last.cause == cause)
    }

    pub fn open(&mut self, frame: u64, cause: Cause, object: ObjectId, name: String) {
        self.close();
        self.entries.push(Invalidation {
            frame,
            cause,
            object,
            name,
            objects: 0,
            commands_rebuilt: 0,
            time: Duration::ZERO,
        });
        self.open_since = Some(Instant::now());
    }

    #[inline]
    pub fn count(&mut self, commands_rebuilt: u32) {
        let entry = self.entries.last_mut().expect("an entry is open");
        entry.objects += 1;
        entry.commands_rebuilt += commands_rebuilt;
    }

    pub fn close(&mut self) {
        if let (Some(start), Some(entry)) = (self.open_since.take(), self.entries.last_mut()) {
            entry.time = start.elapsed();
        }
    }
}
