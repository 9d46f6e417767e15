//! What each frame writes afresh: view uniforms, lamps, draw records, streams and draw arguments.

use std::time::Duration;

use bytemuck::{Zeroable, bytes_of, cast_slice};
use wgpu::BufferUsages;

use super::{
    Device, GpuError, PictureRequest,
    light::{SkyLight, list_lamps},
    occlusion::Occlusion,
    overlays::PICK_SIDE,
    store::{GrowingBuffer, Textures},
    style::Style,
    submit::{ListCalls, MOST_RECORDS, NearestFirst},
    targets::first_shadow_layer,
    view_uniform::ViewUniform,
};
use crate::{
    base::{Workers, timed},
    config::{MAX_CASCADES, MAX_VIEWS},
    draw::Pass,
    report::{Frame, palette::Painter},
    scene::{Scene, Word},
    world::Lights,
};

/// A view has a uniform for its camera in this slot, and then one for each cascade.
pub(super) const fn view_slot(view: usize) -> u32 {
    (view * (1 + MAX_CASCADES)) as u32
}

/// The view uniform that picking draws with.
pub(super) const PICK_SLOT: u32 = view_slot(MAX_VIEWS);
/// How a frame's lists become calls.
pub(super) struct Packing<'a> {
    pub scene: &'a Scene,
    pub textures: &'a Textures,
    pub painter: Option<Painter<'a>>,
    pub multi_draw: bool,
    /// The pass whose draws are sent nearest first, and not in their list's order.
    pub nearest_first: Option<Pass>,
}

#[derive(Debug)]
pub(super) struct FrameBuffers {
    /// By view and list.
    pub calls: Vec<Vec<ListCalls>>,
    /// The view uniforms, and after them the tone mapping's.
    pub uniforms: wgpu::Buffer,
    pub lamps: GrowingBuffer,
    pub records: GrowingBuffer,
    pub stream: GrowingBuffer,
    pub arguments: GrowingBuffer,
    sorters: Vec<NearestFirst>,
    uniform_bytes: Vec<u8>,
    lamp_words: Vec<Word>,
}

impl FrameBuffers {
    pub const FINISH_OFFSET: u32 = (PICK_SLOT + 1) * ViewUniform::STRIDE;

    pub fn new(gpu: &Device) -> Self {
        let size = Self::FINISH_OFFSET + ViewUniform::STRIDE;
        Self {
            calls: Vec::new(),
            uniforms: gpu.buffer("uniforms", size.into(), BufferUsages::UNIFORM | BufferUsages::COPY_DST),
            lamps: GrowingBuffer::new(gpu, "lamps", BufferUsages::STORAGE),
            records: GrowingBuffer::new(gpu, "draws", BufferUsages::STORAGE),
            stream: GrowingBuffer::new(gpu, "visible instances", BufferUsages::STORAGE),
            arguments: GrowingBuffer::new(gpu, "draw arguments", BufferUsages::INDIRECT),
            sorters: Vec::new(),
            uniform_bytes: vec![0; size as usize],
            lamp_words: Vec::new(),
        }
    }

    pub fn write_views(
        &mut self,
        gpu: &Device,
        frame: &Frame,
        request: &PictureRequest,
        lights: &Lights,
        style: &Style,
        occlusion: &Occlusion,
    ) -> Result<(), GpuError> {
        let mut put = |slot: u32, bytes: &[u8]| {
            self.uniform_bytes[(slot * ViewUniform::STRIDE) as usize..][..bytes.len()].copy_from_slice(bytes)
        };
        self.lamp_words.clear();
        let mut picking = ViewUniform::zeroed();
        for (view, lists) in frame.views.iter().enumerate() {
            let mut uniform = ViewUniform {
                last_sky_level: SkyLight::LAST_LEVEL,
                shadow_texel_uv: 1.0 / frame.tables.switches.shadow_size.get() as f32,
                ..ViewUniform::new(lists, &request.look, &lights.sun, first_shadow_layer(&frame.views, view))
            };
            occlusion.describe(view, style.msaa, &mut uniform);
            if style.scenery.lamps {
                list_lamps(&lights.others, &lists.view, &mut uniform, &mut self.lamp_words);
            }
            let uniforms =
                [uniform].into_iter().chain(lists.cascades.iter().map(|cascade| uniform.of_cascade(cascade)));
            uniforms.zip(view_slot(view)..).for_each(|(uniform, slot)| put(slot, bytes_of(&uniform)));
            if let Some(pixel) = request.pick.filter(|pixel| lists.view.viewport.contains(*pixel)) {
                picking = uniform.zoomed_on(pixel, PICK_SIDE);
            }
        }
        put(PICK_SLOT, bytes_of(&picking));
        put(PICK_SLOT + 1, bytes_of(&style.finish_uniform()));
        gpu.queue.write_buffer(&self.uniforms, 0, &self.uniform_bytes);
        self.lamps.fill(gpu, [cast_slice(&self.lamp_words)].into_iter())
    }

    /// Packs every list into calls, and uploads what they read.
    pub fn write_draws(
        &mut self,
        gpu: &Device,
        frame: &Frame,
        packing: &Packing,
        workers: &Workers,
    ) -> Result<(), GpuError> {
        let Packing { scene, textures, ref painter, multi_draw, nearest_first } = *packing;
        self.sorters.resize_with(frame.views.len(), NearestFirst::default);
        self.calls.resize_with(frame.views.len(), Vec::new);
        let (mut jobs, mut arguments, mut records, mut words) = (Vec::new(), 0, 0, 0u64);
        for ((calls, sorter), view) in self.calls.iter_mut().zip(&mut self.sorters).zip(frame.views.iter()) {
            let mut sorter = Some((sorter, view.view.camera.position));
            calls.resize_with(view.lists.len(), ListCalls::default);
            for (calls, list) in calls.iter_mut().zip(&view.lists) {
                (calls.first_argument, calls.first_record, calls.first_word) = (arguments, records, words as u32);
                arguments += list.draws.len() as u32;
                records += ListCalls::record_count(list);
                words += list.stream.len() as u64;
                jobs.push((calls, list, sorter.take_if(|_| nearest_first == Some(list.pass))));
            }
        }
        if records >= MOST_RECORDS {
            return Err(GpuError::TooLarge(format!("a frame of {arguments} draws")));
        }
        let work = jobs.iter().map(|(calls, ..)| calls.time).sum();
        // The longest go first, so that no thread is left with one at the end.
        let mut longest_first = Vec::from_iter(&mut jobs);
        longest_first.sort_by_key(|(_, list, _)| std::cmp::Reverse(list.draws.len()));
        workers.run(&mut longest_first, scene.switches.parallel, work, |(calls, list, sorter)| {
            let mut time = Duration::ZERO;
            timed(&mut time, || {
                calls.pack(list, &scene.buckets, textures, painter.as_ref().filter(|_| list.pass.gives_color()));
                sorter.iter_mut().for_each(|(sorter, eye)| sorter.reorder(calls, list, &scene.tree, *eye));
            });
            calls.time = time;
        });

        self.records.fill(gpu, jobs.iter().map(|(calls, ..)| cast_slice(&calls.records)))?;
        self.stream.fill(gpu, jobs.iter().map(|(_, list, _)| cast_slice(&list.stream)))?;
        self.arguments.fill(gpu, jobs.iter().filter(|_| multi_draw).map(|(calls, ..)| cast_slice(&calls.arguments)))
    }
}
