//! Names, text and containers as people really save them.

use std::fs;

use drawscope::import::*;
use serde_json::json;

use super::*;
use crate::gltf::{glb, png};

fn picture() -> Vec<u8> {
    png(2, &[[255, 0, 0, 255], [0, 0, 255, 128]])
}

fn percent_encoded(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("%{byte:02X}")).collect()
}

#[test]
fn uris_find_their_files_however_they_are_spelt() {
    let clean = open(&textured_cube());
    for (uri, on_disk) in [
        ("my%20wood", "model/my wood"),
        ("my wood", "model/my wood"),
        ("%E6%9C%A8", "model/木"),
        ("木é", "model/木é"),
        ("maps\\wood", "model/maps/wood"),
        ("maps%5Cwood", "model/maps/wood"),
        ("100%", "model/100%"),
        ("50%25", "model/50%25"),
        ("a#b?c+d", "model/a#b?c+d"),
        ("./wood", "model/wood"),
        ("../textures/wood", "textures/wood"),
        ("../Textures/WOOD É", "textures/wood é"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let mut file = textured_cube();
        for (extension, bytes) in [("png", picture()), ("bin", file.buffer.clone())] {
            let path = folder.path().join(format!("{on_disk}.{extension}"));
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, bytes).unwrap();
        }
        file.json["images"][0] = json!({ "uri": format!("{uri}.png") });
        let model = folder.path().join("model/scene.gltf");
        fs::create_dir_all(model.parent().unwrap()).unwrap();
        fs::write(&model, file.text(Some(&format!("{uri}.bin")))).unwrap();
        let asset = open_path(model).unwrap();
        assert_same(&asset, &clean);
        assert!(asset.dependencies.len() == 2 && asset.dependencies.iter().all(|path| path.is_file()), "{uri}");
    }
}

#[test]
fn content_decides_the_container_not_the_name() {
    let (folder, file) = (tempfile::tempdir().unwrap(), textured_cube());
    for name in ["CUBE.GLB", "cube.gltf", "cube"] {
        fs::write(folder.path().join(name), file.glb()).unwrap();
        assert_same(&open_path(folder.path().join(name)).unwrap(), &open(&file));
    }
    let separate = file.write(folder.path().join("separate.gltf"));
    fs::rename(&separate, separate.with_extension("glb")).unwrap();
    assert_same(&open_path(separate.with_extension("glb")).unwrap(), &open(&file));
}

#[test]
fn data_uris_are_decoded() {
    let mut file = textured_cube();
    let clean = open(&file);
    file.json["images"][0] = json!({ "uri": format!("data:image/png,{}", percent_encoded(&picture())) });
    let text = file.text(Some(&format!("data:application/gltf-buffer,{}", percent_encoded(&file.buffer))));
    assert_same(&open_bytes(text.as_bytes()).unwrap(), &clean);

    let mut file = Gltf::default();
    let positions = file.accessor(&[[1_u8, 2, 3]]);
    file.show(json!({ "attributes": { "POSITION": positions }, "mode": 0 }), None);
    for uri in ["data:application/octet-stream;base64,AQIDAA==", "data:;base64,AQID\nAA"] {
        let asset = open_bytes(file.text(Some(uri)).as_bytes()).unwrap();
        assert_eq!(first_geometry(&asset).vertices.positions, [glam::vec3(1.0, 2.0, 3.0)]);
    }
}

#[test]
fn any_unicode_encoding_and_line_ending_will_do() {
    let mut file = textured_cube();
    file.json["nodes"][0]["name"] = json!("Tür 門");
    let text = file.text(Some(&format!("data:,{}", percent_encoded(&file.buffer))));
    let marked = format!("\u{feff}{text}");
    for bytes in [
        marked.clone().into_bytes(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        format!("\r\n{}\r\n", text.replace('{', "{\r\n")).into_bytes(),
    ] {
        assert_same(&open_bytes(&bytes).unwrap(), &open(&file));
    }
}

#[test]
fn a_glb_may_be_padded_and_have_unknown_chunks() {
    let file = textured_cube();
    let (json, padded) = (file.text(None), format!("\u{feff}{}\0\0\0", file.text(None)));
    for bytes in [
        glb(&[(b"JSON", padded.as_bytes()), (b"BIN\0", &file.buffer)]),
        glb(&[(b"JSON", json.as_bytes()), (b"XTRA", b"1234"), (b"BIN\0", &file.buffer), (b"MORE", b"")]),
        [file.glb(), vec![0; 11]].concat(),
    ] {
        assert_same(&open_bytes(&bytes).unwrap(), &open(&file));
    }
}

#[test]
fn whole_numbers_may_be_written_as_fractions() {
    fn to_floats(json: &mut serde_json::Value) {
        match json {
            serde_json::Value::Array(all) => all.iter_mut().for_each(to_floats),
            serde_json::Value::Object(all) => all.values_mut().for_each(to_floats),
            serde_json::Value::Number(number) => *json = json!(number.as_f64()),
            _ => {}
        }
    }
    let mut file = mutations::everything();
    let clean = open(&file);
    to_floats(&mut file.json);
    assert!(file.text(None).contains(r#""count":24.0"#));
    assert_same(&open(&file), &clean);
}

#[test]
fn only_what_is_in_use_is_read() {
    let mut file = textured_cube();
    file.json["buffers"] = json!([{ "byteLength": file.buffer.len() }, { "byteLength": 36, "uri": "gone.bin" }]);
    let triangle = file.triangle();
    file.json["bufferViews"].as_array_mut().unwrap().last_mut().unwrap()["buffer"] = json!(1);
    let image = file.add("images", json!({ "uri": "gone.png" }));
    let texture = file.add("textures", json!({ "source": image }));
    let material = file.material(json!({ "emissiveTexture": { "index": texture } }));
    file.mesh(triangle, Some(material));
    let asset = open(&file);
    assert_eq!((asset.meshes.len(), asset.materials.len()), (2, 2));
}

#[test]
fn progress_ends_full_and_a_cancelled_import_stops() {
    let (bytes, progress) = (textured_cube().glb(), Progress::default());
    import_bytes(&bytes, "cube", Limits::default(), &progress).unwrap();
    assert_eq!(progress.fraction(), 1.0);

    let bytes = format!(r#"{{"asset":{{"version":"2.0"}},"nodes":[{}{{}}]}}"#, "{},".repeat(200_000));
    progress.cancel();
    let (result, requested) =
        allocations::measure(|| import_bytes(bytes.as_bytes(), "many", Limits::default(), &progress));
    assert_eq!(result.unwrap_err().cause, Cause::Cancelled);
    assert!(progress.fraction() < 0.2 && requested < 100_000, "it stops within the scan");
}
