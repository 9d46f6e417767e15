//! Small pictures, drawn on a real device and compared with worked-out values or with each other.

mod calls;
mod devices;
mod lights;
mod looking;
mod materials;
mod meshes;
mod spec;
mod switches;

use std::sync::{Arc, LazyLock};

use drawscope::{
    app::{Arrangement, RenderThread, Rendered, Stage},
    config::{CameraSource, FreeCamera, Lens, Lighting, Mode, Msaa, Rgb, Size, ViewSetup},
    draw::Pass,
    gpu::{Device, Picture, PictureRequest},
    import::{Asset, NodeIndex},
    report::Frame,
    world::{Edit, ObjectId, Sky, SkyImage},
};
use glam::{DVec3, Vec3};
use image::RgbaImage;
use serde_json::{Value, json};

use crate::gltf::Gltf;

static DEVICE: LazyLock<Arc<Device>> = LazyLock::new(|| Device::headless().unwrap());

/// Of [`Studio::front`].
const PIXELS_PER_METRE: f32 = 16.0;
const BLACK: [u8; 3] = [0; 3];

/// A stage with a render thread.
struct Studio {
    stage: Stage,
    seconds: f64,
    thread: RenderThread,
}

impl Studio {
    /// As the program opens a file, but small.
    fn on(device: &Arc<Device>, asset: Asset) -> Self {
        let (device, mut stage) = (device.clone(), Stage::of([Arc::new(asset)]));
        assert_eq!(stage.world.warnings(), [""; 0]);
        (stage.size, stage.switches.validate_cache) = (Size { width: 128, height: 96 }, true);
        stage.switches.set("shadow-size", "512").unwrap();
        stage.arrange(&Arrangement::default()).unwrap();
        Self { stage, seconds: 0.0, thread: RenderThread::spawn(|| Ok(device), false, || {}) }
    }

    fn orbit(file: &Gltf) -> Self {
        Self::on(&DEVICE, file.import())
    }

    /// Looks along -Z, without perspective, at X from -4 to 4 and Y from -1 to 1. Only the file's lights shine.
    fn front(file: &Gltf, mode: Mode) -> Self {
        Self::orbit(file).facing(mode)
    }

    fn facing(mut self, mode: Mode) -> Self {
        let look = &mut self.stage.look;
        (look.mode, look.lighting, look.msaa, look.background) = (mode, Lighting::Scene, Msaa::Off, Some(Rgb(BLACK)));
        self.stage.size = Size { width: 128, height: 32 };
        self.aim(DVec3::Z * 10.0, DVec3::ZERO, Lens::Orthographic { half_height: 1.0 });
        self.set_sky(image::Rgb32FImage::new(2, 1));
        self
    }

    fn set_sky(&mut self, pixels: image::Rgb32FImage) {
        self.stage.world.edit(Edit::Sky(Sky::Image(Arc::new(SkyImage { path: "sky.hdr".into(), pixels, sun: None }))));
    }

    fn aim(&mut self, eye: DVec3, target: DVec3, lens: Lens) {
        self.stage.views = vec![ViewSetup::new("View".into(), CameraSource::Free(FreeCamera { eye, target, lens }))];
    }

    /// Goes to a time in the first animation.
    fn at(&mut self, seconds: f64) -> &mut Self {
        self.stage.arrange(&Arrangement { animation: Some("0".into()), ..Arrangement::default() }).unwrap();
        self.seconds = seconds;
        self
    }

    fn object(&self, node: usize) -> ObjectId {
        self.stage.world.levels().next().unwrap().objects_of(NodeIndex(node as u32))[0].id
    }

    fn shot(&mut self) -> Shot {
        self.shot_with(|_| {})
    }

    /// One frame with these switches set.
    fn shot_under(&mut self, settings: &[(&str, &str)]) -> Shot {
        let before = self.stage.switches;
        settings.iter().for_each(|(name, value)| self.stage.switches.set(name, value).unwrap());
        let shot = self.shot();
        self.stage.switches = before;
        shot
    }

    /// Every frame must have a sound cache, and submit just what its lists count.
    fn shot_with(&mut self, adjust: impl FnOnce(&mut PictureRequest)) -> Shot {
        let mut request = self.stage.request_at(self.seconds);
        (request.picture.capture, request.picture.settle) = (true, true);
        adjust(&mut request.picture);
        self.thread.send(request);
        let Rendered { frame, mut picture } = self.thread.receive().unwrap();
        assert_eq!(frame.stale, [""; 0]);
        assert_eq!(frame.submitted.len(), frame.views.len());
        for (view, submitted) in frame.views.iter().zip(&frame.submitted) {
            for pass in Pass::ALL {
                let (counted, sent) = (view.counters()[pass], submitted[pass]);
                assert_eq!((sent.draws, sent.triangles), (counted.draws, counted.triangles), "{pass}");
            }
        }
        Shot { pixels: picture.pixels.take().unwrap(), frame, picture }
    }
}

struct Shot {
    frame: Frame,
    picture: Picture,
    pixels: RgbaImage,
}

impl Shot {
    fn pixel(&self, [x, y]: [u32; 2]) -> [u8; 3] {
        let [r, g, b, _] = self.pixels[(x, y)].0;
        [r, g, b]
    }

    /// In a front view.
    fn at(&self, x: f32, y: f32) -> [u8; 3] {
        self.pixel(front_pixel(x, y))
    }

    /// The first tiles, each to within two levels.
    #[track_caller]
    fn assert_tiles(&self, expected: &[[u8; 3]]) {
        let found = Vec::from_iter((0..expected.len()).map(|tile| self.at(tile_x(tile), 0.0)));
        let are_near = found.iter().zip(expected).all(|(found, expected)| gap(*found, *expected) <= 2);
        assert!(are_near, "found    {found:?}\nexpected {expected:?}");
    }

    /// How many pixels are more than a level away from those of `other`.
    fn differences(&self, other: &Self) -> usize {
        assert_eq!(self.pixels.dimensions(), other.pixels.dimensions());
        self.pixels.enumerate_pixels().filter(|(x, y, _)| gap(self.pixel([*x, *y]), other.pixel([*x, *y])) > 1).count()
    }

    /// How many different colours it has. Two empty pictures would be equal too.
    fn colors(&self) -> usize {
        std::collections::HashSet::<_>::from_iter(self.pixels.pixels()).len()
    }
}

fn front_pixel(x: f32, y: f32) -> [u32; 2] {
    [x + 4.0, 1.0 - y].map(|metres| (metres * PIXELS_PER_METRE) as u32)
}

fn gap(a: [u8; 3], b: [u8; 3]) -> u8 {
    (0..3).map(|channel| a[channel].abs_diff(b[channel])).max().unwrap()
}

#[track_caller]
fn assert_near(found: [u8; 3], expected: [u8; 3]) {
    assert!(gap(found, expected) <= 2, "found {found:?}, expected {expected:?}");
}

/// A front view holds eight unit squares side by side.
fn tile_x(tile: usize) -> f32 {
    tile as f32 - 3.5
}

/// What the pictures' files are made of.
impl Gltf {
    /// A node with a square of a new material.
    fn square(&mut self, material: Value, mut node: Value) -> usize {
        let (quad, material) = (self.quad(), self.material(material));
        node["mesh"] = json!(self.mesh(quad, Some(material)));
        self.root(node)
    }

    fn tiles(&mut self, materials: impl IntoIterator<Item = Value>) {
        for (tile, material) in materials.into_iter().enumerate() {
            self.square(material, json!({ "translation": [tile_x(tile), 0, 0] }));
        }
    }

    /// Shines along -Z. At zero it only keeps the default sun away.
    fn sun(&mut self, lux: f32) -> usize {
        let light = self.light(json!({ "type": "directional", "intensity": lux }));
        self.root(json!({ "extensions": light }))
    }

    /// A floor, with `count` cubes of three colours standing on it in rows of 30. Cube `i` is node `i`.
    fn cubes(count: usize) -> Self {
        let mut file = Self::default();
        let cube = file.cube();
        let meshes = [[0.8, 0.1, 0.1, 1.0], [0.1, 0.8, 0.1, 1.0], [0.1, 0.1, 0.8, 1.0]].map(|color| {
            let material = file.color_material(color);
            file.mesh(cube.clone(), Some(material))
        });
        for i in 0..count {
            file.root(json!({ "mesh": meshes[i % 3], "translation": [i % 30 * 2, 0.6, i / 30 * 2] }));
        }
        let [across, along] = [count.min(30), count.div_ceil(30)].map(|cubes| cubes as f32);
        let size = [across * 2.0 + 2.0, 0.1, along * 2.0 + 2.0];
        file.root(json!({ "mesh": meshes[1], "translation": [across - 1.0, 0, along - 1.0], "scale": size }));
        file
    }
}

fn unlit(color: Vec3) -> Value {
    json!({ "pbrMetallicRoughness": { "baseColorFactor": color.extend(1.0) }, "extensions": { "KHR_materials_unlit": {} } })
}

/// A non-metal of roughness 1.
fn matt(color: Vec3) -> Value {
    json!({ "pbrMetallicRoughness": { "baseColorFactor": color.extend(1.0), "metallicFactor": 0 } })
}
