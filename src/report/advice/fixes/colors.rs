//! Materials that differ only in their colour and finish.

use std::{collections::BTreeMap, sync::Arc};

use glam::{Affine3A, Vec2};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{identity, subject};
use crate::{
    base::IdVec,
    draw::Attributes,
    import::{
        AlphaMode, Factor, Filter, Image, Material, MaterialIndex, Mipmaps, Pixels, Primitive, Sampler, ShadingModel,
        Slot, Texture,
    },
    report::{
        advice::{
            draft::Draft,
            survey::{Survey, look_of},
            weld::Welder,
        },
        words::counted,
    },
};

/// Two colours are a choice; from here on they are a pattern.
const FEWEST_COLORS: usize = 3;
const PALETTE_WIDTH: usize = 256;

fn uncolored(material: &Material) -> Material {
    let mut material = material.clone();
    for factor in [Factor::BaseColor, Factor::Metallic, Factor::Roughness] {
        material.factors[factor].copy_from_slice(factor.default_value());
    }
    material
}

/// By material, a hash that those which differ only in colour and finish share.
fn families(survey: &Survey) -> IdVec<MaterialIndex, u64> {
    survey.asset.materials.iter().map(|material| look_of(&uncolored(material))).collect()
}

pub fn tint(draft: &mut Draft) -> Option<String> {
    let survey = draft.survey;
    let families = families(survey);
    let key = |primitive: &Primitive| {
        survey.free_material(primitive).filter(|material| !material.is_translucent() && !material.is_default)?;
        Some((identity(primitive), families[primitive.material]))
    };
    let mut groups: FxHashMap<_, (MaterialIndex, FxHashSet<_>)> = FxHashMap::default();
    let rigid = survey.meshes().filter(|(mesh, _)| survey.users[*mesh].iter().any(|node| survey.can_merge(*node)));
    for primitive in rigid.flat_map(|(_, mesh)| &mesh.primitives) {
        if let Some(key) = key(primitive) {
            groups
                .entry(key)
                .or_insert((primitive.material, Default::default()))
                .1
                .insert(survey.looks[primitive.material]);
        }
    }
    groups.retain(|_, (_, looks)| looks.len() > 1);
    let variations: usize = groups.values().map(|(_, looks)| looks.len()).sum();
    if variations < FEWEST_COLORS {
        return None;
    }
    draft.change_primitives(|_, primitive| {
        let (material, _) = *groups.get(&key(primitive)?)?;
        (survey.looks[material] != survey.looks[primitive.material])
            .then(|| Primitive { material, ..primitive.clone() })
    });
    let shapes = subject(groups.len(), "shape", ["comes", "come"])?;
    Some(format!("{shapes} in {} that differ only in colour or finish", counted(variations as u64, "version")))
}

pub fn palette(draft: &mut Draft) -> Option<String> {
    let survey = draft.survey;
    let families = families(survey);
    // A geometry that several colours share would have to be copied for each, and so stop merging in the shadows.
    let mut only_look = FxHashMap::default();
    for primitive in survey.primitives() {
        let look = survey.looks[primitive.material];
        only_look.entry(identity(primitive)).or_insert(look).take_if(|known| Some(*known) != look);
    }
    let plain_look = |primitive: &Primitive| {
        let material = survey.free_material(primitive)?;
        let is_plain = material.textures.is_empty()
            && !material.is_default
            && material.alpha_mode == AlphaMode::Opaque
            && material.model != ShadingModel::SpecularGlossiness
            && !material.is_translucent()
            && material.factors.is_default(Factor::AnisotropyStrength)
            && primitive.geometry.vertices.colors.is_empty()
            && primitive.geometry.vertices.morph_targets.is_empty();
        only_look[&identity(primitive)].filter(|_| is_plain)
    };
    let mut members: BTreeMap<u64, BTreeMap<u64, &Material>> = BTreeMap::new();
    for (primitive, look) in survey.primitives().filter_map(|primitive| Some((primitive, plain_look(primitive)?))) {
        members
            .entry(families[primitive.material])
            .or_default()
            .insert(look, &survey.asset.materials[primitive.material]);
    }
    let mut swatches = FxHashMap::default();
    for colors in members.values().filter(|colors| colors.len() >= FEWEST_COLORS) {
        let (material, size) = palette_of(&Vec::from_iter(colors.values().copied()));
        let material = draft.add_material(material);
        for (place, look) in colors.keys().enumerate() {
            let texel = Vec2::new((place % PALETTE_WIDTH) as f32, (place / PALETTE_WIDTH) as f32);
            swatches.insert(*look, (material, (texel + 0.5) / size));
        }
    }

    let mut welded: FxHashMap<Vec<_>, Arc<_>> = FxHashMap::default();
    for (index, mesh) in survey.meshes() {
        let (mut primitives, mut groups) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for primitive in &mesh.primitives {
            let Some(&(material, uv)) = plain_look(primitive).and_then(|look| swatches.get(&look)) else {
                primitives.push(primitive.clone());
                continue;
            };
            let attributes = Attributes::of(&primitive.geometry.vertices) - Attributes::UV_0 - Attributes::UV_1;
            groups.entry((material, attributes.bits(), primitive.geometry.topology)).or_default().push((primitive, uv));
        }
        let key = |parts: &[(&Primitive, Vec2)]| Vec::from_iter(parts.iter().map(|(part, _)| identity(part)));
        let unwelded = groups.values().filter(|parts| !welded.contains_key(&key(parts)));
        if groups.is_empty() || !draft.affords(unwelded.flatten().map(|(part, _)| *part)) {
            continue;
        }
        for (&(material, ..), parts) in &groups {
            let geometry = welded.entry(key(parts)).or_insert_with(|| {
                let (mut welder, mut uvs) = (Welder::default(), Vec::new());
                for (part, uv) in parts {
                    welder.add(&part.geometry, Affine3A::IDENTITY);
                    uvs.resize(welder.vertices.positions.len(), *uv);
                }
                welder.vertices.uvs = [uvs, Vec::new()];
                welder.finish(parts[0].0.geometry.name.clone())
            });
            primitives.push(Primitive { geometry: geometry.clone(), material, ..parts[0].0.clone() });
        }
        primitives.sort_by_key(|primitive| primitive.index);
        draft.replace_primitives(index, primitives);
    }
    let materials = subject(swatches.len(), "material", ["is", "are"])?;
    Some(format!("{materials} each one plain colour, and a mesh needs a draw for each that it has"))
}

/// One material that has a texel for each of `colors`, and its textures' size.
fn palette_of(colors: &[&Material]) -> (Material, Vec2) {
    let (width, height) = (colors.len().min(PALETTE_WIDTH), colors.len().div_ceil(PALETTE_WIDTH));
    let texture = |slot: Slot, texel: fn(&Material) -> [f32; 3]| {
        let byte = |value: f32| (255.0 * if slot.is_srgb() { srgb_from_linear(value) } else { value }).round() as u8;
        let mut bytes =
            Vec::from_iter(colors.iter().map(|color| texel(color).map(byte)).flat_map(|[r, g, b]| [r, g, b, 255]));
        bytes.resize(4 * width * height, 255);
        let image = Arc::new(Image::new("palette".into(), width as u32, height as u32, Pixels::Rgba8(bytes)));
        let nearest = Filter::Nearest;
        let sampler = Sampler { magnify: nearest, minify: nearest, mipmaps: Mipmaps::None, ..Sampler::default() };
        Texture { slot, image, sampler, uv_set: 0, transform: Default::default() }
    };
    let textures = vec![
        texture(Slot::BaseColor, |color| std::array::from_fn(|channel| color.factors[Factor::BaseColor][channel])),
        texture(Slot::MetallicRoughness, |Material { factors, .. }| {
            [1.0, factors.scalar(Factor::Roughness), factors.scalar(Factor::Metallic)]
        }),
    ];
    (Material { name: "Palette".into(), textures, ..uncolored(colors[0]) }, Vec2::new(width as f32, height as f32))
}

fn srgb_from_linear(value: f32) -> f32 {
    if value <= 0.003_130_8 { 12.92 * value } else { 1.055 * value.powf(1.0 / 2.4) - 0.055 }
}
