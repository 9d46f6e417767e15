//! The console: a line to type at, its completions and its replies.

pub mod language;

use egui::{Key, Modifiers, RichText, TextEdit, Ui};

use super::{
    Intents, Model,
    kit::{theme::colors, tree, widgets},
};

#[derive(Default)]
pub struct Console {
    line: String,
    /// Each line that was run, and its reply.
    past: Vec<(String, Result<String, String>)>,
    /// How far back the arrow keys have gone.
    recalled: usize,
    pub wants_focus: bool,
}

impl Console {
    pub fn show(&mut self, ui: &mut Ui, model: &Model, intents: &mut Intents) {
        let id = egui::Id::unique("console line");
        let before = self.line.clone();
        if ui.memory(|memory| memory.has_focus(id)) {
            self.take_keys(ui);
        }
        let mut was_replaced = self.line != before;
        let field = TextEdit::singleline(&mut self.line).id(id).font(egui::TextStyle::Monospace).lock_focus(true);
        let field = field
            .hint_text("A switch or an Unreal console name, such as: cache off")
            .prefix(RichText::new("›  ").weak());
        let field =
            ui.add(field.desired_width(f32::INFINITY).margin(egui::vec2(8.0, 4.0))).accessible_name("Console line");
        // The key that opens the console arrives as text too.
        self.line.retain(|letter| letter != '`');
        if field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
            let line = std::mem::take(&mut self.line);
            let reply = language::run(&line, *model.switches).map(|(reply, intent)| {
                intents.extend(intent);
                reply
            });
            self.past.push((line, reply));
            (self.recalled, self.wants_focus) = (0, true);
        }
        let [mut left, mut right] = widgets::split(ui, ui.available_width() * 0.62);
        was_replaced |= self.completions(&mut left, model);
        self.replies(&mut right);
        if std::mem::take(&mut self.wants_focus) || was_replaced {
            field.request_focus();
            let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
            let end = egui::text::CCursor::new(self.line.chars().count());
            state.cursor.set_char_range(Some(egui::text::CCursorRange::one(end)));
            state.store(ui.ctx(), id);
        }
    }

    fn take_keys(&mut self, ui: &Ui) {
        let pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        if pressed(Key::Tab)
            && let Some(first) = language::completions(&self.line).first()
        {
            self.line = format!("{} ", first.text);
        }
        let step = isize::from(pressed(Key::ArrowUp)) - isize::from(pressed(Key::ArrowDown));
        if step != 0 {
            self.recalled = self.recalled.saturating_add_signed(step).min(self.past.len());
            self.line =
                self.past.get(self.past.len() - self.recalled).map(|(line, _)| line.clone()).unwrap_or_default();
        }
    }

    /// Returns whether one was taken.
    fn completions(&mut self, ui: &mut Ui, model: &Model) -> bool {
        let (completions, mut is_taken) = (language::completions(&self.line), false);
        tree::rows(ui, "completions", completions.len(), None, |ui, index| {
            let language::Completion { text, help } = &completions[index];
            let shown = tree::Row { depth: 0, is_open: None, is_selected: false }.show(
                ui,
                &format!("Complete to {text}"),
                |ui, _| {
                    let name = |ui: &mut Ui| {
                        ui.colored_label(colors(ui).strong, text);
                        model.switches.get(text).map(|value| ui.colored_label(colors(ui).accent, value))
                    };
                    widgets::sized(ui, 200.0, name);
                    widgets::line(ui, RichText::new(help).weak());
                },
            );
            if shown.response.clicked() {
                (self.line, is_taken) = (format!("{text} "), true);
            }
        });
        is_taken
    }

    fn replies(&self, ui: &mut Ui) {
        widgets::card(ui).show(ui, |ui| {
            egui::ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).stick_to_bottom(true).show(
                ui,
                |ui| {
                    if self.past.is_empty() {
                        ui.weak("Tab completes, the arrow keys recall, and a name alone gives its help.");
                    }
                    for (line, reply) in &self.past {
                        ui.label(RichText::new(format!("› {line}")).monospace().weak());
                        match reply {
                            Ok(reply) => ui.label(reply),
                            Err(mistake) => ui.colored_label(colors(ui).bad, mistake),
                        };
                    }
                },
            );
        });
    }
}
