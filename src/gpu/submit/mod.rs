//! Submission: turns draw lists into API calls, and replays them.

mod calls;
mod replay;

pub use calls::DrawRecord;
pub(super) use calls::{Call, ListCalls, RECORD_SHIFT};
pub(super) use replay::{Attachments, Bindings, begin_pass};
