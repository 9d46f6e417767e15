//! Opening, levels, reloading, setups and settings.

use drawscope::{app::examples::EXAMPLES, ui::Tab};
use serde_json::json;

use super::*;

fn one_cube(name: &str) -> Gltf {
    let mut file = Gltf::default();
    let mesh = file.cube_mesh(None);
    file.root(json!({ "name": name, "mesh": mesh }));
    file
}

#[test]
fn a_file_that_cannot_be_opened_leaves_the_scene_up() {
    let mut app = App::open(&yard());
    let path = app.path("page.glb");
    std::fs::write(&path, "<!DOCTYPE html>").unwrap();
    app.click("File").click("Open…").give_path(&path);
    app.assert_shows(&["page.glb: it is a web page", "6 objects"]);
}

#[test]
fn files_are_opened_by_path_by_dropping_and_again_from_the_recent_ones() {
    #[derive(Debug)]
    struct Dropped(PathBuf);

    impl egui::DroppedFile for Dropped {
        fn path(&self) -> &Path {
            &self.0
        }

        fn bytes(&self) -> Result<Vec<u8>, String> {
            std::fs::read(&self.0).map_err(|error| error.to_string())
        }
    }

    let mut app = App::open(&yard());
    let [first, second] = ["木箱", "Shed"].map(|name| one_cube(name).write(app.path(&format!("{name}.glb"))));
    app.click("Pane").click("File").click("Open by Path…").give_path(&first);
    assert_eq!((app.session().title(), app.row("木箱").len()), ("木箱.glb - Drawscope".into(), 7));
    app.harness.input_mut().dropped_files = [second, first].map(|path| std::sync::Arc::new(Dropped(path)) as _).into();
    app.settle();
    app.assert_shows(&["2 objects", "Shed.glb", "Unload 木箱.glb"]);
    app.click("File").click("Open Recent").click("yard.glb").assert_shows(&["6 objects"]);
}

#[test]
fn an_example_opens_with_its_views_and_its_hint() {
    let mut app = App::open(&yard());
    let example = &EXAMPLES[1];
    app.click("File").click("Open Example").click(example.title).wait(|app| app.shows(example.hint));
    assert_eq!(app.session().stage.views.len(), example.views);
}

#[test]
fn levels_are_added_hidden_and_unloaded_with_their_warnings() {
    let mut app = App::open(&yard());
    let mut shed = one_cube("Shed");
    shed.json["extensionsUsed"] = json!(["VENDOR_unknown"]);
    let path = shed.write(app.path("shed.glb"));
    app.click("Add a level").give_path(&path).click("1 warning").assert_shows(&["7 objects", "VENDOR_unknown"]);
    app.click("Hide shed.glb").assert_shows(&["6 objects", "3 buckets"]);
    app.click("Shed").click("Unload shed.glb").assert_shows(&["6 objects", "2 buckets", "removed"]);
    assert!(app.selected().is_empty() && !app.shows("VENDOR_unknown"));
}

#[test]
fn a_changed_file_is_reloaded_with_cameras_selection_and_edits_kept() {
    let mut app = App::open(&yard());
    app.click("Pane").click("Frame Selection").enter("Move Y", "3");
    let views = app.session().stage.views.clone();

    let mut changed = one_cube("Shed");
    changed.root(json!({ "name": "Pane", "mesh": 0 }));
    let bytes = changed.glb();
    std::fs::write(app.path("yard.glb"), &bytes[..bytes.len() / 2]).unwrap();
    app.wait(|app| app.shows("cut off"));
    app.assert_shows(&["6 objects"]);

    std::fs::write(app.path("yard.glb"), bytes).unwrap();
    app.wait(|app| app.shows("2 objects") && !app.shows("cut off"));
    let Session { stage, selection, .. } = app.session();
    assert_eq!(
        (app.selected(), &stage.views, selection.bounds(&stage.world).center().y),
        (vec!["Pane".into()], &views, 3.0)
    );
}

#[test]
fn a_texture_that_appears_is_picked_up() {
    let mut file = yard();
    file.json["images"] = json!([{ "uri": "wood.png" }]);
    file.json["textures"] = json!([{ "source": 0 }]);
    file.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] = json!({ "index": 0 });
    let mut app = App::open(&file);
    app.assert_shows(&["1 warning"]);
    std::fs::write(app.path("wood.png"), crate::gltf::png(1, &[[255; 4]])).unwrap();
    app.wait(|app| !app.shows("1 warning"));
}

#[test]
fn a_sky_is_loaded_and_rebuilds_the_cache() {
    let mut app = App::open(&yard());
    let path = app.path("studio.hdr");
    image::Rgb32FImage::from_pixel(8, 4, image::Rgb([1.0; 3])).save(&path).unwrap();
    app.click("Log").click("Look").click("Choose .hdr…").give_path(&path).wait(|app| app.shows("new sky light"));
    assert_eq!(app.session().stage.world.sky().path(), Some(&*path));
}

#[test]
fn a_saved_setup_brings_back_the_same_frame() {
    let mut app = App::open(&yard());
    app.click("3 views").click("Pane").click("Frame Selection").click("Duplicate");
    app.click("Green crate").click("Path override").click("per-view at best");
    app.click("Switches").click("depth-prepass").press(Modifiers::NONE, Key::Escape);
    let text = app.click("File").click("Save Setup…").save_as("test.toml");
    assert!(text.starts_with("version = 1\n") && text.contains("file = \"yard.glb\""), "{text}");

    let mut other = App::open(&one_cube("Shed"));
    other.click("File").click("Open Setup…").give_path(&app.path("test.toml"));
    assert_eq!((other.total(), other.session().stage.setup()), (app.total(), app.session().stage.setup()));

    let report = |options: &[&str]| {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_drawscope"));
        let size = format!("{}x{}", app.request.size.width, app.request.size.height);
        let output = command
            .args(["report", "--json", "--size", &size, "--setup"])
            .arg(app.path("test.toml"))
            .args(options)
            .output();
        let json: serde_json::Value = serde_json::from_slice(&output.unwrap().stdout).unwrap();
        let passes =
            json["views"].as_array().unwrap().iter().flat_map(|view| view["passes"].as_object().unwrap().values());
        ["reused", "rebuilt"].map(|key| passes.clone().map(|pass| pass[key].as_u64().unwrap() as u32).sum::<u32>())
    };
    let Counters { reused, rebuilt, .. } = app.total();
    assert_eq!([report(&[]), report(&["--set", "cache=off"])], [[reused, rebuilt], [0, reused + rebuilt]]);
}

#[test]
fn saving_never_replaces_the_open_scene() {
    let mut app = App::open(&yard());
    let path = app.path("yard.glb");
    app.click("Export as CSV").give_path(&path).click("Replace").wait(|app| app.shows("part of the open scene"));
    assert_eq!(std::fs::read(path).unwrap(), yard().glb());
}

#[test]
fn the_layout_is_remembered_and_damaged_settings_are_set_aside() {
    let mut app = App::open(&yard());
    app.click("Log").click("Outliner panel").click("View").click("Light");
    let path = app.path("settings.toml");
    app.session().settings().save(&path);
    let (settings, complaint) = Settings::load(&path);
    assert_eq!((settings.layout.tab, &settings.recent[..], complaint), (Tab::Log, &[app.path("yard.glb")][..], None));

    let launch = Launch { sources: vec![Source::File(app.path("yard.glb"))], ..Launch::default() };
    let again = App::launch(launch, settings, tempfile::tempdir().unwrap());
    assert!(again.shows("WARNINGS") && !again.shows("Search nodes") && again.harness.ctx.theme() == egui::Theme::Light);

    std::fs::write(&path, b"layout = \xff").unwrap();
    let (settings, complaint) = Settings::load(&path);
    assert!(settings == Settings::default() && complaint.is_some() && !path.exists());
    assert_eq!(std::fs::read(app.path("settings.damaged.toml")).unwrap(), b"layout = \xff");
}

#[test]
fn a_cancelled_load_changes_nothing() {
    use drawscope::ui::{Intent, Purpose};

    let mut app = App::open(&yard());
    let [shed, gate] = ["Shed", "Gate"].map(|name| one_cube(name).write(app.path(&format!("{name}.glb"))));
    // Not by label: so small a file is loaded before its Cancel button could be clicked.
    let intents =
        [Intent::UsePath(Purpose::Open, shed), Intent::CancelLoading, Intent::UsePath(Purpose::AddLevel, gate)];
    intents.into_iter().for_each(|intent| app.harness.state_mut().as_mut().unwrap().carry_out(intent));
    app.settle();
    assert!(app.shows("7 objects") && !app.shows("Shed") && app.session().inspector.notice.is_none());
}
