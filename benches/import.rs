//! Times the importer: `cargo bench --bench import -- FILE...`
//!
//! Each file is read in a process of its own, so that the peak memory is its alone.

use std::{path::Path, process::Command, time::Instant};

use drawscope::{
    app::bench::peak_rss_mib,
    import::{Limits, Progress, import},
};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let files = Vec::from_iter(std::env::args_os().skip(1).filter(|argument| argument != "--bench"));
    let [file] = &files[..] else {
        for file in &files {
            Command::new(std::env::current_exe()?).arg(file).status()?;
        }
        return Ok(());
    };
    let (before, start) = (peak_rss_mib(), Instant::now());
    let asset = import(Path::new(file), Limits::default(), &Progress::default())?;
    let milliseconds = start.elapsed().as_secs_f64() * 1e3;
    let mebibytes = peak_rss_mib().zip(before).map_or(f64::NAN, |(after, before)| after - before);
    println!("{milliseconds:8.1} ms {mebibytes:7.1} MiB {:8} nodes  {}", asset.nodes.len(), file.display());
    Ok(())
}
