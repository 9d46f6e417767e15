//! The bind group layouts. Mesh passes bind the scene at 0, the lighting at 1 and a material's textures at 2.

use wgpu::{
    BindGroupLayout, BindingType, BufferBindingType, SamplerBindingType, ShaderStages, TextureSampleType,
    TextureViewDimension,
};

use super::{
    Device,
    occlusion::PYRAMID_FORMAT,
    shader::{Pages, PyramidSource},
    view_uniform::ViewUniform,
};
use crate::import::Slot;

/// The scene's group has the view, the draw records and the stream, and then the pages of the GPU scene.
pub const FIRST_PAGE_BINDING: u32 = 3;
/// The textures of the lighting group, which count against the limit of a stage.
const LIGHTING_TEXTURES: u32 = 5;

#[derive(Debug)]
pub(super) struct Layouts {
    pub pages: Pages,
    pub scene: BindGroupLayout,
    pub lighting: BindGroupLayout,
    /// By the number of textures, up to the most that the device can bind.
    pub textures: Vec<BindGroupLayout>,
    pub tonemap: BindGroupLayout,
    pub downsample: BindGroupLayout,
    pub scatter: BindGroupLayout,
    pub occlusion: BindGroupLayout,
    /// Whether the device has what occlusion culling needs.
    pub can_cull: bool,
    /// From one sample a texel, and from several.
    pyramid: [BindGroupLayout; 2],
}

fn buffer(ty: BufferBindingType) -> BindingType {
    BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None }
}

pub(super) fn storage(read_only: bool) -> BindingType {
    buffer(BufferBindingType::Storage { read_only })
}

fn texture(sample_type: TextureSampleType, view_dimension: TextureViewDimension) -> BindingType {
    BindingType::Texture { sample_type, view_dimension, multisampled: false }
}

impl Layouts {
    /// Equal descriptors give layouts that are interchangeable, so bind groups outlive a change of `pages`.
    pub fn new(gpu: &Device, pages: Pages) -> Self {
        let staged = |label: &str, types: &[(BindingType, ShaderStages)]| {
            let entry =
                |(&(ty, visibility), binding)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
            let entries = Vec::from_iter(types.iter().zip(0..).map(entry));
            gpu.device
                .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some(label), entries: &entries })
        };
        let layout = |label: &str, stages: ShaderStages, types: &[BindingType]| {
            staged(label, &Vec::from_iter(types.iter().map(|ty| (*ty, stages))))
        };
        let filtered = TextureSampleType::Float { filterable: true };
        let (image, sampler) =
            (texture(filtered, TextureViewDimension::D2), BindingType::Sampler(SamplerBindingType::Filtering));

        let layers = texture(filtered, TextureViewDimension::D2Array);
        let min_binding_size = wgpu::BufferSize::new(size_of::<ViewUniform>() as u64);
        let view = BindingType::Buffer { ty: BufferBindingType::Uniform, has_dynamic_offset: true, min_binding_size };
        // Culling reads the stream and the GPU scene, besides four buffers of its own.
        let can_cull = gpu.features.contains(wgpu::Features::INDIRECT_FIRST_INSTANCE)
            && pages.objects + pages.data + 5 <= gpu.limits.max_storage_buffers_per_shader_stage;
        let culling = if can_cull { ShaderStages::COMPUTE } else { ShaderStages::NONE };
        let mut scene = vec![(view, ShaderStages::VERTEX_FRAGMENT | culling), (storage(true), ShaderStages::VERTEX)];
        scene.extend((0..1 + pages.objects).map(|_| (storage(true), ShaderStages::VERTEX | culling)));
        scene.extend((0..pages.data).map(|_| (storage(true), ShaderStages::VERTEX_FRAGMENT | culling)));

        let (cube, shadows) = (
            texture(filtered, TextureViewDimension::Cube),
            texture(TextureSampleType::Depth, TextureViewDimension::D2Array),
        );
        let lighting = [
            sampler,
            cube,
            image,
            shadows,
            BindingType::Sampler(SamplerBindingType::Comparison),
            image,
            storage(true),
            image,
        ];
        let depths = |multisampled| BindingType::Texture {
            sample_type: TextureSampleType::Float { filterable: false },
            view_dimension: TextureViewDimension::D2,
            multisampled,
        };
        let level = BindingType::StorageTexture {
            access: wgpu::StorageTextureAccess::WriteOnly,
            format: PYRAMID_FORMAT,
            view_dimension: TextureViewDimension::D2,
        };
        let most_textures = (gpu.limits.max_sampled_textures_per_shader_stage - LIGHTING_TEXTURES)
            .min(gpu.limits.max_samplers_per_shader_stage - 2)
            .min(<Slot as strum::VariantArray>::VARIANTS.len() as u32);
        Self {
            pages,
            scene: staged("scene", &scene),
            lighting: layout("lighting", ShaderStages::FRAGMENT, &lighting),
            textures: (0..=most_textures as usize)
                .map(|count| layout("textures", ShaderStages::FRAGMENT, &[layers, sampler].repeat(count)))
                .collect(),
            tonemap: layout(
                "tone mapping",
                ShaderStages::FRAGMENT,
                &[buffer(BufferBindingType::Uniform), image, image],
            ),
            downsample: layout("downsample", ShaderStages::FRAGMENT, &[sampler, image]),
            scatter: layout("scatter", ShaderStages::COMPUTE, &[storage(true), storage(false)]),
            occlusion: layout(
                "occlusion",
                ShaderStages::COMPUTE,
                &[storage(true), storage(false), storage(false), storage(false), depths(false)],
            ),
            can_cull,
            pyramid: [false, true]
                .map(|multisampled| layout("depth pyramid", ShaderStages::COMPUTE, &[depths(multisampled), level])),
        }
    }

    pub fn pyramid(&self, source: PyramidSource) -> &BindGroupLayout {
        &self.pyramid[usize::from(source == PyramidSource::Samples)]
    }

    pub fn most_textures(&self) -> usize {
        self.textures.len() - 1
    }
}
