//! `drawscope` with no subcommand: the window.

use std::path::PathBuf;

use super::{Failure, Options};
use crate::app::window::{self, Launch};

#[derive(Debug, clap::Args)]
#[group(skip)]
pub struct Arguments {
    /// A .gltf or .glb file to open, in place of the showcase; any more are streamed levels
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    options: Options,
}

pub fn run(Arguments { files, options }: Arguments) -> Result<(), Failure> {
    let (setup, arrangement) = (options.read_setup()?, options.arrangement());
    let sources = options.sources(&files, setup.as_ref())?;
    Ok(window::run(Launch {
        sources,
        setup,
        views: arrangement.views,
        placing: arrangement.placing,
        limits: options.limits(),
        size: options.size,
        shaders: options.shaders.clone().zip(options.load_shaders()?),
        adjust: Some(Box::new(move |stage| options.adjust(stage).map_err(|failure| failure.message))),
    })?)
}
