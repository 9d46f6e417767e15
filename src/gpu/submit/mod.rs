//! Submission: turns draw lists into API calls, and replays them.

mod calls;
mod multi_draw;
mod nearest;
mod replay;

pub use calls::DrawRecord;
pub(super) use calls::{Call, ListCalls, MOST_RECORDS, RECORD_SHIFT};
pub(super) use multi_draw::MultiDraw;
pub(super) use nearest::NearestFirst;
pub(super) use replay::{Attachments, Bindings, begin_pass};
