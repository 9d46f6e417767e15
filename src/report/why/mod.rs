//! Why two meshes are not one draw, from comparing their commands.

mod commands;

use std::fmt;

use serde::Serialize;

use super::{Frame, words::printable};
use crate::{
    config::Pipeline,
    draw::{DrawCommand, FrameData, GeometryId, Pass, Reasons, VertexFactory},
    scene::{BatchId, Tables},
    visibility::{DrawList, Source},
    world::ObjectId,
};

/// The kinds of thing that keep two meshes apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
pub enum Obstacle {
    #[strum(to_string = "not in sight")]
    Unseen,
    #[strum(to_string = "different passes")]
    Pass,
    #[strum(to_string = "not cached")]
    NotCached,
    #[strum(to_string = "no id stream")]
    NoIdStream,
    #[strum(to_string = "different LOD")]
    Lod,
    #[strum(to_string = "different buckets")]
    Bucket,
    #[strum(to_string = "a switch")]
    Switch,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Difference {
    pub obstacle: Obstacle,
    /// Such as `base colour differs: Brick, Brick.001`.
    pub text: String,
}

/// A primitive of each mesh, in the pass that gives the first its colour.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Pair {
    pub primitives: [u32; 2],
    /// Empty if the two are one draw.
    pub differences: Vec<Difference>,
}

/// The answer for two objects in one view.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Why {
    pub names: [String; 2],
    pub view: String,
    /// Each primitive of the mesh that has more, with the one most like it in the other.
    pub pairs: Vec<Pair>,
}

impl Why {
    /// Both objects are in `frame.tables`, and `view` is one of its views. The cost follows what that view sees.
    pub fn new(frame: &Frame, view: usize, objects: [ObjectId; 2]) -> Self {
        let tables = &*frame.tables;
        let sides = objects.map(|object| sides_of(frame, view, object));
        let longer = usize::from(sides[1].len() > sides[0].len());
        let pair = |(place, own): (usize, &Side)| {
            let others = &sides[1 - longer];
            let likeness = |(other_place, other): &(usize, &Side)| {
                let same = (other.command == own.command, other.geometry == own.geometry);
                (same, *other_place == place, std::cmp::Reverse(*other_place))
            };
            let (_, other) = others.iter().enumerate().max_by_key(likeness)?;
            let both = if longer == 0 { [own, other] } else { [other, own] };
            let primitives = both.map(|side| tables.batches[side.batch].mesh.primitive);
            Some(Pair { primitives, differences: compare(tables, both) })
        };
        Self {
            names: objects.map(|object| tables.object_name(object).into()),
            view: frame.views[view].view.name.clone(),
            pairs: sides[longer].iter().enumerate().filter_map(pair).collect(),
        }
    }

    pub fn is_one_draw(&self) -> bool {
        self.pairs.iter().all(|pair| pair.differences.is_empty())
    }

    /// The answer in one sentence.
    pub fn headline(&self) -> String {
        let ([a, b], view) = (&self.names, &self.view);
        let merged = self.pairs.iter().filter(|pair| pair.differences.is_empty()).count();
        match (merged, self.pairs.len()) {
            (1, 1) => format!("{a} and {b} are one draw in {view}."),
            (0, _) => format!("{a} and {b} are not one draw in {view}."),
            (merged, all) if merged == all => format!("{a} and {b} share all their {all} draws in {view}."),
            (merged, all) => format!("{a} and {b} merge in {merged} of {all} primitives in {view}."),
        }
    }
}

impl fmt::Display for Why {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", printable(&self.headline()))?;
        for Pair { primitives: [a, b], differences } in self.pairs.iter().filter(|pair| !pair.differences.is_empty()) {
            if self.pairs.len() > 1 {
                writeln!(f, "Primitives {a} and {b}")?;
            }
            for Difference { obstacle, text } in differences {
                writeln!(f, "  {obstacle}: {}", printable(text))?;
            }
        }
        Ok(())
    }
}

/// Why draw `index` of a list did not merge with the one before. Empty for the first draw alone.
pub fn after_previous(frame: &Frame, list: &DrawList, index: usize) -> Vec<Difference> {
    let Some(before) = index.checked_sub(1) else { return Vec::new() };
    let [before, draw] = [before, index].map(|i| Side::drawn(frame, list, i, list.objects(&list.draws[i])[0]));
    compare(&frame.tables, [&before, &draw])
}

/// One batch's command in one pass.
#[derive(Clone, Copy)]
struct Side {
    batch: BatchId,
    command: DrawCommand,
    geometry: GeometryId,
    reasons: Reasons,
    /// Its place in the pass's list; `None` if the view does not draw it.
    draw: Option<usize>,
}

impl Side {
    fn drawn(frame: &Frame, list: &DrawList, index: usize, object: ObjectId) -> Self {
        let draw = &list.draws[index];
        let reasons = match draw.source {
            Source::Cached(_) => Reasons::empty(),
            Source::Rebuilt(index) => list.rebuilt[index as usize].reasons,
        };
        let geometry = list.geometry(draw, &frame.tables.buckets);
        let command = *list.command(draw, &frame.tables.buckets);
        Self { batch: frame.batch_of(list, draw, object), command, geometry, reasons, draw: Some(index) }
    }

    /// What a view that saw the batch would draw.
    fn unseen(tables: &Tables, id: BatchId) -> Self {
        let (batch, context) = (&tables.batches[id], tables.context());
        let pass = batch.passes.color_pass();
        let (command, geometry) = context.build(pass, &batch.mesh, 0, Some(&FrameData::default()));
        Self { batch: id, command, geometry, reasons: batch.reasons.in_pass(pass), draw: None }
    }
}

/// The commands that give an object its colour in a view; those of its finest LOD if the view does not draw it.
fn sides_of(frame: &Frame, view: usize, object: ObjectId) -> Vec<Side> {
    let (tables, mut sides) = (&*frame.tables, Vec::new());
    for list in frame.views[view].lists.iter().filter(|list| list.pass.gives_color()) {
        let draws = (0..list.draws.len()).filter(|draw| list.objects(&list.draws[*draw]).contains(&object));
        sides.extend(draws.map(|draw| Side::drawn(frame, list, draw, object)));
    }
    if sides.is_empty() {
        let finest = tables.objects[object].batch_ids().filter(|batch| tables.batches[*batch].mesh.lod == 0);
        sides.extend(finest.map(|batch| Side::unseen(tables, batch)));
    }
    sides.sort_by_key(|side| side.batch);
    sides.dedup_by_key(|side| side.batch);
    sides
}

fn compare(tables: &Tables, sides: [&Side; 2]) -> Vec<Difference> {
    let mut found = Vec::new();
    if sides[0].draw.is_some() && (sides[0].draw, sides[0].command) == (sides[1].draw, sides[1].command) {
        return found;
    }
    let mut add = |obstacle, text: String| {
        let difference = Difference { obstacle, text };
        if !found.contains(&difference) {
            found.push(difference);
        }
    };
    let batches = sides.map(|side| &tables.batches[side.batch]);
    let names = batches.map(|batch| tables.object_name(batch.object));
    for ((side, batch), name) in sides.iter().zip(batches).zip(&names) {
        if side.draw.is_none() {
            let is_hidden = tables.objects[batch.object].hidden;
            add(Obstacle::Unseen, format!("{name} is {}", if is_hidden { "hidden" } else { "culled in this view" }));
        }
        for reason in side.reasons.explained(batch.mesh.factory, &tables.switches) {
            add(Obstacle::NotCached, format!("{name}: {reason}"));
        }
        match batch.mesh.factory {
            VertexFactory::Instanced => {
                add(Obstacle::NoIdStream, format!("{name} is GPU-instanced, and so a draw of its own"));
            }
            VertexFactory::Landscape => {
                add(Obstacle::NoIdStream, format!("{name} is a landscape section, which binds its own place"));
            }
            _ => {}
        }
    }
    let [a, b] = sides.map(|side| side.command.pipeline.pass);
    if a != b {
        let [blended, solid] = if a == Pass::Translucent { [&names[0], &names[1]] } else { [&names[1], &names[0]] };
        add(Obstacle::Pass, format!("{blended} is translucent and {solid} is not"));
    }
    let [a, b] = batches.map(|batch| batch.mesh.lod);
    let is_lod_apart = a != b && sides[0].geometry != sides[1].geometry;
    if is_lod_apart {
        add(Obstacle::Lod, format!("this view draws {} at LOD {a} and {} at LOD {b}", names[0], names[1]));
    }
    let has_geometry = |owner: usize, other: usize| {
        let mut own = tables.objects[batches[owner].object].batch_ids();
        own.any(|batch| tables.batches[batch].mesh.geometry == batches[other].mesh.geometry)
    };
    if !(is_lod_apart && has_geometry(0, 1)) {
        commands::geometry_difference(tables, sides).into_iter().for_each(|text| add(Obstacle::Bucket, text));
    }
    commands::state_differences(tables, sides).into_iter().for_each(|text| add(Obstacle::Bucket, text));

    let switches = &tables.switches;
    let switched_off = [
        (switches.pipeline == Pipeline::DrawLists, "the draw-lists pipeline draws each mesh alone"),
        (!switches.instancing, "instancing is switched off"),
        (!switches.sort && sides[0].command == sides[1].command, "sorting is off, so only neighbours merge"),
    ];
    switched_off.into_iter().filter(|(is_off, _)| *is_off).for_each(|(_, text)| add(Obstacle::Switch, text.into()));
    found.sort_by_key(|difference| difference.obstacle);
    found
}
