//! Puts the fields in which two commands differ into an artist's words.

use strum::VariantArray;

use super::Side;
use crate::{
    draw::{Attributes, PipelineFlags},
    import::{Factor, Material, Slot},
    report::words::{counted, listed},
    scene::Tables,
};

pub(super) fn geometry_difference(tables: &Tables, sides: [&Side; 2]) -> Option<String> {
    if sides[0].command.geometry == sides[1].command.geometry {
        return None;
    }
    if sides[0].geometry == sides[1].geometry {
        return Some("they are different pieces of one mesh".into());
    }
    let [a, b] = sides.map(|side| &*tables.geometries[side.geometry].source);
    let names = format!("{}, {}", a.name, b.name);
    let has_same_shape =
        a.topology == b.topology && a.indices == b.indices && a.vertices.positions == b.vertices.positions;
    if !has_same_shape {
        let sized = |geometry: &crate::import::Geometry| match geometry.triangles() {
            0 => format!("{} ({})", geometry.name, geometry.topology),
            triangles => format!("{} ({})", geometry.name, counted(triangles, "triangle")),
        };
        return Some(format!("geometry differs: {}, {}", sized(a), sized(b)));
    }
    if a.vertices == b.vertices {
        return Some(format!("same geometry, stored twice: {names}"));
    }
    let words = ["positions", "normals", "tangents", "UVs", "second UVs", "vertex colours", "joints", "joints"];
    let [own, other] = [a, b].map(|geometry| Attributes::streams(&geometry.vertices));
    let mut differing = Vec::from_iter((0..words.len()).filter(|i| own[*i] != other[*i]).map(|i| words[i]));
    differing.dedup();
    differing.extend((a.vertices.morph_targets != b.vertices.morph_targets).then_some("morph targets"));
    Some(format!("same shape, with different {}: {names}", listed(&differing)))
}

/// All but the geometry.
pub(super) fn state_differences(tables: &Tables, sides: [&Side; 2]) -> Vec<String> {
    let mut found = Vec::new();
    let [a, b] = sides.map(|side| &side.command);
    let batches = sides.map(|side| &tables.batches[side.batch]);
    let material_names = batches.map(|batch| tables.material_name(batch.mesh.material));
    let one_has = |flag: PipelineFlags| {
        let [first, second] = [a, b].map(|command| command.pipeline.flags.contains(flag));
        (first != second).then_some(if first { [0, 1] } else { [1, 0] })
    };
    if let Some([mirrored, _]) = one_has(PipelineFlags::MIRRORED) {
        let name = tables.object_name(batches[mirrored].object);
        found.push(format!("mirrored: {name} has a negative scale, which flips its winding"));
    }
    if let Some([both, one]) = one_has(PipelineFlags::DOUBLE_SIDED) {
        found.push(format!("{} is double-sided and {} is not", material_names[both], material_names[one]));
    }
    let materials = batches.map(|batch| &tables.materials[batch.mesh.material]);
    let names = material_names.join(", ");
    if one_has(PipelineFlags::MASKED).or(one_has(PipelineFlags::BLENDED)).is_some() {
        let [first, second] = [0, 1].map(|i| format!("{} is {}", material_names[i], materials[i].state.alpha_mode));
        found.push(format!("alpha mode differs: {first}, {second}"));
    }
    if a.material.zip(b.material).is_some_and(|(a, b)| a != b) {
        let parts = material_differences(&materials[0].source, &materials[1].source);
        found.extend(parts.iter().map(|part| format!("{part} differs: {names}")));
        if let Some(animated) = (0..2).find(|i| materials[*i].animated) {
            found.push(format!("an animation drives {}, so it equals no other material", material_names[animated]));
        } else if parts.is_empty() {
            found.push(format!("equal materials, but merge-equal-materials is off: {names}"));
        }
    }
    if a.pipeline.factory != b.pipeline.factory {
        found.push(format!("vertex factory differs: {}, {}", a.pipeline.factory, b.pipeline.factory));
    }
    found
}

/// The name of each value or image in which two materials differ.
fn material_differences(a: &Material, b: &Material) -> Vec<String> {
    let factors = Factor::VARIANTS.iter().filter(|factor| a.factors[**factor] != b.factors[**factor]);
    let mut parts = Vec::from_iter(factors.map(|factor| factor.label().to_owned()));
    parts.extend((a.model != b.model).then(|| "shading model".into()));
    for &slot in Slot::VARIANTS {
        let what = match (a.texture(slot), b.texture(slot)) {
            (own, other) if own == other => continue,
            (Some(own), Some(other)) if own.image == other.image && own.sampler != other.sampler => "texture's sampler",
            (Some(own), Some(other)) if own.image == other.image => "texture's UV mapping",
            _ => "texture",
        };
        parts.push(format!("{} {what}", slot.to_string().replace('_', " ").replace("color", "colour")));
    }
    parts
}
