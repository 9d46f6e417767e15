//! The textures that a frame draws to, each made again only when what is asked of it changes.

use wgpu::{TextureFormat, TextureUsages};

use super::{
    Device, GpuError,
    render_state::{DEPTH_FORMAT, DIRECT_FORMAT, LINEAR_FORMAT, MASK_FORMAT, PICTURE_FORMAT},
};
use crate::{
    config::{Msaa, Size},
    visibility::ViewLists,
};

const NO_SIZE: Size = Size { width: 1, height: 1 };

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct TargetSpec {
    pub label: &'static str,
    pub format: TextureFormat,
    pub size: Size,
    pub msaa: Msaa,
    /// `None` for a plain texture, and not an array.
    pub layers: Option<u32>,
    pub levels: u32,
    pub usage: TextureUsages,
}

impl TargetSpec {
    pub fn new(label: &'static str, format: TextureFormat, size: Size) -> Self {
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
        Self { label, format, size, msaa: Msaa::Off, layers: None, levels: 1, usage }
    }

    pub fn also(self, usage: TextureUsages) -> Self {
        Self { usage: self.usage | usage, ..self }
    }
}

#[derive(Debug)]
pub(super) struct Target {
    spec: TargetSpec,
    pub view: wgpu::TextureView,
    /// A view of each layer, or of each level. A picture's one encodes sRGB as it is written.
    pub slices: Vec<wgpu::TextureView>,
}

impl Target {
    pub fn new(gpu: &Device, spec: TargetSpec) -> Self {
        let (label, layers) = (Some(spec.label), spec.layers.unwrap_or(1));
        let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
            label,
            size: wgpu::Extent3d { width: spec.size.width, height: spec.size.height, depth_or_array_layers: layers },
            mip_level_count: spec.levels,
            sample_count: spec.msaa as u32,
            dimension: wgpu::TextureDimension::D2,
            format: spec.format,
            usage: spec.usage,
            view_formats: if spec.format == PICTURE_FORMAT { &[DIRECT_FORMAT] } else { &[] },
        });
        let slice = |index: u32| {
            texture.create_view(&wgpu::TextureViewDescriptor {
                label,
                dimension: Some(wgpu::TextureViewDimension::D2),
                format: (spec.format == PICTURE_FORMAT).then_some(DIRECT_FORMAT),
                base_mip_level: index % spec.levels,
                mip_level_count: Some(1),
                base_array_layer: index / spec.levels,
                array_layer_count: Some(1),
                ..Default::default()
            })
        };
        let dimension = spec.layers.map(|_| wgpu::TextureViewDimension::D2Array);
        let view = texture.create_view(&wgpu::TextureViewDescriptor { label, dimension, ..Default::default() });
        Self { spec, view, slices: (0..layers * spec.levels).map(slice).collect() }
    }

    pub fn fit(&mut self, gpu: &Device, spec: TargetSpec) {
        if self.spec != spec {
            *self = Self::new(gpu, spec);
        }
    }
}

/// What a frame needs of its targets. Whatever it does not need shrinks to one texel.
#[derive(Clone, Copy, Debug)]
pub(super) struct Needs {
    pub size: Size,
    pub msaa: Msaa,
    pub shadow_side: u32,
    pub shadow_layers: u32,
    pub linear: bool,
    pub backdrop: bool,
    pub outline: bool,
}

#[derive(Debug)]
pub(super) struct Targets {
    pub linear: Target,
    pub multisampled: Target,
    pub depth: Target,
    pub shadows: Target,
    pub backdrop: Target,
    pub mask: Target,
    /// This frame's, and the one before, which the window may still be showing.
    pub pictures: [Target; 2],
}

impl Targets {
    pub fn new(gpu: &Device) -> Self {
        let empty = || Target::new(gpu, TargetSpec::new("unused", MASK_FORMAT, NO_SIZE));
        Self {
            linear: empty(),
            multisampled: empty(),
            depth: empty(),
            shadows: empty(),
            backdrop: empty(),
            mask: empty(),
            pictures: [empty(), empty()],
        }
    }

    pub fn fit(&mut self, gpu: &Device, needs: Needs) -> Result<(), GpuError> {
        let Needs { size, msaa, .. } = needs;
        if size.width.max(size.height) > gpu.limits.max_texture_dimension_2d {
            return Err(GpuError::TooLarge(format!("a picture of {}x{}", size.width, size.height)));
        }
        let sized = |needed: bool| if needed { size } else { NO_SIZE };
        let side = if needs.shadow_layers == 0 { 1 } else { needs.shadow_side };
        let shadows = TargetSpec::new("shadow maps", DEPTH_FORMAT, Size { width: side, height: side });
        let backdrop = TargetSpec::new("backdrop", LINEAR_FORMAT, sized(needs.backdrop)).also(TextureUsages::COPY_DST);
        let multisampled = TargetSpec::new("linear samples", LINEAR_FORMAT, sized(msaa != Msaa::Off));
        self.pictures.swap(0, 1);
        for (target, spec) in [
            (
                &mut self.linear,
                TargetSpec::new("linear picture", LINEAR_FORMAT, sized(needs.linear)).also(TextureUsages::COPY_SRC),
            ),
            (&mut self.multisampled, TargetSpec { msaa, usage: TextureUsages::RENDER_ATTACHMENT, ..multisampled }),
            (&mut self.depth, TargetSpec { msaa, ..TargetSpec::new("depth", DEPTH_FORMAT, size) }),
            (&mut self.shadows, TargetSpec { layers: Some(needs.shadow_layers.max(1)), ..shadows }),
            (
                &mut self.backdrop,
                TargetSpec { levels: backdrop.size.width.max(backdrop.size.height).ilog2() + 1, ..backdrop },
            ),
            (&mut self.mask, TargetSpec::new("selection", MASK_FORMAT, sized(needs.outline))),
            (&mut self.pictures[0], TargetSpec::new("picture", PICTURE_FORMAT, size).also(TextureUsages::COPY_SRC)),
        ] {
            target.fit(gpu, spec);
        }
        Ok(())
    }
}

/// The views' shadow maps are layers of one texture, in order.
pub(super) fn first_shadow_layer(views: &[ViewLists], view: usize) -> u32 {
    views[..view].iter().map(|lists| lists.cascades.len() as u32).sum()
}
