//! The ranked advice, and what has been tried.

use egui::{Label, RichText, Ui};
use strum::VariantArray;

use super::{AdviceIntent, AdviceJob, Advising};
use crate::{
    report::{
        Cost, Savings,
        advice::{Advice, AdviceId},
        budget::Measure,
        words::{grouped, listed},
    },
    ui::{
        Intent, Intents, Model, Selection,
        kit::{icon, inputs, theme::colors, widgets},
    },
};

#[derive(Default)]
pub(super) struct List {
    /// The one whose notes are shown.
    open: Option<AdviceId>,
}

impl List {
    pub fn show(&mut self, ui: &mut Ui, model: &Model, intents: &mut Intents) {
        let advising = model.advising;
        tried(ui, advising, intents);
        ui.horizontal(|ui| {
            widgets::caption(ui, "Best first");
            match advising.job {
                Some(AdviceJob::Trying) => ui.weak("Trying…"),
                _ if !advising.is_current => ui.weak("Measuring…"),
                _ => ui.weak("Each saving is measured with the present cameras, over all views and passes."),
            };
        });
        match advising.advice.as_deref() {
            None => {}
            Some([]) => widgets::placeholder(ui, "No advice: nothing that Drawscope looks for would save anything."),
            Some(all) => {
                widgets::scrolled(ui, |ui| all.iter().for_each(|advice| self.card(ui, advice, model, intents)))
            }
        }
    }

    fn card(&mut self, ui: &mut Ui, advice: &Advice, model: &Model, intents: &mut Intents) {
        let (is_open, colors) = (self.open == Some(advice.id), colors(ui));
        widgets::card(ui).inner_margin(egui::Margin::symmetric(8, 4)).show(ui, |ui| {
            ui.horizontal(|ui| {
                let arrow = if is_open { icon::CHEVRON_DOWN } else { icon::CHEVRON_RIGHT };
                let title = egui::Button::new((arrow, widgets::strong(ui, advice.title))).frame(false);
                if ui.add(title).accessible_name(advice.title).on_hover_text("How to mend it").clicked() {
                    self.open = (!is_open).then_some(advice.id);
                }
                let (picture, tint) = match advice.keeps_picture {
                    true => ("same picture", colors.good),
                    false => ("picture changes", colors.warning),
                };
                widgets::badge(ui, picture, tint, tint).on_hover_text(advice.picture.unwrap_or("The picture is kept."));
                widgets::from_right(ui, |ui| {
                    let button =
                        ui.add_enabled(model.advising.job != Some(AdviceJob::Trying), egui::Button::new("Try"));
                    let help = "Applies it to the loaded scene. The file is never written.";
                    if button.accessible_name(format!("Try {}", advice.id)).on_hover_text(help).clicked() {
                        intents.push(AdviceIntent::Try(advice.id).into());
                    }
                    let select = ui.button("Select").accessible_name(format!("Select {}", advice.id));
                    if select.on_hover_text("Selects the objects that it would change.").clicked() {
                        intents.push(Intent::Select(selection_of(advice, model)));
                    }
                    widgets::line(ui, RichText::new(headline(&advice.saves)).color(colors.strong));
                });
            });
            ui.add(if is_open { Label::new(&advice.text).wrap() } else { Label::new(&advice.text).truncate() });
            let id = ("Command", format!("--apply {}", advice.id));
            for (label, note) in advice.notes().into_iter().chain([id]).filter(|_| is_open) {
                ui.horizontal_top(|ui| {
                    ui.spacing_mut().interact_size.y = 14.0;
                    widgets::sized(ui, 64.0, |ui| ui.weak(label));
                    ui.add(Label::new(note).wrap().selectable(true));
                });
            }
        });
    }
}

/// The draws and rebuilds; failing those, all that it saves.
fn headline(saves: &Savings) -> String {
    let main = Savings { draws: saves.draws, rebuilt: saves.rebuilt, ..Savings::default() };
    let costs = main.losses().map(|losses| format!(", costs {losses}")).unwrap_or_default();
    format!("saves {}{costs}", main.gains().or(saves.gains()).unwrap_or_default())
}

fn selection_of(advice: &Advice, model: &Model) -> Selection {
    let level = model.world.level(advice.level).into_iter();
    let objects = level.flat_map(|level| advice.nodes.iter().flat_map(|node| level.objects_of(*node)));
    Selection::of_objects(objects.map(|object| object.id))
}

fn tried(ui: &mut Ui, advising: &Advising, intents: &mut Intents) {
    let Some(last) = advising.tried.last() else { return };
    widgets::callout(ui, colors(ui).accent).inner_margin(egui::Margin::symmetric(8, 4)).show(ui, |ui| {
        ui.horizontal(|ui| {
            widgets::from_right(ui, |ui| {
                let count = advising.tried.len();
                if count > 1 && ui.button("Undo all").clicked() {
                    intents.push(AdviceIntent::UndoTo(0).into());
                }
                if widgets::action(ui, icon::ROTATE_CCW, "Undo try").on_hover_text(last.rule().title).clicked() {
                    intents.push(AdviceIntent::UndoTo(count - 1).into());
                }
                let choices = [(true, "Before".into()), (false, "After".into())];
                let chosen = inputs::segments(ui, advising.shows_before, choices);
                intents.extend(chosen.map(|is_before| AdviceIntent::ShowBefore(is_before).into()));
                let ids = Vec::from_iter(advising.tried.iter().map(ToString::to_string));
                widgets::from_left(ui, |ui| widgets::line(ui, widgets::strong(ui, format!("Trying {}", listed(&ids)))));
            });
        });
        match advising.costs {
            Some(costs) => figures(ui, costs),
            None => _ = ui.horizontal(|ui| ui.weak("Measuring…")),
        }
    });
}

fn figures(ui: &mut Ui, [before, after]: [Cost; 2]) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 16.0;
        let counts = Measure::VARIANTS.iter();
        let counts = counts
            .map(|measure| (format!("{}s", measure.noun()), measure.of(&before.counters), measure.of(&after.counters)));
        for (name, before, after) in counts.chain([("KiB".into(), before.bytes / 1024, after.bytes / 1024)]) {
            let ink = match after.cmp(&before) {
                std::cmp::Ordering::Less => colors(ui).good,
                std::cmp::Ordering::Equal => colors(ui).weak,
                std::cmp::Ordering::Greater => colors(ui).bad,
            };
            ui.colored_label(ink, format!("{} → {} {name}", grouped(before), grouped(after)));
        }
    });
}
