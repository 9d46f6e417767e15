//! One batch's command in one pass: what it binds in each view, side by side, and its sort key.

use egui::{RichText, Ui};

use crate::{
    draw::{DrawCommand, Pass, sort_key},
    report::Frame,
    scene::BatchId,
    ui::{
        Model,
        kit::{
            latest::Latest,
            terms::{self, Term},
            text,
            theme::colors,
            widgets::{self, fact},
        },
    },
};

const VIEWS_IN_A_ROW: usize = 4;

/// By view.
type Commands = Vec<Option<Built>>;

#[derive(Clone, Copy)]
struct Built {
    command: DrawCommand,
    key: u64,
    lod: u8,
}

#[derive(Default)]
pub struct CommandDetails(Latest<(BatchId, Pass, u64), Commands>);

/// A view that draws the primitive at another LOD gives that LOD's command.
fn commands(frame: &Frame, id: BatchId, pass: Pass) -> Commands {
    let (batches, batch) = (&frame.tables.batches, &frame.tables.batches[id]);
    let siblings = &frame.tables.objects[batch.object].batches;
    let cached = batch.bucket(pass).map(|bucket| frame.tables.buckets[bucket].command);
    let cached = cached.map(|command| Built {
        command,
        key: sort_key::opaque(&command, frame.tables.switches.depth_prepass),
        lod: batch.mesh.lod,
    });
    let of_view = |view: &crate::visibility::ViewLists| {
        let rebuilt = view.lists_of(pass).flat_map(|list| &list.rebuilt);
        let alike = rebuilt.filter(|other| {
            siblings.contains(&other.batch.0) && batches[other.batch].mesh.primitive == batch.mesh.primitive
        });
        alike
            .min_by_key(|other| other.batch != id)
            .map(|other| Built { command: other.command, key: other.sort_key, lod: batches[other.batch].mesh.lod })
            .or(cached)
    };
    frame.views.iter().map(of_view).collect()
}

fn bound_values(command: &DrawCommand) -> Vec<(&'static str, String)> {
    let (range, mut values) = (command.geometry, command.pipeline.factory.describe_bound(command.factory_words));
    values.extend((command.fade != 0).then(|| ("LOD fade", format!("{} of 127", command.fade))));
    values.extend([
        ("pipeline", command.pipeline.to_string()),
        (
            "material",
            command.material.map_or("none".into(), |material| {
                format!("binding {}, texture set {}", material.id, material.textures)
            }),
        ),
        ("vertices", format!("page {}, from {}", range.vertex_page, text::count(range.base_vertex))),
        ("indices", format!("{} from {}", text::count(range.index_count), text::count(range.first_index))),
    ]);
    values.extend(command.pipeline.pass.gives_color().then(|| ("sky light", command.sky.to_string())));
    values
}

impl CommandDetails {
    pub fn show(&mut self, ui: &mut Ui, model: &Model, batch: BatchId, pass: Pass, active_view: usize) {
        let frame = &model.now.frame;
        self.0.update(ui.ctx(), (batch, pass, model.now.moment), frame.total().rebuilt as usize / 8, || {
            let frame = frame.clone();
            move || commands(&frame, batch, pass)
        });
        let Some(commands) = self.0.value().filter(|_| self.0.key().is_some_and(|key| (key.0, key.1) == (batch, pass)))
        else {
            return;
        };
        let built = || commands.iter().enumerate().filter_map(|(view, command)| Some((view, command.as_ref()?)));
        let Some((view, Built { command, key, lod })) = built().min_by_key(|(view, _)| *view != active_view) else {
            ui.weak("No view draws it in this pass, so no command was built.");
            return;
        };
        let by_view = Vec::from_iter(commands.iter().map(|command| command.map(|built| bound_values(&built.command))));
        let mut any_differs = false;
        if built().any(|(_, other)| other.lod != *lod) {
            let lods = Vec::from_iter(built().map(|(view, other)| format!("{} in view {}", other.lod, view + 1)));
            fact(
                ui,
                "LOD",
                Term::plain("Each LOD has its own data and range, so these differ as well."),
                lods.join(", "),
            );
        }
        for (name, value) in bound_values(command) {
            let value_in = |values: &Option<Vec<(&str, String)>>| {
                values.as_ref()?.iter().find(|(other, _)| *other == name).map(|(_, value)| value.clone())
            };
            let values = Vec::from_iter(by_view.iter().map(value_in));
            if values.iter().flatten().all(|other| *other == value) {
                fact(ui, &text::sentence(name), terms::COMMAND, value);
            } else {
                any_differs = true;
                side_by_side(ui, name, &values);
            }
        }
        let is_cached = frame.tables.batches[batch].bucket(pass).is_some() && !model.now.tally.is_fading(batch, pass);
        match (any_differs, is_cached, built().count()) {
            (true, ..) => ui.colored_label(
                colors(ui).warning,
                "What it binds differs by view, so no one command could serve them all.",
            ),
            (false, true, _) => ui.colored_label(
                colors(ui).good,
                "Every view uses this one command: nothing that it binds depends on a view.",
            ),
            (false, false, views) => {
                ui.weak(format!("Built in this frame for {}.", text::counted(views as u64, "view")))
            }
        };

        ui.add_space(4.0);
        fact(
            ui,
            &format!("Sort key, view {}", view + 1),
            terms::SORT_KEY,
            RichText::new(format!("{key:016x}")).monospace(),
        );
        for (name, value) in sort_key::decode(*key, pass) {
            fact(ui, &format!("   {name}"), Term::plain(""), value);
        }
    }
}

fn side_by_side(ui: &mut Ui, name: &str, values: &[Option<String>]) {
    widgets::callout(ui, colors(ui).warning).show(ui, |ui| {
        ui.label(widgets::strong(ui, format!("Differs: {name}")));
        for (row, values_in_row) in values.chunks(VIEWS_IN_A_ROW).enumerate() {
            ui.columns(values.len().min(VIEWS_IN_A_ROW), |columns| {
                for (column, (ui, value)) in columns.iter_mut().zip(values_in_row).enumerate() {
                    ui.vertical(|ui| {
                        ui.spacing_mut().item_spacing.y = 1.0;
                        ui.label(RichText::new(format!("view {}", row * VIEWS_IN_A_ROW + column + 1)).small().weak());
                        match value {
                            Some(value) => ui.colored_label(colors(ui).warning, value.replace(", ", "\n")),
                            None => ui.weak("unseen"),
                        };
                    });
                }
            });
        }
    });
}
