//! Reads the files that the options name, and makes a stage of them.

use std::{path::PathBuf, sync::Arc};

use rayon::prelude::*;

use super::{Failure, Options, output::warn};
use crate::{
    app::{Source, Stage},
    config::{Setup, SetupError},
    gpu::Shaders,
    import::Progress,
    world::{Edit, Sky},
};

impl Options {
    pub fn load_shaders(&self) -> Result<Option<Arc<Shaders>>, Failure> {
        Ok(self.shaders.as_deref().map(Shaders::from_folder).transpose()?.map(Arc::new))
    }

    /// Without its sky if `--sky` replaces that, so that it need not exist.
    pub fn read_setup(&self) -> Result<Option<Setup>, Failure> {
        let setup = self.setup.as_deref().map(Setup::read).transpose()?;
        Ok(setup.map(|setup| Setup { sky: setup.sky.filter(|_| self.sky.is_none()), ..setup }))
    }

    /// The files, or else the setup's levels.
    pub fn sources(&self, files: &[PathBuf], setup: Option<&Setup>) -> Result<Vec<Source>, Failure> {
        let Some((path, setup)) = self.setup.as_ref().zip(setup).filter(|_| files.is_empty()) else {
            return Ok(files.iter().cloned().map(Source::File).collect());
        };
        let sources = match &setup.levels[..] {
            [] => Err("it names no level, so a FILE is needed".into()),
            levels => levels.iter().map(Source::of).collect(),
        };
        Ok(sources.map_err(|cause| SetupError { path: path.clone(), cause })?)
    }

    /// The files as levels, arranged as the setup and then the options say.
    pub fn stage(&self, files: &[PathBuf]) -> Result<Stage, Failure> {
        let setup = self.read_setup()?;
        let sources = self.sources(files, setup.as_ref())?;
        // All are read before any error is taken, so that it is always that of the first bad file.
        let assets: Vec<_> =
            sources.par_iter().map(|source| source.load(self.limits(), &Progress::default())).collect();
        let assets = assets.into_iter().collect::<Result<Vec<_>, _>>()?;
        let mut stage = Stage { size: self.size.unwrap_or_default(), ..Stage::of(assets) };
        if let Some(setup) = setup {
            if let Some(path) = &setup.sky {
                stage.world.edit(Edit::Sky(Sky::load(path)?));
            }
            warn(stage.apply_setup(&setup));
        }
        self.adjust(&mut stage)?;
        Ok(stage)
    }

    /// Lays the options over a stage.
    pub fn adjust(&self, stage: &mut Stage) -> Result<(), Failure> {
        let (mut arrangement, persistent) = (self.arrangement(), stage.world.levels().next());
        let could_play =
            persistent.is_some_and(|level| level.animation().is_none() && !level.asset.animations.is_empty());
        if self.time.is_some() && could_play {
            arrangement.animation.get_or_insert_with(|| "0".into());
        }
        (stage.look, stage.switches) = (self.look(stage.look), self.switches(stage.switches));
        if let Some(path) = &self.sky {
            stage.world.edit(Edit::Sky(Sky::load(path)?));
        }
        stage.arrange(&arrangement)?;
        if let Some(seconds) = self.time {
            stage.world.set_time(seconds);
        }
        Ok(())
    }
}
