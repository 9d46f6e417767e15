//! Occlusion culling of the `base` pass's rigid and instanced meshes, in two phases on the GPU. See `shaders/pass/occlusion.wgsl`.

mod policy;
mod pyramid;
mod tasks;

use bytemuck::cast_slice;
use glam::UVec4;
pub(super) use pyramid::PYRAMID_FORMAT;
pub use tasks::Task;
use wgpu::{BufferUsages, util::DrawIndexedIndirectArgs};

use self::{
    policy::{Offer, Policy},
    pyramid::Pyramid,
};
use super::{
    Device, GpuError, PictureRequest,
    frame_buffers::{FrameBuffers, view_slot},
    groups::Bound,
    pipelines::Pipelines,
    resident::Resident,
    shader::Kernel,
    store::GrowingBuffer,
    submit::ListCalls,
    view_uniform::ViewUniform,
};
use crate::{
    config::{MAX_VIEWS, Mode, Msaa},
    draw::Pass,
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

    task_list: Vec<Task>,
    argument_list: Vec<DrawIndexedIndirectArgs>,
    /// The words of one view's bits.
    words_per_view: u32,
    /// Which half of the bits is this frame's.
    parity: u32,
    stream_bytes: u64,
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
        resident: &Resident,
        figures: &GpuFigures,
    ) -> Result<(), GpuError> {
        let (switches, side) = (&frame.tables.switches, Pyramid::size_for(request.size));
        // A prepass has drawn everything already, and these two views must show what is hidden too.
        let is_wanted = switches.occlusion_culling
            && !switches.depth_prepass
            && request.stop_after.is_none()
            && !matches!(request.look.mode, Mode::Overdraw | Mode::Wireframe);
        let is_possible =
            resident.pipelines.layouts().can_cull && side.width.max(side.height) <= gpu.limits.max_texture_dimension_2d;
        let most_draws =
            gpu.limits.max_storage_buffer_binding_size / (4 * size_of::<Task>() * frame.views.len().max(1)) as u64;

        self.plans.clear();
        self.task_list.clear();
        self.argument_list.clear();
        for (view, (lists, calls)) in frame.views.iter().zip(&buffers.calls).enumerate() {
            let (list, calls) =
                lists.lists.iter().zip(calls).find(|(list, _)| list.pass == Pass::Base).expect("every view runs base");
            let offer = (is_wanted && is_possible && calls.records.len() as u64 <= most_draws)
                .then(|| Offer::of(calls, lists.view.viewport, switches.multi_draw));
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
        self.words_per_view = (tasks::bit_count(&frame.tables, resident.data.words()) / 32 + 1) as u32;
        self.stream_bytes =
            frame.views.iter().flat_map(|view| &view.lists).map(|list| size_of_val(&*list.stream) as u64).sum();
        self.seen.reserve(gpu, u64::from(self.first_bits(2, 0)) * 4)?;
        self.survivors.reserve(gpu, self.stream_bytes)?;
        self.tasks.fill(gpu, [cast_slice(&self.task_list)].into_iter())?;
        self.arguments.fill(gpu, [cast_slice(&self.argument_list)].into_iter())
    }

    fn plan_view(&mut self, list: &DrawList, calls: &ListCalls, tables: &Tables) -> ViewPlan {
        let (first_task, first_argument) = (self.task_list.len() as u32, self.argument_list.len() as u32);
        tasks::append(list, calls, tables, &mut self.task_list, &mut self.argument_list);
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

    /// Makes what the phases bind and run.
    pub fn prepare(
        &mut self,
        gpu: &Device,
        pipelines: &mut Pipelines,
        depth: &wgpu::TextureView,
        request: &PictureRequest,
    ) {
        self.pyramid.take_if(|pyramid| pyramid.depth != *depth);
        if !self.is_running() {
            return;
        }
        let pyramid =
            self.pyramid.get_or_insert_with(|| Pyramid::new(gpu, pipelines, depth, request.size, request.look.msaa));
        let pages = pipelines.layouts().pages;
        pipelines.prepare_kernels(
            pyramid.kernels().chain([Phase::Early, Phase::Late].map(|phase| Kernel::Occlusion(phase, pages))),
        );
    }

    /// What the phases bind besides the scene; `None` if no view is culled.
    pub fn bound(&self) -> Option<Vec<Bound>> {
        let pyramid = self.pyramid.as_ref().filter(|_| self.is_running())?;
        let buffers = [&self.tasks, &self.arguments, &self.survivors, &self.seen]
            .map(|growing| Bound::Buffer(growing.buffer.clone()));
        Some(buffers.into_iter().chain([Bound::Texture(pyramid.target.view.clone())]).collect())
    }

    /// Readies the buffers for the early phase.
    pub fn reset(&self, encoder: &mut wgpu::CommandEncoder, stream: &wgpu::Buffer) {
        let [start, end] = [self.parity, self.parity + 1].map(|half| u64::from(self.first_bits(half, 0)) * 4);
        encoder.clear_buffer(&self.seen.buffer, 0, Some(COUNTER_BYTES));
        encoder.clear_buffer(&self.seen.buffer, start, Some(end - start));
        encoder.copy_buffer_to_buffer(stream, 0, &self.survivors.buffer, 0, self.stream_bytes);
    }

    /// `groups` are the scene's and the one of [`Self::bound`].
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
        for (plan, view) in self.plans.iter().enumerate().filter_map(|(view, plan)| Some(((*plan)?, view))) {
            pass.set_bind_group(0, groups[0], &[view_slot(view) * ViewUniform::STRIDE]);
            pass.dispatch_workgroups(plan.tasks.min(65_535), plan.tasks.div_ceil(65_535), 1);
        }
    }
}
