//! Advice: what it finds, what it leaves alone, and that its predictions hold.

mod commands;
mod restraint;
mod rules;

use std::sync::Arc;

use drawscope::{
    app::{Stage, examples::EXAMPLES},
    config::Placing,
    import::{Asset, Progress},
    report::{
        Cost,
        advice::{Advice, Exclusions},
    },
};

pub fn stage_of(asset: Asset, views: usize) -> Stage {
    let mut stage = Stage::of([Arc::new(asset)]);
    stage.views = stage.world.place_views(Placing::File, views, stage.size);
    stage
}

pub fn example(file_name: &str) -> Asset {
    EXAMPLES.iter().find(|example| example.file_name == file_name).unwrap().import(&Progress::default()).unwrap()
}

fn advice_for(stage: &Stage, exclusions: &Exclusions) -> Vec<Advice> {
    let snapshot = stage.snapshot();
    snapshot.advise(exclusions, Cost::of(&snapshot.frame()))
}

fn ids(advice: &[Advice]) -> Vec<String> {
    advice.iter().map(|advice| advice.id.to_string()).collect()
}
