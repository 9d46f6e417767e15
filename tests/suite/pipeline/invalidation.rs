//! What each change uploads, and which cached commands it rebuilds.

use drawscope::{
    import::{AlphaMode, Factor},
    scene::FACTOR_WORDS,
    world::{SceneChange, Sky},
};

use super::*;

const OBJECT_BYTES: u64 = 64;
const MATERIAL_BYTES: u64 = FACTOR_WORDS as u64 * 16;
/// 24 positions, normals and UVs, and 36 indices.
const CUBE_BYTES: u64 = 24 * (12 + 12 + 8) + 36 * 4;

/// Three white cubes and two red ones, of one geometry. Each has a `shadow` and a `base` command.
fn yard() -> Rig {
    let mut file = cubes(3);
    let (red, cube) = (file.color_material([1.0, 0.0, 0.0, 1.0]), file.json["meshes"][0]["primitives"][0].clone());
    let mesh = file.mesh(cube, Some(red));
    (0..2).for_each(|_| _ = file.root(json!({ "name": "Crate", "mesh": mesh })));
    let mut rig = Rig::new(&file);
    let frame = rig.set("shadows=on").frame();
    assert_eq!(cost(&frame), (vec![(Cause::Added, 5, 10)], CUBE_BYTES + 2 * MATERIAL_BYTES + 5 * OBJECT_BYTES));
    rig
}

fn cost(frame: &Frame) -> (Vec<(Cause, u32, u32)>, u64) {
    (log(frame), frame.uploaded_bytes)
}

#[test]
fn a_still_frame_a_moving_camera_and_a_new_view_cost_nothing() {
    let mut rig = yard();
    let tables = rig.frame().tables;
    for sights in [&[FRONT][..], &[BACK], &[BACK, FRONT, AWAY]] {
        let frame = rig.look(sights).frame();
        assert_eq!((cost(&frame), frame.total().rebuilt), ((vec![], 0), 0));
        assert!(Arc::ptr_eq(&frame.tables, &tables));
    }
}

#[test]
fn a_move_uploads_one_record() {
    let mut rig = yard();
    let frame = rig.edit(3, |state| state.adjustment.translation.x = 5.0).frame();
    assert_eq!((cost(&frame), counts(&frame, Pass::Base)), ((vec![], OBJECT_BYTES), vec![[5, 0, 2]]));
    let frame = rig.edit(3, |state| state.adjustment.translation.x = 500.0).frame();
    assert_eq!((cost(&frame), counts(&frame, Pass::Base)), ((vec![], OBJECT_BYTES), vec![[4, 0, 2]]));
}

#[test]
fn a_move_that_mirrors_rebuilds_that_object() {
    let frame = yard().edit(3, |state| state.adjustment.scale.x = -1.0).frame();
    assert_eq!(cost(&frame), (vec![(Cause::Mirrored, 1, 2)], OBJECT_BYTES));
    assert_eq!(counts(&frame, Pass::Base), [[5, 0, 3]]);
    let entry = &frame.invalidations[0];
    assert_eq!((entry.frame, entry.object, entry.name.as_str()), (2, ObjectId(3), "Crate"));
}

#[test]
fn editing_factors_in_place_uploads_one_material() {
    let frame = yard().edit_material(1, |material| material.factors[Factor::Roughness][0] = 0.3).frame();
    assert_eq!(cost(&frame), (vec![], MATERIAL_BYTES));
}

#[test]
fn a_material_edit_that_changes_what_is_bound_rebuilds_its_users() {
    let edits: [(fn(&mut Material), _); 5] = [
        (|material| material.alpha_mode = AlphaMode::Mask, 4),
        (|material| material.double_sided = true, 4),
        (|material| material.factors[Factor::Clearcoat][0] = 1.0, 4),
        (|material| material.alpha_mode = AlphaMode::Blend, 0),
        (|material| material.factors[Factor::Transmission][0] = 1.0, 0),
    ];
    for (edit, cached) in edits {
        let frame = yard().edit_material(1, edit).frame();
        assert_eq!(log(&frame), [(Cause::MaterialEdited, 2, cached)]);
        assert_eq!(counts(&frame, Pass::Translucent), [if cached == 0 { [0, 2, 2] } else { [0; 3] }]);
    }
}

#[test]
fn an_edit_that_changes_which_materials_are_equal_rebuilds_its_users() {
    let mut rig = yard();
    let frame = rig.edit_material(1, |material| material.factors[Factor::BaseColor].fill(1.0)).frame();
    assert_eq!((cost(&frame), counts(&frame, Pass::Base)), ((vec![(Cause::MaterialEdited, 2, 4)], 0), vec![[5, 0, 1]]));
    let frame = rig.edit_material(0, |material| material.factors[Factor::BaseColor][0] = 0.5).frame();
    assert_eq!(cost(&frame), (vec![(Cause::MaterialEdited, 3, 6)], MATERIAL_BYTES));
    assert_eq!(counts(&frame, Pass::Base), [[5, 0, 2]]);
}

#[test]
fn swapping_a_material_rebuilds_that_object_and_uploads_nothing() {
    let frame = yard().edit(0, |state| state.materials = vec![(0, MaterialId(1))]).frame();
    assert_eq!(cost(&frame), (vec![(Cause::Changed, 1, 2)], 0));
    let mut sizes = Vec::from_iter(frame.tables.buckets.iter().map(|(_, bucket)| bucket.members));
    sizes.sort();
    assert_eq!(sizes, [2, 3, 5]);
}

#[test]
fn swapping_a_mesh_rebuilds_that_object_and_uploads_the_mesh() {
    let (mut file, mut rig) = (Gltf::default(), yard());
    let triangle = file.triangle();
    file.show(triangle, None);
    let mut proxy = rig.counter.scene.objects[ObjectId(0)].proxy.clone();
    Arc::make_mut(&mut proxy.shape).lods[0].parts[0].geometry =
        file.import().meshes.first().unwrap().primitives[0].geometry.clone();
    let mut input = rig.stage.input_at(0.0);
    input.changes.list.push(SceneChange::Change(ObjectId(0), proxy));
    let frame = rig.counter.run(input);
    assert_eq!((cost(&frame), frame.stale.len()), ((vec![(Cause::Changed, 1, 2)], 3 * 12 + 3 * 4), 0));
    assert_eq!((counts(&frame, Pass::Base), frame.tables.totals.triangles), (vec![[5, 0, 3]], 49));
}

#[test]
fn adding_an_object_builds_its_own_commands_and_hiding_one_builds_none() {
    let mut rig = yard();
    rig.stage.world.duplicate(ObjectId(0), DVec3::Y);
    let frame = rig.frame();
    assert_eq!(
        (cost(&frame), counts(&frame, Pass::Base)),
        ((vec![(Cause::Added, 1, 2)], OBJECT_BYTES), vec![[6, 0, 2]])
    );
    let frame = rig.edit(0, |state| state.hidden = true).frame();
    assert_eq!((cost(&frame), counts(&frame, Pass::Base)), ((vec![], 0), vec![[5, 0, 2]]));
}

#[test]
fn a_new_sky_and_new_shaders_rebuild_the_whole_cache() {
    let mut rig = yard();
    rig.stage.world.edit(Edit::Sky(Sky::Procedural));
    assert_eq!(cost(&rig.frame()), (vec![(Cause::SkyLight, 5, 10)], 0));
    let mut input = rig.stage.input_at(0.0);
    input.changes.list.push(SceneChange::ShadersReloaded);
    assert_eq!(cost(&rig.counter.run(input)), (vec![(Cause::Shaders, 5, 10)], 0));
}

#[test]
fn a_switch_rebuilds_only_what_it_changes() {
    for (name, there, back, built) in [
        ("feature-level", "mobile", "desktop", [10, 10]),
        ("merge-equal-materials", "off", "on", [10, 10]),
        ("cache", "off", "on", [0, 10]),
        ("force-dynamic", "on", "off", [0, 10]),
        ("shadows", "off", "on", [0, 5]),
        ("depth-prepass", "on", "off", [5, 0]),
    ] {
        let mut rig = yard();
        let logs = [there, back].map(|value| log(&rig.set(&format!("{name}={value}")).frame()));
        assert_eq!(logs, built.map(|built| vec![(Cause::Switch(name), 5, built)]));
    }
    let others = "pipeline=draw-lists instancing=off sort=off frustum-culling=off occlusion-culling=off lod=1 \
        lod-fade=on shadow-cascades=4 shadow-size=512 shadow-filter=hardware shadow-distance=9 parallel=off multi-draw=off";
    assert_eq!(cost(&yard().set(others).frame()), (vec![], 0));
}

#[test]
fn validation_catches_a_skipped_invalidation() {
    let mut rig = yard();
    rig.counter.scene.placements[ObjectId(3)].basis.x_axis.x = -1.0;
    let stale = rig.counter.run(rig.stage.input_at(0.0)).stale;
    let fault = |pass| format!("the {pass} command of Crate, primitive 0, differs from one built afresh");
    assert_eq!(stale, ["shadow", "base"].map(fault));
}
