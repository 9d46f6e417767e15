//! The pass processors, and the one command builder in which they all end.

use super::{
    Attributes, DrawCommand, DrawGeometry, DrawMaterial, Features, FrameData, GeometryId, MaterialState, MeshBatch,
    Pass, Passes, PipelineFlags, PipelineId, SkyId, Slots, VertexFactory,
};
use crate::{
    base::SharedColumn,
    config::{Overrides, Switches},
    import::AlphaMode,
    world::MaterialId,
};

/// All that commands are built from, but for the batch. There is no view in it.
#[derive(Clone, Copy)]
pub struct DrawContext<'a> {
    pub materials: &'a SharedColumn<MaterialId, DrawMaterial>,
    pub geometries: &'a SharedColumn<GeometryId, DrawGeometry>,
    pub switches: &'a Switches,
    pub sky: SkyId,
}

/// How much of a material a pass needs.
#[derive(Clone, Copy, PartialEq)]
enum Shader {
    DepthOnly,
    /// Depth, where the material's opacity lets it through.
    Opacity,
    Lit,
}

trait PassProcessor {
    fn accepts(material: &MaterialState, overrides: &Overrides, switches: &Switches) -> bool;
    fn shader(material: &MaterialState, is_fading: bool) -> Shader;
}

struct ShadowProcessor;
struct DepthProcessor;
struct BaseProcessor;
struct TranslucentProcessor;

impl PassProcessor for ShadowProcessor {
    fn accepts(material: &MaterialState, overrides: &Overrides, switches: &Switches) -> bool {
        switches.shadows && overrides.cast_shadow && (!material.is_translucent || overrides.volumetric_shadow)
    }

    fn shader(material: &MaterialState, is_fading: bool) -> Shader {
        if material.is_translucent { Shader::Opacity } else { DepthProcessor::shader(material, is_fading) }
    }
}

impl PassProcessor for DepthProcessor {
    fn accepts(material: &MaterialState, _: &Overrides, switches: &Switches) -> bool {
        switches.depth_prepass && !material.is_translucent
    }

    fn shader(material: &MaterialState, is_fading: bool) -> Shader {
        if material.alpha_mode == AlphaMode::Mask || is_fading { Shader::Opacity } else { Shader::DepthOnly }
    }
}

impl PassProcessor for BaseProcessor {
    fn accepts(material: &MaterialState, _: &Overrides, _: &Switches) -> bool {
        !material.is_translucent
    }

    fn shader(_: &MaterialState, _: bool) -> Shader {
        Shader::Lit
    }
}

impl PassProcessor for TranslucentProcessor {
    fn accepts(material: &MaterialState, _: &Overrides, _: &Switches) -> bool {
        material.is_translucent
    }

    fn shader(_: &MaterialState, _: bool) -> Shader {
        Shader::Lit
    }
}

macro_rules! process {
    ($pass:expr, $step:ident $arguments:tt) => {
        match $pass {
            Pass::Shadow => ShadowProcessor::$step $arguments,
            Pass::Depth => DepthProcessor::$step $arguments,
            Pass::Base => BaseProcessor::$step $arguments,
            Pass::Translucent => TranslucentProcessor::$step $arguments,
        }
    };
}

impl DrawContext<'_> {
    /// Whether a pass's processor takes the batch.
    #[inline]
    pub fn accepts(&self, pass: Pass, batch: &MeshBatch, overrides: &Overrides) -> bool {
        process!(pass, accepts(&self.materials[batch.material].state, overrides, self.switches))
    }

    #[inline]
    pub fn passes_of(&self, batch: &MeshBatch, overrides: &Overrides) -> Passes {
        let material = &self.materials[batch.material].state;
        Pass::ALL.into_iter().filter(|pass| process!(pass, accepts(material, overrides, self.switches))).collect()
    }

    /// The command for one element of a batch, and the geometry that it draws. `frame` is `None` for the cache.
    #[inline]
    pub fn build(
        &self,
        pass: Pass,
        batch: &MeshBatch,
        element: u8,
        frame: Option<&FrameData>,
    ) -> (DrawCommand, GeometryId) {
        let material = &self.materials[batch.material].state;
        let fade = frame.map_or(0, |frame| frame.fade);
        let shader = process!(pass, shader(material, fade != 0));

        let mut geometry_id = batch.geometry;
        let mut geometry = &self.geometries[geometry_id];
        if shader == Shader::DepthOnly
            && batch.factory.has_position_only_stream()
            && geometry.position_only != geometry_id
        {
            geometry_id = geometry.position_only;
            geometry = &self.geometries[geometry_id];
        }

        let mut flags = PipelineFlags::empty();
        flags.set(PipelineFlags::DOUBLE_SIDED, material.double_sided || batch.is_sprites);
        flags.set(PipelineFlags::MIRRORED, batch.mirrored && !batch.is_sprites);
        flags.set(PipelineFlags::MASKED, material.alpha_mode == AlphaMode::Mask);
        flags.set(PipelineFlags::BLENDED, material.alpha_mode == AlphaMode::Blend);
        flags.set(PipelineFlags::FADING, fade != 0);
        flags.set(PipelineFlags::SPRITES, batch.is_sprites);
        flags.set(PipelineFlags::MORPHING, batch.factory == VertexFactory::Skinned && geometry.morph_targets > 0);

        let (shading, features, slots) = match shader {
            Shader::DepthOnly => (Attributes::empty(), Features::empty(), Slots::default()),
            Shader::Opacity => {
                let features = material.features & (Features::UV_TRANSFORMS | Features::TRANSMISSION);
                (material.opacity_attributes, features, material.slots)
            }
            Shader::Lit => (material.attributes, material.features, material.slots),
        };
        let is_unskinned = batch.factory == VertexFactory::Skinned && !batch.has_joints;
        let placing = if is_unskinned { Attributes::empty() } else { batch.factory.position_attributes() };
        let attributes = geometry.attributes & (shading | placing);

        let command = DrawCommand {
            pipeline: PipelineId {
                pass,
                factory: batch.factory,
                topology: geometry.topology,
                attributes,
                flags,
                features,
                slots,
            },
            material: (shader != Shader::DepthOnly).then_some(material.binding),
            sky: if shader == Shader::Lit { self.sky } else { SkyId(0) },
            factory_words: batch.factory.bind(batch, geometry, frame),
            fade,
            geometry: geometry.range.element(element, batch.elements),
        };
        (command, geometry_id)
    }
}
