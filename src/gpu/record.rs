//! Records a frame's steps into command buffers, in runs that any thread can take.

use std::{ops::Range, time::Duration};

use smallvec::SmallVec;

use super::{
    Device,
    frame_buffers::view_slot,
    groups::FrameGroups,
    meter::{Account, Meter, SharedPass},
    occlusion::{Occlusion, Phase},
    overlays::Outlined,
    schedule::{Step, Work},
    style::Style,
    submit::{Attachments, Bindings, ListCalls, begin_pass},
    targets::{Targets, first_shadow_layer},
};
use crate::{
    base::{Workers, timed},
    config::{Msaa, Viewport},
    draw::{Pass, PerPass},
    report::Submitted,
    visibility::ViewLists,
};

/// A frame's command buffers in order, and what they send for each view.
pub(super) struct Recorded {
    pub commands: Vec<wgpu::CommandBuffer>,
    pub submitted: Vec<PerPass<Submitted>>,
}

/// Steps that go into one command buffer.
struct Job<'a> {
    steps: &'a [Step],
    account: Option<Account>,
    /// Each step's timestamps.
    spans: SmallVec<[Option<u32>; 4]>,
    submitted: Submitted,
    commands: Option<wgpu::CommandBuffer>,
}

pub(super) struct Recorder<'a> {
    pub gpu: &'a Device,
    pub bindings: Bindings<'a>,
    pub groups: &'a FrameGroups,
    pub occlusion: &'a Occlusion,
    pub stream: &'a wgpu::Buffer,
    pub targets: &'a Targets,
    pub views: &'a [ViewLists],
    /// By view and list.
    pub calls: &'a [Vec<ListCalls>],
    pub outlined: &'a [Outlined<'a>],
    pub style: Style,
}

impl Recorder<'_> {
    pub fn record(&self, steps: &[Step], meter: &mut Meter, workers: &Workers, parallel: bool) -> Recorded {
        // An encoder costs about as much as a pass, so steps that are charged together share one.
        let continues =
            |before: &Step, step: &Step| self.account(before) == self.account(step) && !step.is_later_piece();
        let mut jobs = Vec::from_iter(steps.chunk_by(continues).map(|steps| {
            let account = self.account(&steps[0]);
            let spans = steps.iter().map(|_| meter.span(account?)).collect();
            Job { steps, account, spans, submitted: Submitted::default(), commands: None }
        }));
        let work = self.calls.iter().flatten().map(ListCalls::recording_work).sum();
        workers.run(&mut jobs, parallel, work, |job| {
            let mut time = Duration::ZERO;
            timed(&mut time, || {
                let mut encoder = self.gpu.encoder("steps");
                for (step, span) in job.steps.iter().zip(&job.spans) {
                    job.submitted += self.record_step(&mut encoder, step, meter, *span);
                }
                job.commands = Some(encoder.finish());
            });
            job.submitted.time = time;
        });

        let mut recorded = Recorded { commands: Vec::new(), submitted: vec![PerPass::default(); self.views.len()] };
        for job in jobs {
            recorded.commands.extend(job.commands);
            if let Some(Account::View(view, pass)) = job.account {
                recorded.submitted[view][pass] += job.submitted;
            }
        }
        recorded
    }

    /// Overlays are charged to nobody.
    fn account(&self, step: &Step) -> Option<Account> {
        match step.work {
            Work::Draws { view, list, .. } => Some(Account::View(view, self.views[view].lists[list].pass)),
            Work::Sky => Some(Account::Shared(SharedPass::Sky)),
            Work::Occlusion(_) => Some(Account::Shared(SharedPass::Occlusion)),
            Work::Tonemap => Some(Account::Shared(SharedPass::ToneMapping)),
            Work::Backdrop | Work::Outline => None,
        }
    }

    fn record_step(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        step: &Step,
        meter: &Meter,
        span: Option<u32>,
    ) -> Submitted {
        let (targets, timestamps) = (self.targets, meter.writes(span));
        let color = match self.style.msaa {
            _ if self.style.scenery.direct => &targets.pictures[0].slices[0],
            Msaa::Off => &targets.linear.view,
            Msaa::Four => &targets.multisampled.view,
        };
        let main = Attachments {
            color: Some((color, step.clears_color.then(|| self.style.clear_color()))),
            resolve_target: step.resolves.then_some(&targets.linear.view),
            depth: Some((&targets.depth.view, step.clears_depth)),
        };
        let screen_pipeline = self.style.screen_pipeline(&step.work).map(|key| self.bindings.pipelines.get(&key));
        match (&step.work, screen_pipeline) {
            (Work::Draws { view, list, draws, phase }, _) => {
                return self.draw_list(encoder, main, timestamps, (*view, *list), draws.clone(), *phase);
            }
            (Work::Occlusion(phase), _) => {
                if *phase == Phase::Early {
                    self.occlusion.reset(encoder, self.stream);
                }
                let group = self.groups.occlusion.as_ref().expect("culling is scheduled only where it runs");
                let descriptor = wgpu::ComputePassDescriptor {
                    label: Some("occlusion"),
                    timestamp_writes: meter.compute_writes(span),
                };
                self.occlusion.cull(
                    &mut encoder.begin_compute_pass(&descriptor),
                    *phase,
                    self.bindings.pipelines,
                    [self.bindings.scene, group],
                );
            }
            (Work::Sky, sky) => {
                let mut pass = begin_pass(encoder, "sky", main, timestamps);
                for ((view, lists), sky) in self.views.iter().enumerate().zip(sky.iter().cycle()) {
                    self.bindings.set_view(&mut pass, view_slot(view), Some(lists.view.viewport));
                    cover(&mut pass, sky, 1, &self.groups.lighting);
                }
            }
            (Work::Backdrop, Some(downsample)) => self.blur_backdrop(encoder, downsample),
            (Work::Tonemap, Some(tonemap)) => cover(
                &mut begin_pass(encoder, "tone mapping", Attachments::cleared(&targets.pictures[0].view), timestamps),
                tonemap,
                0,
                &self.groups.tonemap,
            ),
            _ => {
                let mut pass = begin_pass(encoder, "outline", Attachments::cleared(&targets.mask.view), None);
                for Outlined { view, call, arguments, instances } in self.outlined {
                    self.bindings.set_view(&mut pass, view_slot(*view), Some(self.views[*view].view.viewport));
                    self.bindings.outline(&mut pass, call, arguments, instances.clone());
                }
            }
        }
        Submitted::default()
    }

    fn draw_list(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        main: Attachments,
        timestamps: Option<wgpu::RenderPassTimestampWrites>,
        (view, list): (usize, usize),
        draws: Range<u32>,
        phase: Option<Phase>,
    ) -> Submitted {
        let (lists, calls, slot) = (&self.views[view], &self.calls[view][list], view_slot(view));
        let (kind, cascade) = (lists.lists[list].pass, lists.lists[list].cascade);
        let (attachments, slot, viewport) = match kind {
            Pass::Shadow => {
                let layer = &self.targets.shadows.slices[first_shadow_layer(self.views, view) as usize + cascade];
                (
                    Attachments { depth: main.depth.map(|(_, clears)| (layer, clears)), ..Attachments::default() },
                    slot + 1 + cascade as u32,
                    None,
                )
            }
            Pass::Depth => (Attachments { color: None, ..main }, slot, Some(lists.view.viewport)),
            Pass::Base | Pass::Translucent => (main, slot, Some(lists.view.viewport)),
        };
        let mut bindings = self.bindings;
        if let (Some(phase), Some(plan)) = (phase, self.occlusion.plans[view]) {
            bindings = Bindings {
                scene: &self.groups.unoccluded_scene,
                arguments: &self.occlusion.arguments.buffer,
                culled_from: Some(self.occlusion.first_argument(plan, phase)),
                ..bindings
            };
        }
        let mut pass = begin_pass(encoder, kind.into(), attachments, timestamps);
        bindings.set_view(&mut pass, slot, viewport);
        if kind == Pass::Shadow {
            let Viewport { x, y, width, height } = lists.cascades[cascade].used_texels;
            pass.set_scissor_rect(x, y, width, height);
        } else if kind.gives_color() {
            pass.set_bind_group(1, &self.groups.lighting, &[]);
        }
        let (purpose, msaa) = self.style.of_pass(kind);
        let submitted = bindings.replay(&mut pass, calls, draws, purpose, msaa);
        // The late phase sends the same draws again, with other instances.
        if phase == Some(Phase::Late) {
            Submitted { api_calls: submitted.api_calls, ..Submitted::default() }
        } else {
            submitted
        }
    }

    fn blur_backdrop(&self, encoder: &mut wgpu::CommandEncoder, downsample: &wgpu::RenderPipeline) {
        let (linear, backdrop) = (self.targets.linear.view.texture(), &self.targets.backdrop);
        encoder.copy_texture_to_texture(linear.as_image_copy(), backdrop.view.texture().as_image_copy(), linear.size());
        for [larger, smaller] in backdrop.slices.array_windows() {
            let resources = [
                wgpu::BindingResource::Sampler(&self.groups.smooth_sampler),
                wgpu::BindingResource::TextureView(larger),
            ];
            let source = self.gpu.bind_group("downsample", &self.bindings.pipelines.layouts().downsample, resources);
            cover(&mut begin_pass(encoder, "backdrop", Attachments::cleared(smaller), None), downsample, 0, &source);
        }
    }
}

fn cover(pass: &mut wgpu::RenderPass, pipeline: &wgpu::RenderPipeline, index: u32, group: &wgpu::BindGroup) {
    pass.set_pipeline(pipeline);
    pass.set_bind_group(index, group, &[]);
    pass.draw(0..3, 0..1);
}
