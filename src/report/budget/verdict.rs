//! Holds frames to a budget, and says what is to blame for the worst.

use std::fmt;

use serde::Serialize;

use super::{Budget, Limit, Scope};
use crate::report::{
    Frame,
    diagnosis::{self, Diagnoser, DrawCause, LevelNode, Share},
    table::TextTable,
    words::{counted, grouped, listed, printable, shortened, wrapped},
};

/// One limit, and the worst that was seen of it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Check {
    #[serde(flatten)]
    pub limit: Limit,
    pub value: u64,
    pub over: bool,
    /// The first frame, from 0, that had the value.
    pub frame: u32,
    /// `None` for a total.
    pub view: Option<usize>,
    pub view_name: Option<String>,
}

impl Check {
    pub fn share(&self) -> f64 {
        self.limit.share(self.value)
    }

    /// Such as `draws a view`.
    pub fn label(&self) -> String {
        format!("{}s {}", self.limit.measure.noun(), if self.limit.scope == Scope::View { "a view" } else { "in all" })
    }
}

impl Budget {
    /// How one frame, the `number`th, stands against each limit. Its cost follows the number of views.
    pub fn checks(&self, frame: &Frame, number: u32) -> Vec<Check> {
        let check = |&limit: &Limit| {
            let value_in = |view: &usize| limit.measure.of(&frame.views[*view].total());
            let view = (0..frame.views.len()).rev().max_by_key(value_in).filter(|_| limit.scope == Scope::View);
            let value = view.as_ref().map_or_else(|| limit.measure.of(&frame.total()), value_in);
            let view_name = view.map(|view| frame.views[view].view.name.clone());
            Check { limit, value, over: value > limit.most, frame: number, view, view_name }
        };
        self.limits.iter().map(check).collect()
    }

    /// One frame's tightest check, and the verdict in words. Its cost follows the number of draws.
    pub fn judge(&self, frame: &Frame) -> Option<(Check, String)> {
        let check = tightest(&self.checks(frame, 0))?.clone();
        let text = check.in_words(1, check.causes(frame).first());
        Some((check, text))
    }
}

/// The first of the checks that use most of their limits.
fn tightest(checks: &[Check]) -> Option<&Check> {
    checks.iter().rev().max_by(|a, b| a.share().total_cmp(&b.share()))
}

/// Feed it every frame.
#[derive(Debug)]
pub struct Watch<'a> {
    budget: &'a Budget,
    frames: u32,
    checks: Vec<Check>,
    /// The frame that went furthest, with its tightest check.
    worst: Option<(Frame, Check)>,
}

impl<'a> Watch<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        Self { budget, frames: 0, checks: Vec::new(), worst: None }
    }

    pub fn add(&mut self, frame: &Frame) {
        let checks = self.budget.checks(frame, self.frames);
        let is_worst = |check: &&Check| self.worst.as_ref().is_none_or(|(_, worst)| check.share() > worst.share());
        if let Some(check) = tightest(&checks).filter(is_worst) {
            self.worst = Some((frame.clone(), check.clone()));
        }
        for (place, check) in checks.into_iter().enumerate() {
            match self.checks.get_mut(place) {
                None => self.checks.push(check),
                Some(known) if check.value > known.value => *known = check,
                Some(_) => {}
            }
        }
        self.frames += 1;
    }

    /// `None` before the first frame. Its cost follows what the worst frame saw.
    pub fn verdict(self) -> Option<Verdict> {
        let (frame, worst) = self.worst?;
        let causes = worst.causes(&frame);
        let [nodes, subtrees] =
            Diagnoser::default().dearest(&frame, worst.views(&frame), |cost| worst.limit.measure.of(cost));
        Some(Verdict {
            name: self.budget.name.clone(),
            over: worst.over,
            text: worst.in_words(self.frames, causes.first()),
            checks: self.checks,
            worst,
            causes,
            nodes,
            subtrees,
        })
    }
}

impl Check {
    fn views(&self, frame: &Frame) -> std::ops::Range<usize> {
        self.view.map_or(0..frame.views.len(), |view| view..view + 1)
    }

    /// Of its measure in its views, largest first.
    fn causes(&self, frame: &Frame) -> Vec<Share<DrawCause>> {
        let mut causes = diagnosis::causes(frame, self.views(frame));
        causes.retain(|cause| self.limit.measure.of(&cause.cost) > 0);
        causes.sort_by_key(|cause| std::cmp::Reverse(self.limit.measure.of(&cause.cost)));
        causes
    }

    /// The verdict, if this is the tightest check of `frames` frames.
    fn in_words(&self, frames: u32, cause: Option<&Share<DrawCause>>) -> String {
        let Limit { measure, most, .. } = self.limit;
        let subject = self.view_name.as_deref().map_or("the whole picture".into(), shortened);
        let when = if frames > 1 { format!(" in frame {}", self.frame) } else { String::new() };
        let figures = format!(
            "{subject} has {}{when}, against a limit of {}",
            counted(self.value, measure.noun()),
            grouped(most)
        );
        match cause.filter(|_| self.over) {
            Some(Share { name, cost, .. }) => {
                format!("Over budget: {figures}. Largest cause: {name} ({}).", grouped(measure.of(cost)))
            }
            None => format!("Within budget. Closest: {figures}."),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Verdict {
    /// The budget's.
    pub name: String,
    pub over: bool,
    pub text: String,
    pub checks: Vec<Check>,
    /// The check that uses most of its limit. The rest is of its frame, view and measure, dearest first.
    pub worst: Check,
    pub causes: Vec<Share<DrawCause>>,
    pub nodes: Vec<Share<LevelNode>>,
    pub subtrees: Vec<Share<LevelNode>>,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Budget: {}\n{}", printable(&self.name), wrapped("  ", &self.text))?;
        let mut table = TextTable::new(&["limit", ">allowed", ">worst", ">used", "view", ">frame", ""]);
        for check in &self.checks {
            table.row([
                check.label(),
                grouped(check.limit.most),
                grouped(check.value),
                if check.limit.most == 0 { "-".into() } else { format!("{:.0}%", 100.0 * check.share()) },
                check.view_name.as_deref().map_or("all".into(), shortened),
                check.frame.to_string(),
                if check.over { "OVER" } else { "" }.into(),
            ]);
        }
        write!(f, "{table}")?;
        let measure = self.worst.limit.measure;
        for (what, shares) in [("subtree", &self.subtrees), ("node", &self.nodes)] {
            let share = |share: &Share<_>| format!("{} ({})", shortened(&share.name), grouped(measure.of(&share.cost)));
            if self.over {
                let shares = listed(&Vec::from_iter(shares.iter().map(share)));
                write!(f, "{}", wrapped("  ", &format!("Most {}s, by {what}: {shares}.", measure.noun())))?;
            }
        }
        Ok(())
    }
}
