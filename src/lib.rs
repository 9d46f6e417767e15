//! Drawscope: a glTF viewer that shows its mesh drawing pipeline at work.
//!
//! A module uses only those listed above it. Nothing before `gpu` needs a device.

pub mod base;

pub mod config;

pub mod import;

pub mod world;

pub mod draw;

pub mod scene;

pub mod visibility;

pub mod report;

pub mod gpu;

pub mod ui;

pub mod app;

pub mod cli;
