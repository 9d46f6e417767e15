//! Where each factor and texture lies in a material's JSON, for reading it and for `KHR_animation_pointer` alike.

use crate::import::{Factor, Material, MaterialProperty, ShadingModel, Slot};

pub const SPECULAR_GLOSSINESS: &str = "extensions/KHR_materials_pbrSpecularGlossiness";
pub const UNLIT: &str = "extensions/KHR_materials_unlit";

/// One JSON object within a material.
pub struct Group {
    /// From the material, with slashes. Empty for the material itself.
    pub path: &'static str,
    /// The shading models that it has a say in.
    models: &'static [ShadingModel],
    pub factors: &'static [(&'static str, Factor)],
    pub textures: &'static [(&'static str, Slot)],
}

const METAL: &[ShadingModel] = &[ShadingModel::MetallicRoughness];
const LIT: &[ShadingModel] = &[ShadingModel::MetallicRoughness, ShadingModel::SpecularGlossiness];

const GROUPS: &[Group] = &[
    Group {
        path: "pbrMetallicRoughness",
        models: &[ShadingModel::MetallicRoughness, ShadingModel::Unlit],
        factors: &[("baseColorFactor", Factor::BaseColor)],
        textures: &[("baseColorTexture", Slot::BaseColor)],
    },
    Group {
        path: "pbrMetallicRoughness",
        models: METAL,
        factors: &[("metallicFactor", Factor::Metallic), ("roughnessFactor", Factor::Roughness)],
        textures: &[("metallicRoughnessTexture", Slot::MetallicRoughness)],
    },
    Group {
        path: "",
        models: &[ShadingModel::MetallicRoughness, ShadingModel::SpecularGlossiness, ShadingModel::Unlit],
        factors: &[("alphaCutoff", Factor::AlphaCutoff)],
        textures: &[],
    },
    Group {
        path: "",
        models: LIT,
        factors: &[
            ("emissiveFactor", Factor::Emissive),
            ("normalTexture/scale", Factor::NormalScale),
            ("occlusionTexture/strength", Factor::OcclusionStrength),
            ("extensions/KHR_materials_emissive_strength/emissiveStrength", Factor::EmissiveStrength),
        ],
        textures: &[
            ("normalTexture", Slot::Normal),
            ("emissiveTexture", Slot::Emissive),
            ("occlusionTexture", Slot::Occlusion),
        ],
    },
    Group {
        path: SPECULAR_GLOSSINESS,
        models: &[ShadingModel::SpecularGlossiness],
        factors: &[
            ("diffuseFactor", Factor::BaseColor),
            ("specularFactor", Factor::SpecularColor),
            ("glossinessFactor", Factor::Glossiness),
        ],
        textures: &[("diffuseTexture", Slot::BaseColor), ("specularGlossinessTexture", Slot::SpecularGlossiness)],
    },
    Group { path: "extensions/KHR_materials_ior", models: METAL, factors: &[("ior", Factor::Ior)], textures: &[] },
    Group {
        path: "extensions/KHR_materials_specular",
        models: METAL,
        factors: &[("specularFactor", Factor::Specular), ("specularColorFactor", Factor::SpecularColor)],
        textures: &[("specularTexture", Slot::Specular), ("specularColorTexture", Slot::SpecularColor)],
    },
    Group {
        path: "extensions/KHR_materials_transmission",
        models: METAL,
        factors: &[("transmissionFactor", Factor::Transmission)],
        textures: &[("transmissionTexture", Slot::Transmission)],
    },
    Group {
        path: "extensions/KHR_materials_volume",
        models: METAL,
        factors: &[
            ("thicknessFactor", Factor::Thickness),
            ("attenuationColor", Factor::AttenuationColor),
            ("attenuationDistance", Factor::AttenuationDistance),
        ],
        textures: &[("thicknessTexture", Slot::Thickness)],
    },
    Group {
        path: "extensions/KHR_materials_clearcoat",
        models: METAL,
        factors: &[
            ("clearcoatFactor", Factor::Clearcoat),
            ("clearcoatRoughnessFactor", Factor::ClearcoatRoughness),
            ("clearcoatNormalTexture/scale", Factor::ClearcoatNormalScale),
        ],
        textures: &[
            ("clearcoatTexture", Slot::Clearcoat),
            ("clearcoatRoughnessTexture", Slot::ClearcoatRoughness),
            ("clearcoatNormalTexture", Slot::ClearcoatNormal),
        ],
    },
    Group {
        path: "extensions/KHR_materials_sheen",
        models: METAL,
        factors: &[("sheenColorFactor", Factor::SheenColor), ("sheenRoughnessFactor", Factor::SheenRoughness)],
        textures: &[("sheenColorTexture", Slot::SheenColor), ("sheenRoughnessTexture", Slot::SheenRoughness)],
    },
    Group {
        path: "extensions/KHR_materials_anisotropy",
        models: METAL,
        factors: &[
            ("anisotropyStrength", Factor::AnisotropyStrength),
            ("anisotropyRotation", Factor::AnisotropyRotation),
        ],
        textures: &[("anisotropyTexture", Slot::Anisotropy)],
    },
    Group {
        path: "extensions/KHR_materials_iridescence",
        models: METAL,
        factors: &[
            ("iridescenceFactor", Factor::Iridescence),
            ("iridescenceIor", Factor::IridescenceIor),
            ("iridescenceThicknessMinimum", Factor::IridescenceThicknessMin),
            ("iridescenceThicknessMaximum", Factor::IridescenceThicknessMax),
        ],
        textures: &[
            ("iridescenceTexture", Slot::Iridescence),
            ("iridescenceThicknessTexture", Slot::IridescenceThickness),
        ],
    },
];

/// The groups that affect the picture under `model`.
pub fn groups(model: ShadingModel) -> impl Iterator<Item = &'static Group> {
    GROUPS.iter().filter(move |group| group.models.contains(&model))
}

/// What `path`, from the material's root, drives, and how many numbers it takes.
pub fn material_property(material: &Material, path: &str) -> Option<(MaterialProperty, usize)> {
    groups(material.model).find_map(|group| {
        let path = path.strip_prefix(group.path)?.trim_start_matches('/');
        if let Some(&(_, factor)) = group.factors.iter().find(|(key, _)| *key == path) {
            return Some((MaterialProperty::Factor(factor), factor.default_value().len()));
        }
        let (texture, property) = path.split_once("/extensions/KHR_texture_transform/")?;
        let slot = material.texture(group.textures.iter().find(|(key, _)| *key == texture)?.1)?.slot;
        match property {
            "offset" => Some((MaterialProperty::UvOffset(slot), 2)),
            "rotation" => Some((MaterialProperty::UvRotation(slot), 1)),
            "scale" => Some((MaterialProperty::UvScale(slot), 2)),
            _ => None,
        }
    })
}
