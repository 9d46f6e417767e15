//! Searches a level for the place and direction in which a player's view costs most.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::{Budget, Scope};
use crate::{
    config::{FreeCamera, Lens},
    report::words::{counted, grouped},
    visibility::Counters,
    world::{World, grid_points},
};

/// The first round tries a grid of this side, in this many directions.
const GRID_SIDE: u32 = 8;
const DIRECTIONS: u32 = 8;
/// Each later round looks around the best few, at half the distance and angle of the one before.
const REFINED: usize = 4;
const REFINEMENTS: u32 = 2;
const FOV_DEGREES: f32 = 60.0;

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Spot {
    pub camera: FreeCamera,
    /// Of that view, over all passes.
    pub cost: Counters,
    /// How many cameras were measured.
    pub tried: u32,
}

/// With the options that put a view there again.
impl std::fmt::Display for Spot {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [eye, target] = [self.camera.eye, self.camera.target].map(|at| format!("{},{},{}", at.x, at.y, at.z));
        let (draws, rebuilds) = (counted(self.cost.draws, "draw"), counted(self.cost.rebuilt, "rebuild"));
        writeln!(
            f,
            "Worst spot\n  Of {} views at eye height, the worst has {draws} and {rebuilds}:",
            grouped(self.tried)
        )?;
        writeln!(f, "  --eye {eye} --target {target} --fov {FOV_DEGREES}")
    }
}

/// The worst is the one that uses most of a `[view]` limit; without one, that with most draws and rebuilds.
/// `None` if the world has no objects.
pub fn worst_spot(world: &World, budget: &Budget, mut measure: impl FnMut(FreeCamera) -> Counters) -> Option<Spot> {
    world.levels().find(|level| !level.objects.is_empty())?;
    let badness = |cost: &Counters| {
        let limits = budget.limits.iter().filter(|limit| limit.scope == Scope::View);
        let share = limits.map(|limit| limit.share(limit.measure.of(cost))).fold(0.0, f64::max);
        // The bits of a float that is not negative order as it does.
        (share.to_bits(), cost.draws + cost.rebuilt, cost.triangles)
    };
    // The populated bounds leave out a tenth of the objects on each side, and the edge is where most can be seen.
    let (populated, bounds) = (world.populated_bounds(), world.bounds());
    let reach = populated.half_size().xz() * 1.25;
    let low = (populated.center().xz() - reach).max(bounds.min.xz());
    let high = (populated.center().xz() + reach).min(bounds.max.xz());
    let (mut step, mut turn) = ((high - low) / f64::from(GRID_SIDE), TAU / f64::from(DIRECTIONS));
    let all_round = Vec::from_iter((0..DIRECTIONS).map(|direction| f64::from(direction) * turn));
    let mut places =
        Vec::from_iter(grid_points(GRID_SIDE).map(|at| (low + (at.as_dvec2() + 0.5) * step, all_round.clone())));

    // Short numbers can be typed again, and give the very same view.
    let steps_a_metre = 10f64.powf((1000.0 / world.eye_height()).log10().ceil());
    let tidy = |point: DVec3| (point * steps_a_metre).round() / steps_a_metre + 0.0;
    let mut found: Vec<(Spot, f64)> = Vec::new();
    for _ in 0..=REFINEMENTS {
        let mut floors = world.floors_at(&Vec::from_iter(places.iter().map(|(at, _)| *at)));
        // A level without a ground is walked at the height of its lowest objects.
        if found.is_empty() && floors.iter().all(Option::is_none) {
            floors.fill(Some(populated.min.y));
        }
        for ((at, headings), floor) in places.iter().zip(floors) {
            let Some(floor) = floor else { continue };
            let eye = tidy(DVec3::new(at.x, floor + world.eye_height(), at.y));
            for &heading in headings {
                let target = tidy(eye + DVec3::new(heading.sin(), 0.0, heading.cos()) * 4.0 * world.eye_height());
                let camera =
                    FreeCamera { eye, target, lens: Lens::Perspective { fov_y_radians: FOV_DEGREES.to_radians() } };
                found.push((Spot { camera, cost: measure(camera), tried: 0 }, heading));
            }
        }
        found.sort_by_key(|(spot, _)| std::cmp::Reverse(badness(&spot.cost)));
        (step, turn) = (step / 2.0, turn / 2.0);
        let around = |(spot, heading): &(Spot, f64)| {
            let (middle, headings) = (spot.camera.eye.xz(), vec![heading - turn, *heading, heading + turn]);
            grid_points(3)
                .map(move |at| ((middle + (at.as_dvec2() - DVec2::ONE) * step).clamp(low, high), headings.clone()))
        };
        places = found.iter().take(REFINED).flat_map(around).collect();
    }
    Some(Spot { tried: found.len() as u32, ..found.first()?.0 })
}
