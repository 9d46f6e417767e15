//! What must hold for any input. The fuzz targets call these too.

use std::sync::Arc;

use drawscope::{
    app::Stage,
    config::{Placing, Size, Switches},
    import::{Asset, Limits, Progress, Repeat, import_bytes},
    report::{FrameCounter, Report, budget::Budget},
    scene::Holdings,
    ui::{Intent, console::language},
    world::LevelId,
};

use super::invariants;

/// A file is refused in one line, or gives a sound asset that the pipeline can run.
pub fn import(bytes: &[u8]) {
    match import_bytes(bytes, "test.glb", Limits { decoded_bytes: 8 << 20 }, &Progress::default()) {
        Ok(asset) => {
            invariants::check(&asset);
            if is_quick_to_run(&asset) {
                assert_runs(asset);
            }
        }
        Err(error) => assert!(!error.to_string().contains(char::is_control), "{error:?}"),
    }
}

/// A few digits can rightly ask for millions of particles or quads.
fn is_quick_to_run(asset: &Asset) -> bool {
    asset.nodes.iter().filter_map(|node| node.details.as_ref()?.repeat.as_ref()).all(|repeat| match repeat {
        Repeat::Emitter(emitter) => emitter.count <= 1000,
        Repeat::Landscape(landscape) => landscape.heights.len() <= 5000,
        _ => true,
    })
}

/// Plays, reports and unloads a file, on both feature levels and from each kind of camera.
pub fn assert_runs(asset: Asset) {
    let (mut stage, mut counter) = (Stage::of([Arc::new(asset)]), FrameCounter::default());
    stage.world.set_animation(LevelId::PERSISTENT, Some(0));
    stage.views = [Placing::Orbit, Placing::File, Placing::Players]
        .map(|placing| stage.world.place_views(placing, 1, Size::default()))
        .concat();
    let mut run = |stage: &mut Stage, settings: &[(&str, &str)], seconds| {
        settings.iter().for_each(|(name, value)| stage.switches.set(name, value).unwrap());
        let frame = counter.run(stage.input_at(seconds));
        assert_eq!(frame.stale, [""; 0]);
        frame
    };
    run(&mut stage, &[("validate-cache", "on"), ("parallel", "off")], 0.0);
    stage.world.set_variant(LevelId::PERSISTENT, Some(0));
    let frame = run(&mut stage, &[("feature-level", "mobile"), ("pipeline", "draw-lists")], 0.7);
    for lists in frame.views.iter() {
        assert!(lists.visible_objects <= frame.tables.totals.objects);
        assert!(lists.view.clip_from_relative().is_finite(), "{:?}", lists.view);
    }
    assert!(Report::new(&frame, &[]).to_string().contains("Views"));
    stage.world.remove_level(LevelId::PERSISTENT);
    run(&mut stage, &[], 0.7);
    assert_eq!(counter.scene.holdings(), Holdings::default());
}

/// A budget sets each limit once, or is refused in words that cannot steer a terminal.
pub fn budget(bytes: &[u8]) {
    match Budget::parse(String::new(), bytes) {
        Ok(Budget { limits, .. }) => {
            assert!(!limits.is_empty() && limits.iter().all(|limit| limit.share(1).is_finite()));
            assert!(limits.windows(2).all(|pair| (pair[0].scope, pair[0].measure) != (pair[1].scope, pair[1].measure)));
        }
        Err(problem) => {
            assert!(!problem.is_empty() && !problem.contains(|c: char| c.is_control() && c != '\n'), "{problem:?}")
        }
    }
}

/// A line gets a reply and sets at most one switch, to a value that can be stored. Each completion of it is valid.
pub fn console(bytes: &[u8]) {
    let (line, before) = (String::from_utf8_lossy(bytes), Switches::default());
    let (reply, intent) = language::run(&line, before).unwrap_or_else(|reply| (reply, None));
    assert!(!reply.is_empty());
    if let Some(Intent::SetSwitches(after)) = intent {
        let (changes, mut restored) = (after.differences(&before), before);
        changes.iter().for_each(|(name, value)| restored.set(name, value).unwrap());
        assert!(changes.len() <= 1 && restored == after, "{changes:?}");
    }
    for completion in language::completions(&line) {
        language::run(&completion.text, before).unwrap();
    }
}
