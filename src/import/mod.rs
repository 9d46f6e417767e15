//! glTF bytes to plain assets, with warnings.

mod asset;

use std::{
    path::{Path, PathBuf},
    sync::atomic::{AtomicBool, AtomicU32, Ordering},
};

pub use asset::*;

/// Limits on what one file may ask for.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Decoded geometry, animation and images, in all.
    pub decoded_bytes: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { decoded_bytes: 8 << 30 }
    }
}

/// Lets another thread watch an import and cancel it.
#[derive(Debug, Default)]
pub struct Progress {
    thousandths: AtomicU32,
    cancelled: AtomicBool,
}

impl Progress {
    /// How much of the work is done, from 0 to 1.
    pub fn fraction(&self) -> f32 {
        self.thousandths.load(Ordering::Relaxed) as f32 / 1000.0
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }
}

/// Why a file was refused.
#[derive(Debug, thiserror::Error)]
#[error("cannot open {}: {cause}", path.display())]
pub struct ImportError {
    pub path: PathBuf,
    pub cause: String,
}

/// Reads a `.gltf` or `.glb` file and all that it refers to.
pub fn import(path: &Path, _limits: Limits, _progress: &Progress) -> Result<Asset, ImportError> {
    Err(ImportError { path: path.to_owned(), cause: "the importer is not written yet".into() })
}
