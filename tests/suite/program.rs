//! Runs the program as a user would, with no display.

use std::{path::Path, process::Command};

use serde_json::Value;

#[derive(Debug, PartialEq)]
pub struct Outcome {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code().expect("no signal ends it"), stdout, stderr }
    }

    /// It ended with `status`, printed no result, and said `expected`.
    #[track_caller]
    pub fn assert_fails(&self, status: i32, expected: &str) {
        let is_told = self.stderr.contains("error: ") && self.stderr.contains(expected);
        assert!(self.status == status && self.stdout.is_empty() && is_told, "no {expected:?} in {self:?}");
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {}", self.stderr))
    }
}

/// The program in `folder`, with arguments that are parted by spaces.
pub fn command(folder: impl AsRef<Path>, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_drawscope"));
    command.current_dir(folder).args(arguments.split(' ')).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command
}

pub fn run(folder: impl AsRef<Path>, arguments: &str) -> Outcome {
    Outcome::of(&mut command(&folder, arguments))
}

/// A figure of a JSON report, over all views and passes.
pub fn total(report: &Value, figure: &str) -> i64 {
    let passes =
        report["views"].as_array().unwrap().iter().flat_map(|view| view["passes"].as_object().unwrap().values());
    passes.map(|pass| pass[figure].as_i64().unwrap()).sum()
}
