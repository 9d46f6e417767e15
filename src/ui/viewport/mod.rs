//! The picture of all views, and the pointer's and keys' effect on each.

mod culling;
mod hud;

use egui::{Color32, Rect, Role, Sense, Ui, WidgetInfo, emath::GuiRounding, pos2, vec2};

use super::{
    Command, Intent, Intents, Model,
    kit::theme::{DARK, colors},
    selection,
    steering::Steering,
};
use crate::config::{CameraSource, Size, ViewSetup};

#[derive(Default)]
pub struct Viewport {
    pub size: Option<Size>,
    pub active: usize,
}

impl Viewport {
    pub fn show(&mut self, ui: &mut Ui, model: &Model, intents: &mut Intents) {
        let scale = ui.pixels_per_point();
        let whole = ui.max_rect().round_to_pixels(scale);
        let most = ui.input(|input| input.max_texture_side as u32).min(Size::MAX_SIDE);
        let pixels = |points: f32| ((points * scale).round() as u32).clamp(1, most);
        let size = *self.size.insert(Size { width: pixels(whole.width()), height: pixels(whole.height()) });
        let per_pixel = whole.size() / vec2(size.width as f32, size.height as f32);
        self.active = self.active.min(model.views.len().saturating_sub(1));

        ui.painter().rect_filled(whole, 0, DARK.chrome);
        if let Some(picture) = model.picture {
            ui.painter().image(picture, whole, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
        }
        for (index, (setup, viewport)) in model.views.iter().zip(size.split(model.views.len())).enumerate() {
            let corner = whole.min + vec2(viewport.x as f32, viewport.y as f32) * per_pixel;
            let rect = Rect::from_min_size(corner, vec2(viewport.width as f32, viewport.height as f32) * per_pixel);
            // The edges of the panels around must stay in reach.
            let reach = rect.intersect(whole.shrink(ui.style().interaction.resize_grab_radius_side));
            let response = ui.interact(reach, ui.scope_id().with(("view", index)), Sense::click_and_drag());
            response
                .widget_info(|| WidgetInfo::labeled(Role::Canvas, true, format!("View {} of the scene", index + 1)));
            if response.is_pointer_button_down_on() || response.clicked() {
                self.active = index;
            }
            if let Some(steering) = Steering::read(ui, &response) {
                let camera = steering.applied_to(model.world.take_over(&setup.camera), model.world.bounds().radius());
                intents.push(Intent::SetView(index, ViewSetup { camera: CameraSource::Free(camera), ..setup.clone() }));
            }
            if response.double_clicked() {
                intents.push(Intent::Run(Command::FrameSelection));
            } else if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.clicked()) {
                let at = (pointer - whole.min) / per_pixel;
                intents.push(Intent::Pick { pixel: [at.x as u32, at.y as u32], is_added: selection::is_adding(ui) });
            }
            culling::paint(&ui.painter_at(rect), rect, &model.now.frame, index);
            if model.views.len() > 1 {
                ui.painter().rect_stroke(rect, 0, (1.0, colors(ui).chrome), egui::StrokeKind::Inside);
            }
            hud::show(ui, rect, index, index == self.active, model, intents);
        }
        hud::legend(ui, whole, model);
    }
}
