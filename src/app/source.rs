//! Where a level comes from.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use super::examples::{EXAMPLES, Example};
use crate::{
    config::LevelSetup,
    import::{self, Asset, ImportError, Limits, Progress},
};

#[derive(Clone)]
pub enum Source {
    File(PathBuf),
    Example(&'static Example),
    Loaded(Arc<Asset>),
}

impl Source {
    /// The error says what is wrong with the level.
    pub fn of(level: &LevelSetup) -> Result<Self, String> {
        match (&level.file, &level.example) {
            (Some(file), None) => Ok(Self::File(file.clone())),
            (None, Some(title)) => {
                let example = EXAMPLES.iter().find(|example| example.title == title);
                example.map(Self::Example).ok_or_else(|| format!("there is no example {title:?}"))
            }
            _ => Err("each level needs either a `file` or an `example`".into()),
        }
    }

    /// The file that loading it reads, if any.
    pub fn path(&self) -> Option<&Path> {
        if let Self::File(path) = self { Some(path) } else { None }
    }

    pub fn load(&self, limits: Limits, progress: &Progress) -> Result<Arc<Asset>, ImportError> {
        match self {
            Self::File(path) => import::import(path, limits, progress).map(Arc::new),
            Self::Example(example) => example.import(progress).map(Arc::new),
            Self::Loaded(asset) => Ok(asset.clone()),
        }
    }
}
