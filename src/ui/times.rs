//! A frame's times, summed as the panels show them.

use std::time::Duration;

use crate::{
    draw::{Pass, PerPass},
    report::Frame,
};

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
