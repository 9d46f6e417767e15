//! Why the two selected objects are, or are not, one draw.

use egui::Ui;

use crate::{
    report::why::{Difference, Why},
    ui::{
        Model,
        kit::{latest::Latest, theme::colors, widgets},
    },
    world::ObjectId,
};

#[derive(Default)]
pub struct Comparison(Latest<([ObjectId; 2], usize, u64), Why>);

impl Comparison {
    pub fn show(&mut self, ui: &mut Ui, model: &Model, view: usize) {
        let frame = &model.now.frame;
        let Ok(objects) = <[ObjectId; 2]>::try_from(&*model.selection.objects) else { return };
        let Some(lists) = frame.views.get(view) else { return };
        if objects.iter().any(|object| frame.tables.objects.get(*object).is_none()) {
            return;
        }
        self.0.update(ui.ctx(), (objects, view, model.now.moment), lists.visible_objects as usize, || {
            let frame = frame.clone();
            move || Why::new(&frame, view, objects)
        });
        let Some(why) = self.0.value().filter(|_| self.0.key().is_some_and(|key| key.0 == objects)) else { return };
        widgets::callout(ui, if why.is_one_draw() { colors(ui).good } else { colors(ui).warning }).show(ui, |ui| {
            ui.take_available_width();
            ui.label(widgets::strong(ui, why.headline()));
            for pair in why.pairs.iter().filter(|pair| !pair.differences.is_empty()) {
                if why.pairs.len() > 1 {
                    ui.weak(format!("Primitives {} and {}", pair.primitives[0], pair.primitives[1]));
                }
                for alike in pair.differences.chunk_by(|a, b| a.obstacle == b.obstacle) {
                    widgets::badge(ui, &alike[0].obstacle.to_string(), colors(ui).warning, colors(ui).warning);
                    for Difference { text, .. } in alike {
                        ui.label(text);
                    }
                }
            }
        });
    }
}
