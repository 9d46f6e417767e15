//! Type, colour and spacing, for light and dark.

use std::sync::Arc;

use egui::{
    Color32, Context, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, Margin, Shadow, Stroke, Style,
    TextStyle, Theme, Ui, vec2,
};

use crate::config::Rgb;

pub const ROW_HEIGHT: f32 = 22.0;
pub const BODY_SIZE: f32 = 12.0;

#[derive(Clone, Copy)]
pub struct Colors {
    /// Behind the menu bar, the status bar and the views.
    pub chrome: Color32,
    pub panel: Color32,
    /// Cards and popups.
    pub raised: Color32,
    pub control: Color32,
    pub hovered: Color32,
    pub line: Color32,
    pub strong: Color32,
    pub text: Color32,
    pub weak: Color32,
    pub accent: Color32,
    pub selected: Color32,
    pub good: Color32,
    pub warning: Color32,
    pub bad: Color32,
}

const fn hex(value: u32) -> Color32 {
    color(Rgb::from_hex(value))
}

pub const fn color(Rgb([r, g, b]): Rgb) -> Color32 {
    Color32::from_rgb(r, g, b)
}

/// Whatever lies over a view uses these in either theme.
pub const DARK: Colors = Colors {
    chrome: hex(0x0c0e11),
    panel: hex(0x14171b),
    raised: hex(0x1c2026),
    control: hex(0x262b33),
    hovered: hex(0x323944),
    line: hex(0x272c34),
    strong: hex(0xf4f6f9),
    text: hex(0xc9cfd8),
    weak: hex(0x8a93a1),
    accent: hex(0x8f9bff),
    selected: hex(0x2e3570),
    good: hex(0x5fd0a0),
    warning: hex(0xf0b849),
    bad: hex(0xff8577),
};

const LIGHT: Colors = Colors {
    chrome: hex(0xe9ebef),
    panel: hex(0xfbfbfc),
    raised: hex(0xf1f2f5),
    control: hex(0xe3e6eb),
    hovered: hex(0xd3d8e0),
    line: hex(0xd8dce2),
    strong: hex(0x0d1015),
    text: hex(0x2b313a),
    weak: hex(0x5f6875),
    accent: hex(0x4250d0),
    selected: hex(0xd3d9ff),
    good: hex(0x0b7a52),
    warning: hex(0x966200),
    bad: hex(0xc23222),
};

pub fn colors(ui: &Ui) -> &'static Colors {
    if ui.visuals().dark_mode { &DARK } else { &LIGHT }
}

pub fn bold(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("bold".into()))
}

/// Takes effect from the context's next pass.
pub fn install(ctx: &Context) {
    ctx.set_fonts(fonts());
    ctx.add_font_provider(Arc::new(egui_system_font_provider::SystemFontProvider::new()));
    ctx.style_mut_of(Theme::Dark, |style| restyle(style, &DARK));
    ctx.style_mut_of(Theme::Light, |style| restyle(style, &LIGHT));
}

fn fonts() -> FontDefinitions {
    let mut fonts = FontDefinitions::default();
    let files: [(&str, &'static [u8]); 3] = [
        ("regular", include_bytes!("../fonts/Inter-Regular.otf")),
        ("bold", include_bytes!("../fonts/Inter-SemiBold.otf")),
        ("icons", include_bytes!("../fonts/lucide.ttf")),
    ];
    for (name, bytes) in files {
        // The icons stand on the baseline, and would look raised beside letters.
        let tweak = egui::FontTweak { y_offset_factor: if name == "icons" { 0.11 } else { 0.0 }, ..Default::default() };
        fonts.font_data.insert(name.into(), Arc::new(FontData::from_static(bytes).tweak(tweak)));
    }
    let fallbacks = fonts.families[&FontFamily::Proportional].clone();
    for (family, first) in [(FontFamily::Proportional, "regular"), (bold(BODY_SIZE).family, "bold")] {
        fonts.families.insert(family, [vec![first.into(), "icons".into()], fallbacks.clone()].concat());
    }
    fonts
}

fn restyle(style: &mut Style, colors: &Colors) {
    style.text_styles = [
        (TextStyle::Small, FontId::proportional(10.5)),
        (TextStyle::Body, FontId::proportional(BODY_SIZE)),
        (TextStyle::Button, FontId::proportional(BODY_SIZE)),
        (TextStyle::Heading, bold(15.0)),
        (TextStyle::Monospace, FontId::monospace(11.5)),
    ]
    .into();
    style.interaction.selectable_labels = false;
    style.interaction.tooltip_delay = 0.35;
    // Software adapters pay dearly for each frame of a fade.
    style.animation_time = 0.0;
    style.scroll_animation = egui::style::ScrollAnimation::none();

    let spacing = &mut style.spacing;
    spacing.item_spacing = vec2(6.0, 5.0);
    spacing.button_padding = vec2(8.0, 3.0);
    spacing.interact_size = vec2(24.0, ROW_HEIGHT);
    spacing.menu_margin = Margin::same(8);
    spacing.window_margin = Margin::same(16);
    spacing.indent = 14.0;
    spacing.slider_rail_height = 4.0;
    spacing.tooltip_width = 320.0;
    spacing.combo_height = 360.0;
    spacing.extra_text_line_spacing = 1.5;

    let visuals = &mut style.visuals;
    let line = Stroke::new(1.0, colors.line);
    visuals.panel_fill = colors.panel;
    visuals.window_fill = colors.raised;
    visuals.window_stroke = Stroke::new(1.0, colors.hovered);
    visuals.extreme_bg_color = colors.chrome;
    visuals.faint_bg_color = colors.panel.lerp_to_gamma(colors.raised, 0.5);
    visuals.weak_text_color = Some(colors.weak);
    visuals.hyperlink_color = colors.accent;
    visuals.warn_fg_color = colors.warning;
    visuals.error_fg_color = colors.bad;
    visuals.selection.bg_fill = colors.selected;
    visuals.selection.stroke = Stroke::new(1.0, colors.strong);
    visuals.window_corner_radius = CornerRadius::same(10);
    visuals.menu_corner_radius = CornerRadius::same(8);
    visuals.popup_shadow = Shadow { offset: [0, 4], blur: 16, spread: 0, color: Color32::from_black_alpha(60) };
    visuals.window_shadow = visuals.popup_shadow;
    visuals.slider_trailing_fill = true;
    visuals.handle_shape = egui::style::HandleShape::Rect { aspect_ratio: 0.45 };
    visuals.indent_has_left_vline = false;
    visuals.text_cursor.blink = false;
    visuals.table.header_stroke = line;
    visuals.table.resize_stroke = Some(Stroke::NONE);
    visuals.table.hovered_row_fill = Some(colors.control);

    let widgets = &mut visuals.widgets;
    for (widget, fill, text) in [
        (&mut widgets.noninteractive, colors.panel, colors.text),
        (&mut widgets.inactive, colors.control, colors.text),
        (&mut widgets.hovered, colors.hovered, colors.strong),
        (&mut widgets.active, colors.hovered, colors.strong),
        (&mut widgets.open, colors.hovered, colors.strong),
    ] {
        (widget.bg_fill, widget.weak_bg_fill) = (fill, fill);
        widget.bg_stroke = Stroke::NONE;
        widget.fg_stroke = Stroke::new(1.2, text);
        widget.corner_radius = CornerRadius::same(5);
        widget.expansion = 0.0;
    }
    widgets.noninteractive.bg_stroke = line;
    // Boxes to tick and the rails of sliders must stand out from a popup.
    widgets.inactive.bg_fill = colors.hovered;
}
