//! Tells the inspector what a frame's passes are made of, from the same code that makes their pipelines.

use std::sync::Arc;

use wgpu::naga;

use super::{
    Shaders,
    pipelines::{PipelineKey, Resolver},
    render_state::{self, RenderState},
    schedule::Work,
    shader::Variant,
    style::Style,
};
use crate::draw::PipelineId;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Described {
    Mesh(PipelineId),
    Sky,
    ToneMapping,
}

#[derive(Clone, Debug, Default)]
pub struct Description {
    /// Names and values.
    pub state: Vec<(String, String)>,
    /// What the shader declares: each one's group and binding, and its name and kind.
    pub bindings: Vec<(String, String)>,
    /// By line.
    pub source: Vec<String>,
}

/// What resolved one frame's pipelines. It needs no device.
#[derive(Clone, Debug)]
pub struct Describer {
    pub(super) style: Style,
    pub(super) resolver: Resolver,
    pub(super) shaders: Arc<Shaders>,
}

impl PartialEq for Describer {
    fn eq(&self, other: &Self) -> bool {
        (self.style, self.resolver) == (other.style, other.resolver) && Arc::ptr_eq(&self.shaders, &other.shaders)
    }
}

impl Describer {
    /// `None` for a sky that the frame does not draw. Of a command that is drawn twice, it describes the second time.
    pub fn describe(&self, described: Described) -> Option<Description> {
        let key = match described {
            Described::Mesh(pipeline) => self.style.resolve(self.resolver, pipeline).pop()?,
            Described::Sky => self.style.screen_pipeline(&Work::Sky)?,
            Described::ToneMapping => self.style.screen_pipeline(&Work::Tonemap)?,
        };
        let variant = match key {
            PipelineKey::Mesh { variant, .. } => Variant::Mesh(variant),
            PipelineKey::Screen(screen, _) => Variant::Screen(screen),
        };
        Some(Description {
            state: state(render_state::of(key)).into_iter().map(|(name, value)| (name.into(), value)).collect(),
            bindings: self.shaders.compile(&variant).map(|(module, _)| bindings(&module)).unwrap_or_default(),
            source: self.shaders.source(&variant).lines().map(Into::into).collect(),
        })
    }
}

fn state(RenderState { primitive, depth_stencil, multisample, target }: RenderState) -> Vec<(&'static str, String)> {
    let none = || "none".to_owned();
    let depth = |depth: wgpu::DepthStencilState| {
        let test = depth.depth_compare.map_or_else(none, |compare| format!("{compare:?}"));
        let writes = if depth.depth_write_enabled == Some(true) { "written" } else { "not written" };
        let bias =
            if depth.bias.is_enabled() { format!(", slope bias {}", depth.bias.slope_scale) } else { String::new() };
        format!("{:?}, {test}, {writes}{bias}", depth.format)
    };
    let blend = target.as_ref().and_then(|target| target.blend).map(|blend| blend.color);
    vec![
        ("Colour target", target.map_or_else(none, |target| format!("{:?}", target.format))),
        (
            "Blending",
            blend.map_or_else(none, |blend| {
                format!("source × {:?} + target × {:?}", blend.src_factor, blend.dst_factor)
            }),
        ),
        ("Depth", depth_stencil.map_or_else(none, depth)),
        ("Primitives", format!("{:?}, {:?}", primitive.topology, primitive.polygon_mode)),
        (
            "Culled faces",
            primitive.cull_mode.map_or_else(none, |face| format!("{face:?}; the front is {:?}", primitive.front_face)),
        ),
        ("Samples", multisample.count.to_string()),
    ]
}

fn bindings(module: &naga::Module) -> Vec<(String, String)> {
    let bound = module.global_variables.iter().filter_map(|(_, variable)| Some((variable.binding?, variable)));
    let mut bound = Vec::from_iter(bound);
    bound.sort_by_key(|(place, _)| *place);
    let row = |(place, variable): (naga::ResourceBinding, &naga::GlobalVariable)| {
        let kind = match (&module.types[variable.ty].inner, variable.space) {
            (naga::TypeInner::Image { .. }, _) => "texture",
            (naga::TypeInner::Sampler { .. }, _) => "sampler",
            (_, naga::AddressSpace::Uniform) => "uniform buffer",
            _ => "storage buffer",
        };
        (
            format!("Group {}, {}", place.group, place.binding),
            format!("{}: {kind}", variable.name.as_deref().unwrap_or("")),
        )
    };
    bound.into_iter().map(row).collect()
}
