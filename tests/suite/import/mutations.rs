//! Seeded damage to a valid file gives an asset that the pipeline can run, or an error.
//! There is no panic, and no memory for a count alone.

use fastrand::Rng;
use glam::Mat4;
use image::{ImageBuffer, ImageFormat, Rgb};
use serde_json::json;

use super::*;
use crate::{
    fuzz::{damage, targets::assert_runs},
    gltf::encode,
};

const ROUNDS: u64 = 3000;

/// Over a thousand times the file's size, and a small part of what its counts can claim.
const MOST_BYTES: usize = 512 << 20;

/// A small file with something of every kind.
pub fn everything() -> Gltf {
    let mut file = textured_cube();
    let speckled = ImageBuffer::from_fn(8, 8, |x, y| Rgb([x as u8 * 30, y as u8 * 30, 0]));
    for bytes in
        [encode(speckled.clone(), ImageFormat::Jpeg), encode(speckled, ImageFormat::WebP), images::ktx2([9; 4])]
    {
        let image = file.image(&bytes);
        let sampler = file.add("samplers", json!({ "wrapS": 33071, "minFilter": 9987 }));
        file.add("textures", json!({ "source": image, "sampler": sampler }));
    }
    let mut rich = materials::with_every_extension();
    rich["normalTexture"]["index"] = json!(1);
    rich["occlusionTexture"] = json!({ "index": 2, "texCoord": 1 });
    rich["emissiveTexture"] = json!({ "index": 3, "extensions": { "KHR_texture_transform": { "offset": [1, 2] } } });
    let rich = file.material(rich);

    let quad = file.quad();
    let quad = file.skinned(quad, 1);
    let mut quad = file.morphed(quad, [1.0; 3]);
    let (indices, values) = (file.view(&[2]), file.view(&[0; 12]));
    file.json["accessors"][quad["targets"][0]["POSITION"].as_u64().unwrap() as usize]["sparse"] = json!({ "count": 1, "indices": { "bufferView": indices, "componentType": 5121 }, "values": { "bufferView": values } });
    quad["mode"] = json!(5);
    quad["extensions"]["KHR_materials_variants"] = json!({ "mappings": [{ "material": 0, "variants": [0] }] });
    file.json["extensions"] =
        json!({ "KHR_materials_variants": { "variants": [{ "name": "A" }] }, "CESIUM_RTC": { "center": [1, 2, 3] } });
    let rigged = file.mesh(quad, Some(rich));
    let tip = file.node(json!({ "translation": [0, 1, 0], "rotation": [0, 1, 0, 0] }));
    let hip = file.root(json!({ "children": [tip], "matrix": Mat4::from_rotation_x(1.0).to_cols_array() }));
    let skin = file.skin(&[hip, tip], &[Mat4::IDENTITY; 2]);
    let figure = file.root(json!({ "mesh": rigged, "skin": skin, "weights": [0.5] }));

    let squares = [
        compression::draco_square(&mut file, 0),
        compression::draco_square(&mut file, 1),
        compression::meshopt_square(&mut file, "EXT_meshopt_compression", "TRIANGLES"),
    ];
    let squares = file.add("meshes", json!({ "primitives": squares }));
    let far = file.node(json!({ "mesh": rigged, "scale": [2, -1, 1] }));
    let lod = json!({ "MSFT_lod": { "ids": [far] } });
    file.root(json!({ "mesh": squares, "extensions": lod, "extras": { "MSFT_screencoverage": [0.5, 0.1] } }));
    file.root(json!({ "name": "A_LOD0", "mesh": 0, "extras": { "drawscope_cull_distance": 9 } }));
    file.root(json!({ "name": "A_LOD1", "mesh": squares, "scale": [3, 3, 3] }));
    file.instances(0, &[[0.0; 3], [1.0; 3]]);
    let grass = file.instances(rigged, &[[0.0; 3], [1.0; 3]]);
    file.animate(grass, "weights", &[(0.0, [1.0]), (2.0, [0.0])]);
    file.root(json!({ "mesh": 0, "extras": { "drawscope_emitter": "sprites", "drawscope_emitter_count": 5 } }));
    let landscape =
        json!({ "drawscope_landscape": 0, "drawscope_landscape_sections": 2, "drawscope_landscape_quads": 4 });
    file.root(json!({ "mesh": 0, "extras": landscape }));

    let light =
        file.light(json!({ "type": "spot", "spot": { "innerConeAngle": 0.1 }, "color": [1, 1, 1], "range": 5 }));
    file.add("cameras", json!({ "type": "perspective", "perspective": { "yfov": 1, "znear": 1, "zfar": 9 } }));
    file.add(
        "cameras",
        json!({ "type": "orthographic", "orthographic": { "xmag": 1, "ymag": 1, "znear": 1, "zfar": 9 } }),
    );
    file.root(json!({ "camera": 0, "extensions": light }));
    file.animate(tip, "rotation", &[(0.0, [0.0, 0.0, 0.0, 1.0]), (1.0, [1.0, 0.0, 0.0, 0.0])]);
    file.animate(figure, "weights", &[(0.0, [0.0]), (1.0, [1.0])]);
    file.animate_pointer("/materials/1/emissiveTexture/extensions/KHR_texture_transform/offset", &[(0.0, [0.0; 2])]);
    file.json["buffers"] = json!([{ "byteLength": file.buffer.len() }, { "byteLength": 99 }]);
    file
}

fn survives(damage: impl Fn(&Gltf, &mut Rng) -> Vec<u8>) {
    let (file, mut opened) = (everything(), 0);
    for seed in 0..ROUNDS {
        let bytes = damage(&file, &mut Rng::with_seed(seed));
        let attempt = || {
            let (asset, requested) = allocations::measure(|| open_bytes(&bytes));
            let is_open = asset.is_ok();
            // Running a file takes several times as long as opening it.
            asset.into_iter().filter(|_| seed % 4 == 0).for_each(assert_runs);
            (is_open, requested)
        };
        let (is_open, requested) = std::panic::catch_unwind(attempt).unwrap_or_else(|_| panic!("seed {seed} panics"));
        assert!(requested < MOST_BYTES, "seed {seed} asks for {requested} bytes");
        opened += u64::from(is_open);
    }
    assert!(
        (ROUNDS / 20..ROUNDS).contains(&opened),
        "{opened} opened: the damage is too heavy or too light to tell much"
    );
}

#[test]
fn damaged_json() {
    survives(|file, rng| {
        let mut file = file.clone();
        damage::json(&mut file.json, rng);
        file.glb()
    });
}

#[test]
fn damaged_binary_data() {
    survives(|file, rng| {
        let mut file = file.clone();
        damage::bytes(&mut file.buffer, rng);
        file.glb()
    });
}

#[test]
fn damaged_containers() {
    let clean = everything().glb();
    survives(|_, rng| {
        let mut bytes = clean.clone();
        let end = if rng.u8(0..4) == 0 { 24 } else { bytes.len() };
        damage::bytes(&mut bytes[..end], rng);
        bytes
    });
}
