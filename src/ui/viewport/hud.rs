//! What lies over a view: its menu, its cost and the legend of the view mode.

use egui::{Align, Color32, Frame, Layout, Margin, Rect, RichText, Ui, UiBuilder};

use super::culling;
use crate::{
    config::{CameraSource, Lens, Path, ViewSetup},
    report::palette,
    ui::{
        Intent, Intents, Model,
        kit::{
            icon, inputs,
            terms::{self, Explained, Term},
            text,
            theme::{self, DARK},
            widgets::{self, property},
        },
        times::ViewCost,
        toolbar,
    },
};

const GLASS: Color32 = Color32::from_rgba_premultiplied(9, 11, 14, 200);

/// It is dark in either theme.
fn over(ui: &mut Ui, rect: Rect, salt: impl egui::AsIdSalt, layout: Layout) -> Ui {
    let style = ui.ctx().style_of(egui::Theme::Dark);
    let mut over = ui.new_child(UiBuilder::new().id_salt(salt).max_rect(rect.shrink(7.0)).layout(layout).style(style));
    over.shrink_clip_rect(rect);
    over.style_mut().override_font_id = Some(egui::FontId::proportional(11.0));
    over.spacing_mut().interact_size.y = 14.0;
    over
}

fn glass() -> Frame {
    Frame::new().fill(GLASS).corner_radius(5).inner_margin(Margin::symmetric(7, 3))
}

pub fn show(ui: &mut Ui, rect: Rect, index: usize, is_active: bool, model: &Model, intents: &mut Intents) {
    let mut top = over(ui, rect, ("name", index), Layout::left_to_right(Align::Min));
    top.visuals_mut().widgets.inactive.weak_bg_fill = GLASS;
    top.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
    let mut name = egui::text::LayoutJob::default();
    let ink = if is_active && model.views.len() > 1 { DARK.accent } else { DARK.weak };
    let frozen = if model.frozen[index].is_some() { format!("  {} frozen", icon::SNOWFLAKE) } else { String::new() };
    for part in [
        RichText::new(format!("{}  ", index + 1)).font(theme::bold(11.0)).color(ink),
        RichText::new(&model.views[index].name).color(DARK.strong),
        RichText::new(frozen).color(DARK.accent),
    ] {
        part.append_to(&mut name, top.style(), egui::FontSelection::Default, Align::Center);
    }
    inputs::drop_down(&mut top, name, &format!("Settings of view {}", index + 1), false, |ui| {
        menu(ui, index, model, intents)
    });

    let frame = &model.now.frame;
    let Some(total) = frame.views.get(index).map(|view| view.total()) else { return };
    glass().show(&mut over(ui, rect, ("cost", index), Layout::left_to_right(Align::Max)), |ui| {
        ui.spacing_mut().item_spacing.x = 8.0;
        ui.label(RichText::new(text::counted(total.draws, "draw")).color(DARK.strong)).explained(terms::DRAWS);
        let ink = if total.rebuilt > 0 { widgets::path_color(Path::PerView) } else { DARK.weak };
        ui.colored_label(ink, format!("{} rebuilt", text::count(total.rebuilt))).explained(terms::REBUILT);
        if rect.width() > 230.0 {
            ui.label(text::time(ViewCost::of(frame, index).cpu())).explained(terms::CPU);
        }
    });
}

fn menu(ui: &mut Ui, index: usize, model: &Model, intents: &mut Intents) {
    let mut view = model.views[index].clone();
    ui.set_width(250.0);
    property(ui, "Name", terms::VIEW, |ui| ui.text_edit_singleline(&mut view.name));
    let help = Term { meaning: "A mirror or a map can often do without shadows.", unreal: "ShowFlag.DynamicShadows" };
    property(ui, "Shadows", help, |ui| ui.add(egui::Checkbox::without_text(&mut view.shadows)));
    let help = Term {
        meaning: "Each step halves the screen size by which this view chooses LODs.",
        unreal: "LODDistanceFactor",
    };
    property(ui, "LOD bias", help, |ui| ui.add(egui::DragValue::new(&mut view.lod_bias).speed(0.05).range(-4.0..=8.0)));
    let mut free = model.world.take_over(&view.camera);
    if let Lens::Perspective { fov_y_radians } = &mut free.lens {
        let mut degrees = fov_y_radians.to_degrees();
        let field = egui::DragValue::new(&mut degrees)
            .range(5.0..=140.0)
            .clamp_existing_to_range(false)
            .max_decimals(0)
            .suffix("°");
        if property(ui, "Field of view", Term::plain("The vertical angle."), |ui| ui.add(field)).changed() {
            *fov_y_radians = degrees.to_radians();
            view.camera = CameraSource::Free(free);
        }
    }
    let mut is_frozen = model.frozen[index].is_some();
    let help = Term {
        meaning: "Keeps culling, LODs and shadows where the camera is now, so that you can fly outside them.",
        unreal: "FreezeRendering",
    };
    if property(ui, "Freeze", help, |ui| ui.add(egui::Checkbox::without_text(&mut is_frozen))).changed() {
        intents.push(Intent::Freeze(index, is_frozen));
    }
    if model.world.file_cameras().next().is_some() {
        ui.separator();
        widgets::caption(ui, "The file's cameras");
        egui::ScrollArea::vertical().max_height(160.0).show(ui, |ui| {
            for ViewSetup { name, camera, .. } in model.world.file_cameras() {
                let button = egui::Button::selectable(camera == view.camera, (icon::CAMERA, name.as_str())).truncate();
                if ui.add(button).accessible_name(format!("Look through {name}")).clicked() {
                    (view.name, view.camera) = (name, camera);
                }
            }
        });
    }
    if view != model.views[index] {
        intents.push(Intent::SetView(index, view));
    }
}

pub fn legend(ui: &mut Ui, whole: Rect, model: &Model) {
    let mode = model.look.mode;
    let of_mode = Vec::from_iter(palette::legend(mode).into_iter().map(|(name, color)| (name, theme::color(color))));
    let is_frozen = model.frozen.iter().take(model.views.len()).any(Option::is_some);
    let of_culling = culling::LEGEND.into_iter().filter(|_| is_frozen).map(|(name, color)| (name.into(), color));
    // In a narrow view it goes under the view's name.
    let is_narrow = whole.width() / (model.views.len() as f32).sqrt().ceil() < 440.0;
    let mut corner = over(
        ui,
        whole.with_min_y(whole.top() + if is_narrow { 24.0 } else { 0.0 }),
        "legend",
        Layout::top_down(Align::Max),
    );
    for (entries, help) in
        [(of_mode, toolbar::help(mode)), (of_culling.collect(), "What the frozen view's culling did".into())]
    {
        if entries.is_empty() {
            continue;
        }
        let shown = glass().show(&mut corner, |ui| {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 4.0;
                for (place, (name, color)) in entries.into_iter().rev().enumerate() {
                    ui.add_space(if place > 0 { 6.0 } else { 0.0 });
                    ui.label(RichText::new(name).color(DARK.strong));
                    widgets::swatch(ui, color);
                }
            })
        });
        shown.response.on_hover_text(help);
    }
}
