//! The depth pyramid that the late phase tests against.

use wgpu::{BindingResource, TextureFormat, TextureUsages};

use crate::{
    config::{Msaa, Size},
    gpu::{
        Device,
        pipelines::Pipelines,
        shader::{Kernel, PyramidSource},
        targets::{Target, TargetSpec},
    },
};

pub const PYRAMID_FORMAT: TextureFormat = TextureFormat::R32Float;
const LEVELS: u32 = 8;

#[derive(Debug)]
pub struct Pyramid {
    pub target: Target,
    /// The depth buffer that it is made from.
    pub depth: wgpu::TextureView,
    levels: Vec<(PyramidSource, wgpu::BindGroup)>,
}

impl Pyramid {
    /// Its sides, for a picture of `size`: they halve evenly at every level.
    pub fn size_for(size: Size) -> Size {
        let [width, height] = [size.width, size.height].map(|side| side.next_multiple_of(1 << (LEVELS - 1)));
        Size { width, height }
    }

    pub fn new(gpu: &Device, pipelines: &Pipelines, depth: &wgpu::TextureView, size: Size, msaa: Msaa) -> Self {
        let usage = TextureUsages::STORAGE_BINDING | TextureUsages::TEXTURE_BINDING;
        let target = Target::new(
            gpu,
            TargetSpec {
                levels: LEVELS,
                usage,
                ..TargetSpec::new("depth pyramid", PYRAMID_FORMAT, Self::size_for(size))
            },
        );
        let first = (if msaa == Msaa::Off { PyramidSource::Depth } else { PyramidSource::Samples }, depth);
        let sources = [first].into_iter().chain(target.slices.iter().map(|level| (PyramidSource::Level, level)));
        let level = |((source, finer), coarser)| {
            let views = [finer, coarser].map(BindingResource::TextureView);
            (source, gpu.bind_group("depth pyramid", pipelines.layouts().pyramid(source), views))
        };
        Self { levels: sources.zip(&target.slices).map(level).collect(), depth: depth.clone(), target }
    }

    pub fn kernels(&self) -> impl Iterator<Item = Kernel> {
        self.levels.iter().map(|(source, _)| Kernel::Pyramid(*source))
    }

    pub fn build(&self, pass: &mut wgpu::ComputePass, pipelines: &Pipelines) {
        let texture = self.target.view.texture();
        for ((source, group), level) in self.levels.iter().zip(0..) {
            pass.set_pipeline(pipelines.kernel(Kernel::Pyramid(*source)));
            pass.set_bind_group(0, group, &[]);
            pass.dispatch_workgroups(
                (texture.width() >> level).div_ceil(8),
                (texture.height() >> level).div_ceil(8),
                1,
            );
        }
    }
}
