//! Times frames offscreen.

use std::{
    collections::BTreeMap,
    sync::Arc,
    time::{Duration, Instant},
};

use cpu_time::ProcessTime;

use super::{Clock, RenderThread, Rendered, Stage};
use crate::{
    gpu::{GpuError, PictureRequest, Shaders},
    visibility::Counters,
};

pub const WARM_UP_FRAMES: u32 = 20;

/// Its fields are the keys of `bench --json`. Times are means over the timed frames, unless they say otherwise.
#[derive(Debug, Default, serde::Serialize)]
pub struct Benchmark {
    pub adapter: String,
    pub views: usize,
    pub frames: u32,
    /// From the start of the program until the GPU has finished the first frame.
    pub first_frame_ms: f64,
    /// Wall time, the GPU's included.
    pub frame_ms: f64,
    pub frame_p99_ms: f64,
    /// The process's, over all threads.
    pub cpu_ms: f64,
    /// `None` where the system does not tell.
    pub peak_rss_mib: Option<f64>,
    pub stages_ms: BTreeMap<&'static str, f64>,
    /// By pass, summed over views; empty where the adapter has no timestamps.
    pub gpu_ms: BTreeMap<&'static str, f64>,
    /// Of the last frame, over all views and passes.
    pub counts: Counters,
    pub api_calls: u32,
    pub occluded: u32,
}

fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}

/// Draws a first frame, the warm-up frames and then the clock's frames, which it times.
/// Also returns the last frame drawn once more, outside the timing, with its pixels if `capture` is set.
pub fn bench(
    stage: &mut Stage,
    thread: &RenderThread,
    clock: Clock,
    mut shaders: Option<Arc<Shaders>>,
    started: Instant,
    capture: bool,
) -> Result<(Benchmark, Rendered), GpuError> {
    let mut result = Benchmark { views: stage.views.len(), frames: clock.frames, ..Benchmark::default() };
    let all = Clock { frames: clock.frames.saturating_add(1 + WARM_UP_FRAMES), ..clock };
    let (mut times, mut gpu_samples, mut gpu_frame) = (Vec::new(), 0, 0);
    let (mut last, mut cpu_start) = (started, ProcessTime::now());
    let adjust =
        |frame: u32, request: &mut PictureRequest| (request.settle, request.shaders) = (frame == 0, shaders.take());
    stage.play(thread, all, adjust, |Rendered { frame, .. }| {
        let elapsed = std::mem::replace(&mut last, Instant::now()).elapsed();
        if frame.number == 1 {
            result.first_frame_ms = milliseconds(elapsed);
        }
        if frame.number <= u64::from(1 + WARM_UP_FRAMES) {
            cpu_start = ProcessTime::now();
            return;
        }
        times.push(milliseconds(elapsed));
        frame
            .stages
            .named()
            .into_iter()
            .for_each(|(name, time)| *result.stages_ms.entry(name).or_default() += milliseconds(time));
        if std::mem::replace(&mut gpu_frame, frame.gpu.frame) != frame.gpu.frame {
            let by_view = frame.gpu.views.iter().flat_map(|view| view.iter().map(|(pass, time)| (pass.into(), *time)));
            by_view
                .chain(frame.gpu.shared.iter().copied())
                .for_each(|(name, time)| *result.gpu_ms.entry(name).or_default() += milliseconds(time));
            gpu_samples += 1;
        }
        result.counts = frame.total();
        result.api_calls = frame.submitted.iter().flat_map(|view| view.0).map(|submitted| submitted.api_calls).sum();
        result.occluded = frame.gpu.occluded.iter().flatten().sum();
    })?;

    let frames = times.len() as f64;
    result.cpu_ms = milliseconds(cpu_start.elapsed()) / frames;
    result.peak_rss_mib = peak_rss_mib();
    result.frame_ms = times.iter().sum::<f64>() / frames;
    times.sort_by(f64::total_cmp);
    result.frame_p99_ms = times[(times.len() - 1) * 99 / 100];
    result.stages_ms.values_mut().for_each(|sum| *sum /= frames);
    result.gpu_ms.values_mut().for_each(|sum| *sum /= f64::from(gpu_samples));

    let mut request = stage.request_at(all.seconds_at(all.frames - 1));
    (request.picture.capture, request.picture.settle) = (capture, true);
    thread.send(request);
    Ok((result, thread.receive()?))
}

/// The most memory that the process has held.
#[cfg(unix)]
pub fn peak_rss_mib() -> Option<f64> {
    // SAFETY: `rusage` is plain data, and `getrusage` only fills it.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        (libc::getrusage(libc::RUSAGE_SELF, &mut usage) == 0).then_some(usage)?
    };
    // Apple's systems count bytes, and the others KiB.
    Some(usage.ru_maxrss as f64 / if cfg!(target_vendor = "apple") { 1024.0 * 1024.0 } else { 1024.0 })
}

/// This system does not tell.
#[cfg(not(unix))]
pub fn peak_rss_mib() -> Option<f64> {
    None
}
