//! The inspector, driven by its labels. Frames are counted without a device, except in `drawn`.

mod advice;
mod details;
mod drawn;
mod editing;
mod files;
mod loading;
mod measuring;
mod reloading;
mod settings;
mod tables;
mod views;

use std::{
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use drawscope::{
    app::{
        RenderThread, Source,
        window::{Dialogs, Launch, Session, Settings},
    },
    gpu::PictureRequest,
    report::FrameCounter,
    ui::Intent,
    visibility::Counters,
};
use egui::{Key, Modifiers, Role, accesskit::Toggled};
use egui_kittest::{
    Harness, Node,
    kittest::{NodeT, Queryable},
};
use serde_json::json;

use crate::gltf::Gltf;

/// Three equal crates, a fourth in another colour, a pane of glass and a skinned figure, in a row.
pub fn yard() -> Gltf {
    let mut file = Gltf::default();
    let [wood, paint, glass] =
        [("Wood", [0.8, 0.5, 0.2, 1.0]), ("Paint", [0.1, 0.5, 0.1, 1.0]), ("Glass", [1.0, 1.0, 1.0, 0.4])].map(
            |(name, color)| {
                let material = file.color_material(color);
                file.json["materials"][material]["name"] = json!(name);
                material
            },
        );
    let cube = file.cube();
    let [wooden, painted, pane] = [wood, paint, glass].map(|material| file.mesh(cube.clone(), Some(material)));
    let crates = [1, 2, 3]
        .map(|n| file.node(json!({ "name": format!("Crate {n}"), "mesh": wooden, "translation": [2 * n, 0, 0] })));
    file.root(json!({ "name": "Stack", "children": crates }));
    file.root(json!({ "name": "Green crate", "mesh": painted }));
    file.root(json!({ "name": "Pane", "mesh": pane, "translation": [-2, 0, 0] }));
    let joint = file.root(json!({ "name": "Hip", "translation": [-4, 0, 0] }));
    let (skin, body) = (file.skin(&[joint], &[]), file.skinned(cube, 0));
    let body = file.mesh(body, Some(wood));
    file.root(json!({ "name": "Walker", "mesh": body, "skin": skin }));
    file
}

fn one_cube(name: &str) -> Gltf {
    let mut file = Gltf::default();
    let mesh = file.cube_mesh(None);
    file.root(json!({ "name": name, "mesh": mesh }));
    file
}

pub struct App {
    harness: Harness<'static, Option<Session>>,
    counter: FrameCounter,
    /// Draws in place of the counter, if there is one.
    render_thread: Option<RenderThread>,
    /// Of the last frame.
    request: PictureRequest,
    frames: usize,
    copied: String,
    folder: tempfile::TempDir,
}

impl App {
    /// Paused, with one view and without shadows, so that counts can be worked out on paper.
    fn open(file: &Gltf) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let sources = vec![Source::File(file.write(folder.path().join("yard.glb")))];
        let adjust =
            |stage: &mut drawscope::app::Stage| stage.switches.set("shadows", "off").map_err(|error| error.to_string());
        Self::launch(
            Launch { sources, adjust: Some(Box::new(adjust)), ..Launch::default() },
            Settings::default(),
            folder,
        )
    }

    fn launch(launch: Launch, settings: Settings, folder: tempfile::TempDir) -> Self {
        Self::start(launch, settings, folder, None)
    }

    fn start(
        launch: Launch,
        settings: Settings,
        folder: tempfile::TempDir,
        render_thread: Option<RenderThread>,
    ) -> Self {
        let mut start = Some((launch, settings));
        let show = move |ui: &mut egui::Ui, session: &mut Option<Session>| match start.take() {
            Some((launch, settings)) => *session = Some(Session::new(ui.ctx(), launch, settings, Dialogs::PathField)),
            None => session.as_mut().unwrap().show(ui, None),
        };
        let harness = Harness::builder()
            .with_size(if render_thread.is_some() { [1280.0, 900.0] } else { [1920.0, 1600.0] })
            .with_step_dt(1.0 / 60.0)
            .with_max_steps(1)
            .allow_missing_glyphs()
            .build_ui_state(show, None);
        let (counter, request) = Default::default();
        let mut app = Self { harness, counter, render_thread, request, frames: 0, copied: String::new(), folder };
        app.settle();
        app
    }

    fn session(&self) -> &Session {
        self.harness.state().as_ref().unwrap()
    }

    /// Not by label, for what must happen before a small file has loaded. No pass comes between them.
    fn act(&mut self, intents: impl IntoIterator<Item = Intent>) -> &mut Self {
        intents.into_iter().for_each(|intent| self.harness.state_mut().as_mut().unwrap().carry_out(intent));
        self.settle();
        self
    }

    fn step(&mut self) {
        self.harness.step();
        for command in &self.harness.output().platform_output.commands {
            if let egui::OutputCommand::CopyText(text) = command {
                self.copied.clone_from(text);
            }
        }
        let session = self.harness.state_mut().as_mut().unwrap();
        session.is_playing = false;
        if let Some((request, is_new_scene)) = session.next_request() {
            if is_new_scene {
                self.counter = FrameCounter::default();
            }
            (self.request, self.frames) = (request.picture.clone(), self.frames + 1);
            match &self.render_thread {
                Some(thread) => {
                    thread.send(request);
                    session.receive_rendered(thread.receive().unwrap());
                }
                None => session.receive(self.counter.run(request.input), None),
            }
        }
    }

    /// Steps until `is_reached`, for work that is on other threads.
    #[track_caller]
    fn wait(&mut self, is_reached: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        self.step();
        while !is_reached(self) {
            assert!(start.elapsed() < Duration::from_secs(60), "it never came to pass: {:?}", self.texts());
            std::thread::sleep(Duration::from_millis(5));
            self.step();
        }
    }

    fn settle(&mut self) {
        // An intent is carried out after one pass, drawn after the next, and shown in the third.
        (0..4).for_each(|_| self.wait(|app| !app.session().is_busy()));
        self.harness.check_accessibility();
    }

    /// The first input with that label.
    #[track_caller]
    fn input<'a>(&'a self, label: &'a str) -> Node<'a> {
        let is_input = |node: &Node| egui::accessibility::is_input(node.accesskit_node().role());
        self.harness
            .query_all_by_label(label)
            .find(is_input)
            .unwrap_or_else(|| panic!("no input {label:?} in {:?}", self.texts()))
    }

    #[track_caller]
    fn click(&mut self, label: &str) -> &mut Self {
        self.click_with(label, Modifiers::NONE)
    }

    #[track_caller]
    fn click_with(&mut self, label: &str, modifiers: Modifiers) -> &mut Self {
        self.input(label).scroll_to_me();
        self.settle();
        self.input(label).click_modifiers(modifiers);
        self.settle();
        self
    }

    /// Clicks the lowest label with that text: one in a table, if there is any.
    #[track_caller]
    fn click_row(&mut self, text: &str) -> &mut Self {
        self.lowest(text).click();
        self.settle();
        self
    }

    #[track_caller]
    fn lowest<'a>(&'a self, text: &'a str) -> Node<'a> {
        let lowest = self.harness.query_all_by_label(text).max_by(|a, b| a.rect().top().total_cmp(&b.rect().top()));
        lowest.unwrap_or_else(|| panic!("no {text:?} in {:?}", self.texts()))
    }

    /// The labels level with the lowest that has `text`, from it rightwards.
    #[track_caller]
    fn row(&self, text: &str) -> Vec<String> {
        let first = self.lowest(text).rect();
        let labels = self.harness.query_all_by_role(Role::Label);
        let mut row = Vec::from_iter(
            labels
                .filter(|node| first.y_range().contains(node.rect().center().y) && node.rect().left() >= first.left()),
        );
        row.sort_by(|a, b| a.rect().left().total_cmp(&b.rect().left()));
        row.iter().filter_map(text_of).collect()
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) -> &mut Self {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
        self
    }

    /// Replaces what a field holds.
    #[track_caller]
    fn fill(&mut self, label: &str, text: &str) -> &mut Self {
        self.input(label).focus();
        self.settle();
        self.press(Modifiers::COMMAND, Key::A).press(Modifiers::NONE, Key::Backspace);
        self.harness.event(egui::Event::Text(text.into()));
        self.settle();
        self
    }

    #[track_caller]
    fn enter(&mut self, label: &str, text: &str) -> &mut Self {
        self.fill(label, text).press(Modifiers::NONE, Key::Enter)
    }

    #[track_caller]
    fn give_path(&mut self, path: &Path) -> &mut Self {
        self.enter("Path", path.to_str().unwrap())
    }

    /// Answers a request for a path to save under, and waits for the file.
    #[track_caller]
    fn save_as(&mut self, name: &str) -> String {
        let path = self.path(name);
        self.give_path(&path).wait(|app| app.shows("Saved"));
        self.click("Dismiss");
        std::fs::read_to_string(path).unwrap()
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn texts(&self) -> Vec<String> {
        self.harness
            .root()
            .children_recursive()
            .filter(|node| node.accesskit_node().role() != Role::TextRun)
            .filter_map(|node| text_of(&node))
            .collect()
    }

    fn shows(&self, part: &str) -> bool {
        self.texts().iter().any(|text| text.contains(part))
    }

    #[track_caller]
    fn assert_shows(&self, parts: &[&str]) {
        for part in parts {
            assert!(self.shows(part), "no {part:?} in {:?}", self.texts());
        }
    }

    fn is_on(&self, label: &str) -> bool {
        self.input(label).accesskit_node().toggled() == Some(Toggled::True)
    }

    fn total(&self) -> Counters {
        self.session().now.frame.total()
    }

    fn selected(&self) -> Vec<String> {
        let Session { selection, now, .. } = self.session();
        selection.objects.iter().map(|object| now.frame.tables.object_name(*object).into()).collect()
    }
}

fn text_of(node: &Node) -> Option<String> {
    node.accesskit_node().label().or_else(|| node.value()).filter(|text| !text.is_empty())
}
