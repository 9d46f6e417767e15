//! Fits the sun's shadow cascades to a view.

use glam::{DMat3, DMat4, DVec2, DVec3, DVec4, Vec3Swizzles};
use smallvec::SmallVec;

use super::View;
use crate::{
    base::Aabb,
    config::{MAX_CASCADES, ShadowDistance, Switches, Viewport},
    scene::Frustum,
};

/// Where each cascade ends, as a share of the shadow distance, for 1 to 4 cascades.
const SPLITS: [&[f64]; MAX_CASCADES] = [&[1.0], &[0.2, 1.0], &[0.08, 0.3, 1.0], &[0.04, 0.13, 0.38, 1.0]];
/// How far outside its slice a cascade is read, by the filter and the normal offset.
const MARGIN_TEXELS: f64 = 8.0;

#[derive(Clone, Copy, Debug)]
pub struct Cascade {
    /// From positions relative to the view's camera. Depth is reversed: 1 is nearest the sun.
    pub clip_from_relative: DMat4,
    /// The depth, from the culling camera, at which it ends.
    pub far: f64,
    pub texel_metres: f64,
    /// The part of the map that the view can read. Nothing need be drawn outside it.
    pub used_texels: Viewport,
    /// Holds all that can cast a shadow into its slice of the view.
    pub frustum: Frustum,
    /// A point on the sun's side of everything.
    pub eye: DVec3,
}

/// Rounds up to a quarter of an octave, so that a size that drifts changes seldom.
fn steadied(size: f64) -> f64 {
    ((size.max(1e-9).log2() * 4.0).ceil() / 4.0).exp2()
}

/// From outside, shadows reach across the whole scene; from inside a large one, as far as detail can be kept.
pub fn shadow_distance(view: &View, scene: &Aabb, switches: &Switches) -> f64 {
    match switches.shadow_distance {
        ShadowDistance::Metres(metres) => metres.into(),
        ShadowDistance::Auto => {
            let (gap, radius) = (scene.distance_to(view.culling_camera().position), scene.radius());
            steadied((gap + 2.0 * radius).min(4.0 * gap + (radius / 4.0).max(150.0)))
        }
    }
}

/// `toward_sun` is of unit length, and `scene` is not empty.
pub fn fit(
    view: &View,
    distance: f64,
    toward_sun: DVec3,
    scene: &Aabb,
    switches: &Switches,
) -> SmallVec<[Cascade; MAX_CASCADES]> {
    let (camera, aspect) = (view.culling_camera(), view.viewport.aspect());
    let right = DVec3::Y.cross(toward_sun).normalize_or(DVec3::X);
    let world_from_sun = DMat3::from_cols(right, toward_sun.cross(right), toward_sun);
    let sun_from_world = world_from_sun.transpose();
    let scene_in_sun = scene.transformed(&glam::DAffine3::from_mat3(sun_from_world));
    let texels = f64::from(switches.shadow_size.get());

    let mut near = 0.0;
    let cascade = |share: &f64| {
        let far = distance * share;
        let near = std::mem::replace(&mut near, far);
        let corners = [near, far].map(|depth| camera.corners_at(depth, aspect).map(|corner| sun_from_world * corner));
        let corners = corners.as_flattened();

        // A sphere keeps the map's size as the camera turns, and whole texels keep its grid as the camera moves.
        let [near_reach, far_reach] = [near, far].map(|depth| camera.lens.half_height_at(depth) * aspect.hypot(1.0));
        let middle = ((far_reach.powi(2) - near_reach.powi(2)) / (2.0 * (far - near)) + (near + far) / 2.0).min(far);
        let around_slice = (camera.position + camera.forward() * middle, far_reach.hypot(far - middle));
        let around_scene = (scene.center(), steadied(scene.radius()));
        let (center, radius) = if around_scene.1 < around_slice.1 { around_scene } else { around_slice };
        let texel_metres = 2.0 * radius / (texels - 2.0 * MARGIN_TEXELS);
        let center = ((sun_from_world * center).xy() / texel_metres).round() * texel_metres;

        let margin = MARGIN_TEXELS * texel_metres;
        let lowest = corners.iter().map(|corner| corner.z).fold(f64::INFINITY, f64::min) - margin;
        let bottom = lowest.max(scene_in_sun.min.z - margin);
        let top = (scene_in_sun.max.z + margin).max(bottom + margin);
        let scale = DVec2::splat(2.0 / (texel_metres * texels)).extend(1.0 / (top - bottom));
        let shift = (sun_from_world * view.camera.position - center.extend(bottom)) * scale;
        let clip_from_relative = DMat4 {
            w_axis: DVec4::from((shift, 1.0)),
            ..DMat4::from_mat3(DMat3::from_diagonal(scale) * sun_from_world)
        };

        let lit = receivers([near, far].map(|depth| camera.corners_at(depth, aspect)), scene);
        let texel_of = |point: DVec3| {
            (((sun_from_world * point).xy() - center) / texel_metres * DVec2::new(1.0, -1.0) + texels / 2.0).extend(0.0)
        };
        let used = Aabb::from_points(lit.into_iter().map(texel_of));
        let [start, end] = [used.min - MARGIN_TEXELS, used.max + MARGIN_TEXELS + 1.0]
            .map(|corner| corner.xy().clamp(DVec2::ZERO, DVec2::splat(texels)).as_uvec2());
        let size = end.saturating_sub(start);
        let used_texels = Viewport { x: start.x, y: start.y, width: size.x, height: size.y };

        let mut frustum = Frustum::default();
        frustum.push(toward_sun, toward_sun * lowest);
        for (inward, on_edge) in outline(corners) {
            frustum.push(world_from_sun * inward.extend(0.0), world_from_sun * (on_edge - inward * margin).extend(0.0));
        }
        Cascade {
            clip_from_relative,
            far,
            texel_metres,
            used_texels,
            frustum,
            eye: world_from_sun * center.extend(top + radius * 100.0),
        }
    };
    SPLITS[switches.shadow_cascades.get() as usize - 1].iter().map(cascade).collect()
}

/// Points whose convex hull is the part of a slice, given by its near and far corners, that lies within `scene`.
fn receivers(corners: [[DVec3; 4]; 2], scene: &Aabb) -> Vec<DVec3> {
    // Each plane replaces the points beyond it with those where it cuts the segments between the two sides.
    // Only the planes of height are used: that is the way in which levels are thin, and it keeps the points few.
    let mut points = corners.as_flattened().to_vec();
    for (side, height) in [(1.0, scene.min.y), (-1.0, scene.max.y)] {
        let (inside, outside): (Vec<DVec3>, Vec<DVec3>) =
            points.iter().partition(|point| (point.y - height) * side >= 0.0);
        let cuts = inside.iter().flat_map(|a| outside.iter().map(move |b| a.lerp(*b, (height - a.y) / (b.y - a.y))));
        points = cuts.chain(inside.iter().copied()).collect();
    }
    points
}

/// The edges of the points' convex hull in XY: each one's inward normal, and a point on it.
fn outline(points: &[DVec3]) -> SmallVec<[(DVec2, DVec2); 8]> {
    let mut edges: SmallVec<[(DVec2, DVec2); 8]> = SmallVec::new();
    for (from, to) in points.iter().flat_map(|from| points.iter().map(move |to| (from.xy(), to.xy()))) {
        let Some(inward) = (to - from).perp().try_normalize() else { continue };
        let is_edge = points.iter().all(|point| (point.xy() - from).dot(inward) >= -1e-9 * from.distance(to));
        if is_edge && edges.iter().all(|(known, _)| known.dot(inward) < 1.0 - 1e-9) {
            edges.push((inward, from));
        }
    }
    edges
}
