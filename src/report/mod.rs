//! What a frame did, as rows, tables and JSON. None of it needs a device.

pub mod advice;
pub mod budget;
mod contents;
mod cost;
mod counter;
pub mod diagnosis;
pub mod diff;
mod frame;
mod json;
mod names;
pub mod palette;
mod rows;
pub mod table;
mod tally;
mod text;
pub mod why;
pub mod words;

pub use contents::Report;
pub use cost::{Cost, Savings};
pub use counter::{FrameCounter, FrameInput};
pub use frame::{CullingPicture, Frame, GpuFigures, Stages, Submitted};
pub use json::SCHEMA;
pub use rows::{BucketRow, BucketUse, ByView, MeshInPass, MeshRow, ViewRow};
pub use tally::RebuildTally;
