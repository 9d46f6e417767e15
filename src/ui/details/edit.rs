//! The editors of the selected objects.

use egui::{DragValue, Response, Ui};
use glam::{EulerRot, Quat, Vec3};
use strum::VariantArray;

use crate::{
    config::{Overrides, Path},
    ui::{
        Intent, Intents, Model,
        kit::{inputs, terms::Term, widgets::property},
    },
    world::{Edit, Level, LevelObject, ObjectState},
};

/// Whether this frame's change belongs to the same drag as the last one, and so to the same step of undo.
fn continues_drag(ui: &Ui) -> bool {
    let pressed_at = ui.input(|input| input.pointer.press_start_time());
    let last = ui.ctx().data_mut(|data| {
        std::mem::replace(data.get_temp_mut_or_default::<Option<f64>>(egui::Id::unique("edit's drag")), pressed_at)
    });
    pressed_at.is_some() && last == pressed_at
}

pub fn push(ui: &Ui, edit: Edit, intents: &mut Intents) {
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
        inputs::picker(ui, "Path override", ui.available_width(), (path, format!("{path} at best")), choices)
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
        inputs::distance(ui, "Cull distance", cull_distance, model.world.bounds().radius())
    });
    if distance != cull_distance {
        change(ui, &|overrides| overrides.cull_distance = distance);
    }
}
