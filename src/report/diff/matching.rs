//! Pairs each batch of an old scene with its like in a new one.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::{
    base::{IdVec, define_id},
    scene::{BatchId, Tables},
    world::ObjectId,
};

define_id! {
    /// A batch of either scene, or one of each that match. The old scene's come first, in its order.
    RowId;
}

/// Each row's batch in either scene.
type Pairs = IdVec<RowId, [Option<BatchId>; 2]>;

/// With each scene's rows by batch.
pub(super) fn match_batches([old, new]: [&Tables; 2]) -> (Pairs, [IdVec<BatchId, RowId>; 2]) {
    let (mut pairs, mut old_rows, mut new_rows) = (Pairs::default(), IdVec::default(), IdVec::default());
    old.batch_ids().for_each(|batch| *old_rows.entry(batch) = pairs.push([Some(batch), None]));

    let part = |tables: &Tables, batch: BatchId| {
        let mesh = &tables.batches[batch].mesh;
        (mesh.primitive, mesh.lod, mesh.mirrored_instances)
    };
    let mut old_parts = Vec::new();
    for (before, object) in match_objects(old, new) {
        old_parts.clear();
        old_parts.extend(before.iter().flat_map(|id| old.objects[*id].batch_ids()).map(|id| (part(old, id), id)));
        old_parts.sort_unstable();
        for batch in new.objects[object].batch_ids() {
            let row = match old_parts.binary_search_by_key(&part(new, batch), |(part, _)| *part) {
                Ok(place) => old_rows[old_parts[place].1],
                Err(_) => pairs.push([None; 2]),
            };
            (pairs[row][1], *new_rows.entry(batch)) = (Some(batch), row);
        }
    }
    (pairs, [old_rows, new_rows])
}

/// Each object of `new`, after the one of `old` that has its name. Namesakes are matched in order.
fn match_objects<'a>(old: &'a Tables, new: &'a Tables) -> impl Iterator<Item = (Option<ObjectId>, ObjectId)> {
    let [old_ids, new_ids] = [old, new].map(|tables| Vec::from_iter(tables.objects.iter().map(|(id, _)| id)));
    // Most of a file keeps its order, and needs no table of names.
    let alike = old_ids.iter().zip(&new_ids).take_while(|(a, b)| old.object_name(**a) == new.object_name(**b)).count();
    let mut waiting: FxHashMap<Cow<str>, SmallVec<[ObjectId; 2]>> = FxHashMap::default();
    old_ids[alike..].iter().rev().for_each(|id| waiting.entry(old.object_name(*id)).or_default().push(*id));
    new_ids.into_iter().enumerate().map(move |(place, id)| {
        let by_name = || waiting.get_mut(&new.object_name(id))?.pop();
        (old_ids[..alike].get(place).copied().or_else(by_name), id)
    })
}
