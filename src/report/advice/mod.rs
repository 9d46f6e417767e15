//! What to change, best first.
//!
//! A piece of advice is a function from an asset to a mended asset, which depends on no camera. Its saving is measured
//! by running the pipeline on the result, so the prediction is what applying it gives.

mod draft;
mod exclusions;
mod fixes;
mod rules;
mod survey;
mod text;
mod weld;

use std::{cmp::Reverse, str::FromStr, sync::Arc};

pub use exclusions::Exclusions;
use rayon::prelude::*;
pub use rules::{RULES, Rule};
use serde::Serialize;
pub use text::AdviceList;

use self::{draft::Draft, survey::Survey};
use super::{Cost, Savings};
use crate::{
    config::Switches,
    import::{Asset, NodeIndex},
    world::{LevelId, LevelSnapshot},
};

/// Above this many nodes, pieces of advice are measured one at a time, as each holds a whole scene in memory.
const MOST_NODES_IN_PARALLEL: usize = 250_000;

/// A rule's name, such as `join`; for a streamed level, with its number: `join@1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AdviceId {
    rule: usize,
    pub level: LevelId,
}

impl AdviceId {
    pub fn rule(self) -> &'static Rule {
        &RULES[self.rule]
    }
}

impl std::fmt::Display for AdviceId {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.rule().name)?;
        if self.level == LevelId::PERSISTENT { Ok(()) } else { write!(f, "@{}", self.level) }
    }
}

impl Serialize for AdviceId {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl FromStr for AdviceId {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, level) = text.split_once('@').unwrap_or((text, "0"));
        let nearest = (0..RULES.len()).min_by_key(|rule| strsim::levenshtein(RULES[*rule].name, name)).unwrap_or(0);
        match level.parse() {
            Ok(level) if RULES[nearest].name == name => Ok(Self { rule: nearest, level: LevelId(level) }),
            _ => Err(format!("there is no such advice; did you mean {:?}?", RULES[nearest].name)),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Advice {
    pub id: AdviceId,
    pub title: &'static str,
    /// What is wrong, with the first few names.
    pub text: String,
    pub mend: &'static str,
    pub keeps_picture: bool,
    /// How the picture changes, if it does.
    pub picture: Option<&'static str>,
    pub level: LevelId,
    /// Those that it changes, in rising order.
    pub nodes: Vec<NodeIndex>,
    pub saves: Savings,
    /// Other advice that changes some of the same nodes, so that the savings may not add up.
    pub overlaps: Vec<AdviceId>,
}

/// `before` is the cost of the levels as they are, and `measure` gives it with one level's asset replaced.
pub fn advise(
    levels: &[LevelSnapshot],
    switches: &Switches,
    exclusions: &Exclusions,
    before: Cost,
    measure: impl Fn(LevelId, Arc<Asset>) -> Cost + Sync,
) -> Vec<Advice> {
    let is_large = levels.iter().map(|level| level.asset.nodes.len()).sum::<usize>() > MOST_NODES_IN_PARALLEL;
    let mut all = Vec::new();
    for level in levels.iter().filter(|level| !level.hidden) {
        let survey = Survey::new(level, switches, exclusions);
        let try_rule = |(index, rule): (usize, &'static Rule)| {
            let mut draft = Draft::new(&survey);
            let problem = (rule.fix)(&mut draft)?;
            let (asset, nodes) = draft.finish()?;
            let saves = Savings::between(before, measure(level.id, asset));
            (rule.is_worthwhile)(&saves, &before.counters).then(|| Advice {
                id: AdviceId { rule: index, level: level.id },
                title: rule.title,
                text: format!("{problem} ({}).", text::names(&level.asset, &nodes)),
                mend: rule.mend,
                keeps_picture: rule.picture.is_none(),
                picture: rule.picture,
                level: level.id,
                nodes,
                saves,
                overlaps: Vec::new(),
            })
        };
        let rules_a_job = if is_large { RULES.len() } else { 1 };
        all.par_extend(RULES.par_iter().enumerate().with_min_len(rules_a_job).filter_map(try_rule));
    }
    all.sort_by_key(|Advice { saves, .. }| {
        Reverse((saves.draws + saves.rebuilt, saves.triangles, saves.state_changes))
    });
    for index in 0..all.len() {
        let own = &all[index];
        let overlaps = |other: &&Advice| {
            let is_rival = other.id != own.id && other.level == own.level;
            is_rival && other.nodes.iter().any(|node| own.nodes.binary_search(node).is_ok())
        };
        all[index].overlaps = all.iter().filter(overlaps).map(|other| other.id).collect();
    }
    all
}

/// The level's asset with one rule applied; `None` if the rule finds nothing to change.
pub fn mended(level: &LevelSnapshot, rule: &Rule, switches: &Switches, exclusions: &Exclusions) -> Option<Arc<Asset>> {
    let survey = Survey::new(level, switches, exclusions);
    let mut draft = Draft::new(&survey);
    (rule.fix)(&mut draft)?;
    Some(draft.finish()?.0)
}
