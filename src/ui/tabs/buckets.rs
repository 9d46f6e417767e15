//! The Buckets tab: a row for each state bucket, with its members and the draws that it saves.

use egui::Ui;

use super::NEUTRAL;
use crate::{
    config::Path,
    draw::{BucketId, Pass},
    report::palette,
    ui::{
        Group, Intent, Intents, Model, Readout, Selection,
        kit::{
            cell::Cell,
            inputs,
            order::{Column, Kind, Source},
            table::{Marks, Table},
            terms::{self, Term},
            theme::{self, DARK},
            widgets,
        },
    },
};

#[derive(Clone, Copy, PartialEq)]
enum Field {
    Id,
    Pass,
    Pipeline,
    Material,
    Geometry,
    Members,
    Visible(usize),
    Saved,
}

#[derive(Clone)]
struct Rows {
    readout: Readout,
    pass: Option<Pass>,
}

impl Source for Rows {
    type Field = Field;

    fn columns(&self) -> Vec<Column<Field>> {
        let mut columns = vec![
            Column::new(Field::Id, "Bucket", terms::BUCKET, Kind::Id, 70.0),
            Column::new(
                Field::Pass,
                "Pass",
                Term::plain("A command is for one pass, and so is its bucket."),
                Kind::Label,
                56.0,
            ),
            Column::new(Field::Geometry, "Geometry", terms::GEOMETRY, Kind::Words, 150.0),
            Column::new(Field::Material, "Material", terms::MATERIAL, Kind::Words, 120.0),
            Column::new(Field::Pipeline, "Pipeline", terms::PIPELINE, Kind::Words, 200.0),
            Column::new(Field::Members, "Members", terms::MEMBERS, Kind::Amount(NEUTRAL), 70.0),
            Column::new(Field::Saved, "Draws saved", terms::SAVED, Kind::Amount(DARK.good), 90.0),
        ];
        let help = Term::plain("Members that this view sees. In shadow, summed over its cascades.");
        let visible = Kind::Amount(widgets::path_color(Path::Cached));
        let views = 0..self.readout.frame.views.len();
        columns.extend(
            views.map(|view| Column::new(Field::Visible(view), format!("View {}", view + 1), help, visible, 54.0)),
        );
        columns
    }

    fn size(&self) -> usize {
        self.readout.frame.tables.buckets.len()
    }

    fn rows(&self) -> Vec<u32> {
        let buckets = self.readout.frame.tables.buckets.iter();
        let shown = buckets.filter(|(_, bucket)| self.pass.is_none_or(|pass| pass == bucket.command.pipeline.pass));
        shown.map(|(id, _)| id.0).collect()
    }

    fn cell(&self, row: u32, field: Field) -> Cell {
        let (id, frame, usage) = (BucketId(row), &self.readout.frame, self.readout.bucket_use());
        let Some(bucket) = frame.tables.buckets.get(id) else { return Cell::Empty };
        match field {
            Field::Id => Cell::Id(row.into(), Some(theme::color(palette::bucket_color(id)))),
            Field::Pass => Cell::Text(bucket.command.pipeline.pass.to_string()),
            Field::Pipeline => Cell::Weak(bucket.command.pipeline.to_string()),
            Field::Material => {
                usage.row(frame, id).material.map_or(Cell::Weak("none bound".into()), |name| Cell::Text(name.into()))
            }
            Field::Geometry => Cell::Text(frame.tables.geometries[bucket.geometry].source.name.clone()),
            Field::Members => Cell::count(bucket.members),
            Field::Visible(view) => Cell::count(usage.visible(id)[view]),
            Field::Saved => Cell::count(usage.draws_saved(id)),
        }
    }

    fn revision(&self) -> u64 {
        self.readout.revision * 8 + self.pass.map_or(7, |pass| pass as u64)
    }

    fn moment(&self) -> u64 {
        self.readout.moment
    }

    /// Ids are handed out anew when the cache is rebuilt.
    fn identity(&self, row: u32) -> u64 {
        super::identity(
            [Field::Pass, Field::Pipeline, Field::Material, Field::Geometry].map(|field| self.cell(row, field).text()),
        )
    }
}

pub struct Buckets {
    table: Table<Rows>,
    pass: Option<Pass>,
}

impl Default for Buckets {
    fn default() -> Self {
        let mut table = Table::new("buckets");
        table.sort_by(Field::Saved, true);
        Self { table, pass: None }
    }
}

impl Buckets {
    pub fn show(&mut self, ui: &mut Ui, model: &Model, intents: &mut Intents) {
        let Self { table, pass } = self;
        let rows = |readout: &Readout| Rows { readout: readout.clone(), pass: *pass };
        let (now, pinned) = (rows(model.now), model.baseline.map(rows));
        table.toolbar(ui, &now, intents, |ui, _| {
            let passes = Pass::CACHEABLE.map(|pass| (Some(pass), pass.to_string()));
            *pass =
                inputs::segments(ui, *pass, [(None, "All passes".into())].into_iter().chain(passes)).unwrap_or(*pass);
        });
        let (tables, selection) = (&model.now.frame.tables, model.selection);
        let of_object = || {
            let batches = selection
                .primary
                .and_then(|object| tables.objects.get(object))
                .into_iter()
                .flat_map(|object| object.batch_ids());
            batches.flat_map(|batch| {
                Pass::CACHEABLE.into_iter().rev().filter_map(move |pass| tables.batches[batch].bucket(pass))
            })
        };
        let selected =
            if let Some(Group::Bucket(bucket)) = selection.group { vec![bucket] } else { of_object().collect() };
        let marks =
            Marks { is_selected: &|row| selected.contains(&BucketId(row)), reveal: selected.first().map(|id| id.0) };
        if let Some(row) = table.show(ui, &now, pinned.as_ref(), marks) {
            intents.push(Intent::Select(selection.after_click(ui, Selection::of_bucket(tables, BucketId(row)))));
        }
    }
}
