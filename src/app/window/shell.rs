//! The winit loop: it shows the session, and carries its requests to the render thread and the frames back.

use std::{
    path::PathBuf,
    rc::Rc,
    time::{Duration, Instant},
};

use winit::{
    application::ApplicationHandler,
    event::WindowEvent,
    event_loop::{ActiveEventLoop, ControlFlow, EventLoop},
    window::WindowId,
};

use super::{
    Dialogs, Driver, Launch, RenderLink, Session, SettingsFile, WindowError, files::write_setup, screen::Screen,
};
use crate::{
    app::{output::unused, panics::caught},
    gpu::GpuError,
};

/// A driver that is being reset opens no device for some seconds.
const RETRY_AFTER: Duration = Duration::from_secs(1);
/// The window gives up when it has failed this often in a row to draw even its own interface.
const MOST_FAILURES: u32 = 10;

/// Returns when the user closes the window.
pub fn run(launch: Launch) -> Result<(), WindowError> {
    let event_loop = EventLoop::with_user_event().build().map_err(WindowError::no_display)?;
    let mut shell = Shell::new(&event_loop, launch, Driver::default());
    event_loop.run_app(&mut shell).map_err(WindowError::no_display)?;
    shell.result
}

pub struct Shell {
    pub session: Session,
    /// Why the loop ended.
    pub result: Result<(), WindowError>,
    ctx: egui::Context,
    driver: Rc<Driver>,
    first_size: [u32; 2],
    link: RenderLink,
    screen: Option<Screen>,
    repaint_at: Option<Instant>,
    is_occluded: bool,
    /// How many there have been since the interface was last presented, and when to try again.
    failures: Option<(u32, Instant)>,
    settings: SettingsFile,
}

impl Shell {
    /// The file loads while the window and the device open.
    pub fn new(event_loop: &EventLoop<Instant>, launch: Launch, driver: Driver) -> Self {
        let (ctx, proxy) = (egui::Context::default(), event_loop.create_proxy());
        ctx.set_request_repaint_callback(move |info| {
            // The loop may have ended.
            Instant::now().checked_add(info.delay).map(|when| proxy.send_event(when));
        });
        let (settings, complaint) = SettingsFile::usual_folder().as_deref().map(SettingsFile::open).unwrap_or_default();
        let first_size =
            launch.size.map_or(settings.saved.window_size.map(u32::from), |size| [size.width, size.height]);
        let mut session = Session::new(&ctx, launch, settings.saved.clone(), Dialogs::System);
        complaint.into_iter().for_each(|complaint| session.fail(complaint));
        Self {
            session,
            result: Ok(()),
            ctx,
            driver: driver.into(),
            first_size,
            link: RenderLink::default(),
            screen: None,
            repaint_at: None,
            is_occluded: false,
            failures: None,
            settings,
        }
    }

    /// An error means that the device must be replaced.
    fn redraw(&mut self, event_loop: &ActiveEventLoop) -> Result<(), GpuError> {
        let Self { ctx, session, link, .. } = self;
        let Some(screen) = self.screen.as_mut().filter(|screen| !self.is_occluded && !screen.is_minimised()) else {
            return Ok(());
        };
        if let Some((_, retry_at)) = self.failures.filter(|(_, retry_at)| *retry_at > Instant::now()) {
            self.repaint_at = Some(retry_at);
            return Ok(());
        }
        let canvas = screen.canvas()?;
        let gpu = canvas.gpu.clone();
        session.adapter.clone_from(&gpu.info.name);
        match link.try_receive() {
            Some(Ok(rendered)) => {
                canvas.show_picture(&rendered.picture.texture)?;
                session.receive_rendered(rendered);
            }
            Some(Err(error)) => match gpu.loss() {
                Some(loss) => return Err(loss),
                None => session.lose_scene(&error),
            },
            None => {}
        }
        let painted = screen.paint(ctx, |ui, picture| session.show(ui, picture))?;
        self.failures.take_if(|_| painted.is_presented);
        if painted.wants_to_close {
            event_loop.exit();
        }
        screen.set_title(session.title());
        if let Some(request) = session.next_request() {
            link.send(request, &gpu, ctx);
        }
        if !ctx.input(|input| input.pointer.any_down()) {
            self.settings.save(session.settings());
        }
        Ok(())
    }

    /// The world is on this thread, so the scene can be built again from it. Fails once it is time to give up.
    fn drop_device(&mut self, cause: GpuError) -> Result<(), String> {
        self.link = RenderLink::default();
        self.screen.iter_mut().for_each(Screen::close_device);
        let earlier = self.failures.map_or(0, |(count, _)| count);
        if earlier == 0 || self.session.has_scene() {
            self.session.lose_scene(&cause);
        }
        let retry_at = Instant::now() + RETRY_AFTER * earlier.min(1);
        (self.failures, self.repaint_at) = (Some((earlier + 1, retry_at)), Some(retry_at));
        if earlier < MOST_FAILURES { Ok(()) } else { Err(cause.to_string()) }
    }

    /// Saves what the user has arranged beside the settings, and says where.
    fn rescue(&self) -> Option<PathBuf> {
        let setup = caught(|| self.session.stage.setup()).ok().filter(|setup| !setup.levels.is_empty())?;
        let folder = SettingsFile::usual_folder().filter(|folder| std::fs::create_dir_all(folder).is_ok())?;
        let path = unused(&folder.join("rescued-setup.toml"));
        write_setup(&path, setup).inspect_err(|error| log::warn!("{error}")).ok().map(|()| path)
    }

    fn end(&mut self, event_loop: &ActiveEventLoop, error: WindowError) {
        self.result = Err(error);
        event_loop.exit();
    }
}

/// The user event is when egui next wants to be painted.
impl ApplicationHandler<Instant> for Shell {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.screen.is_none() {
            match Screen::open(event_loop, &self.ctx, self.first_size, self.driver.clone()) {
                Ok(screen) => self.screen = Some(screen),
                Err(error) => self.end(event_loop, error),
            }
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(screen) = self.screen.as_mut().filter(|_| self.result.is_ok()) else { return };
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::RedrawRequested => {
                let drawn = caught(|| self.redraw(event_loop).or_else(|cause| self.drop_device(cause)));
                if let Err(cause) = drawn.flatten() {
                    self.end(event_loop, WindowError::Closed { cause, setup: self.rescue() });
                }
                return;
            }
            WindowEvent::Occluded(is_occluded) => self.is_occluded = is_occluded,
            _ => {}
        }
        screen.take_event(&event);
    }

    fn user_event(&mut self, _: &ActiveEventLoop, when: Instant) {
        self.repaint_at = Some(self.repaint_at.map_or(when, |earlier| earlier.min(when)));
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if let Some(screen) = &self.screen
            && self.repaint_at.take_if(|when| *when <= Instant::now()).is_some()
        {
            screen.window.request_redraw();
        }
        event_loop.set_control_flow(self.repaint_at.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.link = RenderLink::default();
        // The surface and the clipboard must go before the connection to the display does.
        let Some(screen) = self.screen.take() else { return };
        let size = &mut self.session.settings.window_size;
        *size = screen.size_to_remember().unwrap_or(*size);
        self.settings.save(self.session.settings());
    }
}
