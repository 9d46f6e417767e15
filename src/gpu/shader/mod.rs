//! Joins the shader files into the source of one variant. Nothing here needs a device.

mod generated;
mod library;
mod variant;

pub use library::{ShaderError, Shaders};
pub use variant::{Kernel, MeshVariant, Pages, Purpose, PyramidSource, Scenery, Screen, Variant};
