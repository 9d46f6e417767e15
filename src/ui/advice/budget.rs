//! A budget's verdict and bars, and the search for the worst spot.

use egui::{Label, RichText, Ui};

use super::{AdviceIntent, AdviceJob};
use crate::{
    report::{
        budget::{Budget, Check, STARTERS},
        words::{counted, grouped},
    },
    ui::{
        Command, Intent, Intents, Model,
        kit::{icon, inputs, latest::Latest, theme::colors, widgets},
    },
};

#[derive(Clone, Copy, PartialEq)]
enum Choice {
    None,
    Starter(&'static str),
    File,
}

#[derive(Default)]
pub(super) struct BudgetPanel {
    /// The tightest check of a frame, and the verdict in words.
    verdict: Latest<(u64, Budget), Option<(Check, String)>>,
}

impl BudgetPanel {
    pub fn show(&mut self, ui: &mut Ui, model: &Model, intents: &mut Intents) {
        let advising = model.advising;
        ui.horizontal(|ui| {
            widgets::from_right(ui, |ui| {
                let is_searching = advising.job == Some(AdviceJob::Searching);
                let name = if is_searching { "Searching…" } else { "Find the worst spot" };
                let button = ui.add_enabled(!is_searching, egui::Button::new((icon::PERSON_STANDING, name)));
                let help =
                    "Stands at eye height throughout the level, and moves the active view to where it costs most.";
                if button.accessible_name(name).on_hover_text(help).clicked() {
                    intents.push(AdviceIntent::FindWorstSpot.into());
                }
                widgets::from_left(ui, |ui| chooser(ui, advising.budget.as_ref(), intents));
            });
        });
        if let Some(spot) = advising.spot {
            let (draws, rebuilds) = (counted(spot.cost.draws, "draw"), counted(spot.cost.rebuilt, "rebuild"));
            ui.weak(format!("The worst of {} views has {draws} and {rebuilds}.", grouped(spot.tried)));
        }
        let Some(budget) = &advising.budget else {
            ui.weak("Choose a budget to see whether this frame fits it.");
            return;
        };
        let frame = &model.now.frame;
        self.verdict.update(ui.ctx(), (model.now.moment, budget.clone()), frame.total().draws as usize, || {
            let (frame, budget) = (frame.clone(), budget.clone());
            move || budget.judge(&frame)
        });
        if let Some(Some((tightest, text))) = self.verdict.value() {
            widgets::callout(ui, tint(ui, tightest)).inner_margin(egui::Margin::symmetric(8, 4)).show(ui, |ui| {
                ui.set_width(ui.available_width());
                ui.add(Label::new(RichText::new(text).color(colors(ui).strong)).wrap());
            });
        }
        ui.scope(|ui| {
            (ui.spacing_mut().interact_size.y, ui.spacing_mut().item_spacing.y) = (14.0, 1.0);
            budget.checks(frame, 0).iter().for_each(|check| bar(ui, check));
        });
    }
}

fn chooser(ui: &mut Ui, budget: Option<&Budget>, intents: &mut Intents) {
    let starters = STARTERS.map(|(name, _)| name).into_iter().filter_map(|name| Some((name, Budget::starter(name)?)));
    let choices = || {
        let starters = starters.map(|(name, starter)| (Choice::Starter(name), starter.name));
        [(Choice::None, "No budget".into())].into_iter().chain(starters).chain([(Choice::File, "Open a file…".into())])
    };
    let current = match budget {
        None => (Choice::None, "No budget".into()),
        Some(budget) => (budget.starter.map_or(Choice::File, Choice::Starter), budget.name.clone()),
    };
    intents.extend(inputs::picker(ui, "Budget", ui.available_width(), current, choices).map(|choice| match choice {
        Choice::None => AdviceIntent::SetBudget(None).into(),
        Choice::Starter(name) => AdviceIntent::SetBudget(Budget::starter(name)).into(),
        Choice::File => Intent::Run(Command::OpenBudget),
    }));
}

fn tint(ui: &Ui, check: &Check) -> egui::Color32 {
    if check.over { colors(ui).bad } else { colors(ui).good }
}

fn bar(ui: &mut Ui, check: &Check) {
    ui.horizontal(|ui| {
        let (tint, figures) = (tint(ui, check), format!("{} of {}", grouped(check.value), grouped(check.limit.most)));
        widgets::sized(ui, 130.0, |ui| widgets::line(ui, check.label()));
        let bar = widgets::bar(ui, (ui.available_width() - 132.0).max(24.0), [(check.share(), tint)], 1.0);
        let state = format!("{}: {}", check.label(), if check.over { "over" } else { "within" });
        bar.widget_info(|| egui::WidgetInfo::labeled(egui::Role::ProgressIndicator, true, &state));
        let ink = if check.over { tint } else { colors(ui).text };
        widgets::from_right(ui, |ui| widgets::line(ui, RichText::new(figures).color(ink)));
    });
}
