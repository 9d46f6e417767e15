//! `drawscope render`: one frame, offscreen.

use std::path::PathBuf;

use super::{
    Failure, Options, WhatIf,
    output::{refuse_overwriting, warn},
};
use crate::{
    app::{RenderThread, Rendered, output::save_png},
    gpu::{Device, PictureRequest},
};

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// A .gltf or .glb file; any more are streamed levels
    #[arg(value_name = "FILE", required_unless_present = "setup")]
    files: Vec<PathBuf>,
    /// The picture to write
    #[arg(short, long, value_name = "OUT.png")]
    output: PathBuf,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    what_if: WhatIf,
}

pub fn run(Arguments { files, output, options, what_if }: Arguments) -> Result<(), Failure> {
    let thread = RenderThread::spawn(Device::headless, false, || {});
    let stage = options.stage(&files)?;
    refuse_overwriting(&output, &stage)?;
    let (clock, mut shaders) = (options.clock(&stage, 1), options.load_shaders()?);
    let mut stage = what_if.applied_to(stage)?;
    warn(stage.world.warnings());

    let mut pixels = None;
    let adjust = |frame: u32, request: &mut PictureRequest| {
        (request.shaders, request.capture) = (shaders.take(), frame + 1 == clock.frames)
    };
    stage.play(&thread, clock, adjust, |Rendered { frame, picture }| {
        warn(picture.notes.into_iter().chain(frame.stale));
        pixels = picture.pixels;
    })?;
    Ok(save_png(&output, &pixels.expect("the last frame was captured"))?)
}
