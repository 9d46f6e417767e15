//! The window itself, its surface, and egui's painting onto it.

use std::sync::Arc;

use egui::{TextureId, ViewportId};
use wgpu::CurrentSurfaceTexture;
use winit::{dpi::LogicalSize, event::WindowEvent, event_loop::ActiveEventLoop, window::Window};

use super::WindowError;
use crate::gpu::{Abilities, Device, GpuError};

const LEAST_SIZE: LogicalSize<u32> = LogicalSize::new(960, 560);

pub(super) struct Screen {
    pub window: Arc<Window>,
    pub gpu: Arc<Device>,
    instance: wgpu::Instance,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    is_configured: bool,
    input: egui_winit::State,
    renderer: egui_wgpu::Renderer,
    picture: Option<TextureId>,
    title: String,
}

pub(super) struct Painted {
    pub wants_to_close: bool,
}

impl Screen {
    pub fn open(
        event_loop: &ActiveEventLoop,
        ctx: &egui::Context,
        [width, height]: [u32; 2],
    ) -> Result<Self, WindowError> {
        let monitor = event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
        let room = monitor.map(|monitor| monitor.size().to_logical::<u32>(monitor.scale_factor()));
        let size = room.map_or((width, height), |room| (width.min(room.width), height.min(room.height)));
        let size = LogicalSize::new(size.0.max(LEAST_SIZE.width), size.1.max(LEAST_SIZE.height));
        let attributes =
            Window::default_attributes().with_title("Drawscope").with_inner_size(size).with_min_inner_size(LEAST_SIZE);
        let window = Arc::new(event_loop.create_window(attributes).map_err(WindowError::no_display)?);

        let instance = Device::instance();
        // Without a driver there is no backend to make a surface with.
        let surface = instance.create_surface(window.clone()).map_err(|_| GpuError::NoAdapter)?;
        let gpu = Device::open(&instance, Some(&surface), Abilities::All)?;
        let mut config = surface.get_default_config(&gpu.adapter, 1, 1).ok_or(GpuError::NoAdapter)?;
        // egui blends sRGB values, and the picture holds them already.
        config.format = egui_wgpu::preferred_framebuffer_format(&surface.get_capabilities(&gpu.adapter).formats)
            .unwrap_or(config.format);
        config.present_mode = wgpu::PresentMode::AutoVsync;

        let (scale, longest) = (window.scale_factor() as f32, gpu.device.limits().max_texture_dimension_2d as usize);
        let input =
            egui_winit::State::new(ctx.clone(), ViewportId::ROOT, &*window, Some(scale), window.theme(), Some(longest));
        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        let renderer = egui_wgpu::Renderer::new(&gpu.device, config.format, options);
        window.request_redraw();
        Ok(Self {
            window,
            gpu,
            instance,
            surface,
            config,
            is_configured: false,
            input,
            renderer,
            picture: None,
            title: String::new(),
        })
    }

    pub fn is_minimised(&self) -> bool {
        let size = self.window.inner_size();
        size.width == 0 || size.height == 0 || self.window.is_minimized() == Some(true)
    }

    /// In points.
    pub fn size_to_remember(&self) -> Option<[u16; 2]> {
        let size = self.window.inner_size().to_logical::<u16>(self.window.scale_factor());
        (!self.is_minimised()).then_some([size.width, size.height])
    }

    pub fn take_event(&mut self, event: &WindowEvent) {
        if self.input.on_window_event(&self.window, event).repaint {
            self.window.request_redraw();
        }
    }

    pub fn set_title(&mut self, title: String) {
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
    }

    pub fn show_picture(&mut self, texture: &wgpu::TextureView) {
        let (device, filter) = (&self.gpu.device, wgpu::FilterMode::Nearest);
        match self.picture {
            Some(id) => self.renderer.update_egui_texture_from_wgpu_texture(device, texture, filter, id),
            None => self.picture = Some(self.renderer.register_native_texture(device, texture, filter)),
        }
    }

    /// Runs the interface once, and presents it.
    pub fn paint(
        &mut self,
        ctx: &egui::Context,
        mut show: impl FnMut(&mut egui::Ui, Option<TextureId>),
    ) -> Result<Painted, GpuError> {
        let mut output = ctx.run_ui(self.input.take_egui_input(&self.window), |ui| show(ui, self.picture));
        self.input.handle_platform_output(&self.window, std::mem::take(&mut output.platform_output));
        let mut commands = output.viewport_output.values().flat_map(|viewport| &viewport.commands);
        let painted = Painted { wants_to_close: commands.any(|command| *command == egui::ViewportCommand::Close) };

        let (gpu, textures) = (self.gpu.clone(), &mut output.textures_delta);
        for (id, deltas) in textures.set.drain() {
            deltas.iter().for_each(|delta| self.renderer.update_texture(&gpu.device, &gpu.queue, id, delta));
        }
        let freed = std::mem::take(&mut textures.free);
        if let Some(target) = self.next_target()? {
            let shapes = ctx.tessellate(std::mem::take(&mut output.shapes), output.pixels_per_point);
            self.draw(&target.texture, &shapes, output.pixels_per_point);
            self.window.pre_present_notify();
            gpu.queue.present(target);
        }
        freed.iter().for_each(|id| self.renderer.free_texture(id));
        Ok(painted)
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
            CurrentSurfaceTexture::Validation => self.gpu.check()?,
            CurrentSurfaceTexture::Lost => {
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
