//! The Meshes, Buckets, Views and Draws tabs.

use drawscope::{config::Mode, ui::Tab};
use serde_json::json;
use strum::VariantArray;

use super::*;

#[test]
fn meshes_give_their_path_the_reason_and_their_rebuilds_in_each_view() {
    let mut app = App::open(&yard());
    app.click("2 views");
    assert_eq!(
        app.row("Pane"),
        ["Pane", "Glass", "local", "per-view", "translucent: each view sorts it by distance", "12", "2", "1", "1"]
    );
    assert_eq!(app.row("Walker")[2..5], ["skinned", "per-view", "skinned or morphing: it binds this frame's pose"]);
    assert_eq!(app.row("Crate 2"), ["Crate 2", "Wood", "local", "cached", "0", "12", "0", "0", "0"]);
    assert_eq!(app.row("6 rows"), ["6 rows", "72", "4", "2", "2"]);

    app.click("Since the reset").click("Reset the totals");
    assert_eq!(app.row("6 rows"), ["6 rows", "72", "0", "0", "0"]);
    let frames = app.frames;
    app.click_row("Pane").click_row("Walker");
    assert_eq!((app.frames - frames, &app.row("6 rows")[2..]), (2, &["8", "4", "4"].map(String::from)[..]));
}

#[test]
fn totals_follow_the_filter_and_titles_sort() {
    let mut app = App::open(&yard());
    app.fill("Filter meshes", "crate WOOD");
    assert_eq!(app.row("3 rows"), ["3 rows", "36", "0"]);
    let is_ascending = |app: &App| app.lowest("Crate 1").rect().top() < app.lowest("Crate 3").rect().top();
    assert!(is_ascending(app.click("Sort by Mesh")));
    assert!(!is_ascending(app.click("Sort by Mesh")));
    app.fill("Filter meshes", "").click("Only those not cached");
    assert_eq!(app.row("2 rows"), ["2 rows", "24", "2"]);
}

#[test]
fn a_large_table_lays_out_only_its_rows_on_screen_and_is_searched_in_the_background() {
    let mut file = Gltf::default();
    let mesh = file.cube_mesh(None);
    (0..5000).for_each(|n| {
        _ = file.root(json!({ "name": format!("Box {n}"), "mesh": mesh, "translation": [n % 70, 0, n / 70] }))
    });
    let mut app = App::open(&file);
    app.wait(|app| app.shows("5,000 rows"));
    assert!(app.texts().iter().filter(|text| text.starts_with("Box ")).count() < 200);
    app.fill("Filter meshes", "4999").wait(|app| app.shows("1 row"));
    assert_eq!(app.row("Box 4999")[3], "cached");
}

#[test]
fn a_table_is_copied_and_exported_with_names_as_text() {
    let mut file = yard();
    file.json["nodes"][4]["name"] = json!("=SUM(A1,B1)");
    let mut app = App::open(&file);
    app.fill("Filter meshes", "paint").click("Export as CSV");
    let csv =
        "Mesh,Material,Vertex factory,Path,Why,Bucket,Triangles,Rebuilt\n\"'=SUM(A1,B1)\",Paint,local,cached,,1,12,0\n";
    assert_eq!(app.save_as("meshes.csv"), csv);
    app.input("Copy the table").click();
    app.wait(|app| app.copied.ends_with("\n'=SUM(A1,B1)\tPaint\tlocal\tcached\t\t1\t12\t0\n"));
}

#[test]
fn a_bucket_gives_its_members_and_selects_them() {
    let mut app = App::open(&yard());
    app.click("2 views").click("Buckets");
    assert_eq!(app.row("Wood"), ["Wood", "local", "3", "4", "3", "3"]);
    app.click_row("Wood");
    assert_eq!(app.selected(), ["Crate 1", "Crate 2", "Crate 3"]);
    assert_eq!(app.request.outline.len(), 3);
}

#[test]
fn views_stand_side_by_side_with_the_shared_cost_apart() {
    let mut app = App::open(&yard());
    app.click("2 views").click("Views");
    app.assert_shows(&["SHARED BY ALL VIEWS", "6 visible", "0 culled"]);
    assert!(!app.shows("costs most"));
    // In base and translucent, for each of the two views.
    assert!(app.row("Reused").ends_with(&["Reused", "4", "0"].map(String::from)));
    assert_eq!(app.harness.query_all_by_label("Reused").count(), 2);
    app.click("Table");
    assert_eq!(app.row("base")[..6], ["base", "4", "1", "3", "8", "60"]);
    assert_eq!(app.row("translucent")[..6], ["translucent", "0", "1", "1", "4", "12"]);
    app.click("Cards").click("Walker").click("Frame Selection");
    assert_eq!(app.row("2  Orbit 2")[..3], ["2  Orbit 2", "costs most", "4 draws"]);
}

#[test]
fn the_draws_tree_adds_up_and_says_why_a_draw_did_not_merge() {
    let mut app = App::open(&yard());
    app.click("Draws").click("translucent of view 1: 1 draw");
    app.assert_shows(&["1  Orbit 1 of view 1: 4 draws", "base of view 1: 3 draws", "base colour differs: Wood, Paint"]);
    let draws = Vec::from_iter(app.texts().into_iter().filter(|text| text.starts_with("Draw ")));
    assert_eq!(draws.len() as u32, app.total().draws);

    let crates = draws.iter().find(|draw| draw.contains("Crate")).unwrap();
    app.click(&format!("Expand {crates}"));
    assert_eq!(app.texts().iter().filter(|text| text.starts_with("Instance ")).count(), 3);
}

#[test]
fn scrubbing_stops_the_view_at_a_draw() {
    let mut app = App::open(&yard());
    let stop = |app: &App| app.request.stop_after.map(|stop| (stop.view, stop.list, stop.draw));
    assert_eq!(stop(app.click("Draws").click("Previous draw")), Some((0, 0, 2)));
    app.assert_shows(&["Up to draw 3 of 4"]);
    assert_eq!(stop(app.click("Next draw")), Some((0, 1, 0)));
    assert_eq!(stop(app.click("Whole frame")), None);
    assert_eq!(stop(app.click("Previous draw").click("Meshes")), None);
}

#[test]
fn looking_changes_no_count_and_an_idle_window_asks_for_no_frame() {
    let mut app = App::open(&yard());
    app.click("Switches").click("shadows").press(Modifiers::NONE, Key::Escape).click("3 views");
    let (total, frames) = (app.total(), app.frames);
    Tab::VARIANTS.iter().for_each(|tab| _ = app.click(tab.into()));
    assert_eq!(app.frames, frames);

    app.click("Meshes").click("Walker");
    for (name, mode) in [
        ("By path", Mode::Path),
        ("By bucket", Mode::Bucket),
        ("Rebuild heat", Mode::Rebuilds),
        ("By LOD", Mode::Lod),
        ("Instances in the draw", Mode::Instances),
        ("Overdraw", Mode::Overdraw),
        ("Wireframe", Mode::Wireframe),
    ] {
        app.click("View mode").click(name);
        assert_eq!((app.request.look.mode, app.total()), (mode, total));
        drawscope::report::palette::legend(mode).iter().for_each(|(entry, _)| app.assert_shows(&[entry]));
    }
}
