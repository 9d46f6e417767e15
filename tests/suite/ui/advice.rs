//! The Advice tab: trying, undoing, exclusions, budgets and the worst spot.

use drawscope::ui::{Command, Purpose};

use super::*;

/// Five barrels that each store their own geometry, and a sign with a path override, on a floor.
fn store() -> App {
    let mut file = Gltf::default();
    for n in 1..=5 {
        let mesh = file.cube_mesh(None);
        file.root(json!({ "name": format!("Barrel {n}"), "mesh": mesh, "translation": [2 * n, 1, 0] }));
    }
    file.root(json!({ "name": "Floor", "mesh": 0, "scale": [40, 1, 40] }));
    file.root(
        json!({ "name": "Sign", "mesh": 0, "translation": [0, 1, 0], "extras": { "drawscope_path": "dynamic" } }),
    );
    let mut app = App::open(&file);
    app.click("Advice");
    app
}

fn draws_and_rebuilds(app: &App) -> (u32, u32) {
    (app.total().draws, app.total().rebuilt)
}

#[test]
fn tries_combine_show_before_and_after_and_are_undone() {
    let mut app = store();
    app.assert_shows(&["Share equal geometry", "saves 4 draws", "same picture", "saves 1 draw and 1 rebuild"]);
    app.click("Share equal geometry").assert_shows(&["gltf-transform dedup", "--apply share-geometry"]);
    assert_eq!(app.click("Select share-geometry").selected(), ["Barrel 2", "Barrel 3", "Barrel 4", "Barrel 5"]);

    assert_eq!(draws_and_rebuilds(app.click("Try share-geometry")), (2, 1));
    assert_eq!(draws_and_rebuilds(app.click("Try remove-override")), (1, 0));
    app.assert_shows(&["Trying share-geometry and remove-override", "6 → 1 draws", "1 → 0 rebuilds", "No advice"]);
    assert_eq!(draws_and_rebuilds(app.click("Before")), (6, 1));
    app.press(Modifiers::NONE, Key::Num2).assert_shows(&["12 → 2 draws"]);
    assert_eq!(draws_and_rebuilds(app.press(Modifiers::NONE, Key::Num1).click("After")), (1, 0));
    assert_eq!(draws_and_rebuilds(app.click("Undo try")), (2, 1));
    assert_eq!(draws_and_rebuilds(app.click("Try remove-override").click("Before").click("Undo all")), (6, 1));
    assert!(app.shows("saves 4 draws") && !app.shows("Trying"));
}

#[test]
fn the_undo_history_and_the_selection_outlast_a_try() {
    let mut app = store();
    let shed = one_cube("Shed").write(app.path("shed.glb"));
    app.act([Intent::UsePath(Purpose::AddLevel, shed)]);
    let edits = |app: &App| app.session().stage.setup().levels;
    let mut stages = vec![edits(&app)];
    stages.push(edits(app.click("Floor").enter("Move Y", "-1")));
    stages.push(edits(app.click("Duplicate")));
    stages.push(edits(app.click("Shed").enter("Move Y", "3")));
    stages.push(edits(app.click("Barrel 1").enter("Roughness", "0.25")));
    app.act([Intent::Run(Command::Undo)]).click("Try share-geometry").click("Before").click("After");
    assert_eq!(app.selected(), ["Barrel 1"]);
    app.act([Intent::Run(Command::Redo)]).assert_shows(&["Trying share-geometry"]);
    for stage in stages.into_iter().rev() {
        assert_eq!(edits(&app), stage);
        app.act([Intent::Run(Command::Undo)]);
    }
}

#[test]
fn reloading_drops_what_was_tried() {
    let mut app = store();
    app.click("Try share-geometry").press(Modifiers::COMMAND, Key::R);
    assert!(app.total().draws == 6 && !app.shows("Trying"));
}

#[test]
fn advice_follows_the_views_and_the_exclusions() {
    let mut app = store();
    app.press(Modifiers::NONE, Key::Num2).assert_shows(&["saves 8 draws"]);
    app.enter("Exclude by name", "* 5").assert_shows(&["saves 6 draws"]);
    assert!(!app.click("Select remove-override").click("Exclude selection").shows("Remove path overrides"));
    app.click("Stop excluding Sign").assert_shows(&["Remove path overrides"]);
    assert_eq!(app.click("Try share-geometry").total().draws, 6);
}

#[test]
fn a_budget_shows_bars_under_one_verdict() {
    let mut app = store();
    app.click("Budget").click("phone (a rule of thumb)").assert_shows(&["Within budget", "6 of 300"]);
    let path = app.path("tight.toml");
    std::fs::write(&path, "[view]\ndraw = 3").unwrap();
    app.click("Budget").click("Open a file…").give_path(&path).assert_shows(&["did you mean \"draws\"?"]);
    std::fs::write(&path, "[view]\ndraws = 3\nrebuilt = 1").unwrap();
    app.click("Budget").click("Open a file…").give_path(&path);
    let verdict = "Over budget: Orbit 1 has 6 draws, against a limit of 3. Largest cause: unique geometry (4).";
    app.assert_shows(&[verdict, "draws a view: over", "rebuilds a view: within"]);
    app.click("Try share-geometry").assert_shows(&["Within budget", "draws a view: within"]);
}

#[test]
fn the_worst_spot_moves_the_view_to_eye_height() {
    let mut app = store();
    app.click("Find the worst spot").assert_shows(&["has 6 draws and 1 rebuild"]);
    assert_eq!((app.session().now.frame.views[0].view.camera.position.y, app.total().draws), (2.2, 6));
}
