//! Speed-ups change counts, and never the picture.

use drawscope::{
    app::{Arrangement, examples::EXAMPLES},
    config::Size,
    draw::Pass,
    import::Progress,
};

use super::{DEVICE, Shot, Studio};
use crate::gltf::Gltf;

/// Of the showcase's 36,864 pixels, those that may change because two surfaces have the very same depth.
const DEPTH_TIES: usize = 8;

fn showcase() -> Studio {
    let example = &EXAMPLES[0];
    let mut studio = Studio::on(&DEVICE, example.import(&Progress::default()).unwrap());
    studio.stage.size = Size { width: 256, height: 144 };
    let wanted = Arrangement { views: Some(example.views), placing: Some(example.placing), ..Arrangement::default() };
    studio.stage.arrange(&wanted).unwrap();
    studio.at(1.0);
    studio
}

#[test]
fn caching_and_instancing_change_counts_alone() {
    let mut studio = Studio::orbit(&Gltf::cubes(300));
    let [plain, uncached, unmerged] =
        [("cache", "on"), ("cache", "off"), ("instancing", "off")].map(|setting| studio.shot_under(&[setting]));
    let counts = |shot: &Shot| {
        let base = shot.frame.views[0].counters()[Pass::Base];
        (base.reused, base.rebuilt, base.draws)
    };
    assert_eq!([&plain, &uncached, &unmerged].map(counts), [(301, 0, 3), (0, 301, 301), (301, 0, 301)]);
    assert!(plain.colors() > 100);
    assert_eq!([uncached.differences(&plain), unmerged.differences(&plain)], [0, 0]);
}

#[test]
fn no_switch_changes_the_showcase() {
    let mut studio = showcase();
    let plain = studio.shot();
    assert!(plain.colors() > 5000);
    let cases: &[&[(&str, &str)]] = &[
        &[("cache", "off")],
        &[("instancing", "off")],
        &[("sort", "off")],
        &[("merge-equal-materials", "off")],
        &[("frustum-culling", "off")],
        &[("parallel", "off")],
        &[("multi-draw", "off")],
        &[("depth-prepass", "on")],
        &[("force-dynamic", "on")],
        &[("feature-level", "mobile")],
        &[("pipeline", "draw-lists")],
        &[("pipeline", "draw-lists"), ("force-dynamic", "on"), ("feature-level", "mobile"), ("depth-prepass", "on")],
        &[],
    ];
    let differences = cases.iter().map(|settings| (settings, studio.shot_under(settings).differences(&plain)));
    assert_eq!(Vec::from_iter(differences.filter(|(_, pixels)| *pixels > DEPTH_TIES)), []);

    // Occlusion culling goes by what earlier frames saw, which a cut makes wrong.
    let [off, on] = ["off", "on"].map(|value| {
        studio.stage.switches.set("occlusion-culling", value).unwrap();
        let shots = [0, 1, 2, 3].map(|frame| {
            studio.stage.views.rotate_left(usize::from(frame == 2));
            studio.seconds = 1.0 + f64::from(frame) / 4.0;
            studio.shot()
        });
        studio.stage.views.rotate_right(1);
        shots
    });
    for (frame, (off, on)) in off.iter().zip(&on).enumerate() {
        assert_eq!(on.frame.total(), off.frame.total());
        assert!(on.differences(off) <= DEPTH_TIES, "{} pixels in frame {frame}", on.differences(off));
    }
}
