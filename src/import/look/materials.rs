//! Reads materials, leaving out what cannot affect the picture, so that materials that look equal compare equal.

use std::sync::Arc;

use serde_json::{Value, value::RawValue};

use super::{Images, paths};
use crate::{
    base::IdVec,
    import::{
        AlphaMode, Factor, Filter, Material, MaterialIndex, Mipmaps, Sampler, ShadingModel, Slot, Texture, UvTransform,
        Wrap,
        error::Result,
        file::{
            Document,
            json::{self, Checked, MagFilter, MinFilter, WrappingMode, whole},
            parse_entry,
        },
        job::Job,
        warnings::Part,
    },
};

/// A material whose images are not decoded yet.
pub struct MaterialDraft {
    material: Material,
    pub(super) textures: Vec<TextureDraft>,
    /// Which `TEXCOORD_n` each of the two UV sets is, for the primitives that have this material.
    pub uv_sets: [u32; 2],
}

pub(super) struct TextureDraft {
    slot: Slot,
    /// Images that exist, the preferred one first.
    pub images: Vec<usize>,
    sampler: Sampler,
    uv_set: u32,
    transform: UvTransform,
}

impl MaterialDraft {
    pub fn parse(index: usize, entry: &RawValue, document: &Document, job: &Job) -> Result<Self> {
        let json: Value = parse_entry(Part::new("material", index), entry)?;
        let name = json["name"].as_str();
        let reader = Reader { part: Part::named("material", index, name), document, job };
        let mut material = Material {
            name: name.filter(|name| !name.is_empty()).map_or_else(|| format!("material {index}"), Into::into),
            model: match (at(&json, paths::UNLIT), at(&json, paths::SPECULAR_GLOSSINESS)) {
                (Some(_), _) => ShadingModel::Unlit,
                (None, Some(_)) => ShadingModel::SpecularGlossiness,
                (None, None) => ShadingModel::MetallicRoughness,
            },
            alpha_mode: reader.choice(&json, "alphaMode"),
            double_sided: reader.choice(&json, "doubleSided"),
            ..Material::default()
        };
        let mut textures = Vec::new();
        for (group, json) in paths::groups(material.model).filter_map(|group| Some((group, at(&json, group.path)?))) {
            group.factors.iter().for_each(|&(key, factor)| reader.numbers(json, key, &mut material.factors[factor]));
            textures.extend(group.textures.iter().filter_map(|&(key, slot)| reader.texture(at(json, key)?, key, slot)));
        }
        let has_no_cutoff = material.alpha_mode != AlphaMode::Mask;
        let has_no_distance = material.factors.scalar(Factor::AttenuationDistance) <= 0.0;
        for (factor, is_void) in [(Factor::AlphaCutoff, has_no_cutoff), (Factor::AttenuationDistance, has_no_distance)]
        {
            if is_void {
                material.factors[factor].copy_from_slice(factor.default_value());
            }
        }
        if at(&json, "extensions/MSFT_lod").is_some() {
            job.warn(reader.part, "MSFT_lod on a material is not supported; the finest material is always used");
        }
        textures.sort_by_key(|texture| texture.slot);
        let uv_sets = reader.assign_uv_sets(&mut textures);
        Ok(Self { material, textures, uv_sets })
    }

    /// The UV set that tangents must follow, if the material needs any.
    pub fn tangent_uv(&self) -> Option<u8> {
        let needs_them = |slot| matches!(slot, Slot::Normal | Slot::ClearcoatNormal | Slot::Anisotropy);
        let of_a_texture = self.textures.iter().find(|texture| needs_them(texture.slot));
        let is_anisotropic = !self.material.factors.is_default(Factor::AnisotropyStrength);
        of_a_texture.map(|texture| texture.uv_set as u8).or(is_anisotropic.then_some(0))
    }
}

/// Gives the materials in use their images, and adds the default material if `in_use` ends with `true`.
pub fn finish_materials(
    drafts: Vec<MaterialDraft>,
    in_use: &[bool],
    images: &Images,
) -> Result<IdVec<MaterialIndex, Arc<Material>>> {
    let mut materials = IdVec::default();
    for (MaterialDraft { mut material, textures, .. }, &is_used) in drafts.into_iter().zip(in_use) {
        for TextureDraft { slot, images: choices, sampler, uv_set, transform } in
            textures.into_iter().filter(|_| is_used)
        {
            let image = images.first_usable(&choices, slot)?;
            material.textures.push(Texture { slot, image, sampler, uv_set: uv_set as u8, transform });
        }
        materials.push(Arc::new(material));
    }
    if in_use.last() == Some(&true) {
        materials.push(Arc::new(Material { name: "default".into(), is_default: true, ..Material::default() }));
    }
    Ok(materials)
}

fn at<'a>(json: &'a Value, path: &str) -> Option<&'a Value> {
    path.split_terminator('/').try_fold(json, |json, key| json.get(key)).filter(|json| !json.is_null())
}

struct Reader<'a> {
    part: Part<'a>,
    document: &'a Document,
    job: &'a Job<'a>,
}

impl Reader<'_> {
    fn choice<T: Default + serde::de::DeserializeOwned>(&self, json: &Value, key: &str) -> T {
        at(json, key).map_or_else(T::default, |value| T::deserialize(value).unwrap_or_else(|_| self.invalid(key)))
    }

    fn invalid<T: Default>(&self, key: &str) -> T {
        self.job.warn(self.part, format_args!("its {key} is not valid; the default stands in"));
        T::default()
    }

    /// Leaves `out` as it is unless the file has valid numbers for it.
    fn numbers(&self, json: &Value, key: &str, out: &mut [f32]) {
        let Some(value) = at(json, key) else { return };
        let values = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        // Adding zero turns -0 into 0.
        let number = |value: &Value| value.as_f64().map(|number| number as f32 + 0.0).filter(|n| n.is_finite());
        let is_color_of_other_length = values.len().min(out.len()) == 3 && values.len() <= 4;
        if (values.len() == out.len() || is_color_of_other_length) && values.iter().all(|v| number(v).is_some()) {
            out.iter_mut().zip(values.iter().filter_map(number)).for_each(|(out, number)| *out = number);
        } else {
            self.invalid(key)
        }
    }

    fn texture(&self, info: &Value, key: &str, slot: Slot) -> Option<TextureDraft> {
        let Some(texture) = whole(&info["index"]).and_then(|index| self.document.textures.get(index as usize)) else {
            self.job.warn(self.part, format_args!("its {key} names a texture that does not exist; ignored"));
            return None;
        };
        let extensions = texture.extensions.unwrap_or_default();
        let sources = [extensions.basis.source, extensions.webp.source, texture.source].into_iter().flatten();
        let images: Vec<_> = sources.map(|image| image as usize).filter(|&i| i < self.document.images.len()).collect();
        if images.is_empty() {
            self.job.warn(self.part, format_args!("its {key} has no image that can be read; a placeholder stands in"));
        }
        let sampler = texture.sampler.map_or_else(Sampler::default, |index| {
            self.document.samplers.get(index as usize).map_or_else(|| self.invalid("texture's sampler"), sampler)
        });
        let mut transform = UvTransform::default();
        let transform_json = &info["extensions"]["KHR_texture_transform"];
        self.numbers(transform_json, "offset", transform.offset.as_mut());
        self.numbers(transform_json, "rotation", std::slice::from_mut(&mut transform.rotation_radians));
        self.numbers(transform_json, "scale", transform.scale.as_mut());
        let uv_set = whole(&transform_json["texCoord"]).or(whole(&info["texCoord"])).unwrap_or(0);
        Some(TextureDraft { slot, images, sampler, uv_set, transform })
    }

    /// Renumbers the textures' UV sets as 0 and 1, and says which of the file's those are.
    fn assign_uv_sets(&self, textures: &mut [TextureDraft]) -> [u32; 2] {
        let mut sets = [0, 1].map(|set| textures.iter().any(|texture| texture.uv_set == set).then_some(set));
        for texture in textures {
            let known = sets.iter().position(|&set| set == Some(texture.uv_set));
            if let Some(place) = known.or_else(|| sets.iter().rposition(Option::is_none)) {
                sets[place] = Some(std::mem::replace(&mut texture.uv_set, place as u32));
            } else {
                let message =
                    format_args!("it uses more than two UV sets; its {} texture takes the first", texture.slot);
                self.job.warn(self.part, message);
                texture.uv_set = 0;
            }
        }
        [sets[0].unwrap_or(0), sets[1].unwrap_or(1)]
    }
}

fn sampler(json: &json::Sampler) -> Sampler {
    let wrap = |mode| match mode {
        Checked::Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
        Checked::Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
        _ => Wrap::Repeat,
    };
    let (minify, mipmaps) = match json.min_filter {
        Some(Checked::Valid(MinFilter::Nearest)) => (Filter::Nearest, Mipmaps::None),
        Some(Checked::Valid(MinFilter::Linear)) => (Filter::Linear, Mipmaps::None),
        Some(Checked::Valid(MinFilter::NearestMipmapNearest)) => (Filter::Nearest, Mipmaps::Nearest),
        Some(Checked::Valid(MinFilter::LinearMipmapNearest)) => (Filter::Linear, Mipmaps::Nearest),
        Some(Checked::Valid(MinFilter::NearestMipmapLinear)) => (Filter::Nearest, Mipmaps::Linear),
        _ => (Filter::Linear, Mipmaps::Linear),
    };
    let is_blocky = json.mag_filter == Some(Checked::Valid(MagFilter::Nearest));
    let magnify = if is_blocky { Filter::Nearest } else { Filter::Linear };
    Sampler { wrap: [wrap(json.wrap_s), wrap(json.wrap_t)], magnify, minify, mipmaps }
}
