//! All of the window that lives on the graphics device: its surface, and egui's painting onto it.

use std::{rc::Rc, sync::Arc};

use egui::{TextureId, epaint::ImageDelta};
use wgpu::CurrentSurfaceTexture;
use winit::window::Window;

use crate::{
    app::panics::caught,
    gpu::{Abilities, Device, GpuError},
};

type Open = dyn Fn(&wgpu::Instance, &wgpu::Surface) -> Result<Arc<Device>, GpuError>;

/// The two calls by which the window gets a device, and each image to draw on.
pub struct Driver {
    pub open: Box<Open>,
    pub acquire: Box<dyn Fn(&wgpu::Surface) -> CurrentSurfaceTexture>,
}

impl Default for Driver {
    fn default() -> Self {
        Self {
            open: Box::new(|instance, surface| Device::open(instance, Some(surface), Abilities::All)),
            acquire: Box::new(|surface| surface.get_current_texture()),
        }
    }
}

/// After an error it is of no more use: open another.
pub(super) struct Canvas {
    pub gpu: Arc<Device>,
    /// The views' picture, once there is one.
    pub picture: Option<TextureId>,
    window: Arc<Window>,
    driver: Rc<Driver>,
    instance: wgpu::Instance,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    is_configured: bool,
    /// Whether the surface has replaced a lost one, and given no image yet.
    is_surface_in_doubt: bool,
    renderer: egui_wgpu::Renderer,
}

impl Canvas {
    pub fn open(window: &Arc<Window>, driver: &Rc<Driver>) -> Result<Self, GpuError> {
        let instance = Device::instance();
        // Without a driver there is no backend to make a surface with.
        let surface = instance.create_surface(window.clone()).map_err(|_| GpuError::NoAdapter)?;
        let gpu = (driver.open)(&instance, &surface)?;
        let mut config = surface.get_default_config(&gpu.adapter, 1, 1).ok_or(GpuError::NoAdapter)?;
        // egui blends sRGB values, and the picture holds them already.
        config.format = egui_wgpu::preferred_framebuffer_format(&surface.get_capabilities(&gpu.adapter).formats)
            .unwrap_or(config.format);
        config.present_mode = wgpu::PresentMode::AutoVsync;
        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        let renderer = checked(&gpu, || Ok(egui_wgpu::Renderer::new(&gpu.device, config.format, options)))?;
        Ok(Self {
            gpu,
            picture: None,
            window: window.clone(),
            driver: driver.clone(),
            instance,
            surface,
            config,
            is_configured: false,
            is_surface_in_doubt: false,
            renderer,
        })
    }

    pub fn update_texture(&mut self, id: TextureId, delta: &ImageDelta) -> Result<(), GpuError> {
        let Self { gpu, renderer, .. } = self;
        checked(gpu, || {
            renderer.update_texture(&gpu.device, &gpu.queue, id, delta);
            Ok(())
        })
    }

    pub fn free_texture(&mut self, id: TextureId) {
        self.renderer.free_texture(&id);
    }

    /// Returns whether there was an image to draw on.
    pub fn present(&mut self, shapes: &[egui::ClippedPrimitive], pixels_per_point: f32) -> Result<bool, GpuError> {
        checked(&self.gpu.clone(), || {
            let Some(target) = self.next_target()? else { return Ok(false) };
            self.draw(&target.texture, shapes, pixels_per_point);
            self.window.pre_present_notify();
            self.gpu.queue.present(target);
            Ok(true)
        })
    }

    pub fn show_picture(&mut self, texture: &wgpu::TextureView) -> Result<(), GpuError> {
        let (Self { gpu, renderer, picture, .. }, filter) = (self, wgpu::FilterMode::Nearest);
        checked(gpu, || {
            match *picture {
                Some(id) => renderer.update_egui_texture_from_wgpu_texture(&gpu.device, texture, filter, id),
                None => *picture = Some(renderer.register_native_texture(&gpu.device, texture, filter)),
            }
            Ok(())
        })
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
        match (self.driver.acquire)(&self.surface) {
            CurrentSurfaceTexture::Success(target) | CurrentSurfaceTexture::Suboptimal(target) => {
                self.is_surface_in_doubt = false;
                return Ok(Some(target));
            }
            CurrentSurfaceTexture::Occluded => return Ok(None),
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Outdated => {}
            CurrentSurfaceTexture::Lost if !self.is_surface_in_doubt => {
                self.is_surface_in_doubt = true;
                self.surface = self
                    .instance
                    .create_surface(self.window.clone())
                    .map_err(|cause| GpuError::Lost(cause.to_string()))?;
            }
            CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => {
                return Err(GpuError::Lost("the window's surface gave no image".into()));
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

/// Gathers the errors of this thread's own calls, which the render thread would otherwise take for its scene's.
fn checked<T>(gpu: &Device, calls: impl FnOnce() -> Result<T, GpuError>) -> Result<T, GpuError> {
    let [memory, validation] =
        [wgpu::ErrorFilter::OutOfMemory, wgpu::ErrorFilter::Validation].map(|kind| gpu.device.push_error_scope(kind));
    // wgpu and egui-wgpu panic if the device goes in the middle of some calls.
    let result = caught(calls).map_err(GpuError::Failed).flatten();
    let invalid = pollster::block_on(validation.pop()).map(|cause| GpuError::Failed(cause.to_string()));
    let error = pollster::block_on(memory.pop()).map(|_| GpuError::OutOfMemory).or(invalid);
    error.map_or(result, Err).map_err(|error| gpu.loss().unwrap_or(error))
}
