//! Reads files and builds levels on another thread, one load at a time.

use std::{
    collections::VecDeque,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{
    Launch,
    mail::{Event, Mail},
};
use crate::{
    app::Source,
    config::LevelSetup,
    import::{Asset, Limits, Progress},
    ui::{Work, kit::text::file_name},
    world::{Edit, Level, LevelId, Sky, TakenIds, World},
};

pub(super) enum Goal {
    /// With the number of views that the user has asked for since.
    Open(Box<Launch>, Option<usize>),
    /// It reads again the file that is named, or else all.
    Reload(Option<PathBuf>),
    ChooseScene(LevelId, usize),
    AddLevel(Source),
}

/// All that the loading thread needs.
#[derive(Default)]
struct Plan {
    world: World,
    levels: Vec<(LevelId, Source, LevelSetup)>,
    sky: Option<PathBuf>,
}

impl Plan {
    /// `None` if there is nothing to do.
    fn of(goal: &Goal, world: &World) -> Option<Self> {
        let playing = || LevelSetup { animation: Some(0), ..LevelSetup::default() };
        let as_it_is = |level: &Level| (level.id, Source::Loaded(level.asset.clone()), LevelSetup::choices_of(level));
        let mut plan = Self::default();
        match goal {
            Goal::Open(launch, _) => {
                let setups = launch.setup.iter().flat_map(|setup| setup.levels.iter().cloned());
                let levels = launch.sources.iter().zip(setups.chain(std::iter::repeat_with(playing))).zip(0..);
                plan.levels = levels.map(|((source, setup), id)| (LevelId(id), source.clone(), setup)).collect();
                plan.sky = launch.setup.as_ref().and_then(|setup| setup.sky.clone());
            }
            Goal::Reload(changed) => {
                let is_read =
                    |path: &&Path| path.is_absolute() && changed.as_ref().is_none_or(|changed| changed == path);
                for level in world.levels() {
                    let (id, kept, setup) = as_it_is(level);
                    let read = Some(&*level.asset.path).filter(is_read).map(|path| Source::File(path.into()));
                    plan.levels.push((id, read.unwrap_or(kept), setup));
                }
                plan.levels.iter().find_map(|(_, source, _)| source.path())?;
            }
            Goal::ChooseScene(chosen, scene) => {
                world.level(*chosen).filter(|level| level.scene != *scene)?;
                plan.levels = world.levels().map(as_it_is).collect();
                plan.levels.iter_mut().find(|(id, ..)| id == chosen)?.2.scene = Some(*scene);
            }
            Goal::AddLevel(source) => {
                (plan.world, plan.levels) = (world.draft(), vec![(world.free_level_id(), source.clone(), playing())]);
            }
        }
        Some(plan)
    }

    fn build(self, limits: Limits, progresses: &[Arc<Progress>]) -> Result<Box<World>, Box<dyn std::error::Error>> {
        let mut world = Box::new(self.world);
        for ((id, source, setup), progress) in self.levels.into_iter().zip(progresses) {
            setup.show(&mut world, id, source.load(limits, progress)?);
        }
        if let Some(sky) = self.sky {
            world.edit(Edit::Sky(Sky::load(&sky)?));
        }
        Ok(world)
    }
}

/// What a load takes for granted of the world.
struct Basis {
    assets: Vec<Arc<Asset>>,
    ids: TakenIds,
}

impl Basis {
    fn of(world: &World) -> Self {
        Self { assets: world.levels().map(|level| level.asset.clone()).collect(), ids: world.taken_ids() }
    }

    fn holds_for(&self, world: &World) -> bool {
        let assets = world.levels().map(|level| Arc::as_ptr(&level.asset));
        assets.eq(self.assets.iter().map(Arc::as_ptr)) && self.ids == world.taken_ids()
    }
}

struct Running {
    goal: Goal,
    basis: Basis,
    /// The name and the progress of each level that is new.
    parts: Vec<(String, Arc<Progress>)>,
}

pub(super) struct Loader {
    limits: Limits,
    /// Tells the running load's result from that of one that was cancelled.
    ticket: u64,
    running: Option<Running>,
    pub waiting: VecDeque<Goal>,
}

impl Loader {
    pub fn new(limits: Limits) -> Self {
        Self { limits, ticket: 0, running: None, waiting: VecDeque::new() }
    }

    pub fn work(&self) -> Option<Work> {
        let parts = &self.running.as_ref()?.parts;
        let (name, _) = parts.iter().find(|(_, progress)| progress.fraction() < 1.0).or(parts.last())?;
        let sum: f32 = parts.iter().map(|(_, progress)| progress.fraction()).sum();
        Some(Work { name: name.clone(), fraction: sum / parts.len() as f32 })
    }

    pub fn cancel(&mut self) {
        self.waiting.clear();
        self.running.take().iter().flat_map(|running| &running.parts).for_each(|(_, progress)| progress.cancel());
    }

    /// Gives the scene that is being opened this many views, whatever it would have had.
    pub fn want_views(&mut self, count: usize) {
        if let Some(Running { goal: Goal::Open(_, wanted), .. }) = &mut self.running {
            *wanted = Some(count);
        }
    }

    /// Does nothing while a load runs.
    pub fn start_next(&mut self, world: &World, mail: &Mail) {
        while self.running.is_none()
            && let Some(goal) = self.waiting.pop_front()
        {
            let goal = match goal {
                Goal::AddLevel(source) if world.levels().next().is_none() => {
                    Goal::Open(Box::new(Launch { sources: vec![source], ..Launch::default() }), None)
                }
                goal => goal,
            };
            let Some(plan) = Plan::of(&goal, world) else { continue };
            let progresses = Vec::from_iter(plan.levels.iter().map(|_| Arc::<Progress>::default()));
            let is_new = |id: &LevelId, source: &Source| match goal {
                Goal::Reload(_) => source.path().is_some(),
                Goal::ChooseScene(chosen, _) => *id == chosen,
                Goal::Open(..) | Goal::AddLevel(_) => true,
            };
            let parts = plan.levels.iter().zip(&progresses).filter(|((id, source, _), _)| is_new(id, source));
            let parts = Vec::from_iter(parts.map(|((_, source, _), progress)| (name_of(source), progress.clone())));
            self.ticket += 1;
            let (ticket, limits, name) = (self.ticket, self.limits, parts[0].0.clone());
            mail.spawn(
                move || plan.build(limits, &progresses).map_err(|error| error.to_string()),
                move |built| {
                    Event::Loaded(ticket, built.map_err(|cause| format!("cannot open {name}: {cause}")).flatten())
                },
            );
            self.running = Some(Running { goal, basis: Basis::of(world), parts });
        }
    }

    /// The goal that a result is for, and whether the world is still as the load found it. `None` if it was cancelled.
    pub fn finish(&mut self, ticket: u64, world: &World) -> Option<(Goal, bool)> {
        let Running { goal, basis, .. } = self.running.take_if(|_| ticket == self.ticket)?;
        Some((goal, basis.holds_for(world)))
    }
}

fn name_of(source: &Source) -> String {
    match source {
        Source::File(path) => file_name(path),
        Source::Example(example) => example.file_name.into(),
        Source::Loaded(asset) => file_name(&asset.path),
    }
}
