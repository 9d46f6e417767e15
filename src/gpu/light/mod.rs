//! What lighting binds: the sky light, the table of albedos, and each view's lamps.

mod albedo;
mod lamps;
mod panorama;
mod sky;

pub(super) use albedo::albedo_table;
pub(super) use lamps::{LAMP_SLICES, list_lamps};
pub(super) use sky::SkyLight;

use glam::Vec3;
use rayon::prelude::*;

use super::store::Pixels;

/// Fewer do not repay handing them to another thread.
const TEXELS_PER_JOB: usize = 16_384;

/// Half floats, which every device can filter.
fn half_float_pixels(size: [u32; 3], levels: &[Vec<Vec3>]) -> Pixels<'static> {
    let halves = |texel: &Vec3| {
        texel.min(Vec3::splat(6e4)).extend(1.0).to_array().map(|value| half::f16::from_f32(value).to_le_bytes())
    };
    let levels = levels.iter().map(|texels| {
        let texels: Vec<_> = texels.par_iter().with_min_len(TEXELS_PER_JOB).map(halves).collect();
        texels.into_flattened().into_flattened().into()
    });
    Pixels { format: wgpu::TextureFormat::Rgba16Float, size, levels: levels.collect() }
}

/// The `index`th of `count` microfacet normals about +Z, spread evenly over the GGX distribution.
fn ggx_sample(index: u32, count: u32, alpha: f32) -> Vec3 {
    let (share, turn) = ((index as f32 + 0.5) / count as f32, index.reverse_bits() as f32 / u32::MAX as f32);
    let cosine = ((1.0 - share) / (1.0 + (alpha * alpha - 1.0) * share)).sqrt();
    (glam::Vec2::from_angle(turn * std::f32::consts::TAU) * (1.0 - cosine * cosine).max(0.0).sqrt()).extend(cosine)
}
