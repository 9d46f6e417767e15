//! The controls that act on all views: their number, their cameras, the view mode, the look and the switches.

use clap::ValueEnum;
use egui::{RichText, Ui};
use strum::VariantArray;

use super::{
    Command, Intent, Intents, Model,
    kit::{
        icon,
        inputs::{self, drop_down},
        terms::Term,
        text,
        theme::colors,
        widgets::{self, property},
    },
};
use crate::{
    config::{Lighting, MAX_VIEWS, Mode, Msaa, Placing, SWITCHES, SwitchInfo, Switches},
    world::{Edit, Sky},
};

/// Adds its widgets from right to left.
pub fn show(ui: &mut Ui, model: &Model, intents: &mut Intents) {
    let changed = model.switches.differences(&Switches::default()).len();
    let title = match changed {
        0 => RichText::new("Switches"),
        _ => RichText::new(format!("Switches · {changed}")).color(colors(ui).warning),
    };
    drop_down(ui, title, "Switches", false, |ui| switches(ui, model.switches, intents));
    drop_down(ui, "Look", "Look", false, |ui| look(ui, model, intents));
    drop_down(ui, mode_name(model.look.mode), "View mode", true, |ui| {
        for &mode in Mode::VARIANTS {
            match mode {
                Mode::Lit => drop(widgets::caption(ui, "Shading")),
                Mode::Path => drop((ui.separator(), widgets::caption(ui, "Overlays"))),
                _ => {}
            }
            if ui.selectable_label(mode == model.look.mode, mode_name(mode)).on_hover_text(help(mode)).clicked() {
                intents.push(Intent::SetLook(crate::config::Look { mode, ..*model.look }));
            }
        }
    });
    ui.separator();
    drop_down(ui, "Cameras", "Place cameras", true, |ui| {
        for (placing, name) in
            [(Placing::Orbit, "Orbit"), (Placing::File, "From the File"), (Placing::Players, "Players")]
        {
            if ui.button(name).on_hover_text(help(placing)).clicked() {
                intents.push(Intent::PlaceViews(placing));
            }
        }
    });
    egui::Frame::new().fill(colors(ui).control).corner_radius(5).show(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        for count in (1..=MAX_VIEWS).rev() {
            let (name, button) = (
                text::counted(count as u64, "view"),
                ui.selectable_label(count == model.views.len(), count.to_string()),
            );
            if button.accessible_name(&name).on_hover_text(name).clicked() {
                intents.push(Intent::SetViewCount(count));
            }
        }
    });
    ui.weak("Views");
}

pub fn mode_name(mode: Mode) -> &'static str {
    match mode {
        Mode::Lit => "Lit",
        Mode::BaseColor => "Base colour",
        Mode::Normal => "Normals",
        Mode::LightingOnly => "Lighting only",
        Mode::Wireframe => "Wireframe",
        Mode::Path => "By path",
        Mode::Bucket => "By bucket",
        Mode::Rebuilds => "Rebuild heat",
        Mode::Lod => "By LOD",
        Mode::Instances => "Instances in the draw",
        Mode::Overdraw => "Overdraw",
    }
}

/// The same words as the command line's help.
pub fn help(value: impl ValueEnum) -> String {
    value.to_possible_value().and_then(|value| value.get_help().map(ToString::to_string)).unwrap_or_default()
}

fn look(ui: &mut Ui, model: &Model, intents: &mut Intents) {
    let mut look = *model.look;
    ui.set_width(300.0);
    property(ui, "Exposure", Term::plain("Each stop doubles the brightness."), |ui| {
        ui.add(egui::Slider::new(&mut look.exposure_stops, -8.0..=8.0).step_by(0.1).suffix(" stops"))
    });
    look.fog_metres = property(ui, "Fog", Term::plain("The distance at which fog hides half of a surface."), |ui| {
        inputs::distance(ui, "Fog", look.fog_metres, model.world.bounds().radius())
    });
    property(ui, "MSAA", Term::plain("Samples for each pixel."), |ui| {
        look.msaa = inputs::segments(ui, look.msaa, [(Msaa::Off, "Off".into()), (Msaa::Four, "4×".into())])
            .unwrap_or(look.msaa);
    });
    property(
        ui,
        "Lighting",
        Term::plain("The sky, the sun and the file's lights; or a white environment and one fixed light."),
        |ui| {
            let choices = Lighting::VARIANTS.iter().map(|lighting| (*lighting, text::sentence(&lighting.to_string())));
            look.lighting = inputs::segments(ui, look.lighting, choices).unwrap_or(look.lighting);
        },
    );
    let help = Term {
        meaning: "The light from all around. Lit commands bind it, so a new one rebuilds the whole cache.",
        unreal: "USkyLightComponent",
    };
    property(ui, "Sky light", help, |ui| {
        if ui.button("Choose .hdr…").clicked() {
            intents.push(Intent::Run(Command::ChooseSky));
            ui.close();
        }
        if model.world.sky().path().is_some() && widgets::icon_button(ui, icon::X, "Use the built-in sky").clicked() {
            intents.push(Intent::Edit(Edit::Sky(Sky::Procedural)));
        }
        widgets::line(ui, RichText::new(text::sky_name(model.world.sky())).weak());
    });
    if look != *model.look {
        intents.push(Intent::SetLook(look));
    }
}

fn switches(ui: &mut Ui, switches: &Switches, intents: &mut Intents) {
    ui.set_width(570.0);
    ui.horizontal_top(|ui| {
        for (are_booleans, width) in [(true, 170.0), (false, 394.0)] {
            ui.vertical(|ui| {
                ui.set_width(width);
                ui.spacing_mut().item_spacing.y = if are_booleans { 0.0 } else { 8.0 };
                for info in SWITCHES.iter().filter(|info| info.is_boolean() == are_booleans) {
                    let mut changed = *switches;
                    if switch(ui, info, switches).is_some_and(|value| changed.set(info.name, value).is_ok()) {
                        intents.push(Intent::SetSwitches(changed));
                    }
                }
                if !are_booleans
                    && ui
                        .add_enabled(*switches != Switches::default(), egui::Button::new("Reset all switches"))
                        .clicked()
                {
                    intents.push(Intent::SetSwitches(Switches::default()));
                }
            });
        }
    });
}

/// Returns the value that was chosen.
fn switch(ui: &mut Ui, info: &SwitchInfo, switches: &Switches) -> Option<&'static str> {
    let value = switches.get(info.name)?;
    let is_default = Switches::default().get(info.name)? == value;
    let name = RichText::new(info.name).color(if is_default { colors(ui).text } else { colors(ui).warning });
    if info.is_boolean() {
        let mut is_on = value == "on";
        return ui.checkbox(&mut is_on, name).on_hover_text(info.help).changed().then_some(if is_on {
            "on"
        } else {
            "off"
        });
    }
    let row = |ui: &mut Ui| {
        widgets::sized(ui, 112.0, |ui| ui.label(name).on_hover_text(info.help));
        ui.spacing_mut().button_padding.x = 6.0;
        let current = info.choices.iter().copied().find(|choice| *choice == value);
        let chosen =
            inputs::segments(ui, current, info.choices.iter().map(|choice| (Some(*choice), choice.to_string())));
        if current.is_none() {
            ui.label(value);
        }
        chosen.flatten()
    };
    ui.horizontal(row).inner
}
