//! The frame's bind groups, each made again only when something in it is replaced.

use wgpu::BindingResource;

use super::{
    Device, frame_buffers::FrameBuffers, light::albedo_table, occlusion::Occlusion, resident::Resident,
    targets::Targets, view_uniform::ViewUniform,
};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Bound {
    Buffer(wgpu::Buffer),
    /// With its offset and size.
    Uniform(wgpu::Buffer, u32, usize),
    Texture(wgpu::TextureView),
    Sampler(wgpu::Sampler),
}

impl Bound {
    fn resource(&self) -> BindingResource<'_> {
        match self {
            Self::Buffer(buffer) => buffer.as_entire_binding(),
            Self::Uniform(buffer, offset, size) => BindingResource::Buffer(wgpu::BufferBinding {
                buffer,
                offset: (*offset).into(),
                size: wgpu::BufferSize::new(*size as u64),
            }),
            Self::Texture(view) => BindingResource::TextureView(view),
            Self::Sampler(sampler) => BindingResource::Sampler(sampler),
        }
    }
}

#[derive(Debug, Default)]
struct KeptGroup(Option<(Vec<Bound>, wgpu::BindGroup)>);

impl KeptGroup {
    fn of(&mut self, gpu: &Device, label: &str, layout: &wgpu::BindGroupLayout, bound: Vec<Bound>) -> wgpu::BindGroup {
        self.0.take_if(|(kept, _)| *kept != bound);
        let make = || {
            let group = gpu.bind_group(label, layout, bound.iter().map(Bound::resource));
            (bound, group)
        };
        self.0.get_or_insert_with(make).1.clone()
    }
}

pub(super) struct FrameGroups {
    pub scene: wgpu::BindGroup,
    /// The same, with the instances that occlusion culling leaves for its stream.
    pub unoccluded_scene: wgpu::BindGroup,
    pub lighting: wgpu::BindGroup,
    pub tonemap: wgpu::BindGroup,
    /// `None` where culling stands aside.
    pub occlusion: Option<wgpu::BindGroup>,
    pub smooth_sampler: wgpu::Sampler,
}

#[derive(Debug)]
pub(super) struct Groups {
    smooth_sampler: wgpu::Sampler,
    shadow_sampler: wgpu::Sampler,
    albedo_table: wgpu::TextureView,
    kept: [KeptGroup; 5],
}

impl Groups {
    pub fn new(gpu: &Device) -> Self {
        let linear = wgpu::FilterMode::Linear;
        let smooth = wgpu::SamplerDescriptor {
            label: Some("smooth"),
            mag_filter: linear,
            min_filter: linear,
            ..Default::default()
        };
        let shadow = wgpu::SamplerDescriptor {
            label: Some("shadow"),
            compare: Some(wgpu::CompareFunction::GreaterEqual),
            ..smooth
        };
        Self {
            smooth_sampler: gpu
                .device
                .create_sampler(&wgpu::SamplerDescriptor { mipmap_filter: wgpu::MipmapFilterMode::Linear, ..smooth }),
            shadow_sampler: gpu.device.create_sampler(&shadow),
            albedo_table: albedo_table().upload(gpu, "albedo table").create_view(&Default::default()),
            kept: Default::default(),
        }
    }

    pub fn current(
        &mut self,
        gpu: &Device,
        resident: &Resident,
        buffers: &FrameBuffers,
        occlusion: &Occlusion,
        targets: &Targets,
    ) -> FrameGroups {
        let (layouts, texture) =
            (resident.pipelines.layouts(), |view: &wgpu::TextureView| Bound::Texture(view.clone()));
        let scene = |stream| {
            let storage =
                [&buffers.records, stream].into_iter().chain(&resident.objects.pages).chain(&resident.data.pages);
            let view = Bound::Uniform(buffers.uniforms.clone(), 0, size_of::<ViewUniform>());
            [view].into_iter().chain(storage.map(|growing| Bound::Buffer(growing.buffer.clone()))).collect()
        };
        let lighting = vec![
            Bound::Sampler(self.smooth_sampler.clone()),
            texture(&resident.sky.cube),
            texture(&self.albedo_table),
            texture(&targets.shadows.view),
            Bound::Sampler(self.shadow_sampler.clone()),
            texture(&targets.backdrop.view),
            Bound::Buffer(buffers.lamps.buffer.clone()),
            texture(&resident.sky.panorama),
        ];
        let finish =
            Bound::Uniform(buffers.uniforms.clone(), FrameBuffers::FINISH_OFFSET, ViewUniform::STRIDE as usize);
        let tonemap = vec![finish, texture(&targets.linear.view), texture(&targets.mask.view)];
        let [kept_scene, kept_unoccluded, kept_lighting, kept_tonemap, kept_occlusion] = &mut self.kept;
        FrameGroups {
            scene: kept_scene.of(gpu, "scene", &layouts.scene, scene(&buffers.stream)),
            unoccluded_scene: kept_unoccluded.of(gpu, "unoccluded scene", &layouts.scene, scene(&occlusion.survivors)),
            lighting: kept_lighting.of(gpu, "lighting", &layouts.lighting, lighting),
            tonemap: kept_tonemap.of(gpu, "tone mapping", &layouts.tonemap, tonemap),
            occlusion: occlusion.bound().map(|bound| kept_occlusion.of(gpu, "occlusion", &layouts.occlusion, bound)),
            smooth_sampler: self.smooth_sampler.clone(),
        }
    }
}
