//! The command line: its arguments, and a file for each subcommand.

mod bench;
mod completions;
mod diff;
mod options;
mod render;
mod report;
mod what_if;
mod window;

use std::{
    io::{self, BufWriter, Write},
    path::Path,
    process::ExitCode,
    time::Instant,
};

use clap::{CommandFactory, Parser};
use options::Options;
use what_if::WhatIf;

use crate::{app::Stage, report::table::printable};

const EXAMPLES: &str = "\
Examples:
  drawscope                                       open the showcase
  drawscope level.glb --views 4 --cameras players
  drawscope report level.glb --views 4 --json
  drawscope report level.glb --views 4 --budget console --apply share-geometry
  drawscope diff old.glb new.glb
  drawscope render level.glb -o paths.png --mode path
  drawscope bench level.glb --set cache=off
  source <(drawscope completions bash)

Exit status: 0 done, 1 bad input or no device, 2 bad usage, 3 over budget.";

/// A glTF viewer that shows its mesh drawing pipeline at work: what is cached, what merges, and what each view costs
#[derive(Debug, Parser)]
#[command(version, after_help = EXAMPLES, args_conflicts_with_subcommands = true, max_term_width = 110)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    window: window::Arguments,
}

#[derive(Debug, clap::Subcommand)]
enum Command {
    /// Prints the inspector's numbers; needs no GPU and no display
    Report(report::Arguments),
    /// Draws one frame offscreen
    Render(render::Arguments),
    /// Times frames offscreen
    Bench(bench::Arguments),
    /// Says what changed in cost between two scenes; needs no GPU and no display
    Diff(diff::Arguments),
    /// Prints a script that lets a shell complete subcommands and options
    Completions(completions::Arguments),
}

/// Why a command ends with a status other than 0.
#[derive(Debug)]
struct Failure {
    status: u8,
    message: String,
}

impl Failure {
    fn bad_input(message: String) -> Self {
        Self { status: 1, message }
    }
}

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::bad_input(error.to_string())
    }
}

pub fn main() -> ExitCode {
    let started = Instant::now();
    let arguments = Arguments::parse();
    env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("off")).init();
    let result = match arguments.command {
        Some(Command::Report(arguments)) => report::run(arguments),
        Some(Command::Render(arguments)) => render::run(arguments),
        Some(Command::Diff(arguments)) => diff::run(arguments),
        Some(Command::Bench(arguments)) => bench::run(arguments, started),
        Some(Command::Completions(arguments)) => completions::run(arguments, Arguments::command()),
        None => window::run(arguments.window),
    };
    let Err(Failure { status, message }) = result else { return ExitCode::SUCCESS };
    tell("error", &message);
    ExitCode::from(status)
}

fn tell(kind: &str, message: &str) {
    let lines = Vec::from_iter(message.lines().map(printable));
    // With stderr closed there is nowhere left to complain.
    let _ = writeln!(io::stderr(), "{kind}: {}", lines.join("\n  "));
}

fn warn(warnings: impl IntoIterator<Item = String>) {
    warnings.into_iter().for_each(|warning| tell("warning", &warning));
}

/// Writes a result to stdout.
fn print(write: impl FnOnce(&mut BufWriter<io::StdoutLock>) -> io::Result<()>) -> Result<(), Failure> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    write(&mut out)
        .and_then(|()| out.flush())
        .map_err(|cause| Failure::bad_input(format!("cannot write the output: {cause}")))
}

fn print_json(value: &impl serde::Serialize) -> Result<(), Failure> {
    print(|out| {
        serde_json::to_writer(&mut *out, value)?;
        writeln!(out)
    })
}

/// A picture must not replace the file that it shows, or one of that file's textures.
fn refuse_overwriting(output: &Path, stage: &Stage) -> Result<(), Failure> {
    match stage.is_made_from(output) {
        true => Err(Failure::bad_input(format!(
            "{} is part of the scene; choose another name for the picture",
            output.display()
        ))),
        false => Ok(()),
    }
}
