//! How much of a white sky each lobe reflects, by view angle and roughness.

use glam::Vec3;

use super::{Pixels, ggx_sample, half_float_pixels};

const SIDE: u32 = 32;
const SAMPLES: u32 = 128;

/// Red and green weigh GGX's f0 and f90; blue is the sheen's albedo.
pub fn albedo_table() -> Pixels<'static> {
    let center = |i: u32| (i as f32 + 0.5) / SIDE as f32;
    let row = |y: u32| {
        let lobe = Lobes::new(center(y));
        (0..SIDE).map(move |x| lobe.albedos(center(x)))
    };
    half_float_pixels([SIDE, SIDE, 1], &[(0..SIDE).flat_map(row).collect()])
}

struct Lobes {
    alpha: f32,
    ggx_normals: Vec<Vec3>,
    /// Normals spread by their cosine, each with the sheen distribution's value.
    sheen_normals: Vec<(Vec3, f32)>,
}

impl Lobes {
    fn new(roughness: f32) -> Self {
        let alpha = roughness * roughness;
        let sheen = |normal: Vec3| {
            (normal, (2.0 + 1.0 / alpha) * (1.0 - normal.z * normal.z).powf(0.5 / alpha) / std::f32::consts::TAU)
        };
        Self {
            alpha,
            ggx_normals: (0..SAMPLES).map(|i| ggx_sample(i, SAMPLES, alpha)).collect(),
            sheen_normals: (0..SAMPLES).map(|i| sheen(ggx_sample(i, SAMPLES, 1.0))).collect(),
        }
    }

    fn albedos(&self, n_v: f32) -> Vec3 {
        let eye = Vec3::new((1.0 - n_v * n_v).sqrt(), 0.0, n_v);
        // The light's cosine, and the change of measure from half vectors to light directions.
        let reflected = |halfway: Vec3| {
            let v_h = eye.dot(halfway).max(0.0);
            let n_l = (2.0 * v_h * halfway.z - n_v).max(0.0);
            (v_h, n_l, n_l * 4.0 * v_h / halfway.z)
        };
        let a2 = self.alpha * self.alpha;
        let mut sum = Vec3::ZERO;
        for (&ggx_normal, &(sheen_normal, distribution)) in self.ggx_normals.iter().zip(&self.sheen_normals) {
            let (v_h, n_l, weight) = reflected(ggx_normal);
            let masking = n_l * (n_v * n_v * (1.0 - a2) + a2).sqrt() + n_v * (n_l * n_l * (1.0 - a2) + a2).sqrt();
            let (ggx, grazing) = (weight * 0.5 / masking, (1.0 - v_h).powi(5));
            let (_, n_l, weight) = reflected(sheen_normal);
            let sheen = weight * std::f32::consts::PI * distribution * (0.25 / (n_l + n_v - n_l * n_v)).min(1.0);
            sum += Vec3::new(ggx * (1.0 - grazing), ggx * grazing, sheen);
        }
        let mean = sum / SAMPLES as f32;
        (mean.truncate() / mean.truncate().element_sum().max(1.0)).extend(mean.z.min(1.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mirror_keeps_all_light_and_the_roughest_surface_the_known_share() {
        assert!(Lobes::new(0.02).albedos(1.0).truncate().abs_diff_eq(glam::Vec2::X, 0.01));
        // Head on at alpha 1 the integral is 1 - ln 2.
        assert!((Lobes::new(1.0).albedos(1.0).truncate().element_sum() - (1.0 - 2f32.ln())).abs() < 0.01);
    }
}
