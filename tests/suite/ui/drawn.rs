//! What needs a device: picking, the Passes tab, screenshots, shaders, and the draws that were really submitted.

use std::sync::Arc;

use drawscope::{
    app::Stage,
    config::Msaa,
    gpu::{Device, Shaders},
};

use super::*;

/// It watches its folder for shaders.
fn drawn_yard() -> App {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("pass")).unwrap();
    let adjust = |stage: &mut Stage| {
        stage.look.msaa = Msaa::Off;
        stage.switches.set("shadow-size", "128").map_err(|error| error.to_string())
    };
    let launch = Launch {
        sources: vec![Source::File(yard().write(folder.path().join("yard.glb")))],
        shaders: Some((folder.path().into(), Arc::new(Shaders::default()))),
        adjust: Some(Box::new(adjust)),
        ..Launch::default()
    };
    App::start(launch, Settings::default(), folder, Some(RenderThread::spawn(Device::headless, false, || {})))
}

#[test]
fn the_draws_tree_is_what_was_submitted_whatever_is_selected() {
    let mut app = drawn_yard();
    app.click("Draws").click("Green crate").click("Frame Selection").press(Modifiers::NONE, Key::Escape);
    let submitted = |app: &App| app.session().now.frame.submitted[0].0.map(|pass| (pass.draws, pass.triangles));
    let before = submitted(&app);
    app.harness.get_by_label("View 1 of the scene").click();
    app.settle();
    assert_eq!((app.selected(), submitted(&app)), (vec!["Green crate".into()], before));

    let [shadow, _, base, translucent] = before;
    let whole =
        [shadow.0 + base.0 + translucent.0].map(u64::from).into_iter().chain([shadow.1 + base.1 + translucent.1]);
    assert_eq!(app.row("1  Orbit 1")[1..3], Vec::from_iter(whole.map(|sum| sum.to_string())));
    assert!(base.0 > 0 && app.shows(&format!("base of view 1: {} draw", base.0)));
}

#[test]
fn passes_show_their_state_bindings_and_source_and_shaders_reload() {
    let mut app = drawn_yard();
    app.click("Passes").wait(|app| app.shows("Rgba16Float"));
    app.assert_shows(&["Depth32Float, GreaterEqual, written", "view: uniform buffer", "shadow_maps: texture"]);
    app.click("The translucent pass").wait(|app| app.shows("not written"));
    app.click("The shadow pass").wait(|app| app.shows("slope bias"));
    app.click("The depth pass").assert_shows(&["This pass draws nothing"]);
    app.click("The tone mapping pass").wait(|app| app.shows("Rgba8Unorm"));

    std::fs::write(app.path("pass/tonemap.wgsl"), "fn broken( {}\n").unwrap();
    app.wait(|app| app.shows("The old shaders stay. pass/tonemap.wgsl:1"));
    std::fs::write(
        app.path("pass/tonemap.wgsl"),
        format!("const EDITED = 1;\n{}", include_str!("../../../shaders/pass/tonemap.wgsl")),
    )
    .unwrap();
    app.wait(|app| !app.shows("The old shaders stay"));
    app.settle();
    // The description follows on another thread.
    let is_edited = |_| {
        app.copied.clear();
        app.click("Copy the source").wait(|app| !app.copied.is_empty());
        app.copied.contains("const EDITED = 1;")
    };
    assert!((0..500).any(is_edited));
    app.click("Log").assert_shows(&["shaders reloaded"]);
}

#[test]
fn a_screenshot_is_the_picture_of_the_views() {
    let mut app = drawn_yard();
    let path = app.path("shot.png");
    app.press(Modifiers::NONE, Key::F12).give_path(&path).wait(|app| app.shows("Saved"));
    let (shot, size) = (image::open(path).unwrap().into_rgb8(), app.session().stage.size);
    assert_eq!(shot.dimensions(), (size.width, size.height));
    assert!(
        shot.pixels().any(|&image::Rgb([r, g, b])| g > r.saturating_add(40) && g > b.saturating_add(40)),
        "the green crate"
    );
}
