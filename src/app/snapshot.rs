//! A copy of the stage that any thread can experiment on: for advice, what-ifs and the worst spot.

use std::sync::Arc;

use super::Stage;
use crate::{
    config::{Camera, CameraSource, Look, MAX_VIEWS, Size, Switches, ViewSetup},
    import::Asset,
    report::{
        Cost, Frame, FrameCounter, FrameInput,
        advice::{self, Advice, AdviceId, Exclusions},
        budget::{self, Budget, Spot},
    },
    visibility::FADE_FRAMES,
    world::{Edit, Level, LevelId, LevelSnapshot, Sky},
};

/// It shares the assets, so it costs little to make.
#[derive(Clone, Debug)]
pub struct StageSnapshot {
    pub levels: Vec<LevelSnapshot>,
    /// The times of the frames that lead up to the one that counts, which is the last. Never empty.
    times: Vec<f64>,
    sky: Sky,
    views: Vec<ViewSetup>,
    frozen: [Option<Camera>; MAX_VIEWS],
    switches: Switches,
    look: Look,
    size: Size,
}

impl Stage {
    pub fn snapshot(&self) -> StageSnapshot {
        let Self { world, views, frozen, switches, look, size } = self;
        let levels = world.levels().map(Level::snapshot).collect();
        let (times, sky, views) = (vec![world.seconds()], world.sky().clone(), views.clone());
        StageSnapshot { levels, times, sky, views, frozen: *frozen, switches: *switches, look: *look, size: *size }
    }
}

impl StageSnapshot {
    /// Counts the last of the frames at these times, of which there is at least one.
    pub fn after(self, times: impl DoubleEndedIterator<Item = f64>) -> Self {
        // Only a cross-fade carries anything from one frame to the next.
        let remembered = if self.switches.lod_fade { FADE_FRAMES as usize + 2 } else { 1 };
        let mut times = Vec::from_iter(times.rev().take(remembered));
        times.reverse();
        Self { times, ..self }
    }

    pub fn level(&self, id: LevelId) -> Option<&LevelSnapshot> {
        self.levels.iter().find(|level| level.id == id)
    }

    /// A new stage, whose changes build the whole scene.
    pub fn stage(&self) -> Stage {
        let Self { frozen, switches, look, size, .. } = *self;
        let mut stage = Stage { views: self.views.clone(), frozen, switches, look, size, ..Stage::default() };
        stage.world.edit(Edit::Sky(self.sky.clone()));
        self.levels.iter().for_each(|level| stage.world.restore(level));
        stage
    }

    /// Runs the pipeline from nothing.
    pub fn frame(&self) -> Frame {
        let (mut stage, mut counter) = (self.stage(), FrameCounter::default());
        self.times.iter().fold(Frame::default(), |_, seconds| counter.run(stage.input_at(*seconds)))
    }

    fn with_asset(&self, level: LevelId, asset: Arc<Asset>) -> Self {
        let mut other = self.clone();
        other.levels.iter_mut().filter(|own| own.id == level).for_each(|own| own.asset = asset.clone());
        other
    }

    /// `before` is the cost of [`Self::frame`], which a caller may have at hand.
    pub fn advise(&self, exclusions: &Exclusions, before: Cost) -> Vec<Advice> {
        let measure = |level, asset| Cost::of(&self.with_asset(level, asset).frame());
        advice::advise(&self.levels, &self.switches, exclusions, before, measure)
    }

    /// `None` if the advice finds nothing to change.
    pub fn with_advice(&self, id: AdviceId, exclusions: &Exclusions) -> Option<Self> {
        let level = self.level(id.level)?;
        Some(self.with_asset(id.level, advice::mended(level, id.rule(), &self.switches, exclusions)?))
    }

    /// Where one of the views would cost most. `None` if there is no such view, or nowhere to stand.
    pub fn worst_spot(&self, view: usize, budget: &Budget) -> Option<Spot> {
        let (mut stage, mut counter) = (self.stage(), FrameCounter::default());
        let seconds = *self.times.last()?;
        (stage.switches.lod_fade, stage.frozen) = (false, Default::default());
        let input = stage.input_at(seconds);
        let (mut probe, switches) = (input.views.get(view)?.clone(), input.switches);
        counter.run(FrameInput { views: Vec::new(), ..input });
        budget::worst_spot(&stage.world, budget, |camera| {
            probe.camera = stage.world.camera(&CameraSource::Free(camera));
            counter.run(FrameInput { views: vec![probe.clone()], switches, ..Default::default() }).total()
        })
    }
}
