//! From bytes on disk to parsed JSON.

mod container;
mod document;
mod extensions;
pub mod json;
mod parse;
mod scan;
mod stored;
mod uri;

pub use container::{Container, impostor};
pub use document::Document;
pub use extensions::SUPPORTED_EXTENSIONS;
pub use parse::parse_entry;
pub use stored::Stored;
pub use uri::{Files, file_name};
