//! The inspector: panels that turn a [`Model`] into [`Intent`]s, and keep only how they are arranged.

mod advice;
mod command;
pub mod console;
mod details;
mod history;
mod intent;
pub mod kit;
mod layout;
mod menus;
mod notices;
mod outliner;
mod readout;
mod selection;
mod sheets;
mod status;
mod steering;
mod tabs;
mod times;
mod toolbar;
mod trace;
mod transport;
mod viewport;

use std::path::PathBuf;

pub use advice::{AdviceIntent, AdviceJob, Advising};
pub use command::Command;
use egui::{Frame, Margin, Panel, Ui};
pub use history::History;
pub use intent::{Intent, Intents, Later, Purpose};
pub use layout::Layout;
pub use notices::{Notice, Work};
pub use readout::Readout;
pub use selection::{Group, Selection};
pub use sheets::Sheet;
pub use tabs::{Sweep, SweepPoint, SweepSeries, Tab};
pub use trace::trace;

use self::{kit::theme::colors, layout::resizable};
use crate::{
    config::{Camera, Look, MAX_VIEWS, Size, Switches, ViewSetup},
    gpu::{Describer, DrawRef},
    world::World,
};

/// All that the panels read.
#[derive(Clone, Copy)]
pub struct Model<'a> {
    pub world: &'a World,
    pub views: &'a [ViewSetup],
    pub frozen: &'a [Option<Camera>],
    pub switches: &'a Switches,
    pub look: &'a Look,
    pub selection: &'a Selection,
    /// The draw that its view stops at.
    pub last_draw: Option<DrawRef>,
    pub is_playing: bool,
    /// The frame on screen. It may be a frame behind the world.
    pub now: &'a Readout,
    pub picture: Option<egui::TextureId>,
    pub baseline: Option<&'a Readout>,
    pub history: &'a History,
    pub sweep: Option<&'a Sweep>,
    pub advising: &'a Advising,
    pub warnings: &'a [String],
    pub work: Option<&'a Work>,
    /// What to try, if an example is open.
    pub hint: Option<&'a str>,
    /// Each one's title and hint.
    pub examples: &'a [(&'a str, &'a str)],
    pub recent: &'a [PathBuf],
    pub adapter: &'a str,
    pub describer: Option<&'a Describer>,
}

#[derive(Default)]
pub struct Inspector {
    pub layout: Layout,
    pub sheet: Option<Sheet>,
    pub notice: Option<Notice>,
    viewport: viewport::Viewport,
    outliner: outliner::Outliner,
    details: details::Details,
    tabs: tabs::Tabs,
    /// As of the last pass: Escape takes the focus from a field before a pass begins.
    is_typing: bool,
}

impl Inspector {
    /// Its fonts are there from the context's next pass.
    pub fn new(ctx: &egui::Context, layout: Layout) -> Self {
        kit::theme::install(ctx);
        ctx.set_theme(layout.theme);
        ctx.set_zoom_factor(f32::from(layout.zoom_percent.clamp(50, 300)) / 100.0);
        Self { layout, ..Self::default() }
    }

    /// The room that the views have, in pixels; `None` before the first pass.
    pub fn picture_size(&self) -> Option<Size> {
        self.viewport.size
    }

    /// The view that was last touched, which commands act on.
    pub fn active_view(&self) -> usize {
        self.viewport.active
    }

    pub fn show_tab(&mut self, tab: Tab) {
        (self.layout.tab, self.layout.shows_tabs) = (tab, true);
        self.tabs.console.wants_focus = tab == Tab::Console;
    }

    /// Forgets whatever names the parts of a scene that has gone.
    pub fn forget_scene(&mut self) {
        self.outliner = outliner::Outliner::default();
    }

    pub fn show(&mut self, ui: &mut Ui, model: &Model) -> Intents {
        let mut intents = Intents::new();
        self.take_input(ui.ctx(), &mut intents);
        self.panels(ui, model, &mut intents);
        if self.sheet.as_mut().is_some_and(|sheet| !sheet.show(ui.ctx(), &mut intents)) {
            self.sheet = None;
        }
        self.is_typing = ui.ctx().text_edit_focused();
        ui.ctx().set_theme(self.layout.theme);
        self.layout.zoom_percent = (ui.ctx().zoom_factor() * 100.0).round() as u16;
        intents
    }

    fn take_input(&self, ctx: &egui::Context, intents: &mut Intents) {
        ctx.input(|input| {
            let mut is_first = !input.modifiers.shift;
            for path in input.raw.dropped_files.iter().map(|file| file.path()) {
                let purpose = match path.extension().map(|extension| extension.to_ascii_lowercase()) {
                    Some(extension) if extension == "hdr" => Purpose::Sky,
                    Some(extension) if extension == "toml" => Purpose::OpenSetup,
                    _ if std::mem::take(&mut is_first) => Purpose::Open,
                    _ => Purpose::AddLevel,
                };
                intents.push(Intent::UsePath(purpose, path.into()));
            }
        });
        if self.sheet.is_some() || egui::Popup::is_any_open(ctx) {
            return;
        }
        intents.extend(Command::pressed(ctx, self.is_typing).map(Intent::Run));
        if !self.is_typing {
            let is_pressed = |key| ctx.input(|input| input.modifiers.is_none() && input.key_pressed(key));
            let count = (1..=MAX_VIEWS).find(|count| egui::Key::from_name(&count.to_string()).is_some_and(is_pressed));
            intents.extend(count.map(Intent::SetViewCount));
        }
    }

    fn panels(&mut self, ui: &mut Ui, model: &Model, intents: &mut Intents) {
        let Self { layout, notice, viewport, outliner, details, tabs, .. } = self;
        let (whole, colors) = (ui.max_rect().size(), colors(ui));
        let padded = |fill, x, y| Frame::new().fill(fill).inner_margin(Margin::symmetric(x, y));
        Panel::top("menus").frame(padded(colors.chrome, 12, 6)).show(ui, |ui| menus::show(ui, model, layout, intents));
        Panel::bottom("status").frame(padded(colors.chrome, 12, 1)).show(ui, |ui| status::bar(ui, model, intents));
        if layout.shows_tabs {
            let panel = Panel::bottom("tabs").frame(padded(colors.panel, 12, 0));
            let range = 120.0..=(whole.y * 0.75).max(120.0);
            resizable(ui, panel, &mut layout.tabs_height, whole.y * 0.345, range, |ui| {
                tabs.show(ui, layout.tab, model, intents)
            });
        }
        let widths = |least: f32| least..=(whole.x * 0.4).max(least);
        if layout.shows_outliner {
            let panel = Panel::left("outliner").frame(padded(colors.panel, 8, 8));
            let usual = 90.0 + whole.x * 0.09;
            resizable(ui, panel, &mut layout.outliner_width, usual, widths(150.0), |ui| {
                outliner.show(ui, model, intents)
            });
        }
        if layout.shows_details {
            let panel = Panel::right("details").frame(padded(colors.panel, 0, 0));
            let usual = 160.0 + whole.x * 0.12;
            resizable(ui, panel, &mut layout.details_width, usual, widths(300.0), |ui| {
                details.show(ui, model, viewport.active, intents)
            });
        }
        if transport::is_needed(model) {
            Panel::bottom("transport")
                .frame(padded(colors.panel, 8, 4))
                .show(ui, |ui| transport::show(ui, model, intents));
        }
        egui::CentralPanel::no_frame().show(ui, |ui| {
            let room = ui.max_rect();
            viewport.show(ui, model, intents);
            notices::show(ui, room, model, notice, intents);
        });
    }
}
