//! BLEND materials that have nothing to blend.

use rustc_hash::FxHashMap;

use super::subject;
use crate::{
    import::{AlphaMode, Factor, Image, Material, Primitive, Slot},
    report::advice::draft::Draft,
};

/// A cut-out's soft edges are at most this share of what it shows.
const MOST_SOFT_SHARE: f64 = 0.25;

pub fn to_opaque(draft: &mut Draft) -> Option<String> {
    let materials = subject(switch_to(AlphaMode::Opaque, draft), "material", ["is", "are"])?;
    Some(format!("{materials} BLEND with nothing to see through, so each view rebuilds and sorts the meshes"))
}

pub fn to_mask(draft: &mut Draft) -> Option<String> {
    let materials = subject(switch_to(AlphaMode::Mask, draft), "material", ["is", "are"])?;
    Some(format!("{materials} BLEND with alpha that only cuts out, so each view rebuilds and sorts the meshes"))
}

/// Returns how many materials really have `mode`.
fn switch_to(mode: AlphaMode, draft: &mut Draft) -> usize {
    let (mut image_modes, mut replacements) = (FxHashMap::default(), FxHashMap::default());
    draft.change_primitives(|draft, primitive| {
        let material = draft.survey.free_material(primitive)?;
        let is_solid = material.alpha_mode == AlphaMode::Blend
            && material.factors.is_default(Factor::Transmission)
            && material.factors[Factor::BaseColor][3] >= 1.0
            && primitive.geometry.vertices.colors.iter().all(|color| color[3] >= 1.0);
        let real_mode = || match material.texture(Slot::BaseColor).map(|texture| &texture.image) {
            Some(image) => *image_modes.entry(image.content_hash).or_insert_with(|| mode_of(image)),
            None => AlphaMode::Opaque,
        };
        is_solid.then(real_mode).filter(|real| *real == mode)?;
        let material = *replacements.entry(primitive.material).or_insert_with(|| {
            let mut new = Material { alpha_mode: mode, ..material.clone() };
            new.factors[Factor::AlphaCutoff].copy_from_slice(Factor::AlphaCutoff.default_value());
            draft.add_material(new)
        });
        Some(Primitive { material, ..primitive.clone() })
    });
    replacements.len()
}

/// The cheapest mode that shows what an image's alpha says.
fn mode_of(image: &Image) -> AlphaMode {
    let Some(pixels) = image.rgba8() else { return AlphaMode::Blend };
    let mut counts = [0_u64; 256];
    pixels.as_chunks::<4>().0.iter().for_each(|[.., alpha]| counts[usize::from(*alpha)] += 1);
    // Lossy compression leaves solid areas a little under 255.
    let [clear, soft, solid, seen_through] =
        [0..16, 16..240, 240..256, 0..250].map(|range| counts[range].iter().sum::<u64>());
    match () {
        () if seen_through == 0 => AlphaMode::Opaque,
        () if clear > 0 && solid > 0 && soft as f64 <= MOST_SOFT_SHARE * (soft + solid) as f64 => AlphaMode::Mask,
        () => AlphaMode::Blend,
    }
}
