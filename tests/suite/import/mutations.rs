//! Seeded damage to a valid file gives an asset that the pipeline can run, or an error.
//! There is no panic, and no memory for a count alone.

use fastrand::Rng;
use glam::Mat4;
use image::{ImageBuffer, ImageFormat, Rgb};
use serde_json::{Value, json};

use super::*;
use crate::gltf::encode;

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

/// A JSON pointer to every value.
fn pointers(json: &Value, here: String, all: &mut Vec<String>) {
    match json {
        Value::Array(list) => list.iter().enumerate().for_each(|(i, json)| pointers(json, format!("{here}/{i}"), all)),
        Value::Object(map) => map.iter().for_each(|(key, json)| pointers(json, format!("{here}/{key}"), all)),
        _ => {}
    }
    all.push(here);
}

fn survives(damage: impl Fn(&Gltf, &mut Rng) -> Vec<u8>) {
    let (file, mut opened) = (everything(), 0);
    for seed in 0..ROUNDS {
        let bytes = damage(&file, &mut Rng::with_seed(seed));
        let attempt = || {
            let (asset, requested) = allocations::measure(|| open_bytes(&bytes));
            let is_open = asset.is_ok();
            // Running a file takes several times as long as opening it.
            asset.into_iter().filter(|_| seed % 4 == 0).for_each(crate::pipeline::odd::assert_runs);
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
    let mut places = Vec::new();
    pointers(&everything().json, String::new(), &mut places);
    places.pop();
    let odd = json!([
        null,
        true,
        "",
        "VEC2",
        "MAT4",
        "SCALAR",
        [],
        {},
        [0],
        -1,
        0.5,
        1e-40,
        3e38,
        -3e38,
        1e300,
        255,
        5120,
        5123,
        5126,
        65_536,
        1_000_000,
        100_000_000,
        u32::MAX,
        u64::MAX,
    ]);
    survives(|file, rng| {
        let mut file = file.clone();
        for _ in 0..rng.usize(1..4) {
            let place = rng.choice(&places).unwrap();
            let other = file.json.pointer(rng.choice(&places).unwrap()).cloned();
            let (parent, key) = place.rsplit_once('/').unwrap();
            match (rng.u8(0..8), file.json.pointer_mut(place)) {
                (0..3, Some(value)) => *value = json!(rng.u8(0..13)),
                (3..6, Some(value)) => *value = rng.choice(odd.as_array().unwrap()).unwrap().clone(),
                (6, Some(value)) => *value = other.unwrap_or_default(),
                _ => _ = file.json.pointer_mut(parent).and_then(Value::as_object_mut).map(|map| map.remove(key)),
            }
        }
        file.glb()
    });
}

fn damage_bytes(bytes: &mut [u8], rng: &mut Rng) {
    for _ in 0..rng.usize(1..6) {
        let at = rng.usize(..bytes.len() - 4);
        match rng.u8(0..4) {
            0 => bytes[at] ^= 1 << rng.u8(0..8),
            1 => bytes[at] = rng.u8(..),
            2 => bytes[at..at + 4]
                .copy_from_slice(&rng.choice([0, u32::MAX, 0x7f7f_ffff, 0x07ff_ffff, 0x7fff]).unwrap().to_le_bytes()),
            _ => bytes.copy_within(at..at + 4, rng.usize(..bytes.len() - 4)),
        }
    }
}

#[test]
fn damaged_binary_data() {
    survives(|file, rng| {
        let mut file = file.clone();
        damage_bytes(&mut file.buffer, rng);
        file.glb()
    });
}

#[test]
fn damaged_containers() {
    let clean = everything().glb();
    survives(|_, rng| {
        let mut bytes = clean.clone();
        let end = if rng.u8(0..4) == 0 { 24 } else { bytes.len() };
        damage_bytes(&mut bytes[..end], rng);
        bytes
    });
}
