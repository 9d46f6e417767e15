//! The winit loop: it shows the session, and carries its requests to the render thread and the frames back.

use std::{
    path::PathBuf,
    time::{Duration, Instant},
};

use winit::{
    application::ApplicationHandler,
    event::WindowEvent,
    event_loop::{ActiveEventLoop, ControlFlow, EventLoop},
    window::WindowId,
};

use super::{Dialogs, Launch, Session, Settings, screen::Screen};
use crate::{app::RenderThread, gpu::GpuError};

/// A device that is lost again sooner than this was probably lost to the scene itself, which is then not drawn unasked.
const LOSS_AGAIN: Duration = Duration::from_secs(30);
/// After this many such losses in a row the window gives up.
const MOST_LOSSES: u32 = 5;

#[derive(Debug, thiserror::Error)]
pub enum WindowError {
    #[error(
        "no window can be opened: {0}. On Debian and Ubuntu, run it in a desktop session, after `apt install \
         libxkbcommon-x11-0 libxcursor1 libxi6`; or `apt install xvfb` and use `xvfb-run`. `drawscope report` and \
         `drawscope render` need no display"
    )]
    NoDisplay(String),
    #[error(transparent)]
    Gpu(#[from] GpuError),
}

impl WindowError {
    /// winit's messages start with the place in its own source.
    pub(super) fn no_display(cause: impl ToString) -> Self {
        let cause = cause.to_string();
        let said =
            cause.strip_prefix("os error at ").and_then(|rest| rest.split_once(": ")).map_or(&*cause, |(_, said)| said);
        Self::NoDisplay(said.trim_end_matches('.').into())
    }
}

/// Returns when the user closes the window.
pub fn run(launch: Launch) -> Result<(), WindowError> {
    let event_loop = EventLoop::<Instant>::with_user_event().build().map_err(WindowError::no_display)?;
    let (ctx, proxy) = (egui::Context::default(), event_loop.create_proxy());
    ctx.set_request_repaint_callback(move |info| {
        // The loop may have ended.
        Instant::now().checked_add(info.delay).map(|when| proxy.send_event(when));
    });
    let settings_path = Settings::usual_path();
    let (settings, complaint) = settings_path.as_deref().map(Settings::load).unwrap_or_default();
    let size = launch.size.map_or(settings.window_size.map(u32::from), |size| [size.width, size.height]);
    // The file loads while the window and the device open.
    let mut session = Session::new(&ctx, launch, settings.clone(), Dialogs::System);
    complaint.into_iter().for_each(|complaint| session.fail(complaint));
    let mut shell = Shell {
        ctx,
        session,
        size,
        screen: None,
        render_thread: None,
        repaint_at: None,
        is_occluded: false,
        last_loss: None,
        saved: settings,
        settings_path,
        result: Ok(()),
    };
    event_loop.run_app(&mut shell).map_err(WindowError::no_display)?;
    shell.result
}

struct Shell {
    ctx: egui::Context,
    session: Session,
    size: [u32; 2],
    render_thread: Option<RenderThread>,
    screen: Option<Screen>,
    repaint_at: Option<Instant>,
    is_occluded: bool,
    /// When the device was last lost, and how many losses in a row that made.
    last_loss: Option<(Instant, u32)>,
    saved: Settings,
    settings_path: Option<PathBuf>,
    result: Result<(), WindowError>,
}

impl Shell {
    fn redraw(&mut self, event_loop: &ActiveEventLoop) -> Result<(), WindowError> {
        let Self { ctx, session, render_thread, .. } = self;
        let Some(screen) = self.screen.as_mut().filter(|screen| !self.is_occluded && !screen.is_minimised()) else {
            return Ok(());
        };
        match render_thread.as_ref().and_then(RenderThread::try_receive) {
            Some(Ok(rendered)) => {
                screen.canvas.show_picture(&rendered.picture.texture);
                session.receive_rendered(rendered);
            }
            Some(Err(lost @ GpuError::Lost(_))) => return Err(lost.into()),
            Some(Err(error)) => session.lose_frame(error.to_string()),
            None => {}
        }
        if screen.paint(ctx, |ui, picture| session.show(ui, picture))?.wants_to_close {
            event_loop.exit();
        }
        screen.set_title(session.title());
        if let Some((request, is_new_scene)) = session.next_request() {
            if let Some(old) = render_thread.take_if(|_| is_new_scene) {
                std::thread::spawn(move || drop(old));
            }
            let (gpu, ctx) = (screen.canvas.gpu.clone(), ctx.clone());
            render_thread
                .get_or_insert_with(|| RenderThread::spawn(|| Ok(gpu), true, move || ctx.request_repaint()))
                .send(request);
        }
        if !ctx.input(|input| input.pointer.any_down()) && session.settings() != self.saved {
            self.save_settings();
        }
        Ok(())
    }

    /// The world is on this thread, so the scene can be built again from it.
    fn replace_device(&mut self, lost: GpuError) -> Result<(), WindowError> {
        let losses = 1 + self.last_loss.filter(|(when, _)| when.elapsed() < LOSS_AGAIN).map_or(0, |(_, losses)| losses);
        if losses > MOST_LOSSES {
            return Err(lost.into());
        }
        self.render_thread = None;
        self.screen = self.screen.take().map(Screen::with_new_device).transpose()?;
        self.session.lose_device(&lost, losses == 1);
        self.last_loss = Some((Instant::now(), losses));
        Ok(())
    }

    fn save_settings(&mut self) {
        self.saved = self.session.settings();
        self.settings_path.iter().for_each(|path| self.saved.save(path));
    }

    fn end_on_error(&mut self, event_loop: &ActiveEventLoop, result: Result<(), WindowError>) {
        if result.is_err() {
            self.result = result;
            event_loop.exit();
        }
    }
}

/// The user event is when egui next wants to be painted.
impl ApplicationHandler<Instant> for Shell {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.screen.is_none() {
            let opened = Screen::open(event_loop, &self.ctx, self.size).map(|screen| {
                self.session.adapter.clone_from(&screen.canvas.gpu.info.name);
                self.screen = Some(screen);
            });
            self.end_on_error(event_loop, opened);
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(screen) = &mut self.screen else { return };
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::RedrawRequested => {
                let drawn = match self.redraw(event_loop) {
                    Err(WindowError::Gpu(lost @ GpuError::Lost(_))) => self.replace_device(lost),
                    drawn => drawn,
                };
                return self.end_on_error(event_loop, drawn);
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
        self.render_thread = None;
        // The surface and the clipboard must go before the connection to the display does.
        if let Some(size) = self.screen.take().and_then(|screen| screen.size_to_remember()) {
            self.session.settings.window_size = size;
            self.save_settings();
        }
    }
}
