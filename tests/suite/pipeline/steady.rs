//! A steady frame's work does not grow with the scene.

use drawscope::world::LevelId;

use super::*;
use crate::import::allocations::measure;

/// The bytes that ten frames ask for, with four views of `objects` cubes, a mover, a figure and an emitter.
fn steady_bytes(objects: usize, settings: &str) -> usize {
    let mut file = cubes(objects);
    let joint = add_skinned(&mut file);
    add_cube(&mut file, json!({ "alphaMode": "BLEND" }), json!({ "drawscope_emitter": "sprites" }));
    [0, joint].into_iter().for_each(|node| _ = file.animate(node, "translation", &[(0.0, [0.0; 3]), (9.0, [1.0; 3])]));
    let mut rig = Rig::new(&file);
    // Only this thread's allocations are counted.
    rig.set("validate-cache=off shadows=on parallel=off").set(settings).look(&[FRONT; 4]);
    rig.stage.world.set_animation(LevelId::PERSISTENT, Some(0));
    let mut run = |frames: std::ops::Range<u32>| frames.map(|frame| rig.at(f64::from(frame) / 60.0).frame()).last();
    assert_eq!(visible(&run(0..5).unwrap()), [objects as u32 + 2; 4]);
    measure(|| drop(run(5..15))).1
}

#[test]
fn a_steady_frame_allocates_no_more_for_a_hundred_times_the_objects() {
    for settings in ["", "instancing=off", "pipeline=draw-lists"] {
        let (few, many) = (steady_bytes(100, settings), steady_bytes(10_000, settings));
        assert_eq!(few, many, "{settings}");
    }
}
