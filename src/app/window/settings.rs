//! What the window remembers between runs.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::{
    app::output::{unused, write_whole},
    ui::Layout,
};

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
    pub fn remember(&mut self, file: &Path) {
        // TOML holds only Unicode.
        let Some(file) = std::path::absolute(file).ok().filter(|file| file.to_str().is_some()) else { return };
        self.recent.retain(|other| *other != file);
        self.recent.insert(0, file);
        self.recent.truncate(MAX_RECENT);
    }
}

#[derive(Default)]
pub struct SettingsFile {
    /// `None` if there is nowhere to save, or saving would destroy a file that could not be read.
    path: Option<PathBuf>,
    pub saved: Settings,
}

impl SettingsFile {
    pub fn usual_folder() -> Option<PathBuf> {
        Some(dirs::config_dir()?.join("drawscope"))
    }

    /// A file that cannot be read is set aside, and comes with a message that says so.
    pub fn open(folder: &Path) -> (Self, Option<String>) {
        let path = folder.join("settings.toml");
        let read = match std::fs::read(&path) {
            Ok(bytes) => toml::from_str(&encoding_rs::UTF_8.decode(&bytes).0).ok(),
            Err(_) => path.symlink_metadata().is_err().then(Settings::default),
        };
        if let Some(saved) = read {
            return (Self { path: Some(path), saved }, None);
        }
        let aside = unused(&path.with_extension("damaged.toml"));
        let is_aside = std::fs::rename(&path, &aside).is_ok();
        let kept = if is_aside { &aside } else { &path }.display();
        let complaint = format!("The settings could not be read, so the defaults are in use. They are kept in {kept}.");
        (Self { path: is_aside.then_some(path), ..Self::default() }, Some(complaint))
    }

    /// Writes them, whole or not at all, if they have changed.
    pub fn save(&mut self, settings: Settings) {
        let Some(path) = self.path.as_ref().filter(|_| settings != self.saved) else { return };
        let write = || -> Result<(), Box<dyn std::error::Error>> {
            path.parent().map(std::fs::create_dir_all).transpose()?;
            let text = toml::to_string(&settings)?;
            Ok(write_whole(path, |file| file.write_all(text.as_bytes()))?)
        };
        if let Err(error) = write() {
            log::warn!("the settings were not saved: {error}");
        }
        self.saved = settings;
    }
}
