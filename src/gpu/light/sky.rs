//! The sky light: a panorama for the background, and a cube of it blurred for each roughness.

use std::f32::consts::PI;

use glam::Vec3;
use rayon::prelude::*;

use super::{ggx_sample, half_float_pixels, panorama::Panorama};
use crate::{gpu::Device, world::Sky};

const LEVELS: u32 = 5;

#[derive(Clone, Debug)]
pub struct SkyLight {
    pub panorama: wgpu::TextureView,
    pub cube: wgpu::TextureView,
}

impl SkyLight {
    pub const LAST_LEVEL: f32 = (LEVELS - 1) as f32;

    pub fn new(gpu: &Device, sky: &Sky) -> Self {
        match sky {
            Sky::Procedural => Self::of(gpu, Panorama::clear_day(), 64, 16),
            Sky::Image(image) => {
                // Four faces go round the horizon, so a larger cube would hold no more.
                let side = (image.pixels.width() / 4).next_power_of_two().clamp(1 << (LEVELS - 1), 256);
                Self::of(gpu, Panorama::of_image(image), side, 64)
            }
        }
    }

    /// The environment of `--lighting reference`.
    pub fn reference(gpu: &Device) -> Self {
        Self::of(gpu, Panorama::uniform(0.5), 1 << (LEVELS - 1), 1)
    }

    fn of(gpu: &Device, panorama: Panorama, side: u32, samples: u32) -> Self {
        let background =
            half_float_pixels([panorama.width, panorama.height, 1], std::slice::from_ref(&panorama.texels));
        let pyramid =
            Vec::from_iter(std::iter::successors(Some(panorama), |larger| (larger.width > 4).then(|| larger.halved())));
        let level = |level: u32| {
            let (side, roughness) = (side >> level, level as f32 / Self::LAST_LEVEL);
            // The smallest levels are the widest blurs, and can afford the most samples.
            let taps = taps(&pyramid, roughness, side, if level == 0 { 1 } else { samples << (level - 1) });
            (0..6 * side * side)
                .into_par_iter()
                .map(|texel| blurred(&taps, cube_direction(texel, side)))
                .collect::<Vec<_>>()
        };
        let cube = half_float_pixels([side, side, 6], &Vec::from_iter((0..LEVELS).map(level)));
        let as_cube =
            wgpu::TextureViewDescriptor { dimension: Some(wgpu::TextureViewDimension::Cube), ..Default::default() };
        Self {
            panorama: background.upload(gpu, "sky").create_view(&Default::default()),
            cube: cube.upload(gpu, "sky light").create_view(&as_cube),
        }
    }
}

/// Directions about +Z that sample a GGX lobe, each with the panorama whose texels are as large as its share.
fn taps(pyramid: &[Panorama], roughness: f32, side: u32, count: u32) -> Vec<(Vec3, &Panorama)> {
    let alpha = (roughness * roughness).max(1e-3);
    let tap = |index: u32| {
        let halfway = if count == 1 { Vec3::Z } else { ggx_sample(index, count, alpha) };
        let density = alpha * alpha / (4.0 * PI * (halfway.z * halfway.z * (alpha * alpha - 1.0) + 1.0).powi(2));
        let steradians = (2.0 / (count as f32 * density)).max(2.0 * PI / 3.0 / (side * side) as f32);
        let is_coarse_enough = |panorama: &&Panorama| 4.0 * PI / panorama.texels.len() as f32 >= steradians / 2.0;
        (
            2.0 * halfway.z * halfway - Vec3::Z,
            pyramid.iter().find(is_coarse_enough).unwrap_or(&pyramid[pyramid.len() - 1]),
        )
    };
    (0..count).map(tap).filter(|(direction, _)| direction.z > 0.0).collect()
}

fn blurred(taps: &[(Vec3, &Panorama)], normal: Vec3) -> Vec3 {
    let (x, y) = normal.any_orthonormal_pair();
    let light = taps.iter().map(|(tap, panorama)| panorama.toward(x * tap.x + y * tap.y + normal * tap.z) * tap.z);
    light.sum::<Vec3>() / taps.iter().map(|(tap, _)| tap.z).sum::<f32>()
}

/// Faces go +X, -X, +Y, -Y, +Z, -Z.
fn cube_direction(texel: u32, side: u32) -> Vec3 {
    let [u, v] = [texel % side, texel / side % side].map(|i| (i as f32 + 0.5) / side as f32 * 2.0 - 1.0);
    let faces = [[1.0, -v, -u], [-1.0, -v, u], [u, 1.0, v], [u, -1.0, -v], [u, -v, 1.0], [-u, -v, -1.0]];
    Vec3::from(faces[(texel / (side * side)) as usize]).normalize()
}
