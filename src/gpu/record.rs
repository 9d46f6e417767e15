//! Records each step of a frame into a command buffer of its own, so that any thread can take any step.

use std::ops::Range;

use glam::{Vec3, Vec4};

use super::{
    Device, PictureRequest,
    meter::{Account, Meter, SharedPass},
    occlusion::{Occlusion, Phase},
    pipelines::PipelineKey,
    schedule::{Step, Work},
    shader::{Purpose, Scenery, Screen},
    submit::{Attachments, Bindings, Call, ListCalls, begin_pass},
    targets::Targets,
};
use crate::{
    config::{MAX_CASCADES, Mode, Msaa, Rgb, Viewport},
    draw::Pass,
    report::{Submitted, palette},
    visibility::ViewLists,
};

/// Behind the modes that show no sky.
const PLAIN_BACKGROUND: Rgb = Rgb::from_hex(0x1b1d21);
/// Each view has a uniform for its camera, and then one for each cascade.
pub(super) const SLOTS_PER_VIEW: u32 = 1 + MAX_CASCADES as u32;

/// Instances of one draw that belong to the selection.
pub(super) struct Outlined<'a> {
    pub view: usize,
    pub call: &'a Call,
    pub arguments: &'a wgpu::util::DrawIndexedIndirectArgs,
    pub instances: Range<u32>,
}

pub(super) struct Recorder<'a> {
    pub gpu: &'a Device,
    pub bindings: Bindings<'a>,
    pub lighting: &'a wgpu::BindGroup,
    pub occlusion: &'a Occlusion,
    /// Its own group, and the scene's with the instances that it leaves; `None` where it stands aside.
    pub occlusion_groups: Option<[&'a wgpu::BindGroup; 2]>,
    pub stream: &'a wgpu::Buffer,
    pub tonemap: &'a wgpu::BindGroup,
    pub smooth_sampler: &'a wgpu::Sampler,
    pub targets: &'a Targets,
    pub views: &'a [ViewLists],
    /// By view and list.
    pub calls: &'a [Vec<ListCalls>],
    pub outlined: &'a [Outlined<'a>],
    pub style: Style,
}

/// What resolves a frame's logical pipelines.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Style {
    pub scenery: Scenery,
    pub msaa: Msaa,
    pub background: Rgb,
    /// `None` where the background is plain.
    pub sky: Option<Screen>,
    pub outline: bool,
}

impl Style {
    pub fn new(request: &PictureRequest, scenery: Scenery, sun_disc: bool) -> Self {
        let look = &request.look;
        Self {
            scenery,
            msaa: look.msaa,
            background: look.background.unwrap_or(PLAIN_BACKGROUND),
            sky: (scenery.is_lit() && look.background.is_none())
                .then_some(Screen::Sky { sun_disc, direct: scenery.direct }),
            outline: request.has_outline(),
        }
    }

    pub fn of_pass(&self, pass: Pass) -> (Purpose, Msaa) {
        let purpose = if pass.gives_color() { Purpose::Color(self.scenery) } else { Purpose::Depth };
        (purpose, if pass == Pass::Shadow { Msaa::Off } else { self.msaa })
    }

    /// The pipeline of a step that draws no meshes.
    pub fn screen_pipeline(&self, work: &Work) -> Option<PipelineKey> {
        match work {
            Work::Sky => self.sky.map(|sky| PipelineKey::Screen(sky, self.msaa)),
            Work::Backdrop => Some(PipelineKey::Screen(Screen::Downsample, Msaa::Off)),
            Work::Tonemap => {
                Some(PipelineKey::Screen(Screen::Tonemap { mode: self.scenery.mode, outline: self.outline }, Msaa::Off))
            }
            Work::Draws { .. } | Work::Occlusion(_) | Work::Outline => None,
        }
    }

    /// The `Finish` struct of `shaders/pass/tonemap.wgsl`.
    pub fn finish_uniform(&self) -> [Vec4; 8] {
        let mut uniform = [Vec4::ZERO; 8];
        let plain = [(0, self.background), (0, palette::SELECTION)];
        for (word, (least, color)) in uniform.iter_mut().zip(plain.into_iter().chain(palette::ramp(Mode::Overdraw))) {
            *word = color.encoded().extend(least as f32);
        }
        uniform
    }

    /// The value that comes out near the background colour, for what blends over it.
    fn clear_color(&self) -> wgpu::Color {
        let linear = self.background.linear();
        let least = linear.min_element();
        let color = match self.scenery.mode {
            _ if self.scenery.direct => linear,
            // Undoes the toe of the tone curve.
            Mode::Lit | Mode::LightingOnly => linear + if least < 0.04 { (least / 6.25).sqrt() - least } else { 0.04 },
            Mode::Normal => self.background.encoded(),
            Mode::Overdraw => Vec3::ZERO,
            _ => linear,
        };
        wgpu::Color { r: color.x.into(), g: color.y.into(), b: color.z.into(), a: u8::from(self.scenery.direct).into() }
    }
}

impl Recorder<'_> {
    /// Overlays are charged to nobody.
    pub fn account(&self, work: &Work) -> Option<Account> {
        match *work {
            Work::Draws { view, list, .. } => Some(Account::View(view, self.views[view].lists[list].pass)),
            Work::Sky => Some(Account::Shared(SharedPass::Sky)),
            Work::Occlusion(_) => Some(Account::Shared(SharedPass::Occlusion)),
            Work::Tonemap => Some(Account::Shared(SharedPass::ToneMapping)),
            Work::Backdrop | Work::Outline => None,
        }
    }

    pub fn record(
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
                let [group, _] = self.occlusion_groups.expect("culling is scheduled only where it runs");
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
                for ((view, lists), sky) in (0..).zip(self.views).zip(sky.iter().cycle()) {
                    self.bindings.set_view(&mut pass, view * SLOTS_PER_VIEW, Some(lists.view.viewport));
                    cover(&mut pass, sky, 1, self.lighting);
                }
            }
            (Work::Backdrop, Some(downsample)) => self.blur_backdrop(encoder, downsample),
            (Work::Tonemap, Some(tonemap)) => cover(
                &mut begin_pass(encoder, "tone mapping", cleared(&targets.pictures[0].view), timestamps),
                tonemap,
                0,
                self.tonemap,
            ),
            _ => {
                let mut pass = begin_pass(encoder, "outline", cleared(&targets.mask.view), None);
                for Outlined { view, call, arguments, instances } in self.outlined {
                    self.bindings.set_view(
                        &mut pass,
                        *view as u32 * SLOTS_PER_VIEW,
                        Some(self.views[*view].view.viewport),
                    );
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
        let (lists, calls, slot) = (&self.views[view], &self.calls[view][list], view as u32 * SLOTS_PER_VIEW);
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
        if let (Some(phase), Some(plan), Some([_, scene])) = (phase, self.occlusion.plans[view], self.occlusion_groups)
        {
            bindings = Bindings {
                scene,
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
            pass.set_bind_group(1, self.lighting, &[]);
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
            let resources =
                [wgpu::BindingResource::Sampler(self.smooth_sampler), wgpu::BindingResource::TextureView(larger)];
            let source = self.gpu.bind_group("downsample", &self.bindings.pipelines.layouts().downsample, resources);
            cover(&mut begin_pass(encoder, "backdrop", cleared(smaller), None), downsample, 0, &source);
        }
    }
}

pub(super) fn first_shadow_layer(views: &[ViewLists], view: usize) -> u32 {
    views[..view].iter().map(|lists| lists.cascades.len() as u32).sum()
}

pub(super) fn cleared(view: &wgpu::TextureView) -> Attachments<'_> {
    Attachments { color: Some((view, Some(wgpu::Color::TRANSPARENT))), ..Attachments::default() }
}

fn cover(pass: &mut wgpu::RenderPass, pipeline: &wgpu::RenderPipeline, index: u32, group: &wgpu::BindGroup) {
    pass.set_pipeline(pipeline);
    pass.set_bind_group(index, group, &[]);
    pass.draw(0..3, 0..1);
}
