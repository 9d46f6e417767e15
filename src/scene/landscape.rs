//! A landscape's data for both feature levels, and the rule that gives a section its LOD.
//!
//! Vertices slide onto the next coarser grid as they near their LOD's far edge, by their own distance from the camera.
//! Neighbouring sections therefore agree along their border, and a section has finished morphing when it switches.

use std::sync::Arc;

use glam::{DVec3, UVec2, Vec2, Vec3, Vec3Swizzles, Vec4};

use super::uploads::{Word, word};
use crate::{
    draw::Address,
    import::{Geometry, Landscape, Vertices},
    world::{grid_points, landscape_point},
};

/// LOD 0 ends this many section sides from the camera, and each further LOD at twice the distance of the one before.
pub const FIRST_LOD_SIDES: f32 = 3.0;
/// The share of that distance at which morphing starts and ends. The start lies beyond the far corner of any section
/// of the finer LOD: 2 × 0.76 > 1 + √2 / 3.
pub const MORPH_SPAN: [f32; 2] = [0.76, 0.99];

/// The coarsest LOD has 2×2 quads, so that it can still be split into subsections.
pub fn lod_count(landscape: &Landscape) -> u8 {
    landscape.quads.ilog2() as u8
}

/// The camera relative to a section's corner, in grid cells. Y is its height over the whole terrain, at least `lift`
/// times the first LOD's reach. It is rounded so that neighbouring sections get exactly the same point.
pub fn eye_in_section(landscape: &Landscape, section: UVec2, top: f32, eye_in_node: DVec3, lift: f32) -> Vec3 {
    let cells = f64::from(landscape.sections * landscape.quads);
    let per_metre = cells / f64::from(landscape.side_metres);
    let flat = ((eye_in_node.xz() * per_metre + cells / 2.0) * 64.0).round().clamp_length_max(8e6) / 64.0;
    let flat = (flat - (section * landscape.quads).as_dvec2()).as_vec2();
    let height = ((eye_in_node.y - f64::from(top)) * per_metre).min(1e9) as f32;
    Vec3::new(flat.x, height.max(lift * FIRST_LOD_SIDES * landscape.quads as f32), flat.y)
}

pub fn section_lod(landscape: &Landscape, eye: Vec3) -> u8 {
    let side = landscape.quads as f32;
    let distance = (eye.xz() - eye.xz().clamp(Vec2::ZERO, Vec2::splat(side))).extend(eye.y).length();
    let reach = |lod: u8| FIRST_LOD_SIDES * side * (1 << lod) as f32;
    (0..lod_count(landscape) - 1).take_while(|lod| distance >= reach(*lod)).count() as u8
}

/// A grid point's normal and height.
fn sample(landscape: &Landscape, point: UVec2) -> Vec4 {
    let last = UVec2::splat(landscape.sections * landscape.quads);
    let slope = |step: UVec2| {
        landscape_point(landscape, (point + step).min(last)) - landscape_point(landscape, point.saturating_sub(step))
    };
    slope(UVec2::Y).cross(slope(UVec2::X)).normalize_or(Vec3::Y).extend(landscape_point(landscape, point).y)
}

/// What the desktop vertex shader fetches: a word for each grid point.
pub(super) fn samples(landscape: &Landscape) -> impl Iterator<Item = Word> {
    grid_points(landscape.sections * landscape.quads + 1).map(|point| word(sample(landscape, point)))
}

/// A section's constants at one LOD, as `landscape_common.wgsl` reads them.
pub(super) fn section_record(landscape: &Landscape, section: UVec2, lod: u8, samples: Address) -> [Word; 2] {
    let (corner, cells) = (section * landscape.quads, landscape.sections * landscape.quads);
    [
        [corner.x, corner.y, cells, landscape.side_metres.to_bits()],
        [samples.0, landscape.quads, lod_count(landscape).into(), lod.into()],
    ]
}

/// The flat grid that all desktop sections share at one LOD. X and Z count that LOD's quads.
pub(super) fn shared_grid(landscape: &Landscape, lod: u8) -> Arc<Geometry> {
    let quads = landscape.quads >> lod;
    let positions = grid_points(quads + 1).map(|point| Vec3::new(point.x as f32, 0.0, point.y as f32)).collect();
    grid(format!("terrain grid, LOD {lod}"), quads, Vertices { positions, ..Vertices::default() })
}

/// A mobile section at one LOD. Heights and normals are baked in, and the tangent stream holds the normal and height
/// of the point onto which each vertex slides.
pub(super) fn baked_grid(landscape: &Landscape, section: UVec2, lod: u8) -> Arc<Geometry> {
    let (quads, mut vertices) = (landscape.quads >> lod, Vertices::default());
    for point in grid_points(quads + 1) {
        let [own, coarser] =
            [point, point & !1].map(|point| sample(landscape, section * landscape.quads + (point << lod)));
        vertices.positions.push(Vec3::new(point.x as f32, own.w, point.y as f32));
        vertices.normals.push(own.truncate());
        vertices.tangents.push(coarser.to_array());
    }
    grid(format!("terrain section {},{}, LOD {lod}", section.x, section.y), quads, vertices)
}

/// The indices go a quadrant at a time, so that each subsection is one range.
fn grid(name: String, quads: u32, vertices: Vertices) -> Arc<Geometry> {
    let corners =
        grid_points(2).flat_map(|quadrant| grid_points(quads / 2).map(move |quad| quadrant * (quads / 2) + quad));
    let row = quads + 1;
    let indices = corners
        .flat_map(|corner| [0, row, row + 1, 0, row + 1, 1].map(|step| corner.y * row + corner.x + step))
        .collect();
    let bounds = crate::base::Aabb::from_points(vertices.positions.iter().map(|position| position.as_dvec3()));
    Arc::new(Geometry { name, vertices: Arc::new(vertices), indices, bounds, ..Geometry::default() })
}
