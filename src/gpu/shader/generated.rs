//! The WGSL that is written from Rust: shared constants, paged reads, and a material's factors and textures.

use strum::VariantArray;

use super::Pages;
use crate::{
    draw::Slots,
    gpu::{layouts::FIRST_PAGE_BINDING, light::LAMP_SLICES, store::PICKED_LAYERS, submit::RECORD_SHIFT},
    import::{Factor, Slot},
    scene::{
        CELL_METRES, FACTOR_WORDS, WORDS_PER_INSTANCE, WORDS_PER_OBJECT,
        landscape::{FIRST_LOD_SIDES, MORPH_SPAN},
    },
    world::WORDS_PER_PARTICLE,
};

pub fn scene(pages: Pages) -> String {
    // Materials are sampled before anything is discarded, but inside functions, where the analysis cannot tell.
    let mut wgsl = String::from("diagnostic(off, derivative_uniformity);\n");
    for (name, value) in [
        ("RECORD_SHIFT", RECORD_SHIFT),
        ("WORDS_PER_OBJECT", WORDS_PER_OBJECT),
        ("WORDS_PER_INSTANCE", WORDS_PER_INSTANCE),
        ("WORDS_PER_PARTICLE", WORDS_PER_PARTICLE),
        ("FACTOR_WORDS", FACTOR_WORDS),
        ("LAMP_SLICES", LAMP_SLICES),
    ] {
        wgsl += &format!("const {name}: u32 = {value}u;\n");
    }
    for (name, value) in [
        ("CELL_METRES", CELL_METRES as f32),
        ("FIRST_LOD_SIDES", FIRST_LOD_SIDES),
        ("MORPH_START", MORPH_SPAN[0]),
        ("MORPH_END", MORPH_SPAN[1]),
    ] {
        wgsl += &format!("const {name}: f32 = {value:?};\n");
    }
    wgsl + &paged("object", FIRST_PAGE_BINDING, pages.objects, pages.shift)
        + &paged("data", FIRST_PAGE_BINDING + pages.objects, pages.data, pages.shift)
}

/// With one page, which is usual, this is a plain read.
fn paged(name: &str, first_binding: u32, pages: u32, shift: u32) -> String {
    let binding =
        |page| format!("@group(0) @binding({}) var<storage> {name}_page_{page}: array<vec4u>;\n", first_binding + page);
    let read =
        |page: u32| format!("    if address >= {0}u {{ return {name}_page_{page}[address - {0}u]; }}\n", page << shift);
    let (bindings, reads) = (String::from_iter((0..pages).map(binding)), String::from_iter((1..pages).rev().map(read)));
    format!("{bindings}fn {name}_word(address: u32) -> vec4u {{\n{reads}    return {name}_page_0[address];\n}}\n")
}

pub fn material(slots: Slots) -> String {
    let mut wgsl = String::new();
    for factor in Factor::VARIANTS {
        let (name, range): (&str, _) = (factor.into(), factor.range());
        let (word, lanes) = (range.start / 4, &"xyzw"[range.start % 4..][..range.len()]);
        let kind = if lanes.len() == 1 { "f32".into() } else { format!("vec{}f", lanes.len()) };
        wgsl +=
            &format!("fn factor_{name}(in: Varyings) -> {kind} {{ return data(in.material + {word}u).{lanes}; }}\n");
    }
    let index_of = |slot: Slot| slots.iter().position(|filled| filled == slot);
    for &slot in Slot::VARIANTS {
        let mut texel = "vec4f(1.0)".to_owned();
        if let Some(index) = index_of(slot) {
            wgsl += &format!("@group(2) @binding({}) var {slot}_image: texture_2d_array<f32>;\n", 2 * index);
            wgsl += &format!("@group(2) @binding({}) var {slot}_sampler: sampler;\n", 2 * index + 1);
            let layer =
                if index < PICKED_LAYERS { format!("(in.layers >> {}u) & 255u", 8 * index) } else { "0u".into() };
            texel = format!("slot_texel({slot}_image, {slot}_sampler, {layer}, in, {index}u)");
        }
        wgsl += &format!("fn texture_{slot}(in: Varyings) -> vec4f {{ return {texel}; }}\n");
    }
    // A mesh without tangents takes them from this texture's UVs.
    let framing =
        [Slot::Normal, Slot::ClearcoatNormal, Slot::Anisotropy, Slot::BaseColor].into_iter().find_map(index_of);
    wgsl + &format!("const FRAMING_TEXTURE: u32 = {}u;\n", framing.unwrap_or(0))
}
