//! What the window remembers between runs.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::{app::output::write_whole, ui::Layout};

const MAX_RECENT: usize = 10;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Settings {
    /// In points.
    pub window_size: [u16; 2],
    /// Newest first.
    pub recent: Vec<PathBuf>,
    pub layout: Layout,
}

impl Default for Settings {
    fn default() -> Self {
        Self { window_size: [1600, 940], recent: Vec::new(), layout: Layout::default() }
    }
}

impl Settings {
    pub fn usual_path() -> Option<PathBuf> {
        Some(dirs::config_dir()?.join("drawscope").join("settings.toml"))
    }

    /// A damaged file is set aside, and comes with a message that says so.
    pub fn load(path: &Path) -> (Self, Option<String>) {
        let Ok(bytes) = std::fs::read(path) else { return Default::default() };
        if let Ok(settings) = toml::from_str(&encoding_rs::UTF_8.decode(&bytes).0) {
            return (settings, None);
        }
        let aside = path.with_extension("damaged.toml");
        let kept = if std::fs::rename(path, &aside).is_ok() { &aside } else { path };
        (
            Self::default(),
            Some(format!(
                "The settings could not be read, so the defaults are in use. They are kept in {}.",
                kept.display()
            )),
        )
    }

    pub fn save(&self, path: &Path) {
        let write = || -> Result<(), Box<dyn std::error::Error>> {
            path.parent().map(std::fs::create_dir_all).transpose()?;
            let text = toml::to_string(self)?;
            Ok(write_whole(path, |file| file.write_all(text.as_bytes()))?)
        };
        if let Err(error) = write() {
            log::warn!("cannot save {}: {error}", path.display());
        }
    }

    pub fn remember(&mut self, file: &Path) {
        // TOML holds only Unicode.
        let Some(file) = std::path::absolute(file).ok().filter(|file| file.to_str().is_some()) else { return };
        self.recent.retain(|other| *other != file);
        self.recent.insert(0, file);
        self.recent.truncate(MAX_RECENT);
    }
}
