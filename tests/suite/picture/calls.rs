//! How draws are packed into API calls, and in what order they are sent.

use drawscope::{
    config::{Lens, Mode},
    draw::Pass,
    gpu::{Abilities, Device},
};
use glam::{Vec3, dvec3};
use serde_json::{Value, json};
use wgpu::Features;

use super::{DEVICE, Shot, Studio, tile_x, unlit};
use crate::gltf::Gltf;

fn base_calls(shot: &Shot) -> u32 {
    shot.frame.submitted[0][Pass::Base].api_calls
}

fn plain_texture(file: &mut Gltf, side: u32, [r, g, b]: [u8; 3]) -> Value {
    json!({ "index": file.texture(side, &vec![[r, g, b, 255]; (side * side) as usize]) })
}

fn color_of(number: usize) -> [u8; 3] {
    [number % 256, 40 + number / 256 * 100, 200].map(|level| level as u8)
}

/// Squares with an image each, of which the last eight cover the tiles.
fn textured_squares(sides: impl ExactSizeIterator<Item = u32>) -> Gltf {
    let (mut file, count) = (Gltf::default(), sides.len());
    for (number, side) in sides.enumerate() {
        let material = json!({ "pbrMetallicRoughness": { "baseColorTexture": plain_texture(&mut file, side, color_of(number * 7)) } });
        let depth = (number as f32 - count as f32) / 100.0;
        file.square(material, json!({ "translation": [tile_x(number % 8), 0, depth] }));
    }
    file
}

#[test]
fn images_of_one_size_share_a_call() {
    // A texture has at most 256 layers.
    for (count, sizes, calls) in [(16, 1, 1), (32, 2, 2), (272, 1, 2)] {
        let file = textured_squares((0..count).map(|number| 2 + number % sizes));
        let shot = Studio::front(&file, Mode::BaseColor).shot();
        shot.assert_tiles(&Vec::from_iter((count - 8..count).map(|number| color_of(number as usize * 7))));
        assert_eq!((shot.frame.total().draws, base_calls(&shot)), (2 * count, calls));
    }
}

#[test]
fn a_material_with_many_textures_reads_each_from_its_own_layer() {
    let mut file = Gltf::default();
    let colors = [[200, 30, 30], [30, 200, 30], [30, 30, 200]];
    let materials = colors.map(|color| {
        // The emissive texture is the fourth, and the one of occlusion the fifth.
        let [black, flat, white, glow] = [[0; 3], [128, 128, 255], [255; 3], color].map(|color| plain_texture(&mut file, 2, color));
        json!({
            "pbrMetallicRoughness": { "baseColorTexture": white, "metallicRoughnessTexture": black, "metallicFactor": 0 },
            "normalTexture": flat, "emissiveTexture": glow, "emissiveFactor": [0.2, 0.2, 0.2],
            "occlusionTexture": plain_texture(&mut file, 2, [color[0]; 3]),
        })
    });
    file.sun(0.0);
    let lit = |file: &Gltf| {
        let mut studio = Studio::front(file, Mode::Lit);
        studio.set_sky(image::Rgb32FImage::from_pixel(2, 1, [0.4; 3].into()));
        studio.shot()
    };
    // Alone, a material's occlusion image is in another layer than among the others'.
    let alone = materials.clone().map(|material| {
        let mut file = file.clone();
        file.tiles([material]);
        lit(&file).at(tile_x(0), 0.0)
    });
    assert!(alone[0][0] > alone[1][0] + 40 && alone[1][1] > alone[2][1] + 20, "{alone:?}");
    file.tiles(materials);
    lit(&file).assert_tiles(&alone);
}

#[test]
fn every_route_to_multi_draw_gives_the_same_picture() {
    let file = textured_squares((0..120).map(|_| 2));
    let only = |features| Device::open(&Device::instance(), None, Abilities::Only(Box::default(), features)).unwrap();
    let shots = [DEVICE.clone(), only(Features::INDIRECT_FIRST_INSTANCE), only(Features::empty())]
        .map(|device| Studio::on(&device, file.import()).facing(Mode::BaseColor).shot());
    assert_eq!(shots.each_ref().map(base_calls), [1, 1, 120]);
    assert_eq!(shots.each_ref().map(|shot| (shot.colors(), shot.differences(&shots[0]))), [(9, 0); 3]);
}

/// Of two surfaces at the very same depth, the one that is sent last shows.
#[test]
fn opaque_draws_are_sent_nearest_first_unless_a_switch_keeps_the_lists_order() {
    let mut file = Gltf::default();
    file.square(unlit(Vec3::X), json!({ "scale": [8, 2, 1] }));
    file.square(unlit(Vec3::Y), json!({}));
    let mut studio = Studio::front(&file, Mode::BaseColor);
    studio.aim(dvec3(0.0, 0.0, 10.0), dvec3(0.0, 0.0, 0.0), Lens::Orthographic { half_height: 1.0 });
    // The large square counts as the farther.
    assert_eq!(studio.shot().at(0.0, 0.0), [255, 0, 0]);
    assert_eq!(studio.shot_under(&[("multi-draw", "off")]).at(0.0, 0.0), [0, 255, 0]);
}
