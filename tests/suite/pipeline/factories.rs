//! Each vertex factory: its path, its draws and its triangles.

use drawscope::{draw::VertexFactory, world::LevelId};

use super::*;

fn factories(frame: &Frame) -> Vec<VertexFactory> {
    rows(frame).iter().map(|row| row.vertex_factory).collect()
}

#[test]
fn a_rigid_mesh_stays_cached_and_merged_on_a_moving_node() {
    let mut file = cubes(3);
    file.animate(1, "translation", &[(0.0, [0.0; 3]), (2.0, [4.0, 0.0, 0.0])]);
    let mut rig = Rig::new(&file);
    rig.stage.world.set_animation(LevelId::PERSISTENT, Some(0));
    rig.frame();
    let frame = rig.at(1.0).frame();
    assert_eq!((factories(&frame), counts(&frame, Pass::Base)), (vec![VertexFactory::Local; 3], vec![[3, 0, 1]]));
    assert_eq!((log(&frame), frame.uploaded_bytes, rig.position(1).x), (vec![], 64, 2.0));
}

#[test]
fn instances_are_one_command_culled_by_clusters() {
    let mut file = Gltf::default();
    let mesh = file.cube_mesh(None);
    // Eight at the origin, and four that only the second view faces.
    let places = Vec::from_iter((0..12).map(|i| [i as f32 - 6.0, 0.0, if i < 8 { 0.0 } else { 100.0 }]));
    file.instances(mesh, &places);
    let frame = Rig::new(&file).look(&[FRONT, AWAY, ([0.0, 0.0, 50.0], [0.0, 9.0, 50.0])]).frame();
    assert_eq!(
        (factories(&frame), paths(&frame)),
        (vec![VertexFactory::Instanced], vec!["base cached [0, 0, 0]".into()])
    );
    assert_eq!(counts(&frame, Pass::Base), [[1, 0, 1], [1, 0, 1], [0; 3]]);
    assert_eq!((triangles(&frame, Pass::Base), visible(&frame)), (vec![96, 48, 0], vec![1, 1, 0]));
    assert_eq!(frame.tables.totals.triangles, 144);
}

#[test]
fn mirrored_instances_are_a_second_batch_and_instanced_objects_never_merge() {
    let mut file = Gltf::default();
    let mesh = file.cube_mesh(None);
    file.instances(mesh, &[[0.0; 3]; 3]);
    let node = file.instances(mesh, &[[0.0; 3]; 3]);
    let scales = file.accessor(&[[1.0_f32; 3], [-1.0, 1.0, 1.0], [-1.0, -1.0, 1.0]]);
    file.json["nodes"][node]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["SCALE"] = json!(scales);
    let frame = Rig::new(&file).frame();
    assert_eq!((counts(&frame, Pass::Base), triangles(&frame, Pass::Base)), (vec![[3, 0, 3]], vec![72]));
    let mut instances = Vec::from_iter(frame.views[0].lists[0].draws.iter().map(|draw| draw.instances));
    instances.sort();
    assert_eq!(instances, [1, 2, 3]);
}

#[test]
fn morphing_meshes_are_per_view_and_never_merge() {
    let mut file = Gltf::default();
    let cube = file.cube();
    let cube = file.morphed(cube, [0.0, 1.0, 0.0]);
    let mesh = file.mesh(cube, None);
    (0..2).for_each(|_| _ = file.root(json!({ "mesh": mesh })));
    let frame = Rig::new(&file).frame();
    assert_eq!((factories(&frame), counts(&frame, Pass::Base)), (vec![VertexFactory::Skinned; 2], vec![[0, 2, 2]]));
    assert_eq!(paths(&frame), ["base per-view vertex-factory [1]"; 2]);
}

#[test]
fn an_emitter_is_one_dynamic_command_in_each_view_that_sees_it() {
    for (kind, each) in [("sprites", 2), ("meshes", 12)] {
        let extras = json!({ "drawscope_emitter": kind, "drawscope_emitter_count": 50 });
        let mut rig = Rig::new(&one_cube(json!({}), extras)).loaded();
        let frame = rig.look(&[FRONT, AWAY, BACK]).at(1.0).frame();
        assert_eq!(factories(&frame), [VertexFactory::Particle]);
        assert_eq!(paths(&frame), ["base dynamic dynamic-relevance [1, 0, 1]"]);
        assert_eq!(triangles(&frame, Pass::Base), [50 * each, 0, 50 * each]);
        assert_eq!((frame.uploaded_bytes, rig.frame().uploaded_bytes), (50 * 32, 0));
    }
}

#[test]
fn a_landscape_is_cached_on_desktop_and_per_view_on_mobile() {
    let (mut whole, mut split) = (Gltf::default(), Gltf::default());
    add_landscape(&mut whole, false);
    add_landscape(&mut split, true);
    for (file, level, factory, expected, path) in [
        (&whole, "desktop", VertexFactory::Landscape, [4, 0, 4], "base cached [0, 0, 0]"),
        (&split, "desktop", VertexFactory::Landscape, [4, 0, 4], "base cached [0, 0, 0]"),
        (&whole, "mobile", VertexFactory::LandscapeMobile, [0, 4, 4], "base per-view vertex-factory [1, 0, 0]"),
        (
            &split,
            "mobile",
            VertexFactory::LandscapeMobile,
            [0, 16, 16],
            "base per-view vertex-factory,elements [4, 0, 0]",
        ),
    ] {
        let sights = [([0.0, 3.0, 6.0], [0.0; 3]), FRONT, AWAY];
        let frame = Rig::new(file).set(&format!("feature-level={level}")).look(&sights).frame();
        assert_eq!(factories(&frame), [factory; 8]);
        assert_eq!(counts(&frame, Pass::Base), [expected, expected, [0; 3]]);
        assert_eq!((triangles(&frame, Pass::Base), frame.tables.totals.triangles), (vec![128, 32, 0], 128));
        assert_eq!(paths(&frame)[0], path);
    }
}

#[test]
fn only_a_mobile_landscapes_commands_differ_by_view() {
    let mut file = Gltf::default();
    add_landscape(&mut file, false);
    let mut rig = Rig::new(&file);
    let mut are_equal = |settings| {
        let frame = rig.set(settings).look(&[FRONT, ([3.0, 0.0, 20.0], [0.0; 3])]).frame();
        let [first, second] = [0, 1].map(|view| {
            let list = &frame.views[view].lists[0];
            let draw = list.draws.iter().find(|draw| draw.object == Some(ObjectId(0))).unwrap();
            *list.command(draw, &frame.tables.buckets)
        });
        first == second
    };
    assert_eq!(["feature-level=desktop", "cache=off", "feature-level=mobile"].map(&mut are_equal), [true, true, false]);
}

#[test]
fn instances_and_particles_take_their_default_morph_weights() {
    let mut file = Gltf::default();
    let cube = file.cube();
    let cube = file.morphed(cube, [0.0, 8.0, 0.0]);
    let mesh = file.mesh(cube, None);
    file.json["meshes"][mesh]["weights"] = json!([0.5]);
    file.instances(mesh, &[[0.0; 3]]);
    let own = file.instances(mesh, &[[0.0; 3]]);
    file.json["nodes"][own]["weights"] = json!([0.25]);
    file.root(json!({ "mesh": mesh, "extras": { "drawscope_emitter": "meshes" } }));
    let frame = Rig::new(&file).frame();
    let heights = frame.tables.batch_ids().map(|batch| {
        let geometry = &frame.tables.geometries[frame.tables.batches[batch].mesh.geometry].source;
        (geometry.bounds.center().y, geometry.vertices.positions[0].y)
    });
    assert_eq!(Vec::from_iter(heights), [(4.0, 3.5), (2.0, 1.5), (4.0, 3.5)]);
}

#[test]
fn what_a_repeated_mesh_leaves_out_is_warned_of() {
    let mut file = Gltf::default();
    let (joint, cube) = (file.root(json!({})), file.cube());
    let (skinned, morphed) = (file.skinned(cube.clone(), 0), file.morphed(cube.clone(), [1.0; 3]));
    let [skinned, morphed] = [skinned, morphed].map(|primitive| file.mesh(primitive, None));
    let [crowd, grass] =
        [(skinned, 1), (morphed, 65_537)].map(|(mesh, count)| file.instances(mesh, &vec![[0.0; 3]; count]));
    file.json["nodes"][crowd]["skin"] = json!(file.skin(&[joint], &[]));
    file.animate(grass, "weights", &[(0.0, [0.0]), (1.0, [1.0])]);
    let pair = file.add("meshes", json!({ "primitives": [cube, cube] }));
    file.root(json!({ "name": "Smoke", "mesh": pair, "extras": { "drawscope_emitter": "sprites" } }));
    file.root(json!({ "name": "Debris", "mesh": pair, "extras": { "drawscope_emitter": "meshes" } }));
    let landscape = add_landscape(&mut file, false);
    file.json["nodes"][landscape]["mesh"] = json!(pair);

    let mut warnings = file.try_import().unwrap().warnings;
    warnings.sort();
    assert_eq!(warnings.len(), 4, "{warnings:#?}");
    assert!(warnings[0].contains("/nodes/2/weights"), "{}", warnings[0]);
    assert_eq!(warnings[1], "node 1: instances, particles and landscapes cannot be skinned; drawn without the skin");
    let only_first = "only its mesh's first primitive gives the material; the others are ignored";
    assert_eq!(warnings[2..], [format!("node 3 \"Smoke\": {only_first}"), format!("node 5: {only_first}")]);
}
