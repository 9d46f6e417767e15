//! A display of the test's own, with a folder for the settings.

use std::{
    io::{BufRead, BufReader},
    ops::Range,
    path::PathBuf,
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};

pub const WIDTH: usize = 1280;
pub const HEIGHT: usize = 720;

/// Names the desktop's folder to a test that runs inside it.
const INSIDE: &str = "DRAWSCOPE_TEST_DESKTOP";

/// Ends its process however the test ends. A dialog goes with its display.
pub struct Process(pub Child);

impl Process {
    pub fn start(command: &mut Command) -> Self {
        let started = command.spawn();
        Self(started.unwrap_or_else(|error| panic!("{command:?}: {error}; scripts/test installs what the tests need")))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if let Ok(None) = self.0.try_wait() {
            // SAFETY: `kill` touches no memory, and the child has not been reaped, so the id is still ours.
            unsafe { libc::kill(self.0.id() as i32, libc::SIGTERM) };
            self.0.wait().ok();
        }
    }
}

pub struct Desktop {
    display: String,
    pub folder: PathBuf,
    /// `None` inside it.
    _owned: Option<(Process, tempfile::TempDir)>,
}

impl Desktop {
    pub fn start() -> Self {
        let (folder, mut xvfb) = (tempfile::tempdir().unwrap(), Command::new("Xvfb"));
        xvfb.args([
            "-displayfd",
            "1",
            "-noreset",
            "-nolisten",
            "tcp",
            "-screen",
            "0",
            &format!("{WIDTH}x{HEIGHT}x24"),
            "-fbdir",
        ]);
        let mut server = Process::start(xvfb.arg(folder.path()).stdout(Stdio::piped()).stderr(Stdio::null()));
        // It takes a free display, and names it once it is ready.
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().expect("Xvfb starts").unwrap();
        Self { display: format!(":{number}"), folder: folder.path().into(), _owned: Some((server, folder)) }
    }

    /// winit allows a process one event loop, on the display that its environment names. So the calling test runs again
    /// in a process of its own, and only there is `test` called.
    pub fn run_inside(test: impl FnOnce(&Self)) {
        if let Some(folder) = std::env::var_os(INSIDE) {
            return test(&Self { display: std::env::var("DISPLAY").unwrap(), folder: folder.into(), _owned: None });
        }
        let (desktop, program) = (Self::start(), std::env::current_exe().unwrap());
        let mut again = desktop.command(program.to_str().unwrap());
        again.args(["--exact", std::thread::current().name().unwrap()]).env(INSIDE, &desktop.folder);
        let output = again.output().unwrap();
        let [said, complained] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
        assert!(output.status.success() && said.contains(" 1 passed"), "{}: {said}{complained}", output.status);
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.env("DISPLAY", &self.display).env_remove("WAYLAND_DISPLAY").env("WINIT_X11_SCALE_FACTOR", "1");
        // Without a desktop portal the dialog is zenity's.
        command.env("DBUS_SESSION_BUS_ADDRESS", "disabled:").env("GSK_RENDERER", "cairo");
        for name in ["XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"] {
            command.env(name, &self.folder);
        }
        command
    }

    pub fn xdotool(&self, arguments: &[&str]) -> Option<String> {
        let output = self.command("xdotool").args(arguments).output().expect("xdotool is installed");
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).lines().next().unwrap_or("").into())
    }

    pub fn find(&self, title: &str) -> Option<String> {
        self.xdotool(&["search", "--onlyvisible", "--name", &format!("^{title}$")])
    }

    pub fn dialog(&self) -> Option<String> {
        self.xdotool(&["search", "--onlyvisible", "--class", "zenity"])
    }

    pub fn click(&self, [x, y]: [usize; 2]) {
        self.xdotool(&["mousemove", &x.to_string(), &y.to_string(), "click", "1"]).unwrap();
    }

    /// The screen as it is now, row by row.
    pub fn pixels(&self) -> Vec<[u8; 3]> {
        let dump = std::fs::read(self.folder.join("Xvfb_screen0")).unwrap();
        dump[dump.len() - 4 * WIDTH * HEIGHT..].as_chunks().0.iter().map(|&[b, g, r, _]| [r, g, b]).collect()
    }

    pub fn pixel(&self, [x, y]: [usize; 2]) -> [u8; 3] {
        self.pixels()[y * WIDTH + x]
    }

    pub fn rows(&self, rows: Range<usize>) -> Vec<[u8; 3]> {
        self.pixels()[rows.start * WIDTH..rows.end * WIDTH].into()
    }
}

#[track_caller]
pub fn wait_for<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(start.elapsed() < Duration::from_secs(180), "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(100));
    }
}
