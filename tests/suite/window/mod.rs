//! The real window, under its own Xvfb, driven with xdotool through the real file dialog.
#![cfg(target_os = "linux")]

mod desktop;
mod faults;

use std::{ops::Range, process::Command};

use drawscope::{config::Path, report::palette};
use serde_json::json;

use self::desktop::{Desktop, HEIGHT, Process, WIDTH, wait_for};
use crate::gltf::Gltf;

// Where things are in a new window that fills the desktop.
const FILE_MENU: [usize; 2] = [130, 17];
const FILE_OPEN: [usize; 2] = [160, 50];

const VIEW_CENTRES: [[usize; 2]; 4] = [[395, 138], [776, 138], [395, 344], [776, 344]];
const TABS: [[usize; 2]; 3] = [[103, 465], [165, 465], [34, 465]];
const TAB_ROWS: Range<usize> = 484..694;

fn red_cube(name: &str) -> Gltf {
    let mut file = Gltf::default();
    let red = file.color_material([1.0, 0.0, 0.0, 1.0]);
    let mesh = file.cube_mesh(Some(red));
    file.root(json!({ "name": name, "mesh": mesh }));
    file
}

#[test]
fn file_open_loads_a_scene_whose_tabs_are_live_and_a_click_selects() {
    let desktop = Desktop::start();
    let first = Gltf::default().write(desktop.folder.join("empty.glb"));
    let second = red_cube("Brick").write(desktop.folder.join("wall.glb"));
    let mut drawscope = desktop.command(env!("CARGO_BIN_EXE_drawscope"));
    drawscope.arg(first).args(["--size", &format!("{WIDTH}x{HEIGHT}"), "--msaa", "1", "--set", "shadow-size=256"]);
    let mut drawscope = Process::start(&mut drawscope);
    let window = wait_for("the window", || desktop.find("empty.glb - Drawscope"));
    assert_eq!(desktop.xdotool(&["search", "--onlyvisible", "--class", "^drawscope$"]).as_ref(), Some(&window));

    let closed = desktop.pixel(FILE_OPEN);
    desktop.click(FILE_MENU);
    wait_for("the File menu", || (desktop.pixel(FILE_OPEN) != closed).then_some(()));
    desktop.click(FILE_OPEN);
    let dialog = wait_for("the dialog", || desktop.dialog());
    // The dialog drops keys until it is ready, and nothing tells when that is, so the path is typed until it takes it.
    wait_for("the dialog to take the path", || {
        desktop.xdotool(&["windowfocus", &dialog, "key", "ctrl+l", "ctrl+a"]);
        desktop.xdotool(&["type", second.to_str().unwrap()]);
        (0..10).find_map(|_| {
            desktop.xdotool(&["windowfocus", &dialog, "key", "Return", "sleep", "0.3"]);
            desktop.dialog().is_none().then_some(())
        })
    });
    wait_for("the scene", || desktop.find("wall.glb - Drawscope"));

    let is_red = |[r, g, b]: [u8; 3]| r / 2 > g && r / 2 > b;
    assert!(!is_red(desktop.pixel(VIEW_CENTRES[0])), "one view has its cube in the middle");
    desktop.xdotool(&["windowfocus", "--sync", &window, "key", "4"]);
    wait_for("the cube in four views", || {
        VIEW_CENTRES.iter().all(|centre| is_red(desktop.pixel(*centre))).then_some(())
    });

    // Buckets, Views and Meshes each show the cached cube in that path's colour, or a bar of it.
    let [r, g, b] = palette::path_color(Path::Cached).0.map(i32::from);
    let has_its_hue = |pixel: &&[u8; 3]| {
        let [red, green, blue] = pixel.map(i32::from);
        blue - red > 25 && ((green - red) * (b - r) - (g - r) * (blue - red)).abs() < 4 * (b - r)
    };
    for tab in TABS {
        let before = desktop.rows(TAB_ROWS);
        desktop.click(tab);
        let is_live = |now: &Vec<_>| *now != before && now.iter().filter(has_its_hue).count() > 500;
        wait_for("a live tab", || Some(desktop.rows(TAB_ROWS)).filter(is_live));
    }

    desktop.click(VIEW_CENTRES[3]);
    wait_for("the selection", || desktop.find("Brick - wall.glb - Drawscope"));
    let outlines = |pixels: Vec<[u8; 3]>| {
        let outlined = |&[x, y]: &[usize; 2]| pixels[y * WIDTH..][x - 150..x].contains(&palette::SELECTION.0);
        VIEW_CENTRES.iter().all(outlined).then_some(())
    };
    wait_for("an outline in every view", || outlines(desktop.pixels()));

    desktop.xdotool(&["windowfocus", "--sync", &window, "key", "ctrl+q"]);
    assert!(wait_for("the window to close", || drawscope.0.try_wait().unwrap()).success());
    let settings = std::fs::read_to_string(desktop.folder.join("drawscope/settings.toml")).unwrap();
    assert!(settings.contains("wall.glb"), "{settings}");
}

#[test]
fn without_a_display_or_an_adapter_it_says_what_to_install() {
    let desktop = Desktop::start();
    let complaint = |command: &mut Command| {
        let output = command.output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        String::from_utf8(output.stderr).unwrap()
    };
    let drawscope = || desktop.command(env!("CARGO_BIN_EXE_drawscope"));
    assert!(complaint(drawscope().env_remove("DISPLAY")).contains("apt install xvfb"));
    let no_driver = desktop.folder.join("none.json");
    let mut without_drivers = drawscope();
    without_drivers.env("VK_ICD_FILENAMES", &no_driver).env("VK_DRIVER_FILES", &no_driver);
    assert!(complaint(&mut without_drivers).contains("apt install mesa-vulkan-drivers"));
}
