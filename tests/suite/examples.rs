//! The built-in scenes: they open cleanly, stay small, and show what their hints promise.

use std::{collections::BTreeSet, sync::Arc};

use drawscope::{
    app::{
        Stage,
        examples::{EXAMPLES, Example},
    },
    config::Path,
    draw::{Pass, REASONS},
    import::Progress,
    report::{Frame, FrameCounter, MeshRow, RebuildTally},
};

fn example(file_name: &str) -> &'static Example {
    EXAMPLES.iter().find(|example| example.file_name == file_name).unwrap()
}

/// Opens an example as the window does, and plays it a tenth of a second a frame.
fn play(example: &Example, switches: &[(&str, &str)]) -> impl Iterator<Item = Frame> + use<> {
    let asset = Arc::new(example.import(&Progress::default()).unwrap());
    let (mut stage, mut counter) = (Stage::default(), FrameCounter::default());
    let level = stage.world.add_level(asset.clone());
    stage.world.set_animation(level, (!asset.animations.is_empty()).then_some(0));
    stage.views = stage.world.place_views(example.placing, example.views, stage.size);
    switches.iter().for_each(|(name, value)| stage.switches.set(name, value).unwrap());
    (0..).map(move |tenth| counter.run(stage.input_at(f64::from(tenth) / 10.0)))
}

fn first_frame(file_name: &str, switches: &[(&str, &str)]) -> Frame {
    play(example(file_name), switches).next().unwrap()
}

fn rows(frame: &Frame) -> Vec<MeshRow<'_>> {
    let tally = RebuildTally::of(frame);
    frame.tables.batch_ids().map(|batch| MeshRow::new(frame, &tally, batch)).collect()
}

/// The first object of each draw that gives colour in a view, by name, with its path.
fn colour_draws(frame: &Frame, view: usize) -> Vec<(String, Path)> {
    let tally = RebuildTally::of(frame);
    let lists = [Pass::Base, Pass::Translucent].into_iter().flat_map(|pass| frame.views[view].lists_of(pass));
    let draws = lists.flat_map(|list| list.draws.iter().map(move |draw| (list, draw)));
    let rows = draws.map(|(list, draw)| MeshRow::new(frame, &tally, frame.batch_of(list, draw, list.objects(draw)[0])));
    rows.map(|row| (row.name.to_string(), row.headline().path)).collect()
}

#[test]
fn every_example_opens_without_warnings_and_has_a_camera_for_each_view() {
    for example in EXAMPLES {
        let stage = Stage::of([Arc::new(example.import(&Progress::default()).unwrap())]);
        assert_eq!(stage.world.warnings(), [""; 0], "{}", example.file_name);
        assert_eq!(stage.world.file_cameras().count(), example.views, "{}", example.file_name);
    }
}

#[test]
fn the_examples_fit_in_three_megabytes() {
    assert!(EXAMPLES.iter().map(|example| example.bytes.len()).sum::<usize>() < 3_000_000);
}

#[test]
fn each_player_of_the_showcase_sees_all_three_paths_within_the_triangle_budget() {
    let frame = play(&EXAMPLES[0], &[]).next().unwrap();
    assert_eq!(frame.views.len(), 4);
    for (view, lists) in frame.views.iter().enumerate() {
        let paths = BTreeSet::from_iter(colour_draws(&frame, view).into_iter().map(|(_, path)| path));
        assert_eq!(paths, [Path::Cached, Path::PerView, Path::Dynamic].into(), "view {view}");
        let triangles = lists.counters()[Pass::Base].triangles + lists.counters()[Pass::Translucent].triangles;
        assert!(triangles < 150_000, "view {view} draws {triangles} triangles");
    }
}

#[test]
fn each_plinth_of_barrels_takes_the_draws_that_its_label_explains() {
    let labels = ["Moved", "Renamed", "Mirrored", "Two-sided", "Tinted", "Copied", "Blended", "Morphing"];
    let draws = |switches| {
        let draws = colour_draws(&first_frame("instancing.glb", switches), 0);
        labels.map(|label| draws.iter().filter(|(name, _)| name.starts_with(label)).count())
    };
    assert_eq!(draws(&[]), [1, 1, 2, 2, 4, 4, 4, 4]);
    assert_eq!(draws(&[("merge-equal-materials", "off")]), [1, 4, 2, 2, 4, 4, 4, 4]);
}

#[test]
fn the_island_is_rebuilt_only_at_the_mobile_feature_level() {
    assert_eq!(first_frame("landscape.glb", &[]).total().rebuilt, 0);
    let mobile = first_frame("landscape.glb", &[("feature-level", "mobile")]);
    let sections = Vec::from_iter(colour_draws(&mobile, 0).into_iter().filter(|(name, _)| name.starts_with("Island")));
    assert!(!sections.is_empty() && sections.iter().all(|(_, path)| *path == Path::PerView));
}

#[test]
fn only_the_signposts_two_flips_invalidate_a_command_in_a_loop_of_the_lesson() {
    let frames = play(example("invalidation.glb"), &[]).take(60).skip(1);
    assert_eq!(frames.map(|frame| frame.invalidations.len()).sum::<usize>(), 2);
}

#[test]
fn every_reason_is_reachable_from_an_example() {
    let frames = [
        first_frame("three-paths.glb", &[]),
        first_frame("instancing.glb", &[("cache", "off")]),
        first_frame("landscape.glb", &[("feature-level", "mobile")]),
        play(example("invalidation.glb"), &[("lod-fade", "on")]).take(120).find(Frame::is_fading).unwrap(),
        first_frame("bad-export.glb", &[]),
    ];
    let codes = frames.iter().flat_map(rows).flat_map(|row| row.headline().reasons.codes());
    assert_eq!(BTreeSet::from_iter(codes), BTreeSet::from_iter(REASONS.iter().map(|reason| reason.code)));
}
