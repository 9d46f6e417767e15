//! Results are written whole or not at all.

use std::{
    fs,
    io::{self, Write},
};

use drawscope::app::output::write_whole;

use super::*;
use crate::program::{Outcome, command, run};

const RENDER: &str = "render yard.glb --size 48x32 --set shadow-size=128 -o";
const BENCH: &str = "bench yard.glb --size 48x32 --set shadows=off --frames 1";
/// Each way of printing a result.
const PRINTING: [&str; 9] = [
    "report yard.glb",
    "report yard.glb --json",
    "diff yard.glb yard.glb",
    "diff yard.glb yard.glb --json",
    BENCH,
    "bench yard.glb --size 48x32 --set shadows=off --frames 1 --json",
    "completions bash",
    "--help",
    "--version",
];

#[test]
fn render_replaces_a_picture_with_the_same_bytes_each_time() {
    let folder = folder_with(&yard());
    let picture = folder.path().join("out.png");
    fs::write(&picture, "old").unwrap();
    let [first, second] = [(); 2].map(|()| {
        let outcome = run(&folder, &format!("{RENDER} out.png"));
        assert_eq!((outcome.status, outcome.stdout.as_str()), (0, ""), "{}", outcome.stderr);
        fs::read(&picture).unwrap()
    });
    assert!(first == second);
    assert_eq!(image::image_dimensions(picture).unwrap(), (48, 32));
    assert_eq!(names_in(&folder), ["out.png", "yard.glb"]);
}

#[test]
fn a_picture_that_cannot_be_written_is_status_1_and_harms_nothing() {
    let folder = folder_with(&yard());
    let kept = folder.path().join("kept.png");
    fs::write(&kept, "kept").unwrap();
    let mut permissions = kept.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&kept, permissions).unwrap();
    for (output, expected) in [
        ("nowhere/out.png", "cannot write nowhere/out.png: its folder does not exist"),
        (".", "cannot write ."),
        ("kept.png", "cannot write kept.png: it is read-only"),
        ("./yard.glb", "is part of the scene"),
    ] {
        run(&folder, &format!("{RENDER} {output}")).assert_fails(1, expected);
    }
    assert_eq!(names_in(&folder), ["kept.png", "yard.glb"]);
    assert!(fs::read(kept).unwrap() == b"kept" && fs::read(folder.path().join("yard.glb")).unwrap() == yard().glb());
}

#[test]
fn a_write_that_fails_halfway_leaves_no_half_file() {
    let folder = folder_with(&yard());
    for name in ["new.png", "yard.glb"] {
        let result = write_whole(&folder.path().join(name), |file| {
            file.write_all(&[0; 100_000])?;
            Err(io::ErrorKind::StorageFull.into())
        });
        assert!(result.unwrap_err().to_string().contains(name));
    }
    assert_eq!(names_in(&folder), ["yard.glb"]);
    assert!(fs::read(folder.path().join("yard.glb")).unwrap() == yard().glb());
}

#[test]
fn a_shot_that_cannot_be_written_is_status_1_and_the_timings_are_not_lost() {
    let folder = folder_with(&yard());
    let outcome = run(&folder, &format!("{BENCH} --json --shot nowhere/out.png"));
    assert!(outcome.status == 1 && outcome.stderr.contains("its folder does not exist"), "{outcome:?}");
    assert_eq!(outcome.json()["frames"], 1);
    run(&folder, &format!("{BENCH} --shot yard.glb")).assert_fails(1, "is part of the scene");
    assert_eq!(names_in(&folder), ["yard.glb"]);
}

#[test]
fn a_picture_never_replaces_the_sky() {
    let folder = folder_with(&yard());
    let sky = folder.path().join("sky.hdr");
    image::Rgb32FImage::from_pixel(4, 2, image::Rgb([0.5; 3])).save(&sky).unwrap();
    let before = fs::read(&sky).unwrap();
    run(&folder, &format!("{RENDER} sky.hdr --sky sky.hdr")).assert_fails(1, "is part of the scene");
    assert!(fs::read(sky).unwrap() == before);
}

#[test]
fn drawing_on_a_build_server_prints_no_error() {
    let folder = folder_with(&yard());
    for arguments in [&format!("{RENDER} out.png"), BENCH] {
        let outcome = Outcome::of(command(&folder, arguments).env_remove("XDG_RUNTIME_DIR"));
        assert!(outcome.status == 0 && !outcome.stderr.contains("error"), "{outcome:?}");
    }
}

#[test]
fn a_closed_pipe_is_status_1_and_no_panic() {
    let folder = folder_with(&yard());
    let (reader, mut writer) = io::pipe().unwrap();
    drop(reader);
    // Another test's child may hold the reader for a moment, between its fork and its exec.
    while writer.write(&[0; 4096]).is_ok() {}
    for arguments in PRINTING {
        let closed = writer.try_clone().unwrap();
        Outcome::of(command(&folder, arguments).stdout(closed)).assert_fails(1, "cannot write the output");
    }
    let outcome = Outcome::of(command(&folder, "report missing.glb").stderr(writer));
    assert_eq!(outcome.status, 1);
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_device_is_status_1() {
    let folder = folder_with(&yard());
    let full = || fs::OpenOptions::new().write(true).open("/dev/full").unwrap();
    for arguments in PRINTING {
        Outcome::of(command(&folder, arguments).stdout(full())).assert_fails(1, "No space left");
    }
    run(&folder, &format!("{RENDER} /dev/full")).assert_fails(1, "No space left");
    let outcome = run(&folder, &format!("{BENCH} --shot /dev/full"));
    assert!(outcome.status == 1 && outcome.stderr.contains("No space left"), "{outcome:?}");

    Outcome::of(command(&folder, &format!("{BENCH} --shot kept.png")).stdout(full())).assert_fails(1, "No space left");
    assert_eq!(image::image_dimensions(folder.path().join("kept.png")).unwrap(), (48, 32));
}

#[test]
#[cfg(unix)]
fn a_link_is_written_through() {
    let folder = folder_with(&yard());
    let link = folder.path().join("link");
    std::os::unix::fs::symlink("yard.glb", &link).unwrap();
    write_whole(&link, |file| file.write_all(b"new")).unwrap();
    assert!(link.is_symlink() && fs::read(folder.path().join("yard.glb")).unwrap() == b"new");
}
