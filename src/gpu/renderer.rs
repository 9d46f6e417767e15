//! Draws a frame whose lists are built.

use std::{sync::Arc, time::Duration};

use super::{
    Device, GpuError, Picture, PictureRequest,
    frame_buffers::{FrameBuffers, PICK_SLOT},
    groups::Groups,
    meter::Meter,
    occlusion::Occlusion,
    record::{Recorder, Style, first_shadow_layer},
    resident::Resident,
    schedule::{Step, Wishes, Work, schedule},
    selection,
    shader::{Purpose, Scenery},
    submit::{Bindings, ListCalls},
    targets::{Needs, Targets, read_back},
};
use crate::{
    base::{Workers, timed},
    config::{Lighting, Mode, Msaa},
    draw::{FrameData, PerPass, StateChanges},
    report::{Frame, Submitted, palette::Painter},
    scene::Scene,
    world::{Lights, Sky},
};

#[derive(Debug)]
pub struct Renderer {
    gpu: Arc<Device>,
    resident: Resident,
    buffers: FrameBuffers,
    targets: Targets,
    groups: Groups,
    meter: Meter,
    occlusion: Occlusion,
    /// Whether the scene has a translucent material, by the revision of its tables.
    blends: Option<(u64, bool)>,
    /// At most this submission and the next are in flight.
    in_flight: Option<wgpu::SubmissionIndex>,

    /// Once glass has needed the backdrop it is kept, so that glass going in and out of view allocates nothing.
    keeps_backdrop: bool,
    /// The style that all the scene's pipelines were last compiled for, where that is wanted.
    foreseen: Option<Style>,
    /// Whether to compile, in the background, the pipelines of meshes that no view has seen yet.
    pub foresees: bool,
}

/// One step's commands, once recorded.
struct Recording<'a> {
    step: &'a Step,
    span: Option<u32>,
    commands: Option<wgpu::CommandBuffer>,
    submitted: Submitted,
}

impl Renderer {
    /// It must be given every frame of its scene, from the first.
    pub fn new(gpu: Arc<Device>) -> Self {
        let mut resident = Resident::new(&gpu);
        resident.update_sky(&gpu, &Sky::Procedural, Default::default(), Lighting::Scene);
        Self {
            resident,
            buffers: FrameBuffers::new(&gpu),
            targets: Targets::new(&gpu),
            groups: Groups::new(&gpu),
            meter: Meter::new(&gpu),
            occlusion: Occlusion::new(&gpu),
            blends: None,
            in_flight: None,

            keeps_backdrop: false,
            foreseen: None,
            foresees: false,
            gpu,
        }
    }

    /// Submits the frame, and fills in its `submitted`, `gpu` and `stages.submit`.
    pub fn render(
        &mut self,
        scene: &Scene,
        frame: &mut Frame,
        request: &PictureRequest,
        workers: &Workers,
    ) -> Result<Picture, GpuError> {
        let mut time = Duration::ZERO;
        let submitted = timed(&mut time, || self.submit(scene, frame, request, workers));
        // A loss, which is told only to one who waits, would explain any other error.
        let (mut picture, submission) = submitted.map_err(|error| {
            self.gpu.wait(None).err().filter(|cause| matches!(cause, GpuError::Lost(_))).unwrap_or(error)
        })?;
        frame.stages.submit = time;
        let previous = self.in_flight.replace(submission.clone());
        if let Some(awaited) = if request.settle { Some(submission) } else { previous } {
            self.gpu.wait(Some(awaited))?;
        }
        if request.capture {
            let pixels = read_back(&self.gpu, picture.texture.texture())?;
            picture.pixels = image::RgbaImage::from_raw(request.size.width, request.size.height, pixels);
        }
        frame.gpu = self.meter.latest(&self.gpu);
        self.gpu.check().map(|()| picture)
    }

    fn submit(
        &mut self,
        scene: &Scene,
        frame: &mut Frame,
        request: &PictureRequest,
        workers: &Workers,
    ) -> Result<(Picture, wgpu::SubmissionIndex), GpuError> {
        let (gpu, switches) = (&self.gpu.clone(), &scene.switches);
        let reference = (request.look.lighting == Lighting::Reference).then(Lights::reference);
        let lights = reference.as_ref().unwrap_or(&scene.lights);
        let style = style_of(scene, frame, request, lights, self.blends(frame));
        let multi_draw = switches.multi_draw && gpu.features.contains(wgpu::Features::INDIRECT_FIRST_INSTANCE);

        let (mut encoder, mut notes) = (gpu.encoder("uploads"), Vec::new());
        self.resident.update(gpu, scene, request.shaders.as_ref(), &mut encoder, &mut notes)?;

        self.buffers.write_draws(gpu, frame, Painter::new(frame, request.look.mode).as_ref(), multi_draw, workers)?;
        self.occlusion.plan(gpu, frame, request, &self.buffers, &self.resident.pipelines, &self.meter.latest(gpu))?;
        self.buffers.write_views(gpu, frame, request, lights, &style, &self.occlusion)?;
        let steps = self.lay_out(frame, request, &style)?;
        let culling = self.occlusion.prepare(gpu, &mut self.resident.pipelines, &self.targets.depth.view, request);
        let sky = self.resident.update_sky(gpu, &scene.sky, scene.sky_id, request.look.lighting).clone();
        let [scene_group, unoccluded, lighting, tonemap] =
            &self.groups.current(gpu, &self.resident, &sky, &self.buffers, &self.occlusion.survivors, &self.targets);
        self.prepare_pipelines(scene, frame, request, &steps, &style);
        // Recording with an object that failed would only bury the first error.
        gpu.check()?;

        let calls = &self.buffers.calls;
        let outlined = &selection::outlined(&frame.views, calls, request);
        let picked_view =
            request.pick.and_then(|pixel| frame.views.iter().position(|lists| lists.view.viewport.contains(pixel)));
        let lists = picked_view.into_iter().flat_map(|view| frame.views[view].lists.iter().zip(&calls[view]));
        let picked_lists = Vec::from_iter(lists.filter(|(list, _)| list.pass.gives_color()).map(|(_, calls)| calls));
        let overlays = outlined.iter().map(|outlined| (outlined.call, Purpose::Outline));
        let overlays =
            overlays.chain(picked_lists.iter().flat_map(|list| &list.calls).map(|call| (call, Purpose::Pick)));
        let keys = Vec::from_iter(
            overlays.flat_map(|(call, purpose)| self.resident.pipelines.resolve(call.pipeline, purpose, Msaa::Off)),
        );
        self.resident.pipelines.prepare(keys.into_iter());

        let Resident { pipelines, geometry, textures, .. } = &self.resident;
        let bindings = Bindings {
            pipelines,
            geometry,
            textures,
            scene: scene_group,
            arguments: &self.buffers.arguments.buffer,
            culled_from: None,

            multi_draw,
        };
        let (targets, smooth_sampler) = (&self.targets, &self.groups.smooth_sampler);
        let recorder = Recorder {
            gpu,
            bindings,
            lighting,
            occlusion: &self.occlusion,
            occlusion_groups: culling.as_ref().map(|group| [group, unoccluded]),
            stream: &self.buffers.stream.buffer,
            tonemap,
            smooth_sampler,
            targets,
            views: &frame.views,
            calls,
            outlined,
            style,
        };
        let work = calls.iter().flatten().map(ListCalls::recording_work).sum();
        let mut recordings = record(&recorder, &steps, &mut self.meter, |recordings, record| {
            workers.run(recordings, switches.parallel, work, record)
        });

        let mut last = gpu.encoder("figures");
        self.meter.resolve(gpu, &mut last, frame.number, &self.occlusion);
        let commands = recordings.iter_mut().filter_map(|recording| recording.commands.take());
        let submission = gpu.submit([encoder.finish()].into_iter().chain(commands).chain([last.finish()]));
        let picked = picked_view
            .map(|_| selection::pick(gpu, bindings, PICK_SLOT, picked_lists.into_iter()))
            .transpose()?
            .flatten();

        frame.submitted = submitted_by_view(frame, &recordings);
        if request.look.mode == Mode::Wireframe && !gpu.features.contains(wgpu::Features::POLYGON_MODE_LINE) {
            notes.push(
                "this adapter cannot draw the edges of triangles, so the wireframe mode shows only their faces".into(),
            );
        }
        let describer =
            super::Describer { style, resolver: pipelines.resolver(), shaders: pipelines.shaders().clone() };
        Ok((
            Picture {
                texture: self.targets.pictures[0].view.clone(),
                size: request.size,
                picked,
                pixels: None,
                notes,
                describer,
            },
            submission,
        ))
    }

    fn blends(&mut self, frame: &Frame) -> bool {
        let tables = &frame.tables;
        self.blends.take_if(|(revision, _)| *revision != tables.revision);
        let any_blends = || tables.materials.iter().any(|(_, material)| material.state.is_translucent());
        self.blends.get_or_insert_with(|| (tables.revision, any_blends())).1
    }

    /// Schedules the frame's passes, and makes the targets that they need.
    fn lay_out(&mut self, frame: &Frame, request: &PictureRequest, style: &Style) -> Result<Vec<Step>, GpuError> {
        let switches = &frame.tables.switches;
        let culled = &Vec::from_iter(self.occlusion.plans.iter().map(Option::is_some));
        let wishes = Wishes {
            culled,
            direct: style.scenery.direct,
            parallel: switches.parallel,
            draws_sky: style.sky.is_some(),
            multisampled: style.msaa != Msaa::Off,
            lit: style.scenery.mode == Mode::Lit,
            outline: style.outline,
            stop_after: request.stop_after,
        };
        let steps = schedule(&frame.views, wishes);
        self.keeps_backdrop |= steps.iter().any(|step| step.work == Work::Backdrop);
        let needs = Needs {
            size: request.size,
            msaa: style.msaa,
            shadow_side: switches.shadow_size.get(),
            shadow_layers: first_shadow_layer(&frame.views, frame.views.len()),
            linear: !style.scenery.direct,
            backdrop: self.keeps_backdrop,
            outline: style.outline,
        };
        self.targets.fit(&self.gpu, needs).map(|()| steps)
    }

    /// Compiles what this frame draws with now, and what the rest of the scene will need in the background.
    fn prepare_pipelines(
        &mut self,
        scene: &Scene,
        frame: &Frame,
        request: &PictureRequest,
        steps: &[Step],
        style: &Style,
    ) {
        let pipelines = &mut self.resident.pipelines;
        let resolve = |pipelines: &super::pipelines::Pipelines, ids: rustc_hash::FxHashSet<crate::draw::PipelineId>| {
            Vec::from_iter(ids.into_iter().flat_map(|id| {
                let (purpose, msaa) = style.of_pass(id.pass);
                pipelines.resolve(id, purpose, msaa)
            }))
        };
        let calls = self.buffers.calls.iter().flatten().flat_map(|list: &ListCalls| &list.calls);
        let drawn = resolve(
            pipelines,
            calls.filter(|call| call.changes.contains(StateChanges::PIPELINE)).map(|call| call.pipeline).collect(),
        );
        pipelines.prepare(drawn.into_iter().chain(steps.iter().filter_map(|step| style.screen_pipeline(&step.work))));

        let is_new =
            self.foreseen.replace(Style { outline: false, ..*style }) != Some(Style { outline: false, ..*style });
        if self.foresees
            && (is_new || request.shaders.is_some() || frame.invalidations.iter().any(|entry| entry.objects > 1))
        {
            let (context, unseen) = (scene.context(), FrameData::default());
            let uncached = scene.batches.iter().flat_map(|(_, batch)| {
                batch.passes.iter().filter(|pass| batch.bucket(*pass).is_none()).map(move |pass| (pass, batch))
            });
            let ids = uncached.map(|(pass, batch)| context.build(pass, &batch.mesh, 0, Some(&unseen)).0.pipeline);
            let all = resolve(
                pipelines,
                ids.chain(scene.buckets.iter().map(|(_, bucket)| bucket.command.pipeline)).collect(),
            );
            pipelines.prepare_in_background(all.into_iter());
        }
    }
}

fn style_of(scene: &Scene, frame: &Frame, request: &PictureRequest, lights: &Lights, blends: bool) -> Style {
    let (switches, look) = (&scene.switches, &request.look);
    let mut scenery = Scenery { mode: look.mode, ..Scenery::default() };
    if scenery.is_lit() {
        let has_shadows = frame.views.iter().any(|lists| !lists.cascades.is_empty());
        scenery.shadows = has_shadows.then_some((switches.shadow_cascades.get(), switches.shadow_filter));
        (scenery.lamps, scenery.fog) = (!lights.others.is_empty(), look.fog_metres.is_some());
        // Blending, averaging samples and outlines all need the picture before its tones are mapped.
        scenery.direct = !blends && look.msaa == Msaa::Off && !request.has_outline();
    }
    Style::new(request, scenery, look.lighting == Lighting::Scene && matches!(scene.sky, Sky::Procedural))
}

/// `share` spreads the steps over threads.
fn record<'a>(
    recorder: &Recorder,
    steps: &'a [Step],
    meter: &mut Meter,
    share: impl FnOnce(&mut [Recording<'a>], &(dyn Fn(&mut Recording<'a>) + Sync)),
) -> Vec<Recording<'a>> {
    let unrecorded = |step: &'a Step| {
        let span = recorder.account(&step.work).and_then(|account| meter.span(account));
        Recording { step, span, commands: None, submitted: Submitted::default() }
    };
    let mut recordings = Vec::from_iter(steps.iter().map(unrecorded));
    share(&mut recordings, &|recording| {
        let mut time = Duration::ZERO;
        timed(&mut time, || {
            let mut encoder = recorder.gpu.encoder("step");
            recording.submitted = recorder.record(&mut encoder, recording.step, meter, recording.span);
            recording.commands = Some(encoder.finish());
        });
        recording.submitted.time = time;
    });
    recordings
}

fn submitted_by_view(frame: &Frame, recordings: &[Recording]) -> Vec<PerPass<Submitted>> {
    let mut views = vec![PerPass::<Submitted>::default(); frame.views.len()];
    for Recording { step, submitted, .. } in recordings {
        if let Work::Draws { view, list, .. } = step.work {
            let sum = &mut views[view][frame.views[view].lists[list].pass];
            sum.draws += submitted.draws;
            sum.triangles += submitted.triangles;
            sum.api_calls += submitted.api_calls;
            sum.time += submitted.time;
        }
    }
    views
}
