//! Lays a frame out as render passes, in order. It needs no device.

use std::ops::Range;

use super::DrawRef;
use crate::{
    draw::{Features, Pass},
    visibility::ViewLists,
};

/// With `parallel` on, a longer list is recorded in pieces of this many draws.
const PIECE_DRAWS: usize = 16_384;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Work {
    Draws {
        view: usize,
        list: usize,
        draws: Range<u32>,
    },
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

#[derive(Clone, Copy, Debug)]
pub(super) struct Wishes {
    pub parallel: bool,
    pub draws_sky: bool,
    pub multisampled: bool,
    pub lit: bool,
    pub outline: bool,
    pub stop_after: Option<DrawRef>,
}

pub(super) fn schedule(views: &[ViewLists], wishes: Wishes) -> Vec<Step> {
    let step = |work| Step { work, clears_color: false, clears_depth: false, resolves: false };
    let mut steps = Vec::new();
    let (mut has_color, mut has_depth) = (false, false);
    for pass in Pass::ALL {
        if pass == Pass::Translucent {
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
                    let work = Work::Draws { view, list, draws: start as u32..count.min(start + piece) as u32 };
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
    steps.push(step(Work::Tonemap));
    steps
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
