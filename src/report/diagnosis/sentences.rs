//! The diagnosis in words.

use super::{DrawCause, Share};
use crate::{
    draw::Pass,
    report::{
        Frame,
        words::{counted, grouped, listed},
    },
};

pub(super) fn write(frame: &Frame, by_cause: &[Share<DrawCause>]) -> Vec<String> {
    if by_cause.is_empty() {
        return vec!["Nothing is drawn: no mesh is in sight.".into()];
    }
    let all = [Some(draws(frame)), Some(reasons(frame, by_cause)), Some(rebuilds(frame, by_cause))];
    all.into_iter().chain([merging(frame), dearest_view(frame)]).flatten().collect()
}

fn draws(frame: &Frame) -> String {
    let draws_in = |passes: &[Pass]| -> u32 {
        let lists = frame.views.iter().flat_map(|view| &view.lists);
        lists.filter(|list| passes.contains(&list.pass)).map(|list| list.counters.draws).sum()
    };
    let parts = [
        (draws_in(&[Pass::Base, Pass::Translucent]), "colour"),
        (draws_in(&[Pass::Shadow]), "shadows"),
        (draws_in(&[Pass::Depth]), "the depth prepass"),
    ];
    let parts = parts.iter().filter(|(draws, _)| *draws > 0);
    let parts = Vec::from_iter(parts.map(|(draws, what)| format!("{} for {what}", grouped(*draws))));
    let views = if frame.views.len() > 1 { format!(" over {} views", frame.views.len()) } else { String::new() };
    let split = if parts.len() > 1 { format!(": {}", listed(&parts)) } else { String::new() };
    format!("{} a frame{views}{split}.", counted(frame.total().draws, "draw"))
}

fn reasons(frame: &Frame, by_cause: &[Share<DrawCause>]) -> String {
    let total = u64::from(frame.total().draws);
    let because = |share: &Share<DrawCause>| share.key.map_or("", DrawCause::because);
    let largest = u64::from(by_cause[0].cost.draws);
    if largest * 10 >= total * 9 {
        let subject = match (total, largest == total) {
            (1, _) => return format!("Its cause: {}.", by_cause[0].name),
            (_, true) => "All",
            (_, false) => "Nearly all",
        };
        return format!("{subject} are there because {}.", because(&by_cause[0]));
    }
    let [first, second] = [0, 1].map(|rank| (by_cause[rank].cost.draws, because(&by_cause[rank])));
    let verb = if first.0 == 1 { "is" } else { "are" };
    format!("{} {verb} there because {}, and {} because {}.", grouped(first.0), first.1, grouped(second.0), second.1)
}

fn rebuilds(frame: &Frame, by_cause: &[Share<DrawCause>]) -> String {
    let mut causes = Vec::from_iter(by_cause.iter().filter(|share| share.cost.rebuilt > 0));
    causes.sort_by_key(|share| std::cmp::Reverse(share.cost.rebuilt));
    let count = counted(frame.total().rebuilt, "rebuild");
    match causes[..] {
        [] => "Nothing is rebuilt: every command comes from the cache.".into(),
        [only] => format!("{count} a frame, because {}.", only.key.map_or("", DrawCause::because)),
        _ => {
            let parts = causes.iter().map(|share| format!("{} ({})", share.name, grouped(share.cost.rebuilt)));
            format!("{count} a frame: {}.", listed(&Vec::from_iter(parts)))
        }
    }
}

fn merging(frame: &Frame) -> Option<String> {
    let total = frame.total();
    let commands = total.reused + total.rebuilt;
    (commands > total.draws).then(|| format!("Without merging there would be {}.", counted(commands, "draw")))
}

/// Only where one stands out.
fn dearest_view(frame: &Frame) -> Option<String> {
    let dearest = frame.views.iter().rev().max_by_key(|view| view.total().draws)?;
    let (draws, mean) = (dearest.total().draws, f64::from(frame.total().draws) / frame.views.len() as f64);
    (f64::from(draws) > 1.1 * mean).then(|| format!("{} costs most: {}.", dearest.view.name, counted(draws, "draw")))
}
