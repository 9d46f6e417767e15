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
    let stage = |file: PathBuf| {
        let stage = options.stage(std::slice::from_ref(&file))?;
        warn(stage.world.warnings().iter().map(|warning| format!("{}: {warning}", file.display())));
        Ok::<_, Failure>((stage, FrameCounter::default()))
    };
    let ((mut old, mut old_counter), (mut new, mut new_counter)) = (stage(old)?, stage(new)?);
    let (clock, mut frames) = (options.clock(&old, 1), <[Frame; 2]>::default());
    for seconds in (0..clock.frames).map(|frame| clock.seconds_at(frame)) {
        let old_input = old.input_at(seconds);
        let new_input = FrameInput { views: old_input.views.clone(), ..new.input_at(seconds) };
        frames = [old_counter.run(old_input), new_counter.run(new_input)];
    }
    print_result(&Diff::new(&frames[0], &frames[1]), json)
}
