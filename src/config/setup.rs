//! Setups: cameras, switches, overrides and levels in a TOML file, so that a test can be repeated.

use std::{
    collections::BTreeMap,
    ffi::OsStr,
    path::{Path, PathBuf},
};

use glam::{DVec3, Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::{CameraSource, Lens, Look, MAX_VIEWS, Overrides, Switches, ViewSetup, read_regular_file};

/// Paths are whole in memory, and relative to the setup's folder in its file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub struct Setup {
    /// Where animations and particles stand.
    pub seconds: f64,
    /// An `.hdr` file; `None` for the built-in sky.
    pub sky: Option<PathBuf>,
    pub switches: Switches,
    pub look: Look,
    pub views: Vec<ViewSetup>,
    /// The persistent level first.
    pub levels: Vec<LevelSetup>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub struct LevelSetup {
    pub file: Option<PathBuf>,
    /// In place of a file, the title of a built-in example.
    pub example: Option<String>,
    pub scene: Option<usize>,
    pub animation: Option<usize>,
    pub variant: Option<u32>,
    pub hidden: bool,
    /// Those that are not as the file has them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub objects: Vec<ObjectSetup>,
    /// Likewise.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub materials: Vec<MaterialSetup>,
}

/// How a material differs from the file's.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub struct MaterialSetup {
    pub material: u32,
    /// The material's name, by which it is found again if the file's numbering has changed.
    pub name: String,
    /// As glTF writes it.
    pub alpha_mode: Option<String>,
    pub double_sided: Option<bool>,
    /// By names such as `base-color`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub factors: BTreeMap<String, Vec<f32>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub struct ObjectSetup {
    pub node: u32,
    /// The node's name, by which it is found again if the file's numbering has changed.
    pub name: String,
    /// Which of the node's objects: a landscape has one for each section.
    pub section: usize,
    /// Whether it is a duplicate of that object.
    pub is_copy: bool,
    pub hidden: bool,
    pub deleted: bool,
    pub translation: Option<DVec3>,
    pub rotation: Option<Quat>,
    pub scale: Option<Vec3>,
    /// Pairs of a primitive and the material of the file that it has been given.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub materials: Vec<(u32, u32)>,
    pub overrides: Option<Overrides>,
}

#[derive(Debug, thiserror::Error)]
#[error("cannot use the setup {}: {cause}", path.display())]
pub struct SetupError {
    pub path: PathBuf,
    pub cause: String,
}

impl Setup {
    pub const VERSION: i64 = 1;

    pub fn read(path: &Path) -> Result<Self, SetupError> {
        let read = || -> Result<Self, Box<dyn std::error::Error>> {
            let mut setup = Self::parse(&encoding_rs::UTF_8.decode(&read_regular_file(path)?).0)?;
            let folder = path.parent().unwrap_or(Path::new(""));
            setup.paths().for_each(|path| *path = folder.join(&*path));
            Ok(setup)
        };
        read().map_err(|cause| SetupError { path: path.into(), cause: cause.to_string().trim_end().into() })
    }

    fn parse(text: &str) -> Result<Self, Box<dyn std::error::Error>> {
        let mut table: toml::Table = text.parse()?;
        match table.remove("version").and_then(|version| version.as_integer()) {
            Some(Self::VERSION) => {}
            Some(other) => {
                return Err(format!(
                    "its format is version {other}, and this Drawscope reads version {}",
                    Self::VERSION
                )
                .into());
            }
            None => return Err("it has no `version`. Write one with File > Save Setup".into()),
        }
        let setup: Self = table.try_into()?;
        setup.check()?;
        Ok(setup)
    }

    fn check(&self) -> Result<(), String> {
        if self.views.len() > MAX_VIEWS {
            return Err(format!("it has {} views, and {MAX_VIEWS} is the most", self.views.len()));
        }
        if let Some(view) = self.views.iter().find(|view| !is_sound_view(view)) {
            return Err(format!(
                "the view {:?} needs finite numbers, an eye apart from its target, and a lens that is open",
                view.name
            ));
        }
        let is_distance = |metres: Option<f32>| metres.is_none_or(|metres| metres > 0.0);
        if !(self.seconds.is_finite() && self.look.exposure_stops.abs() <= 64.0 && is_distance(self.look.fog_metres)) {
            return Err("its time, exposure or fog is out of range".into());
        }
        let is_sound = |object: &ObjectSetup| {
            object.translation.is_none_or(DVec3::is_finite)
                && object.scale.is_none_or(Vec3::is_finite)
                && object.rotation.is_none_or(Quat::is_normalized)
                && is_distance(object.overrides.and_then(|overrides| overrides.cull_distance))
        };
        match self.levels.iter().flat_map(|level| &level.objects).find(|object| !is_sound(object)) {
            Some(object) => {
                Err(format!("node {} has a transform or a cull distance that is out of range", object.node))
            }
            None => Ok(()),
        }
    }

    /// The text of a file in `folder`. It fails on a path that is not Unicode.
    pub fn to_toml(mut self, folder: &Path) -> Result<String, toml::ser::Error> {
        let whole = |path: &Path| {
            std::path::absolute(path.join(".")).map_or(path.into(), |path| path.components().collect::<PathBuf>())
        };
        for path in self.paths() {
            let file = whole(path);
            *path = file.strip_prefix(whole(folder)).map(with_slashes).unwrap_or(file);
        }
        Ok(format!("version = {}\n{}", Self::VERSION, toml::to_string(&self)?))
    }

    fn paths(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        self.levels.iter_mut().filter_map(|level| level.file.as_mut()).chain(&mut self.sky)
    }
}

/// Every system reads `/`, so a setup saved on Windows opens on the others.
fn with_slashes(relative: &Path) -> PathBuf {
    Vec::from_iter(relative).join(OsStr::new("/")).into()
}

fn is_sound_view(view: &ViewSetup) -> bool {
    let CameraSource::Free(camera) = view.camera else { return view.lod_bias.is_finite() };
    let is_open = match camera.lens {
        Lens::Perspective { fov_y_radians } => fov_y_radians > 0.0 && fov_y_radians < std::f32::consts::PI,
        Lens::Orthographic { half_height } => half_height > 0.0 && half_height.is_finite(),
    };
    is_open && view.lod_bias.is_finite() && camera.eye.distance(camera.target).is_normal()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mistakes_are_named() {
        let error = |text| Setup::parse(text).unwrap_err().to_string();
        assert!(error("version = 2\nnovelty = 1").contains("version 2"));
        assert!(error("[package]").contains("no `version`"));
        assert!(error("version = 1\n[switches]\ncahce = 'off'").contains("did you mean \"cache\""));
        assert!(error("version = 1\nseconds = nan").contains("out of range"));
    }

    #[test]
    fn files_beside_a_setup_move_with_it() {
        let folder = tempfile::tempdir().unwrap();
        let level = |file: PathBuf| LevelSetup { file: Some(file), ..LevelSetup::default() };
        let setup =
            Setup { levels: vec![level(["project", "levels", "town.glb"].iter().collect())], ..Setup::default() };
        let path = folder.path().join("setup.toml");
        let text = setup.to_toml(Path::new("project")).unwrap();
        assert!(text.contains(r#"file = "levels/town.glb""#), "{text}");
        std::fs::write(&path, format!("\u{feff}{text}")).unwrap();
        assert_eq!(Setup::read(&path).unwrap().levels, [level(folder.path().join("levels/town.glb"))]);
    }
}
