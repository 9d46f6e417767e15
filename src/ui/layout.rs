//! How the window is arranged.

use egui::{Panel, ThemePreference, Ui};

use super::Tab;

/// It is remembered between runs.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Layout {
    pub theme: ThemePreference,
    pub zoom_percent: u16,
    pub tab: Tab,
    pub shows_outliner: bool,
    pub shows_details: bool,
    pub shows_tabs: bool,
    /// In points, once the panel has been shown.
    pub outliner_width: Option<u16>,
    pub details_width: Option<u16>,
    pub tabs_height: Option<u16>,
}

impl Default for Layout {
    fn default() -> Self {
        Self {
            theme: ThemePreference::Dark,
            zoom_percent: 100,
            tab: Tab::Meshes,
            shows_outliner: true,
            shows_details: true,
            shows_tabs: true,
            outliner_width: None,
            details_width: None,
            tabs_height: None,
        }
    }
}

/// A panel that follows the window's size until the user drags its edge.
pub fn resizable(
    ui: &mut Ui,
    panel: Panel,
    dragged_to: &mut Option<u16>,
    usual: f32,
    range: std::ops::RangeInclusive<f32>,
    contents: impl FnOnce(&mut Ui),
) {
    let size = dragged_to.map_or(usual, f32::from).clamp(*range.start(), *range.end()).round();
    let is_dragging = ui.input(|input| input.pointer.any_down() || input.pointer.any_released());
    let (room, panel) = (ui.available_size(), panel.resizable(true).default_size(size));
    let panel = if is_dragging { panel.size_range(range) } else { panel.size_range(size..=size + 0.01) };
    panel.show(ui, |ui| {
        let inside = ui.max_rect();
        // Contents that are too wide are clipped, and do not push the edge.
        contents(&mut ui.new_child(egui::UiBuilder::new().max_rect(inside)));
        ui.advance_cursor_after_rect(inside);
    });
    let taken = (room - ui.available_size()).max_elem();
    if is_dragging && (taken - size).abs() > 1.5 {
        *dragged_to = Some(taken.round() as u16);
    }
}
