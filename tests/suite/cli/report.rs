//! What `report` prints.

use serde_json::Value;

use super::*;
use crate::program::{run, total};

/// Asserts that `found` has all that `expected` has. It may have more keys.
#[track_caller]
fn assert_has(found: &Value, expected: &Value) {
    match expected {
        Value::Object(keys) => {
            for (key, value) in keys {
                assert_has(found.get(key).unwrap_or_else(|| panic!("no {key} in {found}")), value);
            }
        }
        Value::Array(items) => {
            assert_eq!(found.as_array().map(Vec::len), Some(items.len()), "{found}");
            items.iter().enumerate().for_each(|(index, item)| assert_has(&found[index], item));
        }
        _ => assert_eq!(found, expected),
    }
}

#[test]
fn the_json_has_the_documented_keys_and_exact_counts() {
    let outcome = run(folder_with(&yard()), "report yard.glb --json --views 2 --set shadow-cascades=1");
    assert_eq!((outcome.status, outcome.stderr.as_str()), (0, ""));
    let pass = |[reused, rebuilt, draws, state_changes, triangles]: [u32; 5]| json!({ "reused": reused, "rebuilt": rebuilt, "draws": draws, "state_changes": state_changes, "triangles": triangles });
    let passes = json!({
        "shadow": pass([3, 0, 1, 3, 36]), "depth": pass([0; 5]),
        "base": pass([3, 0, 1, 4, 36]), "translucent": pass([0, 1, 1, 4, 2]),
    });
    let view = |name| json!({ "name": name, "visible_objects": 4, "culled_objects": 0, "passes": passes });
    let cached = |bucket| json!({ "path": "cached", "reasons": [], "bucket": bucket, "rebuilds": [0, 0] });
    let mesh = |node, name, passes| json!({ "node": node, "name": name, "primitive": 0, "lod": 0, "vertex_factory": "local", "passes": passes });
    let crate_at = |node| mesh(node, "Crate", json!({ "shadow": cached(0), "base": cached(1) }));
    let glass =
        json!({ "translucent": { "path": "per-view", "reasons": ["pass"], "bucket": null, "rebuilds": [1, 1] } });
    let bucket = |id, pass| json!({ "id": id, "pass": pass, "members": 3, "visible": [3, 3], "draws_saved": 4 });
    let report = outcome.json();
    let expected = json!({
        "schema": 1,
        "scene": { "objects": 4, "triangles": 38, "state_buckets": 2 },
        "views": [view("Orbit 1"), view("Orbit 2")],
        "meshes": [crate_at(0), crate_at(1), crate_at(2), mesh(3, "Pane", glass.clone())],
        "buckets": [bucket(0, "shadow"), bucket(1, "base")],
        "advice": [],
        "warnings": [],
    });
    assert_has(&report, &expected);
    assert_eq!(report["meshes"][3]["passes"], glass);
}

#[test]
fn advice_has_the_documented_keys() {
    let mut file = Gltf::default();
    for _ in 0..3 {
        let cube = file.cube();
        file.show(cube, None);
    }
    let report = run(folder_with(&file), "report yard.glb --json --set shadows=off").json();
    assert_has(&report["advice"][0], &json!({ "id": "share-geometry", "saves": { "draws": 2, "rebuilt": 0 } }));
    assert!(report["advice"][0]["text"].is_string() && report["advice"][0]["nodes"][0].is_u64());
}

#[test]
fn the_tables_show_the_same_counts() {
    let text = run(folder_with(&yard()), "report yard.glb --views 2 --set shadow-cascades=1").stdout;
    let lines = Vec::from_iter(text.lines().map(|line| Vec::from_iter(line.split_whitespace()).join(" ")));
    for expected in [
        "yard.glb: 4 objects, 38 triangles, 2 state buckets",
        "Orbit 2 4 0 shadow 3 0 1 3 36",
        "total 12 2 6 22 148",
        "Meshes, most rebuilt first: 3 cached, 1 per-view, 0 dynamic",
        "3 Pane 0 0 local per-view - 1 / 1 translucent: each view sorts it by distance",
        "1 base local no material mesh 0 3 3 / 3 4",
    ] {
        assert!(lines.iter().any(|line| line == expected), "no {expected:?} in\n{text}");
    }
}

#[test]
fn options_choose_the_time_the_camera_the_switches_and_the_levels() {
    let folder = folder_with(&yard());
    for (options, reused, rebuilt) in [
        ("--frames 30", 3, 1),
        ("--animation Leave", 3, 1),
        ("--animation 0 --frames 30", 2, 1),
        ("--time 0.5", 2, 1),
        ("--time 0.5 --frames 31", 3, 1),
        ("--eye 0,0,-9 --target 0,0,-20", 0, 0),
        ("--eye 4,0,9 --target 4,0,0 --fov 5", 1, 0),
        ("--set cache=off", 0, 4),
        ("--set cache=off --set cache=on --set depth-prepass=on", 6, 1),
        ("--views 8 --size 8x8", 24, 8),
        ("yard.glb", 6, 2),
    ] {
        let report = run(&folder, &format!("report --json --set shadows=off yard.glb {options}")).json();
        assert_eq!((total(&report, "reused"), total(&report, "rebuilt")), (reused, rebuilt), "{options}");
    }
}

#[test]
fn a_files_text_stays_text_and_its_faults_are_listed() {
    let (mut file, name) = (yard(), "\u{1b}[2J\"日本\"\n\u{202e}");
    file.json["nodes"][0]["name"] = json!(name);
    file.json["nodes"][0]["extras"] = json!({ "drawscope_path": "fast" });
    let folder = folder_with(&file);
    let report = run(&folder, "report yard.glb --json").json();
    assert_eq!(report["meshes"][0]["name"], name);
    assert!(report["warnings"][0].as_str().unwrap().contains("per-view"), "{}", report["warnings"]);
    let outcome = run(&folder, "report yard.glb");
    assert_eq!((outcome.status, outcome.stdout.contains(['\u{1b}', '\u{202e}'])), (0, false));
    assert!(outcome.stdout.contains("drawscope_path"), "{}", outcome.stdout);
}

#[test]
fn an_empty_scene_is_all_zeros() {
    let folder = folder_with(&Gltf::default());
    let expected =
        json!({ "scene": { "objects": 0, "triangles": 0, "state_buckets": 0 }, "meshes": [], "buckets": [] });
    assert_has(&run(&folder, "report yard.glb --json --cameras players").json(), &expected);
    assert_eq!(run(&folder, "report yard.glb").status, 0);
}

#[test]
fn every_run_prints_the_same_bytes_on_any_number_of_threads() {
    let scenes = concat!(env!("CARGO_MANIFEST_DIR"), "/scenes");
    for format in ["--json", "--no-advice"] {
        let arguments =
            format!("report showcase.glb bad-export.glb --views 4 --cameras file --time 1 --frames 3 {format}");
        let first = run(scenes, &arguments);
        assert!(first.status == 0 && first.stdout.len() > 5000, "{}", first.stderr);
        assert!(first == run(scenes, &arguments) && first == run(scenes, &format!("{arguments} --set parallel=off")));
    }
}
