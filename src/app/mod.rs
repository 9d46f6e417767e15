//! The parts that drive the pipeline: the stage, the render thread, the window and the headless driver.

mod arrangement;
pub mod bench;
pub mod examples;
mod headless;
pub mod output;
mod render_thread;
mod snapshot;
mod stage;

pub use arrangement::{Arrangement, NoSuchPart};
pub use headless::Clock;
pub use render_thread::{FrameRequest, RenderThread, Rendered};
pub use snapshot::StageSnapshot;
pub use stage::Stage;
