//! Particles: a function of the seed and the step alone, so any frame can be reached directly.

use std::f32::consts::TAU;

use glam::{DVec3, Vec2, Vec3, Vec4};

use crate::{base::Aabb, import::Emitter};

const STEPS_PER_SECOND: f64 = 60.0;

/// A particle's position and size; then its turn, its opacity and two numbers that pick its axis of spin.
pub const WORDS_PER_PARTICLE: u32 = 2;

/// The fixed step in which `seconds` falls.
pub(super) fn step_at(seconds: f64) -> i64 {
    (seconds * STEPS_PER_SECOND).round() as i64
}

/// Appends every particle as it is at `step`, and returns their bounds.
///
/// Births are spread evenly over a lifetime, and a particle is born again as it dies, so the emitter is always full.
pub(super) fn simulate(emitter: &Emitter, mesh_bounds: &Aabb, step: i64, words: &mut Vec<Vec4>) -> Aabb {
    let lives = step as f64 / STEPS_PER_SECOND / f64::from(emitter.lifetime_seconds);
    let (mut low, mut high) = (Vec3::INFINITY, Vec3::NEG_INFINITY);
    let least_rise = emitter.spread_radians.cos();
    for particle in 0..emitter.count {
        let lives = lives + f64::from(particle) / f64::from(emitter.count);
        let (life, spent) = (lives.floor() as i64, (lives - lives.floor()) as f32);
        let seed = [u64::from(emitter.seed), u64::from(particle), life as u64];
        let mut random = fastrand::Rng::with_seed(xxhash_rust::xxh3::xxh3_64(bytemuck::bytes_of(&seed)));

        let birthplace = Vec2::from_angle(random.f32() * TAU) * random.f32().sqrt() * emitter.radius;
        let rise = least_rise + (1.0 - least_rise) * random.f32();
        let sideways = Vec2::from_angle(random.f32() * TAU) * (1.0 - rise * rise).max(0.0).sqrt();
        let velocity = Vec3::new(sideways.x, rise, sideways.y) * emitter.metres_per_second * (0.6 + 0.4 * random.f32());
        let age = spent * emitter.lifetime_seconds;
        let position = Vec3::new(birthplace.x, -0.5 * emitter.gravity * age * age, birthplace.y) + velocity * age;

        let size = emitter.size[0] + (emitter.size[1] - emitter.size[0]) * spent;
        let turn = random.f32() * TAU + (random.f32() - 0.5) * 2.0 * spent;
        let opacity = (spent * 8.0).min(1.0) * (1.0 - spent);
        words.extend([position.extend(size), Vec4::new(turn, opacity, random.f32(), random.f32())]);
        (low, high) = (low.min(position), high.max(position));
    }
    padded(Aabb { min: low.as_dvec3(), max: high.as_dvec3() }, emitter, mesh_bounds)
}

/// Bounds that no particle ever leaves.
pub(super) fn reach(emitter: &Emitter, mesh_bounds: &Aabb) -> Aabb {
    let flight = f64::from(emitter.metres_per_second * emitter.lifetime_seconds).abs();
    let fall = -0.5 * f64::from(emitter.gravity) * f64::from(emitter.lifetime_seconds).powi(2);
    let spread = f64::from(emitter.spread_radians);
    let sideways = f64::from(emitter.radius) + flight * spread.min(std::f64::consts::FRAC_PI_2).sin();
    let min = DVec3::new(-sideways, fall.min(0.0) + flight * spread.cos().min(0.0), -sideways);
    padded(Aabb { min, max: DVec3::new(sideways, flight + fall.max(0.0), sideways) }, emitter, mesh_bounds)
}

/// Widens the bounds of the particles' centres by the largest particle, however it is turned.
fn padded(centers: Aabb, emitter: &Emitter, mesh_bounds: &Aabb) -> Aabb {
    let radius =
        mesh_bounds.min.abs().max(mesh_bounds.max.abs()).length() * f64::from(emitter.size[0].max(emitter.size[1]));
    Aabb { min: centers.min - radius, max: centers.max + radius }
}
