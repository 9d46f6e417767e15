//! Where a command's output goes: results to stdout, and all else to stderr.

use std::{
    fmt::Display,
    io::{self, BufWriter, Write},
    path::Path,
};

use serde::Serialize;

use super::Failure;
use crate::{app::Stage, report::words::printable};

pub fn tell(kind: &str, message: &str) {
    let lines = Vec::from_iter(message.lines().map(printable));
    // With stderr closed there is nowhere left to complain.
    let _ = writeln!(io::stderr(), "{kind}: {}", lines.join("\n  "));
}

pub fn warn(warnings: impl IntoIterator<Item = String>) {
    warnings.into_iter().for_each(|warning| tell("warning", &warning));
}

pub fn print(write: impl FnOnce(&mut BufWriter<io::Stdout>) -> io::Result<()>) -> Result<(), Failure> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout());
    write(&mut out)
        .and_then(|()| out.flush())
        .map_err(|cause| Failure::bad_input(format!("cannot write the output: {cause}")))
}

pub fn print_result(result: &(impl Display + Serialize), as_json: bool) -> Result<(), Failure> {
    print(|out| {
        if !as_json {
            return write!(out, "{result}");
        }
        serde_json::to_writer(&mut *out, result)?;
        writeln!(out)
    })
}

/// A picture must not replace the file that it shows, or one of that file's textures.
pub fn refuse_overwriting(picture: &Path, stage: &Stage) -> Result<(), Failure> {
    if !stage.is_made_from(picture) {
        return Ok(());
    }
    Err(Failure::bad_input(format!("{} is part of the scene; choose another name for the picture", picture.display())))
}
