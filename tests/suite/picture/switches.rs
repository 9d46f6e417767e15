//! Speed-ups change counts, and never the picture.

use drawscope::{
    app::{Arrangement, examples::EXAMPLES},
    config::{Lens, Msaa, Size},
    draw::Pass,
    import::Progress,
    world::{Edit, ObjectState},
};
use glam::dvec3;
use serde_json::json;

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
}

/// Draws five frames with occlusion culling and without, and gives how many instances it removed in each.
/// `prepare` is called before each frame with its index.
fn occluded(studio: impl Fn() -> Studio, prepare: impl Fn(&mut Studio, usize), ties: usize) -> [u32; 5] {
    let [mut on, mut off] = [studio(), studio()];
    off.stage.switches.occlusion_culling = false;
    std::array::from_fn(|frame| {
        let [on, off] = [&mut on, &mut off].map(|studio| {
            prepare(studio, frame);
            studio.shot()
        });
        assert_eq!(on.frame.total(), off.frame.total());
        assert!(on.differences(&off) <= ties, "{} pixels in frame {frame}", on.differences(&off));
        on.frame.gpu.occluded.iter().flatten().sum()
    })
}

#[test]
fn occlusion_culling_keeps_the_showcase_through_a_cut() {
    let prepare = |studio: &mut Studio, frame: usize| {
        studio.stage.views.rotate_left(usize::from(frame == 3));
        studio.seconds = 1.0 + frame as f64 / 4.0;
    };
    let removed = occluded(showcase, prepare, DEPTH_TIES);
    assert!(removed[2] > 0 && removed[3] > 0, "{removed:?}");
}

#[test]
fn what_a_wall_hid_shows_in_the_frame_that_it_goes() {
    let mut file = Gltf::cubes(600);
    let wall = file.root(json!({ "mesh": 2, "translation": [29, 10, 45], "scale": [200, 100, 1] }));
    for msaa in [Msaa::Off, Msaa::Four] {
        let prepare = |studio: &mut Studio, frame: usize| {
            studio.stage.look.msaa = msaa;
            studio.aim(dvec3(29.0, 30.0, 110.0), dvec3(29.0, 0.0, 20.0), Lens::default());
            let state = ObjectState { hidden: frame == 4, ..ObjectState::default() };
            studio.stage.world.edit(Edit::Object(studio.object(wall), state));
        };
        let removed = occluded(|| Studio::orbit(&file), prepare, 0);
        assert!(removed[3] >= 600 && removed[4] < 100, "{removed:?}");
    }
}

#[test]
fn instances_behind_a_wall_are_removed_until_it_goes() {
    let mut file = Gltf::cubes(1);
    let places = Vec::from_iter((0..900).map(|i| [(i % 30 * 2) as f32, 0.6, (i / 30) as f32]));
    // Two objects, so that the second's instances do not start the scene's data.
    places.chunks(450).for_each(|half| _ = file.instances(0, half));
    let wall = file.root(json!({ "mesh": 2, "translation": [0, 10, 45], "scale": [58, 100, 1] }));
    let prepare = |studio: &mut Studio, frame: usize| {
        studio.aim(dvec3(29.0, 30.0, 110.0), dvec3(29.0, 0.0, 20.0), Lens::default());
        let state = ObjectState { hidden: frame == 4, ..ObjectState::default() };
        studio.stage.world.edit(Edit::Object(studio.object(wall), state));
    };
    let removed = occluded(|| Studio::orbit(&file), prepare, 0);
    assert!((400..600).contains(&removed[3]) && removed[4] < 100, "{removed:?}");
}
