//! The bar under the views: play, the time, and each file's scenes, animations and variants.

use egui::Ui;

use super::{
    Command, Intent, Intents, Model,
    kit::{icon, inputs, text::name_or, widgets},
};
use crate::world::{Level, LevelId};

/// The level whose animation the bar controls: that of the selection, or else the persistent one.
fn level<'a>(model: &Model<'a>) -> Option<&'a Level> {
    let selected = model.selection.primary.and_then(|object| model.world.object(object)).map(|(level, _)| level);
    selected.filter(|level| has_choices(level)).or(model.world.level(LevelId::PERSISTENT))
}

fn has_choices(level: &Level) -> bool {
    level.asset.scenes.len() > 1 || !level.asset.animations.is_empty() || !level.asset.variants.is_empty()
}

pub fn is_needed(model: &Model) -> bool {
    model.world.is_animated() || level(model).is_some_and(has_choices)
}

pub fn show(ui: &mut Ui, model: &Model, intents: &mut Intents) {
    const PICKER_WIDTH: f32 = 130.0;
    let Some(level) = level(model) else { return };
    let asset = &level.asset;
    ui.horizontal(|ui| {
        let (icon, name) = if model.is_playing { (icon::PAUSE, "Pause") } else { (icon::PLAY, "Play") };
        if ui.add_enabled_ui(model.world.is_animated(), |ui| widgets::icon_button(ui, icon, name)).inner.clicked() {
            intents.push(Intent::Run(Command::Play));
        }
        if asset.scenes.len() > 1 {
            let named = |scene: usize| (scene, name_or(&asset.scenes[scene].name, "Scene", scene));
            let chosen =
                inputs::picker(ui, "Scene", PICKER_WIDTH, named(level.scene), || (0..asset.scenes.len()).map(named));
            intents.extend(chosen.map(|scene| Intent::ChooseScene(level.id, scene)));
        }
        if !asset.variants.is_empty() {
            let name = |variant: u32| name_or(&asset.variants[variant as usize], "Variant", variant as usize);
            let named = |variant: Option<u32>| (variant, variant.map_or("No variant".into(), name));
            let choices = || [None].into_iter().chain((0..asset.variants.len() as u32).map(Some)).map(named);
            let chosen = inputs::picker(ui, "Variant", PICKER_WIDTH, named(level.variant), choices);
            intents.extend(chosen.map(|variant| Intent::ChooseVariant(level.id, variant)));
        }
        if !asset.animations.is_empty() {
            let name = |index: usize| name_or(&asset.animations[index].name, "Animation", index);
            let named = |index: Option<usize>| (index, index.map_or("Default pose".into(), name));
            let choices = || [None].into_iter().chain((0..asset.animations.len()).map(Some)).map(named);
            let chosen = inputs::picker(ui, "Animation", PICKER_WIDTH, named(level.animation()), choices);
            intents.extend(chosen.map(|animation| Intent::ChooseAnimation(level.id, animation)));
        }
        let duration = level.animation().map(|index| f64::from(asset.animations[index].duration_seconds));
        widgets::from_right(ui, |ui| match duration.filter(|duration| *duration > 0.0) {
            Some(duration) => {
                let mut seconds = model.world.seconds().rem_euclid(duration);
                ui.weak(format!("{seconds:.2} / {duration:.2} s"));
                ui.spacing_mut().slider_width = (ui.available_width() - 8.0).max(20.0);
                // At the very end the animation would be back at its start.
                let scrubber =
                    egui::Slider::new(&mut seconds, 0.0..=duration * 0.9999).show_value(false).smart_aim(false);
                if ui.add(scrubber.clamping(egui::SliderClamping::Edits)).accessible_name("Time").changed() {
                    intents.push(Intent::Seek(seconds));
                }
            }
            None if model.world.is_animated() => drop(ui.weak(format!("{:.2} s", model.world.seconds()))),
            None => {}
        });
    });
}
