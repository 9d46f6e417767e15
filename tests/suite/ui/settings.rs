//! What the window remembers between runs.

use drawscope::{app::window::SettingsFile, ui::Tab};

use super::*;

fn sized(width: u16) -> Settings {
    Settings { window_size: [width, 700], ..Settings::default() }
}

#[test]
fn the_layout_and_the_recent_files_are_remembered() {
    let mut app = App::open(&yard());
    app.click("Log").click("Outliner panel").click("View").click("Light");
    SettingsFile::open(&app.path("config")).0.save(app.session().settings());
    let (SettingsFile { saved, .. }, complaint) = SettingsFile::open(&app.path("config"));
    assert_eq!((saved.layout.tab, &saved.recent[..], complaint), (Tab::Log, &[app.path("yard.glb")][..], None));

    let launch = Launch { sources: vec![Source::File(app.path("yard.glb"))], ..Launch::default() };
    let again = App::launch(launch, saved, tempfile::tempdir().unwrap());
    assert!(again.shows("WARNINGS") && !again.shows("Search nodes") && again.harness.ctx.theme() == egui::Theme::Light);
}

#[test]
fn settings_are_replaced_whole_and_never_written_in_place() {
    let folder = tempfile::tempdir().unwrap();
    let (mut file, _) = SettingsFile::open(folder.path());
    file.save(sized(1000));
    // A second name for the first file would show any write to it.
    std::fs::hard_link(folder.path().join("settings.toml"), folder.path().join("first")).unwrap();
    file.save(sized(2000));
    assert!(std::fs::read_to_string(folder.path().join("first")).unwrap().contains("1000"));
    assert_eq!(SettingsFile::open(folder.path()).0.saved, sized(2000));
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[test]
fn settings_that_cannot_be_read_are_each_set_aside() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("settings.toml");
    let reopen = |aside: &str| {
        let (mut file, complaint) = SettingsFile::open(folder.path());
        assert!(file.saved == Settings::default() && complaint.unwrap().contains(aside));
        file.save(sized(1000));
        assert_eq!(SettingsFile::open(folder.path()).0.saved, sized(1000));
    };
    let damaged: [(&str, &[u8]); 2] =
        [("settings.damaged.toml", b"layout = \xff"), ("settings.damaged-2.toml", b"recent = 3")];
    for (aside, bytes) in damaged {
        std::fs::write(&path, bytes).unwrap();
        reopen(aside);
    }
    std::fs::remove_file(&path).and_then(|()| std::fs::create_dir(&path)).unwrap();
    reopen("settings.damaged-3.toml");
    damaged.into_iter().for_each(|(aside, bytes)| assert_eq!(std::fs::read(folder.path().join(aside)).unwrap(), bytes));
}
