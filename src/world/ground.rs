//! Finds where a person could stand.

use glam::{DAffine3, DVec2, DVec3, Vec3Swizzles};
use rayon::prelude::*;

use super::{Level, LevelObject, ShapeKind, World, landscape_point};
use crate::{base::Aabb, import::Topology};

/// Where a vertical line crosses a surface.
struct Crossing {
    spot: usize,
    height: f64,
    faces_up: bool,
}

impl World {
    /// For each spot, given as X and Z, the height of the lowest floor that is neither inside a solid nor cramped.
    pub fn floors_at(&self, spots: &[DVec2]) -> Vec<Option<f64>> {
        let mut by_x = Vec::from_iter(spots.iter().copied().enumerate());
        by_x.sort_by(|(_, a), (_, b)| a.x.total_cmp(&b.x));
        let mut crossings = Vec::new();
        for level in self.levels() {
            let shown = level.objects.par_iter().filter(|object| !level.is_hidden(object) && !level.is_deleted(object));
            crossings.par_extend(shown.flat_map_iter(|object| crossings_of(level, object, &by_x)));
        }
        crossings
            .sort_by(|a, b| a.spot.cmp(&b.spot).then(a.height.total_cmp(&b.height)).then(a.faces_up.cmp(&b.faces_up)));

        let (mut floors, headroom) = (vec![None; spots.len()], self.eye_height() * 1.1);
        for column in crossings.chunk_by(|a, b| a.spot == b.spot) {
            // A surface that faces up, met from below, is the top of something that we are inside.
            let is_clear = |i: usize| {
                column.get(i + 1).is_none_or(|next| !next.faces_up && next.height - column[i].height > headroom)
            };
            floors[column[0].spot] =
                (0..column.len()).find(|&i| column[i].faces_up && is_clear(i)).map(|i| column[i].height);
        }
        floors
    }
}

/// The spots, sorted by X, that lie over or under `bounds`.
fn spots_within(by_x: &[(usize, DVec2)], bounds: Aabb) -> impl Iterator<Item = (usize, DVec2)> {
    let from = by_x[by_x.partition_point(|(_, spot)| spot.x < bounds.min.x)..].iter().copied();
    from.take_while(move |(_, spot)| spot.x <= bounds.max.x)
        .filter(move |(_, spot)| (bounds.min.z..=bounds.max.z).contains(&spot.y))
}

fn crossings_of(level: &Level, object: &LevelObject, by_x: &[(usize, DVec2)]) -> Vec<Crossing> {
    let (shape, world_from_object) = (&object.shape, level.placement_of(object).world_from_object());
    let mut crossings = Vec::new();
    let is_missed =
        |bounds: &Aabb, transform: &DAffine3| spots_within(by_x, bounds.transformed(transform)).next().is_none();
    if is_missed(&shape.bounds, &world_from_object) {
        return crossings;
    }
    let mut cross = |corners: [glam::Vec3; 3], transform: &DAffine3| {
        let corners = corners.map(|corner| transform.transform_point3(corner.as_dvec3()));
        let is_mirrored = transform.matrix3.determinant() < 0.0;
        for (spot, at) in spots_within(by_x, Aabb::from_points(corners)) {
            let crossing =
                height_in(corners, at).map(|(height, up)| Crossing { spot, height, faces_up: up != is_mirrored });
            crossings.extend(crossing);
        }
    };
    let mut cross_mesh = |transform: &DAffine3| {
        for part in shape.lods[0].parts.iter().filter(|part| part.geometry.topology == Topology::Triangles) {
            let (triangles, _) = part.geometry.indices.as_chunks::<3>();
            triangles
                .iter()
                .for_each(|triangle| cross(triangle.map(|i| part.geometry.vertices.positions[i as usize]), transform));
        }
    };
    match &shape.kind {
        ShapeKind::Rigid => cross_mesh(&world_from_object),
        ShapeKind::Instanced(instances) => {
            let (placed, bounds) =
                (instances.iter().map(|at| world_from_object * at.as_daffine3()), shape.mesh_bounds());
            placed.filter(|transform| !is_missed(&bounds, transform)).for_each(|transform| cross_mesh(&transform));
        }
        ShapeKind::Landscape { landscape, section } => {
            for quad in super::grid_points(landscape.quads) {
                let corner = |step: [u32; 2]| {
                    landscape_point(landscape, section * landscape.quads + quad + glam::UVec2::from(step))
                };
                cross([[0, 0], [0, 1], [1, 1]].map(corner), &world_from_object);
                cross([[0, 0], [1, 1], [1, 0]].map(corner), &world_from_object);
            }
        }
        ShapeKind::Deformed { .. } | ShapeKind::Particles(_) => {}
    }
    crossings
}

/// The triangle's height at a spot inside it, and whether its front faces up.
fn height_in([a, b, c]: [DVec3; 3], spot: DVec2) -> Option<(f64, bool)> {
    let [to_a, to_b, to_c] = [a, b, c].map(|corner| corner.xz() - spot);
    let areas = DVec3::new(to_c.perp_dot(to_b), to_a.perp_dot(to_c), to_b.perp_dot(to_a));
    let weights = areas / areas.element_sum();
    weights.cmpge(DVec3::ZERO).all().then(|| (weights.dot(DVec3::new(a.y, b.y, c.y)), areas.element_sum() > 0.0))
}
