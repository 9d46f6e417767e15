//! The sheets that lie over the window: a path field, and the list of shortcuts.

use egui::{Context, Key, Modal, RichText, Ui};
use strum::VariantArray;

use super::{
    Command, Intent, Intents, Purpose,
    kit::{theme::colors, widgets},
    selection::ADDING_CLICK,
};

pub enum Sheet {
    /// For systems that have no file dialog.
    Path {
        purpose: Purpose,
        typed: String,
    },
    Shortcuts,
}

const POINTER: [(&str, &str); 10] = [
    ("Orbit", "Drag"),
    ("Pan", "Middle or Shift+drag"),
    ("Look around", "Right drag"),
    ("Zoom", "Scroll"),
    ("Fly", "W A S D, Q E"),
    ("Fly faster", "Shift"),
    ("Select", "Click"),
    ("Compare with the selection", ADDING_CLICK),
    ("Frame an object", "Double click"),
    ("Number of views", "1 to 8"),
];

impl Sheet {
    /// Returns whether it stays open.
    pub fn show(&mut self, ctx: &Context, intents: &mut Intents) -> bool {
        let frame = egui::Frame::window(&ctx.global_style());
        let modal = Modal::new(egui::Id::unique("sheet")).frame(frame).show(ctx, |ui| match self {
            Self::Path { purpose, typed } => path(ui, *purpose, typed, intents),
            Self::Shortcuts => shortcuts(ui),
        });
        !modal.should_close()
    }
}

fn path(ui: &mut Ui, purpose: Purpose, typed: &mut String, intents: &mut Intents) {
    ui.set_width(520.0);
    ui.heading(purpose.title());
    ui.add_space(6.0);
    let field = egui::TextEdit::singleline(typed).hint_text("The path of the file").desired_width(f32::INFINITY);
    let field = ui.add(field.margin(egui::vec2(8.0, 5.0))).accessible_name("Path");
    let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    field.request_focus();
    // File managers put quotes around a path that they copy.
    let path = std::path::Path::new(typed.trim().trim_matches('"'));
    let replaces = purpose.is_saving() && path.exists();
    ui.add_space(6.0);
    ui.horizontal(|ui| {
        if replaces {
            ui.colored_label(colors(ui).warning, "That file exists.");
        }
        widgets::from_right(ui, |ui| {
            let verb = if replaces {
                "Replace"
            } else if purpose.is_saving() {
                "Save"
            } else {
                "Open"
            };
            let is_clicked = ui.add(egui::Button::new(verb).fill(colors(ui).selected)).clicked();
            if (is_clicked || (is_entered && !replaces)) && !path.as_os_str().is_empty() {
                intents.push(Intent::UsePath(purpose, path.into()));
                ui.close();
            }
            if ui.button("Cancel").clicked() {
                ui.close();
            }
        });
    });
}

fn shortcuts(ui: &mut Ui) {
    let keyed = |command: &Command| {
        Some((command.label().trim_end_matches('…'), ui.ctx().format_shortcut(&command.shortcut()?)))
    };
    let pointer = POINTER.into_iter().map(|(action, how)| (action, how.into()));
    let lines = Vec::from_iter(pointer.chain(Command::VARIANTS.iter().filter_map(keyed)));
    ui.set_width(600.0);
    ui.heading("Shortcuts");
    ui.add_space(6.0);
    ui.spacing_mut().item_spacing = egui::vec2(32.0, 0.0);
    ui.columns(2, |columns| {
        for (ui, lines) in columns.iter_mut().zip(lines.chunks(lines.len().div_ceil(2))) {
            for (action, how) in lines {
                ui.horizontal(|ui| {
                    ui.label(*action);
                    widgets::from_right(ui, |ui| ui.label(RichText::new(how).color(colors(ui).accent)));
                });
            }
        }
    });
}
