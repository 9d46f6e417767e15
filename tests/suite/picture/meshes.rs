//! Where meshes end up, and which way they face.

use std::f32::consts::PI;

use drawscope::config::{Lens, Mode, Msaa, Rgb, Size};
use glam::{DVec3, Quat, Vec3, dvec3, vec3};
use serde_json::json;

use super::{
    BLACK, Studio, assert_near, matt,
    spec::{Surface, normal, shown},
    tile_x,
};
use crate::gltf::{Gltf, png};

const WHITE: [u8; 3] = [255; 3];
/// What the normal map of [`bumpy`] holds: right, up and out.
const TILT: Vec3 = vec3(0.48, 0.36, 0.8);
const MIRROR: Vec3 = vec3(-1.0, 1.0, 1.0);

fn bumpy(file: &mut Gltf, double_sided: bool) -> usize {
    let [r, g, b] = normal(TILT);
    let texture = file.texture(1, &[[r, g, b, 255]]);
    file.material(json!({ "normalTexture": { "index": texture }, "doubleSided": double_sided }))
}

#[test]
fn a_mirrored_mesh_keeps_its_front_and_mirrors_its_normal_map() {
    let mut file = Gltf::default();
    let (quad, material) = (file.quad(), bumpy(&mut file, false));
    let mesh = file.mesh(quad, Some(material));
    let place = |tile| vec3(tile_x(tile), 0.0, 0.0);
    file.root(json!({ "mesh": mesh, "translation": place(0), "scale": MIRROR }));
    for (tile, scale) in [(1, Vec3::ONE), (2, MIRROR)] {
        let child = file.node(json!({ "mesh": mesh, "scale": scale }));
        file.root(json!({ "children": [child], "translation": place(tile), "scale": MIRROR }));
    }
    for (first, scale) in [(3, Vec3::ONE), (5, MIRROR)] {
        let node = file.instances(mesh, &[first, first + 1].map(|tile| (place(tile) * scale).into()));
        let scales = file.accessor(&[MIRROR.to_array(), [1.0; 3]]);
        file.json["nodes"][node]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["SCALE"] = json!(scales);
        file.json["nodes"][node]["scale"] = json!(scale);
    }
    let turning = file.root(json!({ "mesh": mesh, "translation": place(7) }));
    file.animate(turning, "scale", &[(0.0, [1.0; 3]), (1.0, MIRROR.into()), (2.0, [1.0; 3])]);

    let (mut studio, [plain, mirrored]) = (Studio::front(&file, Mode::Normal), [TILT, TILT * MIRROR].map(normal));
    for (seconds, last) in [(0.0, plain), (1.0, mirrored), (1.999, plain)] {
        studio.at(seconds).shot().assert_tiles(&[mirrored, mirrored, plain, mirrored, plain, plain, mirrored, last]);
    }
}

#[test]
fn a_figure_mirrored_with_its_skeleton_keeps_its_front() {
    let mut file = Gltf::default();
    let (quad, material) = (file.quad(), bumpy(&mut file, false));
    let (skinned, joint) = (file.skinned(quad, 0), file.node(json!({})));
    let figure = json!({ "mesh": file.mesh(skinned, Some(material)), "skin": file.skin(&[joint], &[]) });
    let children = [joint, file.node(figure)];
    file.root(json!({ "children": children, "translation": [tile_x(0), 0, 0], "scale": MIRROR }));
    Studio::front(&file, Mode::Normal).shot().assert_tiles(&[normal(TILT * MIRROR)]);
}

#[test]
fn normal_maps_agree_with_and_without_normals_and_turn_round_on_a_back_face() {
    let mut file = Gltf::default();
    let (smooth, material) = (file.quad(), bumpy(&mut file, true));
    let mut flat = smooth.clone();
    flat["attributes"].as_object_mut().unwrap().remove("NORMAL");
    let meshes = [smooth, flat].map(|quad| file.mesh(quad, Some(material)));
    let poses = [
        (Quat::IDENTITY, MIRROR),
        (Quat::from_rotation_z(PI / 2.0), Vec3::ONE),
        (Quat::from_rotation_y(PI), Vec3::ONE),
        (Quat::from_rotation_y(PI), MIRROR),
    ];
    let mut expected = Vec::new();
    for (mesh, (rotation, scale)) in meshes.into_iter().flat_map(|mesh| poses.map(|pose| (mesh, pose))) {
        let translation = vec3(tile_x(expected.len()), 0.0, 0.0);
        file.root(json!({ "mesh": mesh, "translation": translation, "rotation": rotation, "scale": scale }));
        let outward = rotation * (TILT * scale);
        expected.push(normal(outward * outward.z.signum()));
    }
    Studio::front(&file, Mode::Normal).shot().assert_tiles(&expected);
}

#[test]
fn normals_stay_square_to_a_stretched_mesh() {
    let (mut file, turn, stretch) = (Gltf::default(), Quat::from_rotation_y(0.6), vec3(0.5, 1.0, 2.0));
    let quad = file.quad();
    let (rigid, skinned) = (file.mesh(quad.clone(), None), file.skinned(quad, 0));
    let children =
        [json!({ "mesh": rigid, "rotation": turn }), json!({ "rotation": turn })].map(|node| file.node(node));
    for (tile, child) in children.into_iter().enumerate() {
        file.root(json!({ "children": [child], "translation": [tile_x(tile), 0, 0], "scale": stretch }));
    }
    let node = file.show(skinned, None);
    file.json["nodes"][node]["skin"] = json!(file.skin(&children[1..], &[]));
    Studio::front(&file, Mode::Normal).shot().assert_tiles(&[normal((turn * Vec3::Z / stretch).normalize()); 2]);
}

#[test]
fn neither_distance_nor_size_changes_the_picture() {
    let shot = |offset: DVec3, scale: f64| {
        let mut file = Gltf::cubes(2);
        let children = file.json["scenes"][0]["nodes"].take();
        file.root(json!({ "children": children, "translation": offset, "scale": DVec3::splat(scale) }));
        Studio::orbit(&file).shot()
    };
    let plain = shot(DVec3::ZERO, 1.0);
    assert!(plain.colors() > 100);
    // About 1 mm and 100 km across. Powers of two keep the shadow maps' grid where it is.
    for scale in [2f64.powi(-13), 2f64.powi(14)] {
        let differences = shot(DVec3::ZERO, scale).differences(&plain);
        assert!(differences <= 10, "{differences} pixels at scale {scale}");
    }
    // The grid is fixed in the world, so here the edges of shadows fall a little differently.
    let differences = shot(dvec3(1e7, -1e7, 1e7), 1.0).differences(&plain);
    assert!(differences <= 100, "{differences} pixels");
}

#[test]
fn skins_reach_past_256_joints_and_four_influences_and_morphs_add_up() {
    let mut file = Gltf::default();
    let tile_of = |joint| match joint {
        299 => 0,
        298 => 4,
        _ => 7,
    };
    let joints =
        Vec::from_iter((0..300).map(|joint| file.root(json!({ "translation": [tile_x(tile_of(joint)), 0, 0] }))));
    let (skin, quad) = (file.skin(&joints, &[]), file.quad());
    let (last, mut between) = (file.skinned(quad.clone(), 299), quad.clone());
    for (set, joint) in [(0, 299u16), (1, 298)] {
        between["attributes"][format!("JOINTS_{set}")] = json!(file.accessor(&[[joint, 0, 0, 0]; 4]));
        between["attributes"][format!("WEIGHTS_{set}")] = json!(file.accessor(&[[0.5f32, 0.0, 0.0, 0.0]; 4]));
    }
    for primitive in [last, between] {
        let node = file.show(primitive, None);
        file.json["nodes"][node]["skin"] = json!(skin);
    }
    let morphing = [1.0, 9.0, 9.0, 9.0, 4.0].into_iter().fold(quad, |quad, x| file.morphed(quad, [x, 0.0, 0.0]));
    let node = file.show(morphing, None);
    file.json["nodes"][node]["weights"] = json!([0.5, 0, 0, 0, 0.25]);
    Studio::front(&file, Mode::BaseColor)
        .shot()
        .assert_tiles(&[WHITE, BLACK, WHITE, BLACK, BLACK, WHITE, BLACK, BLACK]);
}

#[test]
fn an_invisible_node_hides_its_children_and_its_light_until_a_pointer_shows_it() {
    let (mut file, grey) = (Gltf::default(), Vec3::splat(0.5));
    let visible = |visible: bool| json!({ "KHR_node_visibility": { "visible": visible } });
    file.tiles([matt(grey)]);
    file.sun(1.0);
    let light = file.light(json!({ "type": "directional", "intensity": 2 }));
    let children =
        [json!({ "mesh": 0, "translation": [1, 0, 0], "extensions": visible(true) }), json!({ "extensions": light })]
            .map(|node| file.node(node));
    let parent = file.root(
        json!({ "mesh": 0, "children": children, "translation": [tile_x(1), 0, 0], "extensions": visible(false) }),
    );
    let pointer = format!("/nodes/{parent}/extensions/KHR_node_visibility/visible");
    let sampler = file.animate_pointer(&pointer, &[(0.0, [0.0]), (1.0, [0.0]), (2.0, [0.0])]);
    file.json["animations"][0]["samplers"][sampler]["output"] = json!(file.scalars(&[0u8, 1, 1]));
    file.json["animations"][0]["samplers"][sampler]["interpolation"] = json!("STEP");

    let (mut studio, lit) = (Studio::front(&file, Mode::Lit), |lux: f32| shown(Surface::matt(grey).head_on() * lux));
    studio.shot().assert_tiles(&[lit(1.0), BLACK, BLACK]);
    studio.at(1.5).shot().assert_tiles(&[lit(3.0); 3]);
    studio.at(0.9).shot().assert_tiles(&[lit(1.0), BLACK, BLACK]);
}

#[test]
fn points_and_lines_are_a_pixel_wide_and_lit_only_with_normals() {
    let (mut file, color) = (Gltf::default(), vec3(0.7, 0.4, 0.2));
    let material = file.material(matt(color));
    // The middles of pixels, at the corners of a square eight pixels a side.
    let corners =
        [[0.0, 0.0], [0.5, 0.0], [0.5, 0.5], [0.0, 0.5f32]].map(|[x, y]| [x - 7.5 / 16.0, y + 0.5 / 16.0, 0.0]);
    let bare = json!({ "POSITION": file.accessor(&corners) });
    let with_normals = json!({ "POSITION": bare["POSITION"], "NORMAL": file.accessor(&[[0.0, 0.0, 1f32]; 4]) });
    let lit = Surface::matt(color).head_on() * 2.0;
    // Points, lines, a loop and a strip, with the pixels that each covers.
    let modes = [(0, 4), (1, 16), (2, 32), (3, 24)];
    let cases = [(bare, color), (with_normals, lit)].map(|shading| modes.map(|mode| (mode, shading.clone())));
    for (tile, ((mode, _), (attributes, _))) in cases.as_flattened().iter().enumerate() {
        let node = file.show(json!({ "attributes": attributes, "mode": mode }), Some(material));
        file.json["nodes"][node]["translation"] = json!([tile_x(tile) + 0.25, 0, 0]);
    }
    file.sun(2.0);
    let shot = Studio::front(&file, Mode::Lit).shot();
    for (((mode, count), (_, radiance)), tile) in cases.as_flattened().iter().zip(0..) {
        let pixels = (0..16 * 32).map(|i| shot.pixel([tile * 16 + i % 16, i / 16]));
        let drawn = Vec::from_iter(pixels.filter(|pixel| *pixel != BLACK));
        // Devices differ on the pixel at each end of a line.
        assert!(drawn.len().abs_diff(*count) <= count / 8, "mode {mode} covers {} pixels", drawn.len());
        drawn.into_iter().for_each(|pixel| assert_near(pixel, shown(*radiance)));
    }
}

#[test]
fn landscapes_have_no_cracks_and_are_the_same_at_both_feature_levels() {
    let (mut file, mut random) = (Gltf::default(), fastrand::Rng::with_seed(2));
    let heights = Vec::from_iter((0..65 * 65).map(|_| random.u8(..)).map(|height| [height, height, height, 255]));
    let extras = json!({
        "drawscope_landscape": file.image(&png(65, &heights)), "drawscope_landscape_size": 160,
        "drawscope_landscape_height": 2, "drawscope_landscape_sections": 16, "drawscope_landscape_quads": 8,
        "drawscope_landscape_subsections": true,
    });
    file.square(matt(Vec3::ONE), json!({ "extras": extras }));
    let mut studio = Studio::orbit(&file);
    let look = &mut studio.stage.look;
    (look.mode, look.msaa, look.background) = (Mode::Normal, Msaa::Off, Some(Rgb(BLACK)));
    studio.stage.size = Size { width: 400, height: 300 };
    for eye in [dvec3(-60.0, 12.0, -55.0), dvec3(-41.3, 5.0, 62.9), dvec3(50.0, 20.0, 3.0)] {
        // Looking level, each column of pixels is sky and then unbroken ground.
        studio.aim(eye, DVec3::Y * eye.y, Lens::default());
        let [desktop, mobile, finest] = [("feature-level", "desktop"), ("feature-level", "mobile"), ("lod", "0")]
            .map(|set| studio.shot_under(&[set]));
        assert!(desktop.frame.total().triangles * 2 < finest.frame.total().triangles);
        for (shot, x) in [&desktop, &mobile].into_iter().flat_map(|shot| (0..400).map(move |x| (shot, x))) {
            let is_ground = Vec::from_iter((0..300).map(|y| shot.pixel([x, y]) != BLACK));
            assert!(is_ground.is_sorted() && is_ground[299], "column {x} from {eye}");
        }
        assert_eq!(mobile.differences(&desktop), 0);
    }
}
