//! The extensions that are read, and what becomes of a file that names others.

use crate::import::{
    error::{Cause, Result},
    job::Job,
    warnings::{Part, Quoted},
};

/// Every glTF extension that Drawscope reads.
pub const SUPPORTED_EXTENSIONS: &[&str] = &[
    "CESIUM_RTC",
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_basisu",
    "KHR_texture_transform",
    "MSFT_lod",
];

/// An extension's name has its scope after the vendor's prefix. These scopes leave geometry as it is.
const HARMLESS_SCOPES: [&str; 13] = [
    "material",
    "texture",
    "light",
    "technique",
    "shader",
    "blend",
    "packing",
    "environment",
    "audio",
    "physics",
    "interactivity",
    "animation",
    "xmp",
];

pub fn check(used: &[String], required: &[String], job: &Job) -> Result<()> {
    let is_unknown = |name: &&String| !SUPPORTED_EXTENSIONS.contains(&name.as_str());
    let is_harmless =
        |name: &str| name.split('_').skip(1).any(|word| HARMLESS_SCOPES.iter().any(|scope| word.starts_with(scope)));
    if let Some(name) = required.iter().filter(is_unknown).find(|name| !is_harmless(name)) {
        return Err(Cause::RequiredExtension(name.clone()));
    }
    let unknown: std::collections::BTreeSet<_> = used.iter().chain(required).filter(is_unknown).collect();
    let names: Vec<_> = unknown.into_iter().map(|name| Quoted(name).to_string()).collect();
    for names in names.chunks(16) {
        job.warn(Part::FILE, format_args!("ignored what is not supported: extension {}", names.join(", ")));
    }
    Ok(())
}
