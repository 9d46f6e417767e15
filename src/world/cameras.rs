//! Places the views' cameras in the world, and finds where each is in a frame.

use std::f64::consts::TAU;

use glam::{DMat3, DQuat, DVec2, DVec3, Vec3Swizzles};

use super::{LevelId, World};
use crate::{
    base::Aabb,
    config::{Camera, CameraSource, FreeCamera, Lens, Placing, Size, ViewSetup},
    import::NodeIndex,
};

const EYE_HEIGHT_METRES: f64 = 1.7;
/// Places tried for each player, in case the first is inside something.
const TRIES: usize = 12;

impl World {
    /// The setups of `count` views that share a picture of `size`.
    pub fn place_views(&self, placing: Placing, count: usize, size: Size) -> Vec<ViewSetup> {
        let mut views = match placing {
            Placing::Orbit => Vec::new(),
            Placing::File => self.file_cameras().take(count).collect(),
            Placing::Players => self.players(count),
        };
        let bounds = self.bounds();
        for (view, viewport) in size.split(count).iter().enumerate().skip(views.len()) {
            let (azimuth, elevation) = (TAU / 8.0 + TAU * view as f64 / count as f64, 25f64.to_radians());
            let toward_eye =
                DVec3::new(azimuth.sin() * elevation.cos(), elevation.sin(), azimuth.cos() * elevation.cos());
            let camera =
                FreeCamera::framing(bounds.center(), bounds.radius(), toward_eye, Lens::default(), viewport.aspect());
            views.push(ViewSetup::new(format!("Orbit {}", view + 1), CameraSource::Free(camera)));
        }
        views
    }

    /// A view for each camera of the persistent level, in node order.
    pub fn file_cameras(&self) -> impl Iterator<Item = ViewSetup> {
        self.level(LevelId::PERSISTENT).into_iter().flat_map(|level| {
            level.cameras.iter().enumerate().map(|(number, &(node, camera))| {
                let names = [&*level.asset.nodes[node].name, &level.asset.cameras[camera].name];
                let name = names.into_iter().find(|name| !name.is_empty());
                ViewSetup::new(
                    name.map_or_else(|| format!("Camera {}", number + 1), Into::into),
                    CameraSource::File { node: node.0 },
                )
            })
        })
    }

    /// Where a camera is now. A file's camera that is gone gives way to the first orbit.
    pub fn camera(&self, source: &CameraSource) -> Camera {
        let bounds = self.bounds();
        let free = match *source {
            CameraSource::Free(free) => free,
            CameraSource::File { node } => match self.file_camera(NodeIndex(node)) {
                Some(camera) => return camera,
                None => return self.camera(&self.place_views(Placing::Orbit, 1, Size::default())[0].camera),
            },
        };
        let (near, far) = match free.lens {
            // Reversed floating-point depth stays precise however near the near plane is, so it is at most 10 cm away.
            Lens::Perspective { .. } => {
                (free.eye.distance(free.target).min(bounds.radius()).clamp(1e-9, 100.0) * 1e-3, f64::INFINITY)
            }
            Lens::Orthographic { .. } => (0.0, 2.0 * (free.eye.distance(bounds.center()) + bounds.radius())),
        };
        Camera { position: free.eye, rotation: free.rotation(), lens: free.lens, near, far }
    }

    /// A free camera that sees what `source` sees now, for the user to steer from there.
    pub fn take_over(&self, source: &CameraSource) -> FreeCamera {
        if let CameraSource::Free(free) = source {
            return *free;
        }
        let (camera, bounds) = (self.camera(source), self.bounds());
        let depth = (bounds.center() - camera.position).dot(camera.forward()).max(bounds.radius() / 20.0);
        FreeCamera { eye: camera.position, target: camera.position + camera.forward() * depth, lens: camera.lens }
    }

    fn file_camera(&self, node: NodeIndex) -> Option<Camera> {
        let level = self.level(LevelId::PERSISTENT)?;
        let (_, index) = *level.cameras.iter().find(|(camera_node, _)| *camera_node == node)?;
        let (camera, lens) = (&level.asset.cameras[index], level.lenses[index]);
        let world_from_node = Some(level.hierarchy.world_from_node[node]).filter(|transform| transform.is_finite())?;
        // glTF ignores a camera's scale.
        let back = world_from_node.matrix3.z_axis.normalize_or(DVec3::Z);
        let right = world_from_node.matrix3.y_axis.cross(back).normalize_or(back.any_orthonormal_vector());
        let rotation = DQuat::from_mat3(&DMat3::from_cols(right, back.cross(right), back));
        let endless = if matches!(lens, Lens::Perspective { .. }) {
            f64::INFINITY
        } else {
            f64::from(camera.near) + 4.0 * level.bounds.radius().max(1.0)
        };
        let far = camera.far.map_or(endless, f64::from);
        Some(Camera { position: world_from_node.translation, rotation, lens, near: camera.near.into(), far })
    }

    /// How high a person's eyes are: less than life size in a scene too small to stand in.
    pub fn eye_height(&self) -> f64 {
        EYE_HEIGHT_METRES.min(self.bounds().radius() / 2.0)
    }

    /// Where most objects are: a ground plane or a distant backdrop would swamp the plain bounds.
    pub fn populated_bounds(&self) -> Aabb {
        const SAMPLES: usize = 4096;
        let sampled = self.levels().flat_map(|level| {
            let objects = level.objects.iter().step_by(level.objects.len().div_ceil(SAMPLES).max(1));
            objects
                .filter(|object| !level.is_hidden(object) && !level.is_deleted(object))
                .map(|object| level.bounds_of(object))
        });
        let boxes = Vec::from_iter(sampled);
        let tenth = |value: &dyn Fn(&Aabb) -> f64| {
            let mut values = Vec::from_iter(boxes.iter().map(value));
            *values.select_nth_unstable_by(boxes.len() / 10, f64::total_cmp).1
        };
        if boxes.is_empty() {
            return self.bounds();
        }
        let min = DVec3::from_array([0, 1, 2].map(|axis| tenth(&|bounds| bounds.min[axis])));
        let max = DVec3::from_array([0, 1, 2].map(|axis| -tenth(&|bounds| -bounds.max[axis])));
        Aabb { min, max }
    }

    /// Cameras on a ring about the middle of the level, each standing on the ground and looking inwards.
    fn players(&self, count: usize) -> Vec<ViewSetup> {
        let area = self.populated_bounds();
        let spot = |attempt: usize| {
            let (player, attempt) = (attempt / TRIES, (attempt % TRIES) as f64);
            let angle = TAU / 8.0 + TAU * (player as f64 + attempt * 0.021) / count as f64;
            let reach = 0.7 - 0.3 * (attempt * 0.382).fract();
            area.center().xz() + DVec2::new(angle.sin(), angle.cos()) * area.half_size().xz() * reach
        };
        let spots = Vec::from_iter((0..count * TRIES).map(spot));
        let floors = self.floors_at(&spots);
        // A level look from the top of a model or a tree sees nothing of it.
        let is_tall = area.half_size().y > area.radius() / 5.0;
        let is_perch = |floor: f64| is_tall && floor + self.eye_height() > area.max.y;
        let player = |player: usize| {
            let tried = (player * TRIES..(player + 1) * TRIES).filter_map(|i| Some((spots[i], floors[i]?)));
            let outside = || (area.center().xz() + (spots[player * TRIES] - area.center().xz()) * 2.5, area.min.y);
            // The lowest floor is the street, and not a roof; slight differences do not count.
            let storey = |(_, floor): &(DVec2, f64)| ((floor - area.min.y) / self.eye_height()) as i64;
            let (spot, floor) = tried.filter(|(_, floor)| !is_perch(*floor)).min_by_key(storey).unwrap_or_else(outside);
            let eye = DVec3::new(spot.x, floor + self.eye_height(), spot.y);
            let target = Some(area.center().with_y(eye.y)).filter(|target| *target != eye).unwrap_or(eye - DVec3::Z);
            let lens = Lens::Perspective { fov_y_radians: 60f32.to_radians() };
            ViewSetup::new(format!("Player {}", player + 1), CameraSource::Free(FreeCamera { eye, target, lens }))
        };
        (0..count).map(player).collect()
    }
}
