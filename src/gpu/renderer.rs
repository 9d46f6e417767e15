//! Draws a frame whose lists are built.

use std::{sync::Arc, time::Duration};

use rustc_hash::FxHashSet;

use super::{
    Describer, Device, GpuError, Picture, PictureRequest,
    foresight::Foresight,
    frame_buffers::{FrameBuffers, Packing},
    groups::Groups,
    meter::Meter,
    occlusion::Occlusion,
    overlays::Overlays,
    pipelines::Pipelines,
    read_back::read_back,
    record::Recorder,
    resident::Resident,
    schedule::{Step, Wishes, Work, schedule},
    style::Style,
    submit::{Bindings, ListCalls, MultiDraw},
    targets::{Needs, Targets, first_shadow_layer},
};
use crate::{
    base::{Workers, timed},
    config::{Lighting, Mode, Msaa, Pipeline, Switches},
    draw::{Pass, StateChanges},
    report::{Frame, palette::Painter},
    scene::Scene,
    world::Lights,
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
    multi_draw: Option<MultiDraw>,
    /// Whether the scene has a translucent material, by the revision of its tables.
    blends: Option<(u64, bool)>,
    /// At most this submission and the next are in flight.
    in_flight: Option<wgpu::SubmissionIndex>,
    /// Once glass has needed the backdrop it is kept, so that glass going in and out of view allocates nothing.
    keeps_backdrop: bool,
    foresight: Option<Foresight>,
}

impl Renderer {
    /// It must be given every frame of its scene, from the first. With `foresees`, it compiles in the background the
    /// pipelines of meshes that no view has seen yet.
    pub fn new(gpu: Arc<Device>, foresees: bool) -> Self {
        Self {
            resident: Resident::new(&gpu),
            buffers: FrameBuffers::new(&gpu),
            targets: Targets::new(&gpu),
            groups: Groups::new(&gpu),
            meter: Meter::new(&gpu),
            occlusion: Occlusion::new(&gpu),
            multi_draw: MultiDraw::of(&gpu),
            blends: None,
            in_flight: None,
            keeps_backdrop: false,
            foresight: foresees.then(Foresight::default),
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
        let (gpu, mut notes) = (&self.gpu.clone(), Vec::new());
        let mut uploads = gpu.encoder("uploads");
        self.resident.update(gpu, scene, request, &mut uploads, &mut notes)?;
        let style = self.write_frame(scene, frame, request, workers)?;
        let steps = self.lay_out(frame, request, &style)?;

        let (calls, pipelines) = (&self.buffers.calls, &mut self.resident.pipelines);
        let overlays = Overlays::new(&frame.views, calls, request);
        self.occlusion.prepare(gpu, pipelines, &self.targets.depth.view, request);
        prepare_pipelines(pipelines, calls, &steps, &overlays, &style);
        if let Some(foresight) = &mut self.foresight {
            foresight.look_ahead(scene, &style, request.shaders.is_some(), pipelines);
        }
        let groups = &self.groups.current(gpu, &self.resident, &self.buffers, &self.occlusion, &self.targets);
        // Recording with an object that failed would only bury the first error.
        gpu.check()?;

        let Resident { pipelines, geometry, textures, .. } = &self.resident;
        let bindings = Bindings {
            pipelines,
            geometry,
            textures,
            scene: &groups.scene,
            arguments: &self.buffers.arguments.buffer,
            culled_from: None,
            multi_draw: self.multi_draw.as_ref().filter(|_| scene.switches.multi_draw),
        };
        let recorder = Recorder {
            gpu,
            bindings,
            groups,
            occlusion: &self.occlusion,
            stream: &self.buffers.stream.buffer,
            targets: &self.targets,
            views: &frame.views,
            calls,
            outlined: &overlays.outlined,
            style,
        };
        let recorded = recorder.record(&steps, &mut self.meter, workers, scene.switches.parallel);
        let mut figures = gpu.encoder("figures");
        self.meter.resolve(gpu, &mut figures, frame.number, &self.occlusion);
        let submission = gpu.submit([uploads.finish()].into_iter().chain(recorded.commands).chain([figures.finish()]));
        frame.submitted = recorded.submitted;

        if request.look.mode == Mode::Wireframe && !gpu.features.contains(wgpu::Features::POLYGON_MODE_LINE) {
            notes.push(
                "this adapter cannot draw the edges of triangles, so the wireframe mode shows only their faces".into(),
            );
        }
        let picture = Picture {
            texture: self.targets.pictures[0].view.clone(),
            size: request.size,
            picked: overlays.pick(gpu, bindings)?,
            pixels: None,
            notes,
            describer: Describer { style, resolver: pipelines.resolver(), shaders: pipelines.shaders().clone() },
        };
        Ok((picture, submission))
    }

    /// Uploads the frame's draws, its plan for occlusion culling and its views.
    fn write_frame(
        &mut self,
        scene: &Scene,
        frame: &Frame,
        request: &PictureRequest,
        workers: &Workers,
    ) -> Result<Style, GpuError> {
        let reference = (request.look.lighting == Lighting::Reference).then(Lights::reference);
        let lights = reference.as_ref().unwrap_or(&scene.lights);
        let style = Style::new(scene, frame, request, lights, self.blends(frame));
        let packing = Packing {
            scene,
            textures: &self.resident.textures,
            painter: Painter::new(frame, request.look.mode),
            multi_draw: scene.switches.multi_draw && self.multi_draw.is_some(),
            nearest_first: nearest_first(&scene.switches, request),
        };
        let gpu = &self.gpu;
        self.buffers.write_draws(gpu, frame, &packing, workers)?;
        self.occlusion.plan(gpu, frame, request, &self.buffers, &self.resident, &self.meter.latest(gpu))?;
        self.buffers.write_views(gpu, frame, request, lights, &style, &self.occlusion)?;
        Ok(style)
    }

    fn blends(&mut self, frame: &Frame) -> bool {
        let tables = &frame.tables;
        self.blends.take_if(|(revision, _)| *revision != tables.revision);
        let any_blends = || tables.materials.iter().any(|(_, material)| material.state.is_translucent);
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
}

/// Compiles what the frame draws with and is not ready.
fn prepare_pipelines(
    pipelines: &mut Pipelines,
    calls: &[Vec<ListCalls>],
    steps: &[Step],
    overlays: &Overlays,
    style: &Style,
) {
    let resolver = pipelines.resolver();
    let calls = calls.iter().flatten().flat_map(|list| &list.calls);
    let drawn = calls.filter(|call| call.changes.contains(StateChanges::PIPELINE)).map(|call| call.pipeline);
    let meshes = FxHashSet::from_iter(drawn).into_iter().flat_map(|id| style.resolve(resolver, id));
    let overlays = FxHashSet::from_iter(overlays.pipelines()).into_iter();
    let overlays = overlays.flat_map(|(id, purpose)| resolver.resolve(id, purpose, Msaa::Off));
    pipelines.prepare(meshes.chain(overlays).chain(steps.iter().filter_map(|step| style.screen_pipeline(&step.work))));
}

/// The pass that fills the depth buffer, unless the switches or the inspector ask for each list's own order.
fn nearest_first(switches: &Switches, request: &PictureRequest) -> Option<Pass> {
    let is_free = switches.sort && switches.multi_draw && switches.pipeline == Pipeline::Commands;
    (is_free && request.stop_after.is_none()).then_some(if switches.depth_prepass { Pass::Depth } else { Pass::Base })
}
