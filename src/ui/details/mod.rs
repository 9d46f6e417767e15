//! The panel on the right: the frame's diagnosis, or else all about the selection.

mod command;
mod edit;
mod material;
mod object;
mod overview;
mod why;

use egui::{Margin, Ui};

use super::{Intents, Model};

#[derive(Default)]
pub struct Details {
    overview: overview::Overview,
    why: why::Comparison,
    object: object::ObjectDetails,
}

impl Details {
    pub fn show(&mut self, ui: &mut Ui, model: &Model, active_view: usize, intents: &mut Intents) {
        // The frame on screen may not have an object that was just added.
        let is_drawn = |object: &_| model.now.frame.tables.objects.get(*object).is_some();
        let shown = model.selection.primary.filter(is_drawn).and_then(|object| model.world.object(object));
        let area = egui::ScrollArea::vertical().id_salt((shown.is_some(), model.selection.objects.len() == 2));
        area.auto_shrink(false).show(ui, |ui| {
            egui::Frame::new().inner_margin(Margin::symmetric(12, 10)).show(ui, |ui| match shown {
                Some((level, object)) => {
                    object::heading(ui, model, object.id, intents);
                    self.why.show(ui, model, active_view);
                    self.object.show(ui, model, (level, object), active_view, intents);
                }
                None => self.overview.show(ui, model, intents),
            });
        });
    }
}
