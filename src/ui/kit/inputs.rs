//! The widgets by which the user types or chooses a value.

use egui::{
    DragValue, Frame, Rect, Response, RichText, TextEdit, Ui,
    containers::menu::{MenuButton, MenuConfig},
    vec2,
};

use super::{
    icon,
    theme::{BODY_SIZE, ROW_HEIGHT, colors},
};

pub fn search_field(ui: &mut Ui, text: &mut String, hint: &str, width: f32) -> Response {
    let field = TextEdit::singleline(text).hint_text(hint).prefix(RichText::new(icon::SEARCH).weak());
    ui.add(field.desired_width(width).margin(vec2(6.0, 3.0))).accessible_name(hint)
}

/// A row of buttons of which one is down. Returns the one that was clicked.
pub fn segments<T: Copy + PartialEq>(
    ui: &mut Ui,
    current: T,
    choices: impl IntoIterator<Item = (T, String)>,
) -> Option<T> {
    let mut choices = Vec::from_iter(choices);
    if ui.layout().prefer_right_to_left() {
        choices.reverse();
    }
    let frame = Frame::new().fill(colors(ui).control).corner_radius(5);
    let buttons = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        let clicked =
            |(value, name): (T, String)| ui.selectable_label(value == current, name).clicked().then_some(value);
        choices.into_iter().filter_map(clicked).last()
    };
    frame.show(ui, buttons).inner
}

/// A menu of named values. Returns the one that was chosen.
pub fn picker<T: Copy + PartialEq, I: IntoIterator<Item = (T, String)>>(
    ui: &mut Ui,
    name: &str,
    width: f32,
    (current, shown): (T, String),
    choices: impl FnOnce() -> I,
) -> Option<T> {
    let list = |ui: &mut Ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        let clicked =
            |(value, name): (T, String)| ui.selectable_label(value == current, name).clicked().then_some(value);
        choices().into_iter().filter_map(clicked).last()
    };
    let combo = egui::ComboBox::from_id_salt(name).selected_text(shown).width(width).truncate().icon(chevron);
    let shown = ui.allocate_ui(vec2(width, ROW_HEIGHT), |ui| combo.show_ui(ui, list)).inner;
    shown.response.accessible_name(name).on_hover_text(name);
    shown.inner.flatten()
}

fn chevron(ui: &Ui, rect: Rect, _: &egui::style::WidgetVisuals, _: bool) {
    let font = egui::FontId::proportional(BODY_SIZE);
    ui.painter().text(rect.center(), egui::Align2::CENTER_CENTER, icon::CHEVRON_DOWN, font, colors(ui).weak);
}

/// A button that opens a menu, or a panel of controls that stays open while they are used.
pub fn drop_down(
    ui: &mut Ui,
    title: impl Into<egui::WidgetText>,
    name: &str,
    closes_on_click: bool,
    contents: impl FnOnce(&mut Ui),
) {
    use egui::PopupCloseBehavior::*;
    let mut config = MenuConfig::new().close_behavior(if closes_on_click { CloseOnClick } else { CloseOnClickOutside });
    if !closes_on_click {
        config = config.style(egui::style::StyleModifier::default());
    }
    let button = egui::Button::new((title.into(), RichText::new(icon::CHEVRON_DOWN).weak())).gap(3.0);
    MenuButton::from_button(button).config(config).ui(ui, contents).0.accessible_name(name);
}

/// A distance that can be switched off. `usual` is where it starts.
pub fn distance(ui: &mut Ui, name: &str, metres: Option<f32>, usual: f64) -> Option<f32> {
    let mut is_on = metres.is_some();
    ui.add(egui::Checkbox::without_text(&mut is_on));
    let mut metres = is_on.then(|| metres.unwrap_or(usual as f32))?;
    let field = DragValue::new(&mut metres).speed(usual / 200.0).range(1e-6..=1e9).clamp_existing_to_range(false);
    ui.add(field.suffix(" m")).accessible_name(format!("{name} in metres"));
    Some(metres)
}
