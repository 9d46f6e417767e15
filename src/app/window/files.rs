//! Asks for paths, and writes what the user saves.

use std::{
    io,
    path::{Path, PathBuf},
};

use super::{Dialogs, Session, session::Event};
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
        self.mail.spawn(move || {
            Event::Chosen(purpose, if purpose.is_saving() { dialog.save_file() } else { dialog.pick_file() })
        });
    }

    pub(super) fn use_path(&mut self, purpose: Purpose, path: PathBuf) {
        let path = std::path::absolute(&path).unwrap_or(path);
        self.inspector.notice = None;
        match purpose {
            Purpose::Open => self.open_sources(vec![Source::File(path)], None),
            Purpose::AddLevel => self.add_level(path),
            Purpose::OpenBudget => self.open_budget(&path),
            Purpose::OpenSetup => match Setup::read(&path) {
                Ok(setup) => self.open_setup(&path, setup),
                Err(error) => self.fail(error.to_string()),
            },
            Purpose::Sky => self.mail.spawn(move || {
                Sky::load(&path).map_or_else(|error| Event::Notice(Notice::Failed(error.to_string())), Event::Sky)
            }),
            Purpose::SaveSetup => {
                let (setup, folder) = (self.stage.setup(), path.parent().unwrap_or(&path).to_owned());
                let is_edited = self.stage.world.levels().any(|level| level.materials != level.asset.materials);
                let remark = if is_edited { ". Edits to materials' own values are not in it" } else { "" };
                self.save(path, remark, move |path| {
                    write_whole(path, |file| {
                        file.write_all(setup.to_toml(&folder).map_err(io::Error::other)?.as_bytes())
                    })
                });
            }
            Purpose::Screenshot => (self.screenshot, self.is_stale) = (Some(path), true),
            Purpose::Export => {
                if let Some(Document { text, .. }) = self.export.take() {
                    self.save(path, "", move |path| write_whole(path, |file| file.write_all(text.make().as_bytes())));
                }
            }
        }
    }

    /// Takes the pixels that a request wanted.
    pub(super) fn save_screenshot(&mut self, pixels: image::RgbaImage) {
        let Some(path) = self.screenshot.take() else { return };
        self.save(path, "", move |path| save_png(path, &pixels));
    }

    fn save(
        &mut self,
        path: PathBuf,
        remark: &'static str,
        write: impl FnOnce(&Path) -> Result<(), WriteError> + Send + 'static,
    ) {
        if self.stage.is_made_from(&path) {
            return self.fail(format!("The file {} is part of the open scene. Choose another name", path.display()));
        }
        self.mail.spawn(move || {
            Event::Notice(match write(&path) {
                Ok(()) => Notice::Done(format!("Saved {}{remark}", path.display())),
                Err(error) => Notice::Failed(error.to_string()),
            })
        });
    }
}
