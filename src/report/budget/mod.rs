//! Limits on what a frame may cost, and how a frame stands against them.

mod file;
mod spot;
mod verdict;

pub use file::{BudgetError, STARTERS};
use serde::Serialize;
pub use spot::{Spot, worst_spot};
pub use verdict::{Check, Verdict, Watch};

use crate::visibility::Counters;

/// A figure that can be limited.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::IntoStaticStr, strum::VariantArray)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Measure {
    Draws,
    Rebuilt,
    StateChanges,
    Triangles,
}

impl Measure {
    pub fn of(self, counters: &Counters) -> u64 {
        match self {
            Self::Draws => counters.draws.into(),
            Self::Rebuilt => counters.rebuilt.into(),
            Self::StateChanges => counters.state_changes.into(),
            Self::Triangles => counters.triangles,
        }
    }

    /// In the singular.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Draws => "draw",
            Self::Rebuilt => "rebuild",
            Self::StateChanges => "state change",
            Self::Triangles => "triangle",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::IntoStaticStr, strum::VariantArray)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Scope {
    /// Each view, over all its passes.
    View,
    /// All views together.
    Total,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Limit {
    pub scope: Scope,
    pub measure: Measure,
    /// The highest value that is within budget.
    #[serde(rename = "limit")]
    pub most: u64,
}

impl Limit {
    /// How much of the limit a value uses; over 1 is over budget.
    pub fn share(&self, value: u64) -> f64 {
        // The half keeps a limit of zero comparable with others.
        value as f64 / (self.most as f64).max(0.5)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Budget {
    /// Its file, or which rule of thumb it is.
    pub name: String,
    pub starter: Option<&'static str>,
    pub limits: Vec<Limit>,
}
