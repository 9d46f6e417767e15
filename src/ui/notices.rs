//! The cards over the views that tell of loading, of what was saved and of errors.

use egui::{Align2, Rect, RichText, Ui};

use super::{
    Intent, Intents, Model, Purpose,
    kit::{icon, text, theme::colors, widgets},
};

/// A load that is going on.
pub struct Work {
    pub name: String,
    pub fraction: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Notice {
    Done(String),
    Failed(String),
    /// The system may have no file dialog: it cannot be told from Cancel.
    NoFileChosen(Purpose),
}

/// Shows them at the top of `room`.
pub fn show(ui: &mut Ui, room: Rect, model: &Model, notice: &mut Option<Notice>, intents: &mut Intents) {
    let is_dropping = ui.input(|input| !input.raw.hovered_files.is_empty());
    if model.work.is_none() && notice.is_none() && !is_dropping {
        return;
    }
    let area = egui::Area::new(egui::Id::unique("notices"))
        .pivot(Align2::CENTER_TOP)
        .fixed_pos(room.center_top() + egui::vec2(0.0, 40.0));
    area.show(ui.ctx(), |ui| {
        ui.set_width((room.width() - 40.0).clamp(200.0, 480.0));
        if is_dropping {
            widgets::callout(ui, colors(ui).accent)
                .show(ui, |ui| ui.vertical_centered(|ui| ui.label("Drop to open. With Shift, to add as a level.")));
        }
        if let Some(work) = model.work {
            widgets::card(ui).show(ui, |ui| loading(ui, work, intents));
        }
        notice.take_if(|notice| show_notice(ui, notice, intents));
    });
}

fn loading(ui: &mut Ui, work: &Work, intents: &mut Intents) {
    ui.horizontal(|ui| {
        widgets::from_right(ui, |ui| {
            if ui.button("Cancel").clicked() {
                intents.push(Intent::CancelLoading);
            }
            widgets::from_left(ui, |ui| widgets::line(ui, widgets::strong(ui, format!("Loading {}", work.name))));
        });
    });
    ui.add(egui::ProgressBar::new(work.fraction).desired_height(6.0).fill(colors(ui).accent));
    ui.ctx().request_repaint_after_secs(0.1);
}

/// Returns whether it is finished with.
fn show_notice(ui: &mut Ui, notice: &Notice, intents: &mut Intents) -> bool {
    let (icon, tint, message) = match notice {
        Notice::Done(message) => (icon::CHECK, colors(ui).good, message.as_str()),
        Notice::Failed(message) => (icon::CIRCLE_ALERT, colors(ui).bad, message.as_str()),
        Notice::NoFileChosen(_) => (icon::FOLDER, colors(ui).weak, "No file was chosen. If no dialog appeared:"),
    };
    let contents = |ui: &mut Ui| {
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Min), |ui| {
            let mut is_finished = widgets::icon_button(ui, icon::X, "Dismiss").clicked();
            if let Notice::NoFileChosen(purpose) = notice
                && ui.button("Type a path…").clicked()
            {
                intents.push(Intent::TypePath(*purpose));
                is_finished = true;
            }
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Min), |ui| {
                egui::Frame::new().inner_margin(egui::Margin::symmetric(0, 3)).show(ui, |ui| {
                    ui.colored_label(tint, icon);
                    ui.add(
                        egui::Label::new(RichText::new(text::sentence(message)).color(colors(ui).strong))
                            .wrap()
                            .selectable(true),
                    );
                });
            });
            is_finished
        })
    };
    let shown = widgets::callout(ui, tint).show(ui, |ui| ui.horizontal_top(contents).inner.inner);
    // Only an error waits to be dismissed.
    shown.inner || (!matches!(notice, Notice::Failed(_)) && shown.response.clicked_elsewhere())
}
