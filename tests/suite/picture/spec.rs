//! The formulas of glTF 2.0's appendix B, of `KHR_lights_punctual`, of Khronos PBR Neutral and of sRGB.

use std::f32::consts::PI;

use glam::Vec3;

/// A surface that faces +Z.
#[derive(Clone, Copy)]
pub struct Surface {
    pub diffuse: Vec3,
    pub f0: Vec3,
    pub roughness: f32,
}

impl Surface {
    pub fn matt(diffuse: Vec3) -> Self {
        Self { diffuse, f0: Vec3::splat(0.04), roughness: 1.0 }
    }

    /// The radiance from one lux.
    pub fn reflected(&self, toward_light: Vec3, toward_eye: Vec3) -> Vec3 {
        let (halfway, a2) = ((toward_light + toward_eye).normalize(), self.roughness.powi(4));
        let fresnel = self.f0 + (1.0 - self.f0) * (1.0 - halfway.dot(toward_eye)).powi(5);
        let distribution = a2 / (PI * (halfway.z * halfway.z * (a2 - 1.0) + 1.0).powi(2));
        let spread = |cosine: f32| (a2 + (1.0 - a2) * cosine * cosine).sqrt();
        let visibility = 0.5 / (toward_light.z * spread(toward_eye.z) + toward_eye.z * spread(toward_light.z));
        (self.diffuse * (1.0 - fresnel.max_element()) / PI + fresnel * distribution * visibility) * toward_light.z
    }

    pub fn head_on(&self) -> Vec3 {
        self.reflected(Vec3::Z, Vec3::Z)
    }
}

/// The lux from one candela.
pub fn falloff(distance: f32, range: f32) -> f32 {
    (1.0 - (distance / range).powi(4)).clamp(0.0, 1.0) / (distance * distance)
}

pub fn cone(cosine: f32, inner_radians: f32, outer_radians: f32) -> f32 {
    ((cosine - outer_radians.cos()) / (inner_radians.cos() - outer_radians.cos())).clamp(0.0, 1.0).powi(2)
}

/// A pixel of the `lit` mode.
pub fn shown(radiance: Vec3) -> [u8; 3] {
    let (start, least) = (0.8 - 0.04, radiance.min_element());
    let color = radiance - if least < 0.08 { least - least * least / (4.0 * 0.04) } else { 0.04 };
    let peak = color.max_element();
    if peak < start {
        return srgb(color);
    }
    let new_peak = 1.0 - (1.0 - start) * (1.0 - start) / (peak + 1.0 - 2.0 * start);
    srgb(Vec3::splat(new_peak).lerp(color * new_peak / peak, 1.0 / (0.15 * (peak - new_peak) + 1.0)))
}

/// A pixel of the `base-color` mode.
pub fn srgb(linear: Vec3) -> [u8; 3] {
    bytes(linear.map(|value| if value < 0.0031308 { value * 12.92 } else { 1.055 * value.powf(1.0 / 2.4) - 0.055 }))
}

/// A pixel of the `normal` mode, or of a normal map.
pub fn normal(direction: Vec3) -> [u8; 3] {
    bytes(direction * 0.5 + 0.5)
}

fn bytes(values: Vec3) -> [u8; 3] {
    values.to_array().map(|value| (value * 255.0).round() as u8)
}
