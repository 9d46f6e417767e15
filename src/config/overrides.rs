//! The three paths, and what a node's `extras` or the inspector can say about one object.

use serde::{Deserialize, Serialize};

/// How a mesh batch gets its draw command in one pass, cheapest first.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Path {
    /// The command is built once and shared by all views.
    #[default]
    Cached,
    /// The batch is kept; the command is rebuilt for each view that sees it, each frame.
    PerView,
    /// The batch is gathered again each frame, and the command is rebuilt for each view.
    Dynamic,
}

/// The `drawscope_…` keys that any mesh node can carry.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub struct Overrides {
    /// The cheapest path that the object may take.
    pub path: Path,
    pub cast_shadow: bool,
    pub volumetric_shadow: bool,
    /// Metres from the camera beyond which the object is not drawn.
    pub cull_distance: Option<f32>,
}

impl Default for Overrides {
    fn default() -> Self {
        Self { path: Path::Cached, cast_shadow: true, volumetric_shadow: false, cull_distance: None }
    }
}
