//! The rows of a flattened tree, of which only those on screen are laid out.

use egui::{Align, Align2, FontId, Layout, Rect, Response, Role, Sense, Ui, UiBuilder, WidgetInfo, vec2};

use super::{
    icon,
    theme::{BODY_SIZE, ROW_HEIGHT, colors},
};

const INDENT: f32 = 12.0;
/// Deeper rows are not indented further, so that their names stay in sight.
const MAX_INDENTS: u32 = 8;

pub fn rows(ui: &mut Ui, name: &str, count: usize, scroll_to: Option<usize>, mut row: impl FnMut(&mut Ui, usize)) {
    ui.spacing_mut().item_spacing.y = 0.0;
    let area = egui::ScrollArea::vertical().id_salt(name).auto_shrink(false).min_scrolled_height(0.0).animated(false);
    area.show_rows(ui, ROW_HEIGHT, count, |ui, range| {
        if let Some(target) = scroll_to {
            let top = ui.max_rect().top() + (target as f32 - range.start as f32) * ROW_HEIGHT;
            // With a row to spare on each side, as the ends of the list fade.
            ui.scroll_to_rect(
                Rect::from_x_y_ranges(ui.max_rect().x_range(), top - ROW_HEIGHT..=top + 2.0 * ROW_HEIGHT),
                None,
            );
        }
        range.for_each(|index| drop(ui.push_id(index, |ui| row(ui, index))));
    });
}

#[derive(Clone, Copy)]
pub struct Row {
    pub depth: u32,
    /// `None` for a leaf.
    pub is_open: Option<bool>,
    pub is_selected: bool,
}

pub struct Shown {
    pub response: Response,
    pub is_toggled: bool,
}

impl Row {
    /// `contents` is told whether the pointer is over the row.
    pub fn show(self, ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui, bool)) -> Shown {
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
        response.widget_info(|| WidgetInfo::selected(Role::TreeItem, true, self.is_selected, name));
        if self.is_selected || response.contains_pointer() {
            ui.painter().rect_filled(rect, 4, if self.is_selected { colors(ui).selected } else { colors(ui).control });
        }
        let left = rect.left() + INDENT * self.depth.min(MAX_INDENTS) as f32;
        let arrow = Rect::from_x_y_ranges(left..=left + 18.0, rect.y_range());
        let is_toggled = self.is_open.is_some_and(|is_open| {
            let (icon, verb) = if is_open { (icon::CHEVRON_DOWN, "Collapse") } else { (icon::CHEVRON_RIGHT, "Expand") };
            ui.painter().text(
                arrow.center(),
                Align2::CENTER_CENTER,
                icon,
                FontId::proportional(BODY_SIZE),
                colors(ui).weak,
            );
            let toggle = ui.interact(arrow, response.id.with("toggle"), Sense::click());
            toggle.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("{verb} {name}")));
            toggle.clicked()
        });
        let room = rect.with_min_x(arrow.right()).with_max_x(rect.right() - 6.0);
        let mut inside = ui.new_child(UiBuilder::new().max_rect(room).layout(Layout::left_to_right(Align::Center)));
        inside.spacing_mut().interact_size.y = 18.0;
        contents(&mut inside, response.contains_pointer());
        Shown { response, is_toggled }
    }
}
