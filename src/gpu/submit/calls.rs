//! Packs a draw list into calls, and writes the records that its shaders read.

use std::{ops::Range, time::Duration};

use bytemuck::{Pod, Zeroable};
use wgpu::util::DrawIndexedIndirectArgs;

use crate::{
    draw::{Buckets, GeometryId, IndexPageId, PipelineId, Slots, StateChanges, VertexPageId},
    gpu::store::{PICKED_LAYERS, TextureGroupId, Textures},
    report::palette::Painter,
    visibility::DrawList,
};

/// An instance index holds the number of its draw's record above this many bits. A draw with more instances than
/// they count runs on into further records. This is how one multi-draw can span many materials and objects.
pub const RECORD_SHIFT: u32 = 8;
pub const MOST_RECORDS: u32 = 1 << (u32::BITS - RECORD_SHIFT);

/// See `shaders/common/scene.wgsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct DrawRecord {
    pub first: u32,
    pub material: u32,
    pub object: u32,
    pub look: u32,
    pub layers: [u8; PICKED_LAYERS],
    pub factory: [u32; 4],
}

const _: () = assert!(size_of::<DrawRecord>() == 36);

/// Consecutive draws that need no state to be set between them.
#[derive(Clone, Debug)]
pub struct Call {
    pub pipeline: PipelineId,
    /// `None` where the pipeline samples none.
    pub textures: Option<TextureGroupId>,
    pub vertex_page: VertexPageId,
    pub index_page: IndexPageId,
    /// What the state filter left to be set before them.
    pub changes: StateChanges,
    /// Indices into [`ListCalls::arguments`].
    pub draws: Range<u32>,
}

#[derive(Debug, Default)]
pub struct ListCalls {
    pub calls: Vec<Call>,
    /// One for each draw, in the order in which they are sent.
    pub arguments: Vec<DrawIndexedIndirectArgs>,
    /// For each of those, the index of its draw in the list.
    pub order: Vec<u32>,
    /// By the draw's index in the list.
    pub geometries: Vec<GeometryId>,
    pub records: Vec<DrawRecord>,
    /// Where its arguments, records and stream start in the frame's buffers.
    pub first_argument: u32,
    pub first_record: u32,
    pub first_word: u32,
    /// How long it last took to pack.
    pub time: Duration,
}

impl ListCalls {
    pub fn record_count(list: &DrawList) -> u32 {
        list.draws.iter().map(|draw| draw.instances.div_ceil(1 << RECORD_SHIFT)).sum()
    }

    /// About how long one thread takes to record it.
    pub fn recording_work(&self) -> Duration {
        Duration::from_nanos(300 * self.calls.len() as u64 + 10 * self.arguments.len() as u64)
    }

    /// The three `first_…` fields are set.
    pub fn pack(&mut self, list: &DrawList, buckets: &Buckets, textures: &Textures, painter: Option<&Painter>) {
        self.calls.clear();
        self.arguments.clear();
        self.records.clear();
        self.geometries.clear();
        self.order.clear();
        self.order.extend(0..list.draws.len() as u32);
        for (draw, index) in list.draws.iter().zip(0..) {
            let (command, geometry) = list.look_up(draw, buckets);
            self.geometries.push(geometry);
            let sampled = command.material.filter(|_| command.pipeline.slots != Slots::default());
            let place = sampled.map(|material| textures.place_of(material.textures));
            let textures = place.map(|place| place.group);
            // A material's factors and layers are read through its record, so only a bind group can end a call.
            match self
                .calls
                .last_mut()
                .filter(|call| (draw.changes - StateChanges::MATERIAL).is_empty() && call.textures == textures)
            {
                Some(call) => call.draws.end += 1,
                None => self.calls.push(Call {
                    pipeline: command.pipeline,
                    textures,
                    vertex_page: command.geometry.vertex_page,
                    index_page: command.geometry.index_page,
                    changes: draw.changes,
                    draws: index..index + 1,
                }),
            }
            self.arguments.push(DrawIndexedIndirectArgs {
                index_count: command.geometry.index_count,
                instance_count: draw.instances,
                first_index: command.geometry.first_index,
                base_vertex: command.geometry.base_vertex as i32,
                first_instance: (self.first_record + self.records.len() as u32) << RECORD_SHIFT,
            });
            let [r, g, b] = painter.map_or([0; 3], |painter| painter.color(list, draw).0);
            let mut record = DrawRecord {
                first: self.first_word + draw.first,
                material: command.material.map_or(0, |material| material.address.0),
                object: draw.object.map_or(0, |object| object.0),
                look: u32::from_le_bytes([r, g, b, command.fade as u8]),
                layers: place.map(|place| place.layers).unwrap_or_default(),
                factory: command.factory_words,
            };
            for _ in 0..draw.instances.div_ceil(1 << RECORD_SHIFT) {
                self.records.push(record);
                record.first += 1 << RECORD_SHIFT;
            }
        }
    }
}
