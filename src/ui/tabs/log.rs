//! The Log tab: the invalidations of the cache, and the warnings about the files.

use egui::Ui;

use super::NEUTRAL;
use crate::{
    config::Path,
    scene::Invalidation,
    ui::{
        History, Intent, Intents, Later, Model, Selection,
        kit::{
            cell::Cell,
            icon,
            order::{Column, Kind, Source},
            table::{Marks, Table},
            terms::{self, Term},
            text,
            theme::colors,
            widgets,
        },
    },
};

#[derive(Clone, Copy, PartialEq)]
enum Field {
    Frame,
    Cause,
    Object,
    Objects,
    Rebuilt,
    Time,
}

/// A row counts back from the newest entry.
#[derive(Clone)]
struct Rows {
    entries: std::sync::Arc<std::collections::VecDeque<Invalidation>>,
    logged: u64,
}

impl Rows {
    fn entry(&self, row: u32) -> Option<&Invalidation> {
        self.entries.iter().nth_back(row as usize)
    }
}

impl Source for Rows {
    type Field = Field;

    fn columns(&self) -> Vec<Column<Field>> {
        let rebuilt = Kind::Amount(widgets::path_color(Path::PerView));
        vec![
            Column::new(Field::Frame, "Frame", Term::plain(""), Kind::Id, 64.0),
            Column::new(Field::Cause, "Cause", terms::INVALIDATION, Kind::Words, 170.0),
            Column::new(Field::Object, "Object", Term::plain("The first that it touched."), Kind::Words, 140.0),
            Column::new(Field::Objects, "Objects", terms::OBJECT, Kind::Amount(NEUTRAL), 70.0),
            Column::new(Field::Rebuilt, "Commands rebuilt", terms::COMMAND, rebuilt, 116.0),
            Column::new(Field::Time, "Time", terms::CPU, Kind::Amount(super::SERIES[0]), 70.0),
        ]
    }

    fn size(&self) -> usize {
        self.entries.len()
    }

    fn rows(&self) -> Vec<u32> {
        (0..self.entries.len() as u32).collect()
    }

    fn cell(&self, row: u32, field: Field) -> Cell {
        let Some(entry) = self.entry(row) else { return Cell::Empty };
        match field {
            Field::Frame => Cell::Id(entry.frame, None),
            Field::Cause => Cell::Text(entry.cause.to_string()),
            Field::Object => Cell::Text(entry.name.clone()),
            Field::Objects => Cell::count(entry.objects),
            Field::Rebuilt => Cell::count(entry.commands_rebuilt),
            Field::Time => Cell::Time(entry.time),
        }
    }

    fn revision(&self) -> u64 {
        self.logged
    }

    fn moment(&self) -> u64 {
        self.logged
    }
}

pub struct Log(Table<Rows>);

impl Default for Log {
    fn default() -> Self {
        Self(Table::new("invalidations"))
    }
}

impl Log {
    pub fn show(&mut self, ui: &mut Ui, model: &Model, intents: &mut Intents) {
        let History { log, logged, .. } = model.history;
        let rows = Rows { entries: log.clone(), logged: *logged };
        let [mut left, mut right] = widgets::split(ui, ui.available_width() * 0.62);
        self.0.toolbar(&mut left, &rows, intents, |_, _| {});
        if let Some(entry) = self.0.show(&mut left, &rows, None, Marks::NONE).and_then(|row| rows.entry(row)) {
            // The id may have gone to another object since.
            let is_same = model
                .world
                .object(entry.object)
                .is_some_and(|(level, object)| level.asset.node_label(object.node) == entry.name);
            intents.extend(is_same.then(|| Intent::Select(Selection::of_objects([entry.object]))));
        }
        warnings(&mut right, model, intents);
    }
}

fn warnings(ui: &mut Ui, model: &Model, intents: &mut Intents) {
    let all = || model.now.frame.stale.iter().chain(model.warnings);
    ui.horizontal(|ui| {
        widgets::caption(ui, "Warnings");
        if all().next().is_some()
            && widgets::from_right(ui, |ui| widgets::icon_button(ui, icon::COPY, "Copy the warnings")).clicked()
        {
            let lines = String::from_iter(all().map(|line| format!("{line}\n")));
            intents.push(Intent::Copy(Later::new(move || lines.clone())));
        }
    });
    widgets::scrolled(ui, |ui| {
        if all().next().is_none() {
            ui.weak("Nothing in the file was ignored or repaired.");
        }
        for warning in all() {
            ui.horizontal_top(|ui| {
                ui.colored_label(colors(ui).warning, icon::TRIANGLE_ALERT);
                ui.add(egui::Label::new(text::sentence(warning)).wrap());
            });
        }
    });
}
