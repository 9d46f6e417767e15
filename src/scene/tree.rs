//! The spatial tree over all objects.
//!
//! It is a few groves, each built in bulk from the objects of one frame's additions, so a level costs what it holds.
//! An object that moves goes to a grove of movers, which is refitted, and built again once it has grown loose.

use glam::DVec3;

use super::{
    Frustum,
    grove::{Grove, LEAF_SLOTS, VisibleLeaf},
};
use crate::{
    base::{Aabb, IdVec},
    draw::{BucketId, Pass},
    world::ObjectId,
};

/// Beyond this many groves, the smallest are joined.
const MAX_GROVES: usize = 12;

/// What a leaf keeps of an object. For a plain one, of a single cached batch, list building needs no more.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ticket {
    pub object: ObjectId,
    /// By pass, for those that can be cached.
    pub buckets: [BucketId; 3],
}

impl Ticket {
    pub(super) const VACANT: Self = Self { object: ObjectId(u32::MAX), buckets: [BucketId::NONE; 3] };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Place {
    Nowhere,
    Waiting,
    Slot { grove: u8, slot: u32 },
}

#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub bounds: Aabb,
    pub ticket: Ticket,
    pub is_plain: bool,
    pub hidden: bool,
    has_moved: bool,
    place: Place,
}

impl Default for Entry {
    fn default() -> Self {
        Self {
            bounds: Aabb::EMPTY,
            ticket: Ticket::VACANT,
            is_plain: false,
            hidden: false,
            has_moved: false,
            place: Place::Nowhere,
        }
    }
}

#[derive(Debug, Default)]
pub struct SpatialTree {
    entries: IdVec<ObjectId, Entry>,
    groves: Vec<Option<Grove>>,
    /// Objects for the next grove. Any that has left since is passed over.
    waiting: Vec<ObjectId>,
    is_dirty: bool,
}

impl SpatialTree {
    #[inline]
    pub fn entry(&self, object: ObjectId) -> &Entry {
        &self.entries[object]
    }

    #[inline]
    pub(super) fn insert(&mut self, object: ObjectId, bounds: Aabb) {
        let ticket = Ticket { object, ..Ticket::VACANT };
        *self.entries.entry(object) = Entry { bounds, ticket, place: Place::Waiting, ..Entry::default() };
        self.waiting.push(object);
        self.is_dirty = true;
    }

    pub(super) fn remove(&mut self, object: ObjectId) {
        if let Place::Slot { grove, slot } = std::mem::replace(&mut self.entries[object].place, Place::Nowhere) {
            self.grove_mut(grove).vacate(slot as usize);
        }
        self.is_dirty = true;
    }

    #[inline]
    pub(super) fn set_bounds(&mut self, object: ObjectId, bounds: Aabb) {
        let entry = &mut self.entries[object];
        if matches!(entry.place, Place::Slot { .. }) && !std::mem::replace(&mut entry.has_moved, true) {
            self.remove(object);
            self.entries[object].place = Place::Waiting;
            self.waiting.push(object);
        }
        let entry = &mut self.entries[object];
        entry.bounds = bounds;
        if let Place::Slot { grove, slot } = entry.place {
            self.groves[usize::from(grove)]
                .as_mut()
                .expect("the grove holds an object")
                .write_bounds(slot as usize, entry);
        }
        self.is_dirty = true;
    }

    #[inline]
    pub(super) fn update(&mut self, object: ObjectId, change: impl FnOnce(&mut Entry)) {
        let entry = &mut self.entries[object];
        change(entry);
        if let Place::Slot { grove, slot } = entry.place {
            self.groves[usize::from(grove)].as_mut().expect("the grove holds an object").write(slot as usize, entry);
        }
        self.is_dirty = true;
    }

    fn grove_mut(&mut self, grove: u8) -> &mut Grove {
        self.groves[usize::from(grove)].as_mut().expect("the grove holds an object")
    }

    /// Makes the tree ready for culling after changes.
    pub(super) fn settle(&mut self) {
        if !std::mem::take(&mut self.is_dirty) {
            return;
        }
        let mut homeless = std::mem::take(&mut self.waiting);
        homeless.retain(|object| {
            let place = &mut self.entries[*object].place;
            *place == Place::Waiting && std::mem::replace(place, Place::Nowhere) == Place::Waiting
        });
        for slot in &mut self.groves {
            slot.iter_mut().for_each(Grove::refit);
            homeless.extend(slot.take_if(|grove| grove.is_worn()).iter().flat_map(Grove::members));
        }
        if self.groves.iter().flatten().count() >= MAX_GROVES {
            for _ in 0..MAX_GROVES / 2 {
                let smallest =
                    self.groves.iter_mut().min_by_key(|slot| slot.as_ref().map_or(usize::MAX, |grove| grove.objects));
                homeless.extend(smallest.and_then(Option::take).iter().flat_map(Grove::members));
            }
        }
        let (movers, still): (Vec<_>, Vec<_>) = homeless.iter().partition(|object| self.entries[**object].has_moved);
        self.plant(&still);
        self.plant(&movers);
    }

    fn plant(&mut self, objects: &[ObjectId]) {
        if objects.is_empty() {
            return;
        }
        let (grove, order) = Grove::new(objects, &self.entries);
        let index = self.groves.iter().position(Option::is_none).unwrap_or(self.groves.len());
        self.groves.resize_with(self.groves.len().max(index + 1), || None);
        self.groves[index] = Some(grove);
        for (slot, object) in order.into_iter().enumerate() {
            self.entries[object].place = Place::Slot { grove: index as u8, slot: slot as u32 };
        }
    }

    /// Appends the leaves with objects inside `frustum`, roughly nearest to `eye` first.
    pub fn cull(&self, frustum: &Frustum, eye: DVec3, visible: &mut Vec<VisibleLeaf>) {
        for (index, grove) in self.groves.iter().enumerate() {
            grove.iter().for_each(|grove| grove.cull(index as u32, frustum, eye, visible));
        }
    }

    #[inline]
    fn grove_of(&self, leaf: &VisibleLeaf) -> &Grove {
        self.groves[leaf.grove as usize].as_ref().expect("the leaf is from this frame")
    }

    /// By slot.
    #[inline]
    pub fn objects(&self, leaf: &VisibleLeaf) -> &[ObjectId; LEAF_SLOTS] {
        &self.grove_of(leaf).ids[leaf.leaf as usize]
    }

    /// By slot, for a pass that can be cached.
    #[inline]
    pub fn buckets(&self, leaf: &VisibleLeaf, pass: Pass) -> &[BucketId; LEAF_SLOTS] {
        &self.grove_of(leaf).buckets[pass as usize][leaf.leaf as usize]
    }

    /// Whether culling found an object.
    pub fn is_among(&self, object: ObjectId, visible: &[VisibleLeaf]) -> bool {
        let Place::Slot { grove, slot } = self.entries[object].place else { return false };
        let (leaf, lane) = (slot / LEAF_SLOTS as u32, slot % LEAF_SLOTS as u32);
        visible
            .iter()
            .any(|seen| (seen.grove, seen.leaf) == (grove.into(), leaf) && (seen.plain | seen.others) >> lane & 1 == 1)
    }

    /// Around all that is not hidden.
    pub fn bounds(&self) -> Aabb {
        self.groves.iter().flatten().map(Grove::bounds).collect()
    }

    /// The boxes of the top `levels` levels, each with its depth.
    pub fn top_boxes(&self, levels: u8) -> Vec<(u8, Aabb)> {
        self.groves.iter().flatten().flat_map(|grove| grove.top_boxes(levels)).collect()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::{
        config::{Camera, Lens},
        scene::set_bits,
    };

    #[test]
    fn culling_matches_a_plain_test_of_every_object_after_random_changes() {
        let mut random = fastrand::Rng::with_seed(1);
        let (mut tree, mut plain) = (SpatialTree::default(), BTreeMap::new());
        let mut seen = 0;
        for round in 0..200 {
            for _ in 0..if round % 50 == 0 { 2000 } else { random.usize(..40) } {
                let object = ObjectId(random.u32(..3000));
                let place = DVec3::from_array([(); 3].map(|()| f64::from(random.i32(-100..100)) + 0.37));
                let bounds = Aabb::around(place, DVec3::splat(f64::from(random.u8(1..4))));
                match (plain.insert(object, bounds), random.u8(..3)) {
                    (None, _) => tree.insert(object, bounds),
                    (Some(_), 0) => drop((plain.remove(&object), tree.remove(object))),
                    (Some(_), _) => tree.set_bounds(object, bounds),
                }
            }
            tree.settle();
            let rotation = glam::DQuat::from_rotation_y(f64::from(round));
            let camera = Camera { position: DVec3::ZERO, rotation, lens: Lens::default(), near: 0.1, far: 90.0 };
            let (frustum, mut leaves) = (Frustum::of_camera(&camera, 1.5), Vec::new());
            tree.cull(&frustum, DVec3::ZERO, &mut leaves);
            let objects =
                |leaf: &VisibleLeaf| Vec::from_iter(set_bits(leaf.others).map(|slot| tree.objects(leaf)[slot]));
            let mut found = Vec::from_iter(leaves.iter().flat_map(objects));
            found.sort();
            let within = |slack: f64| {
                let touches =
                    |bounds: &Aabb| frustum.touches(&Aabb::around(bounds.center(), bounds.half_size() + slack));
                Vec::from_iter(plain.iter().filter(|(_, bounds)| touches(bounds)).map(|(object, _)| *object))
            };
            // Bounds are rounded outwards to 32 bits, by under a millimetre here.
            let (surely, at_most) = (within(0.0), within(1e-3));
            assert!(
                surely.iter().all(|object| found.contains(object))
                    && found.iter().all(|object| at_most.contains(object))
            );
            assert!(found.is_sorted_by(|a, b| a < b) && tree.groves.len() <= MAX_GROVES + 1);
            seen += found.len();
        }
        assert!(seen > 5000);
    }
}
