//! `drawscope bench`: timed frames, offscreen.

use std::{
    fmt,
    path::PathBuf,
    sync::{Arc, OnceLock},
    time::Instant,
};

use super::{
    Failure, Options,
    output::{print_result, refuse_overwriting, warn},
};
use crate::{
    app::{
        RenderThread,
        bench::{Benchmark, bench},
        output::save_png,
    },
    gpu::Device,
    report::{table::TextTable, words::counted},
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
    shot.iter().try_for_each(|path| refuse_overwriting(path, &stage))?;
    warn(stage.world.warnings());

    let clock = options.clock(&stage, 100);
    let (mut result, last) = bench(&mut stage, &thread, clock, options.load_shaders()?, started, shot.is_some())?;
    result.adapter = adapter.get().cloned().unwrap_or_default();
    // Neither output is lost because the other cannot be written.
    let saved = shot.zip(last.picture.pixels).map_or(Ok(()), |(path, pixels)| save_png(&path, &pixels));
    print_result(&result, json)?;
    Ok(saved?)
}

impl fmt::Display for Benchmark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut table = TextTable::new(&["time", ">ms"]);
        let headline = [
            ("first frame", self.first_frame_ms),
            ("frame, mean", self.frame_ms),
            ("frame, 99th percentile", self.frame_p99_ms),
            ("CPU a frame, all threads", self.cpu_ms),
        ];
        let stages = self.stages_ms.iter().map(|(name, ms)| (format!("stage: {name}"), *ms));
        let passes = self.gpu_ms.iter().map(|(name, ms)| (format!("GPU: {name}"), *ms));
        headline
            .map(|(name, ms)| (name.to_owned(), ms))
            .into_iter()
            .chain(stages)
            .chain(passes)
            .for_each(|(name, ms)| table.row([name, format!("{ms:.3}")]));
        let counts = [
            counted(self.counts.draws, "draw"),
            counted(self.api_calls, "API call"),
            counted(self.counts.rebuilt, "rebuild"),
            counted(self.counts.triangles, "triangle"),
        ];
        let memory = self.peak_rss_mib.map(|mib| format!("Peak memory: {mib:.0} MiB\n")).unwrap_or_default();
        write!(
            f,
            "{}: {}, {}\n\n{table}\nLast frame: {}\n{memory}",
            self.adapter,
            counted(self.views as u64, "view"),
            counted(self.frames, "frame"),
            counts.join(", ")
        )
    }
}
