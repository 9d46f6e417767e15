//! A landscape's grid, and its sections as shapes.

use std::sync::Arc;

use glam::{UVec2, Vec3};

use super::{Part, Shape, ShapeKind, ShapeLod};
use crate::{base::Aabb, import::Landscape};

/// The position, in its node's space, of a landscape's grid point.
pub fn landscape_point(landscape: &Landscape, point: UVec2) -> Vec3 {
    let side = landscape.sections * landscape.quads;
    let flat = (point.as_vec2() / side as f32 - 0.5) * landscape.side_metres;
    Vec3::new(flat.x, landscape.heights[(point.y * (side + 1) + point.x) as usize], flat.y)
}

/// The points of a square grid with `side` points a side, X fastest.
pub fn grid_points(side: u32) -> impl Iterator<Item = UVec2> + Clone {
    (0..side * side).map(move |i| UVec2::new(i % side, i / side))
}

pub(super) fn sections(landscape: &Arc<Landscape>, part: &Part) -> Vec<Shape> {
    let section = |section: UVec2| {
        let points =
            grid_points(landscape.quads + 1).map(|point| landscape_point(landscape, section * landscape.quads + point));
        Shape {
            kind: ShapeKind::Landscape { landscape: landscape.clone(), section },
            lods: vec![ShapeLod::only(part.clone())],
            cull_below_size: 0.0,
            node_from_object: None,
            bounds: Aabb::from_points(points.map(Vec3::as_dvec3)),
        }
    };
    grid_points(landscape.sections).map(section).collect()
}
