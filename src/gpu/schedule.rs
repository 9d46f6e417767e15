//! Lays a frame out as render passes, in order. It needs no device.

use std::ops::Range;

use super::{DrawRef, occlusion::Phase};
use crate::{
    draw::{Features, Pass},
    visibility::ViewLists,
};

/// With `parallel` on, a longer list is recorded in pieces of this many draws.
const PIECE_DRAWS: usize = 16_384;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Work {
    /// With a phase, those of the draws' instances that occlusion culling leaves to it.
    Draws {
        view: usize,
        list: usize,
        draws: Range<u32>,
        phase: Option<Phase>,
    },
    Occlusion(Phase),
    /// It also stands in wherever the picture must be cleared or resolved and nothing else would do it.
    Sky,
    /// Copies and blurs the picture so far, for transmissive materials.
    Backdrop,
    Outline,
    Tonemap,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Step {
    pub work: Work,
    pub clears_color: bool,
    pub clears_depth: bool,
    /// Whether it ends by averaging the samples of each pixel.
    pub resolves: bool,
}

impl Step {
    /// Whether it goes on with a long list, which was cut up for several threads.
    pub fn is_later_piece(&self) -> bool {
        matches!(&self.work, Work::Draws { draws, .. } if draws.start > 0)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Wishes<'a> {
    /// By view, whether occlusion culling runs.
    pub culled: &'a [bool],
    /// Whether passes draw straight to the final picture.
    pub direct: bool,
    pub parallel: bool,
    pub draws_sky: bool,
    pub multisampled: bool,
    pub lit: bool,
    pub outline: bool,
    pub stop_after: Option<DrawRef>,
}

pub(super) fn schedule(views: &[ViewLists], wishes: Wishes) -> Vec<Step> {
    let mut steps = Vec::from_iter(wishes.culled.contains(&true).then(|| step(Work::Occlusion(Phase::Early))));
    let (mut has_color, mut has_depth) = (false, false);
    for pass in Pass::ALL {
        if pass == Pass::Translucent {
            add_late_phase(&mut steps);
            let mut commands = views.iter().flat_map(|view| view.lists_of(pass)).flat_map(|list| &list.rebuilt);
            let has_backdrop = wishes.lit
                && commands.any(|rebuilt| rebuilt.command.pipeline.features.contains(Features::TRANSMISSION));
            if wishes.draws_sky || !has_color {
                steps.push(Step { clears_color: !has_color, clears_depth: !has_depth, ..step(Work::Sky) });
                (has_color, has_depth) = (true, true);
            }
            if has_backdrop {
                resolve(&mut steps, wishes);
                steps.push(step(Work::Backdrop));
            }
        }
        for (view, lists) in views.iter().enumerate() {
            for (list, drawn) in
                lists.lists.iter().enumerate().filter(|(_, list)| list.pass == pass && !list.draws.is_empty())
            {
                let count = drawn_count(lists, view, list, wishes.stop_after);
                let piece = if wishes.parallel { PIECE_DRAWS } else { drawn.draws.len() };
                for start in (0..count.max(1)).step_by(piece) {
                    let phase = (pass == Pass::Base && wishes.culled[view]).then_some(Phase::Early);
                    let work = Work::Draws { view, list, draws: start as u32..count.min(start + piece) as u32, phase };
                    let clears_depth =
                        if pass == Pass::Shadow { start == 0 } else { !std::mem::replace(&mut has_depth, true) };
                    steps.push(Step {
                        clears_depth,
                        clears_color: pass.gives_color() && !std::mem::replace(&mut has_color, true),
                        ..step(work)
                    });
                }
            }
        }
    }
    resolve(&mut steps, wishes);
    steps.extend(wishes.outline.then(|| step(Work::Outline)));
    steps.extend((!wishes.direct).then(|| step(Work::Tonemap)));
    steps
}

/// Each early piece of a list is drawn again, once the depth of them all has been tested against.
fn add_late_phase(steps: &mut Vec<Step>) {
    let late = Vec::from_iter(steps.iter().filter_map(|step| match step.work.clone() {
        Work::Occlusion(_) => Some(Work::Occlusion(Phase::Late)),
        Work::Draws { view, list, draws, phase: Some(_) } => {
            Some(Work::Draws { view, list, draws, phase: Some(Phase::Late) })
        }
        _ => None,
    }));
    steps.extend(late.into_iter().map(step));
}

fn step(work: Work) -> Step {
    Step { work, clears_color: false, clears_depth: false, resolves: false }
}

/// The last step so far draws colour.
fn resolve(steps: &mut [Step], wishes: Wishes) {
    steps.last_mut().expect("the sky is there if nothing else is").resolves = wishes.multisampled;
}

/// How many of a list's draws are shown.
fn drawn_count(lists: &ViewLists, view: usize, list: usize, stop_after: Option<DrawRef>) -> usize {
    let all = lists.lists[list].draws.len();
    let Some(stop) = stop_after.filter(|stop| stop.view == view && stop.list <= list) else { return all };
    match (stop.list == list, lists.lists[stop.list].pass, lists.lists[list].pass) {
        (true, ..) => all.min(stop.draw + 1),
        (_, Pass::Shadow, Pass::Depth | Pass::Base | Pass::Translucent) => all,
        _ => 0,
    }
}
