//! Occlusion culling of the `base` pass's rigid meshes, in two phases on the GPU. See `shaders/pass/occlusion.wgsl`.

mod policy;
mod pyramid;

use bytemuck::{Pod, Zeroable, cast_slice};
use glam::{UVec4, Vec3};
pub(super) use pyramid::PYRAMID_FORMAT;
use wgpu::{BufferUsages, util::DrawIndexedIndirectArgs};

use self::{
    policy::{Offer, Policy},
    pyramid::Pyramid,
};
use super::{
    Device, GpuError, PictureRequest,
    frame_buffers::FrameBuffers,
    groups::{Bound, KeptGroup},
    pipelines::Pipelines,
    record::SLOTS_PER_VIEW,
    shader::Kernel,
    store::GrowingBuffer,
    submit::{ListCalls, RECORD_SHIFT},
    view_uniform::ViewUniform,
};
use crate::{
    config::{MAX_VIEWS, Mode, Msaa},
    draw::{Pass, PipelineId, VertexFactory},
    import::Topology,
    report::{Frame, GpuFigures},
    scene::Tables,
    visibility::DrawList,
};

/// The instances removed and the work saved, for each view, stand at the start of [`Occlusion::seen`].
pub(super) const COUNTER_BYTES: u64 = 8 * MAX_VIEWS as u64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Phase {
    Early,
    Late,
}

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
    padding: u32,
}

const _: () = assert!(size_of::<Task>() == 48);

/// One view's part of this frame's buffers.
#[derive(Clone, Copy, Debug)]
pub(super) struct ViewPlan {
    first_task: u32,
    tasks: u32,
    first_argument: u32,
}

#[derive(Debug)]
pub(super) struct Occlusion {
    /// By view; `None` where it stands aside in this frame.
    pub plans: Vec<Option<ViewPlan>>,
    /// Every culled list's early arguments, and then their late ones.
    pub arguments: GrowingBuffer,
    /// A copy of the frame's stream, in which the culled draws' object ids are compacted.
    pub survivors: GrowingBuffer,
    pub seen: GrowingBuffer,

    tasks: GrowingBuffer,
    policies: [Policy; MAX_VIEWS],
    pyramid: Option<Pyramid>,
    group: KeptGroup,
    task_list: Vec<Task>,
    argument_list: Vec<DrawIndexedIndirectArgs>,
    /// The words of one view's bits.
    words_per_view: u32,
    /// Which half of the bits is this frame's.
    parity: u32,
    stream_bytes: u64,
}

fn can_be_culled(pipeline: &PipelineId) -> bool {
    pipeline.factory == VertexFactory::Local && pipeline.topology == Topology::Triangles
}

impl Occlusion {
    pub fn new(gpu: &Device) -> Self {
        let storage = |label| GrowingBuffer::new(gpu, label, BufferUsages::STORAGE);
        Self {
            plans: Vec::new(),
            arguments: GrowingBuffer::new(gpu, "culled draw arguments", BufferUsages::STORAGE | BufferUsages::INDIRECT),
            survivors: storage("unoccluded instances"),
            seen: storage("objects seen"),
            tasks: storage("occlusion tasks"),

            policies: Default::default(),
            pyramid: None,
            group: KeptGroup::default(),
            task_list: Vec::new(),
            argument_list: Vec::new(),
            words_per_view: 0,
            parity: 0,
            stream_bytes: 0,
        }
    }

    pub fn is_running(&self) -> bool {
        self.plans.iter().any(Option::is_some)
    }

    /// Where a list's arguments for a phase start.
    pub fn first_argument(&self, plan: ViewPlan, phase: Phase) -> u32 {
        plan.first_argument + if phase == Phase::Late { self.argument_list.len() as u32 / 2 } else { 0 }
    }

    /// Chooses the views to cull, and uploads their tasks. The frame's draws are packed.
    pub fn plan(
        &mut self,
        gpu: &Device,
        frame: &Frame,
        request: &PictureRequest,
        buffers: &FrameBuffers,
        pipelines: &Pipelines,
        figures: &GpuFigures,
    ) -> Result<(), GpuError> {
        let (switches, side) = (&frame.tables.switches, Pyramid::size_for(request.size));
        // A prepass has drawn everything already, and these two views must show what is hidden too.
        let is_wanted = switches.occlusion_culling
            && !switches.depth_prepass
            && request.stop_after.is_none()
            && !matches!(request.look.mode, Mode::Overdraw | Mode::Wireframe);
        let is_possible =
            pipelines.layouts().can_cull && side.width.max(side.height) <= gpu.limits.max_texture_dimension_2d;
        let most_draws =
            gpu.limits.max_storage_buffer_binding_size / (4 * size_of::<Task>() * frame.views.len().max(1)) as u64;

        self.plans.clear();
        self.task_list.clear();
        self.argument_list.clear();

        for (view, (lists, calls)) in frame.views.iter().zip(&buffers.calls).enumerate() {
            let (list, calls) =
                lists.lists.iter().zip(calls).find(|(list, _)| list.pass == Pass::Base).expect("every view runs base");
            let offer = (is_wanted && is_possible && calls.records.len() as u64 <= most_draws).then(|| {
                let culled = calls.calls.iter().filter(|call| can_be_culled(&call.pipeline));
                let arguments =
                    culled.flat_map(|call| &calls.arguments[call.draws.start as usize..call.draws.end as usize]);
                Offer {
                    instances: arguments.clone().map(|draw| u64::from(draw.instance_count)).sum(),
                    triangles: arguments
                        .map(|draw| u64::from(draw.index_count / 3) * u64::from(draw.instance_count))
                        .sum(),
                    draws: list.draws.len() as u64,
                    calls: if switches.multi_draw { calls.calls.len() } else { list.draws.len() } as u64,
                    pixels: u64::from(lists.view.viewport.width) * u64::from(lists.view.viewport.height),
                }
            });
            let plan = self.policies[view]
                .decide(frame.number, view, offer, figures)
                .then(|| self.plan_view(list, calls, &frame.tables));
            self.plans.push(plan);
        }
        if !self.is_running() {
            return Ok(());
        }
        let early = self.argument_list.len();
        self.argument_list.extend_from_within(..);
        self.argument_list[early..].iter_mut().for_each(|late| late.instance_count = 0);
        self.parity ^= 1;
        self.words_per_view = frame.tables.objects.id_limit().div_ceil(32) as u32;
        self.stream_bytes =
            frame.views.iter().flat_map(|view| &view.lists).map(|list| size_of_val(&*list.stream) as u64).sum();
        self.seen.reserve(gpu, u64::from(self.first_bits(2, 0)) * 4)?;
        self.survivors.reserve(gpu, self.stream_bytes)?;
        self.tasks.fill(gpu, [cast_slice(&self.task_list)].into_iter())?;
        self.arguments.fill(gpu, [cast_slice(&self.argument_list)].into_iter())
    }

    fn plan_view(&mut self, list: &DrawList, calls: &ListCalls, tables: &Tables) -> ViewPlan {
        let (first_task, first_argument) = (self.task_list.len() as u32, self.argument_list.len() as u32);
        self.argument_list.extend_from_slice(&calls.arguments);

        for index in calls.calls.iter().filter(|call| can_be_culled(&call.pipeline)).flat_map(|call| call.draws.clone())
        {
            let (draw, arguments) = (&list.draws[index as usize], first_argument + index);
            let geometry = list.geometry(draw, &tables.buckets);
            let (bounds, early) =
                (&tables.geometries[geometry].source.bounds, &mut self.argument_list[arguments as usize]);
            early.instance_count = 0;
            let (center, draw_first) = (bounds.center().as_vec3(), calls.first_word + draw.first);
            let half_size = bounds.half_size().as_vec3() + center.abs() * 1e-6;
            self.task_list.extend((0..draw.instances).step_by(1 << RECORD_SHIFT).map(|start| {
                let count = (draw.instances - start).min(1 << RECORD_SHIFT);
                Task {
                    center,
                    first: draw_first + start,
                    half_size,
                    count,
                    arguments,
                    draw_first,
                    triangles: early.index_count / 3,
                    padding: 0,
                }
            }));
        }
        ViewPlan { first_task, tasks: self.task_list.len() as u32 - first_task, first_argument }
    }

    /// The word of `seen` at which a view's bits start, in one of the two halves.
    fn first_bits(&self, half: u32, view: usize) -> u32 {
        (COUNTER_BYTES / 4) as u32 + (half * self.plans.len() as u32 + view as u32) * self.words_per_view
    }

    /// Tells a view's uniform where its tasks and bits are.
    pub fn describe(&self, view: usize, msaa: Msaa, uniform: &mut ViewUniform) {
        let Some(plan) = self.plans[view] else { return };
        uniform.occlusion_tasks =
            UVec4::new(plan.first_task, plan.tasks, self.argument_list.len() as u32 / 2, view as u32);
        uniform.occlusion_bits = UVec4::new(
            self.first_bits(self.parity ^ 1, view),
            self.first_bits(self.parity, view),
            (msaa != Msaa::Off).into(),
            0,
        );
    }

    /// Makes what the phases bind and run, and returns their bind group; `None` if no view is culled.
    pub fn prepare(
        &mut self,
        gpu: &Device,
        pipelines: &mut Pipelines,
        depth: &wgpu::TextureView,
        request: &PictureRequest,
    ) -> Option<wgpu::BindGroup> {
        self.pyramid.take_if(|pyramid| pyramid.depth != *depth);
        if !self.is_running() {
            return None;
        }
        let pyramid =
            self.pyramid.get_or_insert_with(|| Pyramid::new(gpu, pipelines, depth, request.size, request.look.msaa));
        let pages = pipelines.layouts().pages;
        pipelines.prepare_kernels(
            pyramid.kernels().chain([Phase::Early, Phase::Late].map(|phase| Kernel::Occlusion(phase, pages))),
        );
        let buffers = [&self.tasks, &self.arguments, &self.survivors, &self.seen]
            .map(|growing| Bound::Buffer(growing.buffer.clone()));
        let bound = buffers.into_iter().chain([Bound::Texture(pyramid.target.view.clone())]).collect();
        Some(self.group.of(gpu, "occlusion", &pipelines.layouts().occlusion, bound))
    }

    /// Readies the buffers for the early phase.
    pub fn reset(&self, encoder: &mut wgpu::CommandEncoder, stream: &wgpu::Buffer) {
        let [start, end] = [self.parity, self.parity + 1].map(|half| u64::from(self.first_bits(half, 0)) * 4);

        encoder.clear_buffer(&self.seen.buffer, 0, Some(COUNTER_BYTES));
        encoder.clear_buffer(&self.seen.buffer, start, Some(end - start));
        encoder.copy_buffer_to_buffer(stream, 0, &self.survivors.buffer, 0, self.stream_bytes);
    }

    /// `groups` are the scene's and the one from [`Self::prepare`].
    pub fn cull(
        &self,
        pass: &mut wgpu::ComputePass,
        phase: Phase,
        pipelines: &Pipelines,
        groups: [&wgpu::BindGroup; 2],
    ) {
        self.pyramid.iter().filter(|_| phase == Phase::Late).for_each(|pyramid| pyramid.build(pass, pipelines));
        pass.set_pipeline(pipelines.kernel(Kernel::Occlusion(phase, pipelines.layouts().pages)));
        pass.set_bind_group(1, groups[1], &[]);
        for (plan, view) in self.plans.iter().zip(0..).filter_map(|(plan, view)| Some(((*plan)?, view))) {
            pass.set_bind_group(0, groups[0], &[view * SLOTS_PER_VIEW * ViewUniform::STRIDE]);
            pass.dispatch_workgroups(plan.tasks.min(65_535), plan.tasks.div_ceil(65_535), 1);
        }
    }
}
