//! Curves, and what channels can drive.

use std::sync::Arc;

use serde_json::json;

use super::*;

#[test]
fn curves_keep_their_keys_and_share_accessors() {
    let mut file = textured_cube();
    file.animate(0, "scale", &[(0.5, [1.0; 3]), (2.0, [-1.0, 1.0, 1.0])]);
    let times = file.json["animations"][0]["samplers"][0]["input"].clone();
    let (steps, spline) =
        (file.normalized(&[[0_i16, 0, 0, 32767], [0, -20000, 0, 0]]), file.accessor(&[[2.0_f32; 3]; 6]));
    let samplers = json!([
        { "input": times, "output": steps, "interpolation": "STEP" },
        { "input": times, "output": spline, "interpolation": "CUBICSPLINE" },
    ]);
    let channel = |sampler, path| json!({ "sampler": sampler, "target": { "node": 0, "path": path } });
    let channels = [channel(0, "rotation"), channel(1, "translation"), channel(1, "scale")];
    file.add("animations", json!({ "name": "Walk", "samplers": samplers, "channels": channels }));
    let asset = open(&file);
    let ([scale], [steps, spline]) = (&asset.animations[0].curves[..], &asset.animations[1].curves[..]) else {
        panic!("{:?}", asset.animations)
    };
    assert_eq!((&*asset.animations[1].name, asset.animations[1].duration_seconds), ("Walk", 2.0));
    assert_eq!((scale.interpolation, &*scale.values), (Interpolation::Linear, &[1.0, 1.0, 1.0, -1.0, 1.0, 1.0][..]));
    assert_eq!(
        (steps.interpolation, &*steps.values),
        (Interpolation::Step, &[0.0, 0.0, 0.0, 1.0, 0.0, -1.0, 0.0, 0.0][..])
    );
    assert_eq!((spline.interpolation, spline.width), (Interpolation::Cubic, 3));
    assert!(Arc::ptr_eq(&scale.times, &spline.times));
}

#[test]
fn pointers_reach_nodes_materials_lights_and_cameras() {
    let mut file = Gltf::default();
    let (texture, quad) = (file.texture(1, &[[255; 4]]), file.quad());
    let (material, quad) =
        (file.material(json!({ "emissiveTexture": { "index": texture } })), file.morphed(quad, [1.0; 3]));
    file.show(quad, Some(material));
    file.light(json!({ "type": "spot", "spot": {} }));
    file.add("cameras", json!({ "type": "perspective", "perspective": { "yfov": 1, "znear": 1 } }));
    file.animate(0, "weights", &[(0.0, [1.0])]);
    file.animate_pointer("/nodes/0/translation", &[(0.0, [0.0; 3])]);
    file.animate_pointer("/materials/0/pbrMetallicRoughness/baseColorFactor", &[(0.0, [0.0; 4])]);
    file.animate_pointer("/materials/0/emissiveTexture/extensions/KHR_texture_transform/offset", &[(0.0, [0.0; 2])]);
    for pointer in [
        "/nodes/0/weights/0",
        "/nodes/0/extensions/KHR_node_visibility/visible",
        "/materials/0/extensions/KHR_materials_ior/ior",
        "/extensions/KHR_lights_punctual/lights/0/spot/outerConeAngle",
        "/cameras/0/perspective/yfov",
    ] {
        file.animate_pointer(pointer, &[(0.0, [1.0])]);
    }
    let node = |property| Target::Node(NodeIndex(0), property);
    let material = |property| Target::Material(MaterialIndex(0), property);
    let expected = [
        node(NodeProperty::Weights),
        node(NodeProperty::Translation),
        material(MaterialProperty::Factor(Factor::BaseColor)),
        material(MaterialProperty::UvOffset(Slot::Emissive)),
        node(NodeProperty::Weight(0)),
        node(NodeProperty::Visible),
        material(MaterialProperty::Factor(Factor::Ior)),
        Target::Light(LightIndex(0), LightProperty::OuterCone),
        Target::Lens(CameraIndex(0)),
    ];
    assert_eq!(open(&file).animations[0].channels.iter().map(|channel| channel.target).collect::<Vec<_>>(), expected);
}

#[test]
fn channels_that_cannot_play_are_named_and_the_rest_stay() {
    let mut file = textured_cube();
    file.animate(0, "scale", &[(1.0, [1.0; 3]), (0.0, [1.0; 3])]);
    file.animate(0, "scale", &[(0.0, [f32::NAN; 3])]);
    file.animate(0, "rotation", &[(0.0, [1.0; 3])]);
    file.animate(0, "weights", &[(0.0, [1.0])]);
    file.animate(7, "scale", &[(0.0, [1.0; 3])]);
    file.animate_pointer("/materials/0/normalTexture/extensions/KHR_texture_transform/scale", &[(0.0, [1.0; 2])]);
    file.animate(0, "translation", &[(0.0, [1.0; 3])]);
    let warnings = [
        "animation 0: sampler 0 has times that run backwards",
        "sampler 1 has numbers that are not finite",
        "sampler 2 has the wrong number of values",
        "/nodes/0/weights",
        "/nodes/7/scale",
        "/materials/0/normalTexture",
    ];
    assert_eq!(open_warning(&file, &warnings).animations[0].channels.len(), 1);
}
