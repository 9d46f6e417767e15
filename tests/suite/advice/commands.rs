//! Advice on the command line.

use drawscope::report::advice::RULES;
use tempfile::TempDir;

use crate::program::{Outcome, run, total};

/// A folder with the badly exported scene as `yard.glb`.
fn yard() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::copy(concat!(env!("CARGO_MANIFEST_DIR"), "/scenes/bad-export.glb"), folder.path().join("yard.glb"))
        .unwrap();
    folder
}

#[test]
fn apply_saves_what_the_report_said_alone_and_on_top_of_other_advice() {
    let folder = yard();
    let file = std::fs::read(folder.path().join("yard.glb")).unwrap();
    for options in
        ["--views 4 --cameras players", "--apply share-geometry --apply blend-to-mask --set depth-prepass=on"]
    {
        let report = |more: &str| run(&folder, &format!("report yard.glb --json {options}{more}"));
        assert_eq!(report(""), report(""), "the same bytes on every run");
        let before = report("").json();
        assert!(before["advice"].as_array().unwrap().len() > 10);
        for advice in before["advice"].as_array().unwrap() {
            let after = report(&format!(" --no-advice --apply {}", advice["id"].as_str().unwrap())).json();
            for figure in ["draws", "rebuilt", "state_changes", "triangles"] {
                assert_eq!(advice["saves"][figure], total(&before, figure) - total(&after, figure), "{advice}");
            }
        }
    }
    assert!(std::fs::read(folder.path().join("yard.glb")).unwrap() == file);
}

#[test]
fn advice_that_says_it_keeps_the_picture_keeps_it() {
    let folder = yard();
    let picture = |rules: &[&str]| {
        let options = String::from_iter(rules.iter().map(|rule| format!(" --apply {rule}")));
        let outcome = run(&folder, &format!("render yard.glb -o out.png --size 480x270 --cameras file{options}"));
        assert!(outcome.status == 0 && !outcome.stderr.contains("nothing to change"), "{outcome:?}");
        image::open(folder.path().join("out.png")).unwrap().into_rgb8()
    };
    let before = picture(&[]);
    // Rounding can move an edge across a sample, and a palette holds eight bits a channel.
    let changed_pixels = |after: image::RgbImage| {
        before.pixels().zip(after.pixels()).filter(|(a, b)| (0..3).any(|i| a[i].abs_diff(b[i]) > 2)).count()
    };
    let keepers = Vec::from_iter(RULES.iter().filter(|rule| rule.picture.is_none()).map(|rule| rule.name));
    assert!(changed_pixels(picture(&keepers)) <= 10);
    assert!(changed_pixels(picture(&["per-object-tint"])) > 100);
}

#[test]
fn mistakes_in_apply_and_exclude_are_named() {
    let folder = yard();
    let said = |options: &str| {
        let Outcome { status, stderr, .. } = run(&folder, &format!("report yard.glb {options}"));
        (status, stderr.lines().next().unwrap_or_default().to_owned())
    };
    let (status, message) = said("--apply share-geometri");
    assert!(status == 2 && message.ends_with(r#"did you mean "share-geometry"?"#), "{message}");
    let (status, message) = said("--apply fewer-sections");
    assert!(status == 1 && message.contains("fewer-sections finds nothing to change"), "{message}");
    assert_eq!(said("--apply join@7").0, 1);
    let overlap = "warning: the advice before share-geometry left it nothing to change";
    assert_eq!(said("--apply join --apply share-geometry"), (0, overlap.into()));
    assert_eq!(said("--exclude Dor*"), (0, r#"warning: --exclude "Dor*" names no node"#.into()));
}

#[test]
fn why_takes_names_and_numbers() {
    let folder = yard();
    let by_name = run(&folder, "report yard.glb --why Pot.001 Pot.002");
    assert!(by_name.stdout.contains("base colour differs: Glaze.000, Glaze.001"), "{by_name:?}");
    let report = run(&folder, "report yard.glb --json --why Barrel.001 Barrel.002").json();
    assert_eq!(report["why"][0]["pairs"][0]["differences"][0]["obstacle"], "bucket");
    let number =
        |name: &str| &report["meshes"].as_array().unwrap().iter().find(|row| row["name"] == name).unwrap()["node"];
    assert_eq!(run(&folder, &format!("report yard.glb --why {} {}", number("Pot.001"), number("Pot.002"))), by_name);
    let missing = run(&folder, "report yard.glb --why Pot.001 99999");
    assert!(missing.status == 1 && missing.stderr.contains("99999"), "{missing:?}");
}

#[test]
fn the_docs_list_every_rule() {
    let docs = include_str!("../../../docs/advice.md");
    assert!(RULES.iter().all(|rule| docs.contains(&format!("| `{}` |", rule.name))));
}
