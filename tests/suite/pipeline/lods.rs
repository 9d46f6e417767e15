//! LODs, cross-fades and distance culling.

use drawscope::visibility::FADE_FRAMES;

use super::*;

const RADIUS: f64 = 0.866_025_403_784;

/// Where the LOD chain has each screen size.
fn at_sizes<const N: usize>(sizes: [f64; N]) -> [Sight; N] {
    sizes.map(|size| ([0.0, 0.0, RADIUS / size], [0.0; 3]))
}

fn rock() -> Gltf {
    let mut file = Gltf::default();
    add_lod_chain(&mut file);
    file
}

#[test]
fn each_view_chooses_its_lod_and_none_rebuilds() {
    let mut rig = Rig::new(&rock()).loaded();
    let frame = rig.look(&at_sizes([0.51, 0.49, 0.26, 0.24, 0.001])).frame();
    assert_eq!(triangles(&frame, Pass::Base), [12, 2, 2, 1, 1]);
    assert_eq!((counts(&frame, Pass::Base), log(&frame), frame.uploaded_bytes), (vec![[1, 0, 1]; 5], vec![], 0));
    assert_eq!((frame.tables.totals.objects, frame.tables.totals.triangles, frame.tables.buckets.len()), (1, 12, 3));
    assert_eq!(Vec::from_iter(rows(&frame).iter().map(|row| row.lod)), [0, 1, 2]);
}

#[test]
fn screen_size_takes_the_narrow_side_the_lens_and_the_bias() {
    let mut rig = Rig::new(&rock());
    rig.look(&at_sizes([0.3]));
    for (width, expected) in [(100, 2), (400, 2), (50, 12)] {
        rig.stage.size.width = width;
        assert_eq!(triangles(&rig.frame(), Pass::Base), [expected], "{width} wide");
    }
    rig.look(&at_sizes([0.3])).stage.views[0].lod_bias = 1.0;
    assert_eq!(triangles(&rig.frame(), Pass::Base), [1]);
    let lens = Lens::Orthographic { half_height: 1.0 };
    rig.look(&[FRONT]).stage.views[0].camera =
        CameraSource::Free(FreeCamera { eye: DVec3::Z * 900.0, target: DVec3::ZERO, lens });
    assert_eq!(triangles(&rig.frame(), Pass::Base), [12]);
}

#[test]
fn msft_lod_compares_the_square_of_screen_size() {
    let mut file = cubes(0);
    let quad = file.quad();
    let quad = file.mesh(quad, None);
    let coarse = file.node(json!({ "mesh": quad }));
    let (extensions, extras) =
        (json!({ "MSFT_lod": { "ids": [coarse] } }), json!({ "MSFT_screencoverage": [0.09, 0.01] }));
    file.root(json!({ "mesh": 0, "extensions": extensions, "extras": extras }));
    let frame = Rig::new(&file).look(&at_sizes([0.31, 0.29, 0.11, 0.09])).frame();
    assert_eq!((triangles(&frame, Pass::Base), visible(&frame)), (vec![12, 2, 2, 0], vec![1, 1, 1, 0]));
}

#[test]
fn the_lod_switch_forces_a_level_or_the_coarsest() {
    let mut rig = Rig::new(&rock());
    let forced = [0, 1, 9].map(|lod| triangles(&rig.set(&format!("lod={lod}")).frame(), Pass::Base)[0]);
    assert_eq!(forced, [12, 2, 1]);
}

#[test]
fn a_cascade_uses_its_cameras_lod() {
    let frame = Rig::new(&rock()).set("shadows=on shadow-cascades=1").look(&at_sizes([0.6, 0.3, 0.1])).frame();
    assert_eq!(triangles(&frame, Pass::Shadow), [12, 2, 1]);
}

#[test]
fn lods_split_a_bucket() {
    let mut rig = Rig::new(&rock());
    [0.1, -50.0, -60.0].into_iter().for_each(|z| _ = rig.stage.world.duplicate(ObjectId(0), DVec3::Z * z));
    let frame = rig.look(&at_sizes([0.6])).frame();
    assert_eq!((counts(&frame, Pass::Base), triangles(&frame, Pass::Base)), (vec![[4, 0, 2]], vec![26]));
}

#[test]
fn each_cluster_of_instances_has_its_own_lod() {
    let mut file = rock();
    let places = file.accessor(&Vec::from_iter((0..8).map(|i| [0.0_f32, 0.0, if i < 4 { 0.0 } else { -100.0 }])));
    file.json["nodes"][0]["extensions"] =
        json!({ "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": places } } });
    let mut rig = Rig::new(&file);
    let frame = rig.look(&at_sizes([0.8])).frame();
    assert_eq!((counts(&frame, Pass::Base), triangles(&frame, Pass::Base)), (vec![[2, 0, 2]], vec![4 * 12 + 4]));
    let frame = rig.edit(0, |state| state.overrides.cull_distance = Some(50.0)).frame();
    assert_eq!((visible(&frame), triangles(&frame, Pass::Base)), (vec![1], vec![4 * 12]));
}

#[test]
fn a_mesh_is_per_view_while_it_fades_in_that_view() {
    let mut rig = Rig::new(&rock());
    assert_eq!(counts(&rig.set("lod-fade=on").look(&at_sizes([0.6, 0.6])).frame(), Pass::Base), [[1, 0, 1]; 2]);
    for _ in 0..FADE_FRAMES {
        let frame = rig.look(&at_sizes([0.4, 0.6])).frame();
        let fading = "base per-view lod-fade [1, 0]";
        assert_eq!(paths(&frame), [fading, fading, "base cached [0, 0]"]);
        assert_eq!((counts(&frame, Pass::Base), frame.is_fading()), (vec![[0, 2, 2], [1, 0, 1]], true));
        let text = drawscope::report::Report::new(&frame, &[]).to_string();
        assert!(text.contains("1 cached, 2 per-view, 0 dynamic"), "{text}");
    }
    let frame = rig.frame();
    assert_eq!((counts(&frame, Pass::Base), triangles(&frame, Pass::Base)), (vec![[1, 0, 1]; 2], vec![2, 12]));
}

#[test]
fn an_object_beyond_its_cull_distance_is_in_no_pass() {
    let mut rig = Rig::new(&one_cube(json!({}), json!({ "drawscope_cull_distance": 10 })));
    let frame = rig.set("shadows=on shadow-cascades=1").look(&[9.9, 10.1].map(|z| ([0.0, 0.0, z], [0.0; 3]))).frame();
    assert_eq!(visible(&frame), [1, 0]);
    assert_eq!([counts(&frame, Pass::Base), counts(&frame, Pass::Shadow)], [[[1, 0, 1], [0; 3]]; 2]);
    assert_eq!(visible(&rig.set("frustum-culling=off").frame()), [1, 0]);
}
