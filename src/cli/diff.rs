//! `drawscope diff`: what changed in cost between two scenes, with no GPU and no display.

use std::path::PathBuf;

use super::{
    Failure, Options,
    output::{print_result, warn},
};
use crate::report::{Frame, FrameCounter, FrameInput, diff::Diff};

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// The earlier .gltf or .glb file. The cameras are placed in this one
    old: PathBuf,
    /// The later one
    new: PathBuf,
    /// Prints JSON, with every row, in place of tables
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: Options,
}

pub fn run(Arguments { old, new, json, options }: Arguments) -> Result<(), Failure> {
    let stage_of = |file: &PathBuf| options.stage(std::slice::from_ref(file));
    let (old_stage, new_stage) = rayon::join(|| stage_of(&old), || stage_of(&new));
    let (mut old_stage, mut new_stage) = (old_stage?, new_stage?);
    for (file, stage) in [(old, &old_stage), (new, &new_stage)] {
        warn(stage.world.warnings().iter().map(|warning| format!("{}: {warning}", file.display())));
    }

    let (mut old_counter, mut new_counter) = (FrameCounter::default(), FrameCounter::default());
    let (clock, mut frames) = (options.clock(&old_stage, 1), <(Frame, Frame)>::default());
    for seconds in (0..clock.frames).map(|frame| clock.seconds_at(frame)) {
        let old_input = old_stage.input_at(seconds);
        let new_input = FrameInput { views: old_input.views.clone(), ..new_stage.input_at(seconds) };
        frames = rayon::join(|| old_counter.run(old_input), || new_counter.run(new_input));
    }
    print_result(&Diff::new(&frames.0, &frames.1), json)
}
