//! Every way in which an accessor can store its numbers.

use glam::{DVec3, Vec2, vec3};
use serde_json::json;

use super::*;
use crate::gltf::Component;

fn point_of<T: Component>(stored: [T; 3], normalized: bool) -> [f32; 3] {
    let mut file = Gltf::default();
    let positions = if normalized { file.normalized(&[stored]) } else { file.accessor(&[stored]) };
    file.show(json!({ "attributes": { "POSITION": positions }, "mode": 0 }), None);
    first_geometry(&open(&file)).vertices.positions[0].into()
}

#[test]
fn every_quantized_type_normalized_or_not() {
    assert_eq!(point_of([-128_i8, 0, 127], false), [-128.0, 0.0, 127.0]);
    assert_eq!(point_of([-128_i8, -127, 127], true), [-1.0, -1.0, 1.0]);
    assert_eq!(point_of([0_u8, 51, 255], false), [0.0, 51.0, 255.0]);
    assert_eq!(point_of([0_u8, 51, 255], true), [0.0, 0.2, 1.0]);
    assert_eq!(point_of([-32768_i16, 0, 32767], false), [-32768.0, 0.0, 32767.0]);
    assert_eq!(point_of([-32768_i16, -32767, 32767], true), [-1.0, -1.0, 1.0]);
    assert_eq!(point_of([0_u16, 13107, 65535], false), [0.0, 13107.0, 65535.0]);
    assert_eq!(point_of([0_u16, 13107, 65535], true), [0.0, 0.2, 1.0]);
}

#[test]
fn indices_of_any_width_or_none() {
    let mut file = Gltf::default();
    let indices = [file.scalars(&[2_u8, 1, 0]), file.scalars(&[2_u16, 1, 0]), file.scalars(&[2_u32, 1, 0])];
    let triangle = file.triangle();
    file.show(triangle, None);
    assert_eq!(first_geometry(&open(&file)).indices, [0, 1, 2]);
    for indices in indices {
        file.json["meshes"][0]["primitives"][0]["indices"] = json!(indices);
        assert_eq!(first_geometry(&open(&file)).indices, [2, 1, 0]);
    }
}

#[test]
fn interleaved_and_unaligned() {
    let mut file = Gltf::default();
    let rows = [[1.0_f32, 2.0, 3.0, 0.25, 0.5], [4.0, 5.0, 6.0, 0.75, 1.0]];
    let view = file.view(&[&[0][..], bytemuck::cast_slice(&rows)].concat());
    file.json["bufferViews"][view]["byteStride"] = json!(20);
    let mut column = |offset, shape| {
        file.add(
            "accessors",
            json!({ "bufferView": view, "byteOffset": offset, "componentType": 5126, "count": 2, "type": shape }),
        )
    };
    let attributes = json!({ "POSITION": column(1, "VEC3"), "TEXCOORD_0": column(13, "VEC2") });
    file.show(json!({ "attributes": attributes, "mode": 1 }), None);
    let asset = open(&file);
    assert_eq!(first_geometry(&asset).vertices.positions, [vec3(1.0, 2.0, 3.0), vec3(4.0, 5.0, 6.0)]);
    assert_eq!(first_geometry(&asset).vertices.uvs[0], [Vec2::new(0.25, 0.5), Vec2::new(0.75, 1.0)]);
}

#[test]
fn sparse_over_data_and_over_zeros() {
    let mut file = Gltf::default();
    let triangle = file.triangle();
    file.show(triangle, None);
    let (indices, values) = (file.view(&[2]), file.view(bytemuck::cast_slice(&[7.0_f32, 8.0, 9.0])));
    file.json["accessors"][0]["sparse"] = json!({ "count": 1, "indices": { "bufferView": indices, "componentType": 5121 }, "values": { "bufferView": values } });
    let positions =
        |file: &Gltf| first_geometry(&open(file)).vertices.positions.iter().map(|p| p.x).collect::<Vec<_>>();
    assert_eq!(positions(&file), [0.0, 1.0, 7.0]);
    file.json["accessors"][0]["bufferView"].take();
    assert_eq!(positions(&file), [0.0, 0.0, 7.0]);
    file.json["accessors"][0]["count"] = json!(2);
    assert_refused(file.try_import(), "sparse index 2 exceeds its 2 elements");
    file.json["accessors"][0] = json!({ "componentType": 5126, "count": 3, "type": "VEC3" });
    assert_eq!(positions(&file), [0.0; 3]);
}

#[test]
fn declared_bounds_and_a_zero_stride_change_nothing() {
    let mut file = textured_cube();
    let clean = open(&file);
    file.json["accessors"][0]["min"] = json!([5, null]);
    file.json["accessors"][0]["max"] = json!([-9, -9, -9]);
    file.json["bufferViews"][1]["byteStride"] = json!(0);
    assert_same(&open(&file), &clean);
    assert_eq!(first_geometry(&clean).bounds.max, DVec3::splat(0.5));
}

#[test]
fn colours_get_an_alpha_and_are_always_fractions() {
    let mut file = Gltf::default();
    let mut triangle = file.triangle();
    triangle["attributes"]["COLOR_0"] = json!(file.accessor(&[[255_u8, 51, 0]; 3]));
    file.show(triangle, None);
    assert_eq!(first_geometry(&open(&file)).vertices.colors, [[1.0, 0.2, 0.0, 1.0]; 3]);
}
