//! How a newly opened scene is to be shown, whichever way in it came by.

use glam::DVec3;

use super::Stage;
use crate::{
    config::{CameraSource, Lens, MAX_VIEWS, Placing},
    import::Asset,
    world::LevelId,
};

#[derive(Clone, Debug, Default)]
pub struct Arrangement {
    /// `None` keeps the stage's views, or makes one.
    pub views: Option<usize>,
    /// `None` keeps the stage's cameras, or orbits.
    pub placing: Option<Placing>,
    /// Each replaces that part of the first view's camera.
    pub eye: Option<DVec3>,
    pub target: Option<DVec3>,
    pub fov_y_degrees: Option<f32>,
    /// Each is of the persistent level, by index or by name.
    pub scene: Option<String>,
    pub variant: Option<String>,
    /// Streamed levels play it too, if they have it.
    pub animation: Option<String>,
}

#[derive(Debug, thiserror::Error)]
#[error("{file} has no {kind} {wanted:?}; {}", if available.is_empty() { "it has none".into() } else { format!("it has: {}", available.join(", ")) })]
pub struct NoSuchPart {
    file: String,
    kind: &'static str,
    wanted: String,
    available: Vec<String>,
}

/// Finds a part by its index, or else by its name.
fn find<'a>(
    asset: &Asset,
    kind: &'static str,
    wanted: &str,
    names: impl Iterator<Item = &'a String>,
) -> Result<usize, NoSuchPart> {
    let names = Vec::from_iter(names);
    let by_index = wanted.parse().ok().filter(|index| *index < names.len());
    by_index.or_else(|| names.iter().position(|name| *name == wanted)).ok_or_else(|| NoSuchPart {
        file: asset.path.display().to_string(),
        kind,
        wanted: wanted.into(),
        available: names.iter().enumerate().take(20).map(|(index, name)| format!("{index} {name:?}")).collect(),
    })
}

impl Stage {
    pub fn arrange(&mut self, wanted: &Arrangement) -> Result<(), NoSuchPart> {
        self.choose_parts(wanted)?;
        let count = wanted.views.unwrap_or(self.views.len()).clamp(1, MAX_VIEWS);
        if wanted.placing.is_some() {
            self.views.clear();
        }
        if self.views.len() < count {
            let placed = self.world.place_views(wanted.placing.unwrap_or_default(), count, self.size);
            self.views.extend(placed.into_iter().skip(self.views.len()));
        }
        self.views.truncate(count);

        if wanted.eye.is_some() || wanted.target.is_some() || wanted.fov_y_degrees.is_some() {
            let mut camera = self.world.take_over(&self.views[0].camera);
            (camera.eye, camera.target) = (wanted.eye.unwrap_or(camera.eye), wanted.target.unwrap_or(camera.target));
            camera.lens = wanted
                .fov_y_degrees
                .map_or(camera.lens, |degrees| Lens::Perspective { fov_y_radians: degrees.to_radians() });
            (self.views[0].name, self.views[0].camera) = ("View 1".into(), CameraSource::Free(camera));
        }
        Ok(())
    }

    fn choose_parts(&mut self, wanted: &Arrangement) -> Result<(), NoSuchPart> {
        for (id, asset) in Vec::from_iter(self.world.levels().map(|level| (level.id, level.asset.clone()))) {
            let is_persistent = id == LevelId::PERSISTENT;
            if let Some(scene) = wanted.scene.as_ref().filter(|_| is_persistent) {
                let scene = find(&asset, "scene", scene, asset.scenes.iter().map(|scene| &scene.name))?;
                self.world.replace_level(id, asset.clone(), scene);
            }
            if let Some(variant) = wanted.variant.as_ref().filter(|_| is_persistent) {
                self.world.set_variant(id, Some(find(&asset, "variant", variant, asset.variants.iter())? as u32));
            }
            match wanted
                .animation
                .as_ref()
                .map(|name| find(&asset, "animation", name, asset.animations.iter().map(|animation| &animation.name)))
            {
                Some(Ok(animation)) => self.world.set_animation(id, Some(animation)),
                Some(Err(error)) if is_persistent => return Err(error),
                Some(Err(_)) | None => {}
            }
        }
        Ok(())
    }
}
