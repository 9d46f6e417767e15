//! The short record of the last frames, and the log of invalidations.

use std::{
    collections::VecDeque,
    sync::Arc,
    time::{Duration, Instant},
};

use crate::{
    report::{Frame, Stages},
    scene::Invalidation,
    visibility::Counters,
};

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
