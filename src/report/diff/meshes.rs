//! Finds the batches that changed between two frames, and the draws that each added.

use std::cmp::Reverse;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{
    Change, MeshChange, MeshState,
    matching::{RowId, match_batches},
};
use crate::{
    base::IdVec,
    draw::BucketId,
    report::Frame,
    scene::{BatchId, Tables},
    visibility::DrawList,
};

/// One batch, in the old frame and in the new.
struct Row {
    batches: [Option<BatchId>; 2],
    states: [Option<MeshState>; 2],
    change: Option<Change>,
    /// The draws that are charged to it.
    charged: [u32; 2],
}

/// The rows of a list's visible commands, draw after draw.
struct Drawn<'a> {
    side: usize,
    list: &'a DrawList,
    rows: Vec<RowId>,
}

impl Drawn<'_> {
    fn by_draw(&self) -> impl Iterator<Item = &[RowId]> {
        let mut rest = &self.rows[..];
        self.list.draws.iter().filter_map(move |draw| rest.split_off(..self.list.objects(draw).len()))
    }
}

pub(super) fn changes(frames: [&Frame; 2]) -> Vec<MeshChange> {
    let tables = frames.map(|frame| &*frame.tables);
    let (pairs, row_of) = match_batches(tables);
    let row = |&batches: &[Option<BatchId>; 2]| {
        let states = [0, 1].map(|side| batches[side].map(|batch| state_of(tables[side], batch)));
        Row { batches, states, change: None, charged: [0; 2] }
    };
    let mut rows: IdVec<RowId, Row> = pairs.iter().map(row).collect();

    let lists_of = |side: usize| frames[side].views.iter().flat_map(|view| &view.lists).map(move |list| (side, list));
    let lists = Vec::from_iter(lists_of(0).chain(lists_of(1)));
    let drawn = |(side, list): (usize, _)| Drawn { side, list, rows: rows_drawn(frames[side], list, &row_of[side]) };
    let lists: Vec<Drawn> = lists.into_par_iter().map(drawn).collect();
    for list in &lists {
        list.rows.iter().for_each(|row| rows[*row].states[list.side].iter_mut().for_each(|state| state.draws += 1));
    }
    judge(&mut rows);
    // A merged draw is charged to a mesh that stayed, so that the one which left its bucket shows the added draw.
    let has_changed: IdVec<RowId, bool> = rows.iter().map(|row| row.change.is_some()).collect();
    for list in &lists {
        let owners = list.by_draw().filter_map(|members| members.iter().min_by_key(|row| (has_changed[**row], **row)));
        owners.for_each(|owner| rows[*owner].charged[list.side] += 1);
    }

    let changed = |&Row { batches, states: [old, new], change, charged }: &Row| {
        let added_draws = i64::from(charged[1]) - i64::from(charged[0]);
        let change = change.or((added_draws != 0).then_some(Change::Draws))?;
        let (tables, batch) = (0..2).find_map(|side| Some((tables[side], &tables[side].batches[batches[side]?])))?;
        let (name, mesh) = (tables.object_name(batch.object).into(), &batch.mesh);
        Some(MeshChange { name, primitive: mesh.primitive, lod: mesh.lod, change, added_draws, old, new })
    };
    let mut changes = Vec::from_iter(rows.iter().filter_map(changed));
    changes.sort_by_key(|mesh| Reverse(mesh.added_draws));
    changes
}

/// With its draws still to be counted.
fn state_of(tables: &Tables, batch: BatchId) -> MeshState {
    let batch = &tables.batches[batch];
    let pass = batch.passes.color_pass();
    MeshState {
        node: tables.objects[batch.object].proxy.node,
        path: batch.reasons.in_pass(pass).path(),
        bucket: batch.bucket(pass),
        bucket_members: batch.bucket(pass).map_or(0, |bucket| tables.buckets[bucket].members),
        draws: 0,
    }
}

fn rows_drawn(frame: &Frame, list: &DrawList, row_of: &IdVec<BatchId, RowId>) -> Vec<RowId> {
    let objects = list.draws.iter().flat_map(|draw| list.objects(draw).iter().map(move |object| (draw, *object)));
    objects.map(|(draw, object)| row_of[frame.batch_of(list, draw, object)]).collect()
}

fn judge(rows: &mut IdVec<RowId, Row>) {
    let buckets = |row: &Row| Some([row.states[0]?.bucket?, row.states[1]?.bucket?]);
    let mut moves: FxHashMap<[BucketId; 2], u32> = FxHashMap::default();
    rows.iter().filter_map(buckets).for_each(|pair| *moves.entry(pair).or_default() += 1);
    // An old bucket lives on as the new one that has most of its members.
    let mut moves = Vec::from_iter(moves);
    moves.sort_unstable_by_key(|(pair, members)| (Reverse(*members), *pair));
    let (mut heirs, mut is_heir) = (IdVec::<BucketId, Option<BucketId>>::default(), IdVec::<BucketId, bool>::default());
    for ([old, new], _) in moves {
        if heirs.entry(old).is_none() && !std::mem::replace(is_heir.entry(new), true) {
            heirs[old] = Some(new);
        }
    }
    for row in rows.iter_mut() {
        row.change = match row.states {
            [None, _] => Some(Change::Added),
            [_, None] => Some(Change::Removed),
            [Some(old), Some(new)] if old.path != new.path => Some(Change::Path),
            _ if buckets(row).is_some_and(|[old, new]| heirs[old] != Some(new)) => Some(Change::Bucket),
            [Some(old), Some(new)] => (old.draws != new.draws).then_some(Change::Draws),
        };
    }
}
