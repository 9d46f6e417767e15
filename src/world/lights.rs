//! The lights of all levels, in the world and at a brightness that suits the sky.

use glam::{DAffine3, DVec3, Vec3};

use super::Sky;
use crate::{
    base::Aabb,
    import::{Light, LightKind},
};

/// The illuminance, in lux, under which white looks white at exposure 0.
const SUN_LUX: f32 = 3.0;
/// A file's sun is left alone within this range.
const FAIR_SUN_LUX: (f32, f32) = (1.0, 6.0);
/// Likewise its lamps, by what the median one gives at the distance of its neighbours.
const FAIR_LAMP_LUX: (f32, f32) = (0.05, 3.0);
/// What brighter lamps are brought down to. Several overlap, and the sun and the sky come on top.
const DIMMED_LAMP_LUX: f32 = 1.5;
/// A lamp ends where it gives this little.
const FAINTEST_LUX: f32 = 0.002;

#[derive(Clone, Debug, PartialEq)]
pub struct Lights {
    /// The brightest directional light, or else the sky's. Only it casts shadows.
    pub sun: PlacedLight,
    pub others: Vec<PlacedLight>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlacedLight {
    pub kind: LightKind,
    pub position: DVec3,
    /// Of unit length: the way that the light travels.
    pub direction: Vec3,
    /// Colour times intensity.
    pub power: Vec3,
    /// Infinite where the file gives none.
    pub range: f32,
}

impl PlacedLight {
    /// The distance beyond which a lamp lights nothing.
    pub fn reach(&self) -> f32 {
        self.range.min((self.power.max_element() / FAINTEST_LUX).sqrt())
    }

    pub(super) fn new(light: &Light, world_from_node: &DAffine3, gains: Gains) -> Self {
        let gain = if light.kind == LightKind::Directional { gains.suns } else { gains.lamps };
        let power = light.color * light.intensity * gain;
        Self {
            kind: light.kind,
            position: world_from_node.translation,
            direction: (-world_from_node.matrix3.z_axis).normalize_or(DVec3::NEG_Y).as_vec3(),
            power,
            range: light.range.unwrap_or(f32::INFINITY),
        }
    }

    /// As warm as the built-in sky is cool, so that white stays white in the two together.
    pub(super) fn default_sun() -> Self {
        Self::sun(Vec3::new(-0.25, 0.75, 0.6), Vec3::new(0.93, 0.85, 0.69) * SUN_LUX)
    }

    pub(super) fn sun(toward: Vec3, power: Vec3) -> Self {
        Self { kind: LightKind::Directional, position: DVec3::ZERO, direction: -toward.normalize(), power, range: 0.0 }
    }
}

impl Lights {
    pub(super) fn new(mut others: Vec<PlacedLight>, sky: &Sky) -> Self {
        others.retain(|light| light.position.is_finite() && light.power.is_finite());
        let suns = others.iter().enumerate().filter(|(_, light)| light.kind == LightKind::Directional);
        let brightest = suns.min_by(|(_, a), (_, b)| b.power.max_element().total_cmp(&a.power.max_element()));
        let sun = brightest.map(|(index, _)| index).map_or_else(|| sky.sun(), |index| others.remove(index));
        others.retain(|light| light.power != Vec3::ZERO);
        Self { sun, others }
    }

    /// The one light of `--lighting reference`.
    pub fn reference() -> Self {
        Self { sun: PlacedLight::sun(Vec3::new(1.0, 2.0, 1.5), Vec3::splat(2.0)), others: Vec::new() }
    }
}

impl Default for Lights {
    fn default() -> Self {
        Self::new(Vec::new(), &Sky::Procedural)
    }
}

/// What a level's lights are multiplied by. Exporters disagree on units by factors of hundreds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Gains {
    suns: f32,
    lamps: f32,
}

impl Gains {
    pub const NONE: Self = Self { suns: 1.0, lamps: 1.0 };

    /// For `lights` as the file has them, in a level that fills `bounds`.
    pub fn fitting(lights: &[PlacedLight], bounds: &Aabb) -> Self {
        let lit = lights.iter().filter(|light| light.power.max_element().is_normal());
        let (suns, lamps): (Vec<&PlacedLight>, _) = lit.partition(|light| light.kind == LightKind::Directional);
        let sun_lux: f32 = suns.iter().map(|sun| sun.power.max_element()).sum();
        let is_fair = suns.is_empty() || (FAIR_SUN_LUX.0..=FAIR_SUN_LUX.1).contains(&sun_lux);
        let suns = if is_fair { 1.0 } else { SUN_LUX / sun_lux };
        if lamps.is_empty() || bounds.is_empty() {
            return Self { suns, lamps: 1.0 };
        }
        let spacing = bounds.radius() / (lamps.len() as f64).sqrt() / 2.0;
        let lux = |lamp: &&PlacedLight| {
            let distance = (spacing + bounds.distance_to(lamp.position)).min(f64::from(lamp.range) / 2.0);
            (f64::from(lamp.power.max_element() * suns) / (distance * distance)) as f32
        };
        let mut luxes = Vec::from_iter(lamps.iter().map(lux));
        let median = *luxes.select_nth_unstable_by(lamps.len() / 2, f32::total_cmp).1;
        let fit = if median > FAIR_LAMP_LUX.1 { DIMMED_LAMP_LUX } else { median.max(FAIR_LAMP_LUX.0) } / median;
        Self { suns, lamps: if fit.is_normal() { suns * fit } else { suns } }
    }

    /// What was done, for the list of warnings.
    pub fn notes(self) -> impl Iterator<Item = String> {
        let scaled = [("directional lights", self.suns), ("point and spot lights", self.lamps)];
        scaled.into_iter().filter(|(_, gain)| *gain != 1.0).map(|(which, gain)| {
            let (fault, verb, factor) =
                if gain < 1.0 { ("bright", "divided", 1.0 / gain) } else { ("dim", "multiplied", gain) };
            format!(
                "the file's {which} are too {fault} for the sky light, so their intensities are {verb} by {factor:.1}"
            )
        })
    }
}
