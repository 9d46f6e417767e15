//! The world with its views and settings: all that the user has arranged, on the main thread.

use std::{sync::Arc, time::Duration};

use crate::{
    base::timed,
    config::{Camera, Lighting, Look, MAX_VIEWS, Size, Switches, ViewSetup},
    import::Asset,
    report::FrameInput,
    visibility::View,
    world::World,
};

#[derive(Debug, Default)]
pub struct Stage {
    pub world: World,
    /// At most [`MAX_VIEWS`].
    pub views: Vec<ViewSetup>,
    /// By view, the camera that culling is frozen at.
    pub frozen: [Option<Camera>; MAX_VIEWS],
    pub switches: Switches,
    pub look: Look,
    /// Of all views together.
    pub size: Size,
}

impl Stage {
    /// With the first file as the persistent level and the rest streamed, and no views yet.
    pub fn of(assets: impl IntoIterator<Item = Arc<Asset>>) -> Self {
        let mut stage = Self::default();
        assets.into_iter().for_each(|asset| _ = stage.world.add_level(asset));
        stage
    }

    /// Whether a path names a level's file, one of that file's buffers or textures, or the sky.
    pub fn is_made_from(&self, path: &std::path::Path) -> bool {
        let Ok(target) = path.canonicalize() else { return false };
        let assets = self.world.levels().map(|level| &level.asset);
        let files = assets.flat_map(|asset| asset.dependencies.iter().chain([&asset.path]));
        let mut inputs = files.map(AsRef::as_ref).chain(self.world.sky().path());
        inputs.any(|input| input.canonicalize().is_ok_and(|input| input == target))
    }

    /// The views with their cameras as they are now.
    pub fn placed_views(&self) -> Vec<View> {
        let viewports = self.size.split(self.views.len());
        let view = |((setup, viewport), frozen): ((&ViewSetup, _), _)| View {
            name: setup.name.clone(),
            camera: self.world.camera(&setup.camera),
            frozen,
            viewport,
            shadows: setup.shadows,
            lod_bias: setup.lod_bias,
        };
        self.views.iter().zip(viewports).zip(self.frozen).map(view).collect()
    }

    /// Moves the world to a time, and takes all that the render side needs for that frame. Every input must be run.
    pub fn input_at(&mut self, seconds: f64) -> FrameInput {
        let mut animate = Duration::ZERO;
        let changes = timed(&mut animate, || {
            self.world.set_time(seconds);
            self.world.take_changes()
        });
        let shadows = self.switches.shadows && self.look.lighting == Lighting::Scene;
        FrameInput {
            changes,
            views: self.placed_views(),
            switches: Switches { shadows, ..self.switches },
            animate,
            probe: None,
        }
    }
}
