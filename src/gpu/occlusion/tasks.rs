//! Cuts a list's draws into the tasks that the culling shader takes.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use wgpu::util::DrawIndexedIndirectArgs;

use crate::{
    draw::{PipelineId, VertexFactory},
    gpu::submit::{ListCalls, RECORD_SHIFT},
    import::Topology,
    scene::{Tables, WORDS_PER_INSTANCE},
    visibility::DrawList,
};

/// See `shaders/pass/occlusion.wgsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Task {
    pub center: Vec3,
    pub first: u32,
    pub half_size: Vec3,
    pub count: u32,
    pub arguments: u32,
    pub draw_first: u32,
    pub triangles: u32,
    /// Added to a word of the stream, it gives that instance's bit.
    pub first_bit: u32,
    /// For instances of one object: that object, and the address of their transforms.
    pub object: u32,
    pub instances: u32,
    padding: [u32; 2],
}

impl Task {
    /// In `object`, where the stream holds an object id for each instance.
    const MANY_OBJECTS: u32 = u32::MAX;
}

const _: () = assert!(size_of::<Task>() == 64);

pub fn can_be_culled(pipeline: &PipelineId) -> bool {
    matches!(pipeline.factory, VertexFactory::Local | VertexFactory::Instanced)
        && pipeline.topology == Topology::Triangles
}

/// Objects have the first bits. An instance's bit follows from its address in the scene's data.
pub fn bit_count(tables: &Tables, data_words: u64) -> u64 {
    tables.objects.id_limit() as u64 + data_words / u64::from(WORDS_PER_INSTANCE)
}

/// Appends a list's tasks, and its arguments for the early phase: those that are culled start with no instances.
pub fn append(
    list: &DrawList,
    calls: &ListCalls,
    tables: &Tables,
    tasks: &mut Vec<Task>,
    arguments: &mut Vec<DrawIndexedIndirectArgs>,
) {
    let first_argument = arguments.len() as u32;
    arguments.extend_from_slice(&calls.arguments);
    for call in calls.calls.iter().filter(|call| can_be_culled(&call.pipeline)) {
        for sent in call.draws.clone() {
            let index = calls.order[sent as usize] as usize;
            let (draw, geometry) = (&list.draws[index], &tables.geometries[calls.geometries[index]]);
            let early = &mut arguments[(first_argument + sent) as usize];
            early.instance_count = 0;
            let mut task = Task {
                center: geometry.center,
                half_size: geometry.half_size,
                arguments: first_argument + sent,
                draw_first: calls.first_word + draw.first,
                triangles: early.index_count / 3,
                object: Task::MANY_OBJECTS,
                ..Task::zeroed()
            };
            if let (VertexFactory::Instanced, Some(object)) = (call.pipeline.factory, draw.object) {
                (task.object, task.instances) = (object.0, list.command(draw, &tables.buckets).factory_words[0]);
                task.first_bit = bit_count(tables, task.instances.into()) as u32;
            }
            for start in (0..draw.instances).step_by(1 << RECORD_SHIFT) {
                tasks.push(Task {
                    first: task.draw_first + start,
                    count: (draw.instances - start).min(1 << RECORD_SHIFT),
                    ..task
                });
            }
        }
    }
}
