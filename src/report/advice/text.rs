//! Advice in words.

use std::fmt;

use super::Advice;
use crate::{
    import::{Asset, NodeIndex},
    report::words::{grouped, listed, shortened, wrapped},
};

const MOST_NAMES: usize = 3;

/// `Barrel.001, Barrel.002, Barrel.003 and 9 more`.
pub(super) fn names(asset: &Asset, nodes: &[NodeIndex]) -> String {
    let mut names = Vec::from_iter(nodes.iter().take(MOST_NAMES).map(|node| shortened(&asset.node_label(*node))));
    names.extend((nodes.len() > MOST_NAMES).then(|| format!("{} more", grouped((nodes.len() - MOST_NAMES) as u64))));
    listed(&names)
}

impl Advice {
    /// All that there is to say after [`Self::text`], each under a label.
    pub fn notes(&self) -> Vec<(&'static str, String)> {
        let overlaps = Vec::from_iter(self.overlaps.iter().map(ToString::to_string));
        let notes = [
            ("Saves", self.saves.gains()),
            ("Costs", self.saves.losses()),
            ("Picture", Some(self.picture.map_or("Kept.".into(), |how| format!("Changes. {how}")))),
            ("Mend", Some(self.mend.into())),
            ("Overlaps", (!overlaps.is_empty()).then(|| listed(&overlaps))),
        ];
        notes.into_iter().filter_map(|(label, note)| Some((label, note?))).collect()
    }
}

/// A section of the text report.
pub struct AdviceList<'a>(pub &'a [Advice]);

impl fmt::Display for AdviceList<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.is_empty() {
            return writeln!(f, "Advice\n  None: nothing that Drawscope looks for would save anything.");
        }
        writeln!(f, "Advice, best first")?;
        for (advice, rank) in self.0.iter().zip(1..) {
            writeln!(f, "{}{rank:3}. {}  [--apply {}]", if rank > 1 { "\n" } else { "" }, advice.title, advice.id)?;
            write!(f, "{}", wrapped("     ", &advice.text))?;
            for (label, note) in advice.notes() {
                write!(f, "{}", wrapped(&format!("     {label:9}"), &note))?;
            }
        }
        Ok(())
    }
}
