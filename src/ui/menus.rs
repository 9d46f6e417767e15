//! The menu bar.

use egui::{Button, RichText, ThemePreference, Ui};

use super::{
    Command, Intent, Intents, Layout, Model, Purpose,
    kit::{
        icon, text,
        theme::{self, colors},
        widgets,
    },
};
use crate::config::Path;

pub fn show(ui: &mut Ui, model: &Model, layout: &mut Layout, intents: &mut Intents) {
    use Command::*;
    let has_selection = !model.selection.is_empty();
    let close_set = |style: &mut egui::Style| {
        egui::containers::menu::menu_style(style);
        style.spacing.item_spacing.y = 1.0;
        style.spacing.button_padding.x = 6.0;
    };
    egui::MenuBar::new().config(egui::containers::menu::MenuConfig::new().style(close_set)).ui(ui, |ui| {
        logo(ui);
        ui.spacing_mut().button_padding.x = 7.0;
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.menu_button("File", |ui| file(ui, model, intents));
        ui.menu_button("Edit", |ui| {
            Undo.menu_item(ui, model.world.can_undo(), intents);
            Redo.menu_item(ui, model.world.can_redo(), intents);
            ui.separator();
            items(ui, [Duplicate, Delete, Hide, Isolate, Deselect], has_selection, intents);
            ShowAll.menu_item(ui, true, intents);
        });
        ui.menu_button("View", |ui| {
            FrameSelection.menu_item(ui, has_selection, intents);
            items(ui, [FrameAll, Freeze, Play], true, intents);
            ui.separator();
            use ThemePreference::*;
            for (theme, name) in [(Dark, "Dark"), (Light, "Light"), (System, "As the System")] {
                ui.radio_value(&mut layout.theme, theme, name);
            }
            ui.separator();
            egui::gui_zoom::zoom_menu_buttons(ui);
        });
        ui.menu_button("Measure", |ui| {
            Pin.menu_item(ui, true, intents);
            Unpin.menu_item(ui, model.baseline.is_some(), intents);
            ui.separator();
            items(ui, [Sweep, ResetTotals, Console], true, intents);
        });
        ui.menu_button("Help", |ui| {
            Shortcuts.menu_item(ui, true, intents);
            ui.separator();
            ui.weak(concat!("Drawscope ", env!("CARGO_PKG_VERSION")));
        });
        widgets::from_right(ui, |ui| {
            for (icon, name, is_shown) in [
                (icon::PANEL_RIGHT, "Details panel", &mut layout.shows_details),
                (icon::PANEL_BOTTOM, "Tabs panel", &mut layout.shows_tabs),
                (icon::PANEL_LEFT, "Outliner panel", &mut layout.shows_outliner),
            ] {
                ui.visuals_mut().override_text_color = (!*is_shown).then(|| colors(ui).weak.gamma_multiply(0.6));
                *is_shown ^= widgets::icon_button(ui, icon, name).clicked();
            }
            ui.visuals_mut().override_text_color = None;
            ui.add_space(12.0);
            ui.spacing_mut().item_spacing.x = 6.0;
            super::toolbar::show(ui, model, intents);
        });
    });
}

/// The icon's cube, with a face in the colour of each path.
fn logo(ui: &mut Ui) {
    let centre = ui.allocate_exact_size(egui::vec2(15.0, 14.0), egui::Sense::hover()).0.center();
    for (path, degrees) in [(Path::Cached, -90.0), (Path::PerView, 150.0), (Path::Dynamic, 30.0)] {
        let toward = |turn: f32| egui::Vec2::angled((degrees + turn).to_radians());
        let corners = [egui::Vec2::ZERO, toward(-60.0), toward(0.0), toward(60.0)];
        let face = corners.map(|corner| centre + 0.7 * toward(0.0) + 7.5 * corner);
        ui.painter().add(egui::Shape::convex_polygon(face.into(), widgets::path_color(path), egui::Stroke::NONE));
    }
    ui.label(RichText::new("Drawscope").font(theme::bold(13.0)).color(colors(ui).strong));
    ui.add_space(4.0);
}

fn items<const N: usize>(ui: &mut Ui, commands: [Command; N], are_enabled: bool, intents: &mut Intents) {
    commands.into_iter().for_each(|command| command.menu_item(ui, are_enabled, intents));
}

fn file(ui: &mut Ui, model: &Model, intents: &mut Intents) {
    use Command::*;
    ui.set_min_width(220.0);
    items(ui, [Open, OpenPath], true, intents);
    ui.add_enabled_ui(!model.recent.is_empty(), |ui| {
        ui.menu_button("Open Recent", |ui| {
            for path in model.recent {
                if ui.button(text::file_name(path)).on_hover_text(path.display().to_string()).clicked() {
                    intents.push(Intent::UsePath(Purpose::Open, path.clone()));
                }
            }
        })
    });
    ui.menu_button("Open Example", |ui| {
        ui.set_width(380.0);
        ui.spacing_mut().button_padding.y = 5.0;
        for (index, (title, lesson)) in model.examples.iter().enumerate() {
            let mut job = egui::text::LayoutJob::default();
            for part in [widgets::strong(ui, format!("{title}\n")), RichText::new(*lesson).size(11.0).weak()] {
                part.append_to(&mut job, ui.style(), egui::FontSelection::Default, egui::Align::Center);
            }
            if ui.add(Button::new(job).wrap()).accessible_name(*title).clicked() {
                intents.push(Intent::OpenExample(index));
            }
        }
    });
    items(ui, [AddLevel, Reload], true, intents);
    ui.separator();
    items(ui, [OpenSetup, SaveSetup, OpenBudget], true, intents);
    ui.separator();
    items(ui, [Screenshot, ExportTrace], true, intents);
    ui.separator();
    Quit.menu_item(ui, true, intents);
}
