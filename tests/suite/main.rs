//! The integration tests, as one binary with a module per topic.

mod gltf;
mod import;
