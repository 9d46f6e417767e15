//! Decides, for each view, whether occlusion culling is likely to save more than it costs. It needs no device.

use super::tasks::can_be_culled;
use crate::{config::Viewport, gpu::submit::ListCalls, report::GpuFigures};

/// Costs, each as the number of small triangles that would take as long to draw.
const COST_PER_INSTANCE: u64 = 1;
const COST_PER_DRAW: u64 = 40;
const COST_PER_CALL: u64 = 200;
const PIXELS_PER_COST: u64 = 40;
/// With this many objects in view, the pixels of hidden ones may be worth a triangle for each four of the picture.
const MANY_INSTANCES: u64 = 64;
const PIXELS_PER_HOPE: u64 = 4;
/// How long a view stands aside after culling did not pay.
const REST_FRAMES: u64 = 240;
/// The first frame has no history and marks everything seen; the second draws all that, and marks what shows.
const FRAMES_TO_SETTLE: u64 = 2;

/// What a view's `base` list offers.
#[derive(Clone, Copy, Debug)]
pub struct Offer {
    /// Of the draws that could be culled.
    pub instances: u64,
    pub triangles: u64,
    pub draws: u64,
    pub calls: u64,
    pub pixels: u64,
}

impl Offer {
    pub fn of(list: &ListCalls, viewport: Viewport, multi_draw: bool) -> Self {
        let (mut instances, mut triangles) = (0, 0);
        for call in list.calls.iter().filter(|call| can_be_culled(&call.pipeline)) {
            for draw in &list.arguments[call.draws.start as usize..call.draws.end as usize] {
                instances += u64::from(draw.instance_count);
                triangles += u64::from(draw.index_count / 3) * u64::from(draw.instance_count);
            }
        }
        let draws = list.arguments.len() as u64;
        let calls = if multi_draw { list.calls.len() as u64 } else { draws };
        Self { instances, triangles, draws, calls, pixels: u64::from(viewport.width) * u64::from(viewport.height) }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Policy {
    running_since: Option<u64>,
    rests_until: u64,
}

impl Policy {
    /// `offer` is `None` where culling cannot run at all.
    pub fn decide(&mut self, frame: u64, view: usize, offer: Option<Offer>, figures: &GpuFigures) -> bool {
        let cost = offer.map_or(0, |offer| {
            offer.instances * COST_PER_INSTANCE
                + offer.draws * COST_PER_DRAW
                + offer.calls * COST_PER_CALL
                + offer.pixels / PIXELS_PER_COST
        });
        let is_settled = self.running_since.is_some_and(|since| figures.frame >= since + FRAMES_TO_SETTLE);
        if is_settled && figures.occlusion_savings.get(view).is_some_and(|saved| *saved < cost) {
            self.rests_until = frame + REST_FRAMES;
        }
        let hope = |offer: Offer| {
            offer.triangles + if offer.instances >= MANY_INSTANCES { offer.pixels / PIXELS_PER_HOPE } else { 0 }
        };
        // A lone first frame could gain nothing.
        let runs = frame > 1 && frame >= self.rests_until && offer.is_some_and(|offer| hope(offer) > cost * 5 / 4);
        self.running_since = runs.then(|| self.running_since.unwrap_or(frame));
        runs
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The frames, of the first 300, in which it runs, where the GPU's figures are a frame late.
    fn frames_run(triangles: u64, saved: u64) -> Vec<u64> {
        let (mut policy, offer) =
            (Policy::default(), Offer { instances: 50, triangles, draws: 100, calls: 5, pixels: 200_000 });
        let figures =
            |frame: u64| GpuFigures { frame: frame - 1, occlusion_savings: vec![saved], ..GpuFigures::default() };
        (1..=300).filter(|frame| policy.decide(*frame, 0, Some(offer), &figures(*frame))).collect()
    }

    #[test]
    fn it_runs_while_it_pays_and_tries_again_after_a_rest() {
        assert_eq!(frames_run(1_000_000, 500_000), Vec::from_iter(2..=300));
        assert_eq!(frames_run(1_000_000, 9_000), [2, 3, 4, 245, 246, 247]);
        assert_eq!(frames_run(12_000, 12_000), [0; 0]);
    }
}
