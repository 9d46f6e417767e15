//! LOD chains, from `MSFT_lod` and from names.

use glam::{DVec3, Vec3};
use serde_json::{Value, json};

use super::*;

/// Three meshes, each a cube, and these nodes, of which those without a parent are the scene.
fn with_nodes(nodes: Value) -> Gltf {
    let mut file = Gltf::default();
    (0..3).for_each(|_| _ = file.cube_mesh(None));
    file.json["nodes"] = nodes;
    file.json["scenes"] = json!([]);
    file
}

fn chain(asset: &Asset, node: usize) -> Vec<(u32, f32)> {
    details(asset, node).lods.unwrap_or_default().coarser.iter().map(|lod| (lod.mesh.0, lod.below_size)).collect()
}

fn lower(asset: &Asset) -> Vec<usize> {
    (0..asset.nodes.len()).filter(|&node| details(asset, node).is_lower_lod).collect()
}

fn msft(ids: &[usize]) -> Value {
    json!({ "MSFT_lod": { "ids": ids } })
}

#[test]
fn screen_coverage_is_size_squared() {
    let extras = json!({ "MSFT_screencoverage": [0.25, 0.0625, 0.01] });
    let mut file =
        with_nodes(json!([{ "mesh": 0, "extensions": msft(&[1, 2]), "extras": extras }, { "mesh": 1 }, { "mesh": 2 }]));
    let asset = open(&file);
    assert_eq!((chain(&asset, 0), lower(&asset)), (vec![(1, 0.5), (2, 0.25)], vec![1, 2]));
    assert_eq!((details(&asset, 0).lods.unwrap().cull_below_size, details(&asset, 0).has_extras), (0.1, false));
    assert_eq!(asset.scenes[0].roots, [NodeIndex(0)]);

    file.json["nodes"][0]["extras"] = json!({ "MSFT_screencoverage": [0.01, 0.25] });
    assert_eq!(chain(&open(&file), 0), [(1, 0.1), (2, 0.1)]);
    file.json["nodes"][0]["extras"].take();
    assert_eq!(chain(&open(&file), 0), [(1, 0.5), (2, 0.25)]);
    file.json["nodes"][2] = json!({});
    assert_eq!(details(&open(&file), 0).lods.unwrap().cull_below_size, 0.25);
}

#[test]
fn siblings_pair_by_name() {
    let asset = open(&with_nodes(json!([
        { "name": "Tree_LOD2", "mesh": 2 }, { "name": "Tree_LOD0", "mesh": 0 }, { "name": "Tree_LOD1", "mesh": 1 },
        { "name": "Tree_LOD0.001", "mesh": 0 }, { "name": "Tree_lod3.001", "mesh": 2 },
        { "name": "Rock_LOD0", "mesh": 0 }, { "children": [7] }, { "name": "Rock_LOD1", "mesh": 1 },
    ])));
    assert_eq!([1, 3, 5].map(|node| chain(&asset, node)), [vec![(1, 0.5), (2, 0.25)], vec![(2, 0.125)], vec![]]);
    assert_eq!(lower(&asset), [0, 2, 4]);
}

#[test]
fn another_scale_is_baked_and_a_side_by_side_layout_is_not() {
    let asset = open(&with_nodes(json!([
        { "name": "A_LOD0", "mesh": 0, "scale": [2, 2, 2] },
        { "name": "A_LOD1", "mesh": 1, "scale": [2, 2, 2], "translation": [5, 0, 0] },
        { "name": "A_LOD2", "mesh": 2, "scale": [-8, 2, 2] },
    ])));
    assert_eq!(chain(&asset, 0), [(1, 0.5), (3, 0.25)]);
    let Geometry { vertices, indices, bounds, .. } = &*asset.meshes[MeshIndex(3)].primitives[0].geometry;
    assert_eq!(bounds.max, DVec3::new(2.0, 0.5, 0.5));
    for triangle in indices.as_chunks::<3>().0 {
        let [a, b, c] = triangle.map(|index| vertices.positions[index as usize]);
        let normal: Vec3 = vertices.normals[triangle[0] as usize];
        assert!((b - a).cross(c - a).normalize() == normal && normal.dot(a) > 0.0, "the mirrored cube faces outwards");
    }
}

#[test]
fn a_translation_that_makes_the_meshes_coincide_is_baked() {
    let mut file = with_nodes(
        json!([{ "name": "A_LOD0", "mesh": 0 }, { "name": "A_LOD1", "mesh": 3, "translation": [-9, 0, 0] }]),
    );
    let positions = file.accessor(&[[8.5_f32, -0.5, 0.0], [9.5, -0.5, 0.0], [9.5, 0.5, 0.0]]);
    file.mesh(json!({ "attributes": { "POSITION": positions } }), None);
    let asset = open(&file);
    assert_eq!(asset.meshes[MeshIndex(chain(&asset, 0)[0].0)].primitives[0].geometry.bounds.center(), DVec3::ZERO);
}

#[test]
fn subtrees_pair_their_meshes_if_they_match() {
    let mut file = with_nodes(json!([
        { "name": "House", "children": [1, 2], "extensions": msft(&[3]) }, { "mesh": 0 }, { "mesh": 0, "translation": [0, 3, 0] },
        { "name": "Far", "children": [4, 5] }, { "mesh": 1 }, { "mesh": 2, "translation": [0, 3, 0] },
    ]));
    let asset = open(&file);
    assert_eq!((chain(&asset, 1), chain(&asset, 2), lower(&asset)), (vec![(1, 0.5)], vec![(2, 0.5)], vec![4, 5]));
    file.json["nodes"][5] = json!({});
    let asset = open_warning(&file, &[r#"node 0 "House": its LOD node 3 "Far" differs"#]);
    assert_eq!((chain(&asset, 1), lower(&asset)), (vec![], vec![4]));
}

#[test]
fn lods_of_each_other_leave_one_object() {
    let asset =
        open(&with_nodes(json!([{ "mesh": 0, "extensions": msft(&[1]) }, { "mesh": 1, "extensions": msft(&[0]) }])));
    assert_eq!((chain(&asset, 0), lower(&asset)), (vec![(1, 0.5)], vec![1]));
    open_warning(&with_nodes(json!([{ "mesh": 0, "extensions": msft(&[0]) }])), &["node 0 cannot be its LOD"]);
}
