//! Measures a copy of the scene with 1 to 8 views, on another thread.

use std::sync::{Arc, Mutex, PoisonError};

use super::mail::{Event, Mail};
use crate::{
    app::Stage,
    config::{MAX_VIEWS, Pipeline, Placing, Switches},
    report::FrameCounter,
    ui::{Sweep, SweepPoint, SweepSeries},
};

/// The first frames fill the cache and the views' room; the median of the rest is taken.
const WARM_FRAMES: usize = 2;
const TIMED_FRAMES: usize = 7;

/// Dropping it stops the sweep.
pub(super) struct Sweeper(Arc<Mutex<Sweep>>);

impl Sweeper {
    /// The user's own views come first, and `placing` adds the rest.
    pub fn start(stage: &Stage, placing: Placing, mail: &Mail) -> Self {
        let (snapshot, seconds, size) = (stage.snapshot(), stage.world.seconds(), stage.size);
        // One thread's own clock leaves out whatever else the machine is doing.
        let commands = Switches {
            pipeline: Pipeline::Commands,
            cache: true,
            validate_cache: false,
            parallel: false,
            ..stage.switches
        };
        let ways = [
            ("cached commands", commands),
            ("cache=off", Switches { cache: false, ..commands }),
            ("draw-lists", Switches { pipeline: Pipeline::DrawLists, ..commands }),
        ];
        let series = ways.iter().map(|(name, _)| SweepSeries { name, points: Vec::new() }).collect();
        let sweep = Arc::new(Mutex::new(Sweep { series, is_finished: false }));
        let (shared, ctx) = (Arc::downgrade(&sweep), mail.ctx.clone());
        let measure = move || {
            let mut stage = snapshot.stage();
            // A view keeps its shape however many there are, so that it always sees the same.
            let viewport = size.split(stage.views.len().max(1))[0];
            let more = stage.world.place_views(placing, MAX_VIEWS, size).into_iter().skip(stage.views.len());
            let (views, mut counter) = (Vec::from_iter(stage.views.drain(..).chain(more)), FrameCounter::default());
            for (way, count) in (0..ways.len()).flat_map(|way| (1..=MAX_VIEWS).map(move |count| (way, count))) {
                (stage.switches, stage.views) = (ways[way].1, views[..count].to_vec());
                let run = |_| {
                    let mut input = stage.input_at(seconds);
                    input.views.iter_mut().for_each(|view| view.viewport = viewport);
                    let (start, frame) = (cpu_time::ThreadTime::now(), counter.run(input));
                    SweepPoint { cpu: start.elapsed(), counters: frame.total() }
                };
                let mut points = Vec::from_iter((0..WARM_FRAMES + TIMED_FRAMES).map(run)).split_off(WARM_FRAMES);
                points.sort_by_key(|point| point.cpu);
                let Some(sweep) = shared.upgrade() else { return };
                let mut sweep = sweep.lock().unwrap_or_else(PoisonError::into_inner);
                sweep.series[way].points.push(points[TIMED_FRAMES / 2]);
                sweep.is_finished = (way + 1, count) == (ways.len(), MAX_VIEWS);
                ctx.request_repaint();
            }
        };
        mail.spawn(measure, Event::Swept);
        Self(sweep)
    }

    pub fn so_far(&self) -> Sweep {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}
