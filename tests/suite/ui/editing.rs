//! Edits with undo, the outliner, and the log of what they invalidate.

use super::*;

/// The newest entry's cause, object, and numbers of objects and of commands.
fn last_invalidation(app: &mut App) -> Vec<String> {
    app.click("Log").click("Copy the table").wait(|app| !app.copied.is_empty());
    std::mem::take(&mut app.copied).lines().nth(1).unwrap().split('\t').skip(1).take(4).map(Into::into).collect()
}

#[test]
fn a_move_rebuilds_nothing_and_a_mirroring_one_is_logged() {
    let mut app = App::open(&yard());
    app.click_row("Crate 2").enter("Move Y", "0.5");
    assert_eq!(app.session().selection.bounds(&app.session().stage.world).center().y, 0.5);
    assert_eq!(last_invalidation(&mut app)[0], "added");
    app.enter("Scale X", "-1");
    assert_eq!(last_invalidation(&mut app), ["mirrored by a move", "Crate 2", "1", "1"]);
    assert_eq!(app.total().draws, 5);
    assert_eq!(app.click("Edit").click("Undo").total().draws, 4);
    assert_eq!(app.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z).total().draws, 5);
}

#[test]
fn materials_and_overrides_move_a_mesh_between_buckets_and_paths() {
    let mut app = App::open(&yard());
    let counts = |app: &App| (app.total().draws, app.total().rebuilt);
    assert_eq!(counts(app.click("Green crate").click("Swap material").click("Wood")), (3, 2));
    assert_eq!(counts(app.click("Path override").click("dynamic at best")), (4, 3));
    app.assert_shows(&["Its path is overridden to dynamic."]);
    assert_eq!(counts(app.click("Choose alpha mode").click("BLEND")), (6, 6));
    (0..3).for_each(|_| _ = app.press(Modifiers::COMMAND, Key::Z));
    assert_eq!((counts(&app), app.session().stage.world.can_undo()), ((4, 2), false));
}

#[test]
fn a_factor_edited_in_place_rebuilds_nothing() {
    let mut app = App::open(&yard());
    app.click("Green crate").enter("Roughness", "0.25");
    let materials = &app.session().now.frame.tables.materials;
    assert!(
        materials
            .iter()
            .any(|(_, material)| material.source.factors.scalar(drawscope::import::Factor::Roughness) == 0.25)
    );
    assert_eq!(last_invalidation(&mut app)[0], "added");
}

#[test]
fn objects_are_duplicated_and_deleted_in_one_step_each() {
    let mut app = App::open(&yard());
    app.click("Stack").click("Duplicate").assert_shows(&["9 objects"]);
    app.press(Modifiers::NONE, Key::Delete).assert_shows(&["6 objects"]);
    app.press(Modifiers::COMMAND, Key::Z).assert_shows(&["9 objects"]);
    app.press(Modifiers::COMMAND, Key::Z).assert_shows(&["6 objects"]);
}

#[test]
fn the_outliner_searches_hides_and_isolates() {
    let mut app = App::open(&yard());
    let nodes =
        |app: &App| Vec::from_iter(app.harness.query_all_by_role(Role::TreeItem).filter_map(|node| text_of(&node)));
    assert_eq!(nodes(&app), ["yard.glb", "Stack", "Green crate", "Pane", "Hip", "Walker"]);
    assert_eq!(nodes(app.fill("Search nodes", "crate 2")), ["yard.glb", "Crate 2"]);
    app.fill("Search nodes", "").click("Stack").click("Hide Stack").assert_shows(&["3 objects"]);
    app.click("Show Stack").click("Pane").press(Modifiers::NONE, Key::I);
    assert_eq!(app.total().draws, 1);
    assert_eq!(app.press(Modifiers::SHIFT, Key::H).total().draws, 4);
    assert!(nodes(app.click_row("Crate 3")).contains(&"Crate 3".into()));
}

#[test]
fn a_deleted_node_is_restored_from_the_outliner() {
    let mut app = App::open(&yard());
    app.click("Pane").click("Delete").assert_shows(&["5 objects"]);
    app.click("Restore Pane").assert_shows(&["6 objects"]);
}
