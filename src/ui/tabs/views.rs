//! The Views tab: what each view costs in each pass, as cards or as a table.

use egui::Ui;

use super::{NEUTRAL, SERIES, view_cards};
use crate::{
    config::Path,
    draw::Pass,
    ui::{
        Intents, Model, Readout,
        kit::{
            cell::Cell,
            inputs,
            order::{Column, Kind, Source},
            table::{Marks, Table},
            terms::{self, Term},
            widgets,
        },
        times::ViewCost,
    },
};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Field {
    View,
    Step,
    Visible,
    Culled,
    Reused,
    Rebuilt,
    Draws,
    Calls,
    StateChanges,
    Triangles,
    Cpu,
    Gpu,
}

/// For each view, a row for culling and one for each pass that it runs.
#[derive(Clone)]
pub(super) struct Rows(pub Readout);

const STEPS: u32 = 1 + Pass::ALL.len() as u32;

/// `None` for the view's culling.
pub(super) fn row_of(view: usize, pass: Option<Pass>) -> u32 {
    view as u32 * STEPS + pass.map_or(0, |pass| 1 + pass as u32)
}

impl Source for Rows {
    type Field = Field;

    fn columns(&self) -> Vec<Column<Field>> {
        let amount = |field, title, term, tint| Column::new(field, title, term, Kind::Amount(tint), 84.0);
        let calls = Term::plain("Draw calls to the graphics API. A multi-draw is one.");
        vec![
            Column::new(Field::View, "View", terms::VIEW, Kind::Words, 120.0),
            Column::new(Field::Step, "Pass", Term::plain("Culling serves all of a view's passes."), Kind::Label, 80.0),
            amount(Field::Visible, "Visible", terms::VISIBLE, NEUTRAL),
            amount(Field::Culled, "Culled", terms::CULLED, NEUTRAL),
            amount(Field::Reused, "Reused", terms::REUSED, widgets::path_color(Path::Cached)),
            amount(Field::Rebuilt, "Rebuilt", terms::REBUILT, widgets::path_color(Path::PerView)),
            amount(Field::Draws, "Draws", terms::DRAWS, NEUTRAL),
            amount(Field::Calls, "API calls", calls, NEUTRAL),
            amount(Field::StateChanges, "State changes", terms::STATE_CHANGES, NEUTRAL),
            amount(Field::Triangles, "Triangles", terms::TRIANGLES, NEUTRAL),
            amount(Field::Cpu, "CPU", terms::CPU, SERIES[0]),
            amount(Field::Gpu, "GPU", terms::GPU, SERIES[1]),
        ]
    }

    fn size(&self) -> usize {
        self.0.frame.views.len() * STEPS as usize
    }

    fn rows(&self) -> Vec<u32> {
        let views = self.0.frame.views.iter().enumerate();
        let mut rows = Vec::from_iter(views.flat_map(|(view, lists)| {
            [None].into_iter().chain(lists.lists.iter().map(|list| Some(list.pass))).map(move |pass| row_of(view, pass))
        }));
        rows.dedup();
        rows
    }

    fn cell(&self, row: u32, field: Field) -> Cell {
        let (frame, view) = (&self.0.frame, (row / STEPS) as usize);
        let Some(lists) = frame.views.get(view) else { return Cell::Empty };
        let pass = (row % STEPS).checked_sub(1).map(|pass| Pass::ALL[pass as usize]);
        let cost = || ViewCost::of(frame, view);
        match (field, pass) {
            (Field::View, _) => Cell::Text(format!("{}  {}", view + 1, lists.view.name)),
            (Field::Step, None) => Cell::Weak("culling".into()),
            (Field::Step, Some(pass)) => Cell::Text(pass.to_string()),
            (Field::Visible, None) => Cell::count(lists.visible_objects),
            (Field::Culled, None) => Cell::count(crate::report::ViewRow::new(&frame.tables, lists).culled_objects),
            (Field::Reused, Some(pass)) => Cell::count(lists.counters()[pass].reused),
            (Field::Rebuilt, Some(pass)) => Cell::count(lists.counters()[pass].rebuilt),
            (Field::Draws, Some(pass)) => Cell::count(lists.counters()[pass].draws),
            (Field::Calls, Some(pass)) => {
                frame.submitted.get(view).map_or(Cell::Empty, |sent| Cell::count(sent[pass].api_calls))
            }
            (Field::StateChanges, Some(pass)) => Cell::count(lists.counters()[pass].state_changes),
            (Field::Triangles, Some(pass)) => Cell::count(lists.counters()[pass].triangles),
            (Field::Cpu, None) => Cell::Time(lists.cull_time),
            (Field::Cpu, Some(pass)) => Cell::Time(cost().cpu_in(pass)),
            (Field::Gpu, Some(pass)) => cost().gpu.map_or(Cell::Empty, |gpu| Cell::Time(gpu[pass])),
            _ => Cell::Empty,
        }
    }

    fn revision(&self) -> u64 {
        super::identity(self.rows())
    }

    fn moment(&self) -> u64 {
        self.0.moment
    }
}

pub struct Views {
    table: Table<Rows>,
    as_table: bool,
}

impl Default for Views {
    fn default() -> Self {
        Self { table: Table::new("views"), as_table: false }
    }
}

impl Views {
    pub fn show(&mut self, ui: &mut Ui, model: &Model, intents: &mut Intents) {
        let Self { table, as_table } = self;
        let (now, pinned) = (Rows(model.now.clone()), model.baseline.cloned().map(Rows));
        let was_table = *as_table;
        let mut choose = |ui: &mut Ui| {
            *as_table =
                inputs::segments(ui, was_table, [(false, "Cards".into()), (true, "Table".into())]).unwrap_or(was_table);
        };
        if was_table {
            table.toolbar(ui, &now, intents, |ui, _| choose(ui));
            table.show(ui, &now, pinned.as_ref(), Marks::NONE);
        } else {
            let [mut shared, mut own] = widgets::split(ui, 170.0);
            shared.horizontal(choose);
            widgets::scrolled(&mut shared, |ui| view_cards::shared(ui, &model.now.frame));
            view_cards::show(&mut own, &now, pinned.as_ref());
        }
    }
}
