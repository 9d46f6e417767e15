//! The command line: its arguments, and a file for each subcommand.

mod bench;
mod completions;
mod diff;
mod failure;
mod options;
mod output;
mod render;
mod report;
mod staging;
mod what_if;
mod window;

use std::{process::ExitCode, time::Instant};

use clap::{CommandFactory, Parser};
use failure::Failure;
use options::Options;
use what_if::WhatIf;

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

/// # Safety
///
/// No other thread may be running, as it can set an environment variable.
pub unsafe fn main() -> ExitCode {
    let started = Instant::now();
    env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("off")).init();
    let result = match Arguments::try_parse() {
        Ok(arguments) => {
            if matches!(arguments.command, Some(Command::Render(_) | Command::Bench(_))) {
                // SAFETY: the caller has no other thread, and none has been started here.
                unsafe { hush_wayland() };
            }
            run(arguments, started)
        }
        Err(bad_usage) if bad_usage.use_stderr() => bad_usage.exit(),
        Err(help) => output::print(|_| help.print()),
    };
    let Err(Failure { status, message }) = result else { return ExitCode::SUCCESS };
    output::tell("error", &message);
    ExitCode::from(status)
}

fn run(Arguments { command, window }: Arguments, started: Instant) -> Result<(), Failure> {
    match command {
        Some(Command::Report(arguments)) => report::run(arguments),
        Some(Command::Render(arguments)) => render::run(arguments),
        Some(Command::Diff(arguments)) => diff::run(arguments),
        Some(Command::Bench(arguments)) => bench::run(arguments, started),
        Some(Command::Completions(arguments)) => completions::run(arguments, Arguments::command()),
        None => window::run(window),
    }
}

/// Mesa looks for a Wayland display even when drawing offscreen. Without this variable, as on a build server,
/// libwayland then prints an "error:" line; with one that leads to no socket, it gives up silently.
///
/// # Safety
///
/// No other thread may be running.
unsafe fn hush_wayland() {
    const VARIABLE: &str = "XDG_RUNTIME_DIR";
    if cfg!(target_os = "linux") && std::env::var_os(VARIABLE).is_none() {
        // SAFETY: as above.
        unsafe { std::env::set_var(VARIABLE, "/dev/null") };
    }
}
