//! Budgets, and the search for the worst spot.

use serde_json::json;
use tempfile::TempDir;

use crate::{
    gltf::Gltf,
    program::{Outcome, run, total},
};

/// A ground, and thirty panes of glass in a row along Z at x = 40. Half a second in, and only then, the second of
/// two cameras looks at them.
fn level() -> TempDir {
    let mut file = Gltf::default();
    let glass = file.color_material([1.0, 1.0, 1.0, 0.5]);
    let (block, pane) = (file.cube_mesh(None), file.cube_mesh(Some(glass)));
    file.root(json!({ "name": "Ground", "mesh": block, "translation": [0, -0.5, 0], "scale": [100, 1, 100] }));
    let panes = Vec::from_iter(
        (0..30).map(|i| file.node(json!({ "name": format!("Pane {i}"), "mesh": pane, "translation": [40, 1, i] }))),
    );
    file.root(json!({ "name": "Greenhouse", "children": panes }));
    for corner in [[-45, 1, -45], [45, 1, -45], [-45, 1, 45], [45, 1, 45]].repeat(3) {
        file.root(json!({ "mesh": block, "translation": corner }));
    }
    let camera = file.add("cameras", json!({ "type": "perspective", "perspective": { "yfov": 1, "znear": 0.1 } }));
    let [_, moving] = ["Still", "Moving"]
        .map(|name| file.root(json!({ "name": name, "camera": camera, "translation": [0, 2, -20] })));
    let away = [0.0, 2.0, -20.0];
    file.animate(moving, "translation", &[(0.49, away), (0.5, [40.0, 2.0, 45.0]), (0.51, away), (2.0, away)]);
    let folder = tempfile::tempdir().unwrap();
    file.write(folder.path().join("level.glb"));
    folder
}

fn check(folder: &TempDir, budget: impl AsRef<[u8]>, options: &str) -> Outcome {
    std::fs::write(folder.path().join("budget.toml"), budget).unwrap();
    run(folder, &format!("report level.glb --budget budget.toml --views 2 --cameras file --time 0 {options}"))
}

#[test]
fn the_worst_frame_decides_and_is_named_with_its_view_and_nodes() {
    let folder = level();
    assert_eq!(check(&folder, "[view]\nrebuilt = 29", "--frames 30").status, 0);
    assert_eq!(check(&folder, "[view]\nrebuilt = 30", "--frames 60").status, 0);
    let over = check(&folder, "[view]\nrebuilt = 29\n[total]\ndraws = 1e3", "--frames 60");
    let verdict =
        "Over budget: Moving has 30 rebuilds in frame 30, against a limit of 29. Largest cause: translucent (30).";
    assert_eq!((over.status, &over.stderr), (3, &format!("error: {verdict}\n")));
    assert!(over.stdout.contains("by subtree: Greenhouse (30).") && over.stdout.contains("by node: Pane 0 (1),"));
    assert_eq!(over, check(&folder, "[view]\nrebuilt = 29\n[total]\ndraws = 1e3", "--frames 60"));

    let report = check(&folder, "[total]\nrebuilt = 0", "--frames 60 --json").json();
    assert_eq!(total(&report, "rebuilt"), 0, "the tables are of the last frame");
    let expected = json!({
        "scope": "total", "measure": "rebuilt", "limit": 0, "value": 30, "over": true, "frame": 30,
        "view": null, "view_name": null
    });
    assert_eq!(report["budget"]["worst"], expected);
}

#[test]
fn a_budget_as_an_editor_saves_it_is_read() {
    let folder = level();
    let text = "\u{feff}# Phones\r\n[total]\r\ndraws = 1\r\n";
    assert_eq!(check(&folder, text, "--json").status, 3);
    assert_eq!(check(&folder, Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes)), "--json").status, 3);
}

#[test]
fn a_mistake_in_a_budget_is_named() {
    let folder = level();
    for (budget, expected) in [
        ("[view]\nrebuilds = 1", r#"[view] has no key "rebuilds"; did you mean "rebuilt"?"#),
        ("[total]\nstate-changes = 1", r#"did you mean "state_changes"?"#),
        ("[total]\ndraw_calls = 1", r#"did you mean "draws"?"#),
        ("[views]\ndraws = 1", "did you mean [view]?"),
        ("draws = 1", r#""draws" must stand under [view] or [total]"#),
        ("[view]\ndraws = -1", "draws must be a whole number, 0 or more"),
        ("[view]\ndraws = \"many\"", "draws must be a whole number, 0 or more"),
        ("[view]", "it sets no limit"),
        ("[view", "line 1"),
    ] {
        let Outcome { status, stdout, stderr } = check(&folder, budget, "--json");
        assert!(status == 1 && stdout.is_empty() && stderr.starts_with("error: budget.toml: "), "{stderr}");
        assert!(stderr.contains(expected), "{stderr}");
    }
    assert_eq!(run(&folder, "report level.glb --budget missing.toml").status, 1);
}

#[test]
fn each_starter_says_that_it_is_a_rule_of_thumb() {
    let folder = level();
    for name in ["phone", "console", "desktop"] {
        let budget = &run(&folder, &format!("report level.glb --json --budget {name}")).json()["budget"];
        assert_eq!(budget["name"], format!("{name} (a rule of thumb)"));
        assert_eq!(budget["checks"].as_array().unwrap().len(), 8);
    }
}

#[test]
fn the_worst_spot_sees_the_greenhouse_from_eye_height_and_can_be_visited_again() {
    let folder = level();
    let report = run(&folder, "report level.glb --worst-spot --json").json();
    let spot = &report["worst_spot"];
    assert_eq!((&spot["camera"]["eye"][1], &spot["cost"]["rebuilt"]), (&json!(1.7), &json!(30)));
    assert_eq!(spot["cost"]["draws"], total(&report, "draws"));

    let text = run(&folder, "report level.glb --worst-spot").stdout;
    let options = text.lines().map(str::trim).find(|line| line.starts_with("--eye")).unwrap();
    let again = run(&folder, &format!("report level.glb --json {options}")).json();
    assert_eq!(again["views"][0]["passes"], report["views"][0]["passes"]);
}
