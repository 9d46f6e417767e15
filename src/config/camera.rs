//! Cameras, and the settings of one view.

use glam::{DMat3, DQuat, DVec3};
use serde::{Deserialize, Serialize};

pub const MAX_VIEWS: usize = 8;

/// How a camera projects. The viewport decides the aspect.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", rename_all_fields = "kebab-case")]
pub enum Lens {
    Perspective { fov_y_radians: f32 },
    Orthographic { half_height: f32 },
}

impl Lens {
    /// Half the height of what it sees at `depth`.
    pub fn half_height_at(self, depth: f64) -> f64 {
        match self {
            Self::Perspective { fov_y_radians } => depth * (f64::from(fov_y_radians) / 2.0).tan(),
            Self::Orthographic { half_height } => half_height.into(),
        }
    }
}

impl Default for Lens {
    fn default() -> Self {
        Self::Perspective { fov_y_radians: 45f32.to_radians() }
    }
}

/// A camera in one frame. It looks along its -Z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub position: DVec3,
    pub rotation: DQuat,
    pub lens: Lens,
    pub near: f64,
    /// Finite for an orthographic lens.
    pub far: f64,
}

impl Camera {
    pub fn forward(&self) -> DVec3 {
        self.rotation * DVec3::NEG_Z
    }

    /// The corners of what it sees at `depth`, in the world, anticlockwise from the bottom left.
    pub fn corners_at(&self, depth: f64, aspect: f64) -> [DVec3; 4] {
        let half = self.lens.half_height_at(depth);
        let corner =
            |(x, y): (f64, f64)| self.position + self.rotation * DVec3::new(x * half * aspect, y * half, -depth);
        [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(corner)
    }
}

/// A camera that the user steers: upright, at `eye`, and turning about `target`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FreeCamera {
    pub eye: DVec3,
    pub target: DVec3,
    pub lens: Lens,
}

impl FreeCamera {
    /// Sees all of a sphere from `toward_eye`, in a viewport of the given aspect.
    pub fn framing(center: DVec3, radius: f64, toward_eye: DVec3, lens: Lens, aspect: f64) -> Self {
        let narrow_side = aspect.min(1.0);
        let (distance, lens) = match lens {
            Lens::Perspective { .. } => (radius / (lens.half_height_at(1.0) * narrow_side).atan().sin(), lens),
            Lens::Orthographic { .. } => {
                (radius * 2.0, Lens::Orthographic { half_height: (radius / narrow_side) as f32 })
            }
        };
        Self { eye: center + toward_eye * distance, target: center, lens }
    }

    pub fn rotation(&self) -> DQuat {
        let back = (self.eye - self.target).normalize_or(DVec3::Z);
        let right = DVec3::Y.cross(back).normalize_or(DVec3::X);
        DQuat::from_mat3(&DMat3::from_cols(right, back.cross(right), back))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum CameraSource {
    Free(FreeCamera),
    /// A camera node of the persistent level, followed as it moves.
    File {
        node: u32,
    },
}

/// What the user has set for one view.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct ViewSetup {
    pub name: String,
    pub camera: CameraSource,
    pub shadows: bool,
    /// Each step halves the screen size by which LODs are chosen.
    pub lod_bias: f32,
}

impl ViewSetup {
    pub fn new(name: String, camera: CameraSource) -> Self {
        Self { name, camera, shadows: true, lod_bias: 0.0 }
    }
}

/// How cameras are placed in a newly opened scene.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    clap::ValueEnum,
    strum::Display,
    strum::VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Placing {
    /// Around the whole scene
    #[default]
    Orbit,
    /// The file's cameras in node order, then orbits
    File,
    /// At eye height, spread through the level
    Players,
}
