//! Draco and meshopt, on data that their own encoders make.

use draco_core::{DataType, EncoderBuffer, EncoderOptions, GeometryAttributeType, MeshEncoder, PointAttribute};
use glam::Vec3;
use serde_json::{Value, json};

use super::*;

const POSITIONS: [[f32; 3]; 4] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]];
const INDICES: [u32; 6] = [0, 1, 2, 0, 2, 3];

fn declared(file: &mut Gltf, component: u32, shape: &str, count: usize) -> usize {
    let normalized = matches!(component, 5120..=5122);
    file.add(
        "accessors",
        json!({ "componentType": component, "type": shape, "count": count, "normalized": normalized }),
    )
}

/// A unit square with a colour at each corner: its x and y. `method` is 0 for sequential and 1 for Edgebreaker.
pub fn draco_square(file: &mut Gltf, method: i32) -> Value {
    let mut mesh = draco_core::Mesh::new();
    let colors = POSITIONS.map(|position| position.map(|coordinate| coordinate as u8 * 255));
    for (kind, data_type, bytes) in [
        (GeometryAttributeType::Position, DataType::Float32, bytemuck::cast_slice(&POSITIONS)),
        (GeometryAttributeType::Color, DataType::Uint8, colors.as_flattened()),
    ] {
        let mut attribute = PointAttribute::new();
        attribute.init(kind, 3, data_type, false, 4);
        attribute.buffer_mut().write(0, bytes);
        mesh.add_attribute(attribute);
    }
    INDICES.as_chunks::<3>().0.iter().for_each(|face| mesh.add_face(face.map(Into::into)));
    let (mut encoder, mut options, mut encoded) = (MeshEncoder::new(), EncoderOptions::new(), EncoderBuffer::new());
    options.set_encoding_method(method);
    options.set_attribute_int(0, "quantization_bits", 10);
    encoder.set_mesh(mesh);
    encoder.encode(&options, &mut encoded).unwrap();
    let draco = json!({ "bufferView": file.view(encoded.data()), "attributes": { "POSITION": 0, "COLOR_0": 1 } });
    json!({
        "attributes": { "POSITION": declared(file, 5126, "VEC3", 4), "COLOR_0": declared(file, 5121, "VEC3", 4) },
        "indices": declared(file, 5123, "SCALAR", 6),
        "extensions": { "KHR_draco_mesh_compression": draco },
    })
}

/// A unit square that faces +Z, in views of every mode and of three filters, over a fallback buffer with no data.
pub fn meshopt_square(file: &mut Gltf, extension: &str, index_mode: &str) -> Value {
    let mut packed = |bytes: Vec<u8>, stride: usize, mode: &str, filter: &str, (component, shape, count)| {
        let view = file.view(&bytes);
        let mut packed = file.json["bufferViews"][view].take();
        (packed["byteStride"], packed["count"]) = (json!(stride), json!(count));
        (packed["mode"], packed["filter"]) = (json!(mode), json!(filter));
        file.json["bufferViews"][view] = json!({ "buffer": 1, "byteLength": stride * count, "byteStride": stride, "extensions": { extension: packed } });
        let accessor = declared(file, component, shape, count);
        file.json["accessors"][accessor]["bufferView"] = json!(view);
        accessor
    };
    let positions = meshopt::encode_filter_exp(&POSITIONS, 15, meshopt::EncodeExpMode::Separate);
    let normals = meshopt::encode_filter_oct::<i8>(&[[0.0, 0.0, 1.0, 0.0]; 4], 8);
    let colors = meshopt::encode_filter_color::<u8>(&[[1.0; 4]; 4], 8);
    let encode_indices =
        if index_mode == "TRIANGLES" { meshopt::encode_index_buffer } else { meshopt::encode_index_sequence };
    use meshopt::encode_vertex_buffer as encode;
    json!({
        "attributes": {
            "POSITION": packed(encode(&positions).unwrap(), 12, "ATTRIBUTES", "EXPONENTIAL", (5126, "VEC3", 4)),
            "NORMAL": packed(encode(&normals).unwrap(), 4, "ATTRIBUTES", "OCTAHEDRAL", (5120, "VEC3", 4)),
            "COLOR_0": packed(encode(&colors).unwrap(), 4, "ATTRIBUTES", "COLOR", (5121, "VEC4", 4)),
        },
        "indices": packed(encode_indices(&INDICES, 4).unwrap(), 2, index_mode, "NONE", (5123, "SCALAR", 6)),
    })
}

#[track_caller]
fn assert_is_the_square(geometry: &Geometry) {
    assert_eq!((geometry.triangles(), geometry.bounds.max), (2, glam::dvec3(1.0, 1.0, 0.0)));
    for triangle in geometry.indices.as_chunks::<3>().0 {
        let [a, b, c] = triangle.map(|index| geometry.vertices.positions[index as usize]);
        assert_eq!((b - a).cross(c - a), Vec3::Z);
    }
}

#[test]
fn draco_in_both_methods() {
    for method in [0, 1] {
        let mut file = Gltf::default();
        let square = draco_square(&mut file, method);
        file.show(square, None);
        let asset = open(&file);
        assert_is_the_square(first_geometry(&asset));
        let Vertices { positions, colors, .. } = &*first_geometry(&asset).vertices;
        assert_eq!(*colors, positions.iter().map(|position| position.extend(1.0).to_array()).collect::<Vec<_>>());
        file.json["bufferViews"][0]["byteLength"] = json!(20);
        assert_refused(file.try_import(), "mesh 0, primitive 0: its Draco data is damaged");
    }
}

#[test]
fn meshopt_under_both_names() {
    for (extension, index_mode) in [("EXT_meshopt_compression", "TRIANGLES"), ("KHR_meshopt_compression", "INDICES")] {
        let mut file = Gltf::default();
        let square = meshopt_square(&mut file, extension, index_mode);
        file.show(square, None);
        file.json["buffers"] =
            json!([{ "byteLength": file.buffer.len() }, { "byteLength": 99, "uri": "fallback.bin" }]);
        let asset = open(&file);
        assert_is_the_square(first_geometry(&asset));
        assert_eq!(first_geometry(&asset).vertices.normals, [Vec3::Z; 4]);
        assert_eq!(first_geometry(&asset).vertices.colors, [[1.0; 4]; 4]);

        for (key, value, fault) in [
            ("byteStride", json!(6), "do not go together"),
            ("filter", json!("QUATERNION"), "do not go together"),
            ("count", json!(100_000_000), "damaged"),
            ("byteLength", json!(9), "damaged"),
        ] {
            let mut file = file.clone();
            file.json["bufferViews"][0]["extensions"][extension][key] = value;
            let (result, requested) = allocations::measure(|| file.try_import());
            assert_refused(result, fault);
            assert!(requested < 1 << 20);
        }
    }
}
