//! Materials, their textures and their images.

mod decode;
mod images;
mod materials;
mod paths;

pub use images::{Images, load_picture};
pub use materials::{MaterialDraft, finish_materials};
pub use paths::material_property;
