//! The options for trying advice, which `report` and `render` share.

use super::{Failure, output::warn};
use crate::{
    app::Stage,
    report::advice::{AdviceId, Exclusions},
};

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Advice")]
pub struct WhatIf {
    /// Applies a piece of advice first, in memory; repeatable, in order
    #[arg(long, value_name = "ADVICE_ID")]
    apply: Vec<AdviceId>,
    /// Keeps advice away from a node and all under it: its number, or a name in which * stands for any text; repeatable
    #[arg(long, value_name = "NODE")]
    exclude: Vec<String>,
    /// Lets `join` take nodes that have extras, which a game may move
    #[arg(long)]
    join_extras: bool,
}

impl WhatIf {
    pub fn exclusions(&self) -> Exclusions {
        Exclusions { patterns: self.exclude.clone(), join_extras: self.join_extras }
    }

    /// The cameras stay where they were placed for the scene as it was.
    pub fn applied_to(&self, stage: Stage) -> Result<Stage, Failure> {
        let names_nothing =
            |pattern: &&String| stage.world.levels().all(|level| level.asset.nodes_like(pattern).next().is_none());
        let unmatched = self.exclude.iter().filter(names_nothing);
        warn(unmatched.map(|pattern| format!("--exclude {pattern:?} names no node")));
        if self.apply.is_empty() {
            return Ok(stage);
        }
        let (original, exclusions) = (stage.snapshot(), self.exclusions());
        let mut mended = original.clone();
        drop(stage);
        for &id in &self.apply {
            match mended.with_advice(id, &exclusions) {
                Some(next) => mended = next,
                None if original.with_advice(id, &exclusions).is_some() => {
                    warn([format!("the advice before {id} left it nothing to change")]);
                }
                None => {
                    let message =
                        format!("{id} finds nothing to change in this scene; `report` lists the advice for it");
                    return Err(Failure::bad_input(message));
                }
            }
        }
        Ok(mended.stage())
    }
}
