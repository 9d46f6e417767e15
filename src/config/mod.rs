//! What the user can set: switches, cameras, the look of the picture, and per-object overrides.

mod overrides;

pub use overrides::{Overrides, Path};
