//! The `drawscope_…` keys.

use drawscope::config::{Overrides, Path};
use image::{ImageBuffer, ImageFormat, Luma};
use serde_json::{Value, json};

use super::{limits::assert_over, *};
use crate::gltf::encode;

/// A cube named Thing, and a 16-bit image named Hills of 2×2 pixels.
fn with_extras(extras: Value) -> Gltf {
    let mut file = textured_cube();
    let hills = ImageBuffer::<Luma<u16>, _>::from_raw(2, 2, vec![0, 4, 65535, 65535]).unwrap();
    let image = file.image(&encode(hills, ImageFormat::Png));
    file.json["images"][image]["name"] = json!("Hills");
    file.json["nodes"][0] = json!({ "name": "Thing", "mesh": 0, "extras": extras });
    file
}

#[test]
fn overrides_as_blender_writes_them() {
    let extras = json!({
        "drawscope_path": "per-view", "drawscope_cast_shadow": 0.0, "drawscope_volumetric_shadow": 1, "drawscope_cull_distance": 50,
    });
    let node = details(&open(&with_extras(extras)), 0);
    let expected =
        Overrides { path: Path::PerView, cast_shadow: false, volumetric_shadow: true, cull_distance: Some(50.0) };
    assert_eq!((node.overrides, node.has_extras), (expected, false));
    assert!(details(&open(&with_extras(json!({ "drawscope_cast_shadow": false, "door": 1 }))), 0).has_extras);
    assert!(open(&with_extras(json!({}))).nodes[NodeIndex(0)].details.is_none());
}

#[test]
fn an_emitter() {
    let extras = json!({
        "drawscope_emitter": "meshes", "drawscope_emitter_count": 24.0, "drawscope_emitter_lifetime": 3,
        "drawscope_emitter_speed": 4, "drawscope_emitter_spread": 90, "drawscope_emitter_gravity": -5,
        "drawscope_emitter_radius": 6, "drawscope_emitter_size": 7, "drawscope_emitter_end_size": 0, "drawscope_emitter_seed": 8,
    });
    let Some(Repeat::Emitter(emitter)) = details(&open(&with_extras(extras)), 0).repeat else { panic!("no emitter") };
    let expected = Emitter {
        kind: EmitterKind::Meshes,
        count: 24,
        lifetime_seconds: 3.0,
        metres_per_second: 4.0,
        spread_radians: std::f32::consts::FRAC_PI_2,
        gravity: -5.0,
        radius: 6.0,
        size: [7.0, 0.0],
        seed: 8,
    };
    assert_eq!(emitter, expected);
}

#[test]
fn a_landscape_keeps_sixteen_bits() {
    for map in [json!(1), json!(1.0), json!("Hills")] {
        let extras = json!({
            "drawscope_landscape": map, "drawscope_landscape_size": 40, "drawscope_landscape_height": 65535,
            "drawscope_landscape_sections": 1, "drawscope_landscape_quads": 4, "drawscope_landscape_subsections": true,
        });
        let Some(Repeat::Landscape(land)) = details(&open(&with_extras(extras)), 0).repeat else {
            panic!("no landscape")
        };
        assert_eq!((land.side_metres, land.sections, land.quads, land.subsections), (40.0, 1, 4, true));
        assert_eq!(land.heights[..5], [0.0, 1.0, 2.0, 3.0, 4.0]);
        assert_eq!((land.heights[10], land.heights[24]), (32767.5, 65535.0));
    }
}

#[test]
fn a_wrong_value_names_the_node_and_what_is_allowed() {
    for (key, value, allowed) in [
        ("drawscope_path", json!("fast"), r#""per-view" or "dynamic", not "fast""#),
        ("drawscope_cast_shadow", json!(2), "true, false, 1 or 0"),
        ("drawscope_cull_distance", json!(-1), "above 0"),
        ("drawscope_emitter", json!("fire"), r#""sprites" or "meshes""#),
        ("drawscope_emitter_count", json!(5), "needs a valid drawscope_emitter"),
        ("drawscope_landscape", json!("Dales"), "the index or the name"),
        ("drawscope_landscape", json!(2), "the index or the name"),
        ("drawscope_shadow", json!(true), "drawscope_path, drawscope_cast_shadow"),
    ] {
        let asset = open_warning(&with_extras(json!({ key: value })), &[allowed]);
        assert!(asset.warnings[0].starts_with(r#"node 0 "Thing": "#) && asset.warnings[0].contains(key));
        assert!(asset.nodes[NodeIndex(0)].details.is_none() && asset.nodes[NodeIndex(0)].mesh.is_some());
    }
    let file = with_extras(json!({ "drawscope_landscape": 1, "drawscope_landscape_quads": 63 }));
    let repeat = details(&open_warning(&file, &["4, 8, 16, 32, 64 or 128"]), 0).repeat;
    assert!(matches!(repeat, Some(Repeat::Landscape(land)) if land.quads == 32));

    let mut file = with_extras(json!({ "drawscope_emitter": "sprites" }));
    file.json["nodes"][0]["mesh"].take();
    open_warning(&file, &["needs a mesh"]);
}

#[test]
fn absurd_counts_are_refused_alone_and_in_sum() {
    let emitter = |count: f64| json!({ "drawscope_emitter": "sprites", "drawscope_emitter_count": count });
    let landscape = |sections: f64, quads: u32| json!({ "drawscope_landscape": 1, "drawscope_landscape_sections": sections, "drawscope_landscape_quads": quads });
    for (extras, nodes, limit) in [
        (emitter(1e12), 1, Limit::Particles),
        (emitter(1e6), 3, Limit::Particles),
        (landscape(1e12, 128), 1, Limit::LandscapeSections),
        (landscape(100.0, 4), 2, Limit::LandscapeSections),
        (landscape(64.0, 128), 1, Limit::LandscapeQuads),
    ] {
        let mut file = with_extras(extras);
        (1..nodes).for_each(|_| _ = file.root(file.json["nodes"][0].clone()));
        assert_over(limit, 1 << 20, || file.try_import());
    }
}
