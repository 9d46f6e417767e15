//! The nodes that the user keeps advice away from.

use egui::{Key, TextEdit, Ui};

use super::AdviceIntent;
use crate::ui::{
    Group, Intents, Model,
    kit::{icon, widgets},
};

/// A larger selection is better excluded by its parent or by a pattern.
const MOST_SELECTED: usize = 32;

#[derive(Default)]
pub(super) struct ExclusionsPanel {
    typed: String,
}

impl ExclusionsPanel {
    pub fn show(&mut self, ui: &mut Ui, model: &Model, intents: &mut Intents) {
        let mut exclusions = model.advising.exclusions.clone();
        let mut added = Vec::new();
        widgets::section(ui, "Left alone by advice", |ui| {
            ui.horizontal(|ui| {
                widgets::from_right(ui, |ui| {
                    let is_possible = (1..=MOST_SELECTED).contains(&model.selection.objects.len())
                        || matches!(model.selection.group, Some(Group::Node(..)));
                    if ui.add_enabled(is_possible, egui::Button::new("Exclude selection")).clicked() {
                        added = selected_nodes(model);
                    }
                    let field = TextEdit::singleline(&mut self.typed).hint_text("A node, such as Door*, then Enter");
                    let field = ui.add(field.desired_width(f32::INFINITY)).accessible_name("Exclude by name");
                    if field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) && !self.typed.is_empty() {
                        added.push(std::mem::take(&mut self.typed));
                    }
                });
            });
            ui.horizontal_wrapped(|ui| {
                ui.checkbox(&mut exclusions.join_extras, "Join nodes that have extras")
                    .on_hover_text("Extras are a sign that a game refers to a node, and may move it.");
                exclusions.patterns.retain(|pattern| {
                    let chip = ui.button((crate::report::words::shortened(pattern), icon::X));
                    !chip.accessible_name(format!("Stop excluding {pattern}")).clicked()
                });
            });
        });
        for pattern in added {
            if !exclusions.patterns.contains(&pattern) {
                exclusions.patterns.push(pattern);
            }
        }
        if exclusions != model.advising.exclusions {
            intents.push(AdviceIntent::SetExclusions(exclusions).into());
        }
    }
}

/// Each by its name where that names it alone, and otherwise by its number.
fn selected_nodes(model: &Model) -> Vec<String> {
    let nodes = match model.selection.group {
        Some(Group::Node(level, node)) => Vec::from_iter(model.world.level(level).map(|level| (level, node))),
        _ => {
            let objects = model.selection.objects.iter().filter_map(|object| model.world.object(*object));
            objects.map(|(level, object)| (level, object.node)).collect()
        }
    };
    let pattern = |(level, node): (&crate::world::Level, crate::import::NodeIndex)| {
        let name = &*level.asset.nodes[node].name;
        let is_telling = !name.is_empty() && level.asset.nodes_like(name).eq([node]);
        if is_telling { name.into() } else { node.to_string() }
    };
    nodes.into_iter().map(pattern).collect()
}
