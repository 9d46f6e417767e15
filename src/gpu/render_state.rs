//! The fixed-function state of each pipeline, and the formats of the targets.

use wgpu::{BlendState, CompareFunction, TextureFormat};

use super::{
    pipelines::PipelineKey,
    shader::{MeshVariant, Purpose, Screen},
};
use crate::{
    config::{Mode, Msaa},
    draw::{Pass, PipelineFlags},
    import::Topology,
};

/// Linear light, already exposed. Alpha is coverage: zero where nothing was drawn.
pub const LINEAR_FORMAT: TextureFormat = TextureFormat::Rgba16Float;
/// Reversed: cleared to 0, and 1 is near.
pub const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;
/// sRGB values, in a format that does not decode them.
pub const PICTURE_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;
/// The same texels, for passes that draw straight to them.
pub const DIRECT_FORMAT: TextureFormat = TextureFormat::Rgba8UnormSrgb;
pub const MASK_FORMAT: TextureFormat = TextureFormat::R8Unorm;
pub const PICK_FORMAT: TextureFormat = TextureFormat::R32Uint;

pub(super) struct RenderState {
    pub primitive: wgpu::PrimitiveState,
    pub depth_stencil: Option<wgpu::DepthStencilState>,
    pub multisample: wgpu::MultisampleState,
    pub target: Option<wgpu::ColorTargetState>,
}

fn depth(write: bool, compare: CompareFunction) -> wgpu::DepthStencilState {
    wgpu::DepthStencilState {
        format: DEPTH_FORMAT,
        depth_write_enabled: Some(write),
        depth_compare: Some(compare),
        stencil: Default::default(),
        bias: Default::default(),
    }
}

fn multisample(msaa: Msaa) -> wgpu::MultisampleState {
    wgpu::MultisampleState { count: msaa as u32, ..Default::default() }
}

pub(super) fn of(key: PipelineKey) -> RenderState {
    let (screen, msaa) = match key {
        PipelineKey::Mesh { variant, cull, msaa } => return of_mesh(variant, cull, msaa),
        PipelineKey::Screen(screen, msaa) => (screen, msaa),
    };
    RenderState {
        primitive: Default::default(),
        depth_stencil: matches!(screen, Screen::Sky { .. }).then(|| depth(false, CompareFunction::GreaterEqual)),
        multisample: multisample(msaa),
        target: Some(match screen {
            Screen::Tonemap { .. } => PICTURE_FORMAT.into(),
            Screen::Sky { direct: true, .. } => DIRECT_FORMAT.into(),
            Screen::Sky { .. } | Screen::Downsample => LINEAR_FORMAT.into(),
        }),
    }
}

fn of_mesh(variant: MeshVariant, cull_mode: Option<wgpu::Face>, msaa: Msaa) -> RenderState {
    let MeshVariant { pipeline, purpose, .. } = variant;
    let mode = variant.scenery().map(|scenery| scenery.mode);
    let blends = pipeline.flags.contains(PipelineFlags::BLENDED) && mode.is_some_and(|mode| mode != Mode::Normal);
    let mut depth = match mode {
        Some(Mode::Overdraw) => depth(false, CompareFunction::Always),
        _ => depth(!blends && purpose != Purpose::Edges, CompareFunction::GreaterEqual),
    };
    if pipeline.pass == Pass::Shadow && pipeline.topology == Topology::Triangles {
        depth.bias.slope_scale = -1.0;
    }
    let adding = wgpu::BlendComponent { dst_factor: wgpu::BlendFactor::One, ..wgpu::BlendComponent::REPLACE };
    let blend = match mode {
        Some(Mode::Overdraw) => Some(BlendState { color: adding, alpha: adding }),
        _ => blends.then_some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
    };
    let format = match purpose {
        Purpose::Depth => None,
        Purpose::Color(scenery) if scenery.direct => Some(DIRECT_FORMAT),
        Purpose::Color(_) | Purpose::Edges => Some(LINEAR_FORMAT),
        Purpose::Pick => Some(PICK_FORMAT),
        Purpose::Outline => Some(MASK_FORMAT),
    };
    RenderState {
        primitive: wgpu::PrimitiveState {
            topology: match pipeline.topology {
                Topology::Points => wgpu::PrimitiveTopology::PointList,
                Topology::Lines => wgpu::PrimitiveTopology::LineList,
                Topology::Triangles => wgpu::PrimitiveTopology::TriangleList,
            },
            front_face: if pipeline.flags.contains(PipelineFlags::MIRRORED) {
                wgpu::FrontFace::Cw
            } else {
                wgpu::FrontFace::Ccw
            },
            cull_mode,
            polygon_mode: if purpose == Purpose::Edges { wgpu::PolygonMode::Line } else { wgpu::PolygonMode::Fill },
            ..Default::default()
        },
        depth_stencil: (purpose != Purpose::Outline).then_some(depth),
        multisample: multisample(msaa),
        target: format.map(|format| wgpu::ColorTargetState { blend, ..format.into() }),
    }
}
