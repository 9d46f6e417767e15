//! Files that are refused for what they are.

use std::fs;

use drawscope::import::*;
use serde_json::{Value, json};

use super::*;

#[track_caller]
fn refused_after(change: impl FnOnce(&mut Value), text: &str) -> Cause {
    let mut file = textured_cube();
    change(&mut file.json);
    assert_refused(open_bytes(&file.glb()), text)
}

#[test]
fn empty_and_cut_off_files() {
    assert_eq!(assert_refused(open_bytes(b""), "empty"), Cause::Empty);
    assert_eq!(assert_refused(open_bytes(b"\xef\xbb\xbf \r\n"), "empty"), Cause::Empty);
    let file = textured_cube();
    for bytes in [file.glb(), file.text(None).into_bytes()] {
        (1..bytes.len()).for_each(|length| _ = assert_refused(open_bytes(&bytes[..length]), "cut off"));
    }
    let folder = tempfile::tempdir().unwrap();
    let path = file.write(folder.path().join("cube.gltf"));
    fs::write(path.with_extension("bin"), &file.buffer[..100]).unwrap();
    assert_refused(open_path(path), r#"cut off: buffer 0 "cube.bin" has 100 of its"#);
}

#[test]
fn other_things_under_a_models_name() {
    let pointer = b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n";
    for (bytes, impostor, advice) in [
        (&pointer[..], Impostor::LfsPointer, "git lfs pull"),
        (b"\n\n<!DOCTYPE html><html>", Impostor::WebPage, "raw file"),
        (b"PK\x03\x04\x14\0", Impostor::Archive, "Unpack"),
        (b"\x1f\x8b\x08\0", Impostor::Archive, "Unpack"),
        (b"Kaydara FBX Binary", Impostor::Other, "Export"),
        (br#"{"name": "a package"}"#, Impostor::Other, "Export"),
    ] {
        assert_eq!(assert_refused(open_bytes(bytes), advice), Cause::Impostor(impostor));
    }
    let folder = tempfile::tempdir().unwrap();
    let path = textured_cube().write(folder.path().join("cube.gltf"));
    fs::write(path.with_extension("bin"), pointer).unwrap();
    assert_refused(open_path(path), r#""cube.bin" cannot be read: it is a Git LFS pointer"#);
}

#[test]
fn gltf_1() {
    let mut binary = textured_cube().glb();
    binary[4] = 1;
    let text = br#"{"scene": "main", "nodes": {"box": {}}, "asset": {"version": "1.0"}}"#;
    for bytes in [&binary[..], text, br#"{"asset": {"version": "1.0"}}"#] {
        assert_eq!(assert_refused(open_bytes(bytes), "glTF 2.0"), Cause::Version("1.0".into()));
    }
}

#[test]
fn broken_json_is_located() {
    assert_refused(open_bytes(b"{\n\"asset\": {},,}"), "line 2");
    refused_after(|json| json["accessors"][1]["count"] = json!("many"), "accessor 1: invalid type");
}

#[test]
fn a_missing_or_networked_buffer() {
    let (folder, file) = (tempfile::tempdir().unwrap(), textured_cube());
    let path = file.write(folder.path().join("cube.gltf"));
    fs::remove_file(path.with_extension("bin")).unwrap();
    assert_eq!(assert_refused(open_path(&path), "cube.bin"), Cause::MissingBuffer("cube.bin".into()));
    for uri in ["https://example.invalid/a.bin", "//example.invalid/a.bin", r"\\example.invalid\a.bin"] {
        let cause = assert_refused(open_bytes(file.text(Some(uri)).as_bytes()), "never goes online");
        assert_eq!(cause, Cause::NetworkBuffer(uri.into()));
    }
}

#[test]
fn anything_but_a_regular_file() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(assert_refused(open_path(folder.path()), "not a regular file"), Cause::NotAFile);
    assert_eq!(assert_refused(open_path(folder.path().join("none.glb")), "no such file"), Cause::NotFound);
    #[cfg(unix)]
    {
        let model = textured_cube().write(folder.path().join("cube.gltf"));
        let pipe = model.with_extension("bin");
        fs::remove_file(&pipe).unwrap();
        assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
        assert_refused(open_path(pipe), "not a regular file");
        assert_refused(open_path(model), r#""cube.bin" cannot be read: it is not a regular file"#);
    }
}

#[test]
fn nodes_that_are_no_forest() {
    for nodes in [
        json!([{ "name": "Loop", "children": [0] }]),
        json!([{ "children": [1] }, { "name": "Loop", "children": [2] }, { "children": [1] }]),
        json!([{}, { "name": "Loop", "children": [2] }, { "name": "Loop", "children": [1, 0] }]),
    ] {
        let cause = refused_after(|json| json["nodes"] = nodes, r#""Loop" is its own ancestor"#);
        assert!(matches!(cause, Cause::Cycle(_)));
    }
    let shared = json!([{ "children": [2] }, { "children": [2] }, {}]);
    refused_after(|json| json["nodes"] = shared, "node 2: it is a child of both node 0 and node 1");
}

#[test]
fn references_to_nothing() {
    refused_after(|json| json["nodes"][0]["children"] = json!([9]), "node 0: child node 9 does not exist");
    refused_after(|json| json["nodes"][0]["mesh"] = json!(9), "node 0: mesh 9 does not exist");
    refused_after(|json| json["scenes"][0]["nodes"] = json!([9]), "scene 0: node 9 does not exist");
    refused_after(|json| json["meshes"][0]["primitives"][0]["indices"] = json!(9), "accessor 9 does not exist");
    refused_after(|json| json["accessors"][0]["bufferView"] = json!(9), "buffer view 9 does not exist");
    refused_after(|json| json["bufferViews"][1]["buffer"] = json!(9), "buffer 9 does not exist");
}

#[test]
fn overruns() {
    for (key, value) in [("count", 25), ("count", u64::MAX), ("byteOffset", 4), ("byteOffset", u64::MAX)] {
        refused_after(|json| json["accessors"][0][key] = json!(value), "accessor 0: it overruns buffer view 1");
    }
    refused_after(|json| json["bufferViews"][1]["byteStride"] = json!(16), "accessor 0: it overruns");
    refused_after(|json| json["bufferViews"][1]["byteLength"] = json!(9999), "buffer view 1: it overruns buffer 0");
}

#[test]
fn only_a_required_extension_of_geometry_refuses() {
    let cause = refused_after(|json| json["extensionsRequired"] = json!(["ACME_mesh_squeeze"]), "ACME_mesh_squeeze");
    assert_eq!(cause, Cause::RequiredExtension("ACME_mesh_squeeze".into()));

    let mut file = textured_cube();
    file.json["extensionsRequired"] = json!(SUPPORTED_EXTENSIONS);
    open(&file);
    file.json["extensionsUsed"] = json!(["ACME_mesh_squeeze", "KHR_materials_dispersion"]);
    file.json["extensionsRequired"] = json!(["KHR_materials_dispersion", "EXT_texture_avif"]);
    open_warning(&file, &[r#""ACME_mesh_squeeze", "EXT_texture_avif", "KHR_materials_dispersion""#]);
}
