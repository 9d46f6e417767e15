//! The window without a display: its session, its interface, and its render thread on a real device.

use std::{
    error::Error,
    sync::Arc,
    time::{Duration, Instant},
};

use drawscope::{
    app::window::{Dialogs, Launch, RenderLink, Session, Settings},
    gpu::Device,
    ui::{Intent, Notice},
};

pub type Outcome<T = ()> = Result<T, Box<dyn Error>>;

/// The arguments, without the one that `cargo bench` adds.
pub fn arguments() -> impl Iterator<Item = std::ffi::OsString> {
    std::env::args_os().skip(1).filter(|argument| argument != "--bench")
}

pub struct Rig {
    pub session: Session,
    pub gpu: Arc<Device>,
    /// The longest that the interface thread has been held since this was last reset.
    pub longest_pass: Duration,
    ctx: egui::Context,
    size: egui::Vec2,
    link: RenderLink,
}

impl Rig {
    /// Returns once the file has loaded.
    pub fn open(launch: Launch, settings: Settings, size: [f32; 2]) -> Outcome<Self> {
        let (ctx, gpu, link) = (egui::Context::default(), Device::headless()?, RenderLink::default());
        let session = Session::new(&ctx, launch, settings, Dialogs::PathField);
        let mut rig = Self { session, gpu, longest_pass: Duration::ZERO, ctx, size: size.into(), link };
        rig.finish_loading().map(|()| rig)
    }

    fn on_interface_thread<T>(&mut self, work: impl FnOnce(&mut Session) -> T) -> T {
        let (start, result) = (Instant::now(), work(&mut self.session));
        self.longest_pass = self.longest_pass.max(start.elapsed());
        result
    }

    pub fn act(&mut self, intent: Intent) {
        self.on_interface_thread(|session| session.carry_out(intent));
    }

    /// Fails on whatever the window would show as an error.
    fn pass(&mut self) -> Outcome {
        let (ctx, screen_rect) = (self.ctx.clone(), Some(egui::Rect::from_min_size(egui::Pos2::ZERO, self.size)));
        let input = egui::RawInput { screen_rect, max_texture_side: Some(8192), ..Default::default() };
        self.on_interface_thread(|session| ctx.run_ui(input, |ui| session.show(ui, None)).textures_delta.clear());
        match &self.session.inspector.notice {
            Some(Notice::Failed(message)) => Err(message.as_str().into()),
            _ => Ok(()),
        }
    }

    /// Draws nothing meanwhile.
    pub fn finish_loading(&mut self) -> Outcome {
        while self.session.is_loading() {
            std::thread::sleep(Duration::from_millis(2));
            self.pass()?;
        }
        Ok(())
    }

    /// Runs the interface and draws a frame, even if nothing has changed. Returns the time of both.
    pub fn frame(&mut self) -> Outcome<Duration> {
        let start = Instant::now();
        self.act(Intent::SetLook(self.session.stage.look));
        self.pass()?;
        let request = self.on_interface_thread(Session::next_request).ok_or("no scene is open")?;
        self.link.send(request, &self.gpu, &self.ctx);
        let rendered = self.link.receive().ok_or("no frame was asked for")??;
        self.on_interface_thread(|session| session.receive_rendered(rendered));
        Ok(start.elapsed())
    }
}
