//! Exit statuses, and what is said of bad usage, bad input and a missing adapter.

use super::*;
use crate::program::{Outcome, command, run};

#[test]
fn bad_usage_is_status_2_and_says_what_is_allowed() {
    let folder = folder_with(&yard());
    for (arguments, expected) in [
        ("report", "<FILE>"),
        ("render yard.glb", "--output"),
        ("completions csh", "bash, elvish, fish, powershell, zsh"),
        ("report yard.glb --jsno", "--json"),
        ("report yard.glb --views 0", "1..=8"),
        ("report yard.glb --views 9", "1..=8"),
        ("report yard.glb --cameras drone", "orbit, file, players"),
        ("report yard.glb --size 0x10", "WIDTHxHEIGHT"),
        ("report yard.glb --eye 1,2", "X,Y,Z"),
        ("report yard.glb --eye 1,2,nan", "X,Y,Z"),
        ("report yard.glb --fov 180", "to 179"),
        ("report yard.glb --time inf", "expected a number"),
        ("report yard.glb --frames 0", "--frames"),
        ("report yard.glb --msaa 2", "1, 4"),
        ("report yard.glb --background red", "RRGGBB"),
        ("report yard.glb --set cache", "NAME=VALUE"),
        ("report yard.glb --set cahce=off", "did you mean \"cache\"?"),
        ("bench yard.glb --set cache=0", "on, off"),
    ] {
        run(&folder, arguments).assert_fails(2, expected);
    }
}

#[test]
fn bad_input_is_status_1_and_names_the_file_and_the_cause() {
    let folder = folder_with(&yard());
    std::fs::write(folder.path().join("cut.glb"), &yard().glb()[..200]).unwrap();
    std::fs::write(folder.path().join("page.glb"), "<!DOCTYPE html><html></html>").unwrap();
    for (file, cause) in [("missing.glb", "missing.glb"), ("cut.glb", "cut off"), ("page.glb", "web page")] {
        for start in ["report", "report yard.glb", "diff yard.glb", "bench", "render -o out.png"] {
            let outcome = run(&folder, &format!("{start} {file}"));
            outcome.assert_fails(1, file);
            outcome.assert_fails(1, cause);
        }
    }
    for (options, expected) in [
        ("--animation Walk", "yard.glb has no animation \"Walk\"; it has: 0 \"Leave\""),
        ("--scene 1", "yard.glb has no scene \"1\""),
        ("--variant Red", "yard.glb has no variant \"Red\"; it has none"),
        ("--sky page.glb", "cannot use page.glb as a sky"),
        ("--setup page.glb", "cannot use the setup page.glb"),
        ("--max-decoded-gib 0", "yard.glb"),
    ] {
        run(&folder, &format!("report yard.glb {options}")).assert_fails(1, expected);
    }
    assert_eq!(names_in(&folder), ["cut.glb", "page.glb", "yard.glb"]);
}

#[test]
fn help_and_version_go_to_stdout() {
    let folder = tempfile::tempdir().unwrap();
    for (arguments, expected) in [("--help", "Exit status"), ("--version", "drawscope "), ("report --help", "lod-fade")]
    {
        let Outcome { status, stdout, stderr } = run(&folder, arguments);
        assert!(status == 0 && stdout.contains(expected) && stderr.is_empty(), "{arguments}: {stdout}{stderr}");
    }
}

#[test]
fn without_an_adapter_only_the_commands_that_draw_fail() {
    let folder = folder_with(&yard());
    let run = |arguments| {
        let drivers = ["VK_ICD_FILENAMES", "VK_DRIVER_FILES"].map(|name| (name, folder.path().join("missing.json")));
        Outcome::of(command(&folder, arguments).envs(drivers).env("WGPU_BACKEND", "vulkan"))
    };
    run("render yard.glb -o out.png").assert_fails(1, "Install your GPU's");
    run("bench yard.glb --shot out.png").assert_fails(1, "Install your GPU's");
    assert_eq!(["report yard.glb", "diff yard.glb yard.glb"].map(|arguments| run(arguments).status), [0, 0]);
    assert_eq!(names_in(&folder), ["yard.glb"]);
}
