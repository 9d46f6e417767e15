//! What lasts when a level is built again: its file has changed or gone, or another of its scenes is chosen.

use drawscope::{
    config::{CameraSource, Placing},
    ui::{Command, Purpose},
};

use super::*;

#[test]
fn a_changed_file_is_reloaded_with_cameras_selection_and_edits_kept() {
    let mut app = App::open(&yard());
    app.click("Pane").click("Frame Selection").enter("Move Y", "3");
    let views = app.session().stage.views.clone();

    let mut changed = one_cube("Shed");
    changed.root(json!({ "name": "Pane", "mesh": 0 }));
    let bytes = changed.glb();
    std::fs::write(app.path("yard.glb"), &bytes[..bytes.len() / 2]).unwrap();
    app.wait(|app| app.shows("cut off"));
    app.assert_shows(&["6 objects"]);

    std::fs::write(app.path("yard.glb"), bytes).unwrap();
    app.wait(|app| app.shows("2 objects") && !app.shows("cut off"));
    let Session { stage, selection, .. } = app.session();
    assert_eq!(
        (app.selected(), &stage.views, selection.bounds(&stage.world).center().y),
        (vec!["Pane".into()], &views, 3.0)
    );
}

#[test]
fn a_texture_that_appears_is_picked_up() {
    let mut file = yard();
    file.json["images"] = json!([{ "uri": "wood.png" }]);
    file.json["textures"] = json!([{ "source": 0 }]);
    file.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] = json!({ "index": 0 });
    let mut app = App::open(&file);
    app.assert_shows(&["1 warning"]);
    std::fs::write(app.path("wood.png"), crate::gltf::png(1, &[[255; 4]])).unwrap();
    app.wait(|app| !app.shows("1 warning"));
}

#[test]
fn a_file_that_is_deleted_stays_on_screen_and_is_read_when_it_is_back() {
    let mut app = App::open(&one_cube("Shed"));
    let folder = app.path("export/town");
    let path = folder.join("yard.glb");
    let export = |file: &Gltf| {
        std::fs::create_dir_all(&folder).unwrap();
        file.write(&path)
    };
    app.act([Intent::UsePath(Purpose::Open, export(&yard()))])
        .click("Pane")
        .click("Frame Selection")
        .enter("Move Y", "3");
    let (before, mut file) = (app.session().stage.setup(), yard());

    let whole_export = app.path("export");
    let removals: [&dyn Fn() -> std::io::Result<()>; 3] =
        [&|| std::fs::remove_file(&path), &|| std::fs::remove_dir_all(&whole_export), &|| {
            std::fs::rename(&folder, folder.with_extension("old"))
        }];
    for (remove, objects) in removals.into_iter().zip(6..) {
        remove().unwrap();
        app.wait(|app| app.shows("The scene is shown as it was"));
        app.assert_shows(&[&format!("{objects} objects")]);
        file.root(json!({ "mesh": 0 }));
        export(&file);
        app.wait(|app| app.shows(&format!("{} objects", objects + 1)) && !app.shows("shown as it was"));
        assert_eq!(app.session().stage.setup(), before);
    }
}

/// With `extras` more nodes and materials before the others, as after another export.
fn exported(extras: usize, metallic: f32) -> Gltf {
    let mut file = Gltf::default();
    let spare = (0..extras).map(|number| format!("Spare {number}"));
    for (place, name) in spare.chain(["Door".into(), "Wall".into()]).enumerate() {
        let material =
            json!({ "name": format!("{name} paint"), "pbrMetallicRoughness": { "metallicFactor": metallic } });
        let material = file.material(material);
        let mesh = file.cube_mesh(Some(material));
        file.root(json!({ "name": name, "mesh": mesh, "translation": [2 * place, 0, 0] }));
    }
    let camera = file.add("cameras", json!({ "type": "perspective", "perspective": { "yfov": 1, "znear": 0.1 } }));
    file.root(json!({ "name": "Gate", "camera": camera, "translation": [0, 0, 20] }));
    file
}

#[test]
fn edits_and_their_history_find_their_parts_by_name_after_a_reload() {
    let mut app = App::open(&exported(0, 0.0));
    app.act([Intent::PlaceViews(Placing::File)]).click("Door").enter("Roughness", "0.25");
    app.click("Swap material").click("Wall paint").click("Duplicate").click("Wall").click("Delete");
    app.click("Door").enter("Move Y", "3").act([Intent::Run(Command::Undo)]);
    exported(1, 0.5).write(app.path("yard.glb"));
    app.wait(|app| app.shows("Spare 0"));
    app.settle();

    let level = |app: &App| app.session().stage.setup().levels.remove(0);
    let objects = |app: &App| {
        let told =
            |object: drawscope::config::ObjectSetup| (object.name, object.is_copy, object.deleted, object.materials);
        Vec::from_iter(level(app).objects.into_iter().map(told))
    };
    let [door, copy] = [false, true].map(|is_copy| ("Door".into(), is_copy, false, vec![(0, 2)]));
    assert_eq!(objects(&app), [door, copy, ("Wall".into(), false, true, vec![])]);
    let [paint] = &level(&app).materials[..] else { panic!("one material is edited") };
    assert_eq!((paint.material, Vec::from_iter(paint.factors.keys())), (1, vec![&"roughness".into()]));
    assert_eq!(app.session().stage.views[0].camera, CameraSource::File { node: 3 });

    app.act([Intent::Run(Command::Redo)]);
    assert_eq!(level(&app).objects[0].translation, Some(glam::DVec3::Y * 3.0));
    app.act(vec![Intent::Run(Command::Undo); 5]).assert_shows(&["3 objects"]);
    assert!(objects(&app).is_empty() && level(&app).materials.is_empty() && !app.session().stage.world.can_undo());
}

#[test]
fn edits_wait_for_their_scene_to_be_chosen_again() {
    let mut file = exported(0, 0.0);
    file.json["scenes"] = json!([{ "name": "Both", "nodes": [0, 1] }, { "name": "Bare", "nodes": [1] }]);
    let mut app = App::open(&file);
    app.click("Door").enter("Move Y", "3").click("Wall").enter("Move Y", "5").enter("Roughness", "0.25");
    let before = app.session().stage.setup().levels;
    app.click("Scene").click("Bare").click("1 warning").assert_shows(&["1 object", "lacks 1 edited object"]);
    assert_eq!(app.session().selection.bounds(&app.session().stage.world).center().y, 5.0);
    app.click("Scene").click("Both");
    assert!(app.session().stage.setup().levels == before && !app.shows("1 warning"));
}

#[test]
fn isolating_is_one_step_that_outlasts_a_reload_and_the_unloading_of_another_level() {
    let mut app = App::open(&yard());
    let shed = one_cube("Shed").write(app.path("shed.glb"));
    app.act([Intent::UsePath(Purpose::AddLevel, shed)]).click("Pane").click("Duplicate").click("Green crate");
    let visible = |app: &App| app.session().now.frame.tables.totals.objects;
    assert_eq!(visible(app.act([Intent::Run(Command::Isolate)])), 1);
    assert_eq!(visible(app.act([Intent::Run(Command::Reload)])), 1);
    assert_eq!(visible(app.act([Intent::Run(Command::Undo)])), 8);
    assert_eq!(visible(app.click("Unload shed.glb").act([Intent::Run(Command::Redo)])), 1);
    assert_eq!(app.session().stage.snapshot().frame().tables.totals.objects, 1);
    assert_eq!(app.session().stage.setup().levels[0].objects.iter().filter(|object| object.hidden).count(), 6);
}
