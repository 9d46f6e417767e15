//! The scene as the GPU holds it, kept up to date from each frame's uploads.

use std::sync::Arc;

use super::{
    Device, GpuError, PictureRequest,
    light::SkyLight,
    pipelines::Pipelines,
    shader::Pages,
    store::{GeometryPages, PagedBuffer, Textures},
};
use crate::{config::Lighting, draw::SkyId, scene::Scene, world::Sky};

#[derive(Debug)]
pub(super) struct Resident {
    pub objects: PagedBuffer,
    pub data: PagedBuffer,
    pub geometry: GeometryPages,
    pub textures: Textures,
    /// Its layouts follow the number of pages.
    pub pipelines: Pipelines,
    pub sky: SkyLight,
    /// What it was made for; `None` stands for the reference environment.
    sky_id: Option<SkyId>,
}

impl Resident {
    pub fn new(gpu: &Arc<Device>) -> Self {
        let (objects, data) = (PagedBuffer::new(gpu, "objects"), PagedBuffer::new(gpu, "scene data"));
        let pipelines = Pipelines::new(gpu.clone(), Arc::default(), Pages { shift: data.shift, ..Pages::default() });
        Self {
            objects,
            data,
            geometry: GeometryPages::default(),
            textures: Textures::default(),
            pipelines,
            sky: SkyLight::new(gpu, &Sky::Procedural),
            sky_id: Some(SkyId::default()),
        }
    }

    pub fn update(
        &mut self,
        gpu: &Arc<Device>,
        scene: &Scene,
        request: &PictureRequest,
        encoder: &mut wgpu::CommandEncoder,
        notes: &mut Vec<String>,
    ) -> Result<(), GpuError> {
        let (uploads, shaders) = (&scene.uploads, request.shaders.as_ref());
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
        self.update_sky(gpu, scene, request.look.lighting);
        self.textures.upload(gpu, self.pipelines.layouts(), &uploads.resources, notes);
        self.geometry.upload(gpu, &uploads.resources)
    }

    /// Makes the sky light if it is not the one that the scene's commands bind.
    fn update_sky(&mut self, gpu: &Device, scene: &Scene, lighting: Lighting) {
        let wanted = (lighting == Lighting::Scene).then_some(scene.sky_id);
        if std::mem::replace(&mut self.sky_id, wanted) != wanted {
            self.sky = if wanted.is_some() { SkyLight::new(gpu, &scene.sky) } else { SkyLight::reference(gpu) };
        }
    }
}
