//! Opening, levels and setups.

use drawscope::app::examples::EXAMPLES;
use serde_json::json;

use super::*;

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
    app.click("Double-sided").enter("Roughness", "0.25");
    app.click("Switches").click("depth-prepass").press(Modifiers::NONE, Key::Escape);
    let text = app.click("File").click("Save Setup…").save_as("test.toml");
    assert!(text.starts_with("version = 1\n") && text.contains("file = \"yard.glb\""), "{text}");

    assert!(text.contains("name = \"Paint\"\ndouble-sided = true") && text.contains("roughness = [0.25]"), "{text}");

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
fn a_setup_names_the_edits_to_materials_that_it_cannot_make() {
    let mut stage = drawscope::app::Stage::of([yard().import().into()]);
    let folder = tempfile::tempdir().unwrap();
    let materials = [
        "name = 'Glass'\nalpha-mode = 'MASK'\nfactors.base-color = [0, 0, 1, 1]",
        "name = 'Gold'",
        "alpha-mode = 'SOFT'",
        "factors.shine = [1]",
        "factors.metallic = [nan]",
        "factors.emissive = [1]",
    ];
    let text = format!(
        "version = 1\n[[levels]]\n{}",
        materials.map(|keys| format!("[[levels.materials]]\n{keys}\n")).concat()
    );
    std::fs::write(folder.path().join("setup.toml"), text).unwrap();
    let warnings = stage.apply_setup(&drawscope::config::Setup::read(&folder.path().join("setup.toml")).unwrap());
    let causes =
        ["no longer in its file", "\"SOFT\"", "no factor \"shine\"", "1 finite number for", "3 finite numbers for"];
    assert!(
        warnings.len() == 5 && warnings.iter().zip(causes).all(|(said, cause)| said.contains(cause)),
        "{warnings:?}"
    );
    let [glass] = &stage.setup().levels[0].materials[..] else { panic!("one material is edited") };
    assert_eq!((glass.material, glass.alpha_mode.as_deref(), glass.factors.len()), (2, Some("MASK"), 1));
}
