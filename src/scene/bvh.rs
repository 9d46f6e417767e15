//! A balanced tree of boxes over numbered leaves.

use glam::Vec3A;

use super::{Cutting, Planes};

/// A box in a tree's own space. The empty one has `min` above `max`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Box32 {
    pub min: Vec3A,
    pub max: Vec3A,
}

impl Box32 {
    pub const EMPTY: Self = Self { min: Vec3A::INFINITY, max: Vec3A::NEG_INFINITY };

    /// Rounds outwards, by enough to cover the rounding of a plane test as well.
    #[inline]
    pub fn around(center: glam::DVec3, half_size: glam::DVec3) -> Self {
        const LIMIT: Vec3A = Vec3A::splat(1e18);
        let (center, half_size) = (center.as_vec3a().clamp(-LIMIT, LIMIT), half_size.as_vec3a().min(LIMIT));
        let half_size = half_size + (center.abs() + half_size).max_element() * 1e-6;
        Self { min: center - half_size, max: center + half_size }
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.min.x > self.max.x
    }

    #[inline]
    pub fn center(&self) -> Vec3A {
        (self.min + self.max) * 0.5
    }

    #[inline]
    pub fn half_size(&self) -> Vec3A {
        (self.max - self.min) * 0.5
    }

    /// The sum of its sides: a measure of size that holds for flat boxes too.
    pub fn girth(&self) -> f64 {
        if self.is_empty() { 0.0 } else { (self.max - self.min).element_sum().into() }
    }

    pub fn as_aabb(&self) -> crate::base::Aabb {
        crate::base::Aabb { min: self.min.as_dvec3(), max: self.max.as_dvec3() }
    }
}

/// Something to put in a leaf: where it is, and the caller's number for it.
pub type Item = ([f32; 3], u32);

/// Orders `items` so that each run of `leaf_size` is a compact leaf of the tree that [`Bvh::new`] makes.
pub fn arrange(items: &mut [Item], leaf_size: usize) {
    let leaves = items.len().div_ceil(leaf_size);
    if leaves <= 1 {
        return;
    }
    let sampled = items.iter().step_by(items.len().div_ceil(256)).map(|(at, _)| Vec3A::from(*at));
    let spread = sampled.fold(Box32::EMPTY, |bounds, at| bounds.union(Box32 { min: at, max: at }));
    let (axis, middle) = (spread.half_size().max_position(), leaves / 2 * leaf_size);
    items.select_nth_unstable_by(middle, |a, b| a.0[axis].total_cmp(&b.0[axis]));
    let (left, right) = items.split_at_mut(middle);
    if left.len() > 16_384 {
        rayon::join(|| arrange(left, leaf_size), || arrange(right, leaf_size));
    } else {
        arrange(left, leaf_size);
        arrange(right, leaf_size);
    }
}

/// The nodes lie depth first, so a node's place follows from the leaves that it spans.
#[derive(Debug)]
pub struct Bvh {
    nodes: Vec<Box32>,
}

#[derive(Clone, Copy)]
struct Node {
    index: usize,
    first_leaf: usize,
    leaves: usize,
}

impl Node {
    #[inline]
    fn children(self) -> [Self; 2] {
        let left = self.leaves / 2;
        let right =
            Self { index: self.index + 2 * left, first_leaf: self.first_leaf + left, leaves: self.leaves - left };
        [Self { index: self.index + 1, first_leaf: self.first_leaf, leaves: left }, right]
    }
}

impl Bvh {
    /// `leaves` is at least one.
    pub fn new(leaves: usize, mut bounds_of: impl FnMut(usize) -> Box32) -> Self {
        let mut bvh = Self { nodes: vec![Box32::EMPTY; 2 * leaves - 1] };
        bvh.refit(&Vec::from_iter(0..leaves), &mut |leaf, _| bounds_of(leaf));
        bvh
    }

    fn root(&self) -> Node {
        Node { index: 0, first_leaf: 0, leaves: self.nodes.len().div_ceil(2) }
    }

    pub fn bounds(&self) -> Box32 {
        self.nodes[0]
    }

    /// Gives new bounds to the sorted `leaves`, and to all above them. `bounds_of` also gets a leaf's old bounds.
    pub fn refit(&mut self, leaves: &[usize], bounds_of: &mut impl FnMut(usize, Box32) -> Box32) {
        self.refit_below(self.root(), leaves, bounds_of);
    }

    fn refit_below(
        &mut self,
        node: Node,
        leaves: &[usize],
        bounds_of: &mut impl FnMut(usize, Box32) -> Box32,
    ) -> Box32 {
        if !leaves.is_empty() {
            self.nodes[node.index] = if node.leaves == 1 {
                bounds_of(node.first_leaf, self.nodes[node.index])
            } else {
                let [left, right] = node.children();
                let (on_left, on_right) = leaves.split_at(leaves.partition_point(|leaf| *leaf < right.first_leaf));
                self.refit_below(left, on_left, bounds_of).union(self.refit_below(right, on_right, bounds_of))
            };
        }
        self.nodes[node.index]
    }

    /// Visits the leaves that `planes` do not shut out, roughly nearest to `eye` first.
    /// Nothing below a node that is wholly inside is tested.
    pub fn visit(&self, planes: &Planes, eye: Vec3A, visit: &mut impl FnMut(usize, &Box32, Cutting)) {
        self.visit_below(self.root(), Cutting::UNKNOWN, planes, eye, visit);
    }

    fn visit_below(
        &self,
        node: Node,
        cutting: Cutting,
        planes: &Planes,
        eye: Vec3A,
        visit: &mut impl FnMut(usize, &Box32, Cutting),
    ) {
        let bounds = &self.nodes[node.index];
        let cutting = match cutting {
            _ if bounds.is_empty() => None,
            Cutting::NONE => Some(Cutting::NONE),
            _ => planes.test(bounds.center(), bounds.half_size()),
        };
        let Some(cutting) = cutting else { return };
        if node.leaves == 1 {
            return visit(node.first_leaf, bounds, cutting);
        }
        let [left, right] = node.children();
        let distance = |node: Node| self.nodes[node.index].center().distance_squared(eye);
        for child in if distance(right) < distance(left) { [right, left] } else { [left, right] } {
            self.visit_below(child, cutting, planes, eye, visit);
        }
    }

    /// The boxes of the top `levels` levels, each with its depth.
    pub fn top_boxes(&self, levels: u8) -> Vec<(u8, Box32)> {
        let (mut boxes, mut stack) = (Vec::new(), vec![(0, self.root())]);
        while let Some((depth, node)) = stack.pop() {
            boxes.extend(Some((depth, self.nodes[node.index])).filter(|(_, bounds)| !bounds.is_empty()));
            if node.leaves > 1 && depth + 1 < levels {
                stack.extend(node.children().map(|child| (depth + 1, child)));
            }
        }
        boxes
    }
}
