//! The diagnosis, and what the details say of one object and of two.

use drawscope::app::examples::EXAMPLES;

use super::*;

#[test]
fn it_opens_with_a_diagnosis_and_its_breakdowns() {
    let mut app = App::open(&yard());
    app.assert_shows(&["4 draws a frame.", "2 rebuilds a frame", "same geometry, another material"]);
    app.click("subtree");
    let share = app.harness.query_all_by_label("Stack").max_by(|a, b| a.rect().left().total_cmp(&b.rect().left()));
    share.unwrap().click();
    app.settle();
    assert_eq!(app.selected(), ["Crate 1", "Crate 2", "Crate 3"]);
}

#[test]
fn two_clicks_say_why_two_meshes_are_not_one_draw() {
    let mut app = App::open(&yard());
    app.click_row("Crate 1").click_with("Green crate", Modifiers::COMMAND);
    app.assert_shows(&[
        "Crate 1 and Green crate are not one draw",
        "different buckets",
        "base colour differs: Wood, Paint",
    ]);
    app.click("Crate 1").click_with("Crate 3", Modifiers::COMMAND);
    app.assert_shows(&["Crate 1 and Crate 3 are one draw"]);
}

#[test]
fn an_object_shows_its_conditions_its_sort_key_and_each_views_verdict() {
    let mut app = App::open(&yard());
    app.click("Walker");
    app.assert_shows(&[
        "static; base",
        "Fails: vertex-factory",
        "Holds: pass",
        "This frame's pose",
        "Sort key, view 1",
        "texture set",
    ]);
    assert_eq!(app.row("visible")[2..], ["0", "1"]);
    app.click("Cull distance").enter("Cull distance in metres", "0.5");
    app.assert_shows(&["beyond its cull distance", "no command was built"]);
}

#[test]
fn bound_values_prove_which_landscape_can_be_cached() {
    let example = EXAMPLES.iter().find(|example| example.file_name == "landscape.glb").unwrap();
    let launch = Launch {
        sources: vec![Source::Example(example)],
        placing: Some(drawscope::config::Placing::Orbit),
        ..Launch::default()
    };
    let mut app = App::launch(launch, Settings::default(), tempfile::tempdir().unwrap());
    app.fill("Filter meshes", "(1, 1)").click_row("landscape");
    app.assert_shows(&["Every view uses this one command"]);
    app.click("Switches").click("mobile").press(Modifiers::NONE, Key::Escape);
    app.assert_shows(&["Differs: camera, from the section", "What it binds differs by view"]);
}
