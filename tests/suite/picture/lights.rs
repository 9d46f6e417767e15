//! Punctual lights, shadows, the sky light, fog and exposure.

use std::f32::consts::{FRAC_PI_4, PI};

use drawscope::{
    app::Stage,
    config::{Lens, Mode, Size},
    report::FrameCounter,
    world::{Edit, Sky},
};
use glam::{Quat, Vec3, vec3};
use serde_json::json;

use super::{
    BLACK, Studio, assert_near, gap, matt,
    spec::{Surface, cone, falloff, shown},
    tile_x, unlit,
};
use crate::gltf::{Gltf, encode};

const GREY: Vec3 = Vec3::splat(0.6);

struct Lamp {
    position: Vec3,
    color: Vec3,
    /// Shines along -Z.
    is_spot: bool,
}

#[test]
fn a_thousand_lamps_add_up_at_every_pixel() {
    let (candela, range, inner, outer) = (0.2, 1.5, 0.3, 0.9);
    let (mut file, mut random) = (Gltf::default(), fastrand::Rng::with_seed(1));
    let mut vector = || vec3(random.f32(), random.f32(), random.f32());
    let lamps = Vec::from_iter((0..1000).map(|i| Lamp {
        position: vector() * vec3(30.0, 30.0, 0.5) + vec3(-15.0, -15.0, 0.5),
        color: vector(),
        is_spot: i % 3 == 0,
    }));
    for lamp in &lamps {
        let mut light = json!({ "type": "point", "color": lamp.color, "intensity": candela, "range": range });
        if lamp.is_spot {
            (light["type"], light["spot"]) =
                (json!("spot"), json!({ "innerConeAngle": inner, "outerConeAngle": outer }));
        }
        let light = file.light(light);
        file.root(json!({ "translation": lamp.position, "extensions": light }));
    }
    file.square(matt(GREY), json!({ "scale": [40, 40, 1] }));
    file.sun(0.0);

    let (mut studio, side) = (Studio::front(&file, Mode::Lit), 48);
    let (eye, target) = (vec3(-9.0, -2.0, 6.0), vec3(-3.0, 0.0, 0.0));
    studio.aim(eye.as_dvec3(), target.as_dvec3(), Lens::default());
    studio.stage.size = Size { width: side, height: side };
    let shot = studio.shot();
    let camera = shot.frame.views[0].view.camera;
    for (x, y, _) in shot.pixels.enumerate_pixels() {
        let [right, down] = [x, y].map(|i| ((i as f32 + 0.5) / side as f32 * 2.0 - 1.0) * (FRAC_PI_4 / 2.0).tan());
        let ray = (camera.rotation.as_quat() * vec3(right, -down, -1.0)).normalize();
        let point = eye - ray * eye.z / ray.z;
        let light = |lamp: &Lamp| {
            let (toward, distance) = (lamp.position - point).normalize_and_length();
            let aimed = if lamp.is_spot { cone(toward.z, inner, outer) } else { 1.0 };
            Surface::matt(GREY).reflected(toward, -ray) * lamp.color * candela * falloff(distance, range) * aimed
        };
        assert_near(shot.pixel([x, y]), shown(lamps.iter().map(light).sum()));
    }
    assert!(shot.colors() > 1000);
}

#[test]
fn a_lamp_without_a_range_and_a_second_sun_shine_too() {
    let mut file = Gltf::default();
    file.square(matt(GREY), json!({ "scale": [8, 2, 1] }));
    file.sun(1.0);
    let red = file.light(json!({ "type": "directional", "color": [1, 0, 0], "intensity": 0.5 }));
    file.root(json!({ "rotation": Quat::from_rotation_y(1.0), "extensions": red }));
    let (position, bulb) = (vec3(-3.0, 0.0, 1.5), file.light(json!({ "type": "point", "intensity": 3 })));
    file.root(json!({ "translation": position, "extensions": bulb }));
    let wall = Surface::matt(GREY);
    let suns = wall.head_on() + wall.reflected(Quat::from_rotation_y(1.0) * Vec3::Z, Vec3::Z) * Vec3::X * 0.5;
    let expected = (0..8).map(|tile| {
        let (toward, distance) = (position - vec3(tile_x(tile) + 1.0 / 32.0, -1.0 / 32.0, 0.0)).normalize_and_length();
        shown(suns + wall.reflected(toward, Vec3::Z) * 3.0 / (distance * distance))
    });
    Studio::front(&file, Mode::Lit).shot().assert_tiles(&Vec::from_iter(expected));
}

#[test]
fn a_volumetric_shadow_is_partial() {
    let mut file = Gltf::default();
    let mut veil = matt(GREY);
    (veil["alphaMode"], veil["pbrMetallicRoughness"]["baseColorFactor"][3]) = (json!("BLEND"), json!(0.5));
    let casters = [
        (matt(GREY), json!({})),
        (matt(GREY), json!({ "drawscope_cast_shadow": false })),
        (veil.clone(), json!({})),
        (veil, json!({ "drawscope_volumetric_shadow": true })),
    ];
    for (tile, (material, extras)) in casters.into_iter().enumerate() {
        file.square(material, json!({ "translation": [tile_x(tile), 0.5, 1], "extras": extras }));
    }
    file.square(matt(GREY), json!({ "scale": [8, 2, 1] }));
    let (sun, tilt) = (file.sun(3.0), Quat::from_rotation_x(-FRAC_PI_4));
    file.json["nodes"][sun]["rotation"] = json!(tilt);

    let shot = Studio::front(&file, Mode::Lit).shot();
    let (sunlit, below) =
        (Surface::matt(GREY).reflected(tilt * Vec3::Z, Vec3::Z) * 3.0, |tile| shot.at(tile_x(tile), -0.5));
    assert_eq!(below(0), BLACK);
    assert_near(below(1), shown(sunlit));
    assert_near(below(2), shown(sunlit));
    // The filter takes in nine texels of a chequer: four or five of them are covered.
    assert!(gap(below(3), shown(sunlit / 2.0)) <= 8, "{:?}", below(3));
}

#[test]
fn white_surfaces_vanish_in_an_even_sky() {
    let mut file = Gltf::default();
    let white = |metallic: u8, roughness: f32| json!({ "pbrMetallicRoughness": { "metallicFactor": metallic, "roughnessFactor": roughness } });
    file.tiles([white(0, 0.0), white(0, 1.0), white(1, 0.0), white(1, 0.5), white(1, 1.0)]);
    file.sun(0.0);
    let mut studio = Studio::front(&file, Mode::Lit);
    studio.set_sky(image::Rgb32FImage::from_pixel(2, 1, [0.5; 3].into()));
    studio.stage.look.background = None;
    studio.shot().assert_tiles(&[shown(Vec3::splat(0.5)); 6]);
}

#[test]
fn a_mirror_shows_the_sky_that_a_camera_would_see() {
    // The panorama has -Z in its middle and +X to the right of that; its lower half is dark.
    let quarters = [vec3(0.6, 0.1, 0.1), vec3(0.1, 0.6, 0.1), vec3(0.1, 0.1, 0.6), vec3(0.6, 0.6, 0.1)];
    let texel = |x: u32, y: u32| (quarters[x as usize / 32] * if y < 32 { 1.0 } else { 0.3 }).to_array().into();
    let directions = [vec3(-1.0, 1.0, 1.0), vec3(-1.0, 1.0, -1.0), vec3(1.0, 1.0, -1.0), vec3(1.0, -1.0, 1.0)];
    let expected = [quarters[0], quarters[1], quarters[2], quarters[3] * 0.3].map(shown);
    let mut file = Gltf::default();
    for (tile, direction) in directions.into_iter().enumerate() {
        let rotation = Quat::from_rotation_arc(Vec3::Z, (direction.normalize() + Vec3::Z).normalize());
        let mirror = json!({ "pbrMetallicRoughness": { "roughnessFactor": 0 } });
        file.square(mirror, json!({ "translation": [tile_x(tile), 0, 0], "rotation": rotation }));
    }
    file.sun(0.0);
    let mut studio = Studio::front(&file, Mode::Lit);
    studio.set_sky(image::Rgb32FImage::from_fn(128, 64, texel));
    studio.stage.look.background = None;
    studio.shot().assert_tiles(&expected);
    for (direction, expected) in directions.into_iter().zip(expected) {
        studio.aim(direction.as_dvec3() * 9.0, direction.as_dvec3() * 10.0, Lens::default());
        assert_near(studio.shot().at(0.0, 0.0), expected);
    }
}

#[test]
fn fog_halves_at_its_distance_and_a_stop_doubles() {
    let (mut file, color, sky) = (Gltf::default(), vec3(0.4, 0.2, 0.1), vec3(0.1, 0.2, 0.3));
    file.square(unlit(color), json!({}));
    let mut studio = Studio::front(&file, Mode::Lit);
    studio.set_sky(image::Rgb32FImage::from_pixel(2, 1, sky.to_array().into()));
    (studio.stage.look.fog_metres, studio.stage.look.exposure_stops) = (Some(10.0), 1.0);
    assert_near(studio.shot().at(0.0, 0.0), shown(color.midpoint(sky) * 2.0));
}

#[test]
fn the_sun_of_a_panorama_casts_the_shadows() {
    // All of its light is in one pixel, above +Z, so a mean radiance of 0.5 makes 2π lux.
    let (mut pixels, folder) = (image::Rgb32FImage::new(512, 256), tempfile::tempdir().unwrap());
    pixels[(0, 64)] = [1e9; 3].into();
    let path = folder.path().join("sun.hdr");
    std::fs::write(&path, encode(pixels, image::ImageFormat::Hdr)).unwrap();
    let (mut file, dark) = (Gltf::default(), Vec3::splat(0.3));
    file.square(matt(dark), json!({ "translation": [0, 0.5, 1] }));
    file.square(matt(dark), json!({ "scale": [8, 2, 1] }));
    let mut studio = Studio::front(&file, Mode::Lit);
    studio.stage.world.edit(Edit::Sky(Sky::load(&path).unwrap()));
    let shot = studio.shot();
    let sunlit = Surface::matt(dark).reflected(vec3(0.0, 1.0, 1.0).normalize(), Vec3::Z) * 2.0 * PI;
    assert_near(shot.at(2.0, -0.5), shown(sunlit));
    assert_near(shot.at(0.0, -0.5), BLACK);
}

#[test]
fn lights_in_any_unit_come_out_alike() {
    let powers = |lux: f32, candela: f32| {
        let mut file = Gltf::cubes(4);
        let bulb = file.light(json!({ "type": "point", "intensity": candela }));
        file.root(json!({ "translation": [3, 3, 0], "extensions": bulb }));
        file.sun(lux);
        let (mut stage, mut counter) = (Stage::of([file.import().into()]), FrameCounter::default());
        counter.run(stage.input_at(0.0));
        let lights = &counter.scene.lights;
        ([lights.sun.power.x, lights.others[0].power.x].map(|power| power.round()), stage.world.warnings().len())
    };
    assert_eq!(powers(3.0, 20.0), ([3.0, 20.0], 0));
    for unit in [683.0, 0.001] {
        assert_eq!(powers(3.0 * unit, 20.0 * unit), ([3.0, 20.0], 2));
    }
    let (blinding, warnings) = powers(3.0, 1e6);
    assert!((10.0..60.0).contains(&blinding[1]) && warnings == 1, "{blinding:?}");
}
