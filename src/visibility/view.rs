//! A view, and how it measures objects.

use glam::{DMat4, DVec3, DVec4};

use crate::{
    base::Aabb,
    config::{Camera, Lens, LodChoice, Viewport},
    scene::largest_scale,
    world::{Placement, Shape},
};

/// A camera and its viewport, in one frame.
#[derive(Clone, Debug, PartialEq)]
pub struct View {
    pub name: String,
    pub camera: Camera,
    /// Where culling, LODs and shadows are worked out from, if not from `camera`.
    pub frozen: Option<Camera>,
    pub viewport: Viewport,
    pub shadows: bool,
    pub lod_bias: f32,
}

impl View {
    pub fn culling_camera(&self) -> &Camera {
        self.frozen.as_ref().unwrap_or(&self.camera)
    }

    /// From positions relative to the camera, with the world's axes. Depth is reversed: 1 is near.
    pub fn clip_from_relative(&self) -> DMat4 {
        let Camera { rotation, lens, near, far, .. } = self.camera;
        let y = 1.0 / lens.half_height_at(1.0);
        let (z_axis, w_axis) = match lens {
            Lens::Perspective { .. } => {
                let slope = near / (far - near);
                (DVec4::new(0.0, 0.0, slope, -1.0), DVec4::Z * near * (1.0 + slope))
            }
            Lens::Orthographic { .. } => (DVec4::Z / (far - near), DVec4::new(0.0, 0.0, far / (far - near), 1.0)),
        };
        DMat4::from_cols(DVec4::X * y / self.viewport.aspect(), DVec4::Y * y, z_axis, w_axis)
            * DMat4::from_quat(rotation.inverse())
    }
}

/// Chooses LODs for a view. Its shadow cascades use it too.
#[derive(Clone, Copy, Debug)]
pub struct Ruler {
    pub eye: DVec3,
    pub forward: DVec3,
    /// 2 to the power of the view's LOD bias.
    pub coarseness: f64,
    pub choice: LodChoice,
    /// max(P00, P11).
    zoom: f64,
    is_perspective: bool,
}

impl Ruler {
    pub fn new(view: &View, choice: LodChoice) -> Self {
        let camera = view.culling_camera();
        Self {
            eye: camera.position,
            forward: camera.forward(),
            coarseness: f64::from(view.lod_bias).exp2(),
            choice,
            zoom: 1.0 / (camera.lens.half_height_at(1.0) * view.viewport.aspect().min(1.0)),
            is_perspective: matches!(camera.lens, Lens::Perspective { .. }),
        }
    }

    #[inline]
    pub fn screen_size(&self, radius: f64, distance: f64) -> f32 {
        (radius * self.zoom / if self.is_perspective { distance.max(f64::MIN_POSITIVE) } else { 1.0 }) as f32
    }

    /// The distance and screen size of bounds in an object's space.
    #[inline]
    pub fn measure(&self, bounds: &Aabb, placement: &Placement) -> (f64, f32) {
        let world_from_object = placement.world_from_object();
        let distance = world_from_object.transform_point3(bounds.center()).distance(self.eye);
        (distance, self.screen_size(bounds.radius() * largest_scale(&world_from_object), distance))
    }

    /// `None` if the shape is too small to draw.
    #[inline]
    pub fn lod(&self, shape: &Shape, screen_size: f32) -> Option<u8> {
        let size = screen_size / self.coarseness as f32;
        match self.choice {
            LodChoice::Level(level) => Some(level.min(shape.lods.len() as u8 - 1)),
            LodChoice::Auto if size < shape.cull_below_size => None,
            LodChoice::Auto => Some(shape.lods[1..].iter().take_while(|lod| size < lod.below_size).count() as u8),
        }
    }

    #[inline]
    pub fn depth_of(&self, point: DVec3) -> f32 {
        (point - self.eye).dot(self.forward) as f32
    }
}
