//! Opens, adds and reloads files on another thread. The scene that is up stays until the new one is whole.

use std::{
    collections::VecDeque,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{
    Session,
    session::{Event, Mail},
    watch::Watch,
};
use crate::{
    app::{Source, Stage, examples::EXAMPLES, setup::find_all},
    config::{ObjectSetup, Placing, Setup, Size},
    gpu::Shaders,
    import::{Asset, Limits, Progress},
    ui::{Notice, Selection, Work, kit::text::file_name},
    world::{Edit, LevelId, Sky, World},
};

/// What the window opens with.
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

enum Goal {
    Open(Box<Launch>),
    /// Of these levels. It reads again the files of those that are named, or else all.
    Reload(Vec<LevelId>, Option<PathBuf>),
    AddLevel(PathBuf),
}

pub(super) enum Loaded {
    World(Box<World>),
    Level(Arc<Asset>),
}

struct Running {
    goal: Goal,
    /// Each file's name and progress.
    files: Vec<(String, Arc<Progress>)>,
}

pub(super) struct Loader {
    limits: Limits,
    /// Tells the running load's result from that of one that was cancelled.
    ticket: u64,
    running: Option<Running>,
    waiting: VecDeque<Goal>,
    watches: Vec<(Arc<Asset>, Option<Watch>)>,
}

impl Loader {
    pub fn new(limits: Limits) -> Self {
        Self { limits, ticket: 0, running: None, waiting: VecDeque::new(), watches: Vec::new() }
    }

    pub fn work(&self) -> Option<Work> {
        let files = &self.running.as_ref()?.files;
        let (name, _) = files.iter().find(|(_, progress)| progress.fraction() < 1.0).or(files.last())?;
        let sum: f32 = files.iter().map(|(_, progress)| progress.fraction()).sum();
        Some(Work { name: name.clone(), fraction: sum / files.len() as f32 })
    }

    pub fn cancel(&mut self) {
        self.waiting.clear();
        self.running.take().iter().flat_map(|running| &running.files).for_each(|(_, progress)| progress.cancel());
    }

    /// Each source comes with the scene to show, if not the file's own choice.
    fn start(&mut self, goal: Goal, sources: Vec<(Source, Option<usize>)>, sky: Option<PathBuf>, mail: &Mail) {
        let name = |source: &Source| match source {
            Source::File(path) => file_name(path),
            Source::Example(example) => example.file_name.into(),
            Source::Loaded(asset) => file_name(&asset.path),
        };
        let files = Vec::from_iter(sources.iter().map(|(source, _)| (name(source), Arc::<Progress>::default())));
        let (limits, is_level, progresses) = (self.limits, matches!(goal, Goal::AddLevel(_)), files.clone());
        let load = move || -> Result<Loaded, Box<dyn std::error::Error>> {
            let mut world = World::default();
            for ((source, scene), (_, progress)) in sources.iter().zip(&progresses) {
                let asset = source.load(limits, progress)?;
                if is_level {
                    return Ok(Loaded::Level(asset));
                }
                let (id, scene) = (LevelId(world.levels().count() as u32), scene.unwrap_or(asset.default_scene));
                world.replace_level(id, asset, scene);
            }
            if let Some(sky) = sky {
                world.edit(Edit::Sky(Sky::load(&sky)?));
            }
            Ok(Loaded::World(world.into()))
        };
        self.ticket += 1;
        let ticket = self.ticket;
        self.running = Some(Running { goal, files });
        mail.spawn(move || Event::Loaded(ticket, load().map(Box::new).map_err(|error| error.to_string())));
    }
}

impl Session {
    pub(super) fn open(&mut self, launch: Launch) {
        self.loader.cancel();
        self.queue(Goal::Open(Box::new(launch)));
    }

    pub(super) fn open_sources(&mut self, sources: Vec<Source>, setup: Option<Setup>) {
        self.open(Launch { sources, setup, ..Launch::default() });
    }

    /// A setup without levels is for the scene that is open.
    pub(super) fn open_setup(&mut self, path: &Path, setup: Setup) {
        match setup.levels.iter().map(Source::of).collect::<Result<Vec<_>, _>>() {
            Ok(sources) if sources.is_empty() => {
                let open = self.stage.world.levels().map(|level| Source::Loaded(level.asset.clone()));
                self.open_sources(open.collect(), Some(setup));
            }
            Ok(sources) => self.open_sources(sources, Some(setup)),
            Err(cause) => self.fail(crate::config::SetupError { path: path.into(), cause }.to_string()),
        }
    }

    pub(super) fn add_level(&mut self, path: PathBuf) {
        self.queue(Goal::AddLevel(path));
    }

    /// `None` reads every file again.
    pub(super) fn reload(&mut self, changed: Option<&Path>) {
        let is_same = |goal: &Goal| matches!(goal, Goal::Reload(_, other) if other.as_deref() == changed);
        if !self.loader.waiting.iter().any(is_same) {
            self.queue(Goal::Reload(Vec::new(), changed.map(Into::into)));
        }
    }

    fn queue(&mut self, goal: Goal) {
        self.loader.waiting.push_back(goal);
        self.start_next();
    }

    fn start_next(&mut self) {
        while self.loader.running.is_none()
            && let Some(mut goal) = self.loader.waiting.pop_front()
        {
            let (world, mut sky) = (&self.stage.world, None);
            let sources: Vec<_> = match &mut goal {
                Goal::Open(launch) => {
                    if launch.sources.is_empty() {
                        launch.sources.push(Source::Example(&EXAMPLES[0]));
                    }
                    for source in &mut launch.sources {
                        if let Source::File(path) = source
                            && let Ok(whole) = std::path::absolute(&*path)
                        {
                            *path = whole;
                        }
                    }
                    sky = launch.setup.as_ref().and_then(|setup| setup.sky.clone());
                    let scene = |index: usize| launch.setup.as_ref()?.levels.get(index)?.scene;
                    launch.sources.iter().enumerate().map(|(index, source)| (source.clone(), scene(index))).collect()
                }
                Goal::Reload(levels, changed) => {
                    *levels = world.levels().map(|level| level.id).collect();
                    let is_read =
                        |path: &Path| path.is_absolute() && changed.as_ref().is_none_or(|changed| changed == path);
                    if !world.levels().any(|level| is_read(&level.asset.path)) {
                        continue;
                    }
                    let source = |asset: &Arc<Asset>| match is_read(&asset.path) {
                        true => Source::File(asset.path.clone()),
                        false => Source::Loaded(asset.clone()),
                    };
                    let scene =
                        |level: &crate::world::Level| (level.scene != level.asset.default_scene).then_some(level.scene);
                    world.levels().map(|level| (source(&level.asset), scene(level))).collect()
                }
                Goal::AddLevel(path) if world.levels().next().is_none() => {
                    let launch = Launch { sources: vec![Source::File(path.clone())], ..Launch::default() };
                    self.loader.waiting.push_front(Goal::Open(Box::new(launch)));
                    continue;
                }
                Goal::AddLevel(path) => vec![(Source::File(path.clone()), None)],
            };
            self.loader.start(goal, sources, sky, &self.mail);
        }
    }

    pub(super) fn finish_loading(&mut self, ticket: u64, result: Result<Box<Loaded>, String>) {
        let Some(Running { goal, .. }) = self.loader.running.take_if(|_| ticket == self.loader.ticket) else { return };
        match (goal, result.map(|loaded| *loaded)) {
            (Goal::Reload(..), Err(error)) => self.fail(format!("{error}. The scene is shown as it was")),
            (_, Err(error)) => self.fail(error),
            (_, Ok(Loaded::Level(asset))) => self.change_levels(|world| {
                let id = world.add_level(asset);
                world.set_animation(id, Some(0));
            }),
            (Goal::Open(launch), Ok(Loaded::World(world))) => self.opened(*launch, *world),
            (Goal::Reload(levels, _), Ok(Loaded::World(world)))
                if self.stage.world.levels().map(|level| level.id).eq(levels.clone()) =>
            {
                self.reloaded(*world);
            }
            // A level was unloaded in the meantime.
            (goal, Ok(_)) => self.loader.waiting.push_front(goal),
        }
        self.start_next();
    }

    pub(super) fn fail(&mut self, message: String) {
        self.inspector.notice = Some(Notice::Failed(message));
    }

    fn opened(&mut self, launch: Launch, world: World) {
        let example = launch
            .sources
            .first()
            .and_then(|source| if let Source::Example(example) = source { Some(example) } else { None });
        if let Some(Source::File(path)) = launch.sources.first() {
            self.settings.remember(path);
        }
        let count = launch.views.or(example.map(|example| example.views)).unwrap_or(self.stage.views.len().max(1));
        self.placing = launch.placing.or(example.map(|example| example.placing)).unwrap_or_default();
        self.replace_world(world);
        self.inspector.forget_scene();
        (self.stage.frozen, self.stage.views, self.stage.look.fog_metres) = Default::default();
        for level in Vec::from_iter(self.stage.world.levels().map(|level| level.id)) {
            self.stage.world.set_animation(level, Some(0));
        }
        let left_out = launch.setup.as_ref().map(|setup| self.stage.apply_setup(setup)).unwrap_or_default();
        self.are_views_placed = self.stage.views.is_empty() || launch.placing.is_some();
        self.place_views(launch.views.or(Some(self.stage.views.len()).filter(|count| *count > 0)).unwrap_or(count));
        let placed = self.stage.views.clone();
        if let Some(Err(error)) = launch.adjust.map(|adjust| adjust(&mut self.stage)) {
            self.fail(error);
        }
        self.are_views_placed &= self.stage.views == placed;
        // A setup, or a time that was asked for, is a moment to come back to.
        self.seconds = self.stage.world.seconds();
        self.is_playing = launch.setup.is_none() && self.seconds == 0.0;
        self.change_levels(|_| {});
        self.warnings.extend(left_out);
    }

    fn reloaded(&mut self, mut world: World) {
        let (setup, old) = (self.stage.setup(), &self.stage.world);
        let selected = |level: &crate::world::Level| {
            let objects =
                self.selection.primary.iter().chain(&*self.selection.objects).filter_map(|id| old.object(*id));
            Vec::from_iter(
                objects.filter(|(owner, _)| owner.id == level.id).map(|(_, object)| ObjectSetup::naming(level, object)),
            )
        };
        let found = old.levels().zip(world.levels()).flat_map(|(old, new)| find_all(new, &selected(old)));
        let selection = Selection::of_objects(found.flatten());
        // Edits to a material's values last until its own file is read again.
        let unchanged = old.levels().zip(world.levels()).filter(|(old, new)| Arc::ptr_eq(&old.asset, &new.asset));
        let materials = unchanged.flat_map(|(old, new)| {
            let edited =
                old.materials.enumerate().filter(|(index, material)| !Arc::ptr_eq(material, &new.materials[*index]));
            edited.map(|(index, material)| Edit::Material(new.material_id(index), material.clone()))
        });
        world.edit(Edit::Group(materials.collect()));
        if old.sky().path().is_some() {
            world.edit(Edit::Sky(old.sky().clone()));
        }
        self.replace_world(world);
        let left_out = self.stage.apply_setup(&setup);
        self.change_levels(|_| {});
        self.warnings.extend(left_out);
        self.selection = selection;
    }

    fn replace_world(&mut self, world: World) {
        let old = std::mem::replace(&mut self.stage.world, world);
        // Freeing a million nodes would be felt.
        std::thread::spawn(move || drop(old));
        self.inspector.notice.take_if(|_| !self.stage.views.is_empty());
        (self.is_new_scene, self.is_stale, self.sweeper, self.last_draw, self.pick) = (true, true, None, None, None);
        self.selection = Selection::default();
    }

    /// Keeps the selection, the warnings and the watched files in step with a change to the set of levels.
    pub(super) fn change_levels(&mut self, change: impl FnOnce(&mut World)) {
        let world = &mut self.stage.world;
        let shown = |world: &World, id| world.object(id).map(|(level, _)| (Arc::as_ptr(&level.asset), level.scene));
        let before = Vec::from_iter(self.selection.objects.iter().map(|id| shown(world, *id)));
        change(world);
        if self.selection.objects.iter().zip(before).any(|(id, before)| shown(world, *id) != before) {
            self.selection = Selection::default();
        }
        self.warnings = world.warnings();
        let watches = &mut self.loader.watches;
        watches.retain(|(asset, _)| world.levels().any(|level| Arc::ptr_eq(&level.asset, asset)));
        for asset in world.levels().map(|level| &level.asset).filter(|asset| asset.path.is_absolute()) {
            if !watches.iter().any(|(watched, _)| Arc::ptr_eq(watched, asset)) {
                let (mail, path) = (self.mail.clone(), asset.path.clone());
                watches
                    .push((asset.clone(), Watch::of_asset(asset, move || mail.send(Event::FileChanged(path.clone())))));
            }
        }
    }
}
