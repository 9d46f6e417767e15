//! The parts that drive the pipeline: the stage, the render thread, the window and the headless driver.

mod arrangement;
pub mod bench;
mod carry;
mod edits;
pub mod examples;
mod headless;
pub mod output;
mod panics;
mod render_thread;
mod setup;
mod snapshot;
mod source;
mod stage;
pub mod window;

pub use arrangement::{Arrangement, NoSuchPart};
pub use headless::Clock;
pub use render_thread::{FrameRequest, RenderThread, Rendered};
pub use snapshot::StageSnapshot;
pub use source::Source;
pub use stage::Stage;
