//! The scene as the GPU holds it, kept up to date from each frame's uploads.

use std::sync::Arc;

use super::{
    Device, GpuError, Shaders,
    light::SkyLight,
    pipelines::Pipelines,
    shader::Pages,
    store::{GeometryPages, PagedBuffer, Textures},
};
use crate::{config::Lighting, draw::SkyId, scene::Scene};

#[derive(Debug)]
pub(super) struct Resident {
    pub objects: PagedBuffer,
    pub data: PagedBuffer,
    pub geometry: GeometryPages,
    pub textures: Textures,
    /// Its layouts follow the number of pages.
    pub pipelines: Pipelines,
    /// With the id that it was made for; `None` there stands for the reference environment.
    sky: Option<(Option<SkyId>, SkyLight)>,
}

impl Resident {
    pub fn new(gpu: &Arc<Device>) -> Self {
        let (objects, data) = (PagedBuffer::new(gpu, "objects"), PagedBuffer::new(gpu, "scene data"));
        let pipelines = Pipelines::new(gpu.clone(), Arc::default(), Pages { shift: data.shift, ..Pages::default() });
        Self { objects, data, geometry: GeometryPages::default(), textures: Textures::default(), pipelines, sky: None }
    }

    pub fn update(
        &mut self,
        gpu: &Arc<Device>,
        scene: &Scene,
        shaders: Option<&Arc<Shaders>>,
        encoder: &mut wgpu::CommandEncoder,
        notes: &mut Vec<String>,
    ) -> Result<(), GpuError> {
        let uploads = &scene.uploads;
        self.objects.reserve(gpu, &uploads.objects)?;
        self.data.reserve(gpu, &uploads.data)?;
        let pages = Pages {
            objects: self.objects.pages.len() as u32,
            data: self.data.pages.len() as u32,
            shift: self.data.shift,
        };
        // The draw records and the stream take two more.
        if pages.objects + pages.data + 2 > gpu.limits.max_storage_buffers_per_shader_stage {
            return Err(GpuError::TooLarge("this scene's object and instance data".into()));
        }
        if pages != self.pipelines.layouts().pages || shaders.is_some() {
            self.pipelines = Pipelines::new(gpu.clone(), shaders.unwrap_or(self.pipelines.shaders()).clone(), pages);
        }
        self.objects.write(gpu, &uploads.objects, &mut self.pipelines, encoder)?;
        self.data.write(gpu, &uploads.data, &mut self.pipelines, encoder)?;
        self.textures.upload(gpu, self.pipelines.layouts(), &uploads.resources, notes);
        self.geometry.upload(gpu, &uploads.resources)
    }

    /// Makes the sky light if it is not the one that the scene's commands bind.
    pub fn update_sky(&mut self, gpu: &Device, sky: &crate::world::Sky, id: SkyId, lighting: Lighting) -> &SkyLight {
        let wanted = (lighting == Lighting::Scene).then_some(id);
        self.sky.take_if(|(made_for, _)| *made_for != wanted);
        let make = || if wanted.is_some() { SkyLight::new(gpu, sky) } else { SkyLight::reference(gpu) };
        &self.sky.get_or_insert_with(|| (wanted, make())).1
    }
}
