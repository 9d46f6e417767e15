//! What the user can set: switches, cameras, the look of the picture, and per-object overrides.

mod camera;
mod look;
mod overrides;
mod setup;
mod switch_values;
mod switches;
mod user_file;
mod viewport;

pub use camera::{Camera, CameraSource, FreeCamera, Lens, MAX_VIEWS, Placing, ViewSetup};
pub use look::{Lighting, Look, Mode, Msaa, Rgb};
pub use overrides::{Overrides, Path};
pub use setup::{LevelSetup, MaterialSetup, ObjectSetup, Setup, SetupError};
pub use switch_values::*;
pub use switches::{SWITCHES, SwitchError, SwitchInfo, Switches};
pub use user_file::read_regular_file;
pub use viewport::{Size, Viewport};
