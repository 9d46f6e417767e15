//! `drawscope completions`: a shell's script for completing subcommands and options.

use std::io::Write;

use clap_complete::Shell;

use super::{Failure, output::print};

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// The shell that will read the script
    shell: Shell,
}

pub fn run(Arguments { shell }: Arguments, mut program: clap::Command) -> Result<(), Failure> {
    let mut script = Vec::new();
    // It panics where it cannot write, so it is not given stdout.
    clap_complete::generate(shell, &mut program, env!("CARGO_PKG_NAME"), &mut script);
    print(|out| out.write_all(&script))
}
