//! Sends a packed list's opaque draws nearest first, so that the depth test spares the pixels that they hide.
//!
//! A pipeline's draws stay together and masked ones stay last, so no more state is set than the list's order needs.

use std::ops::Range;

use glam::{DVec3, Vec3A};
use wgpu::util::DrawIndexedIndirectArgs;

use super::{Call, ListCalls};
use crate::{
    base::{Aabb, fetch},
    draw::{PipelineFlags, StateChanges},
    scene::SpatialTree,
    visibility::DrawList,
    world::ObjectId,
};

/// A draw's instances go roughly near to far, so its nearest is among the first few. A list measures about this many
/// objects: the more draws it has, the farther apart are each one's instances, and the likelier is its first the nearest.
const OBJECTS_MEASURED: usize = 1024;
/// The share of its radius by which an object counts as farther. A floor is near, but lies behind what stands on it.
const SIZE_WEIGHT: f32 = 0.25;

/// Room that is kept between frames.
#[derive(Debug, Default)]
pub struct NearestFirst {
    /// Objects, each with the index of its draw.
    measured: Vec<(ObjectId, u32)>,
    /// By draw.
    distances: Vec<u32>,
    /// A draw's distance in the high half, and its index in the low.
    keys: Vec<u64>,
    groups: Vec<Group>,
    arguments: Vec<DrawIndexedIndirectArgs>,
}

/// All of a pipeline's draws that can be one call.
#[derive(Debug)]
struct Group {
    call: Call,
    keys: Range<usize>,
    /// The least key of all the pipeline's groups.
    pipeline_key: u64,
}

/// Distances are not negative, so their bits are in the same order.
#[inline]
fn distance_bits(bounds: &Aabb, eye: DVec3) -> u32 {
    let (low, high) = ((bounds.min - eye).as_vec3a(), (eye - bounds.max).as_vec3a());
    (low.max(high).max(Vec3A::ZERO).length() + (low + high).length() * (SIZE_WEIGHT / 2.0)).to_bits()
}

impl NearestFirst {
    /// `list` is what was packed from `source`.
    pub fn reorder(&mut self, list: &mut ListCalls, source: &DrawList, tree: &SpatialTree, eye: DVec3) {
        self.measure(source, tree, eye);
        self.group(&mut list.calls);
        self.groups.sort_unstable_by_key(|group| {
            (group.call.pipeline.flags.contains(PipelineFlags::MASKED), group.pipeline_key, self.keys[group.keys.start])
        });

        std::mem::swap(&mut self.arguments, &mut list.arguments);
        list.arguments.clear();
        list.order.clear();
        list.calls.clear();
        for Group { call, keys, .. } in self.groups.drain(..) {
            let start = list.order.len() as u32;
            list.order.extend(self.keys[keys].iter().map(|key| *key as u32));
            let changes = list.calls.last().map_or(StateChanges::all(), |before| changes_between(before, &call));
            list.calls.push(Call { changes, draws: start..list.order.len() as u32, ..call });
        }
        list.arguments.extend(list.order.iter().map(|draw| self.arguments[*draw as usize]));
    }

    fn measure(&mut self, list: &DrawList, tree: &SpatialTree, eye: DVec3) {
        let each = OBJECTS_MEASURED.div_ceil(list.draws.len().max(1));
        self.measured.clear();
        for (draw, index) in list.draws.iter().zip(0..) {
            self.measured.extend(list.objects(draw).iter().take(each).map(|object| (*object, index)));
        }
        fetch(self.measured.iter().map(|(object, _)| std::slice::from_ref(&tree.entry(*object).bounds)));
        self.distances.clear();
        self.distances.resize(list.draws.len(), u32::MAX);
        for (object, draw) in &self.measured {
            let nearest = &mut self.distances[*draw as usize];
            *nearest = distance_bits(&tree.entry(*object).bounds, eye).min(*nearest);
        }
    }

    fn group(&mut self, calls: &mut [Call]) {
        self.keys.clear();
        let bindings = |call: &Call| (call.textures, call.vertex_page, call.index_page);
        for of_pipeline in calls.chunk_by_mut(|a, b| a.pipeline == b.pipeline) {
            of_pipeline.sort_unstable_by_key(bindings);
            let (first_group, mut pipeline_key) = (self.groups.len(), u64::MAX);
            for equal in of_pipeline.chunk_by(|a, b| bindings(a) == bindings(b)) {
                let start = self.keys.len();
                for call in equal {
                    self.keys.extend(
                        call.draws.clone().map(|draw| u64::from(self.distances[draw as usize]) << 32 | u64::from(draw)),
                    );
                }
                self.keys[start..].sort_unstable();
                pipeline_key = pipeline_key.min(self.keys[start]);
                self.groups.push(Group { call: equal[0].clone(), keys: start..self.keys.len(), pipeline_key });
            }
            self.groups[first_group..].iter_mut().for_each(|group| group.pipeline_key = pipeline_key);
        }
    }
}

fn changes_between(before: &Call, call: &Call) -> StateChanges {
    let streams = |call: &Call| (call.vertex_page, call.pipeline.attributes);
    let mut changes = StateChanges::empty();
    changes.set(StateChanges::PIPELINE, before.pipeline != call.pipeline);
    changes.set(StateChanges::VERTEX_STREAMS, streams(before) != streams(call));
    changes.set(StateChanges::INDEX_BUFFER, before.index_page != call.index_page);
    changes
}
