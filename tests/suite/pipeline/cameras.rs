//! Where the cameras stand.

use drawscope::{
    app::Arrangement,
    config::{Camera, Placing},
};

use super::*;

fn arranged(file: &Gltf, arrangement: Arrangement) -> Vec<(String, Camera)> {
    let mut stage = Stage::of([Arc::new(file.import())]);
    stage.arrange(&arrangement).unwrap();
    stage.placed_views().into_iter().map(|view| (view.name, view.camera)).collect()
}

fn placed(file: &Gltf, placing: Placing, views: usize) -> Vec<(String, Camera)> {
    arranged(file, Arrangement { views: Some(views), placing: Some(placing), ..Arrangement::default() })
}

#[test]
fn orbits_are_spread_from_45_degrees_and_25_degrees_up() {
    for (index, (name, camera)) in placed(&one_cube(json!({}), json!({})), Placing::Orbit, 4).into_iter().enumerate() {
        let (eye, distance) = (camera.position, 0.75f64.sqrt() / 22.5f64.to_radians().sin());
        let azimuth = eye.x.atan2(eye.z).to_degrees().rem_euclid(360.0);
        let found = DVec3::new(azimuth, (eye.y / eye.length()).asin().to_degrees(), eye.length());
        assert!(found.abs_diff_eq(DVec3::new(45.0 + 90.0 * index as f64, 25.0, distance), 1e-5), "{name}: {found}");
        assert!(camera.forward().abs_diff_eq(-eye.normalize(), 1e-9));
        assert_eq!(camera.lens, Lens::Perspective { fov_y_radians: 45f32.to_radians() });
    }
}

#[test]
fn an_orbit_sees_the_whole_scene_in_any_viewport() {
    for (views, size) in [(1, "1920x1080"), (2, "1920x1080"), (8, "300x2000"), (3, "1x1")] {
        let mut rig = Rig::new(&cubes(300));
        rig.stage.size = size.parse().unwrap();
        rig.stage.views = rig.stage.world.place_views(Placing::Orbit, views, rig.stage.size);
        assert_eq!(visible(&rig.frame()), vec![300; views], "{size}");
    }
}

#[test]
fn the_files_cameras_come_in_node_order_and_then_orbits() {
    let mut file = cubes(1);
    file.add("cameras", json!({ "name": "Map", "type": "orthographic", "orthographic": { "xmag": 9, "ymag": 2, "znear": 0, "zfar": 50 } }));
    file.add("cameras", json!({ "type": "perspective", "perspective": { "yfov": 1, "znear": 0.5 } }));
    let child = file.node(json!({ "name": "Hero", "camera": 1, "translation": [0, 0, 1] }));
    file.root(json!({ "camera": 0 }));
    // A quarter turn about Y; the scale moves the camera, and does not change what it sees.
    file.root(json!({ "children": [child], "rotation": [0, 0.5f64.sqrt(), 0, 0.5f64.sqrt()], "scale": [3, 3, 3] }));
    let views = placed(&file, Placing::File, 3);
    assert_eq!(Vec::from_iter(views.iter().map(|(name, _)| name)), ["Hero", "Map", "Orbit 3"]);
    let (hero, map) = (views[0].1, views[1].1);
    assert!(hero.position.abs_diff_eq(DVec3::X * 3.0, 1e-5) && hero.forward().abs_diff_eq(DVec3::NEG_X, 1e-5));
    assert_eq!((hero.near, hero.far), (0.5, f64::INFINITY));
    assert_eq!((map.lens, map.far), (Lens::Orthographic { half_height: 2.0 }, 50.0));
}

#[test]
fn players_stand_on_the_ground_and_can_see_their_feet() {
    for side in [100, 20_000] {
        let mut file = cubes(0);
        file.root(json!({ "mesh": 0, "scale": [side, 2, side], "translation": [0, 4, 0] }));
        let players = placed(&file, Placing::Players, 4);
        for (name, camera) in &players {
            assert!((camera.position.y - 6.7).abs() < 1e-6 && camera.forward().y.abs() < 1e-9, "{name}: {camera:?}");
            assert!(camera.near <= 0.1, "{name} clips at {} m", camera.near);
        }
        let quadrants = players.iter().map(|(_, camera)| (camera.position.x > 0.0, camera.position.z > 0.0));
        assert_eq!(Vec::from_iter(quadrants), [(true, true), (true, false), (false, false), (false, true)]);
    }
}

#[test]
fn players_stand_beside_a_lone_model_and_not_on_it() {
    let mut file = cubes(0);
    file.root(json!({ "mesh": 0, "scale": [10, 10, 10] }));
    let hidden = json!({ "KHR_node_visibility": { "visible": false } });
    file.root(json!({ "mesh": 0, "translation": [0, -90, 0], "extensions": hidden }));
    for (name, camera) in placed(&file, Placing::Players, 3) {
        let eye = camera.position;
        assert!((eye.y + 3.3).abs() < 1e-6 && eye.abs().max_element() > 5.0, "{name} is at {eye}");
    }
}

#[test]
fn eye_target_and_fov_set_the_first_view_alone() {
    let (eye, target) = (Some(DVec3::new(1.0, 9.0, 3.0)), Some(DVec3::new(1.0, 0.0, 3.0)));
    let views = arranged(
        &cubes(1),
        Arrangement { views: Some(2), eye, target, fov_y_degrees: Some(30.0), ..Default::default() },
    );
    let first = views[0].1;
    assert_eq!((Some(first.position), first.lens), (eye, Lens::Perspective { fov_y_radians: 30f32.to_radians() }));
    assert!(first.forward().abs_diff_eq(DVec3::NEG_Y, 1e-9));
    assert_eq!(views[1], placed(&cubes(1), Placing::Orbit, 2)[1]);
}

#[test]
fn an_empty_scene_has_cameras_too() {
    for placing in [Placing::Orbit, Placing::File, Placing::Players] {
        let views = placed(&Gltf::default(), placing, 8);
        assert_eq!(
            views.iter().filter(|(_, camera)| camera.position.is_finite() && camera.rotation.is_normalized()).count(),
            8
        );
    }
}

#[test]
fn a_frozen_view_culls_from_where_it_froze() {
    let mut rig = Rig::new(&cubes(100));
    rig.stage.frozen[0] = Some(rig.stage.placed_views()[0].camera);
    assert_eq!(visible(&rig.look(&[AWAY, AWAY]).frame()), [100, 0]);
}
