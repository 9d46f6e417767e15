//! The `View` struct of the shaders, for a camera and for each of its cascades.

use bytemuck::{Pod, Zeroable};
use glam::{DMat4, DVec3, IVec3, Mat4, Vec3, Vec4, Vec4Swizzles};

use crate::{
    config::{Lens, Look, MAX_CASCADES, Viewport},
    draw::Pass,
    scene::split_position,
    visibility::{Cascade, ViewLists},
    world::PlacedLight,
};

/// See `shaders/common/view.wgsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct ViewUniform {
    pub clip_from_relative: Mat4,
    pub cell: IVec3,
    pub exposure: f32,
    pub offset: Vec3,
    pub fog_density: f32,
    pub right: Vec3,
    pub lamps: u32,
    pub up: Vec3,
    pub lamp_groups: u32,
    pub back: Vec3,
    pub perspective: f32,
    pub viewport: Vec4,
    pub toward_sun: Vec3,
    pub last_sky_level: f32,
    pub sun_power: Vec3,
    pub per_shadow_distance: f32,
    pub sun_right: Vec3,
    pub slope: f32,
    pub sun_up: Vec3,
    pub shadow_texel_uv: f32,
    pub depth_plane: Vec4,
    pub cascade_far: Vec4,
    pub cascades: [CascadeUniform; MAX_CASCADES],
    pub lamp_slicing: Vec4,
    pub occlusion_tasks: glam::UVec4,
    pub occlusion_bits: glam::UVec4,
}

/// See `shaders/common/view.wgsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct CascadeUniform {
    pub scale: Vec3,
    pub texel_metres: f32,
    pub shift: Vec3,
    pub layer: u32,
}

impl ViewUniform {
    /// The distance between two in their buffer: a multiple of every device's alignment.
    pub const STRIDE: u32 = 512;

    /// All but the fields of the lamps, the sky, occlusion culling and the shadow maps' size.
    pub fn new(lists: &ViewLists, look: &Look, sun: &PlacedLight, first_shadow_layer: u32) -> Self {
        let (camera, Viewport { x, y, width, height }) = (&lists.view.camera, lists.view.viewport);
        let ((cell, offset), culling) = (split_position(camera.position), lists.view.culling_camera());
        let [right, up, back] = DVec3::AXES.map(|axis| (camera.rotation * axis).as_vec3());
        let is_perspective = matches!(camera.lens, Lens::Perspective { .. });
        let mut uniform = Self {
            clip_from_relative: lists.view.clip_from_relative().as_mat4(),
            cell,
            exposure: look.exposure_stops.exp2(),
            offset,
            fog_density: look.fog_metres.map_or(0.0, f32::recip),
            right,
            up,
            back,
            perspective: f32::from(u8::from(is_perspective)),
            viewport: glam::uvec4(x, y, width, height).as_vec4(),
            toward_sun: -sun.direction,
            sun_power: sun.power,
            // An orthographic view would see one point of the sky, so it gets that of an ordinary lens.
            slope: if is_perspective { camera.lens } else { Lens::default() }.half_height_at(1.0) as f32,
            depth_plane: culling.forward().extend(culling.forward().dot(camera.position - culling.position)).as_vec4(),
            cascade_far: Vec4::splat(lists.shadow_distance.unwrap_or(0.0) as f32),
            per_shadow_distance: lists.shadow_distance.map_or(0.0, f64::recip) as f32,
            ..Self::zeroed()
        };
        for (index, (cascade, list)) in lists.cascades.iter().zip(lists.lists_of(Pass::Shadow)).enumerate() {
            let rows = [0, 1, 2].map(|row| cascade.clip_from_relative.row(row).xyz());
            let uv_from_clip = DVec3::new(0.5, -0.5, 1.0);
            let scale = DVec3::from(rows.map(DVec3::length)) * uv_from_clip;
            // Half a texel towards the sun helps to stop a surface shadowing itself.
            let shift = cascade.clip_from_relative.w_axis.xyz() * uv_from_clip
                + DVec3::new(0.5, 0.5, 0.5 * cascade.texel_metres * scale.z);
            [uniform.sun_right, uniform.sun_up, _] = rows.map(|row| row.normalize().as_vec3());
            uniform.cascade_far[index] = cascade.far as f32;
            // An empty map is not cleared, so all points are put nearer the sun than anything that it holds.
            let (scale, shift) = if list.draws.is_empty() { (DVec3::ZERO, DVec3::splat(2.0)) } else { (scale, shift) };
            uniform.cascades[index] = CascadeUniform {
                scale: scale.as_vec3(),
                texel_metres: cascade.texel_metres as f32,
                shift: shift.as_vec3(),
                layer: first_shadow_layer + index as u32,
            };
        }
        uniform
    }

    /// Sprites face the sun, so that their shadows do not turn with the camera.
    pub fn of_cascade(&self, cascade: &Cascade) -> Self {
        Self {
            clip_from_relative: cascade.clip_from_relative.as_mat4(),
            right: self.sun_right,
            up: self.sun_up,
            back: self.toward_sun,
            ..*self
        }
    }

    /// Spreads the `side` × `side` pixels about `pixel` over a whole viewport.
    pub fn zoomed_on(&self, pixel: [u32; 2], side: u32) -> Self {
        let (corner, size) = (self.viewport.xy().as_dvec2(), self.viewport.zw().as_dvec2());
        let center = ((glam::UVec2::from(pixel).as_dvec2() + 0.5 - corner) / size * 2.0 - 1.0) * glam::dvec2(1.0, -1.0);
        let zoom =
            DMat4::from_scale((size / f64::from(side)).extend(1.0)) * DMat4::from_translation(-center.extend(0.0));
        Self { clip_from_relative: (zoom * self.clip_from_relative.as_dmat4()).as_mat4(), ..*self }
    }
}

const _: () = assert!(size_of::<ViewUniform>() == 432);
