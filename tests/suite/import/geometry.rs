//! Modes, sharing, tangents, morph targets, and primitives that are left out.

use std::sync::Arc;

use glam::{DVec3, Vec3};
use serde_json::{Value, json};

use super::*;

fn normal_mapped(file: &mut Gltf, primitive: Value) {
    let texture = file.texture(1, &[[128, 128, 255, 255]]);
    let material = file.material(json!({ "normalTexture": { "index": texture } }));
    file.show(primitive, Some(material));
}

#[test]
fn all_seven_modes() {
    let expected: [(Topology, &[u32]); 7] = [
        (Topology::Points, &[0, 1, 2, 3, 4, 5]),
        (Topology::Lines, &[0, 1, 2, 3, 4, 5]),
        (Topology::Lines, &[0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 0]),
        (Topology::Lines, &[0, 1, 1, 2, 2, 3, 3, 4, 4, 5]),
        (Topology::Triangles, &[0, 1, 2, 3, 4, 5]),
        (Topology::Triangles, &[0, 1, 2, 1, 3, 2, 2, 3, 4, 3, 5, 4]),
        (Topology::Triangles, &[1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 5, 0]),
    ];
    for (mode, expected) in expected.into_iter().enumerate() {
        let mut file = Gltf::default();
        let positions = file.accessor(&[[0.0_f32; 3]; 6]);
        file.show(json!({ "attributes": { "POSITION": positions }, "mode": mode }), None);
        let asset = open(&file);
        assert_eq!((first_geometry(&asset).topology, &first_geometry(&asset).indices[..]), expected);
    }
}

#[test]
fn bare_positions_get_the_default_material_and_no_normals() {
    let mut file = Gltf::default();
    file.color_material([1.0; 4]);
    let triangle = file.triangle();
    file.show(triangle, None);
    let asset = open(&file);
    assert_eq!(asset.meshes[MeshIndex(0)].primitives[0].material, MaterialIndex(1));
    assert!(asset.materials[MaterialIndex(1)].is_default && first_geometry(&asset).vertices.normals.is_empty());
}

#[test]
fn primitives_share_what_their_accessors_share() {
    let mut file = Gltf::default();
    let cube = file.cube();
    let [mut custom, mut part, mut bare] = [cube.clone(), cube.clone(), cube.clone()];
    custom["attributes"]["_TEMPERATURE"] = json!(99);
    part["indices"] = json!(file.scalars(&[0_u8, 1, 2]));
    bare["attributes"] = json!({ "POSITION": cube["attributes"]["POSITION"] });
    let mesh = json!({ "name": "Door", "primitives": [cube, custom, part, bare, file.cube()] });
    let mesh = file.add("meshes", mesh);
    file.root(json!({ "mesh": mesh }));
    let asset = open(&file);
    let [cube, custom, part, bare, copy] = [0, 1, 2, 3, 4].map(|i| &asset.meshes[MeshIndex(0)].primitives[i].geometry);
    assert!(Arc::ptr_eq(cube, custom) && Arc::ptr_eq(&cube.vertices, &part.vertices));
    assert!(Arc::ptr_eq(cube, bare.same_positions.as_ref().unwrap()));
    assert!(!Arc::ptr_eq(&cube.vertices, &copy.vertices) && copy.same_positions.is_none());
    assert_eq!((&*part.name, part.bounds.min.z), ("Door [2]", 0.5));
}

#[test]
fn bad_primitives_are_left_out_by_name_and_the_rest_stay() {
    let mut file = Gltf::default();
    let (good, mut beyond) = (file.triangle(), file.triangle());
    beyond["indices"] = json!(file.scalars(&[0_u16, 1, 912]));
    let with_nan = file.accessor(&[[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [f32::NAN; 3]]);
    let indexed = |indices: usize| json!({ "attributes": { "POSITION": with_nan }, "indices": indices });
    let (using_nan, avoiding_nan) = (indexed(file.scalars(&[0_u8, 1, 3])), indexed(file.scalars(&[0_u8, 1, 2])));
    let primitives = json!([beyond, using_nan, { "attributes": {} }, good, avoiding_nan]);
    file.add("meshes", json!({ "name": "Door", "primitives": primitives }));
    file.add("meshes", json!({}));
    file.root(json!({ "mesh": 0 }));
    file.root(json!({ "mesh": 1 }));
    let warnings = [
        r#"mesh 0 "Door", primitive 0: index 912 exceeds its 3 vertices"#,
        "primitive 1: some of its positions are not finite",
        "primitive 2: it has no positions",
    ];
    let asset = open_warning(&file, &warnings);
    assert_eq!(asset.meshes[MeshIndex(0)].primitives.iter().map(|p| p.index).collect::<Vec<_>>(), [3, 4]);
}

#[test]
fn bad_attributes_are_repaired_or_dropped() {
    let mut file = Gltf::default();
    let mut triangle = file.triangle();
    triangle["attributes"]["NORMAL"] = json!(file.accessor(&[[0.0_f32; 3], [0.0, 0.0, 5.0], [f32::INFINITY; 3]]));
    triangle["attributes"]["TEXCOORD_0"] = json!(file.accessor(&[[0.0_f32; 2]; 2]));
    file.show(triangle, None);
    let asset = open_warning(&file, &["not finite", "no length", "TEXCOORD_0 has 2 elements for 3 vertices"]);
    assert_eq!(first_geometry(&asset).vertices.normals, [Vec3::Z; 3]);
}

#[test]
fn many_like_faults_give_a_few_lines_and_names_stay_text() {
    let mut file = Gltf::default();
    let mesh = json!({ "name": "a\n\u{1b}[2J", "primitives": vec![json!({ "attributes": {} }); 10_000] });
    file.add("meshes", mesh);
    file.root(json!({ "mesh": 0 }));
    let first = r#"mesh 0 "a\n\u{1b}[2J", primitive 0:"#;
    open_warning(&file, &[first, "primitive 1:", "primitive 2:", "primitive 3:", "(and 9995 more like this)"]);
}

#[test]
fn tangents_are_made_only_for_a_material_that_needs_them() {
    assert!(first_geometry(&open(&textured_cube())).vertices.tangents.is_empty());
    let mut file = Gltf::default();
    let quad = file.quad();
    normal_mapped(&mut file, quad);
    // The bitangent, normal × tangent × w, must point up the image: +Y here.
    assert_eq!(first_geometry(&open(&file)).vertices.tangents, [[1.0, 0.0, 0.0, 1.0]; 4]);

    let own = [[0.0, 1.0, 0.0, -1.0_f32]; 4];
    file.json["meshes"][0]["primitives"][0]["attributes"]["TANGENT"] = json!(file.accessor(&own));
    assert_eq!(first_geometry(&open(&file)).vertices.tangents, own);
}

#[test]
fn a_mirror_seam_splits_its_vertices() {
    let mut file = Gltf::default();
    let attributes = json!({
        "POSITION": file.accessor(&[[0.0_f32, 0.0, 0.0], [0.0, 1.0, 0.0], [1.0, 0.0, 0.0], [-1.0, 0.0, 0.0]]),
        "NORMAL": file.accessor(&[[0.0_f32, 0.0, 1.0]; 4]),
        "TEXCOORD_0": file.accessor(&[[0.0_f32, 1.0], [0.0, 0.0], [1.0, 1.0], [1.0, 1.0]]),
    });
    let primitive = json!({ "attributes": attributes, "indices": file.scalars(&[0_u8, 2, 1, 0, 1, 3]) });
    let primitive = file.morphed(primitive, [1.0; 3]);
    normal_mapped(&mut file, primitive);
    let asset = open(&file);
    let Geometry { vertices, indices, .. } = first_geometry(&asset);
    let corners: Vec<_> = indices.iter().map(|&index| vertices.tangents[index as usize]).collect();
    assert_eq!(corners, [[[1.0, 0.0, 0.0, 1.0]; 3], [[-1.0, 0.0, 0.0, -1.0]; 3]].concat());
    assert_eq!(vertices.morph_targets[0].positions, [Vec3::ONE; 6]);
}

#[test]
fn a_fan_of_many_triangles_gets_its_tangents() {
    let mut file = Gltf::default();
    let rim = (0..30_000).map(|step| (step as f32 * 2e-4).sin_cos()).map(|(y, x)| [x, y, 0.0]);
    let positions: Vec<_> = [[0.0; 3]].into_iter().chain(rim).collect();
    let attributes = json!({
        "POSITION": file.accessor(&positions),
        "NORMAL": file.accessor(&vec![[0.0_f32, 0.0, 1.0]; positions.len()]),
        "TEXCOORD_0": file.accessor(&positions.iter().map(|&[x, y, _]| [x, -y]).collect::<Vec<_>>()),
    });
    normal_mapped(&mut file, json!({ "attributes": attributes, "mode": 6 }));
    assert!(
        first_geometry(&open(&file)).vertices.tangents.iter().all(|tangent| tangent[0] > 0.99 && tangent[3] == 1.0)
    );
}

#[test]
fn morph_weights_fit_the_targets() {
    let mut file = Gltf::default();
    let triangle = file.triangle();
    let triangle = file.morphed(triangle, [1.0, -2.0, 0.0]);
    let triangle = file.morphed(triangle, [0.0; 3]);
    let node = file.show(triangle, None);
    file.json["meshes"][0]["weights"] = json!([0.5]);
    file.json["nodes"][node]["weights"] = json!([1, 2, 3]);
    let asset = open(&file);
    assert_eq!(asset.meshes[MeshIndex(0)].weights, [0.5, 0.0]);
    assert_eq!(details(&asset, node).weights.unwrap(), [1.0, 2.0]);
    let bounds = first_geometry(&asset).vertices.morph_targets[0].bounds;
    assert_eq!((bounds.min, bounds.max), (DVec3::new(0.0, -2.0, 0.0), DVec3::X));
}

#[test]
fn a_mesh_may_decode_to_more_than_256_mib() {
    let count = (256 << 20) / (12 + 16) + 1;
    let mut file = Gltf::default();
    let bytes = file.normalized(&vec![[1_u8; 3]; count]);
    let indices = file.scalars(&[0, 1, count as u32 - 1]);
    file.show(json!({ "attributes": { "POSITION": bytes, "COLOR_0": bytes }, "indices": indices }), None);
    assert_eq!(first_geometry(&file.import()).vertices.colors.len(), count);
}
