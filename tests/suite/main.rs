//! The integration tests, as one binary with a module per topic.

mod advice;
mod budget;
mod cli;
mod diff;
mod examples;
mod fuzz;
mod gltf;
mod import;
mod layering;
mod picture;
mod pipeline;
mod program;
mod shaders;
mod ui;
mod why;
mod window;
