//! The tabs under the views.

mod buckets;
mod compare;
mod draws;
mod log;
mod meshes;
mod passes;
mod scrubber;
mod timeline;
mod view_cards;
mod views;

pub use compare::{Sweep, SweepPoint, SweepSeries};
use egui::{Align2, Color32, Role, Sense, Ui, WidgetInfo, vec2};
use strum::VariantArray;

use super::{
    Command, Intent, Intents, Model,
    console::Console,
    kit::{
        icon,
        theme::{self, colors},
        widgets,
    },
};

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize, strum::IntoStaticStr, strum::VariantArray,
)]
#[serde(rename_all = "kebab-case")]
pub enum Tab {
    Meshes,
    Buckets,
    Views,
    Draws,
    Advice,
    Passes,
    Timeline,
    Compare,
    Log,
    Console,
}

impl Tab {
    fn question(self) -> &'static str {
        match self {
            Self::Meshes => "What is rebuilt each frame, and why?",
            Self::Buckets => "What merges into one draw?",
            Self::Views => "What does each view cost?",
            Self::Draws => "What was submitted, in order?",
            Self::Advice => "What should I change, and does it fit the budget?",
            Self::Passes => "What does each pass bind and run?",
            Self::Timeline => "How does the cost change from frame to frame?",
            Self::Compare => "What did my change do, and what does one more view cost?",
            Self::Log => "What rebuilt the cache, and what was repaired in the file?",
            Self::Console => "Set any switch by its name, or by Unreal's.",
        }
    }
}

/// For bars that are of no path.
const NEUTRAL: Color32 = theme::color(crate::report::palette::NEUTRAL);

/// For the series of a plot. None is a path's colour.
const SERIES: [Color32; 8] = {
    const fn hex(value: u32) -> Color32 {
        theme::color(crate::config::Rgb::from_hex(value))
    }
    [
        hex(0x7c89f5),
        hex(0x2fb79a),
        hex(0xd9c84a),
        hex(0xe8705f),
        hex(0xa98ad9),
        hex(0x8fbf5a),
        hex(0x9aa5b4),
        hex(0xb58863),
    ]
};

#[derive(Default)]
pub struct Tabs {
    meshes: meshes::Meshes,
    buckets: buckets::Buckets,
    views: views::Views,
    draws: draws::Draws,
    advice: super::advice::AdviceTab,
    passes: passes::Passes,
    timeline: timeline::Timeline,
    compare: compare::Compare,
    log: log::Log,
    pub console: Console,
}

impl Tabs {
    pub fn show(&mut self, ui: &mut Ui, current: Tab, model: &Model, intents: &mut Intents) {
        let strip = ui.horizontal(|ui| {
            ui.set_height(32.0);
            ui.spacing_mut().item_spacing.x = 0.0;
            for &tab in Tab::VARIANTS {
                if header(ui, tab, tab == current) {
                    intents.push(Intent::ShowTab(tab));
                }
            }
            widgets::from_right(ui, |ui| {
                let (command, name) = if model.baseline.is_some() {
                    (Command::Unpin, "Clear baseline")
                } else {
                    (Command::Pin, "Pin baseline")
                };
                let button = egui::Button::selectable(model.baseline.is_some(), (icon::PIN, name));
                let help = "Keeps the present figures, and shows every table's differences from them.";
                intents.extend(
                    ui.add(button).accessible_name(name).on_hover_text(help).clicked().then_some(Intent::Run(command)),
                );
            });
        });
        ui.painter().hline(ui.clip_rect().x_range(), strip.response.rect.bottom(), (1.0, colors(ui).line));
        let room = ui.available_rect_before_wrap().shrink2(vec2(0.0, 3.0));
        let ui = &mut ui.new_child(egui::UiBuilder::new().id_salt(current as u8).max_rect(room));
        match current {
            Tab::Meshes => self.meshes.show(ui, model, intents),
            Tab::Buckets => self.buckets.show(ui, model, intents),
            Tab::Views => self.views.show(ui, model, intents),
            Tab::Draws => self.draws.show(ui, model, intents),
            Tab::Advice => self.advice.show(ui, model, intents),
            Tab::Passes => self.passes.show(ui, model, intents),
            Tab::Timeline => self.timeline.show(ui, model, intents),
            Tab::Compare => self.compare.show(ui, model, intents),
            Tab::Log => self.log.show(ui, model, intents),
            Tab::Console => self.console.show(ui, model, intents),
        }
    }
}

/// Returns whether it was clicked.
fn header(ui: &mut Ui, tab: Tab, is_current: bool) -> bool {
    let (name, font): (&str, _) = (tab.into(), theme::bold(theme::BODY_SIZE));
    let width = ui.painter().layout_no_wrap(name.into(), font.clone(), Color32::PLACEHOLDER).size().x;
    let (rect, response) = ui.allocate_exact_size(vec2(width + 22.0, 32.0), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Tab, true, is_current, name));
    let ink =
        if is_current || response.hovered() || response.has_focus() { colors(ui).strong } else { colors(ui).weak };
    ui.painter().text(rect.left_center(), Align2::LEFT_CENTER, name, font, ink);
    if is_current {
        ui.painter().hline(rect.left()..=rect.left() + width, rect.bottom() - 1.5, (2.0, colors(ui).accent));
    }
    response.on_hover_text(tab.question()).clicked()
}

/// What tells a row in another readout.
fn identity(parts: impl std::hash::Hash) -> u64 {
    std::hash::BuildHasher::hash_one(&rustc_hash::FxBuildHasher, parts)
}
