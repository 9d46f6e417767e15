//! `drawscope bench`: timed frames, offscreen.

use std::{
    io::Write,
    path::PathBuf,
    sync::{Arc, OnceLock},
    time::Instant,
};

use super::{Failure, Options, print, print_json, warn};
use crate::{
    app::{
        RenderThread,
        bench::{Benchmark, bench},
        output::save_png,
    },
    gpu::Device,
    report::table::{TextTable, counted},
};

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// A .gltf or .glb file; any more are streamed levels
    #[arg(value_name = "FILE", required_unless_present = "setup")]
    files: Vec<PathBuf>,
    /// Prints JSON in place of a table
    #[arg(long)]
    json: bool,
    /// Saves the last frame
    #[arg(long, value_name = "OUT.png")]
    shot: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
}

pub fn run(Arguments { files, json, shot, options }: Arguments, started: Instant) -> Result<(), Failure> {
    let adapter = Arc::new(OnceLock::new());
    let name = adapter.clone();
    let thread =
        RenderThread::spawn(move || Device::headless().inspect(|gpu| _ = name.set(gpu.info.name.clone())), true, || {});
    let mut stage = options.stage(&files)?;
    shot.iter().try_for_each(|path| super::refuse_overwriting(path, &stage))?;
    warn(stage.world.warnings());

    let (mut result, last) =
        bench(&mut stage, &thread, options.clock(100), options.load_shaders()?, started, shot.is_some())?;
    result.adapter = adapter.get().cloned().unwrap_or_default();
    shot.zip(last.picture.pixels).map(|(path, pixels)| save_png(&path, &pixels)).transpose()?;
    if json { print_json(&result) } else { print(|out| write!(out, "{}", summary(&result))) }
}

fn summary(result: &Benchmark) -> String {
    let mut table = TextTable::new(&["time", ">ms"]);
    let headline = [
        ("first frame", result.first_frame_ms),
        ("frame, mean", result.frame_ms),
        ("frame, 99th percentile", result.frame_p99_ms),
        ("CPU a frame, all threads", result.cpu_ms),
    ];
    let stages = result.stages_ms.iter().map(|(name, ms)| (format!("stage: {name}"), *ms));
    let passes = result.gpu_ms.iter().map(|(name, ms)| (format!("GPU: {name}"), *ms));
    headline
        .map(|(name, ms)| (name.to_owned(), ms))
        .into_iter()
        .chain(stages)
        .chain(passes)
        .for_each(|(name, ms)| table.row([name, format!("{ms:.3}")]));
    let counts = [
        counted(result.counts.draws, "draw"),
        counted(result.api_calls, "API call"),
        counted(result.counts.rebuilt, "rebuild"),
        counted(result.counts.triangles, "triangle"),
    ];
    let memory = result.peak_rss_mib.map(|mib| format!("Peak memory: {mib:.0} MiB\n")).unwrap_or_default();
    format!(
        "{}: {}, {}\n\n{table}\nLast frame: {}\n{memory}",
        result.adapter,
        counted(result.views as u64, "view"),
        counted(result.frames, "frame"),
        counts.join(", ")
    )
}
