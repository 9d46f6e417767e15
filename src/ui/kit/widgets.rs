//! The small widgets that give the panels one look.

use egui::{
    Align, Button, Color32, CornerRadius, Frame, Label, Layout, Margin, Rect, Response, RichText, Sense, Stroke, Ui,
    WidgetText, vec2,
};

use super::{
    icon,
    terms::{self, Explained, Term},
    theme::{self, BODY_SIZE, colors},
};
use crate::{config::Path, report::palette};

pub fn strong(ui: &Ui, text: impl Into<String>) -> RichText {
    RichText::new(text).font(theme::bold(BODY_SIZE)).color(colors(ui).strong)
}

/// Small capitals over a group.
pub fn caption(ui: &mut Ui, text: &str) -> Response {
    let styled = RichText::new(text.to_uppercase()).font(theme::bold(10.0)).extra_letter_spacing(0.6).weak();
    ui.label(styled)
}

/// One line, cut short with an ellipsis and a tooltip where it does not fit.
pub fn line(ui: &mut Ui, text: impl Into<WidgetText>) -> Response {
    ui.add(Label::new(text).truncate())
}

pub fn icon_button(ui: &mut Ui, icon: &str, name: &str) -> Response {
    let padding = std::mem::replace(&mut ui.spacing_mut().button_padding, vec2(4.0, 2.0));
    let response = ui.add(Button::selectable(false, RichText::new(icon).size(14.0)));
    ui.spacing_mut().button_padding = padding;
    response.accessible_name(name).on_hover_text(name)
}

pub fn action(ui: &mut Ui, icon: &str, name: &str) -> Response {
    ui.button((icon, name)).accessible_name(name)
}

pub fn swatch(ui: &mut Ui, color: Color32) {
    let (rect, _) = ui.allocate_exact_size(vec2(8.0, 8.0), Sense::hover());
    ui.painter().rect_filled(rect, 2, color);
}

pub fn path_color(path: Path) -> Color32 {
    theme::color(palette::path_color(path))
}

/// A path in its colour, always with its name.
pub fn path_badge(ui: &mut Ui, path: Path) -> Response {
    let tint = path_color(path);
    let ink = tint.lerp_to_gamma(colors(ui).strong, if ui.visuals().dark_mode { 0.3 } else { 0.55 });
    badge(ui, path.into(), tint, ink).explained(terms::of_path(path))
}

pub fn badge(ui: &mut Ui, text: &str, tint: Color32, ink: Color32) -> Response {
    let galley = ui.painter().layout_no_wrap(text.into(), egui::FontId::proportional(11.0), ink);
    let (rect, response) = ui.allocate_exact_size(vec2(galley.size().x + 12.0, 17.0), Sense::hover());
    ui.painter().rect_filled(rect, 4, tint.gamma_multiply(0.2));
    ui.painter().galley(rect.center() - galley.size() / 2.0, galley, ink);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, text));
    response
}

/// Parts laid end to end, out of `whole`.
pub fn paint_bar(ui: &Ui, rect: Rect, parts: impl IntoIterator<Item = (f64, Color32)>, whole: f64) {
    let mut left = rect.left();
    for (value, color) in parts.into_iter().filter(|(value, _)| *value > 0.0) {
        let right = (left + (rect.width() * (value / whole.max(value)) as f32).max(2.0)).min(rect.right());
        ui.painter().rect_filled(Rect::from_x_y_ranges(left..=right, rect.y_range()), 2, color);
        left = right;
    }
}

/// A thin bar on a track.
pub fn bar(ui: &mut Ui, width: f32, parts: impl IntoIterator<Item = (f64, Color32)>, whole: f64) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(width, 6.0), Sense::hover());
    ui.painter().rect_filled(rect, 2, colors(ui).control);
    paint_bar(ui, rect, parts, whole);
    response
}

pub fn card(ui: &Ui) -> Frame {
    Frame::new().fill(colors(ui).raised).corner_radius(CornerRadius::same(7)).inner_margin(Margin::symmetric(10, 8))
}

/// A card with a coloured edge, for a verdict or a warning.
pub fn callout(ui: &Ui, tint: Color32) -> Frame {
    card(ui).fill(colors(ui).panel.lerp_to_gamma(tint, 0.1)).stroke(Stroke::new(1.0, tint.gamma_multiply(0.35)))
}

/// Adds widgets from the right end of a row, last first.
pub fn from_right<R>(ui: &mut Ui, add: impl FnOnce(&mut Ui) -> R) -> R {
    ui.with_layout(Layout::right_to_left(Align::Center), add).inner
}

/// Adds widgets from the left of what remains of a row.
pub fn from_left<R>(ui: &mut Ui, add: impl FnOnce(&mut Ui) -> R) -> R {
    ui.with_layout(Layout::left_to_right(Align::Center), add).inner
}

/// A cell of a fixed width in a row.
pub fn sized<R>(ui: &mut Ui, width: f32, add: impl FnOnce(&mut Ui) -> R) -> R {
    let fill = |ui: &mut Ui| {
        ui.set_width(width);
        add(ui)
    };
    ui.allocate_ui_with_layout(vec2(width, ui.spacing().interact_size.y), Layout::left_to_right(Align::Center), fill)
        .inner
}

/// A name on the left and its value, or the inputs that it names, on the right.
pub fn property<R>(ui: &mut Ui, name: &str, term: Term, value: impl FnOnce(&mut Ui) -> R) -> R {
    let row = |ui: &mut Ui| {
        sized(ui, (ui.available_width() * 0.36).clamp(84.0, 140.0), |ui| {
            line(ui, RichText::new(name).weak()).explained(term)
        });
        ui.name_inputs(name, value)
    };
    ui.horizontal(row).inner
}

/// A [`property`] that is only read.
pub fn fact(ui: &mut Ui, name: &str, term: Term, value: impl Into<WidgetText>) {
    let height = std::mem::replace(&mut ui.spacing_mut().interact_size.y, 16.0);
    property(ui, name, term, |ui| ui.add(Label::new(value).wrap()));
    ui.spacing_mut().interact_size.y = height;
}

/// A part of a panel that folds away under its title.
pub fn section(ui: &mut Ui, title: &str, body: impl FnOnce(&mut Ui)) {
    ui.separator();
    let fold = |ui: &mut Ui, openness: f32, response: &Response| {
        let arrow = if openness > 0.5 { icon::CHEVRON_DOWN } else { icon::CHEVRON_RIGHT };
        let font = egui::FontId::proportional(BODY_SIZE);
        ui.painter().text(response.rect.center(), egui::Align2::CENTER_CENTER, arrow, font, colors(ui).weak);
    };
    egui::CollapsingHeader::new(strong(ui, title)).default_open(true).icon(fold).show_unindented(ui, body);
}

/// What a panel says when it has nothing to show.
pub fn placeholder(ui: &mut Ui, text: &str) {
    ui.add_space((ui.available_height() * 0.3).min(48.0));
    ui.vertical_centered(|ui| ui.weak(text));
}

/// Splits what is left of a panel into a part of the given width and the rest.
pub fn split(ui: &mut Ui, left_width: f32) -> [Ui; 2] {
    let (left, right) = ui.available_rect_before_wrap().split_left_right_at_x(ui.cursor().left() + left_width);
    [("left", left), ("right", right.with_min_x(right.left() + 16.0))].map(|(salt, rect)| {
        let mut part = ui.new_child(egui::UiBuilder::new().id_salt(salt).max_rect(rect));
        part.shrink_clip_rect(rect.expand(4.0));
        part
    })
}

/// Scrolls what does not fit in the height that is left.
pub fn scrolled(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    egui::ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).show(ui, contents);
}
