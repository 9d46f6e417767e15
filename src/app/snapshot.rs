//! A copy of the stage that any thread can experiment on: for advice, what-ifs and the worst spot.

use std::sync::Arc;

use super::Stage;
use crate::{
    config::{Camera, CameraSource, Look, MAX_VIEWS, Size, Switches, ViewSetup},
    import::Asset,
    report::{
        Frame, FrameCounter,
        advice::{self, Advice, AdviceId, Cost, Exclusions},
        budget::{self, Budget, Spot},
    },
    visibility::FADE_FRAMES,
    world::{Level, LevelId, LevelSnapshot},
};

/// All of a stage that a count depends on.
#[derive(Clone, Debug)]
pub struct Snapshot {
    pub levels: Vec<LevelSnapshot>,
    /// The times of the frames that lead up to the one that counts, which is the last. Never empty.
    pub times: Vec<f64>,
    views: Vec<ViewSetup>,
    frozen: [Option<Camera>; MAX_VIEWS],
    switches: Switches,
    look: Look,
    size: Size,
}

impl Stage {
    pub fn snapshot(&self) -> Snapshot {
        let Self { world, views, frozen, switches, look, size } = self;
        let levels = world.levels().map(Level::snapshot).collect();
        let (times, views) = (vec![world.seconds()], views.clone());
        Snapshot { levels, times, views, frozen: *frozen, switches: *switches, look: *look, size: *size }
    }
}

impl Snapshot {
    /// A new stage, whose changes build the whole scene.
    pub fn stage(&self) -> Stage {
        let Self { frozen, switches, look, size, .. } = *self;
        let mut stage = Stage { views: self.views.clone(), frozen, switches, look, size, ..Stage::default() };
        self.levels.iter().for_each(|level| stage.world.restore(level));
        stage
    }

    /// Runs the pipeline from nothing.
    pub fn frame(&self) -> Frame {
        // Only a cross-fade carries anything from one frame to the next.
        let remembered = if self.switches.lod_fade { FADE_FRAMES as usize + 2 } else { 1 };
        let times = &self.times[self.times.len().saturating_sub(remembered)..];
        let (mut stage, mut counter) = (self.stage(), FrameCounter::default());
        times.iter().fold(Frame::default(), |_, seconds| counter.run(stage.input_at(*seconds)))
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
        let level = self.levels.iter().find(|level| level.id == id.level)?;
        Some(self.with_asset(id.level, advice::mended(level, id.rule(), &self.switches, exclusions)?))
    }

    /// Where one of the views would cost most. `None` if there is no such view, or nowhere to stand.
    pub fn worst_spot(&self, view: usize, budget: &Budget) -> Option<Spot> {
        let (mut stage, mut counter) = (self.stage(), FrameCounter::default());
        let seconds = *self.times.last()?;
        (stage.switches.lod_fade, stage.frozen) = (false, Default::default());
        counter.run(stage.input_at(seconds));
        let mut input = stage.input_at(seconds);
        let mut probe = input.views.get(view)?.clone();
        input.views.clear();
        budget::worst_spot(&stage.world, budget, |camera| {
            probe.camera = stage.world.camera(&CameraSource::Free(camera));
            let (views, switches) = (vec![probe.clone()], input.switches);
            counter.run(crate::report::FrameInput { views, switches, ..Default::default() }).total()
        })
    }
}
