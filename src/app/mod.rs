//! The parts that drive the pipeline: the stage, the render thread, the window and the headless driver.

mod arrangement;
pub mod bench;
pub mod examples;
mod headless;
pub mod output;
mod render_thread;
mod setup;
mod snapshot;
mod stage;
pub mod window;

pub use arrangement::{Arrangement, NoSuchPart};
pub use headless::Clock;
pub use render_thread::{FrameRequest, RenderThread, Rendered};
pub use setup::Source;
pub use snapshot::StageSnapshot;
pub use stage::Stage;
