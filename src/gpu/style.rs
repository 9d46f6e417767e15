//! How a frame is lit, coloured and finished: all that resolves its logical pipelines.

use glam::{Vec3, Vec4};
use smallvec::SmallVec;

use super::{
    PictureRequest,
    pipelines::{PipelineKey, Resolver},
    schedule::Work,
    shader::{Purpose, Scenery, Screen},
};
use crate::{
    config::{Lighting, Mode, Msaa, Rgb},
    draw::{Pass, PipelineId},
    report::{Frame, palette},
    scene::Scene,
    world::{Lights, Sky},
};

/// Behind the modes that show no sky.
const PLAIN_BACKGROUND: Rgb = Rgb::from_hex(0x1b1d21);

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
    /// `blends` says whether the scene has a translucent material.
    pub fn new(scene: &Scene, frame: &Frame, request: &PictureRequest, lights: &Lights, blends: bool) -> Self {
        let (switches, look) = (&scene.switches, &request.look);
        let mut scenery = Scenery { mode: look.mode, ..Scenery::default() };
        if scenery.is_lit() {
            let has_shadows = frame.views.iter().any(|lists| !lists.cascades.is_empty());
            scenery.shadows = has_shadows.then_some((switches.shadow_cascades.get(), switches.shadow_filter));
            (scenery.lamps, scenery.fog) = (!lights.others.is_empty(), look.fog_metres.is_some());
            // Blending, averaging samples and outlines all need the picture before its tones are mapped.
            scenery.direct = !blends && look.msaa == Msaa::Off && !request.has_outline();
        }
        let sun_disc = look.lighting == Lighting::Scene && matches!(scene.sky, Sky::Procedural);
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

    /// The pipelines that draw a command in its own pass.
    pub fn resolve(&self, resolver: Resolver, pipeline: PipelineId) -> SmallVec<[PipelineKey; 2]> {
        let (purpose, msaa) = self.of_pass(pipeline.pass);
        resolver.resolve(pipeline, purpose, msaa)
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
    pub fn clear_color(&self) -> wgpu::Color {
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
