//! Loading, hiding and unloading levels.

use drawscope::{scene::Holdings, world::LevelId};

use super::*;

#[test]
fn a_level_costs_its_own_size_and_gives_all_back() {
    let mut rig = Rig::new(&cubes(100)).loaded();
    let before = rig.counter.scene.holdings();
    let level = rig.stage.world.add_level(Arc::new(cubes(3).import()));
    let frame = rig.frame();
    assert_eq!((log(&frame), counts(&frame, Pass::Base)), (vec![(Cause::Added, 3, 3)], vec![[103, 0, 2]]));
    // The two levels' materials are equal, so only the cube and the three objects go up.
    assert_eq!((frame.uploaded_bytes, rig.counter.scene.holdings().bindings), (912 + 3 * 64, 1));

    rig.stage.world.remove_level(level);
    let frame = rig.frame();
    assert_eq!((log(&frame), counts(&frame, Pass::Base)), (vec![(Cause::Removed, 3, 0)], vec![[100, 0, 1]]));
    assert_eq!(rig.counter.scene.holdings(), before);

    rig.stage.world.remove_level(LevelId::PERSISTENT);
    assert_eq!(rig.set("shadows=on").frame().total().draws, 0);
    assert_eq!(rig.counter.scene.holdings(), Holdings::default());
}

#[test]
fn an_unloaded_levels_file_is_freed() {
    let (mut rig, asset) = (Rig::new(&cubes(1)), Arc::new(cubes(3).import()));
    let geometry = Arc::downgrade(&asset.meshes.first().unwrap().primitives[0].geometry);
    let level = rig.stage.world.add_level(asset);
    rig.frame();
    rig.stage.world.remove_level(level);
    rig.frame();
    assert_eq!(geometry.strong_count(), 0);
}

#[test]
fn hiding_a_level_keeps_its_commands_and_what_the_user_hid() {
    let mut rig = Rig::new(&cubes(3));
    rig.edit(0, |state| state.hidden = true).frame();
    for (hidden, objects) in [(true, 0), (false, 2)] {
        rig.stage.world.set_level_hidden(LevelId::PERSISTENT, hidden);
        let frame = rig.frame();
        assert_eq!((visible(&frame), frame.tables.totals.objects), (vec![objects], objects));
        assert_eq!((log(&frame), frame.uploaded_bytes, frame.tables.buckets.len()), (vec![], 0, 1));
    }
}

#[test]
fn a_variant_rebuilds_the_objects_that_it_maps() {
    let mut file = cubes(3);
    let (red, mut cube) = (file.color_material([1.0, 0.0, 0.0, 1.0]), file.json["meshes"][0]["primitives"][0].clone());
    cube["extensions"] = json!({ "KHR_materials_variants": { "mappings": [{ "material": red, "variants": [0] }] } });
    file.json["extensions"] = json!({ "KHR_materials_variants": { "variants": [{ "name": "Red" }] } });
    file.show(cube, None);
    let mut rig = Rig::new(&file).loaded();
    for (variant, draws) in [(Some(0), 2), (None, 1)] {
        rig.stage.world.set_variant(LevelId::PERSISTENT, variant);
        let frame = rig.frame();
        assert_eq!((log(&frame), counts(&frame, Pass::Base)), (vec![(Cause::Changed, 1, 1)], vec![[4, 0, draws]]));
    }
}

#[test]
fn a_scene_far_away_tiny_huge_or_flattened_is_counted_like_any_other() {
    for (scale, x) in [(1.0, 1e7), (1e-4, 0.0), (1e4, 0.0), (0.0, 0.0)] {
        let mut file = cubes(100);
        file.json["scenes"][0]["nodes"] = json!([]);
        file.root(json!({ "children": Vec::from_iter(0..100), "scale": ([scale; 3]), "translation": [x, 0, 0] }));
        let mut rig = Rig::new(&file);
        rig.stage.views = rig.stage.world.place_views(Default::default(), 1, rig.stage.size);
        let frame = rig.set("shadows=on shadow-cascades=1").frame();
        assert_eq!([counts(&frame, Pass::Base), counts(&frame, Pass::Shadow)], [[[100, 0, 1]]; 2], "{scale} at {x}");
    }
}
