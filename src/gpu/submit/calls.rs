//! Packs a draw list into calls, and writes the records that its shaders read. It needs no device.

use std::{ops::Range, time::Duration};

use bytemuck::{Pod, Zeroable};
use wgpu::util::DrawIndexedIndirectArgs;

use crate::{
    draw::{IndexPageId, PipelineId, Slots, StateChanges, TextureSetId, VertexPageId},
    report::palette::Painter,
    scene::Tables,
    visibility::DrawList,
};

/// An instance index holds the number of its draw's record above this many bits. A draw with more instances than
/// they count runs on into further records. This is how one multi-draw can span many materials and objects.
pub const RECORD_SHIFT: u32 = 8;

/// See `shaders/common/scene.wgsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct DrawRecord {
    pub first: u32,
    pub material: u32,
    pub object: u32,
    pub look: u32,
    pub factory: [u32; 4],
}

const _: () = assert!(size_of::<DrawRecord>() == 32);

/// Consecutive draws that need no state to be set between them.
#[derive(Clone, Debug)]
pub struct Call {
    pub pipeline: PipelineId,
    /// `None` where the pipeline samples none.
    pub textures: Option<TextureSetId>,
    pub vertex_page: VertexPageId,
    pub index_page: IndexPageId,
    /// What the state filter left to be set before them.
    pub changes: StateChanges,
    /// Indices into the list's draws and into [`ListCalls::arguments`].
    pub draws: Range<u32>,
}

#[derive(Debug, Default)]
pub struct ListCalls {
    pub calls: Vec<Call>,
    /// One for each draw.
    pub arguments: Vec<DrawIndexedIndirectArgs>,
    pub records: Vec<DrawRecord>,
    /// Where its arguments, records and stream start in the frame's buffers.
    pub first_argument: u32,
    pub first_record: u32,
    pub first_word: u32,
}

impl ListCalls {
    pub fn record_count(list: &DrawList) -> u32 {
        list.draws.iter().map(|draw| draw.instances.div_ceil(1 << RECORD_SHIFT)).sum()
    }

    /// About how long one thread takes to record it.
    pub fn recording_work(&self) -> Duration {
        Duration::from_nanos(300 * self.calls.len() as u64 + 30 * self.arguments.len() as u64)
    }

    /// The three `first_…` fields are set.
    pub fn pack(&mut self, list: &DrawList, tables: &Tables, painter: Option<&Painter>) {
        self.calls.clear();
        self.arguments.clear();
        self.records.clear();
        for (draw, index) in list.draws.iter().zip(0..) {
            let command = list.command(draw, &tables.buckets);
            let textures = command
                .material
                .filter(|_| command.pipeline.slots != Slots::default())
                .map(|material| material.textures);
            // A material's factors are read through its record, so only its textures can end a call.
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
                factory: command.factory_words,
            };
            for _ in 0..draw.instances.div_ceil(1 << RECORD_SHIFT) {
                self.records.push(record);
                record.first += 1 << RECORD_SHIFT;
            }
        }
    }
}
