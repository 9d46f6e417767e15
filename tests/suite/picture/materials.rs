//! Materials, against values worked out from their specifications.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use drawscope::{
    config::{Mode, Rgb},
    world::LevelId,
};
use glam::{Quat, Vec3, vec3};
use serde_json::{Value, json};

use super::{
    BLACK, Studio, assert_near, matt,
    spec::{Surface, shown, srgb},
    tile_x, unlit,
};
use crate::gltf::Gltf;

const ORANGE: Vec3 = vec3(0.7, 0.4, 0.2);
const LUX: f32 = 2.0;

fn with(mut material: Value, extension: &str, values: Value) -> Value {
    material["extensions"][format!("KHR_materials_{extension}")] = values;
    material
}

fn glass(color: Vec3, transmission: f32) -> Value {
    let mut material = with(matt(color), "transmission", json!({ "transmissionFactor": transmission }));
    material["pbrMetallicRoughness"]["roughnessFactor"] = json!(0);
    material
}

fn under_sun(mut file: Gltf, materials: impl IntoIterator<Item = Value>, radiances: &[Vec3]) {
    file.tiles(materials);
    file.sun(LUX);
    Studio::front(&file, Mode::Lit).shot().assert_tiles(&Vec::from_iter(radiances.iter().copied().map(shown)));
}

#[test]
fn metals_and_non_metals_mix() {
    let material = |metallic: f32| json!({ "pbrMetallicRoughness": { "baseColorFactor": ORANGE.extend(1.0), "metallicFactor": metallic, "roughnessFactor": 0.7 } });
    let plastic = Surface { roughness: 0.7, ..Surface::matt(ORANGE) };
    let metal = Surface { diffuse: Vec3::ZERO, f0: ORANGE, ..plastic };
    let dense = Surface { f0: Vec3::splat((1.4f32 / 3.4).powi(2)), ..plastic };
    let [plastic, metal, dense] = [plastic, metal, dense].map(|surface| surface.head_on() * LUX);
    under_sun(
        Gltf::default(),
        [material(0.0), material(1.0), material(0.5), with(material(0.0), "ior", json!({ "ior": 2.4 }))],
        &[plastic, metal, plastic.midpoint(metal), dense],
    );
}

#[test]
fn each_variant_reads_the_uv_set_that_its_material_names() {
    let colors = [[255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 255, 0]];
    let mut file = Gltf::default();
    let texture = file.texture(4, &colors.map(|[r, g, b]| [r, g, b, 255]));
    let mut quad = file.quad();
    let mut mappings = Vec::new();
    for set in 0..4 {
        quad["attributes"][format!("TEXCOORD_{set}")] = json!(file.accessor(&[[(set as f32 + 0.5) / 4.0, 0.5]; 4]));
        let material = json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": texture, "texCoord": set } } });
        mappings.push(json!({ "material": file.material(material), "variants": [set] }));
    }
    quad["extensions"]["KHR_materials_variants"] = json!({ "mappings": mappings });
    file.json["extensions"]["KHR_materials_variants"] = json!({ "variants": [{}, {}, {}, {}] });
    let mesh = file.mesh(quad, Some(2));
    file.root(json!({ "mesh": mesh, "translation": [tile_x(0), 0, 0] }));
    let mut studio = Studio::front(&file, Mode::BaseColor);
    for variant in [None, Some(0), Some(1), Some(3), Some(2)] {
        studio.stage.world.set_variant(LevelId::PERSISTENT, variant);
        studio.shot().assert_tiles(&[colors[variant.unwrap_or(2) as usize]]);
    }
}

#[test]
fn specular_glossiness_replaces_its_fallback() {
    let mut file = Gltf::default();
    let (specular, texture) = (vec3(0.1, 0.2, 0.3), file.texture(1, &[[188, 188, 188, 128]]));
    let plain = json!({ "diffuseFactor": ORANGE.extend(1.0), "specularFactor": specular, "glossinessFactor": 0.4 });
    let mut mapped = plain.clone();
    mapped["specularGlossinessTexture"] = json!({ "index": texture });
    let radiance = |f0: Vec3, glossiness: f32| {
        Surface { diffuse: ORANGE * (1.0 - f0.max_element()), f0, roughness: 1.0 - glossiness }.head_on() * LUX
    };
    // The texture's colour is sRGB and its alpha is not, so both are a half.
    let expected = [radiance(specular, 0.4), radiance(specular / 2.0, 0.2)];
    under_sun(file, [plain, mapped].map(|values| with(matt(Vec3::Y), "pbrSpecularGlossiness", values)), &expected);
}

#[test]
fn emission_adds_to_light_and_unlit_ignores_it() {
    let mut glowing = matt(ORANGE);
    glowing["emissiveFactor"] = json!([0.0, 0.1, 0.3]);
    let strong = with(glowing.clone(), "emissive_strength", json!({ "emissiveStrength": 5 }));
    let (lit, glow) = (Surface::matt(ORANGE).head_on() * LUX, vec3(0.0, 0.1, 0.3));
    under_sun(Gltf::default(), [glowing, strong, unlit(ORANGE)], &[lit + glow, lit + glow * 5.0, ORANGE]);
}

#[test]
fn glass_tints_and_absorbs_what_is_behind_it() {
    let (mut file, behind, kept) = (Gltf::default(), vec3(0.6, 0.7, 0.8), vec3(0.9, 0.5, 0.3));
    let volume = json!({ "thicknessFactor": 0.5, "attenuationDistance": 0.25, "attenuationColor": kept });
    let (thick, mut metal) = (with(glass(Vec3::ONE, 1.0), "volume", volume), glass(Vec3::ONE, 1.0));
    metal["pbrMetallicRoughness"]["metallicFactor"] = json!(1);
    file.tiles([glass(Vec3::ONE, 1.0), glass(ORANGE, 1.0), glass(Vec3::ONE, 0.5), metal, thick.clone()]);
    // Thickness is in the mesh's space, and the attenuation distance in the world's.
    file.square(thick, json!({ "translation": [tile_x(5), 0, 0], "scale": [0.5, 0.5, 0.5] }));
    file.square(unlit(behind), json!({ "translation": [0, 0, -2], "scale": [8, 2, 1] }));
    file.sun(0.0);
    let through = behind * (1.0 - 0.04);
    let expected = [through, through * ORANGE, through / 2.0, Vec3::ZERO, through * kept * kept, through * kept];
    Studio::front(&file, Mode::Lit).shot().assert_tiles(&expected.map(shown));
}

#[test]
fn a_volume_bends_light_by_snells_law() {
    let mut file = Gltf::default();
    let slab = with(glass(Vec3::ONE, 1.0), "volume", json!({ "thicknessFactor": 0.5 }));
    file.square(slab, json!({ "rotation": Quat::from_rotation_y(FRAC_PI_4), "scale": [4, 4, 4] }));
    file.square(unlit(Vec3::splat(0.5)), json!({ "translation": [-2, 0, -4], "scale": [4, 2, 1] }));
    file.sun(0.0);
    let shot = Studio::front(&file, Mode::Lit).shot();
    // The edge that lies at X = 0 is seen through two metres of glass.
    let edge = 2.0 * (FRAC_PI_4 - (FRAC_PI_4.sin() / 1.5).asin()).sin();
    assert_near(shot.at(edge - 0.2, 0.0), shown(Vec3::splat(0.5 * (0.96 - 0.96 * (1.0 - FRAC_PI_4.cos()).powi(5)))));
    assert_near(shot.at(edge + 0.2, 0.0), BLACK);
}

#[test]
fn alpha_is_ignored_cuts_or_blends() {
    let mut file = Gltf::default();
    let material = |mode: &str, alpha: f32| json!({ "alphaMode": mode, "pbrMetallicRoughness": { "baseColorFactor": ORANGE.extend(alpha) } });
    file.tiles([material("OPAQUE", 0.1), material("MASK", 0.4), material("MASK", 0.5), material("BLEND", 0.25)]);
    file.square(matt(Vec3::Z), json!({ "translation": [0, 0, -1], "scale": [8, 2, 1] }));
    let expected = [ORANGE, Vec3::Z, ORANGE, Vec3::Z.lerp(ORANGE, 0.25)];
    Studio::front(&file, Mode::BaseColor).shot().assert_tiles(&expected.map(srgb));
}

#[test]
fn a_texture_transform_scales_turns_and_then_shifts() {
    let mut file = Gltf::default();
    let [red, green, blue, white] = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255; 4]];
    let texture = file.texture(2, &[red, green, blue, white]);
    file.json["textures"][texture]["sampler"] = json!(file.add("samplers", json!({ "magFilter": 9728 })));
    // Each with the texel that it puts at UV (0.3, 0.2).
    let cases = [
        (json!({}), red),
        (json!({ "offset": [0.5, 0] }), green),
        (json!({ "scale": [2, 3] }), white),
        (json!({ "rotation": FRAC_PI_2 }), blue),
        (json!({ "offset": [0.5, 0], "rotation": FRAC_PI_2, "scale": [2.5, 1] }), green),
    ];
    file.tiles(cases.iter().map(|(transform, _)| {
        let slot = json!({ "index": texture, "extensions": { "KHR_texture_transform": transform } });
        json!({ "pbrMetallicRoughness": { "baseColorTexture": slot } })
    }));
    let shot = Studio::front(&file, Mode::BaseColor).shot();
    for (tile, (transform, texel)) in cases.iter().enumerate() {
        assert_eq!(shot.at(tile_x(tile) - 0.2, 0.3), texel[..3], "{transform}");
    }
}

#[test]
fn a_transformed_texture_keeps_its_mipmap_at_the_edges_of_triangles() {
    let mut file = Gltf::default();
    let stripes = Vec::from_iter((0..32 * 32).map(|i| if i % 32 < 16 { [255; 4] } else { [0, 0, 0, 255] }));
    let transform = json!({ "KHR_texture_transform": { "offset": [7, 9] } });
    let slots = [json!({}), transform].map(|more| json!({ "index": 0, "extensions": more }));
    file.texture(32, &stripes);
    file.tiles(slots.map(|slot| json!({ "pbrMetallicRoughness": { "baseColorTexture": slot } })));
    let shot = Studio::front(&file, Mode::BaseColor).shot();
    assert_eq!([-0.25, 0.25].map(|x| shot.at(tile_x(0) + x, 0.0)), [[255; 3], BLACK]);
    for (x, y) in (0..16).flat_map(|x| (0..32).map(move |y| (x, y))) {
        assert_near(shot.pixel([x + 16, y]), shot.pixel([x, y]));
    }
}

#[test]
fn one_image_is_srgb_as_a_colour_and_linear_as_data() {
    let (mut file, texel) = (Gltf::default(), [200, 150, 100]);
    let slot = json!({ "index": file.texture(1, &[[texel[0], texel[1], texel[2], 255]]) });
    let (color, data) = (Rgb(texel).linear(), Rgb(texel).encoded());
    let plastic = Surface { roughness: data.y, ..Surface::matt(color) };
    let metal = Surface { diffuse: Vec3::ZERO, f0: color, ..plastic };
    let material = json!({ "pbrMetallicRoughness": { "baseColorTexture": slot, "metallicRoughnessTexture": slot } });
    under_sun(file, [material], &[plastic.head_on().lerp(metal.head_on(), data.z) * LUX]);
}

#[test]
fn a_pointer_animates_one_of_two_equal_materials() {
    let mut file = Gltf::default();
    file.tiles([matt(Vec3::X), matt(Vec3::X), matt(Vec3::X)]);
    let colors = [(0.0, [1.0, 0.0, 0.0, 1.0]), (2.0, [0.0, 0.0, 1.0, 1.0])];
    file.animate_pointer("/materials/0/pbrMetallicRoughness/baseColorFactor", &colors);
    // It starts from the default, at which a material would not pay for emission.
    file.animate_pointer("/materials/2/emissiveFactor", &[(0.0, [0.0; 3]), (2.0, [0.0, 0.8, 0.0])]);
    file.sun(LUX);
    let (mut studio, lit) = (Studio::front(&file, Mode::Lit), |color| Surface::matt(color).head_on() * LUX);
    for share in [0.0, 0.25, 0.75] {
        let expected = [lit(Vec3::X.lerp(Vec3::Z, share)), lit(Vec3::X), lit(Vec3::X) + Vec3::Y * 0.8 * share];
        studio.at(f64::from(share) * 2.0).shot().assert_tiles(&expected.map(shown));
    }
}
