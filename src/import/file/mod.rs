//! From bytes on disk to parsed JSON.

mod container;
mod disk;
mod document;
mod extensions;
pub mod json;
mod parse;
mod scan;

pub use container::{Container, impostor};
pub use disk::{Files, read_whole};
pub use document::Document;
pub use extensions::SUPPORTED_EXTENSIONS;
pub use parse::parse_entry;
