//! The real window outlives faults of its device, its surface and its render thread, and loses nothing to them.

use std::{
    cell::{Cell, RefCell},
    collections::VecDeque,
    rc::Rc,
    sync::Arc,
    time::{Duration, Instant},
};

use drawscope::{
    app::{
        Source, Stage,
        window::{Driver, Launch, Shell},
    },
    config::{Msaa, Setup, Size},
    gpu::{Device, GpuError},
    ui::{Command, Intent, Notice, Selection},
    world::ObjectId,
};
use wgpu::CurrentSurfaceTexture;
use winit::{
    application::ApplicationHandler,
    event::WindowEvent,
    event_loop::{ActiveEventLoop, EventLoop},
    platform::{pump_events::EventLoopExtPumpEvents, x11::EventLoopBuilderExtX11},
    window::WindowId,
};

use super::{Desktop, HEIGHT, WIDTH, red_cube};

/// The menu bar's, and some through the middle of the view. Neither shows a time, and no notice covers them.
const STEADY_ROWS: [std::ops::Range<usize>; 2] = [0..30, 230..260];
const VIEW_COLUMNS: std::ops::Range<usize> = 220..940;

/// What the driver has done, and how it will misbehave.
#[derive(Default)]
struct Script {
    devices: RefCell<Vec<Arc<Device>>>,
    refusals: Cell<u32>,
    /// Given in place of the next images.
    statuses: RefCell<VecDeque<CurrentSurfaceTexture>>,
    images: Cell<u32>,
    panics: Cell<bool>,
}

fn scripted(script: &Rc<Script>) -> Driver {
    let (Driver { open, acquire }, opening, acquiring) = (Driver::default(), script.clone(), script.clone());
    Driver {
        open: Box::new(move |instance, surface| {
            if opening.refusals.replace(opening.refusals.get().saturating_sub(1)) > 0 {
                return Err(GpuError::NoAdapter);
            }
            assert!(!opening.panics.get(), "the driver fell over");
            open(instance, surface).inspect(|device| opening.devices.borrow_mut().push(device.clone()))
        }),
        acquire: Box::new(move |surface| {
            acquiring.images.set(acquiring.images.get() + 1);
            acquiring.statuses.borrow_mut().pop_front().unwrap_or_else(|| acquire(surface))
        }),
    }
}

/// Adds an event to those of the display, which has no window manager to send it.
struct WithEvent<'a>(&'a mut Shell, Option<WindowEvent>);

impl ApplicationHandler<Instant> for WithEvent<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.0.resumed(event_loop);
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        self.0.window_event(event_loop, id, event);
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, when: Instant) {
        self.0.user_event(event_loop, when);
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.1.take().into_iter().for_each(|event| self.0.window_event(event_loop, WindowId::dummy(), event));
        self.0.about_to_wait(event_loop);
    }

    fn exiting(&mut self, event_loop: &ActiveEventLoop) {
        self.0.exiting(event_loop);
    }
}

struct Window<'a> {
    shell: Shell,
    event_loop: EventLoop<Instant>,
    desktop: &'a Desktop,
    script: Rc<Script>,
    /// As they were before any fault.
    setup: Setup,
    pixels: Vec<[u8; 3]>,
}

impl<'a> Window<'a> {
    /// With a cube that has been squashed, and a camera that has been moved.
    fn open(desktop: &'a Desktop) -> Self {
        let adjust = |stage: &mut Stage| {
            (stage.look.msaa, stage.switches.shadows) = (Msaa::Off, false);
            Ok(())
        };
        let launch = Launch {
            sources: vec![Source::File(red_cube("Brick").write(desktop.folder.join("wall.glb")))],
            size: Some(Size { width: WIDTH as u32, height: HEIGHT as u32 }),
            adjust: Some(Box::new(adjust)),
            ..Launch::default()
        };
        let (event_loop, script) = (EventLoop::with_user_event().with_any_thread(true).build().unwrap(), Rc::default());
        let shell = Shell::new(&event_loop, launch, scripted(&script));
        let mut window = Self { shell, event_loop, desktop, script, setup: Setup::default(), pixels: Vec::new() };
        window.settle();
        let unedited = window.steady_pixels();
        let edit =
            Selection::of_objects([ObjectId(0)]).edited(&window.stage().world, |state| state.adjustment.scale.x = 0.3);
        window.act(Intent::Edit(edit));
        window.act(Intent::Run(Command::FrameAll));
        (window.setup, window.pixels) = (window.stage().setup(), window.steady_pixels());
        assert!(window.pixels != unedited && window.notice().is_empty());
        window
    }

    fn stage(&self) -> &Stage {
        &self.shell.session.stage
    }

    fn pump(&mut self, event: Option<WindowEvent>) {
        self.event_loop.pump_app_events(Some(Duration::from_millis(20)), &mut WithEvent(&mut self.shell, event));
    }

    #[track_caller]
    fn wait(&mut self, is_reached: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        self.pump(Some(WindowEvent::RedrawRequested));
        while !is_reached(self) {
            assert!(start.elapsed() < Duration::from_secs(180), "it never came to pass: {:?}", self.notice());
            self.pump(None);
        }
    }

    /// Until no frame is due, and the last one has gone through the swap chain.
    #[track_caller]
    fn settle(&mut self) {
        for _ in 0..4 {
            let images = self.script.images.get();
            self.wait(|window| !window.shell.session.is_busy() && window.script.images.get() > images);
        }
        self.shell.result.as_ref().unwrap();
    }

    #[track_caller]
    fn act(&mut self, intent: Intent) {
        self.shell.session.carry_out(intent);
        self.settle();
    }

    fn ask_for_a_frame(&mut self) {
        self.shell.session.carry_out(Intent::SetLook(self.stage().look));
    }

    fn device(&self) -> Arc<Device> {
        self.script.devices.borrow().last().unwrap().clone()
    }

    fn devices(&self) -> usize {
        self.script.devices.borrow().len()
    }

    fn notice(&self) -> &str {
        if let Some(Notice::Failed(text)) = &self.shell.session.inspector.notice { text } else { "" }
    }

    fn steady_pixels(&self) -> Vec<[u8; 3]> {
        let [menus, view] = STEADY_ROWS.map(|rows| self.desktop.rows(rows));
        menus.into_iter().chain(view.chunks(WIDTH).flat_map(|row| row[VIEW_COLUMNS].to_vec())).collect()
    }

    #[track_caller]
    fn assert_nothing_is_lost(&mut self) {
        self.settle();
        self.wait(|window| window.steady_pixels() == window.pixels);
        assert!(self.stage().setup() == self.setup && self.stage().world.can_undo());
    }
}

#[test]
fn a_lost_device_is_replaced_however_often_and_even_after_a_wait() {
    Desktop::run_inside(|desktop| {
        let mut window = Window::open(desktop);
        window.script.refusals.set(2);
        window.device().device.destroy();
        window.wait(|window| window.devices() == 2);
        window.assert_nothing_is_lost();
        assert!(
            window.notice().starts_with("Drawing has started again") && window.notice().contains("device was lost")
        );

        for devices in 3..15 {
            window.device().device.destroy();
            window.wait(|window| window.devices() == devices);
            window.settle();
            assert!(
                window.notice().starts_with("Drawing has stopped") && window.shell.session.now.frame.views.is_empty()
            );
        }
        window.act(Intent::Run(Command::Undo));
        assert_eq!((window.notice(), window.shell.session.now.frame.total().draws), ("", 1));
        window.act(Intent::Run(Command::Redo));
        window.assert_nothing_is_lost();
    });
}

#[test]
fn a_lost_surface_is_replaced_and_failing_that_its_device() {
    use CurrentSurfaceTexture::*;
    Desktop::run_inside(|desktop| {
        let mut window = Window::open(desktop);
        window.script.statuses.replace([Outdated, Timeout, Lost].into());
        window.act(Intent::Run(Command::Undo));
        window.wait(|window| window.steady_pixels() != window.pixels);
        window.act(Intent::Run(Command::Redo));
        window.assert_nothing_is_lost();
        assert_eq!((window.devices(), window.notice()), (1, ""));

        window.script.statuses.replace([Lost, Lost].into());
        window.wait(|window| window.devices() == 2);
        window.assert_nothing_is_lost();
    });
}

#[test]
fn running_out_of_gpu_memory_is_told_and_outlived() {
    Desktop::run_inside(|desktop| {
        let mut window = Window::open(desktop);
        let (gpu, limits) = (window.device(), window.device().device.limits());
        let side = limits.max_texture_dimension_2d;
        _ = gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: Some("terabytes"),
            size: wgpu::Extent3d { width: side, height: side, depth_or_array_layers: limits.max_texture_array_layers },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::Rgba32Float,
            usage: wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        });
        window.ask_for_a_frame();
        window.assert_nothing_is_lost();
        assert!(window.notice().contains("out of memory"), "{}", window.notice());
    });
}

#[test]
fn a_panic_on_the_render_thread_is_told_and_outlived() {
    Desktop::run_inside(|desktop| {
        let mut window = Window::open(desktop);
        // The scene is told to move an object that it has never heard of.
        let world = &mut window.shell.session.stage.world;
        let copy = world.duplicate(ObjectId(0), glam::DVec3::X);
        world.take_changes();
        world.edit(Selection::of_objects(copy).edited(world, |state| state.adjustment.translation.y = 1.0));
        window.settle();
        assert!(window.notice().contains("a fault of its own"), "{}", window.notice());
        assert_eq!((window.shell.session.now.frame.tables.totals.objects, window.devices()), (2, 1));
        (0..2).for_each(|_| window.act(Intent::Run(Command::Undo)));
        window.assert_nothing_is_lost();
    });
}

/// `spoil` keeps any other device from opening.
fn assert_closes_with_a_setup(spoil: fn(&Script), cause: &str) {
    Desktop::run_inside(|desktop| {
        let mut window = Window::open(desktop);
        spoil(&window.script);
        window.device().device.destroy();
        window.wait(|window| window.shell.result.is_err());
        let said = window.shell.result.as_ref().unwrap_err().to_string();
        let path = desktop.folder.join("drawscope/rescued-setup.toml");
        assert!(said.contains(cause) && said.ends_with(path.to_str().unwrap()), "{said}");
        assert_eq!(Setup::read(&path).unwrap(), window.setup);
    });
}

#[test]
fn a_window_that_gets_no_other_device_saves_a_setup_before_it_closes() {
    assert_closes_with_a_setup(|script| script.refusals.set(u32::MAX), "no graphics adapter");
}

#[test]
fn a_panic_on_the_interface_thread_saves_a_setup_before_the_window_closes() {
    assert_closes_with_a_setup(|script| script.panics.set(true), "the driver fell over");
}

#[test]
fn a_hidden_window_does_no_gpu_work_and_one_shrunk_to_nothing_comes_back() {
    Desktop::run_inside(|desktop| {
        let mut window = Window::open(desktop);
        window.pump(Some(WindowEvent::Occluded(true)));
        let work = |window: &Window| (window.script.images.get(), window.shell.session.now.frame.number);
        let before = work(&window);
        window.shell.session.carry_out(Intent::Run(Command::Undo));
        (0..10).for_each(|_| window.pump(Some(WindowEvent::RedrawRequested)));
        assert!(work(&window) == before && window.stage().world.has_changes(), "nothing is drawn or asked for");
        window.pump(Some(WindowEvent::Occluded(false)));
        window.act(Intent::Run(Command::Redo));
        window.assert_nothing_is_lost();

        let (id, size) = (desktop.find("wall.glb - Drawscope").unwrap(), window.stage().size);
        desktop.xdotool(&["windowsize", &id, "1", "1"]).unwrap();
        window.wait(|window| window.stage().size == Size { width: 1, height: 1 });
        window.act(Intent::SetViewCount(8));
        window.act(Intent::SetViewCount(1));
        desktop.xdotool(&["windowsize", &id, &WIDTH.to_string(), &HEIGHT.to_string()]).unwrap();
        window.wait(|window| window.stage().size == size);
        window.assert_nothing_is_lost();
        assert_eq!((window.devices(), window.notice()), (1, ""));
    });
}
