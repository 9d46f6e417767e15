//! `drawscope report`: the inspector's numbers, with no GPU and no display.

use std::{io::Write, path::PathBuf};

use super::{Failure, Options, print, print_json};
use crate::report::Report;

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// A .gltf or .glb file; any more are streamed levels
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Prints JSON, with every row, in place of tables
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: Options,
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let mut stage = arguments.options.stage(&arguments.files)?;
    let mut warnings = stage.world.warnings();
    let frames = stage.count(arguments.options.clock(1)).inspect(|frame| warnings.extend_from_slice(&frame.stale));
    let frame = frames.last().expect("there is at least one frame");
    let report = Report { frame: &frame, warnings: &warnings };
    if arguments.json { print_json(&report) } else { print(|out| write!(out, "{report}")) }
}
