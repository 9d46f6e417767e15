//! All that the window holds, and one pass of its interface.

use std::{
    path::PathBuf,
    sync::{Arc, mpsc},
};

use super::{
    Launch, Settings,
    advisor::Advisor,
    files::{Document, Saves},
    frames::Frames,
    loader::Loader,
    mail::{Event, Mail},
    sweep::Sweeper,
    watch::{LevelWatches, Watch},
};
use crate::{
    app::{
        Stage,
        carry::Shelf,
        examples::{EXAMPLES, Example},
    },
    config::Placing,
    gpu::{Describer, DrawRef, Shaders},
    ui::{History, Inspector, Model, Notice, Readout, Selection, kit::text::file_name},
    world::{Edit, LevelId},
};

/// How the user is asked for a path.
#[derive(Clone, Copy, PartialEq)]
pub enum Dialogs {
    System,
    PathField,
}

pub struct Session {
    pub stage: Stage,
    pub inspector: Inspector,
    pub selection: Selection,
    pub now: Readout,
    pub is_playing: bool,
    pub adapter: String,
    pub(super) describer: Option<Describer>,
    pub(super) settings: Settings,
    pub(super) baseline: Option<Readout>,
    pub(super) history: History,
    /// All that the Log tab lists: the files' own, the shelf's, and `notes`.
    pub(super) warnings: Vec<String>,
    /// What a setup, a reload or the adapter had to leave out of this scene.
    pub(super) notes: Vec<String>,
    pub(super) shelf: Shelf,
    pub(super) placing: Placing,
    /// Whether the views are still as `placing` put them.
    pub(super) are_views_placed: bool,

    pub(super) frames: Frames,
    /// Whether the frame on screen is out of date.
    pub(super) is_stale: bool,
    pub(super) seconds: f64,
    pub(super) last_draw: Option<DrawRef>,
    /// A pixel, and whether what is there adds to the selection.
    pub(super) pick: Option<([u32; 2], bool)>,
    pub(super) screenshot: Option<PathBuf>,
    /// Those of `--shaders`.
    pub(super) shaders: Option<Arc<Shaders>>,
    pub(super) are_shaders_new: bool,

    pub(super) dialogs: Dialogs,
    pub(super) is_dialog_open: bool,
    /// What is waiting for a path to be saved under.
    pub(super) export: Option<Document>,
    pub(super) saves: Saves,
    pub(super) loader: Loader,
    pub(super) watches: LevelWatches,
    _shader_watch: Option<Watch>,
    pub(super) sweeper: Option<Sweeper>,
    pub(super) advisor: Advisor,
    pub(super) mail: Mail,
    events: mpsc::Receiver<Event>,
}

impl Session {
    pub fn new(ctx: &egui::Context, launch: Launch, settings: Settings, dialogs: Dialogs) -> Self {
        let (mail, events) = Mail::new(ctx);
        let mut session = Self {
            stage: Stage::default(),
            inspector: Inspector::new(ctx, settings.layout.clone()),
            selection: Selection::default(),
            now: Readout::default(),
            is_playing: false,
            adapter: String::new(),
            describer: None,
            settings,
            baseline: None,
            history: History::default(),
            warnings: Vec::new(),
            notes: Vec::new(),
            shelf: Shelf::default(),
            placing: Placing::default(),
            are_views_placed: true,
            frames: Frames::default(),
            is_stale: false,
            seconds: 0.0,
            last_draw: None,
            pick: None,
            screenshot: None,
            shaders: launch.shaders.as_ref().map(|(_, shaders)| shaders.clone()),
            are_shaders_new: false,
            dialogs,
            is_dialog_open: false,
            export: None,
            saves: Saves::default(),
            loader: Loader::new(launch.limits),
            watches: LevelWatches::default(),
            _shader_watch: launch.shaders.as_ref().and_then(|(folder, _)| Watch::of_shaders(folder, &mail)),
            sweeper: None,
            advisor: Advisor::default(),
            mail,
            events,
        };
        session.open(launch);
        session
    }

    /// One pass of the interface.
    pub fn show(&mut self, ui: &mut egui::Ui, picture: Option<egui::TextureId>) {
        while let Ok(event) = self.events.try_recv() {
            self.handle(event);
        }
        let Stage { world, views, frozen, switches, look, .. } = &self.stage;
        let example = world.level(LevelId::PERSISTENT).and_then(|level| Example::of(&level.asset));
        let (work, sweep) = (self.loader.work(), self.sweeper.as_ref().map(Sweeper::so_far));
        let model = Model {
            world,
            views,
            frozen,
            switches,
            look,
            selection: &self.selection,
            last_draw: self.last_draw,
            is_playing: self.is_playing,
            now: &self.now,
            picture: picture.filter(|_| !self.frames.is_stopped),
            baseline: self.baseline.as_ref(),
            history: &self.history,
            sweep: sweep.as_ref(),
            advising: &self.advisor.shown,
            warnings: &self.warnings,
            work: work.as_ref(),
            hint: example.map(|example| example.hint),
            examples: &Vec::from_iter(EXAMPLES.iter().map(|example| (example.title, example.hint))),
            recent: &self.settings.recent,
            adapter: &self.adapter,
            describer: self.describer.as_ref(),
        };
        for intent in self.inspector.show(ui, &model) {
            self.carry_out(intent);
            ui.ctx().request_repaint();
        }
        if let Some(size) = self.inspector.picture_size().filter(|size| *size != self.stage.size) {
            (self.stage.size, self.is_stale) = (size, true);
            if self.are_views_placed && self.placing == Placing::Orbit {
                self.place_views(self.stage.views.len());
            }
        }
        self.advise();
    }

    fn handle(&mut self, event: Event) {
        match event {
            Event::Loaded(ticket, result) => self.finish_loading(ticket, result),
            Event::FileChanged(path) => {
                self.watches.renew(&path, &self.stage.world, &self.mail);
                self.reload(Some(path));
            }
            Event::Chosen(purpose, path) => {
                self.is_dialog_open = false;
                match path {
                    Some(path) => self.use_path(purpose, path),
                    None => self.inspector.notice = Some(Notice::NoFileChosen(purpose)),
                }
            }
            Event::Sky(sky) => self.stage.world.edit(Edit::Sky(sky)),
            Event::Shaders(Ok(shaders)) => {
                (self.shaders, self.inspector.notice) = (Some(shaders), None);
                (self.are_shaders_new, self.is_stale) = (true, true);
            }
            Event::Shaders(Err(error)) => self.fail(format!("The old shaders stay. {error}")),
            Event::Advice(answer) => self.take_answer(answer),
            Event::Swept(Ok(())) => {}
            Event::Swept(Err(cause)) => {
                self.sweeper = None;
                self.fail(format!("the sweep stopped: {cause}"));
            }
            Event::Copy(text) => self.mail.ctx.copy_text(text),
            Event::Notice(notice) => self.inspector.notice = Some(notice),
        }
    }

    pub(super) fn fail(&mut self, message: impl ToString) {
        self.inspector.notice = Some(Notice::Failed(message.to_string()));
    }

    pub fn is_loading(&self) -> bool {
        self.loader.work().is_some()
    }

    /// Whether a file is loading, a sweep or advice is being worked out, or a frame is due.
    pub fn is_busy(&self) -> bool {
        let is_sweeping = self.sweeper.as_ref().is_some_and(|sweeper| !sweeper.so_far().is_finished);
        self.is_loading() || is_sweeping || self.is_frame_due() || self.advisor.is_busy()
    }

    /// It names the selection and the frame's file, so that a task bar tells windows apart.
    pub fn title(&self) -> String {
        let tables = &self.now.frame.tables;
        let selected = self.selection.primary.filter(|object| tables.objects.get(*object).is_some());
        let file = tables.levels.get(LevelId::PERSISTENT).map(|asset| file_name(&asset.path));
        let parts = [selected.map(|object| tables.object_name(object).into()), file, Some("Drawscope".into())];
        Vec::from_iter(parts.into_iter().flatten()).join(" - ").replace(char::is_control, " ")
    }

    pub fn settings(&self) -> Settings {
        Settings { layout: self.inspector.layout.clone(), ..self.settings.clone() }
    }
}
