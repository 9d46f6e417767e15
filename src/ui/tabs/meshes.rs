//! The Meshes tab: a row for each batch, with its path in each pass and its rebuilds in each view.

use egui::Ui;

use super::NEUTRAL;
use crate::{
    config::Path,
    draw::{Pass, Reasons},
    report::palette,
    scene::BatchId,
    ui::{
        Command, Intent, Intents, Model, Readout, Selection,
        kit::{
            cell::Cell,
            icon, inputs,
            order::{Column, Kind, Source},
            table::{Marks, Table},
            terms::{self, Term},
            text, theme, widgets,
        },
    },
};

#[derive(Clone, Copy, PartialEq)]
enum Field {
    Name,
    Material,
    Factory,
    Path(Pass),
    /// In the pass that gives it colour.
    Headline,
    Why,
    Bucket,
    Triangles,
    Rebuilds(usize),
    AllRebuilds,
}

#[derive(Clone)]
struct Rows {
    readout: Readout,
    /// Whether rebuilds are those since the reset, and not this frame's.
    since_reset: bool,
    only_rebuilt: bool,
}

impl Rows {
    fn reasons(&self, id: BatchId, pass: Pass) -> Reasons {
        let Readout { frame, tally, .. } = &self.readout;
        frame.tables.batches[id].reasons.in_pass(pass).and(Reasons::LOD_FADE, tally.is_fading(id, pass))
    }
}

impl Source for Rows {
    type Field = Field;

    fn columns(&self) -> Vec<Column<Field>> {
        let (frame, rebuilds) = (&self.readout.frame, Kind::Amount(widgets::path_color(Path::PerView)));
        let headline = Term::plain("Its path in the pass that gives it colour: base, or translucent.");
        let mut columns = vec![
            Column::new(Field::Name, "Mesh", terms::BATCH, Kind::Words, 150.0),
            Column::new(Field::Material, "Material", terms::MATERIAL, Kind::Words, 90.0),
            Column::new(Field::Factory, "Vertex factory", terms::FACTORY, Kind::Label, 100.0),
            Column::new(Field::Headline, "Path", headline, Kind::Label, 66.0),
            Column::new(Field::Why, "Why", terms::REASONS, Kind::Words, 240.0),
        ];
        let switches = frame.tables.switches;
        for (pass, runs) in [(Pass::Shadow, switches.shadows), (Pass::Depth, switches.depth_prepass)] {
            columns.extend(
                runs.then(|| {
                    Column::new(Field::Path(pass), format!("In {pass}"), terms::of_pass(pass), Kind::Id, 66.0)
                }),
            );
        }
        columns.push(Column::new(Field::Bucket, "Bucket", terms::BUCKET, Kind::Id, 50.0));
        columns.push(Column::new(
            Field::Triangles,
            "Triangles",
            Term::plain("Of one copy."),
            Kind::Amount(NEUTRAL),
            66.0,
        ));
        let term = if self.since_reset { terms::REBUILT_TOTAL } else { terms::REBUILT };
        let width = if self.since_reset { 54.0 } else { 42.0 };
        columns.push(Column::new(Field::AllRebuilds, "Rebuilt", term, rebuilds, 58.0));
        let views = (0..frame.views.len()).filter(|_| frame.views.len() > 1);
        columns.extend(
            views.map(|view| Column::new(Field::Rebuilds(view), format!("View {}", view + 1), term, rebuilds, width)),
        );
        columns
    }

    fn size(&self) -> usize {
        self.readout.frame.tables.batches.len()
    }

    fn rows(&self) -> Vec<u32> {
        let tables = &self.readout.frame.tables;
        let is_rebuilt = |id| !self.reasons(id, tables.batches[id].passes.color_pass()).is_empty();
        tables.batch_ids().filter(|id| !self.only_rebuilt || is_rebuilt(*id)).map(|id| id.0).collect()
    }

    fn cell(&self, row: u32, field: Field) -> Cell {
        let (id, Readout { frame, tally, .. }) = (BatchId(row), &self.readout);
        let tables = &frame.tables;
        let Some(batch) = tables.batches.get(id) else { return Cell::Empty };
        let rebuilds = |view| {
            if self.since_reset { tally.total(id, batch.object, view) } else { tally.rebuilds_in_view(id, view) }
        };
        let color_pass = batch.passes.color_pass();
        match field {
            Field::Name => Cell::Text(tables.batch_name(id)),
            Field::Material => Cell::Weak(tables.material_name(batch.mesh.material).into()),
            Field::Factory => Cell::Text(batch.mesh.factory.to_string()),
            Field::Headline => Cell::Path(self.reasons(id, color_pass).path()),
            Field::Path(pass) if batch.passes.contains(pass) => Cell::Path(self.reasons(id, pass).path()),
            Field::Path(_) => Cell::Empty,
            Field::Why => Cell::Text(
                Vec::from_iter(self.reasons(id, color_pass).explained(batch.mesh.factory, &tables.switches)).join("; "),
            ),
            Field::Bucket => batch
                .bucket(color_pass)
                .map_or(Cell::Empty, |id| Cell::Id(id.0.into(), Some(theme::color(palette::bucket_color(id))))),
            Field::Triangles => Cell::Count(tables.geometries[batch.mesh.geometry].source.triangles()),
            Field::Rebuilds(view) => Cell::count(rebuilds(view)),
            Field::AllRebuilds => Cell::Count((0..frame.views.len()).map(|view| u64::from(rebuilds(view))).sum()),
        }
    }

    fn revision(&self) -> u64 {
        self.readout.revision * 4 + u64::from(self.only_rebuilt) * 2 + u64::from(self.since_reset)
    }

    fn moment(&self) -> u64 {
        self.readout.moment
    }

    fn identity(&self, row: u32) -> u64 {
        let tables = &self.readout.frame.tables;
        tables.batches.get(BatchId(row)).map_or(0, |batch| {
            let mesh = batch.mesh;
            super::identity((tables.object_name(batch.object), mesh.primitive, mesh.lod, mesh.mirrored_instances))
        })
    }
}

pub struct Meshes {
    table: Table<Rows>,
    since_reset: bool,
    only_rebuilt: bool,
}

impl Default for Meshes {
    fn default() -> Self {
        let mut table = Table::new("meshes");
        table.sort_by(Field::AllRebuilds, true);
        Self { table, since_reset: false, only_rebuilt: false }
    }
}

impl Meshes {
    pub fn show(&mut self, ui: &mut Ui, model: &Model, intents: &mut Intents) {
        let Self { table, since_reset, only_rebuilt } = self;
        let rows = |readout: &Readout| Rows {
            readout: readout.clone(),
            since_reset: *since_reset,
            only_rebuilt: *only_rebuilt,
        };
        let (now, pinned) = (rows(model.now), model.baseline.map(rows));
        table.toolbar(ui, &now, intents, |ui, intents| {
            ui.checkbox(only_rebuilt, "Only those not cached");
            ui.separator();
            ui.weak("Rebuilds");
            let choices = [(false, "This frame".into()), (true, "Since the reset".into())];
            *since_reset = inputs::segments(ui, *since_reset, choices).unwrap_or(*since_reset);
            if *since_reset {
                if widgets::icon_button(ui, icon::ROTATE_CCW, "Reset the totals").clicked() {
                    intents.push(Intent::Run(Command::ResetTotals));
                }
                ui.weak(text::counted(model.now.tally.frames, "frame"));
            }
        });
        let (tables, selection) = (&model.now.frame.tables, model.selection);
        let first_batch = || tables.objects.get(selection.primary?)?.batch_ids().next();
        let marks = Marks {
            is_selected: &|row| tables.batches.get(BatchId(row)).is_some_and(|batch| selection.contains(batch.object)),
            reveal: selection.batch.or_else(first_batch).map(|batch| batch.0),
        };
        if let Some(row) = table.show(ui, &now, pinned.as_ref(), marks) {
            intents.push(Intent::Select(selection.after_click(ui, Selection::of_batch(tables, BatchId(row)))));
        }
    }
}
