//! The editor of the selected batch's material.

use std::sync::Arc;

use egui::{DragValue, Ui};
use strum::VariantArray;

use super::edit::push;
use crate::{
    import::{AlphaMode, Factor, Material, MaterialIndex},
    ui::{
        Intent, Intents, Model,
        kit::{
            inputs,
            terms::{self, Term},
            text,
            widgets::property,
        },
    },
    world::{Edit, Level, LevelObject, MaterialId},
};

fn material_name(level: &Level, index: MaterialIndex) -> String {
    let material = &level.materials[index];
    if material.is_default { "default".into() } else { text::name_or(&material.name, "material", index.0 as usize) }
}

/// The material of one primitive of an object.
pub fn show(
    ui: &mut Ui,
    model: &Model,
    object: &LevelObject,
    (primitive, id): (u32, MaterialId),
    intents: &mut Intents,
) {
    let Some((level, index)) = model.world.material(id) else { return };
    let choices = || level.materials.ids().map(|index| (level.material_id(index), material_name(level, index)));
    let current = (id, material_name(level, index));
    let picker = |ui: &mut Ui| inputs::picker(ui, "Swap material", ui.available_width(), current, choices);
    if let Some(swapped) = property(ui, "Material", terms::MATERIAL, picker).filter(|swapped| *swapped != id) {
        let mut state = level.state_of(object);
        state.materials.retain(|(other, _)| *other != primitive);
        state.materials.push((primitive, swapped));
        intents.push(Intent::Edit(Edit::Object(object.id, state)));
    }

    let old = &*level.materials[index];
    let mut new = old.clone();
    let help = Term::plain("Blended materials draw in the translucent pass, which is never cached.");
    let choices = || AlphaMode::VARIANTS.iter().map(|mode| (*mode, mode.to_string()));
    let current = (old.alpha_mode, old.alpha_mode.to_string());
    let picker = |ui: &mut Ui| inputs::picker(ui, "Choose alpha mode", ui.available_width(), current, choices);
    new.alpha_mode = property(ui, "Alpha mode", help, picker).unwrap_or(old.alpha_mode);
    let help = Term::plain("Sidedness is part of the pipeline, so it splits buckets.");
    property(ui, "Sides", help, |ui| ui.checkbox(&mut new.double_sided, "Double-sided"));
    for &factor in Factor::VARIANTS.iter().filter(|factor| is_offered(old, **factor)) {
        let help = Term::plain(
            "An edit in place is an upload. It rebuilds commands only if it changes the shader's features, the pass, or which materials are equal.",
        );
        property(ui, &text::sentence(factor.label()), help, |ui| factor_field(ui, factor, &mut new.factors[factor]));
    }
    if new != *old {
        push(ui, Edit::Material(id, Arc::new(new)), intents);
    }
}

fn is_offered(material: &Material, factor: Factor) -> bool {
    use Factor::*;
    matches!(factor, BaseColor | Metallic | Roughness | Emissive | Transmission | Clearcoat)
        || (factor == AlphaCutoff && material.alpha_mode == AlphaMode::Mask)
        || !material.factors.is_default(factor)
}

fn factor_field(ui: &mut Ui, factor: Factor, values: &mut [f32]) {
    use Factor::*;
    if let Some(linear) = values.first_chunk_mut::<3>() {
        // The picker rounds whatever it is shown.
        let mut picked = *linear;
        if ui.color_edit_button_rgb(&mut picked).changed() {
            *linear = picked;
        }
    }
    let is_fraction = matches!(
        factor,
        BaseColor
            | Metallic
            | Roughness
            | OcclusionStrength
            | Specular
            | AlphaCutoff
            | Glossiness
            | Transmission
            | SheenRoughness
            | Clearcoat
            | ClearcoatRoughness
            | Iridescence
            | AnisotropyStrength
    );
    let ([value] | [_, _, _, value]) = values else { return };
    let least = if matches!(factor, Ior | IridescenceIor) { 1.0 } else { 0.0 };
    let range = least..=if is_fraction { 1.0 } else { 1e6 };
    let field = DragValue::new(value).speed(0.005).range(range).clamp_existing_to_range(false).max_decimals(3);
    ui.add(field.prefix(if factor == BaseColor { "alpha " } else { "" }));
}
