//! What the details say while nothing is selected: the diagnosis, and the draws by cause, material and subtree.

use std::sync::{Arc, Mutex, PoisonError};

use egui::{RichText, Ui};

use crate::{
    config::Path,
    report::diagnosis::{Diagnoser, Diagnosis, Share},
    ui::{
        Intent, Intents, Model, Selection,
        kit::{
            icon, inputs,
            latest::Latest,
            terms::{self, Explained},
            text,
            theme::{self, colors},
            widgets,
        },
        selection::ADDING_CLICK,
    },
};

#[derive(Clone, Copy, Default, PartialEq)]
enum Breakdown {
    #[default]
    Cause,
    Material,
    Subtree,
}

#[derive(Default)]
pub struct Overview {
    diagnoser: Arc<Mutex<Diagnoser>>,
    diagnosis: Latest<u64, Diagnosis>,
    breakdown: Breakdown,
}

impl Overview {
    pub fn show(&mut self, ui: &mut Ui, model: &Model, intents: &mut Intents) {
        let (frame, total) = (&model.now.frame, model.now.frame.total());
        if frame.views.is_empty() {
            return widgets::placeholder(ui, "No frame has been drawn yet.");
        }
        self.diagnosis.refresh(ui.ctx(), model.now.moment, total.draws as usize + frame.tables.batches.len(), || {
            let (diagnoser, frame) = (self.diagnoser.clone(), frame.clone());
            move || diagnoser.lock().unwrap_or_else(PoisonError::into_inner).diagnose(&frame)
        });
        ui.columns_const(|[draws, reused, rebuilt]| {
            for (ui, name, term, value, path) in [
                (draws, "draws", terms::DRAWS, total.draws, None),
                (reused, "reused", terms::REUSED, total.reused, Some(Path::Cached)),
                (rebuilt, "rebuilt", terms::REBUILT, total.rebuilt, Some(Path::PerView)),
            ] {
                ui.spacing_mut().item_spacing = egui::vec2(4.0, 0.0);
                ui.spacing_mut().interact_size.y = 14.0;
                ui.label(RichText::new(text::brief(value.into())).font(theme::bold(22.0)).color(colors(ui).strong))
                    .explained(term);
                ui.horizontal(|ui| {
                    path.into_iter().for_each(|path| widgets::swatch(ui, widgets::path_color(path)));
                    ui.weak(name).explained(term);
                });
            }
        });
        let parts = [(total.reused, Path::Cached), (total.rebuilt, Path::PerView)]
            .map(|(count, path)| (count.into(), widgets::path_color(path)));
        ui.add_space(2.0);
        widgets::bar(ui, ui.available_width(), parts, f64::from(total.reused) + f64::from(total.rebuilt));
        ui.add_space(4.0);

        let Some(diagnosis) = self.diagnosis.value() else { return };
        for (index, sentence) in diagnosis.sentences.iter().enumerate() {
            ui.label(if index == 0 { widgets::strong(ui, sentence) } else { sentence.into() });
        }
        if let Some(hint) = model.hint {
            ui.add_space(2.0);
            widgets::callout(ui, colors(ui).accent).show(ui, |ui| {
                ui.take_available_width();
                ui.horizontal_top(|ui| {
                    ui.colored_label(colors(ui).accent, icon::LIGHTBULB);
                    ui.add(egui::Label::new(hint).wrap());
                });
            });
        }
        ui.separator();
        ui.horizontal(|ui| {
            widgets::caption(ui, "Draws by");
            let choices =
                [(Breakdown::Cause, "cause"), (Breakdown::Material, "material"), (Breakdown::Subtree, "subtree")];
            let chosen = widgets::from_right(ui, |ui| {
                inputs::segments(ui, self.breakdown, choices.map(|(by, name)| (by, name.into())))
            });
            self.breakdown = chosen.unwrap_or(self.breakdown);
        });
        let selection = match self.breakdown {
            Breakdown::Cause => {
                shares(ui, &diagnosis.by_cause, |cause| format!("Because {}.", cause.because())).and(None)
            }
            Breakdown::Material => {
                shares(ui, &diagnosis.by_material, |_| "Click to select what has it.".into()).map(|material| {
                    let batches = frame.tables.batches.iter().filter(|(_, batch)| batch.mesh.material == material);
                    Selection::of_objects(batches.map(|(_, batch)| batch.object))
                })
            }
            Breakdown::Subtree => shares(ui, &diagnosis.by_subtree, |_| "Click to select it.".into()).and_then(|top| {
                let level = model.world.level(top.level).filter(|level| level.asset.nodes.get(top.node).is_some())?;
                Some(Selection::of_node(level, top.node))
            }),
        };
        intents.extend(selection.map(Intent::Select));
        ui.add_space(4.0);
        ui.weak(format!(
            "Click a mesh for its details. {ADDING_CLICK} a second to learn why the two are not one draw."
        ));
    }
}

/// Returns the one that was clicked.
fn shares<K: Copy>(ui: &mut Ui, shares: &[Share<K>], help: impl Fn(K) -> String) -> Option<K> {
    let most = shares.iter().map(|share| share.cost.draws).max().unwrap_or(0);
    let row = |share: &Share<K>| {
        let shown = ui.scope_builder(egui::UiBuilder::new().sense(egui::Sense::click()), |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.spacing_mut().interact_size.y = 15.0;
            ui.horizontal(|ui| {
                widgets::from_right(ui, |ui| {
                    ui.colored_label(colors(ui).strong, text::count(share.cost.draws));
                    widgets::from_left(ui, |ui| widgets::line(ui, &share.name));
                });
            });
            // Each rebuilt command is a draw of its own.
            let parts = [(share.cost.draws - share.cost.rebuilt, Path::Cached), (share.cost.rebuilt, Path::PerView)];
            widgets::bar(
                ui,
                ui.available_width(),
                parts.map(|(draws, path)| (draws.into(), widgets::path_color(path))),
                most.into(),
            );
        });
        share.key.filter(|key| shown.response.on_hover_text(help(*key)).clicked())
    };
    shares.iter().filter_map(row).last()
}
