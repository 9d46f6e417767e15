//! The selected object, from its relevance down to one batch in one pass.

use egui::{RichText, Ui};

use super::{command::CommandDetails, edit, material};
use crate::{
    draw::{Pass, REASONS, Reasons},
    report::{MeshRow, palette},
    scene::BatchId,
    ui::{
        Command, Group, Intent, Intents, Model, Selection,
        kit::{
            icon, inputs,
            terms::{self, Explained, Term},
            text,
            theme::{self, colors},
            widgets::{self, fact, section},
        },
    },
    visibility::Verdict,
    world::{Level, LevelObject, ObjectId},
};

#[derive(Default)]
pub struct ObjectDetails {
    /// The pass that the user chose to look at, for as long as batches are in it.
    pass: Option<Pass>,
    command: CommandDetails,
}

pub fn heading(ui: &mut Ui, model: &Model, object: ObjectId, intents: &mut Intents) {
    let (name, count) = (model.now.frame.tables.object_name(object), model.selection.objects.len() as u64);
    ui.horizontal(|ui| {
        widgets::from_right(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            use Command::*;
            for (icon, command) in
                [(icon::X, Deselect), (icon::TRASH, Delete), (icon::COPY, Duplicate), (icon::FOCUS, FrameSelection)]
            {
                intents
                    .extend(widgets::icon_button(ui, icon, command.label()).clicked().then_some(Intent::Run(command)));
            }
            widgets::from_left(ui, |ui| widgets::line(ui, RichText::new(&*name).heading().color(colors(ui).strong)));
        });
    });
    match model.selection.group {
        Some(Group::Bucket(bucket)) => drop(ui.weak(format!("{} in bucket {bucket}", text::counted(count, "object")))),
        _ if count > 2 => drop(ui.weak(format!("One of {} selected", text::counted(count, "object")))),
        _ => {}
    }
}

impl ObjectDetails {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        model: &Model,
        (level, object): (&Level, &LevelObject),
        view: usize,
        intents: &mut Intents,
    ) {
        let (frame, tables) = (&model.now.frame, &model.now.frame.tables);
        let batches = || tables.objects[object.id].batch_ids();
        let probe = frame.probe.as_ref().filter(|probe| probe.object == object.id);
        let drawn_lod = probe.and_then(|probe| probe.sightings.get(view)?.lods.first().copied());
        let named = batches().find(|batch| Some(*batch) == model.selection.batch);
        let drawn = batches().find(|batch| Some(tables.batches[*batch].mesh.lod) == drawn_lod);
        let Some(batch) = named.or(drawn).or(batches().next()) else { return };
        let row = MeshRow::new(frame, &model.now.tally, batch);

        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().interact_size.y = 17.0;
            widgets::path_badge(ui, row.headline().path);
            let reasons = Vec::from_iter(row.headline().reasons.explained(row.vertex_factory, &tables.switches));
            ui.label(if reasons.is_empty() {
                "Built once, and shared by all views.".into()
            } else {
                text::sentence(&reasons.join("; ")) + "."
            });
        });
        if batches().nth(1).is_some() {
            let named = |batch: BatchId| {
                (
                    batch,
                    format!(
                        "{} · {}",
                        tables.batch_name(batch),
                        tables.material_name(tables.batches[batch].mesh.material)
                    ),
                )
            };
            let picker = |ui: &mut Ui| {
                inputs::picker(ui, "Choose a batch", ui.available_width(), named(batch), || batches().map(named))
            };
            let chosen = widgets::property(ui, &format!("Batch, of {}", batches().count()), terms::BATCH, picker);
            intents.extend(
                chosen.map(|batch| Intent::Select(Selection { batch: Some(batch), ..model.selection.clone() })),
            );
        }
        let relevance = tables.objects[object.id].relevance;
        let kinds = [(relevance.has_static, "static"), (relevance.has_dynamic, "dynamic")];
        let kinds = Vec::from_iter(kinds.into_iter().filter_map(|(has, kind)| has.then_some(kind))).join(" and ");
        let passes = Vec::from_iter(relevance.passes.iter().map(<&str>::from)).join(", ");
        fact(ui, "Vertex factory", terms::FACTORY, row.vertex_factory.to_string());
        fact(ui, "Relevance", terms::RELEVANCE, format!("{kinds}; {passes}"));
        fact(ui, "Node", terms::OBJECT, format!("{} of {}", row.node, text::file_name(&level.asset.path)));

        section(ui, "In each view", |ui| sightings(ui, model, object.id));
        let pass =
            self.pass.filter(|pass| row.passes.contains_key(pass)).unwrap_or(tables.batches[batch].passes.color_pass());
        section(ui, "In each pass", |ui| {
            self.pass = passes_of(ui, &row, pass).or(self.pass);
            checklist(ui, row.passes[&pass].reasons);
        });
        section(ui, "Draw command", |ui| self.command.show(ui, model, batch, pass, view));
        section(ui, "Edit the object", |ui| {
            edit::transform(ui, model, level, object, intents);
            edit::overrides(ui, model, level, object, intents);
        });
        // From the world, which an edit changes a frame before it changes the tables.
        let swapped = level.state_of(object).materials.into_iter().find(|(primitive, _)| *primitive == row.primitive);
        let material = swapped.unwrap_or((row.primitive, tables.batches[batch].mesh.material));
        section(ui, "Edit the material", |ui| material::show(ui, model, object, material, intents));
    }
}

fn sightings(ui: &mut Ui, model: &Model, object: ObjectId) {
    let (frame, tally) = (&model.now.frame, &model.now.tally);
    let Some(probe) = frame.probe.as_ref().filter(|probe| probe.object == object) else { return };
    ui.spacing_mut().interact_size.y = 16.0;
    ui.spacing_mut().item_spacing = egui::vec2(4.0, 2.0);
    let line = |ui: &mut Ui, first: &dyn Fn(&mut Ui), numbers: [(RichText, Term); 3]| {
        ui.horizontal(|ui| {
            widgets::from_right(ui, |ui| {
                for ((number, term), width) in numbers.into_iter().zip([42.0, 32.0, 42.0]).rev() {
                    widgets::sized(ui, width, |ui| {
                        widgets::from_right(ui, |ui| widgets::line(ui, number).explained(term))
                    });
                }
                widgets::from_left(ui, first);
            });
        });
    };
    let terms = [terms::SCREEN_SIZE, terms::LOD, terms::REBUILT];
    let with_terms = |texts: [RichText; 3]| std::array::from_fn(|index| (texts[index].clone(), terms[index]));
    line(ui, &|_| {}, with_terms(["size", "LOD", "rebuilt"].map(|title| RichText::new(title).weak())));
    for (view, sighting) in probe.sightings.iter().enumerate() {
        let rebuilds: u32 =
            frame.tables.objects[object].batch_ids().map(|batch| tally.rebuilds_in_view(batch, view)).sum();
        let mut lods = sighting.lods.clone();
        lods.sort_unstable();
        let lods = match lods[..] {
            [] => "–".into(),
            [finest, .., coarsest] if finest != coarsest => format!("{finest}–{coarsest}"),
            [only, ..] => only.to_string(),
        };
        let verdict = |ui: &mut Ui| {
            ui.weak(format!("{} ", view + 1)).on_hover_text(&frame.views[view].view.name);
            let ink = if sighting.verdict == Verdict::Visible { colors(ui).good } else { colors(ui).weak };
            widgets::line(ui, RichText::new(sighting.verdict.to_string()).color(ink));
        };
        line(
            ui,
            &verdict,
            with_terms(
                [format!("{:.3}", sighting.screen_size.min(9.999)), lods, rebuilds.to_string()].map(RichText::new),
            ),
        );
    }
}

/// Returns the pass that was clicked.
fn passes_of(ui: &mut Ui, row: &MeshRow, current: Pass) -> Option<Pass> {
    let line = |(pass, in_pass): (&Pass, &crate::report::MeshInPass)| {
        let contents = |ui: &mut Ui| {
            let button = widgets::sized(ui, 90.0, |ui| ui.selectable_label(*pass == current, pass.to_string()));
            widgets::path_badge(ui, in_pass.path);
            widgets::from_right(ui, |ui| match in_pass.bucket {
                Some(bucket) => {
                    ui.label(format!("bucket {bucket}")).explained(terms::BUCKET);
                    widgets::swatch(ui, theme::color(palette::bucket_color(bucket)));
                }
                None => drop(ui.weak("no bucket")),
            });
            button.accessible_name(format!("The command in {pass}")).explained(terms::of_pass(*pass)).clicked()
        };
        ui.horizontal(contents).inner.then_some(*pass)
    };
    row.passes.iter().filter_map(line).last()
}

fn checklist(ui: &mut Ui, failing: Reasons) {
    ui.add_space(2.0);
    widgets::caption(ui, "Cached only if");
    ui.spacing_mut().interact_size.y = 15.0;
    ui.spacing_mut().item_spacing.y = 2.0;
    // The other conditions are those of static batches.
    let is_dynamic = failing == Reasons::DYNAMIC_RELEVANCE;
    for reason in REASONS.iter().filter(|reason| !is_dynamic || reason.flag == failing) {
        ui.horizontal_top(|ui| {
            let fails = failing.contains(reason.flag);
            let (icon, ink, verdict) =
                if fails { (icon::X, colors(ui).bad, "Fails") } else { (icon::CHECK, colors(ui).good, "Holds") };
            ui.colored_label(ink, icon).accessible_name(format!("{verdict}: {}", reason.code));
            let condition =
                RichText::new(reason.condition).color(if fails { colors(ui).strong } else { colors(ui).weak });
            ui.add(egui::Label::new(condition).wrap()).on_hover_text(format!("In a report: {}", reason.code));
        });
    }
}
