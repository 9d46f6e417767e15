//! The window: a [`Session`], which needs no device, inside a winit loop that draws it.

mod actions;
mod advisor;
mod canvas;
mod files;
mod loading;
mod screen;
mod session;
mod settings;
mod shell;
mod sweep;
mod watch;

pub use loading::Launch;
pub use session::{Dialogs, Session};
pub use settings::Settings;
pub use shell::{WindowError, run};
