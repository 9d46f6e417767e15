//! A file over a limit is refused before it has taken the memory.

use std::fs;

use serde_json::{Value, json};

use super::{allocations::measure, *};
use crate::gltf::{glb, png};

/// The import must meet `limit` having asked for less than `most_bytes`.
#[track_caller]
pub fn assert_over(limit: Limit, most_bytes: usize, import: impl FnOnce() -> Result<Asset, ImportError> + Send) {
    let (result, requested) = measure(import);
    let cause = assert_refused(result, "over the limit");
    assert!(matches!(cause, Cause::OverLimit { limit: met, .. } if met == limit), "{cause}");
    assert!(requested < most_bytes, "{requested} bytes");
}

#[test]
fn limits_come_before_memory() {
    let folder = tempfile::tempdir().unwrap();
    let huge = folder.path().join("huge.glb");
    fs::File::create(&huge).unwrap().set_len((4 << 30) + 1).unwrap();
    assert_over(Limit::FileBytes, 1 << 20, || open_path(&huge));

    let nodes = format!(r#"{{"asset":{{"version":"2.0"}},"nodes":[{}{{}}]}}"#, "{},".repeat(5_000_000));
    assert_over(Limit::Nodes, 5_000_000 * size_of::<Node>() / 4, || open_bytes(nodes.as_bytes()));

    let mut file = textured_cube();
    let node = file.instances(0, &vec![[0.0; 3]; 50_000]);
    (0..1000).for_each(|_| _ = file.root(file.json["nodes"][node].clone()));
    let instances = file.glb();
    assert_over(Limit::Instances, 2 << 20, || open_bytes(&instances));

    let mut file = textured_cube();
    let wide = file.image(&png(32_769, &vec![[0; 4]; 32_769]));
    file.json["textures"][0]["source"] = json!(wide);
    let wide = file.glb();
    assert_over(Limit::ImageSide, 1 << 20, || open_bytes(&wide));
}

#[test]
fn the_limit_on_decoded_data_can_be_raised() {
    let mut file = textured_cube();
    let large = file.image(&png(1024, &vec![[0; 4]; 1024 * 1024]));
    file.json["textures"][0]["source"] = json!(large);
    let bytes = file.glb();
    let within = |decoded_bytes| import_bytes(&bytes, "large", Limits { decoded_bytes }, &Progress::default());
    assert_over(Limit::DecodedBytes, 1 << 20, || within(4 << 20));
    assert_eq!(base_color_image(&within(5 << 20).unwrap()).width, 1024);
}

#[test]
fn a_count_without_data_is_not_believed() {
    let mut file = textured_cube();
    file.json["accessors"][0] = json!({ "componentType": 5126, "type": "VEC3", "count": 300_000_000 });
    let bytes = file.glb();
    let (result, requested) = measure(|| open_bytes(&bytes));
    assert_refused(result, "accessor 0: it declares 300000000 elements and has no data");
    assert!(requested < 1 << 20);
}

/// `add` puts in one part, which decodes to about a mebibyte. Sixteen fit the limit, and eighteen do not.
#[track_caller]
fn assert_sum_is_foreseen(mut file: Gltf, add: impl Fn(&mut Gltf)) {
    let folder = tempfile::tempdir().unwrap();
    let limits = Limits { decoded_bytes: (33 << 20) / 2 + file.buffer.len() as u64 };
    (0..16).for_each(|_| add(&mut file));
    import(&file.write(folder.path().join("under.gltf")), limits, &Progress::default()).unwrap();
    add(&mut file);
    add(&mut file);
    for name in ["over.gltf", "over.glb"] {
        let path = file.write(folder.path().join(name));
        assert_over(Limit::DecodedBytes, 4 << 20, || import(&path, limits, &Progress::default()));
    }
}

/// A copy of an accessor, which is decoded again.
fn again(file: &mut Gltf, accessor: usize) -> usize {
    file.add("accessors", file.json["accessors"][accessor].clone())
}

/// A triangle with this image on it.
fn show_image(file: &mut Gltf, image: usize) {
    let texture = file.add("textures", json!({ "source": image }));
    let (material, triangle) = (file.material(json!({ "emissiveTexture": { "index": texture } })), file.triangle());
    file.show(triangle, Some(material));
}

#[test]
fn many_parts_are_summed_before_one_is_decoded() {
    let picture = png(512, &vec![[0; 4]; 512 * 512]);
    assert_sum_is_foreseen(Gltf::default(), |file| {
        let image = file.image(&picture);
        show_image(file, image);
    });

    let mut file = Gltf::default();
    let points = file.accessor(&vec![[0_u8; 3]; 1 << 16]);
    assert_sum_is_foreseen(file, |file| {
        let positions = again(file, points);
        file.show(json!({ "attributes": { "POSITION": positions }, "mode": 0 }), None);
    });

    let mut file = textured_cube();
    let places = file.accessor(&vec![[0_u8; 3]; (1 << 20) / (12 + 64)]);
    assert_sum_is_foreseen(file, |file| {
        let instancing = json!({ "attributes": { "TRANSLATION": again(file, places) } });
        file.root(json!({ "mesh": 0, "extensions": { "EXT_mesh_gpu_instancing": instancing } }));
    });

    let mut file = textured_cube();
    let keys = [file.scalars(&vec![0_u8; 1 << 16]), file.accessor(&vec![[0_u8; 3]; 1 << 16])];
    assert_sum_is_foreseen(file, |file| {
        let [input, output] = keys.map(|keys| again(file, keys));
        let channel = json!({ "sampler": 0, "target": { "node": 0, "path": "scale" } });
        file.add("animations", json!({ "samplers": [{ "input": input, "output": output }], "channels": [channel] }));
    });
}

#[test]
fn buffer_files_are_summed_before_one_is_read() {
    let (folder, mut file) = (tempfile::tempdir().unwrap(), Gltf::default());
    for name in ["a.bin", "b.bin", "c.bin"] {
        fs::File::create(folder.path().join(name)).unwrap().set_len(3 << 30).unwrap();
        let triangle = file.triangle();
        let buffer = file.add("buffers", json!({ "uri": name }));
        file.json["bufferViews"][buffer]["buffer"] = json!(buffer);
        file.show(triangle, None);
    }
    let path = folder.path().join("three.gltf");
    fs::write(&path, file.text(None)).unwrap();
    assert_over(Limit::DecodedBytes, 1 << 20, || open_path(&path));
}

#[test]
fn a_glbs_binary_chunk_is_not_read_for_a_refusal() {
    let assert_unread = |limit, mut file: Gltf| {
        file.view(&vec![0; 16 << 20]);
        let folder = tempfile::tempdir().unwrap();
        let path = file.write(folder.path().join("large.glb"));
        assert_over(limit, 2 << 20, || open_path(&path));
    };
    let mut file = textured_cube();
    file.root(json!({ "mesh": 0, "extras": { "drawscope_emitter": "meshes", "drawscope_emitter_count": 2_000_001 } }));
    assert_unread(Limit::Particles, file);

    let mut file = Gltf::default();
    for (width, height) in [(1024, 1024), (32_769, 1)] {
        let image = file.image(&png(width, &vec![[0; 4]; width as usize * height]));
        show_image(&mut file, image);
    }
    assert_unread(Limit::ImageSide, file);
}

#[test]
fn a_glb_of_padding_is_not_walked_to_its_end() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("zeros.glb");
    fs::write(&path, glb(&[])).unwrap();
    fs::File::options().write(true).open(&path).unwrap().set_len(1 << 24).unwrap();
    let (result, requested) = measure(|| open_path(&path));
    assert_refused(result, "no JSON chunk");
    assert!(requested < 1 << 20, "{requested} bytes");
}

#[test]
fn a_draco_header_is_believed_only_as_far_as_the_accessors_go() {
    for method in [0, 1] {
        let mut clean = Gltf::default();
        let square = compression::draco_square(&mut clean, method);
        clean.show(square, None);
        // Counts are variable-length numbers. This one, put at each place in turn, is twenty million.
        for at in 0..clean.buffer.len() {
            let mut file = clean.clone();
            file.buffer.splice(at..=at, [0x80, 0xda, 0xc4, 0x09]);
            file.json["bufferViews"][0]["byteLength"] = Value::from(file.buffer.len());
            let requested = measure(|| file.try_import()).1;
            assert!(requested < 16 << 20, "{requested} bytes, from byte {at}");
        }
    }
}

#[test]
fn an_rgb_image_is_held_once() {
    let picture = image::RgbImage::from_fn(1000, 1000, |x, y| image::Rgb([x as u8, y as u8, 7]));
    let mut file = textured_cube();
    file.json["textures"][0]["source"] =
        json!(file.image(&crate::gltf::encode(picture.clone(), image::ImageFormat::Png)));
    let bytes = file.glb();
    let (asset, requested) = measure(|| open_bytes(&bytes).unwrap());
    assert!(requested < 5_000_000, "{requested} bytes");
    assert!(*base_color_image(&asset).rgba8().unwrap() == *image::DynamicImage::from(picture).into_rgba8());
}
