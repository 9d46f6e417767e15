//! Equirectangular panoramas, and the built-in one.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};
use rayon::prelude::*;

use super::TEXELS_PER_JOB;
use crate::world::SkyImage;

/// -Z is in the middle, as in `shaders/pass/sky.wgsl`.
#[derive(Clone)]
pub struct Panorama {
    pub width: u32,
    pub height: u32,
    pub texels: Vec<Vec3>,
}

impl Panorama {
    fn from_fn(width: u32, height: u32, texel: impl Fn(u32, u32) -> Vec3 + Sync) -> Self {
        let indices = (0..width * height).into_par_iter().with_min_len(TEXELS_PER_JOB);
        Self { width, height, texels: indices.map(|i| texel(i % width, i / width)).collect() }
    }

    pub fn uniform(radiance: f32) -> Self {
        Self::from_fn(1, 1, |_, _| Vec3::splat(radiance))
    }

    pub fn of_image(image: &SkyImage) -> Self {
        Self::from_fn(image.pixels.width(), image.pixels.height(), |x, y| image.pixels.get_pixel(x, y).0.into())
    }

    /// A pale blue day with soft clouds over neutral ground. It is only slightly tinted, so that it keeps a model's
    /// colours, and it has no sun, which is a light of its own.
    pub fn clear_day() -> Self {
        const WIDTH: u32 = 256;
        const HEIGHT: u32 = 192;
        let [zenith, horizon, cloud, ground] =
            [[0.23, 0.36, 0.61], [0.64, 0.69, 0.75], [0.8, 0.8, 0.82], [0.16, 0.155, 0.15]].map(Vec3::from);
        let columns = Vec::from_iter((0..WIDTH).map(|x| Vec2::from_angle((x as f32 + 0.5) / WIDTH as f32 * TAU)));
        let rows = Vec::from_iter((0..HEIGHT).map(|y| Vec2::from_angle((y as f32 + 0.5) / HEIGHT as f32 * PI)));
        Self::from_fn(WIDTH, HEIGHT, |x, y| {
            let Vec2 { x: height, y: outward } = rows[y as usize];
            if height < 0.0 {
                return ground.lerp(horizon, 0.75 * (1.0 + height).powi(24) + 0.25 * (1.0 + height).powi(3));
            }
            let at = columns[x as usize] * outward / (height + 0.25);
            let billow =
                (at.x * 1.7 + 1.4 * (at.y * 1.3).sin()).sin() * (at.y * 2.1 + 1.1 * (at.x * 2.9 + 1.0).sin()).sin();
            let cover = (billow * 1.3 - 0.25).clamp(0.0, 1.0);
            zenith
                .lerp(horizon, (1.0 - height).powi(4))
                .lerp(cloud, cover * cover * (3.0 - 2.0 * cover) * (height * 5.0).min(0.7))
        })
    }

    pub fn halved(&self) -> Self {
        let corners = [(0, 0), (1, 0), (0, 1), (1, 1)];
        Self::from_fn(self.width.div_ceil(2), self.height.div_ceil(2), |x, y| {
            corners.iter().map(|(right, down)| self.texel((2 * x + right) as i32, (2 * y + down) as i32)).sum::<Vec3>()
                / 4.0
        })
    }

    fn texel(&self, x: i32, y: i32) -> Vec3 {
        self.texels[(y.clamp(0, self.height as i32 - 1) * self.width as i32 + x.rem_euclid(self.width as i32)) as usize]
    }

    pub fn toward(&self, direction: Vec3) -> Vec3 {
        let uv = Vec2::new(direction.x.atan2(-direction.z) / TAU + 0.5, direction.y.clamp(-1.0, 1.0).acos() / PI);
        let at = uv * Vec2::new(self.width as f32, self.height as f32) - 0.5;
        let (corner, within) = (at.floor().as_ivec2(), at - at.floor());
        let row = |y: i32| self.texel(corner.x, y).lerp(self.texel(corner.x + 1, y), within.x);
        row(corner.y).lerp(row(corner.y + 1), within.y)
    }
}
