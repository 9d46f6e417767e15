//! Numbers a view's draws, and stops the view at one of them.

use egui::Ui;

use crate::{
    gpu::DrawRef,
    report::Frame,
    ui::{
        Intent, Intents,
        kit::{icon, inputs, text, widgets},
    },
    visibility::DrawList,
};

impl DrawRef {
    /// The `number`th draw of a view, from 1, over all its lists.
    fn numbered(frame: &Frame, view: usize, number: usize) -> Option<Self> {
        let mut draw = number.checked_sub(1)?;
        for (list, shown) in frame.views.get(view)?.lists.iter().enumerate() {
            match draw.checked_sub(shown.draws.len()) {
                Some(later) => draw = later,
                None => return Some(Self { view, list, draw }),
            }
        }
        None
    }

    pub(super) fn number(self, frame: &Frame) -> usize {
        frame.views[self.view].lists[..self.list].iter().map(|list| list.draws.len()).sum::<usize>() + self.draw + 1
    }

    pub fn is_in(self, frame: &Frame) -> bool {
        frame
            .views
            .get(self.view)
            .and_then(|view| view.lists.get(self.list))
            .is_some_and(|list| self.draw < list.draws.len())
    }

    pub(super) fn list(self, frame: &Frame) -> &DrawList {
        &frame.views[self.view].lists[self.list]
    }
}

/// `chosen` is the view that it is for.
pub fn show(ui: &mut Ui, chosen: &mut usize, frame: &Frame, stop: Option<DrawRef>, intents: &mut Intents) {
    let named = |view: usize| (view, format!("{}  {}", view + 1, frame.views[view].view.name));
    if let Some(view) = inputs::picker(ui, "View to scrub", 130.0, named(*chosen), || (0..frame.views.len()).map(named))
    {
        *chosen = view;
        intents.push(Intent::StopAt(None));
    }
    let draws = frame.views[*chosen].total().draws as usize;
    let shown = stop.map_or(draws, |stop| stop.number(frame));
    let mut number = shown;
    number -= usize::from(widgets::icon_button(ui, icon::CHEVRON_LEFT, "Previous draw").clicked() && number > 1);
    number += usize::from(widgets::icon_button(ui, icon::CHEVRON_RIGHT, "Next draw").clicked() && number < draws);
    widgets::from_right(ui, |ui| {
        if ui.add_enabled(stop.is_some(), egui::Button::new("Whole frame")).clicked() {
            intents.push(Intent::StopAt(None));
        }
        widgets::sized(ui, 150.0, |ui| {
            ui.label(format!("Up to draw {} of {}", text::count(shown as u64), text::count(draws as u64)))
        });
        ui.spacing_mut().slider_width = ui.available_width() - 8.0;
        ui.add(egui::Slider::new(&mut number, draws.min(1)..=draws).show_value(false).smart_aim(false))
            .accessible_name("Last draw");
    });
    if number != shown {
        intents.push(Intent::StopAt(DrawRef::numbered(frame, *chosen, number)));
    }
}
