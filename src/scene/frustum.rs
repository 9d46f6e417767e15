//! Convex volumes that views cull against.

use glam::{DAffine3, DVec3, DVec4, Vec3A, Vec4, Vec4Swizzles};

use crate::{base::Aabb, config::Camera};

/// Up to eight planes in the world. A point is inside a plane where `normal · point + w` is not negative.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Frustum {
    planes: [DVec4; Self::MAX_PLANES],
    len: usize,
}

impl Frustum {
    pub const MAX_PLANES: usize = 8;

    pub fn of_camera(camera: &Camera, aspect: f64) -> Self {
        let mut frustum = Self::default();
        let (forward, lens) = (camera.forward(), camera.lens);
        let (half, slope) = (lens.half_height_at(0.0), lens.half_height_at(1.0) - lens.half_height_at(0.0));
        for outward in [DVec3::X, DVec3::NEG_X, DVec3::Y, DVec3::NEG_Y] {
            let (stretch, outward) = (if outward.y == 0.0 { aspect } else { 1.0 }, camera.rotation * outward);
            frustum.push((forward * slope * stretch - outward).normalize(), camera.position + outward * half * stretch);
        }
        frustum.push(forward, camera.position + forward * camera.near);
        if camera.far.is_finite() {
            frustum.push(-forward, camera.position + forward * camera.far);
        }
        frustum
    }

    /// Adds a plane, if there is room. Leaving one out only lets more through.
    pub fn push(&mut self, inward: DVec3, point: DVec3) {
        if self.len < Self::MAX_PLANES {
            self.planes[self.len] = inward.extend(-inward.dot(point));
            self.len += 1;
        }
    }

    pub fn touches(&self, bounds: &Aabb) -> bool {
        let reaches = |plane: &DVec4| {
            plane.xyz().dot(bounds.center()) + plane.w + plane.xyz().abs().dot(bounds.half_size()) >= 0.0
        };
        self.planes[..self.len].iter().all(reaches)
    }

    /// The planes in another space, where 32 bits are enough.
    pub fn in_space(&self, world_from_space: &DAffine3) -> Planes {
        let mut planes = [Vec4::W; Self::MAX_PLANES];
        for (local, plane) in planes.iter_mut().zip(&self.planes[..self.len]) {
            let w = plane.xyz().dot(world_from_space.translation) + plane.w;
            *local = (world_from_space.matrix3.transpose() * plane.xyz()).extend(w + w.abs() * 1e-6).as_vec4();
        }
        let columns = [0, 4]
            .map(|first| [0, 1, 2, 3].map(|axis| Vec4::from_array(std::array::from_fn(|i| planes[first + i][axis]))));
        Planes { planes, columns }
    }
}

/// A frustum ready for testing boxes.
pub struct Planes {
    planes: [Vec4; Frustum::MAX_PLANES],
    /// X, Y, Z and W of the planes, four at a time.
    columns: [[Vec4; 4]; 2],
}

/// A bit for each plane that cuts through a box.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cutting(u32);

impl Cutting {
    pub const UNKNOWN: Self = Self(u32::MAX);
    /// The box is wholly inside.
    pub const NONE: Self = Self(0);
}

impl Planes {
    /// `None` for a box that is outside.
    #[inline]
    pub fn test(&self, center: Vec3A, half_size: Vec3A) -> Option<Cutting> {
        let (mut outside, mut cutting) = (0, 0);
        for half in 0..2 {
            let [x, y, z, w] = self.columns[half];
            let distance = x * center.x + y * center.y + z * center.z + w;
            let reach = x.abs() * half_size.x + y.abs() * half_size.y + z.abs() * half_size.z;
            outside |= distance.cmplt(-reach).bitmask();
            cutting |= distance.cmplt(reach).bitmask() << (4 * half);
        }
        (outside == 0).then_some(Cutting(cutting))
    }

    #[inline]
    pub fn cutting(&self, Cutting(bits): Cutting) -> impl Iterator<Item = Vec4> {
        self.planes.iter().enumerate().filter(move |(i, _)| bits >> i & 1 == 1).map(|(_, plane)| *plane)
    }
}
