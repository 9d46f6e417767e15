//! Matches the batches of two frames, and finds those that changed.

use std::{borrow::Cow, cmp::Reverse};

use rustc_hash::FxHashMap;

use super::{Change, MeshChange, MeshState};
use crate::{base::IdVec, draw::BucketId, report::Frame, scene::BatchId, visibility::Draw};

/// A name, how many objects before had it, a primitive, a LOD, and whether it holds mirrored instances.
type Key<'a> = (Cow<'a, str>, u32, u32, u8, bool);

struct Row<'a> {
    key: Key<'a>,
    states: [Option<MeshState>; 2],
    change: Option<Change>,
    /// The draws that are charged to it.
    charged: [u32; 2],
}

pub(super) fn changes(frames: [&Frame; 2]) -> Vec<MeshChange> {
    let (mut rows, mut places) = (Vec::new(), FxHashMap::default());
    let row_of = [0, 1].map(|side| {
        let mut row_of: IdVec<BatchId, usize> = IdVec::default();
        for (batch, key, state) in batches(frames[side]) {
            let place = *places.entry(key).or_insert_with_key(|key: &Key| {
                rows.push(Row { key: key.clone(), states: [None; 2], change: None, charged: [0; 2] });
                rows.len() - 1
            });
            rows[place].states[side] = Some(state);
            *row_of.entry(batch) = place;
        }
        row_of
    });
    let rows_of = |side: usize, list, draw: &Draw| {
        let objects = crate::visibility::DrawList::objects(list, draw).iter();
        Vec::from_iter(objects.map(|object| row_of[side][frames[side].batch_of(list, draw, *object)]))
    };
    let draws = |side: usize| {
        let lists = frames[side].views.iter().flat_map(|view| &view.lists);
        lists.flat_map(move |list| list.draws.iter().map(move |draw| (side, rows_of(side, list, draw))))
    };
    for (side, members) in draws(0).chain(draws(1)) {
        members.iter().for_each(|row| rows[*row].states[side].iter_mut().for_each(|state| state.draws += 1));
    }
    judge(&mut rows);
    // A merged draw is charged to a mesh that stayed, so that the one which left its bucket shows the added draw.
    for (side, members) in draws(0).chain(draws(1)) {
        if let Some(owner) = members.into_iter().min_by_key(|row| (rows[*row].change.is_some(), *row)) {
            rows[owner].charged[side] += 1;
        }
    }
    let changed = |Row { key: (name, _, primitive, lod, _), states: [old, new], change, charged }| {
        let added_draws = i64::from(charged[1]) - i64::from(charged[0]);
        let change = change.or((added_draws != 0).then_some(Change::Draws))?;
        Some(MeshChange { name: Cow::into_owned(name), primitive, lod, change, added_draws, old, new })
    };
    let mut changes = Vec::from_iter(rows.into_iter().filter_map(changed));
    changes.sort_by_key(|mesh| Reverse(mesh.added_draws));
    changes
}

fn batches(frame: &Frame) -> impl Iterator<Item = (BatchId, Key<'_>, MeshState)> {
    let (tables, mut namesakes) = (&*frame.tables, FxHashMap::<Cow<str>, u32>::default());
    tables.objects.iter().flat_map(move |(id, object)| {
        let name = tables.object_name(id);
        let before = *namesakes.entry(name.clone()).and_modify(|count| *count += 1).or_default();
        object.batch_ids().map(move |id| {
            let batch = &tables.batches[id];
            let pass = batch.passes.color_pass();
            let state = MeshState {
                node: object.proxy.node,
                path: batch.reasons.in_pass(pass).path(),
                bucket: batch.bucket(pass),
                bucket_members: batch.bucket(pass).map_or(0, |bucket| tables.buckets[bucket].members),
                draws: 0,
            };
            (id, (name.clone(), before, batch.mesh.primitive, batch.mesh.lod, batch.mesh.mirrored_instances), state)
        })
    })
}

fn judge(rows: &mut [Row]) {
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
    for row in rows {
        row.change = match row.states {
            [None, _] => Some(Change::Added),
            [_, None] => Some(Change::Removed),
            [Some(old), Some(new)] if old.path != new.path => Some(Change::Path),
            _ if buckets(row).is_some_and(|[old, new]| heirs[old] != Some(new)) => Some(Change::Bucket),
            [Some(old), Some(new)] => (old.draws != new.draws).then_some(Change::Draws),
        };
    }
}
