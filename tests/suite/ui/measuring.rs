//! Switches and the console, the baseline, the sweep and the timeline.

use drawscope::config::SWITCHES;

use super::*;

#[test]
fn the_menu_has_every_switch() {
    let mut app = App::open(&yard());
    app.click("Switches").assert_shows(&Vec::from_iter(SWITCHES.iter().map(|info| info.name)));
    assert_eq!(app.click("instancing").total().draws, 6);
    assert!(app.click("Reset all switches").is_on("instancing"));
}

#[test]
fn the_console_completes_helps_and_takes_unreals_names() {
    let mut app = App::open(&yard());
    app.press(Modifiers::NONE, Key::Backtick).enter("Console line", "r.MeshDrawCommands.UseCachedCommands 0");
    assert_eq!((app.total().reused, app.total().rebuilt), (0, 6));
    app.fill("Console line", "cach").press(Modifiers::NONE, Key::Tab).press(Modifiers::NONE, Key::Enter);
    app.assert_shows(&["cache = off", "cache is off. Build a static mesh's draw commands once"]);
    app.enter("Console line", "cahce on").assert_shows(&["did you mean \"cache\"?"]);
    app.enter("Console line", "FreezeRendering");
    assert!(app.session().stage.frozen[0].is_some());
    app.enter("Console line", "stat initviews").assert_shows(&["SHARED BY ALL VIEWS"]);
}

#[test]
fn a_baseline_shows_its_differences_in_every_table() {
    let mut app = App::open(&yard());
    app.click("Pin baseline").click("Switches").click("cache").press(Modifiers::NONE, Key::Escape);
    assert_eq!(app.row("Crate 1")[3..], ["per-view, was cached", "the cache is switched off", "12", "+1", "1"]);
    assert_eq!(app.click("Buckets").row("0 rows"), ["0 rows"]);
    assert_eq!(app.click("Views").row("Rebuilt"), ["Rebuilt", "+4", "5", "1"]);
    assert_eq!(app.click("Draws").row("base")[..3], ["base", "+2", "5"]);
    assert_eq!(app.click("Compare").row("Draws")[..4], ["Draws", "4", "6", "+2"]);
    app.assert_shows(&["Since the baseline: cache=off"]);
    assert!(!app.click("Clear baseline").shows("+2"));
}

#[test]
fn a_sweep_gives_the_price_of_one_more_view() {
    let mut app = App::open(&yard());
    app.click("Compare").click("Sweep 1 to 8 views").click("Rebuild count");
    let prices = |app: &App| ["cached commands", "cache=off", "draw-lists"].map(|way| app.row(way)[1].clone());
    assert_eq!(prices(&app), ["+2", "+6", "+2"]);
    assert_eq!(prices(app.click("Draw count")), ["+4", "+6", "+6"]);
    assert_eq!(app.session().stage.views.len(), 1);
}

#[test]
fn the_timeline_holds_a_frame_and_exports_a_trace() {
    let mut app = App::open(&yard());
    app.click("Timeline").click("Switches").click("cache").click("cache").press(Modifiers::NONE, Key::Escape);
    let newest = app.session().now.frame.number;
    app.assert_shows(&[&format!("Frame {newest}")]);
    app.click("Earlier frame").assert_shows(&["switch cache: 4 commands rebuilt"]);
    assert_eq!(app.click("Earlier frame").click("2 views").row("view 1")[1], "6");
    assert_eq!(app.click("Follow").row("view 1")[..4], ["view 1", "2", "view 2", "2"]);

    let trace: serde_json::Value = serde_json::from_str(&app.click("Export trace").save_as("trace.json")).unwrap();
    let named = |name| {
        Vec::from_iter(trace["traceEvents"].as_array().unwrap().iter().filter(move |event| event["name"] == name))
    };
    assert_eq!(named("cull").len() as u64, newest + 1);
    assert!(named("cull").iter().all(|event| event["ph"] == "X" && event["dur"].as_f64() > Some(0.0)));
    assert_eq!(named("rebuilt").last().unwrap()["args"], serde_json::json!({ "view 1": 2, "view 2": 2 }));
}
