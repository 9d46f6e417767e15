//! All of the window that lives on the graphics device: its surface, and egui's painting onto it.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
};

use egui::{TextureId, epaint::ImageDelta};
use wgpu::CurrentSurfaceTexture;
use winit::window::Window;

use crate::gpu::{Abilities, Device, GpuError};

pub(super) struct Canvas {
    pub gpu: Arc<Device>,
    /// The views' picture, once there is one.
    pub picture: Option<TextureId>,
    window: Arc<Window>,
    instance: wgpu::Instance,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    is_configured: bool,
    renderer: egui_wgpu::Renderer,
}

impl Canvas {
    pub fn open(window: &Arc<Window>) -> Result<Self, GpuError> {
        let instance = Device::instance();
        // Without a driver there is no backend to make a surface with.
        let surface = instance.create_surface(window.clone()).map_err(|_| GpuError::NoAdapter)?;
        let gpu = Device::open(&instance, Some(&surface), Abilities::All)?;
        let mut config = surface.get_default_config(&gpu.adapter, 1, 1).ok_or(GpuError::NoAdapter)?;
        // egui blends sRGB values, and the picture holds them already.
        config.format = egui_wgpu::preferred_framebuffer_format(&surface.get_capabilities(&gpu.adapter).formats)
            .unwrap_or(config.format);
        config.present_mode = wgpu::PresentMode::AutoVsync;
        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        let renderer = egui_wgpu::Renderer::new(&gpu.device, config.format, options);
        Ok(Self {
            gpu,
            picture: None,
            window: window.clone(),
            instance,
            surface,
            config,
            is_configured: false,
            renderer,
        })
    }

    pub fn update_texture(&mut self, id: TextureId, delta: &ImageDelta) {
        self.renderer.update_texture(&self.gpu.device, &self.gpu.queue, id, delta);
    }

    pub fn free_texture(&mut self, id: TextureId) {
        self.renderer.free_texture(&id);
    }

    pub fn present(&mut self, shapes: &[egui::ClippedPrimitive], pixels_per_point: f32) -> Result<(), GpuError> {
        let present = || {
            if let Some(target) = self.next_target()? {
                self.draw(&target.texture, shapes, pixels_per_point);
                self.window.pre_present_notify();
                self.gpu.queue.present(target);
            }
            Ok(())
        };
        // wgpu and egui-wgpu panic if the device goes in the middle of some calls.
        catch_unwind(AssertUnwindSafe(present))
            .unwrap_or_else(|_| Err(GpuError::Lost("the interface could not be drawn".into())))
    }

    pub fn show_picture(&mut self, texture: &wgpu::TextureView) {
        let (device, filter) = (&self.gpu.device, wgpu::FilterMode::Nearest);
        match self.picture {
            Some(id) => self.renderer.update_egui_texture_from_wgpu_texture(device, texture, filter, id),
            None => self.picture = Some(self.renderer.register_native_texture(device, texture, filter)),
        }
    }

    /// `None` if there is nothing to draw on just now.
    fn next_target(&mut self) -> Result<Option<wgpu::SurfaceTexture>, GpuError> {
        let (size, longest) = (self.window.inner_size(), self.gpu.device.limits().max_texture_dimension_2d);
        let size = (size.width.clamp(1, longest), size.height.clamp(1, longest));
        if !std::mem::replace(&mut self.is_configured, true) || size != (self.config.width, self.config.height) {
            (self.config.width, self.config.height) = size;
            let _alone = self.gpu.pause_submissions();
            self.surface.configure(&self.gpu.device, &self.config);
        }
        match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(target) | CurrentSurfaceTexture::Suboptimal(target) => {
                return Ok(Some(target));
            }
            CurrentSurfaceTexture::Occluded => return Ok(None),
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Outdated => {}
            // Either may mean a lost device, which is told only to one who waits for it.
            CurrentSurfaceTexture::Validation => self.gpu.wait(None)?,
            CurrentSurfaceTexture::Lost => {
                self.gpu.wait(None)?;
                self.surface = self
                    .instance
                    .create_surface(self.window.clone())
                    .map_err(|cause| GpuError::Lost(cause.to_string()))?;
            }
        }

        self.is_configured = false;
        self.window.request_redraw();
        Ok(None)
    }

    fn draw(&mut self, target: &wgpu::Texture, shapes: &[egui::ClippedPrimitive], pixels_per_point: f32) {
        let Device { device, queue, .. } = &*self.gpu;
        let screen =
            egui_wgpu::ScreenDescriptor { size_in_pixels: [target.width(), target.height()], pixels_per_point };
        let mut encoder = device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("interface") });
        let uploads = self.renderer.update_buffers(device, queue, &mut encoder, shapes, &screen);
        let attachment = wgpu::RenderPassColorAttachment {
            view: &target.create_view(&Default::default()),
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store: wgpu::StoreOp::Store },
        };
        let descriptor = wgpu::RenderPassDescriptor {
            label: Some("interface"),
            color_attachments: &[Some(attachment)],
            ..Default::default()
        };
        self.renderer.render(&mut encoder.begin_render_pass(&descriptor).forget_lifetime(), shapes, &screen);
        self.gpu.submit(uploads.into_iter().chain([encoder.finish()]));
    }
}
