//! The parts that drive the pipeline: the stage, the render thread, the window and the headless driver.

pub mod examples;
mod snapshot;
mod stage;

pub use snapshot::Snapshot;
pub use stage::Stage;
