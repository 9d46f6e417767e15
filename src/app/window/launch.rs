//! What the window opens with.

use std::{path::PathBuf, sync::Arc};

use crate::{
    app::{Source, Stage},
    config::{Placing, Setup, Size},
    gpu::Shaders,
    import::Limits,
};

#[derive(Default)]
pub struct Launch {
    /// The persistent level first. With none, the showcase.
    pub sources: Vec<Source>,
    pub setup: Option<Setup>,
    pub views: Option<usize>,
    pub placing: Option<Placing>,
    pub limits: Limits,
    /// The window's, in place of the one that it had last.
    pub size: Option<Size>,
    /// A folder to watch, and the shaders as they are in it now.
    pub shaders: Option<(PathBuf, Arc<Shaders>)>,
    /// The command line's other options, which have the last word.
    pub adjust: Option<Adjust>,
}

pub type Adjust = Box<dyn FnOnce(&mut Stage) -> Result<(), String>>;
