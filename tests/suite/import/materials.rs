//! Factors, texture slots, samplers and variants.

use std::sync::Arc;

use glam::Vec2;
use serde_json::{Value, json};
use strum::VariantArray;

use super::*;

fn with_material(material: Value) -> Gltf {
    let mut file = textured_cube();
    file.json["materials"][0] = material;
    file
}

fn imported(material: Value) -> Arc<Material> {
    open(&with_material(material)).materials[MaterialIndex(0)].clone()
}

/// A material of texture 0 whose factors count up in the order of `Factor`.
pub fn with_every_extension() -> Value {
    let map = json!({ "index": 0 });
    json!({
        "alphaMode": "MASK", "alphaCutoff": 10, "doubleSided": true, "emissiveFactor": [6, 6, 6], "emissiveTexture": map,
        "normalTexture": { "index": 0, "scale": 4 }, "occlusionTexture": { "index": 0, "strength": 5 },
        "pbrMetallicRoughness": {
            "baseColorFactor": [1, 1, 1, 1], "metallicFactor": 2, "roughnessFactor": 3,
            "baseColorTexture": map, "metallicRoughnessTexture": map,
        },
        "extensions": {
            "KHR_materials_emissive_strength": { "emissiveStrength": 7 },
            "KHR_materials_specular": {
                "specularColorFactor": [8, 8, 8], "specularFactor": 9, "specularTexture": map, "specularColorTexture": map,
            },
            "KHR_materials_ior": { "ior": 11 },
            "KHR_materials_transmission": { "transmissionFactor": 13, "transmissionTexture": map },
            "KHR_materials_sheen": {
                "sheenColorFactor": [14, 14, 14], "sheenRoughnessFactor": 15,
                "sheenColorTexture": map, "sheenRoughnessTexture": map,
            },
            "KHR_materials_volume": {
                "attenuationColor": [16, 16, 16], "attenuationDistance": 17, "thicknessFactor": 18, "thicknessTexture": map,
            },
            "KHR_materials_clearcoat": {
                "clearcoatFactor": 19, "clearcoatRoughnessFactor": 20, "clearcoatNormalTexture": { "index": 0, "scale": 21 },
                "clearcoatTexture": map, "clearcoatRoughnessTexture": map,
            },
            "KHR_materials_iridescence": {
                "iridescenceFactor": 22, "iridescenceIor": 23, "iridescenceThicknessMinimum": 24,
                "iridescenceThicknessMaximum": 25, "iridescenceTexture": map, "iridescenceThicknessTexture": map,
            },
            "KHR_materials_anisotropy": { "anisotropyStrength": 26, "anisotropyRotation": 27, "anisotropyTexture": map },
        },
    })
}

#[test]
fn every_factor_and_slot_is_read() {
    let material = imported(with_every_extension());
    for &factor in Factor::VARIANTS.iter().filter(|&&factor| factor != Factor::Glossiness) {
        assert!(material.factors[factor].iter().all(|&value| value == factor as u8 as f32 + 1.0), "{factor:?}");
    }
    let slots = Slot::VARIANTS.iter().copied().filter(|&slot| slot != Slot::SpecularGlossiness);
    assert!(material.textures.iter().map(|texture| texture.slot).eq(slots));
    assert_eq!((material.alpha_mode, material.double_sided), (AlphaMode::Mask, true));
    // One image serves as both colour and data.
    assert!(material.textures.iter().all(|texture| Arc::ptr_eq(&texture.image, &material.textures[0].image)));
}

#[test]
fn other_shading_models_take_only_their_own_values() {
    let mut json = with_every_extension();
    json["extensions"]["KHR_materials_pbrSpecularGlossiness"] = json!({
        "diffuseFactor": [0.5, 0, 0, 1], "specularFactor": [0, 0.25, 0], "glossinessFactor": 0.75,
        "specularGlossinessTexture": { "index": 0 },
    });
    let material = imported(json.clone());
    let slots = |material: &Material| material.textures.iter().map(|texture| texture.slot).collect::<Vec<_>>();
    assert_eq!(material.model, ShadingModel::SpecularGlossiness);
    assert_eq!(slots(&material), [Slot::Normal, Slot::SpecularGlossiness, Slot::Emissive, Slot::Occlusion]);
    let factors =
        [Factor::BaseColor, Factor::SpecularColor, Factor::Glossiness].map(|factor| &material.factors[factor]);
    assert_eq!(factors.concat(), [0.5, 0.0, 0.0, 1.0, 0.0, 0.25, 0.0, 0.75]);

    json["extensions"]["KHR_materials_unlit"] = json!({});
    let material = imported(json);
    assert_eq!((material.model, slots(&material)), (ShadingModel::Unlit, vec![Slot::BaseColor]));
    assert!(material.factors.is_default(Factor::Transmission) && material.factors.is_default(Factor::Emissive));
}

#[test]
fn materials_that_look_equal_are_equal_to_the_bit() {
    let bits = |json| imported(json).factors.as_slice().iter().map(|factor| factor.to_bits()).collect::<Vec<_>>();
    assert_eq!(bits(json!({ "alphaCutoff": 0.9, "emissiveFactor": [-0.0, 0, 0] })), bits(json!({})));
}

#[test]
fn each_slot_has_its_own_uv_set_transform_and_sampler() {
    let transform =
        json!({ "KHR_texture_transform": { "offset": [1, 2], "rotation": 3, "scale": [4, 5], "texCoord": 1 } });
    let mut file = with_material(json!({
        "emissiveTexture": { "index": 0, "extensions": transform }, "occlusionTexture": { "index": 1 },
    }));
    file.add("samplers", json!({ "wrapS": 33071, "wrapT": 33648, "magFilter": 9728, "minFilter": 9985 }));
    file.add("textures", json!({ "source": 0, "sampler": 0 }));
    let asset = open(&file);
    let [emissive, occlusion] = &asset.materials[MaterialIndex(0)].textures[..] else { panic!("not two textures") };
    let expected = UvTransform { offset: Vec2::new(1.0, 2.0), rotation_radians: 3.0, scale: Vec2::new(4.0, 5.0) };
    assert_eq!((emissive.uv_set, emissive.transform, emissive.sampler), (1, expected, Sampler::default()));
    let wrap = [Wrap::Clamp, Wrap::Mirror];
    let expected = Sampler { wrap, magnify: Filter::Nearest, minify: Filter::Linear, mipmaps: Mipmaps::Nearest };
    assert_eq!((occlusion.uv_set, occlusion.transform, occlusion.sampler), (0, UvTransform::default(), expected));
}

#[test]
fn any_two_uv_sets_can_be_used() {
    let mut file =
        with_material(json!({ "emissiveTexture": { "index": 0 }, "occlusionTexture": { "index": 0, "texCoord": 3 } }));
    file.json["meshes"][0]["primitives"][0]["attributes"]["TEXCOORD_3"] = json!(file.accessor(&[[7.0_f32; 2]; 24]));
    let asset = open(&file);
    assert_eq!(asset.materials[MaterialIndex(0)].texture(Slot::Occlusion).unwrap().uv_set, 1);
    assert_eq!(first_geometry(&asset).vertices.uvs[1], [Vec2::splat(7.0); 24]);
    file.json["materials"][0]["normalTexture"] = json!({ "index": 0, "texCoord": 1 });
    open_warning(&file, &["more than two UV sets; its occlusion texture"]);
}

#[test]
fn variants_bring_their_images_and_tangents() {
    let mut file = textured_cube();
    let bumpy = file.material(json!({ "normalTexture": { "index": 0 } }));
    file.json["extensions"]["KHR_materials_variants"] =
        json!({ "variants": [{ "name": "Smooth" }, { "name": "Bumpy" }] });
    file.json["meshes"][0]["primitives"][0]["extensions"]["KHR_materials_variants"] =
        json!({ "mappings": [{ "material": bumpy, "variants": [1] }] });
    let asset = open(&file);
    assert_eq!(asset.variants, ["Smooth", "Bumpy"]);
    let variants = &asset.meshes[MeshIndex(0)].primitives[0].variants;
    assert!(matches!(variants[..], [PrimitiveVariant { index: 1, material: MaterialIndex(1), geometry: None }]));
    assert_eq!(
        (asset.materials[MaterialIndex(1)].textures.len(), first_geometry(&asset).vertices.tangents.len()),
        (1, 24)
    );
}

#[test]
fn wrong_values_fall_back_by_name() {
    let material =
        json!({ "name": "Oak", "alphaMode": "SOLID", "emissiveFactor": "red", "normalTexture": { "index": -1 } });
    let warnings = [r#"material 0 "Oak": its alphaMode"#, "its emissiveFactor", "its normalTexture names a texture"];
    let asset = open_warning(&with_material(material), &warnings);
    assert_eq!(*asset.materials[MaterialIndex(0)], Material { name: "Oak".into(), ..Material::default() });
}
