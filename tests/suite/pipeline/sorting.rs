//! The order of draws.

use drawscope::{
    draw::{BucketId, sort_key},
    visibility::Source,
};

use super::*;

#[test]
fn masked_draws_go_last_without_a_prepass_and_first_with_one() {
    let mut file = Gltf::default();
    add_cube(&mut file, json!({ "alphaMode": "MASK" }), json!({}));
    add_cube(&mut file, json!({}), json!({}));
    for settings in ["", "cache=off"] {
        let mut rig = Rig::new(&file);
        assert_eq!(drawn(&rig.set(settings).frame(), Pass::Base), [[1], [0]]);
        assert_eq!(drawn(&rig.set("depth-prepass=on").frame(), Pass::Base), [[0], [1]]);
    }
}

#[test]
fn translucent_draws_go_back_to_front_in_each_view_whatever_the_switches() {
    let mut file = Gltf::default();
    let glass = file.color_material([0.5; 4]);
    let mesh = file.cube_mesh(Some(glass));
    [0, -5, 5].into_iter().for_each(|z| _ = file.root(json!({ "mesh": mesh, "translation": [0, 0, z] })));
    for settings in ["", "sort=off", "pipeline=draw-lists", "force-dynamic=on"] {
        let mut rig = Rig::new(&file);
        assert_eq!(drawn(&rig.set(settings).frame(), Pass::Translucent), [[1], [0], [2]], "{settings}");
        assert_eq!(drawn(&rig.look(&[BACK]).frame(), Pass::Translucent), [[2], [0], [1]], "{settings}");
    }
}

#[test]
fn a_buckets_instances_go_roughly_near_to_far() {
    let mut file = cubes(0);
    (0..256).for_each(|i| _ = file.root(json!({ "mesh": 0, "translation": [0, 0, -(i * 77 % 256)] })));
    let mut rig = Rig::new(&file);
    let order = drawn(&rig.frame(), Pass::Base).concat();
    assert_eq!(order.len(), 256);
    assert!(order.iter().map(|object| -rig.position(*object).z as u32 / 32).is_sorted());
}

#[test]
fn the_older_pipeline_groups_static_meshes_and_gives_the_others_full_state() {
    let mut file = cubes(4);
    (0..2).for_each(|_| _ = add_skinned(&mut file));
    let frame = Rig::new(&file).set("pipeline=draw-lists").frame();
    let changes = frame.views[0].lists[0].draws.iter().map(|draw| draw.changes.count());
    assert_eq!((Vec::from_iter(changes), counts(&frame, Pass::Base)), (vec![4, 0, 0, 0, 4, 4], vec![[4, 2, 6]]));
}

/// 400 objects in front of the camera, from 3 geometries and 12 materials. Some are mirrored, and some per-view.
fn jumble(random: &mut fastrand::Rng) -> Gltf {
    let mut file = Gltf::default();
    let primitives = [file.cube(), file.quad(), file.triangle()];
    for index in 0..12 {
        let (mode, factors) = (["OPAQUE", "MASK"][index % 2], json!({ "roughnessFactor": index as f32 / 12.0 }));
        let material =
            file.material(json!({ "alphaMode": mode, "doubleSided": index > 7, "pbrMetallicRoughness": factors }));
        primitives.iter().for_each(|primitive| _ = file.mesh(primitive.clone(), Some(material)));
    }
    for _ in 0..400 {
        let extras = if random.u8(..8) == 0 { json!({ "drawscope_path": "per-view" }) } else { json!({}) };
        let (place, scale) = ([(); 3].map(|()| random.i32(-8..8)), [if random.u8(..5) == 0 { -1 } else { 1 }, 1, 1]);
        file.root(json!({ "mesh": random.usize(..36), "translation": place, "scale": scale, "extras": extras }));
    }
    file
}

/// Sorts every batch's command by key and then by bucket, and joins neighbours of one bucket.
fn plainly_sorted(frame: &Frame, pass: Pass) -> Vec<(u64, BucketId, Vec<u32>)> {
    let tables = &frame.tables;
    let mut commands = Vec::from_iter(tables.batches.iter().map(|(_, batch)| {
        let (command, _) = tables.context().build(pass, &batch.mesh, 0, None);
        let key = sort_key::opaque(&command, tables.switches.depth_prepass);
        (key, batch.bucket(pass).unwrap_or(BucketId::NONE), batch.object.0)
    }));
    commands.sort();
    let runs = commands.chunk_by(|a, b| a.1 == b.1 && a.1 != BucketId::NONE);
    runs.map(|run| (run[0].0, run[0].1, run.iter().map(|command| command.2).collect())).collect()
}

#[test]
fn the_counting_sort_gives_the_draws_of_a_plain_sort() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut rig = Rig::new(&jumble(&mut random));
    for round in 0..40 {
        let has_prepass = round % 4 >= 2;
        rig.stage.switches.depth_prepass = has_prepass;
        for _ in 0..10 {
            rig.edit(random.u32(..400), |state| state.materials = vec![(0, MaterialId(random.u32(..12)))]);
        }
        let frame = rig.frame();
        for list in frame.views[0].lists.iter().filter(|list| list.pass.can_be_cached()) {
            let mut draws = Vec::from_iter(list.draws.iter().map(|draw| {
                let bucket = if let Source::Cached(bucket) = draw.source { bucket } else { BucketId::NONE };
                let mut objects = Vec::from_iter(list.objects(draw).iter().map(|object| object.0));
                objects.sort();
                (sort_key::opaque(list.command(draw, &frame.tables.buckets), has_prepass), bucket, objects)
            }));
            // Rebuilt commands with one key may come in any order.
            draws.chunk_by_mut(|a, b| (a.0, a.1) == (b.0, b.1)).for_each(<[_]>::sort);
            assert_eq!(draws, plainly_sorted(&frame, list.pass), "round {round}, {}", list.pass);
        }
    }
}

#[test]
fn without_sorting_only_chance_neighbours_merge() {
    let mut file = cubes(0);
    let other = file.cube_mesh(None);
    [0, 0, other, 0].into_iter().for_each(|mesh| _ = file.root(json!({ "mesh": mesh })));
    let mut rig = Rig::new(&file);
    assert_eq!(counts(&rig.frame(), Pass::Base), [[4, 0, 2]]);
    assert_eq!(drawn(&rig.set("sort=off").frame(), Pass::Base), [vec![0, 1], vec![2], vec![3]]);
}
