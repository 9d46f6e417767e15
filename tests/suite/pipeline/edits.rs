//! Undo and redo.

use drawscope::{config::Path, import::AlphaMode};

use super::*;

#[test]
fn undo_and_redo_pass_through_the_same_frames() {
    let steps: [(fn(&mut Rig), _); 7] = [
        (|rig| _ = rig.edit(0, |state| state.adjustment.translation.x = 900.0), [5, 0, 1]),
        (|rig| _ = rig.edit(1, |state| state.hidden = true), [4, 0, 1]),
        (|rig| _ = rig.edit(2, |state| state.deleted = true), [3, 0, 1]),
        (|rig| _ = rig.edit(3, |state| state.overrides.path = Path::PerView), [2, 1, 2]),
        (|rig| _ = rig.stage.world.duplicate(ObjectId(3), DVec3::Y), [2, 2, 3]),
        (|rig| _ = rig.edit(4, |state| state.adjustment.scale.y = -1.0), [2, 2, 4]),
        (|rig| _ = rig.edit_material(0, |material| material.alpha_mode = AlphaMode::Blend), [0, 0, 0]),
    ];
    let mut rig = Rig::new(&cubes(6)).loaded();
    let (before, mut seen) = (rig.counter.scene.holdings(), vec![[6, 0, 1]]);
    for (step, expected) in steps {
        step(&mut rig);
        assert_eq!(counts(&rig.frame(), Pass::Base), [expected]);
        seen.push(expected);
    }
    for expected in seen.iter().rev().skip(1) {
        rig.stage.world.undo();
        assert_eq!(counts(&rig.frame(), Pass::Base), [*expected]);
    }
    assert_eq!((rig.counter.scene.holdings(), rig.stage.world.can_undo()), (before, false));
    for expected in &seen[1..] {
        rig.stage.world.redo();
        assert_eq!(counts(&rig.frame(), Pass::Base), [*expected]);
    }
    assert!(!rig.stage.world.can_redo());
}

#[test]
fn a_drag_is_one_step() {
    let mut rig = Rig::new(&one_cube(json!({}), json!({})));
    let mut state = ObjectState::default();
    for _ in 0..5 {
        state.adjustment.translation.x += 1.0;
        rig.stage.world.continue_edit(Edit::Object(ObjectId(0), state.clone()));
    }
    rig.frame();
    assert_eq!(rig.position(0).x, 5.0);
    rig.stage.world.undo();
    rig.frame();
    assert_eq!((rig.position(0).x, rig.stage.world.can_undo()), (0.0, false));
}

#[test]
fn undo_never_reaches_a_level_that_took_anothers_ids() {
    let (mut rig, asset) = (Rig::new(&cubes(1)), Arc::new(cubes(1).import()));
    let level = rig.stage.world.add_level(asset.clone());
    rig.edit(0, |state| state.hidden = true).edit(1, |state| state.hidden = true).edit(1, |state| state.hidden = false);
    rig.stage.world.remove_level(level);
    rig.stage.world.add_level(asset);
    rig.stage.world.undo();
    assert_eq!((visible(&rig.frame()), rig.stage.world.can_undo()), (vec![2], false));
}
