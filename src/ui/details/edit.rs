//! The editors of the selected object and of its material.

use std::sync::Arc;

use egui::{DragValue, Response, Ui};
use glam::{EulerRot, Quat, Vec3};
use strum::VariantArray;

use crate::{
    config::{Overrides, Path},
    import::{AlphaMode, Factor, Material},
    ui::{
        Intent, Intents, Model,
        kit::{
            terms::{self, Term},
            text,
            widgets::{self, property},
        },
    },
    world::{Edit, Level, LevelObject, MaterialId, ObjectState},
};

/// Whether this frame's change belongs to the same drag as the last one, and so to the same step of undo.
fn continues_drag(ui: &Ui) -> bool {
    let pressed_at = ui.input(|input| input.pointer.press_start_time());
    let last = ui.ctx().data_mut(|data| {
        std::mem::replace(data.get_temp_mut_or_default::<Option<f64>>(egui::Id::unique("edit's drag")), pressed_at)
    });
    pressed_at.is_some() && last == pressed_at
}

fn push(ui: &Ui, edit: Edit, intents: &mut Intents) {
    intents.push(if continues_drag(ui) { Intent::ContinueEdit(edit) } else { Intent::Edit(edit) });
}

/// Returns whether any of the three changed.
fn triple<N: egui::emath::Numeric>(ui: &mut Ui, name: &str, values: &mut [N; 3], speed: f64) -> bool {
    const LIMIT: f64 = 1e9;
    let fields = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.spacing_mut().button_padding.x = 3.0;
        let size = egui::vec2(((ui.available_width() - 6.0) / 3.0).floor(), ui.spacing().interact_size.y);
        let field = |(value, axis): (&mut N, char)| {
            let field = DragValue::new(value).speed(speed).range(-LIMIT..=LIMIT).min_decimals(0).max_decimals(2);
            ui.add_sized(size, field).accessible_name(format!("{name} {axis}"))
        };
        values.iter_mut().zip(['X', 'Y', 'Z']).map(field).reduce(|a, b| a | b)
    };
    let help = Term::plain(
        "On top of the file's transform. A move uploads one record and rebuilds nothing, unless it mirrors the object.",
    );
    property(ui, name, help, fields).as_ref().is_some_and(Response::changed)
}

pub fn transform(ui: &mut Ui, model: &Model, level: &Level, object: &LevelObject, intents: &mut Intents) {
    let old = level.state_of(object).adjustment;
    let (mut translation, mut scale) = (old.translation.to_array(), old.scale.to_array());
    let (y, x, z) = old.rotation.to_euler(EulerRot::YXZ);
    let mut degrees = [x, y, z].map(|angle| angle.to_degrees() + 0.0);
    let mut change =
        |ui: &Ui, change: &dyn Fn(&mut ObjectState)| push(ui, model.selection.edited(model.world, change), intents);
    if triple(ui, "Move", &mut translation, model.world.bounds().radius() / 1000.0) {
        change(ui, &|state| state.adjustment.translation += glam::DVec3::from(translation) - old.translation);
    }
    if triple(ui, "Turn", &mut degrees, 0.5) {
        let [x, y, z] = degrees.map(f32::to_radians);
        change(ui, &|state| state.adjustment.rotation = Quat::from_euler(EulerRot::YXZ, y, x, z));
    }
    if triple(ui, "Scale", &mut scale, 0.01) {
        change(ui, &|state| state.adjustment.scale = Vec3::from(scale));
    }
}

pub fn overrides(ui: &mut Ui, model: &Model, level: &Level, object: &LevelObject, intents: &mut Intents) {
    let Overrides { path, mut cast_shadow, mut volumetric_shadow, cull_distance } = level.state_of(object).overrides;
    let mut change = |ui: &Ui, change: &dyn Fn(&mut Overrides)| {
        push(ui, model.selection.edited(model.world, |state| change(&mut state.overrides)), intents);
    };
    let help = Term::plain("The cheapest path that the object may take, as drawscope_path sets it in a file.");
    let choices = || Path::VARIANTS.iter().map(|path| (*path, format!("{path} at best")));
    let picker = |ui: &mut Ui| {
        widgets::picker(ui, "Path override", ui.available_width(), (path, format!("{path} at best")), choices)
    };
    if let Some(path) = property(ui, "Path", help, picker) {
        change(ui, &|overrides| overrides.path = path);
    }
    let help =
        Term::plain("A volumetric shadow lets a translucent object cast a partial one. Its data lasts one frame.");
    property(ui, "Shadow", help, |ui| {
        if ui.checkbox(&mut cast_shadow, "Casts").changed() {
            change(ui, &|overrides| overrides.cast_shadow = cast_shadow);
        }
        if ui.checkbox(&mut volumetric_shadow, "Volumetric").changed() {
            change(ui, &|overrides| overrides.volumetric_shadow = volumetric_shadow);
        }
    });
    let help =
        Term { meaning: "How far from a camera the object is still drawn.", unreal: "Desired Max Draw Distance" };
    let distance = property(ui, "Cull distance", help, |ui| {
        distance(ui, "Cull distance", cull_distance, model.world.bounds().radius())
    });
    if distance != cull_distance {
        change(ui, &|overrides| overrides.cull_distance = distance);
    }
}

/// A distance that can be switched off. `usual` is where it starts.
pub fn distance(ui: &mut Ui, name: &str, metres: Option<f32>, usual: f64) -> Option<f32> {
    let mut is_on = metres.is_some();
    ui.add(egui::Checkbox::without_text(&mut is_on));
    let mut metres = is_on.then(|| metres.unwrap_or(usual as f32))?;
    let field = DragValue::new(&mut metres).speed(usual / 200.0).range(1e-6..=1e9).clamp_existing_to_range(false);
    ui.add(field.suffix(" m")).accessible_name(format!("{name} in metres"));
    Some(metres)
}

pub fn material_name(level: &Level, index: crate::import::MaterialIndex) -> String {
    let material = &level.materials[index];
    if material.is_default { "default".into() } else { text::name_or(&material.name, "material", index.0 as usize) }
}

/// The material of one primitive of an object.
pub fn material(
    ui: &mut Ui,
    model: &Model,
    object: &LevelObject,
    (primitive, id): (u32, MaterialId),
    intents: &mut Intents,
) {
    let Some((level, index)) = model.world.material(id) else { return };
    let choices = || level.materials.ids().map(|index| (level.material_id(index), material_name(level, index)));
    let current = (id, material_name(level, index));
    let picker = |ui: &mut Ui| widgets::picker(ui, "Swap material", ui.available_width(), current, choices);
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
    let picker = |ui: &mut Ui| widgets::picker(ui, "Choose alpha mode", ui.available_width(), current, choices);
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
