//! Asks for paths, and writes what the user saves.

use std::{
    io,
    path::{Path, PathBuf},
    thread::JoinHandle,
};

use super::{Dialogs, Session, loader::Goal, mail::Event};
use crate::{
    app::{
        Source,
        output::{WriteError, save_png, write_whole},
    },
    config::Setup,
    ui::{Intent, Later, Notice, Purpose},
    world::{LevelId, Sky},
};

/// Text that is waiting for a path.
pub(super) struct Document {
    pub name: String,
    pub text: Later,
}

/// The threads that are writing files. Dropping it waits for them, so that quitting cuts none short.
#[derive(Default)]
pub(super) struct Saves(Vec<JoinHandle<()>>);

impl Drop for Saves {
    fn drop(&mut self) {
        self.0.drain(..).for_each(|thread| _ = thread.join());
    }
}

pub(super) fn write_setup(path: &Path, setup: Setup) -> Result<(), WriteError> {
    let folder = path.parent().unwrap_or(path);
    write_whole(path, |file| file.write_all(setup.to_toml(folder).map_err(io::Error::other)?.as_bytes()))
}

impl Session {
    pub(super) fn export(&mut self, document: Document) {
        if !self.is_dialog_open {
            self.export = Some(document);
            self.ask(Purpose::Export);
        }
    }

    pub(super) fn ask(&mut self, purpose: Purpose) {
        if self.dialogs == Dialogs::PathField {
            return self.carry_out(Intent::TypePath(purpose));
        }
        if std::mem::replace(&mut self.is_dialog_open, true) {
            return;
        }
        let persistent = self.stage.world.level(LevelId::PERSISTENT).map(|level| level.asset.path.as_path());
        let stem = persistent.and_then(Path::file_stem).unwrap_or("drawscope".as_ref()).display();
        let mut dialog = rfd::FileDialog::new().set_title(purpose.title());
        if let Some(folder) = self.settings.recent.first().and_then(|file| file.parent()) {
            dialog = dialog.set_directory(folder);
        }
        let dialog = match purpose {
            Purpose::Open | Purpose::AddLevel => dialog.add_filter("glTF", &["glb", "gltf", "GLB", "GLTF"]),
            Purpose::Sky => dialog.add_filter("Radiance", &["hdr", "HDR"]),
            Purpose::OpenBudget => dialog.add_filter("Budget", &["toml"]),
            Purpose::OpenSetup => dialog.add_filter("Setup", &["toml"]),
            Purpose::SaveSetup => dialog.set_file_name(format!("{stem}-setup.toml")),
            Purpose::Screenshot => dialog.set_file_name(format!("{stem}-screenshot.png")),
            Purpose::Export => {
                dialog.set_file_name(format!("{stem}-{}", self.export.as_ref().map_or("", |export| &export.name)))
            }
        };
        // The dialog blocks the thread that shows it.
        self.mail.spawn(
            move || if purpose.is_saving() { dialog.save_file() } else { dialog.pick_file() },
            move |path| Event::Chosen(purpose, path.unwrap_or_default()),
        );
    }

    pub(super) fn use_path(&mut self, purpose: Purpose, path: PathBuf) {
        let path = std::path::absolute(&path).unwrap_or(path);
        self.inspector.notice = None;
        match purpose {
            Purpose::Open => self.open_sources(vec![Source::File(path)], None),
            Purpose::AddLevel => self.load(Goal::AddLevel(Source::File(path))),
            Purpose::OpenBudget => self.open_budget(&path),
            Purpose::OpenSetup => self.open_setup(&path).unwrap_or_else(|error| self.fail(error)),
            Purpose::Sky => {
                let load = move || Sky::load(&path).map_err(|error| error.to_string());
                self.mail.spawn(load, |sky| sky.flatten().map_or_else(Event::failed, Event::Sky));
            }
            Purpose::SaveSetup => {
                let setup = self.stage.setup();
                self.save(path, move |path| write_setup(path, setup));
            }
            Purpose::Screenshot => (self.screenshot, self.is_stale) = (Some(path), true),
            Purpose::Export => {
                if let Some(Document { text, .. }) = self.export.take() {
                    self.save(path, move |path| write_whole(path, |file| file.write_all(text.make().as_bytes())));
                }
            }
        }
    }

    /// Takes the pixels that a request wanted.
    pub(super) fn save_screenshot(&mut self, pixels: image::RgbaImage) {
        let Some(path) = self.screenshot.take() else { return };
        self.save(path, move |path| save_png(path, &pixels));
    }

    fn save(&mut self, path: PathBuf, write: impl FnOnce(&Path) -> Result<(), WriteError> + Send + 'static) {
        if self.stage.is_made_from(&path) {
            return self.fail(format!("The file {} is part of the open scene. Choose another name", path.display()));
        }
        let done = Event::Notice(Notice::Done(format!("Saved {}", path.display())));
        self.saves.0.retain(|thread| !thread.is_finished());
        self.saves.0.push(self.mail.spawn(
            move || write(&path).map_err(|error| error.to_string()),
            move |written| written.flatten().map_or_else(Event::failed, |()| done),
        ));
    }
}
