//! How the picture is shaded. Nothing here changes a count, but for reference lighting, which casts no shadows.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub struct Look {
    pub mode: Mode,
    pub lighting: Lighting,
    pub msaa: Msaa,
    /// Replaces the sky behind the scene, but not its light.
    pub background: Option<Rgb>,
    /// Each stop doubles the brightness.
    pub exposure_stops: f32,
    /// The distance at which fog hides half of a surface.
    pub fog_metres: Option<f32>,
}

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    clap::ValueEnum,
    strum::Display,
    strum::VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Mode {
    /// Physically based shading
    #[default]
    Lit,
    /// Factor × texture × vertex colour
    BaseColor,
    /// The shading normal in world space
    Normal,
    /// The light alone, on a grey material
    LightingOnly,
    /// The edges of triangles
    Wireframe,
    /// Each mesh in the colour of its path
    Path,
    /// A colour for each state bucket; grey where there is none
    Bucket,
    /// How many commands each mesh had rebuilt this frame, over all views and passes
    Rebuilds,
    /// A colour for each LOD
    Lod,
    /// How many instances share each draw
    Instances,
    /// How many surfaces cover each pixel
    Overdraw,
}

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    clap::ValueEnum,
    strum::Display,
    strum::VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Lighting {
    /// The sky, the sun and the file's lights
    #[default]
    Scene,
    /// A uniform white environment and one fixed light, without shadows
    Reference,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, clap::ValueEnum)]
pub enum Msaa {
    #[value(name = "1")]
    #[serde(rename = "1")]
    Off = 1,
    #[default]
    #[value(name = "4")]
    #[serde(rename = "4")]
    Four = 4,
}

/// An sRGB colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Rgb(pub [u8; 3]);

impl Rgb {
    pub const fn from_hex(hex: u32) -> Self {
        let [_, r, g, b] = hex.to_be_bytes();
        Self([r, g, b])
    }

    /// From 0 to 1, still in sRGB.
    pub fn encoded(self) -> glam::Vec3 {
        self.0.map(|value| f32::from(value) / 255.0).into()
    }

    pub fn linear(self) -> glam::Vec3 {
        self.encoded().map(|value| if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) })
    }
}

impl FromStr for Rgb {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let digits = text.strip_prefix('#').unwrap_or(text);
        let is_hex = digits.len() == 6 && digits.bytes().all(|byte| byte.is_ascii_hexdigit());
        u32::from_str_radix(digits, 16)
            .ok()
            .filter(|_| is_hex)
            .map(Self::from_hex)
            .ok_or("expected six hex digits, RRGGBB")
    }
}
