//! The integration tests, as one binary with a module per topic.

mod advice;
mod budget;
mod diff;
mod examples;
mod gltf;
mod import;
mod picture;
mod shaders;
mod ui;
mod program;
mod why;
