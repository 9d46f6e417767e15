//! Materials, with one table of their numeric factors.

use std::ops::{Index, IndexMut, Range};

use super::{Slot, Texture};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Material {
    /// Such as `material 3`, where the file gives none.
    pub name: String,
    pub model: ShadingModel,
    pub alpha_mode: AlphaMode,
    pub double_sided: bool,
    pub factors: Factors,
    /// In slot order, at most one a slot. Empty if no mesh on a node uses the material: its images are not decoded.
    pub textures: Vec<Texture>,
    /// Whether this is glTF's default material, standing in for none.
    pub is_default: bool,
}

impl Material {
    /// Only the metallic-roughness model lets light through.
    pub fn transmits(&self) -> bool {
        self.model == ShadingModel::MetallicRoughness && !self.factors.is_default(Factor::Transmission)
    }

    pub fn is_translucent(&self) -> bool {
        self.alpha_mode == AlphaMode::Blend || self.transmits()
    }

    pub fn texture(&self, slot: Slot) -> Option<&Texture> {
        self.textures.iter().find(|texture| texture.slot == slot)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum ShadingModel {
    #[default]
    MetallicRoughness,
    /// Keeps its diffuse factor in [`Factor::BaseColor`] and its specular factor in [`Factor::SpecularColor`].
    SpecularGlossiness,
    Unlit,
}

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    serde::Serialize,
    serde::Deserialize,
    strum::Display,
    strum::VariantArray,
)]
#[serde(rename_all = "UPPERCASE")]
#[strum(serialize_all = "UPPERCASE")]
pub enum AlphaMode {
    #[default]
    Opaque,
    Mask,
    Blend,
}

macro_rules! factors {
    ($($name:ident $label:literal $default:expr;)+) => {
        /// A number, or a colour, of a material.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::VariantArray, strum::IntoStaticStr)]
        #[strum(serialize_all = "snake_case")]
        pub enum Factor { $($name),+ }

        const LABELS: &[&str] = &[$($label),+];
        const DEFAULTS: &[&[f32]] = &[$(&$default),+];
    };
}

factors! {
    BaseColor "base colour" [1.0; 4];
    Metallic "metallic" [1.0];
    Roughness "roughness" [1.0];
    NormalScale "normal scale" [1.0];
    OcclusionStrength "occlusion strength" [1.0];
    Emissive "emissive colour" [0.0; 3];
    EmissiveStrength "emissive strength" [1.0];
    SpecularColor "specular colour" [1.0; 3];
    Specular "specular" [1.0];
    AlphaCutoff "alpha cutoff" [0.5];
    Ior "index of refraction" [1.5];
    Glossiness "glossiness" [1.0];
    Transmission "transmission" [0.0];
    SheenColor "sheen colour" [0.0; 3];
    SheenRoughness "sheen roughness" [0.0];
    AttenuationColor "attenuation colour" [1.0; 3];
    AttenuationDistance "attenuation distance" [f32::MAX];
    Thickness "thickness" [0.0];
    Clearcoat "clearcoat" [0.0];
    ClearcoatRoughness "clearcoat roughness" [0.0];
    ClearcoatNormalScale "clearcoat normal scale" [1.0];
    Iridescence "iridescence" [0.0];
    IridescenceIor "iridescence index of refraction" [1.3];
    IridescenceThicknessMin "least iridescence thickness" [100.0];
    IridescenceThicknessMax "greatest iridescence thickness" [400.0];
    AnisotropyStrength "anisotropy strength" [0.0];
    AnisotropyRotation "anisotropy rotation" [0.0];
}

/// Where each factor starts in [`Factors`], and at the end their total length.
const OFFSETS: [usize; DEFAULTS.len() + 1] = {
    let mut offsets = [0; DEFAULTS.len() + 1];
    let mut i = 0;
    while i < DEFAULTS.len() {
        offsets[i + 1] = offsets[i] + DEFAULTS[i].len();
        i += 1;
    }
    offsets
};

impl Factor {
    /// Its name in an artist's words.
    pub fn label(self) -> &'static str {
        LABELS[self as usize]
    }

    /// glTF's default.
    pub fn default_value(self) -> &'static [f32] {
        DEFAULTS[self as usize]
    }

    /// Its place in [`Factors::as_slice`].
    pub fn range(self) -> Range<usize> {
        OFFSETS[self as usize]..OFFSETS[self as usize + 1]
    }
}

/// A value for every [`Factor`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Factors([f32; Self::LEN]);

impl Factors {
    pub const LEN: usize = OFFSETS[DEFAULTS.len()];

    pub fn as_slice(&self) -> &[f32] {
        &self.0
    }

    /// A factor of one number, or the first channel of a colour.
    pub fn scalar(&self, factor: Factor) -> f32 {
        self[factor][0]
    }

    pub fn is_default(&self, factor: Factor) -> bool {
        self[factor] == *factor.default_value()
    }
}

impl Default for Factors {
    fn default() -> Self {
        let mut values = DEFAULTS.iter().copied().flatten();
        Self(std::array::from_fn(|_| values.next().copied().unwrap_or_default()))
    }
}

impl Index<Factor> for Factors {
    type Output = [f32];

    fn index(&self, factor: Factor) -> &[f32] {
        &self.0[factor.range()]
    }
}

impl IndexMut<Factor> for Factors {
    fn index_mut(&mut self, factor: Factor) -> &mut [f32] {
        &mut self.0[factor.range()]
    }
}
