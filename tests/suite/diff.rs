//! `drawscope diff`.

use serde_json::{Value, json};

use crate::{
    gltf::Gltf,
    program::{Outcome, run},
};

/// Cubes of one mesh in a row, each changed by `change`.
fn yard(names: &[&str], change: impl Fn(&mut Gltf, &str, &mut Value)) -> Gltf {
    let mut file = Gltf::default();
    let cube = file.cube_mesh(None);
    for name in names {
        let mut node = json!({ "name": name, "mesh": cube, "translation": [name.len(), 0, 0] });
        change(&mut file, name, &mut node);
        file.root(node);
    }
    file
}

fn diff(old: &Gltf, new: &Gltf, options: &str) -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    old.write(folder.path().join("old.glb"));
    new.write(folder.path().join("new.glb"));
    run(&folder, &format!("diff old.glb new.glb --set shadows=off {options}"))
}

fn changes(diff: &Value) -> Vec<String> {
    let words = |mesh: &Value| format!("{} {} {}", mesh["name"], mesh["change"], mesh["added_draws"]).replace('"', "");
    diff["meshes"].as_array().unwrap().iter().map(words).collect()
}

const NAMES: [&str; 6] = ["Box", "Crate", "Barrel", "Barrel", "Sack", "Cart"];

#[test]
fn only_the_meshes_that_changed_are_listed_with_the_draws_that_they_added() {
    let old = yard(&NAMES, |_, _, _| {});
    let new = yard(&["Well", "Sack", "Barrel", "Barrel", "Crate", "Box"], |file, name, node| match name {
        "Box" => node["scale"] = json!([-1, 1, 1]),
        "Crate" => node["extras"] = json!({ "drawscope_path": "dynamic" }),
        "Well" => node["mesh"] = json!(file.cube_mesh(None)),
        _ => {}
    });
    let outcome = diff(&old, &new, "--views 2 --json");
    assert_eq!(changes(&outcome.json()), ["Box bucket 2", "Crate path 2", "Well added 2", "Cart removed 0"]);
    let totals = |figure: &str| ["old", "new", "change"].map(|side| outcome.json()[side][figure].as_i64().unwrap());
    assert_eq!((totals("draws"), totals("rebuilt")), ([2, 8, 6], [0, 2, 2]));
    assert_eq!(outcome, diff(&old, &new, "--views 2 --json"));

    let text = diff(&old, &new, "--views 2").stdout;
    let row = text.lines().find(|line| line.contains("Box")).unwrap().split_whitespace();
    assert_eq!(Vec::from_iter(row).join(" "), "Box 0 0 bucket +2 cached, in a bucket of 6 cached, alone in its bucket");
}

#[test]
fn the_order_of_nodes_is_no_change() {
    let mut reversed = NAMES;
    reversed.reverse();
    let [old, new] = [NAMES, reversed].map(|names| yard(&names, |_, _, _| {}));
    assert!(diff(&old, &new, "--views 1").stdout.ends_with("No mesh changed its path, its bucket or its draws.\n"));
}

#[test]
fn the_new_scene_is_seen_by_the_old_ones_cameras() {
    let old = yard(&NAMES, |_, _, _| {});
    let new = yard(&NAMES, |_, name, node| node["translation"][1] = json!(if name == "Cart" { 1000 } else { 0 }));
    let diff = diff(&old, &new, "--json").json();
    assert_eq!(changes(&diff), ["Cart draws 0"]);
    assert_eq!(diff["change"]["triangles"], -12);
}

#[test]
fn namesakes_are_matched_in_order_on_both_sides_of_an_insertion() {
    let old = yard(&["Barrel", "Box", "Barrel", "Barrel"], |_, _, _| {});
    let mut new = yard(&["Barrel", "Well", "Barrel", "Box"], |_, _, _| {});
    new.json["nodes"][2]["extras"] = json!({ "drawscope_path": "per-view" });
    let diff = diff(&old, &new, "--json").json();
    assert_eq!(changes(&diff), ["Barrel path 1", "Barrel removed 0", "Well added 0"]);
    let nodes = [0, 1].map(|row| ["old", "new"].map(|side| diff["meshes"][row][side]["node"].as_u64()));
    assert_eq!(nodes, [[Some(2), Some(2)], [Some(3), None]]);
}
