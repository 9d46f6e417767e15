//! The pipeline without a device, on scenes small enough to count on paper.

mod animation;
mod buckets;
mod cameras;
mod edits;
mod factories;
mod invalidation;
mod levels;
mod lods;
mod odd;
mod paths;
mod random;
mod shadows;
mod sorting;
mod steady;

use std::sync::Arc;

use drawscope::{
    app::Stage,
    config::{CameraSource, FreeCamera, Lens, Size, ViewSetup},
    draw::Pass,
    import::Material,
    report::{Frame, FrameCounter, MeshRow, RebuildTally},
    scene::Cause,
    world::{Edit, MaterialId, ObjectId, ObjectState},
};
use glam::DVec3;
use serde_json::{Value, json};

use crate::gltf::{Gltf, png};

/// A camera's eye and target.
type Sight = ([f64; 3], [f64; 3]);

/// Sees 20 m to each side of the origin.
const FRONT: Sight = ([0.0, 0.0, 20.0], [0.0; 3]);
const BACK: Sight = ([0.0, 0.0, -20.0], [0.0; 3]);
const AWAY: Sight = ([0.0, 0.0, 20.0], [0.0, 0.0, 40.0]);

/// A stage and its scene. Views are square and 90° wide, so screen size is radius over distance.
struct Rig {
    stage: Stage,
    counter: FrameCounter,
    seconds: f64,
}

impl Rig {
    /// Seen from [`FRONT`], with `validate-cache` on and shadows off.
    #[track_caller]
    fn new(file: &Gltf) -> Self {
        Self::of(Stage::of([Arc::new(file.import())]))
    }

    fn of(stage: Stage) -> Self {
        let mut rig = Self { stage, counter: FrameCounter::default(), seconds: 0.0 };
        rig.set("validate-cache=on shadows=off").look(&[FRONT]);
        rig
    }

    /// Takes `NAME=VALUE` pairs, parted by spaces.
    fn set(&mut self, settings: &str) -> &mut Self {
        for (name, value) in settings.split_whitespace().map(|setting| setting.split_once('=').unwrap()) {
            self.stage.switches.set(name, value).unwrap();
        }
        self
    }

    fn look(&mut self, sights: &[Sight]) -> &mut Self {
        let lens = Lens::Perspective { fov_y_radians: 90f32.to_radians() };
        let camera = |&(eye, target): &Sight| FreeCamera { eye: eye.into(), target: target.into(), lens };
        let view = |sight| ViewSetup::new("View".into(), CameraSource::Free(camera(sight)));
        self.stage.views = sights.iter().map(view).collect();
        let columns = (sights.len() as f64).sqrt().ceil() as u32;
        self.stage.size = Size { width: 100 * columns, height: 100 * (sights.len() as u32).div_ceil(columns) };
        self
    }

    #[track_caller]
    fn frame(&mut self) -> Frame {
        let frame = self.counter.run(self.stage.input_at(self.seconds));
        assert_eq!(frame.stale, [""; 0]);
        frame
    }

    fn at(&mut self, seconds: f64) -> &mut Self {
        self.seconds = seconds;
        self
    }

    /// Runs the frame that loads the scene, so that the next one shows only what changes.
    fn loaded(mut self) -> Self {
        self.frame();
        self
    }

    fn edit(&mut self, object: u32, change: impl FnOnce(&mut ObjectState)) -> &mut Self {
        let (level, held) = self.stage.world.object(ObjectId(object)).unwrap();
        let mut state = level.state_of(held);
        change(&mut state);
        self.stage.world.edit(Edit::Object(ObjectId(object), state));
        self
    }

    fn edit_material(&mut self, material: u32, change: impl FnOnce(&mut Material)) -> &mut Self {
        let (level, index) = self.stage.world.material(MaterialId(material)).unwrap();
        let mut edited = Material::clone(&level.materials[index]);
        change(&mut edited);
        self.stage.world.edit(Edit::Material(MaterialId(material), Arc::new(edited)));
        self
    }

    fn position(&self, object: u32) -> DVec3 {
        self.counter.scene.placements[ObjectId(object)].position
    }
}

/// Commands reused, commands rebuilt and draws, by view.
fn counts(frame: &Frame, pass: Pass) -> Vec<[u32; 3]> {
    frame.views.iter().map(|view| view.counters()[pass]).map(|c| [c.reused, c.rebuilt, c.draws]).collect()
}

fn triangles(frame: &Frame, pass: Pass) -> Vec<u64> {
    frame.views.iter().map(|view| view.counters()[pass].triangles).collect()
}

fn visible(frame: &Frame) -> Vec<u32> {
    frame.views.iter().map(|view| view.visible_objects).collect()
}

/// Each entry of the log: its cause, its objects and the commands that it rebuilt.
fn log(frame: &Frame) -> Vec<(Cause, u32, u32)> {
    frame.invalidations.iter().map(|entry| (entry.cause, entry.objects, entry.commands_rebuilt)).collect()
}

fn rows(frame: &Frame) -> Vec<MeshRow<'_>> {
    let tally = RebuildTally::of(frame);
    frame.tables.batch_ids().map(|batch| MeshRow::new(frame, &tally, batch)).collect()
}

/// A line for each row and pass, such as `base per-view cache-off,override [1, 0]`.
fn paths(frame: &Frame) -> Vec<String> {
    let passes = rows(frame).into_iter().flat_map(|row| row.passes);
    let lines = passes.map(|(pass, row)| {
        assert_eq!(row.bucket.is_some(), row.reasons.is_empty());
        let reasons = Vec::from_iter(row.reasons.codes()).join(",");
        format!("{pass} {} {reasons} {:?}", row.path, row.rebuilds).replace("  ", " ")
    });
    lines.collect()
}

/// The objects of each draw of the first view.
fn drawn(frame: &Frame, pass: Pass) -> Vec<Vec<u32>> {
    let lists = frame.views[0].lists_of(pass);
    let objects = lists.flat_map(|list| list.draws.iter().map(|draw| list.objects(draw)));
    objects.map(|objects| objects.iter().map(|object| object.0).collect()).collect()
}

/// Cubes of one mesh and material, in rows of ten about the origin.
fn cubes(count: usize) -> Gltf {
    let mut file = Gltf::default();
    let material = file.color_material([1.0; 4]);
    let mesh = file.cube_mesh(Some(material));
    for index in 0..count as i32 {
        file.root(json!({ "mesh": mesh, "translation": [index % 10 * 2 - 9, index / 10 % 10 * 2 - 9, -index / 100] }));
    }
    file
}

/// A cube at the origin, with a material of its own.
fn add_cube(file: &mut Gltf, material: Value, extras: Value) -> usize {
    let material = file.material(material);
    let mesh = file.cube_mesh(Some(material));
    file.root(json!({ "mesh": mesh, "extras": extras }))
}

fn one_cube(material: Value, extras: Value) -> Gltf {
    let mut file = Gltf::default();
    add_cube(&mut file, material, extras);
    file
}

/// A cube that follows one joint, whose node this gives.
fn add_skinned(file: &mut Gltf) -> usize {
    let (joint, cube) = (file.root(json!({})), file.cube());
    let (skin, cube) = (file.skin(&[joint], &[]), file.skinned(cube, 0));
    let node = file.show(cube, None);
    file.json["nodes"][node]["skin"] = json!(skin);
    joint
}

/// A flat terrain 8 m wide, of 2×2 sections. LOD 0 has 32 triangles a section, and LOD 1, from 12 m away, has 8.
fn add_landscape(file: &mut Gltf, subsections: bool) -> usize {
    let heights = file.image(&png(2, &[[0, 0, 0, 255]; 4]));
    let extras = json!({
        "drawscope_landscape": heights, "drawscope_landscape_size": 8, "drawscope_landscape_sections": 2,
        "drawscope_landscape_quads": 4, "drawscope_landscape_subsections": subsections,
    });
    add_cube(file, json!({}), extras)
}

/// An object whose LODs have 12, 2 and 1 triangles. Its radius is √3 / 2.
fn add_lod_chain(file: &mut Gltf) -> usize {
    let (cube, quad) = (file.cube(), file.quad());
    let speck =
        json!({ "attributes": { "POSITION": file.accessor(&[[0.0_f32; 3], [0.5, 0.0, 0.0], [0.0, 0.5, 0.0]]) } });
    let nodes = [cube, quad, speck].map(|primitive| file.show(primitive, None));
    for (lod, node) in nodes.into_iter().enumerate() {
        file.json["nodes"][node]["name"] = json!(format!("Rock{}_LOD{lod}", nodes[0]));
    }
    nodes[0]
}
