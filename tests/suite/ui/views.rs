//! Cameras, each view's settings, playback and the look.

use drawscope::config::Msaa;
use serde_json::json;

use super::*;

fn eyes(app: &App) -> Vec<glam::DVec3> {
    app.session().now.frame.views.iter().map(|lists| lists.view.camera.position).collect()
}

#[test]
fn a_drag_orbits_one_view_which_then_keeps_its_camera() {
    let mut app = App::open(&yard());
    let before = eyes(app.click("2 views"));
    let middle = app.harness.get_by_label("View 2 of the scene").rect().center();
    app.harness.drag_at(middle);
    app.harness.hover_at(middle + egui::vec2(60.0, 0.0));
    app.harness.drop_at(middle + egui::vec2(60.0, 0.0));
    app.settle();
    let after = eyes(&app);
    assert!(after[0] == before[0] && after[1].distance(before[1]) > 1.0 && app.request.pick.is_none());
    assert_eq!(eyes(app.press(Modifiers::NONE, Key::Num8))[..2], after);
    assert_eq!(eyes(&app).len(), 8);
}

#[test]
fn a_frozen_view_keeps_its_culling_while_its_camera_leaves() {
    let mut app = App::open(&yard());
    let visible = |app: &App| app.session().now.frame.views[0].visible_objects;
    let close_up = visible(app.click("Walker").click("Frame Selection"));
    assert!(close_up < 6);
    app.click("Settings of view 1").click("Freeze").press(Modifiers::NONE, Key::Escape);
    assert_eq!(visible(app.press(Modifiers::SHIFT, Key::F)), close_up);
    app.assert_shows(&["frustum", "spatial tree", "culled"]);
    assert_eq!(visible(app.click("View").click("Freeze Culling")), 6);
}

#[test]
fn each_view_has_its_own_shadows_lod_bias_and_camera() {
    let mut file = yard();
    let camera = file.add("cameras", json!({ "type": "perspective", "perspective": { "yfov": 1.0, "znear": 0.1 } }));
    file.root(json!({ "name": "Mirror", "camera": camera, "translation": [0, 0, 9] }));
    let mut app = App::open(&file);
    app.click("2 views").click("Switches").click("shadows").press(Modifiers::NONE, Key::Escape);
    app.click("Settings of view 2").click("Shadows").enter("LOD bias", "2").click("Look through Mirror");
    let views =
        Vec::from_iter(app.session().now.frame.views.iter().map(|lists| (lists.cascades.len(), lists.view.lod_bias)));
    assert_eq!((views, eyes(&app)[1].z), (vec![(2, 0.0), (0, 2.0)], 9.0));
}

#[test]
fn scenes_animations_and_variants_are_chosen_under_the_views() {
    let mut file = yard();
    file.animate(4, "translation", &[(0.0, [0.0; 3]), (2.0, [0.0, 2.0, 0.0])]);
    file.add("scenes", json!({ "name": "Bare", "nodes": [4] }));
    file.json["extensions"] = json!({ "KHR_materials_variants": { "variants": [{ "name": "Stripped" }] } });
    file.json["meshes"][1]["primitives"][0]["extensions"] =
        json!({ "KHR_materials_variants": { "mappings": [{ "material": 0, "variants": [0] }] } });
    let mut app = App::open(&file);
    let height = |app: &App| app.session().selection.bounds(&app.session().stage.world).center().y;
    app.click("Green crate").input("Time").set_value_accesskit(1.5);
    app.settle();
    assert_eq!(height(&app), 1.5);
    assert_eq!(height(app.click("Animation").click("Default pose")), 0.0);
    assert_eq!(app.click("Variant").click("Stripped").total().draws, 3);
    assert_eq!(app.click("Scene").click("Bare").total().draws, 1);
}

#[test]
fn the_look_reaches_the_request() {
    let mut app = App::open(&yard());
    app.click("Look").click("Off").click("Fog").input("Exposure").set_value_accesskit(2.0);
    app.settle();
    let look = app.request.look;
    assert_eq!((look.msaa, look.fog_metres.is_some(), look.exposure_stops), (Msaa::Off, true, 2.0));
}

#[test]
fn the_sheet_lists_the_shortcuts() {
    let mut app = App::open(&yard());
    assert_eq!(app.click("Help").click("Shortcuts").row("Frame Selection")[1], "F");
    assert!(!app.press(Modifiers::NONE, Key::Escape).shows("Look around"));
}
