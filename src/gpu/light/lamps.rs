//! Lists, for one view, which lamps reach each column, row and depth slice of its picture.

use glam::{Vec3, Vec4, Vec4Swizzles};

use crate::{
    gpu::view_uniform::ViewUniform,
    import::LightKind,
    scene::{Frustum, Word},
    visibility::View,
    world::PlacedLight,
};

/// Columns, rows and depth slices: this many of each.
pub const LAMP_SLICES: u32 = 32;

/// Appends a view's masks and lamps to `words`, as `shaders/shading/lamps.wgsl` reads them, and tells `uniform` where.
pub fn list_lamps(lights: &[PlacedLight], view: &View, uniform: &mut ViewUniform, words: &mut Vec<Word>) {
    let frustum = Frustum::of_camera(&view.camera, view.viewport.aspect());
    let is_local = |light: &PlacedLight| light.kind != LightKind::Directional;
    let is_seen = |light: &&PlacedLight| {
        !is_local(light)
            || frustum.touches(&crate::base::Aabb::around(light.position, glam::DVec3::splat(light.reach().into())))
    };
    let seen = Vec::from_iter(
        lights.iter().filter(is_seen).map(|light| (light, (light.position - view.camera.position).as_vec3())),
    );

    let depths = |(light, center): &(&PlacedLight, Vec3)| {
        [-1.0, 1.0].map(|side| light.reach() * side - center.dot(uniform.back))
    };
    let farthest =
        seen.iter().filter(|(light, _)| is_local(light)).map(|lamp| depths(lamp)[1]).fold(f32::MIN_POSITIVE, f32::max);
    // The slices cover the eight octaves before the farthest light, and the first one all that is nearer.
    let per_octave = LAMP_SLICES as f32 / 8.0;
    let slicing = Vec4::new(per_octave, LAMP_SLICES as f32 - farthest.log2() * per_octave, 0.0, 0.0);
    let slice_of =
        |depth: f32| ((depth.max(1e-20).log2() * slicing.x + slicing.y) as usize).min(LAMP_SLICES as usize - 1);

    // Plane `i` lies between slices `i - 1` and `i`, and faces the later one.
    let planes = [uniform.clip_from_relative.row(0), -uniform.clip_from_relative.row(1)].map(|row| {
        let plane = |i: u32| row - uniform.clip_from_relative.row(3) * (i as f32 / LAMP_SLICES as f32 * 2.0 - 1.0);
        Vec::from_iter((0..=LAMP_SLICES).map(plane).map(|plane| plane / plane.xyz().length()))
    });

    let (first, groups) = (words.len(), seen.len().div_ceil(128));
    words.resize(first + 3 * LAMP_SLICES as usize * groups, [0; 4]);
    for (index, lamp @ (light, center)) in seen.iter().enumerate() {
        let [nearest, farthest] = depths(lamp).map(slice_of);
        for (axis, slice) in (0..3).flat_map(|axis| (0..LAMP_SLICES as usize).map(move |slice| (axis, slice))) {
            let is_between = |planes: &Vec<Vec4>| {
                planes[slice].dot(center.extend(1.0)) >= -light.reach()
                    && planes[slice + 1].dot(center.extend(1.0)) <= light.reach()
            };
            if !is_local(light) || planes.get(axis).map_or((nearest..=farthest).contains(&slice), is_between) {
                words[first + (axis * LAMP_SLICES as usize + slice) * groups + index / 128][index / 32 % 4] |=
                    1 << (index % 32);
            }
        }
    }
    for (light, center) in &seen {
        // The cone's fall-off is `cosine × scale + shift`, as the glTF specification gives it.
        let (scale, shift) = match light.kind {
            LightKind::Spot { inner_radians, outer_radians } => {
                let scale = 1.0 / (inner_radians.cos() - outer_radians.cos()).max(0.001);
                (scale, -outer_radians.cos() * scale)
            }
            LightKind::Point | LightKind::Directional => (0.0, 1.0),
        };
        let closeness = if is_local(light) { light.reach().powi(-2) } else { -1.0 };
        words.extend(
            [center.extend(closeness), light.power.extend(scale), light.direction.extend(shift)]
                .map(bytemuck::cast::<Vec4, Word>),
        );
    }
    (uniform.lamps, uniform.lamp_groups, uniform.lamp_slicing) = (first as u32, groups as u32, slicing);
}
