//! The window: a [`Session`], which needs no device, inside a winit loop that draws it.

mod actions;
mod advisor;
mod canvas;
mod error;
mod files;
mod frames;
mod launch;
mod levels;
mod link;
mod loader;
mod mail;
mod screen;
mod session;
mod settings;
mod shell;
mod sweep;
mod watch;

pub use canvas::Driver;
pub use error::WindowError;
pub use launch::Launch;
pub use link::RenderLink;
pub use session::{Dialogs, Session};
pub use settings::{Settings, SettingsFile};
pub use shell::{Shell, run};
