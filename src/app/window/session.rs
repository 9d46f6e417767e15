//! All that the window holds, and the frames that it asks for.

use std::{
    path::PathBuf,
    sync::{Arc, mpsc},
    time::Instant,
};

use super::{
    Launch, Settings,
    advisor::{Advisor, Answer},
    files::Document,
    loading::{Loaded, Loader},
    sweep::Sweeper,
    watch::Watch,
};
use crate::{
    app::{FrameRequest, Rendered, Stage, examples::EXAMPLES},
    config::Placing,
    gpu::{Describer, DrawRef, GpuError, PictureRequest, Shaders},
    report::{Frame, FrameInput},
    ui::{History, Inspector, Model, Notice, Purpose, Readout, Selection},
    world::{LevelId, ObjectId, Sky},
};

/// What other threads tell the session.
pub(super) enum Event {
    Loaded(u64, Result<Box<Loaded>, String>),
    FileChanged(PathBuf),
    Chosen(Purpose, Option<PathBuf>),
    Sky(Sky),
    Shaders(Result<Arc<Shaders>, String>),
    Advice(Answer),
    Copy(String),
    Notice(Notice),
}

/// Sends an event, and wakes the window.
#[derive(Clone)]
pub(super) struct Mail {
    sender: mpsc::Sender<Event>,
    pub ctx: egui::Context,
}

impl Mail {
    pub fn send(&self, event: Event) {
        self.sender.send(event).ok();
        self.ctx.request_repaint();
    }

    /// Does slow work on a thread of its own.
    pub fn spawn(&self, work: impl FnOnce() -> Event + Send + 'static) {
        let mail = self.clone();
        std::thread::spawn(move || mail.send(work()));
    }
}

/// How the user is asked for a path.
#[derive(Clone, Copy, PartialEq)]
pub enum Dialogs {
    System,
    PathField,
}

/// What the frame in flight was asked for.
#[derive(Default)]
struct Pending {
    is_new_scene: bool,
    /// Whether the pick adds to the selection.
    pick: Option<bool>,
}

pub struct Session {
    pub stage: Stage,
    pub inspector: Inspector,
    pub selection: Selection,
    pub now: Readout,
    pub is_playing: bool,
    pub adapter: String,
    describer: Option<Describer>,
    pub(super) settings: Settings,
    pub(super) dialogs: Dialogs,
    pub(super) baseline: Option<Readout>,
    pub(super) history: History,
    pub(super) warnings: Vec<String>,
    pub(super) last_draw: Option<DrawRef>,
    pub(super) placing: Placing,
    /// Whether the views are still as `placing` put them.
    pub(super) are_views_placed: bool,
    pub(super) seconds: f64,
    pub(super) loader: Loader,
    pub(super) sweeper: Option<Sweeper>,
    pub(super) advisor: Advisor,
    pub(super) mail: Mail,
    pub(super) is_dialog_open: bool,
    /// What is waiting for a path to be saved under.
    pub(super) export: Option<Document>,
    pub(super) screenshot: Option<PathBuf>,
    pub(super) pick: Option<([u32; 2], bool)>,
    pub(super) is_new_scene: bool,
    /// Whether the frame on screen is out of date.
    pub(super) is_stale: bool,
    /// Those of `--shaders`, and whether the render thread has them.
    shaders: Option<(Arc<Shaders>, bool)>,
    _shader_watch: Option<Watch>,
    events: mpsc::Receiver<Event>,
    pending: Option<Pending>,
    has_failed: bool,
    last_request: Option<Instant>,
}

impl Session {
    pub fn new(ctx: &egui::Context, launch: Launch, settings: Settings, dialogs: Dialogs) -> Self {
        let (sender, events) = mpsc::channel();
        let mail = Mail { sender, ctx: ctx.clone() };
        let watch_shaders = |(folder, _): &(PathBuf, _)| {
            let (mail, read) = (mail.clone(), folder.clone());
            Watch::of_shaders(folder, move || {
                mail.send(Event::Shaders(Shaders::from_folder(&read).map(Arc::new).map_err(|error| error.to_string())));
            })
        };
        let mut session = Self {
            shaders: launch.shaders.as_ref().map(|(_, shaders)| (shaders.clone(), false)),
            _shader_watch: launch.shaders.as_ref().and_then(watch_shaders),
            stage: Stage::default(),
            inspector: Inspector::new(ctx, settings.layout.clone()),
            selection: Selection::default(),
            now: Readout::default(),
            is_playing: false,
            adapter: String::new(),
            describer: None,
            settings,
            dialogs,
            baseline: None,
            history: History::default(),
            warnings: Vec::new(),
            last_draw: None,
            placing: Placing::default(),
            are_views_placed: true,
            seconds: 0.0,
            loader: Loader::new(launch.limits),
            sweeper: None,
            advisor: Advisor::default(),
            mail,
            is_dialog_open: false,
            export: None,
            screenshot: None,
            pick: None,
            is_new_scene: false,
            is_stale: false,
            events,
            pending: None,
            has_failed: false,
            last_request: None,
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
        let persistent = world.level(LevelId::PERSISTENT);
        let example =
            EXAMPLES.iter().find(|example| persistent.is_some_and(|level| example.is_source_of(&level.asset)));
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
            picture,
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
            Event::FileChanged(path) => self.reload(Some(&path)),
            Event::Chosen(purpose, path) => {
                self.is_dialog_open = false;
                match path {
                    Some(path) => self.use_path(purpose, path),
                    None => self.inspector.notice = Some(Notice::NoFileChosen(purpose)),
                }
            }
            Event::Sky(sky) => self.stage.world.edit(crate::world::Edit::Sky(sky)),
            Event::Shaders(Ok(shaders)) => {
                (self.shaders, self.is_stale, self.inspector.notice) = (Some((shaders, false)), true, None);
            }
            Event::Shaders(Err(error)) => {
                self.inspector.notice = Some(Notice::Failed(format!("The old shaders stay. {error}")))
            }
            Event::Advice(answer) => self.take_answer(answer),
            Event::Copy(text) => self.mail.ctx.copy_text(text),
            Event::Notice(notice) => self.inspector.notice = Some(notice),
        }
    }

    /// `None` while a frame is in flight, and while the one on screen is still right. With the request comes whether
    /// it is for a new, empty scene.
    pub fn next_request(&mut self) -> Option<(FrameRequest, bool)> {
        let is_moving = self.is_playing && self.stage.world.is_animated();
        let is_wanted = self.is_stale || is_moving || (self.stage.world.has_changes() && !self.has_failed);
        if self.pending.is_some() || !is_wanted || self.stage.views.is_empty() {
            return None;
        }
        let last = std::mem::replace(&mut self.last_request, is_moving.then(Instant::now));
        // After a stall, or a time minimised, it carries on from where it was.
        self.seconds += last.filter(|_| is_moving).map_or(0.0, |last| last.elapsed().as_secs_f64().min(0.25));
        let (pick, is_new_scene) = (self.pick.take(), std::mem::take(&mut self.is_new_scene));
        (self.is_stale, self.has_failed) = (false, false);
        self.pending = Some(Pending { is_new_scene, pick: pick.map(|(_, is_added)| is_added) });
        let unsent = |(shaders, is_sent): &mut (Arc<Shaders>, bool)| {
            (!std::mem::replace(is_sent, true) || is_new_scene).then(|| shaders.clone())
        };
        let picture = PictureRequest {
            size: self.stage.size,
            look: self.stage.look,
            outline: self.selection.objects.clone(),
            stop_after: self.last_draw,
            pick: pick.map(|(pixel, _)| pixel),
            capture: self.screenshot.is_some(),
            settle: !is_moving,
            shaders: self.shaders.as_mut().and_then(unsent),
        };
        let input = FrameInput { probe: self.selection.primary, ..self.stage.input_at(self.seconds) };
        Some((FrameRequest { input, picture }, is_new_scene))
    }

    /// Takes the news that the device was replaced. Without `redraws`, the views wait for the user's next change.
    pub fn lose_device(&mut self, cause: &GpuError, redraws: bool) {
        self.lose_frame(format!("Drawing has started again, with all edits kept, because {cause}"));
        self.is_stale = redraws;
    }

    /// Takes the news that the last request failed, and its scene with it. The user's next change tries again.
    pub fn lose_frame(&mut self, message: String) {
        self.inspector.notice = Some(Notice::Failed(message));
        self.stage.world.start_over();
        (self.pending, self.is_new_scene, self.is_playing, self.is_stale, self.has_failed) =
            (None, true, false, false, true);
    }

    /// Takes the answer to the last request, all but its texture.
    pub fn receive_rendered(&mut self, Rendered { frame, picture }: Rendered) {
        picture.pixels.into_iter().for_each(|pixels| self.save_screenshot(pixels));
        let notes = Vec::from_iter(picture.notes.into_iter().filter(|note| !self.warnings.contains(note)));
        self.warnings.extend(notes);
        // Such a frame has compiled shaders or made targets, and its times should not be the ones left on screen.
        self.is_stale |= frame.stages.submit > 4 * self.now.frame.stages.submit;
        self.describer = Some(picture.describer);
        self.receive(frame, picture.picked);
    }

    /// Takes the answer to the last request, from a pipeline that has no device.
    pub fn receive(&mut self, frame: Frame, picked: Option<ObjectId>) {
        let Pending { is_new_scene, pick } = self.pending.take().unwrap_or_default();
        if is_new_scene {
            self.history = History { logged: self.history.logged + 1, ..History::default() };
        }
        self.history.add(&frame);
        // The figures left on screen should be those of a steady frame, and not of one that filled the cache.
        self.is_stale |= frame.is_fading() || !frame.invalidations.is_empty();
        if self.last_draw.take_if(|place| !place.is_in(&frame)).is_some() {
            self.is_stale = true;
        }
        // A pick names the objects of the scene that was drawn.
        if let Some(is_added) = pick.filter(|_| !self.is_new_scene) {
            let picked = Selection::of_objects(picked);
            self.select(if is_added { self.selection.toggled(picked) } else { picked });
        }
        self.now.advance(Arc::new(frame), is_new_scene);
        self.mail.ctx.request_repaint();
    }

    /// Whether a file is loading, a sweep is running or a frame is due.
    pub fn is_busy(&self) -> bool {
        let is_sweeping = self.sweeper.as_ref().is_some_and(|sweeper| !sweeper.so_far().is_finished);
        let is_due = self.pending.is_some() || (self.is_stale && !self.stage.views.is_empty());
        self.loader.work().is_some() || is_sweeping || is_due || self.advisor.is_busy()
    }

    /// The selection and the frame's file, so that a task bar tells windows apart.
    pub fn title(&self) -> String {
        let tables = &self.now.frame.tables;
        let selected = self.selection.primary.filter(|object| tables.objects.get(*object).is_some());
        let file = tables.levels.get(LevelId::PERSISTENT).map(|asset| crate::ui::kit::text::file_name(&asset.path));
        let parts = [selected.map(|object| tables.object_name(object).into()), file, Some("Drawscope".into())];
        Vec::from_iter(parts.into_iter().flatten()).join(" - ").replace(char::is_control, " ")
    }

    pub fn settings(&self) -> Settings {
        Settings { layout: self.inspector.layout.clone(), ..self.settings.clone() }
    }
}
