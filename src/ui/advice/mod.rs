//! The Advice tab: what to change, what trying it did, and how the frame stands against a budget.

mod budget;
mod exclusions;
mod list;

use egui::Ui;

use super::{
    Intent, Intents, Model,
    kit::widgets::{scrolled, split},
};
use crate::report::{
    Cost,
    advice::{Advice, AdviceId, Exclusions},
    budget::{Budget, Spot},
};

/// What the window has worked out for this tab.
#[derive(Debug, Default)]
pub struct Advising {
    /// `None` until it has first been measured.
    pub advice: Option<Vec<Advice>>,
    /// Whether `advice` is for the scene and the cameras as they are now.
    pub is_current: bool,
    pub job: Option<AdviceJob>,
    /// In the order in which they were tried.
    pub tried: Vec<AdviceId>,
    /// Before and after all of `tried`, once that has been measured.
    pub costs: Option<[Cost; 2]>,
    /// Whether the views show the scene as it was before all of `tried`.
    pub shows_before: bool,
    pub exclusions: Exclusions,
    pub budget: Option<Budget>,
    /// The last that was found.
    pub spot: Option<Spot>,
}

/// What is going on in the background.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AdviceJob {
    Measuring,
    Trying,
    Searching,
}

#[derive(Clone, Debug)]
pub enum AdviceIntent {
    Try(AdviceId),
    /// Keeps only the first so many of those tried.
    UndoTo(usize),
    ShowBefore(bool),
    SetExclusions(Exclusions),
    SetBudget(Option<Budget>),
    FindWorstSpot,
}

impl From<AdviceIntent> for Intent {
    fn from(intent: AdviceIntent) -> Self {
        Self::Advice(intent)
    }
}

#[derive(Default)]
pub(super) struct AdviceTab {
    list: list::List,
    budget: budget::BudgetPanel,
    exclusions: exclusions::ExclusionsPanel,
}

impl AdviceTab {
    pub fn show(&mut self, ui: &mut Ui, model: &Model, intents: &mut Intents) {
        let side = (ui.available_width() * 0.3).clamp(300.0, 460.0);
        let [mut left, mut right] = split(ui, ui.available_width() - side - 16.0);
        self.list.show(&mut left, model, intents);
        scrolled(&mut right, |ui| {
            self.budget.show(ui, model, intents);
            self.exclusions.show(ui, model, intents);
        });
    }
}
