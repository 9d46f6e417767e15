//! A module uses only those above it in `src/lib.rs`, and each windowing or graphics library enters at one layer.

use std::path::{Path, PathBuf};

/// Each library, and the first module that may name it.
const LIBRARIES: [(&str, &str); 4] = [("wgpu", "gpu"), ("egui", "ui"), ("winit", "app"), ("rfd", "app")];

fn layers() -> Vec<&'static str> {
    include_str!("../../src/lib.rs")
        .lines()
        .filter_map(|line| line.strip_prefix("pub mod ")?.strip_suffix(';'))
        .collect()
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The first name of a path, or of each path in a `{…}` list.
fn first_names(paths: &str) -> Vec<&str> {
    let name_at = |start: usize| paths[start..].trim_start().split(|c| !is_in_name(c)).next().unwrap_or_default();
    if !paths.starts_with('{') {
        return vec![name_at(0)];
    }
    let (mut names, mut depth) = (Vec::new(), 0);
    for (at, c) in paths.char_indices() {
        depth += i32::from(c == '{') - i32::from(c == '}');
        match (c, depth) {
            (_, 0) => break,
            ('{' | ',', 1) => names.push(name_at(at + 1)),
            _ => {}
        }
    }
    names
}

/// What `source` names and may not. It is a module of `layer`, `depth` steps below the crate's root.
fn faults(source: &str, layer: &str, depth: usize) -> Vec<String> {
    let code = String::from_iter(source.lines().flat_map(|line| [line.split("//").next().unwrap_or_default(), "\n"]));
    let (layers, up_to_root) = (layers(), "super::".repeat(depth));
    let below = &layers[layers.iter().position(|name| *name == layer).unwrap() + 1..];
    let paths = ["crate::", &up_to_root].into_iter().flat_map(|root| code.split(root).skip(1));
    let modules = paths.flat_map(first_names).filter(|name| below.contains(name));

    let roots = code.split("::").filter_map(|before| before.rsplit(|c| !is_in_name(c)).next());
    let is_early = |root: &&str| {
        LIBRARIES.iter().any(|(library, first)| root.split('_').next() == Some(library) && below.contains(first))
    };
    modules.chain(roots.filter(is_early)).map(String::from).collect()
}

#[test]
fn imports_point_up() {
    let (source, mut found) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), Vec::new());
    for layer in layers() {
        for file in files_under(&source.join(layer)).into_iter().filter(|file| file.extension() == Some("rs".as_ref()))
        {
            let depth = file.strip_prefix(&source).unwrap().iter().count() - usize::from(file.ends_with("mod.rs"));
            let faults = faults(&std::fs::read_to_string(&file).unwrap(), layer, depth);
            found.extend(faults.iter().map(|name| format!("{} uses {name}", file.display())));
        }
    }
    assert_eq!(found, [""; 0]);
}

#[test]
fn each_way_of_pointing_down_is_found() {
    let source = "use crate::{base::{Id, ui}, gpu::Device, scene};\n\
        fn f(_: crate::app::Stage, _: super::super::cli::X, _: egui_plot::Plot) { wgpu::f() } // crate::ui::Kit";
    assert_eq!(faults(source, "scene", 2), ["gpu", "app", "cli", "egui_plot", "wgpu"]);
    assert_eq!(faults(source, "ui", 2), ["app", "cli"]);
}
