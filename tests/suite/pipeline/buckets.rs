//! What shares a state bucket, and what splits one.

use drawscope::report::BucketUse;

use super::*;

/// Draws in `shadow`, `depth` and `base`.
#[track_caller]
fn draws(file: &Gltf, settings: &str) -> [u32; 3] {
    let frame = Rig::new(file).set("shadows=on shadow-cascades=1 depth-prepass=on").set(settings).frame();
    let draws = Pass::CACHEABLE.map(|pass| frame.views[0].counters()[pass].draws);
    assert_eq!(frame.tables.buckets.len() as u32, draws.iter().sum::<u32>());
    draws
}

/// Two meshes of one geometry.
fn pair(materials: impl FnOnce(&mut Gltf) -> [Value; 2]) -> Gltf {
    let mut file = Gltf::default();
    let cube = file.cube();
    for material in materials(&mut file) {
        let material = file.material(material);
        file.show(cube.clone(), Some(material));
    }
    file
}

fn textured(file: &mut Gltf, grey: u8) -> Value {
    json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": file.texture(1, &[[grey; 4]]) } } })
}

fn masked(cutoff: f32) -> Value {
    json!({ "alphaMode": "MASK", "alphaCutoff": cutoff })
}

#[test]
fn materials_compare_by_content() {
    let named = pair(|_| [json!({ "name": "Oak" }), json!({ "name": "Oak.001" })]);
    assert_eq!([draws(&named, ""), draws(&named, "merge-equal-materials=off")], [[1, 1, 1], [1, 1, 2]]);
    assert_eq!(draws(&pair(|file| [textured(file, 9), textured(file, 9)]), ""), [1, 1, 1]);
}

#[test]
fn opaque_commands_merge_across_materials_where_only_depth_is_drawn() {
    assert_eq!(draws(&pair(|file| [textured(file, 9), textured(file, 10)]), ""), [1, 1, 2]);
    assert_eq!(draws(&pair(|_| [json!({}), json!({ "emissiveFactor": [1, 0, 0] })]), ""), [1, 1, 2]);
    assert_eq!(draws(&pair(|_| [json!({}), masked(0.5)]), ""), [2, 2, 2]);
    assert_eq!(draws(&pair(|_| [masked(0.2), masked(0.5)]), ""), [2, 2, 2]);
}

#[test]
fn sidedness_splits_every_pass() {
    assert_eq!(draws(&pair(|_| [json!({}), json!({ "doubleSided": true })]), ""), [2, 2, 2]);
}

#[test]
fn a_transform_splits_only_if_it_mirrors() {
    for (scale, parent_scale, expected) in
        [([2, 3, 4], [1, 1, 1], 1), ([-1, -1, 1], [1, 1, 1], 1), ([-1, 1, 1], [1, 1, 1], 2), ([1, 1, 1], [1, -1, 1], 2)]
    {
        let mut file = cubes(1);
        let child = file.node(json!({ "mesh": 0, "scale": scale, "rotation": [0, 0.6, 0, 0.8] }));
        file.root(json!({ "children": [child], "scale": parent_scale }));
        assert_eq!(draws(&file, ""), [expected; 3], "{scale:?} under {parent_scale:?}");
    }
}

#[test]
fn geometry_compares_by_accessors() {
    let mut copies = Gltf::default();
    (0..2).for_each(|_| _ = add_cube(&mut copies, json!({}), json!({})));
    assert_eq!(draws(&copies, ""), [2, 2, 2]);

    let mut file = Gltf::default();
    let (cube, mut other_uvs) = (file.cube(), file.cube());
    other_uvs["attributes"]["POSITION"] = cube["attributes"]["POSITION"].clone();
    other_uvs["indices"] = cube["indices"].clone();
    [cube, other_uvs].into_iter().for_each(|primitive| _ = file.show(primitive, None));
    assert_eq!(draws(&file, ""), [1, 1, 2]);
}

#[test]
fn a_material_that_an_animation_drives_equals_no_other() {
    let mut file = pair(|_| [0, 1].map(|_| json!({ "pbrMetallicRoughness": {} })));
    file.animate_pointer("/materials/1/pbrMetallicRoughness/roughnessFactor", &[(0.0, [1.0]), (1.0, [0.0])]);
    assert_eq!(draws(&file, ""), [1, 1, 2]);
}

#[test]
fn a_buckets_row_counts_members_and_what_each_view_sees_of_them() {
    let frame = Rig::new(&cubes(100)).look(&[FRONT, ([0.0, 0.0, 4.2], [0.0; 3]), AWAY]).frame();
    let (id, _) = frame.tables.buckets.iter().next().unwrap();
    let row = BucketUse::of(&frame).row(&frame, id);
    assert_eq!((row.pass, row.members, &row.visible[..], row.draws_saved), (Pass::Base, 100, &[100, 36, 0][..], 134));
}

#[test]
fn state_that_is_already_set_is_not_counted() {
    let changes = |file: &Gltf| {
        let frame = Rig::new(file).set("depth-prepass=on").frame();
        [Pass::Depth, Pass::Base].map(|pass| frame.views[0].counters()[pass].state_changes)
    };
    // The first draw sets a pipeline, vertex streams and an index buffer, and in `base` a material.
    assert_eq!(changes(&cubes(2)), [3, 4]);
    assert_eq!(changes(&pair(|_| [json!({}), json!({ "pbrMetallicRoughness": { "metallicFactor": 0 } })])), [3, 5]);
    assert_eq!(changes(&pair(|_| [json!({}), json!({ "doubleSided": true })])), [4, 5]);
    // A new pipeline, a new material, and UVs among the streams.
    assert_eq!(changes(&pair(|file| [json!({}), textured(file, 9)])), [3, 7]);
}
