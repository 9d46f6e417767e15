//! Results are written whole or not at all.

use std::{fs, io};

use drawscope::app::output::write_whole;

use super::*;
use crate::program::{Outcome, command, run};

const RENDER: &str = "render yard.glb --size 48x32 --set shadow-size=128 -o";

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
fn a_closed_pipe_is_status_1_and_no_panic() {
    let folder = folder_with(&yard());
    // The report outgrows a pipe's buffer, so it fails even if another test's child holds the reader for a moment.
    let (reader, writer) = io::pipe().unwrap();
    drop(reader);
    let arguments = format!("report --json{}", " yard.glb".repeat(100));
    Outcome::of(command(&folder, &arguments).stdout(writer)).assert_fails(1, "cannot write the output");
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_device_is_status_1() {
    let folder = folder_with(&yard());
    for arguments in ["report yard.glb", "report yard.glb --json", "diff yard.glb yard.glb"] {
        let full = fs::OpenOptions::new().write(true).open("/dev/full").unwrap();
        Outcome::of(command(&folder, arguments).stdout(full)).assert_fails(1, "No space left");
    }
    run(&folder, &format!("{RENDER} /dev/full")).assert_fails(1, "No space left");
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
