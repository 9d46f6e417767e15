//! What the user does while a file loads, and loads that go wrong.

use std::sync::Arc;

use drawscope::{
    app::examples::EXAMPLES,
    import::Asset,
    ui::{Command, Purpose},
    world::LevelId,
};

use super::*;

fn file(app: &App, name: &str) -> PathBuf {
    one_cube(name).write(app.path(&format!("{name}.glb")))
}

#[test]
fn a_cancelled_load_changes_nothing() {
    let mut app = App::open(&yard());
    app.click("Pane").click("Frame Selection").enter("Move Y", "3");
    let (before, [shed, gate]) = (app.session().stage.setup(), ["Shed", "Gate"].map(|name| file(&app, name)));
    app.act([Intent::UsePath(Purpose::Open, shed), Intent::CancelLoading, Intent::UsePath(Purpose::AddLevel, gate)]);
    assert!(app.shows("7 objects") && !app.shows("Shed") && app.session().inspector.notice.is_none());
    app.click("Unload Gate.glb");
    assert_eq!((app.session().stage.setup(), app.selected()), (before, vec!["Pane".into()]));
}

#[test]
fn of_several_files_opened_at_once_the_last_stays() {
    let mut app = App::open(&yard());
    let paths = [file(&app, "Shed"), app.path("missing.glb"), file(&app, "Gate")];
    app.act([Intent::OpenExample(0)].into_iter().chain(paths.clone().map(|path| Intent::UsePath(Purpose::Open, path))));
    assert_eq!((app.session().title(), &app.session().inspector.notice), ("Gate.glb - Drawscope".into(), &None));
    assert_eq!(app.session().settings().recent, [paths[2].clone(), app.path("yard.glb")]);
}

#[test]
fn views_added_while_a_file_loads_are_there_when_it_has() {
    let mut app = App::open(&yard());
    assert_eq!(EXAMPLES[2].views, 1);
    app.act([Intent::OpenExample(2), Intent::SetViewCount(3)]);
    assert!(app.shows(EXAMPLES[2].hint) && app.session().now.frame.views.len() == 3);
    app.act([Intent::UsePath(Purpose::AddLevel, file(&app, "Shed")), Intent::SetViewCount(5)]);
    assert!(app.shows("Unload Shed.glb") && app.session().now.frame.views.len() == 5);
}

#[test]
fn a_level_joins_a_world_that_changed_while_it_loaded() {
    let mut app = App::open(&yard());
    app.act([Intent::SetSwitches(drawscope::config::Switches {
        validate_cache: true,
        ..app.session().stage.switches
    })]);
    let add = |app: &App| Intent::UsePath(Purpose::AddLevel, yard().write(app.path("more.glb")));
    app.click("Walker");
    app.act([add(&app), Intent::Run(Command::Duplicate)]).assert_shows(&["13 objects"]);
    app.act([add(&app), Intent::UnloadLevel(LevelId(1)), add(&app)]).assert_shows(&["19 objects"]);
    let Session { now, stage, .. } = app.session();
    assert_eq!((now.frame.total(), now.frame.stale.len()), (stage.snapshot().frame().total(), 0));
}

#[test]
fn a_panic_on_the_loading_thread_is_told_and_outlived() {
    // No importer gives an asset without a scene, and a level cannot be built of one.
    let broken = Source::Loaded(Arc::new(Asset { path: "broken.glb".into(), ..Asset::default() }));
    let launch = Launch { sources: vec![broken], ..Launch::default() };
    let mut app = App::launch(launch, Settings::default(), tempfile::tempdir().unwrap());
    app.assert_shows(&["Cannot open broken.glb: Drawscope met a fault of its own"]);
    let path = file(&app, "Shed");
    app.click("File").click("Open…").give_path(&path).assert_shows(&["1 object", "Shed"]);
}

#[test]
fn a_panic_in_other_background_work_is_told_and_outlived() {
    let mut app = App::open(&yard());
    app.act([Intent::Copy(drawscope::ui::Later::new(|| panic!("no ink")))]).wait(|app| app.shows("no ink"));
    app.assert_shows(&["6 objects"]);
}

#[test]
fn quitting_waits_for_a_file_that_is_being_written() {
    let mut app = App::open(&yard());
    let slow = drawscope::ui::Later::new(|| {
        std::thread::sleep(Duration::from_millis(500));
        "whole".into()
    });
    let (path, mut session) = (app.path("slow.txt"), app.harness.state_mut().take().unwrap());
    session.carry_out(Intent::Export("slow.txt".into(), slow));
    session.carry_out(Intent::UsePath(Purpose::Export, path.clone()));
    drop(session);
    assert_eq!(std::fs::read_to_string(path).unwrap(), "whole");
}

#[test]
fn a_level_built_elsewhere_joins_as_if_it_had_been_built_in_the_world() {
    use drawscope::world::{SceneChange, World};

    let assets =
        [yard().import(), one_cube("Shed").import(), EXAMPLES[1].import(&Default::default()).unwrap()].map(Arc::new);
    let changes = |add: &dyn Fn(&mut World)| {
        // It has a gap in its ids, and poses that are still to be sent.
        let mut world = World::default();
        let [_, gone, _] = assets.clone().map(|asset| world.add_level(asset));
        world.remove_level(gone);
        add(&mut world);
        let changes = world.take_changes();
        let told = |change: &SceneChange| match change {
            SceneChange::Deform { object, words, .. } => {
                format!("{object} {:?}", &changes.words[words.start as usize..words.end as usize])
            }
            SceneChange::Add(object, proxy, _) => format!("{object} {} {}", proxy.level, proxy.node),
            SceneChange::Material { id, .. } => format!("material {id}"),
            other => format!("{:?}", std::mem::discriminant(other)),
        };
        (Vec::from_iter(changes.list.iter().map(told)), world.taken_ids())
    };
    for asset in &assets {
        let adopted = changes(&|world| {
            let (mut draft, id) = (world.draft(), world.free_level_id());
            draft.replace_level(id, asset.clone(), 0);
            world.adopt(draft, id);
        });
        assert!(adopted == changes(&|world| _ = world.add_level(asset.clone())));
    }
}
