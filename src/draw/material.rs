//! A material as pass processors see it.

use std::sync::Arc;

use strum::VariantArray;

use super::{Attributes, MaterialBinding};
use crate::import::{AlphaMode, Factor, Material, ShadingModel, Slot, UvTransform};

bitflags::bitflags! {
    /// The parts of the shader that a material pays for.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Features: u16 {
        const UNLIT = 1;
        const SPECULAR_GLOSSINESS = 1 << 1;
        const EMISSIVE = 1 << 2;
        /// Specular factors, or an index of refraction, other than glTF's defaults.
        const SPECULAR = 1 << 3;
        const CLEARCOAT = 1 << 4;
        const SHEEN = 1 << 5;
        const TRANSMISSION = 1 << 6;
        const VOLUME = 1 << 7;
        const ANISOTROPY = 1 << 8;
        const IRIDESCENCE = 1 << 9;
        /// Some slot has a transform or the second UV set.
        const UV_TRANSFORMS = 1 << 10;
    }
}

impl Features {
    fn of(material: &Material) -> Self {
        let differs = |factor| !material.factors.is_default(factor);
        let mut features = Self::empty();
        let is_plain =
            |texture: &crate::import::Texture| texture.uv_set == 0 && texture.transform == UvTransform::default();
        features.set(Self::UV_TRANSFORMS, !material.textures.iter().all(is_plain));
        if material.model == ShadingModel::Unlit {
            return features | Self::UNLIT;
        }
        features.set(Self::EMISSIVE, differs(Factor::Emissive));
        if material.model == ShadingModel::SpecularGlossiness {
            return features | Self::SPECULAR_GLOSSINESS;
        }
        let has_specular_map = material.texture(Slot::Specular).or(material.texture(Slot::SpecularColor)).is_some();
        features.set(
            Self::SPECULAR,
            has_specular_map || [Factor::Specular, Factor::SpecularColor, Factor::Ior].into_iter().any(differs),
        );
        features.set(Self::CLEARCOAT, differs(Factor::Clearcoat));
        features.set(Self::SHEEN, differs(Factor::SheenColor));
        features.set(Self::TRANSMISSION, material.transmits());
        features.set(Self::VOLUME, material.transmits() && differs(Factor::Thickness));
        features.set(Self::ANISOTROPY, differs(Factor::AnisotropyStrength));
        features.set(Self::IRIDESCENCE, differs(Factor::Iridescence));
        features
    }
}

/// A set of texture slots.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Slots(pub u32);

impl Slots {
    pub fn contains(self, slot: Slot) -> bool {
        self.0 & (1 << slot as u32) != 0
    }

    pub fn iter(self) -> impl Iterator<Item = Slot> {
        Slot::VARIANTS.iter().copied().filter(move |slot| self.contains(*slot))
    }
}

impl FromIterator<Slot> for Slots {
    fn from_iter<I: IntoIterator<Item = Slot>>(slots: I) -> Self {
        Self(slots.into_iter().fold(0, |bits, slot| bits | 1 << slot as u32))
    }
}

/// All that commands take from a material. While it stays the same, none needs rebuilding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MaterialState {
    pub binding: MaterialBinding,
    pub features: Features,
    pub slots: Slots,
    /// What shading reads, where the mesh has it.
    pub attributes: Attributes,
    /// What opacity reads.
    pub opacity_attributes: Attributes,
    pub alpha_mode: AlphaMode,
    pub double_sided: bool,
    pub is_translucent: bool,
}

impl MaterialState {
    pub fn new(material: &Material, binding: MaterialBinding) -> Self {
        let features = Features::of(material);
        let slots: Slots = material.textures.iter().map(|texture| texture.slot).collect();
        let mut attributes: Attributes =
            material.textures.iter().map(|texture| Attributes::uv(texture.uv_set)).collect();
        attributes |= Attributes::NORMAL | Attributes::COLOR;
        if slots.contains(Slot::Normal)
            || slots.contains(Slot::ClearcoatNormal)
            || features.contains(Features::ANISOTROPY)
        {
            attributes |= Attributes::TANGENT | Attributes::UV_0;
        }
        let opacity_uv = material.texture(Slot::BaseColor).map(|texture| Attributes::uv(texture.uv_set));
        let opacity_attributes = opacity_uv.unwrap_or_default() | Attributes::COLOR;
        Self {
            binding,
            features,
            slots,
            attributes,
            opacity_attributes,
            alpha_mode: material.alpha_mode,
            double_sided: material.double_sided,
            is_translucent: material.is_translucent(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct DrawMaterial {
    pub state: MaterialState,
    pub source: Arc<Material>,
    /// Whether an animation drives it, in which case it equals no other.
    pub animated: bool,
}
