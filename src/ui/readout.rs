//! A frame with what is worked out from it, and the short record of the frames before.

use std::{
    collections::VecDeque,
    sync::{Arc, OnceLock},
    time::{Duration, Instant},
};

use crate::{
    draw::{Pass, PerPass},
    report::{BucketUse, Frame, RebuildTally, Stages},
    scene::Invalidation,
    visibility::Counters,
};

/// Cheap to clone: a baseline is one of these.
#[derive(Clone, Default)]
pub struct Readout {
    pub frame: Arc<Frame>,
    pub tally: Arc<RebuildTally>,
    /// Rises with each frame and each reset, whichever scene is open.
    pub moment: u64,
    /// Rises when the rows change, whichever scene is open.
    pub revision: u64,
    bucket_use: Arc<OnceLock<BucketUse>>,
}

impl Readout {
    pub fn advance(&mut self, frame: Arc<Frame>, is_new_scene: bool) {
        if is_new_scene {
            self.tally = Arc::default();
        }
        Arc::make_mut(&mut self.tally).add(&frame);
        let shape = |frame: &Frame| (frame.tables.revision, frame.tables.switches, frame.views.len());
        self.revision += u64::from(is_new_scene || shape(&frame) != shape(&self.frame));
        self.moment += 1;
        (self.frame, self.bucket_use) = (frame, Arc::default());
    }

    pub fn reset_totals(&mut self) {
        Arc::make_mut(&mut self.tally).reset();
        self.moment += 1;
    }

    pub fn bucket_use(&self) -> &BucketUse {
        self.bucket_use.get_or_init(|| BucketUse::of(&self.frame))
    }
}

/// The time of one view's own work.
#[derive(Clone, Copy, Default)]
pub struct ViewCost {
    pub cull: Duration,
    pub lists: PerPass<Duration>,
    pub submit: PerPass<Duration>,
    /// `None` without timestamps.
    pub gpu: Option<PerPass<Duration>>,
}

impl ViewCost {
    pub fn of(frame: &Frame, view: usize) -> Self {
        let lists = &frame.views[view];
        Self {
            cull: lists.cull_time,
            lists: PerPass::from_fn(|pass| lists.lists_of(pass).map(|list| list.time).sum()),
            submit: PerPass::from_fn(|pass| frame.submitted.get(view).map(|sent| sent[pass].time).unwrap_or_default()),
            gpu: frame.gpu.views.get(view).copied(),
        }
    }

    pub fn cpu_in(&self, pass: Pass) -> Duration {
        self.lists[pass] + self.submit[pass]
    }

    pub fn cpu(&self) -> Duration {
        self.cull + Pass::ALL.into_iter().map(|pass| self.cpu_in(pass)).sum::<Duration>()
    }
}

impl Frame {
    /// The wall time of all stages.
    pub fn cpu_time(&self) -> Duration {
        self.stages.named().into_iter().map(|(_, time)| time).sum()
    }

    /// Each pass over all views, and then what they share; empty without timestamps.
    pub fn gpu_times(&self) -> Vec<(&'static str, Duration)> {
        let of_pass = |pass: Pass| (pass.into(), self.gpu.views.iter().map(|view| view[pass]).sum());
        let passes = Pass::ALL.into_iter().filter(|_| !self.gpu.views.is_empty()).map(of_pass);
        passes.chain(self.gpu.shared.iter().copied()).collect()
    }

    pub fn gpu_time(&self) -> Option<Duration> {
        self.gpu_times().into_iter().map(|(_, time)| time).reduce(|sum, time| sum + time)
    }
}

/// What the timeline keeps of a frame.
#[derive(Clone)]
pub struct Sample {
    pub number: u64,
    pub arrived: Instant,
    pub stages: Stages,
    pub gpu: Vec<(&'static str, Duration)>,
    pub views: Vec<Counters>,
    pub uploaded_bytes: u64,
    pub invalidations: Vec<Invalidation>,
}

#[derive(Clone, Default)]
pub struct History {
    pub samples: VecDeque<Arc<Sample>>,
    /// Oldest first.
    pub log: Arc<VecDeque<Invalidation>>,
    /// How many entries the log has ever had.
    pub logged: u64,
}

impl History {
    pub const FRAMES: usize = 240;
    const LOG_ENTRIES: usize = 2000;
    const INVALIDATIONS_A_SAMPLE: usize = 8;

    pub fn add(&mut self, frame: &Frame) {
        self.samples.drain(..self.samples.len().saturating_sub(Self::FRAMES - 1));
        self.samples.push_back(Arc::new(Sample {
            number: frame.number,
            arrived: Instant::now(),
            stages: frame.stages,
            gpu: frame.gpu_times(),
            views: frame.views.iter().map(|view| view.total()).collect(),
            uploaded_bytes: frame.uploaded_bytes,
            invalidations: frame.invalidations.iter().take(Self::INVALIDATIONS_A_SAMPLE).cloned().collect(),
        }));
        if !frame.invalidations.is_empty() {
            let log = Arc::make_mut(&mut self.log);
            log.extend(frame.invalidations.iter().cloned());
            log.drain(..log.len().saturating_sub(Self::LOG_ENTRIES));
            self.logged += frame.invalidations.len() as u64;
        }
    }
}
