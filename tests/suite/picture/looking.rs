//! Modes, outlines and picking, none of which changes a count.

use drawscope::config::{Mode, Msaa};
use glam::Vec3;
use serde_json::json;
use strum::VariantArray;

use super::{Shot, Studio, front_pixel, matt, tile_x};
use crate::gltf::Gltf;

/// Three tiles in one draw, a pane in front of the third, and a cut-away one in front of the first.
fn wall() -> Gltf {
    let mut file = Gltf::default();
    file.tiles([matt(Vec3::X)]);
    for tile in [1, 2] {
        file.root(json!({ "mesh": 0, "translation": [tile_x(tile), 0, 0] }));
    }
    for (tile, mode) in [(2, "BLEND"), (0, "MASK")] {
        let material = json!({ "alphaMode": mode, "pbrMetallicRoughness": { "baseColorFactor": [0, 0, 1, 0.4] } });
        file.square(material, json!({ "translation": [tile_x(tile), 0, 1] }));
    }
    file
}

#[test]
fn looking_changes_no_count() {
    let mut studio = Studio::front(&wall(), Mode::Lit);
    studio.stage.look.msaa = Msaa::Four;
    let counts = |shot: &Shot| {
        let calls = drawscope::draw::Pass::ALL.map(|pass| shot.frame.submitted[0][pass].api_calls);
        (shot.frame.views[0].counters(), calls)
    };
    let (plain, selected) = (studio.shot(), studio.object(1));
    for &mode in Mode::VARIANTS {
        let shot = studio.shot_with(|request| request.look.mode = mode);
        assert_eq!(shot.frame.views[0].counters(), counts(&plain).0, "{mode}");
        assert_eq!(shot.differences(&plain) == 0, mode == Mode::Lit, "{mode}");
        assert_ne!(shot.at(tile_x(1) - 0.2, 0.2), shot.at(tile_x(5), 0.0), "{mode}");
    }
    let looked_at = studio.shot_with(|request| (request.outline, request.pick) = ([selected].into(), Some([8, 16])));
    assert_eq!(counts(&looked_at), counts(&plain));
    let is_changed = |tile, y| looked_at.at(tile_x(tile), y) != plain.at(tile_x(tile), y);
    assert_eq!([0, 1, 2].map(|tile| is_changed(tile, 0.53)), [false, true, false]);
}

#[test]
fn a_pick_finds_the_nearest_thing_that_is_drawn() {
    let mut file = wall();
    let dot = json!({ "attributes": { "POSITION": file.accessor(&[[tile_x(4) + 0.1, 0.03, 0.0]]) }, "mode": 0 });
    let (dot, instanced) = (file.show(dot, None), file.instances(0, &[[tile_x(5), 0.0, 0.0], [tile_x(6), 0.0, 0.0]]));
    let mut studio = Studio::front(&file, Mode::BaseColor);
    for (tile, node) in [(0, Some(0)), (1, Some(1)), (2, Some(3)), (3, None), (4, Some(dot)), (6, Some(instanced))] {
        let picked = studio.shot_with(|request| request.pick = Some(front_pixel(tile_x(tile), 0.0))).picture.picked;
        assert_eq!(picked, node.map(|node| studio.object(node)), "tile {tile}");
    }
    // In the second of two views.
    studio.stage.views.push(studio.stage.views[0].clone());
    studio.stage.size.width *= 2;
    let picked = studio.shot_with(|request| request.pick = Some([128 + 24, 16])).picture.picked;
    assert_eq!(picked, Some(studio.object(1)));
}
