//! The window itself, which outlives any one graphics device.

use std::{collections::BTreeMap, rc::Rc, sync::Arc};

use egui::{TextureId, ViewportId, epaint::ImageDelta};
use winit::{
    dpi::LogicalSize,
    event::WindowEvent,
    event_loop::ActiveEventLoop,
    window::{Icon, Window, WindowAttributes},
};

use super::{Driver, WindowError, canvas::Canvas};
use crate::gpu::GpuError;

const LEAST_SIZE: LogicalSize<u32> = LogicalSize::new(960, 560);

pub(super) struct Screen {
    pub window: Arc<Window>,
    driver: Rc<Driver>,
    /// `None` from a fault until another device opens.
    canvas: Option<Canvas>,
    input: egui_winit::State,
    /// Each of egui's textures, as its last whole image and the patches since.
    textures: BTreeMap<TextureId, Vec<ImageDelta>>,
    title: String,
}

pub(super) struct Painted {
    pub wants_to_close: bool,
    /// False if the surface had no image to give just now.
    pub is_presented: bool,
}

impl Screen {
    pub fn open(
        event_loop: &ActiveEventLoop,
        ctx: &egui::Context,
        [width, height]: [u32; 2],
        driver: Rc<Driver>,
    ) -> Result<Self, WindowError> {
        let monitor = event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
        let room = monitor.map(|monitor| monitor.size().to_logical::<u32>(monitor.scale_factor()));
        let size = room.map_or((width, height), |room| (width.min(room.width), height.min(room.height)));
        let size = LogicalSize::new(size.0.max(LEAST_SIZE.width), size.1.max(LEAST_SIZE.height));
        let attributes = identity().with_inner_size(size).with_min_inner_size(LEAST_SIZE);
        let window = Arc::new(event_loop.create_window(attributes).map_err(WindowError::no_display)?);

        let canvas = Canvas::open(&window, &driver)?;
        let (scale, longest) =
            (window.scale_factor() as f32, canvas.gpu.device.limits().max_texture_dimension_2d as usize);
        let input =
            egui_winit::State::new(ctx.clone(), ViewportId::ROOT, &*window, Some(scale), window.theme(), Some(longest));
        window.request_redraw();
        Ok(Self { window, driver, canvas: Some(canvas), input, textures: BTreeMap::new(), title: String::new() })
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

    /// A window can have one swap chain at a time, so the old one goes before another is opened.
    pub fn close_device(&mut self) {
        self.canvas = None;
    }

    /// Opens a device if there is none. egui sends each texture once, so they are sent again from here.
    pub fn canvas(&mut self) -> Result<&mut Canvas, GpuError> {
        let open = || {
            let mut canvas = Canvas::open(&self.window, &self.driver)?;
            for (id, deltas) in &self.textures {
                deltas.iter().try_for_each(|delta| canvas.update_texture(*id, delta))?;
            }
            Ok(canvas)
        };
        let canvas = self.canvas.take().map_or_else(open, Ok)?;
        Ok(self.canvas.insert(canvas))
    }

    /// Runs the interface once, and presents it.
    pub fn paint(
        &mut self,
        ctx: &egui::Context,
        mut show: impl FnMut(&mut egui::Ui, Option<TextureId>),
    ) -> Result<Painted, GpuError> {
        let picture = self.canvas()?.picture;
        let mut output = ctx.run_ui(self.input.take_egui_input(&self.window), |ui| show(ui, picture));
        self.input.handle_platform_output(&self.window, std::mem::take(&mut output.platform_output));
        let mut commands = output.viewport_output.values().flat_map(|viewport| &viewport.commands);
        let wants_to_close = commands.any(|command| *command == egui::ViewportCommand::Close);

        // All are kept before any is sent, which may fail.
        let changed = output.textures_delta.set.drain();
        let changed = Vec::from_iter(changed.flat_map(|(id, deltas)| deltas.into_iter().map(move |delta| (id, delta))));
        let freed = std::mem::take(&mut output.textures_delta.free);
        for (id, delta) in &changed {
            let kept = self.textures.entry(*id).or_default();
            kept.retain(|_| !delta.is_whole());
            kept.push(delta.clone());
        }
        self.textures.retain(|id, _| !freed.contains(id));

        let canvas = self.canvas()?;
        changed.iter().try_for_each(|(id, delta)| canvas.update_texture(*id, delta))?;
        let shapes = ctx.tessellate(std::mem::take(&mut output.shapes), output.pixels_per_point);
        let is_presented = canvas.present(&shapes, output.pixels_per_point)?;
        freed.into_iter().for_each(|id| canvas.free_texture(id));
        Ok(Painted { wants_to_close, is_presented })
    }
}

/// The title, the icon, and the name by which a desktop finds the program's `.desktop` file.
fn identity() -> WindowAttributes {
    let pixels = image::load_from_memory(include_bytes!("../../../assets/icon.png")).expect("it is a PNG").into_rgba8();
    let icon = Icon::from_rgba(pixels.to_vec(), pixels.width(), pixels.height()).expect("the size is its own");
    let attributes = Window::default_attributes().with_title("Drawscope").with_window_icon(Some(icon));
    // winit keeps one name, for X11's class and Wayland's application id.
    #[cfg(all(unix, not(target_vendor = "apple")))]
    let attributes = winit::platform::x11::WindowAttributesExtX11::with_name(attributes, "drawscope", "drawscope");
    attributes
}
