//! One bulk-built part of the spatial tree, with its objects' bounds laid out for culling.

use glam::{DAffine3, DVec3, Vec3A, Vec4};

use super::{
    Cutting, Frustum, Planes,
    bvh::{self, Box32, Bvh},
    tree::{Entry, Ticket},
};
use crate::{
    base::{Aabb, IdVec, fetch},
    draw::BucketId,
    world::ObjectId,
};

/// Slots in a leaf: one bit each of a `u32`.
pub const LEAF_SLOTS: usize = 32;

/// Centres, then half sizes, by axis. A slot that shows nothing has a half size of minus infinity.
#[derive(Clone, Debug)]
#[repr(align(64))]
struct LeafBounds([[f32; LEAF_SLOTS]; 6]);

#[derive(Clone, Copy, Debug, Default)]
struct LeafMasks {
    /// The slots that hold an object that is not hidden.
    shown: u32,
    /// Of those, the ones whose ticket is all that list building needs.
    plain: u32,
}

/// The visible objects of one leaf.
#[derive(Clone, Copy, Debug)]
pub struct VisibleLeaf {
    pub grove: u32,
    pub leaf: u32,
    /// A bit for each slot whose ticket says all, and for each that needs its object looked up.
    pub plain: u32,
    pub others: u32,
    cutting: Cutting,
}

#[derive(Debug)]
pub(super) struct Grove {
    /// Bounds are relative to this, so that they stay precise far from the world's origin.
    origin: DVec3,
    bvh: Bvh,
    bounds: Vec<LeafBounds>,
    masks: Vec<LeafMasks>,
    /// The tickets by column, so that a pass reads only its own buckets.
    pub ids: Vec<[ObjectId; LEAF_SLOTS]>,
    pub buckets: [Vec<[BucketId; LEAF_SLOTS]>; 3],
    dirty_leaves: Vec<usize>,
    pub objects: usize,
    objects_when_built: usize,
    /// Summed over the leaves. It grows as movers drift apart.
    girth: f64,
    girth_when_built: f64,
}

impl Grove {
    /// Also returns the objects in the order of their slots. There is at least one.
    pub fn new(objects: &[ObjectId], entries: &IdVec<ObjectId, Entry>) -> (Self, Vec<ObjectId>) {
        let origin = entries[objects[objects.len() / 2]].bounds.center();
        let item = |object: &ObjectId| ((entries[*object].bounds.center() - origin).as_vec3().to_array(), object.0);
        let mut items = Vec::from_iter(objects.iter().map(item));
        bvh::arrange(&mut items, LEAF_SLOTS);
        let order = Vec::from_iter(items.into_iter().map(|(_, object)| ObjectId(object)));

        let leaves = order.len().div_ceil(LEAF_SLOTS);
        let mut grove = Self {
            origin,
            bvh: Bvh::new(leaves, |_| Box32::EMPTY),
            bounds: vec![LeafBounds::EMPTY; leaves],
            masks: vec![LeafMasks::default(); leaves],
            ids: vec![[Ticket::VACANT.object; LEAF_SLOTS]; leaves],
            buckets: Ticket::VACANT.buckets.map(|bucket| vec![[bucket; LEAF_SLOTS]; leaves]),
            dirty_leaves: Vec::new(),
            objects: order.len(),
            objects_when_built: order.len(),
            girth: 0.0,
            girth_when_built: 0.0,
        };
        order.iter().enumerate().for_each(|(slot, object)| grove.write(slot, &entries[*object]));
        grove.refit();
        grove.girth_when_built = grove.girth;
        (grove, order)
    }

    #[inline]
    pub fn write(&mut self, slot: usize, entry: &Entry) {
        self.set_ticket(slot, entry.ticket);
        self.mark(slot, !entry.hidden, entry.is_plain);
        self.write_bounds(slot, entry);
    }

    /// All that a move needs.
    #[inline]
    pub fn write_bounds(&mut self, slot: usize, entry: &Entry) {
        let around = || Box32::around(entry.bounds.center() - self.origin, entry.bounds.half_size());
        self.set_bounds(slot, (!entry.hidden).then(around));
    }

    pub fn vacate(&mut self, slot: usize) {
        self.set_ticket(slot, Ticket::VACANT);
        self.set_bounds(slot, None);
        self.objects -= 1;
        self.mark(slot, false, false);
    }

    #[inline]
    fn set_ticket(&mut self, slot: usize, ticket: Ticket) {
        let (leaf, lane) = (slot / LEAF_SLOTS, slot % LEAF_SLOTS);
        self.ids[leaf][lane] = ticket.object;
        self.buckets.iter_mut().zip(ticket.buckets).for_each(|(column, bucket)| column[leaf][lane] = bucket);
    }

    #[inline]
    fn mark(&mut self, slot: usize, shown: bool, plain: bool) {
        let (leaf, lane) = (slot / LEAF_SLOTS, slot % LEAF_SLOTS);
        let masks = &mut self.masks[leaf];
        masks.shown = masks.shown & !(1 << lane) | u32::from(shown) << lane;
        masks.plain = masks.plain & !(1 << lane) | u32::from(plain) << lane;
    }

    #[inline]
    fn set_bounds(&mut self, slot: usize, bounds: Option<Box32>) {
        let leaf = slot / LEAF_SLOTS;
        self.bounds[leaf].set(slot % LEAF_SLOTS, bounds);
        // Past this many, refitting every leaf is cheaper than sorting the list.
        if self.dirty_leaves.len() < self.masks.len() * 2 && self.dirty_leaves.last() != Some(&leaf) {
            self.dirty_leaves.push(leaf);
        }
    }

    pub fn refit(&mut self) {
        if self.dirty_leaves.len() >= self.masks.len() * 2 {
            self.dirty_leaves.clear();
            self.dirty_leaves.extend(0..self.masks.len());
        }
        self.dirty_leaves.sort_unstable();
        self.dirty_leaves.dedup();
        self.bvh.refit(&self.dirty_leaves, &mut |leaf, old| {
            let new = self.bounds[leaf].around();
            self.girth += new.girth() - old.girth();
            new
        });
        self.dirty_leaves.clear();
    }

    /// Whether building it again would make culling much cheaper, or free much memory.
    pub fn is_worn(&self) -> bool {
        self.objects * 2 < self.objects_when_built || (self.masks.len() > 1 && self.girth > self.girth_when_built * 2.0)
    }

    pub fn members(&self) -> impl Iterator<Item = ObjectId> {
        self.ids.iter().flatten().copied().filter(|object| *object != Ticket::VACANT.object)
    }

    fn in_world(&self, bounds: Box32) -> Aabb {
        let Aabb { min, max } = bounds.as_aabb();
        Aabb { min: min + self.origin, max: max + self.origin }
    }

    pub fn bounds(&self) -> Aabb {
        self.in_world(self.bvh.bounds())
    }

    pub fn top_boxes(&self, levels: u8) -> impl Iterator<Item = (u8, Aabb)> {
        self.bvh.top_boxes(levels).into_iter().map(|(depth, bounds)| (depth, self.in_world(bounds)))
    }

    pub fn cull(&self, grove: u32, frustum: &Frustum, eye: DVec3, visible: &mut Vec<VisibleLeaf>) {
        let planes = frustum.in_space(&DAffine3::from_translation(self.origin));
        let first = visible.len();
        self.bvh.visit(&planes, (eye - self.origin).as_vec3a(), &mut |leaf, _, cutting| {
            let LeafMasks { shown, plain } = self.masks[leaf];
            visible.push(VisibleLeaf {
                grove,
                leaf: leaf as u32,
                plain: shown & plain,
                others: shown & !plain,
                cutting,
            });
        });
        let is_cut = |leaf: &VisibleLeaf| leaf.cutting != Cutting::NONE;
        fetch(
            visible[first..]
                .iter()
                .filter(|leaf| is_cut(leaf))
                .map(|leaf| self.bounds[leaf.leaf as usize].0.as_flattened()),
        );
        for leaf in visible[first..].iter_mut().filter(|leaf| is_cut(leaf)) {
            let outside = self.bounds[leaf.leaf as usize].outside(&planes, leaf.cutting);
            (leaf.plain, leaf.others) = (leaf.plain & !outside, leaf.others & !outside);
        }
        visible.extract_if(first.., |leaf| leaf.plain | leaf.others == 0).for_each(drop);
    }
}

impl LeafBounds {
    const EMPTY: Self = {
        let (center, half_size) = ([0.0; LEAF_SLOTS], [f32::NEG_INFINITY; LEAF_SLOTS]);
        Self([center, center, center, half_size, half_size, half_size])
    };

    #[inline]
    fn set(&mut self, lane: usize, bounds: Option<Box32>) {
        let (center, half_size) =
            bounds.map_or((Vec3A::ZERO, Vec3A::NEG_INFINITY), |bounds| (bounds.center(), bounds.half_size()));
        for axis in 0..3 {
            (self.0[axis][lane], self.0[axis + 3][lane]) = (center[axis], half_size[axis]);
        }
    }

    /// Four slots of one column.
    #[inline]
    fn group(&self, column: usize, group: usize) -> Vec4 {
        Vec4::from_slice(&self.0[column][4 * group..])
    }

    #[inline]
    fn outside(&self, planes: &Planes, cutting: Cutting) -> u32 {
        let mut outside = 0;
        for plane in planes.cutting(cutting) {
            for group in 0..LEAF_SLOTS / 4 {
                let mut farthest = Vec4::splat(plane.w);
                for axis in 0..3 {
                    farthest += self.group(axis, group) * plane[axis] + self.group(axis + 3, group) * plane[axis].abs();
                }
                outside |= farthest.cmplt(Vec4::ZERO).bitmask() << (4 * group);
            }
        }
        outside
    }

    fn around(&self) -> Box32 {
        let mut bounds = Box32::EMPTY;
        for axis in 0..3 {
            let (mut low, mut high) = (Vec4::INFINITY, Vec4::NEG_INFINITY);
            for group in 0..LEAF_SLOTS / 4 {
                let (center, half_size) = (self.group(axis, group), self.group(axis + 3, group));
                (low, high) = (low.min(center - half_size), high.max(center + half_size));
            }
            (bounds.min[axis], bounds.max[axis]) = (low.min_element(), high.max_element());
        }
        bounds
    }
}

/// The positions of the bits that are set, lowest first.
#[inline]
pub fn set_bits(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize % 32);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}
