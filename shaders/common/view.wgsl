// The view that is being drawn. Positions are relative to its camera, along the world's axes.

struct Cascade {
    // `scale` and `shift` go from the sun's axes to the map's UV and depth.
    scale: vec3f,
    texel_metres: f32,
    shift: vec3f,
    layer: u32,
}

struct View {
    // Depth is reversed: 1 is near.
    clip_from_relative: mat4x4f,
    cell: vec3i,
    exposure: f32,
    offset: vec3f,
    // Halvings of what is seen, per metre.
    fog_density: f32,
    right: vec3f,
    // Where this view's part of `lamps` starts.
    lamps: u32,
    up: vec3f,
    // Lamps come 128 to a group.
    lamp_groups: u32,
    back: vec3f,
    // 1 for a perspective lens, 0 for an orthographic one.
    perspective: f32,
    // Corner and size, in pixels.
    viewport: vec4f,
    toward_sun: vec3f,
    last_sky_level: f32,
    sun_power: vec3f,
    per_shadow_distance: f32,
    sun_right: vec3f,
    // Tangent of half the vertical angle.
    slope: f32,
    sun_up: vec3f,
    shadow_texel_uv: f32,
    // Gives a point's depth from the camera that the cascades were fitted to.
    depth_plane: vec4f,
    cascade_far: vec4f,
    cascades: array<Cascade, 4>,
    // A depth's slice is log2(depth) × x + y.
    lamp_slicing: vec4f,
    // Its first occlusion task, how many it has, how far the late arguments lie after the early, and its number.
    occlusion_tasks: vec4u,
    // Where its bits of the last frame and of this one start, and whether pixels have several samples.
    occlusion_bits: vec4u,
}

@group(0) @binding(0) var<uniform> view: View;

const PI: f32 = 3.14159265;

// A shader with an invariant position gets no multiply and add fused but those that it spells out.
fn dot_plus(a: vec3f, b: vec3f, sum: f32) -> f32 {
    return fma(a.x, b.x, fma(a.y, b.y, fma(a.z, b.z, sum)));
}

fn unit(vector: vec3f) -> vec3f {
    return vector * inverseSqrt(dot_plus(vector, vector, 1e-36));
}

fn toward_eye(position: vec3f) -> vec3f {
    return select(view.back, unit(-position), view.perspective > 0.0);
}
