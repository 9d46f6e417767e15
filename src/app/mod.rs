//! The parts that drive the pipeline: the stage, the render thread, the window and the headless driver.

pub mod examples;
mod stage;

pub use stage::Stage;
