//! Opens, adds, reloads and unloads levels. The scene that is up stays until the new one is whole.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{Launch, Session, loader::Goal, mail::drop_elsewhere};
use crate::{
    app::{Source, carry::Carried, examples::EXAMPLES},
    config::{Setup, SetupError},
    import::Asset,
    ui::Selection,
    world::{LevelId, ObjectId, World},
};

impl Session {
    pub(super) fn open(&mut self, mut launch: Launch) {
        if launch.sources.is_empty() {
            launch.sources.push(Source::Example(&EXAMPLES[0]));
        }
        for source in &mut launch.sources {
            if let Some(Ok(whole)) = source.path().map(std::path::absolute) {
                *source = Source::File(whole);
            }
        }
        self.loader.cancel();
        self.load(Goal::Open(Box::new(launch), None));
    }

    pub(super) fn open_sources(&mut self, sources: Vec<Source>, setup: Option<Setup>) {
        self.open(Launch { sources, setup, ..Launch::default() });
    }

    /// A setup without levels is for the scene that is open.
    pub(super) fn open_setup(&mut self, path: &Path) -> Result<(), SetupError> {
        let setup = Setup::read(path)?;
        let sources: Result<Vec<_>, _> = setup.levels.iter().map(Source::of).collect();
        let mut sources = sources.map_err(|cause| SetupError { path: path.into(), cause })?;
        if sources.is_empty() {
            sources.extend(self.stage.world.levels().map(|level| Source::Loaded(level.asset.clone())));
        }
        self.open_sources(sources, Some(setup));
        Ok(())
    }

    /// `None` reads every file again.
    pub(super) fn reload(&mut self, changed: Option<PathBuf>) {
        if !self.loader.waiting.iter().any(|goal| matches!(goal, Goal::Reload(other) if *other == changed)) {
            self.load(Goal::Reload(changed));
        }
    }

    pub(super) fn unload(&mut self, level: LevelId) {
        self.shelf.forget(level);
        self.change_levels(|world| drop_elsewhere(world.remove_level(level)));
    }

    pub(super) fn load(&mut self, goal: Goal) {
        self.loader.waiting.push_back(goal);
        self.loader.start_next(&self.stage.world, &self.mail);
    }

    pub(super) fn finish_loading(&mut self, ticket: u64, result: Result<Box<World>, String>) {
        let Some((goal, still_fits)) = self.loader.finish(ticket, &self.stage.world) else {
            return drop_elsewhere(result);
        };
        match (goal, result) {
            (Goal::Reload(_), Err(error)) => self.fail(format!("{error}. The scene is shown as it was")),
            (_, Err(error)) => self.fail(error),
            (Goal::Open(launch, views), Ok(world)) => self.opened(*launch, views, *world),
            (mut goal, Ok(world)) if !still_fits => {
                if let (Goal::AddLevel(source), Some(level)) = (&mut goal, world.levels().next()) {
                    *source = Source::Loaded(level.asset.clone());
                }
                self.loader.waiting.push_front(goal);
                drop_elsewhere(world);
            }
            (Goal::AddLevel(_), Ok(draft)) => self.change_levels(|world| world.adopt(*draft, world.free_level_id())),
            (Goal::Reload(_), Ok(world)) => self.rebuilt(*world),
            (Goal::ChooseScene(..), Ok(world)) => {
                self.rebuilt(*world);
                if self.are_views_placed {
                    self.place_views(self.stage.views.len());
                }
            }
        }
        self.loader.start_next(&self.stage.world, &self.mail);
    }

    /// `views_since` is the number of views that the user asked for while it loaded.
    fn opened(&mut self, launch: Launch, views_since: Option<usize>, world: World) {
        let example = if let Source::Example(example) = launch.sources[0] { Some(example) } else { None };
        launch.sources[0].path().into_iter().for_each(|path| self.settings.remember(path));
        let count = example.map_or(self.stage.views.len().max(1), |example| example.views);
        self.placing = launch.placing.or(example.map(|example| example.placing)).unwrap_or_default();
        drop_elsewhere(std::mem::replace(&mut self.stage.world, world));
        self.begin_scene();
        self.inspector.forget_scene();
        (self.stage.frozen, self.stage.views, self.stage.look.fog_metres, self.shelf) = Default::default();
        self.notes = launch.setup.as_ref().map(|setup| self.stage.apply_setup(setup)).unwrap_or_default();

        let of_setup = Some(self.stage.views.len()).filter(|count| *count > 0);
        self.are_views_placed = of_setup.is_none() || launch.placing.is_some();
        self.place_views(launch.views.or(of_setup).unwrap_or(count));
        let placed = self.stage.views.clone();
        if let Some(Err(error)) = launch.adjust.map(|adjust| adjust(&mut self.stage)) {
            self.fail(error);
        }
        self.are_views_placed &= self.stage.views == placed;
        views_since.into_iter().for_each(|count| self.place_views(count));
        // A setup, or a time that was asked for, is a moment to come back to.
        self.seconds = self.stage.world.seconds();
        self.is_playing = launch.setup.is_none() && self.seconds == 0.0;
        self.follow_levels();
    }

    /// Takes a world that has the same levels, and keeps all that the user has done to them.
    fn rebuilt(&mut self, world: World) {
        let selected = self.selected();
        let carried = self.stage.carry_over_to(world, &mut self.shelf, &selected);
        self.begin_scene();
        self.notes.clear();
        self.follow_carried(carried, &selected);
    }

    /// Likewise for one level, with another version of its asset.
    pub(super) fn swap_asset(&mut self, level: LevelId, asset: Arc<Asset>) {
        let selected = self.selected();
        let carried = self.stage.carry_over_to_asset(level, asset, &mut self.shelf, &selected);
        self.follow_carried(carried, &selected);
    }

    /// The primary object first.
    fn selected(&self) -> Vec<ObjectId> {
        self.selection.primary.iter().chain(&*self.selection.objects).copied().collect()
    }

    fn follow_carried(&mut self, carried: Carried, selected: &[ObjectId]) {
        self.selection = Selection::of_objects(selected.iter().filter_map(|id| carried.new_id(*id)));
        self.notes.extend(carried.warnings);
        drop_elsewhere(carried.old);
        self.follow_levels();
    }

    /// Forgets whatever was said of the world before.
    fn begin_scene(&mut self) {
        // The first scene leaves what was said of the settings.
        self.inspector.notice.take_if(|_| self.frames.has_begun());
        (self.selection, self.sweeper, self.last_draw, self.pick) = Default::default();
        self.frames.begin_scene();
        self.is_stale = true;
    }

    /// Clears the selection if its ids no longer name what they did.
    fn change_levels(&mut self, change: impl FnOnce(&mut World)) {
        let world = &mut self.stage.world;
        let shown = |world: &World, id| world.object(id).map(|(level, _)| Arc::as_ptr(&level.asset));
        let before = Vec::from_iter(self.selection.objects.iter().map(|id| shown(world, *id)));
        change(world);
        if self.selection.objects.iter().zip(before).any(|(id, before)| shown(world, *id) != before) {
            self.selection = Selection::default();
        }
        self.follow_levels();
    }

    /// Keeps the warnings and the watched files in step with the levels.
    pub(super) fn follow_levels(&mut self) {
        let world = &self.stage.world;
        self.warnings = world.warnings().into_iter().chain(self.shelf.warning()).chain(self.notes.clone()).collect();
        self.watches.follow(world, &self.mail);
    }
}
