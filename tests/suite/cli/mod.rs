//! The command line, through the real program.

mod completions;
mod docs;
mod failures;
mod output;
mod report;

use serde_json::json;
use tempfile::TempDir;

use crate::gltf::Gltf;

/// Three equal crates and a pane of glass. An animation, "Leave", takes the first crate 1 km away in 1 s.
fn yard() -> Gltf {
    let mut file = Gltf::default();
    let (cube, quad, glass) = (file.cube_mesh(None), file.quad(), file.color_material([0.5; 4]));
    (0..3).for_each(|x| _ = file.root(json!({ "name": "Crate", "mesh": cube, "translation": [x * 2, 0, 0] })));
    let pane = file.show(quad, Some(glass));
    file.json["nodes"][pane]["name"] = json!("Pane");
    file.animate(0, "translation", &[(0.0, [0.0; 3]), (1.0, [0.0, 1000.0, 0.0])]);
    file.json["animations"][0]["name"] = json!("Leave");
    file
}

/// A folder that holds `file` as `yard.glb`.
fn folder_with(file: &Gltf) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    file.write(folder.path().join("yard.glb"));
    folder
}

fn names_in(folder: &TempDir) -> Vec<String> {
    let entries = std::fs::read_dir(folder).unwrap();
    let mut names = Vec::from_iter(entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()));
    names.sort();
    names
}
