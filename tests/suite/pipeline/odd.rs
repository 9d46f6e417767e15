//! Whatever the importer lets through, the pipeline can run.

use super::*;
use crate::fuzz::targets::assert_runs;

#[test]
fn transforms_that_overflow_or_collapse_cause_no_panic() {
    for scale in [0.0, 1e-38, 3e38, -3e38] {
        let mut file = cubes(2);
        add_skinned(&mut file);
        add_landscape(&mut file, true);
        add_lod_chain(&mut file);
        add_cube(&mut file, json!({ "alphaMode": "BLEND" }), json!({ "drawscope_emitter": "meshes" }));
        file.instances(0, &[[0.0; 3], [3e38; 3]]);
        let camera = file.add("cameras", json!({ "type": "perspective", "perspective": { "yfov": 1, "znear": 1 } }));
        let sun = file.light(json!({ "type": "directional" }));
        file.root(json!({ "camera": camera, "extensions": sun, "translation": [1, 2, 3] }));
        // Nine levels take the largest scale past 64 bits too.
        for _ in 0..9 {
            let children = std::mem::replace(&mut file.json["scenes"][0]["nodes"], json!([]));
            file.root(json!({ "children": children, "scale": ([scale; 3]) }));
            assert_runs(file.import());
        }
    }
}

#[test]
fn a_small_file_that_would_make_a_huge_scene_is_refused() {
    let mut file = Gltf::default();
    let triangle = file.triangle();
    let mesh = file.add("meshes", json!({ "primitives": vec![triangle; 10_000] }));
    (0..20_000).for_each(|_| _ = file.root(json!({ "mesh": mesh })));
    let error = file.try_import().map(drop).unwrap_err().to_string();
    assert!(error.contains("decoded"), "{error}");
}
