// The sun's cascaded shadows.

@group(1) @binding(3) var shadow_maps: texture_depth_2d_array;
@group(1) @binding(4) var shadow_sampler: sampler_comparison;

// The share of the four nearest texels that lets the sun through to `depth`.
fn shadow_tap(uv: vec2f, layer: u32, depth: f32) -> f32 {
    return textureSampleCompareLevel(shadow_maps, shadow_sampler, uv, layer, depth);
}

#if SOFT_SHADOWS
// The mean of 3×3 taps a texel apart. They cover 4×4 texels, which four taps can weigh alike.
fn soft_shadow(at: vec3f, layer: u32) -> f32 {
    let texel = at.xy / view.shadow_texel_uv - 0.5;
    let within = fract(texel);
    let low_weight = 2.0 - within;
    let high_weight = 1.0 + within;
    let low = (floor(texel) - 0.5 + 1.0 / low_weight) * view.shadow_texel_uv;
    let high = (floor(texel) + 1.5 + within / high_weight) * view.shadow_texel_uv;
    let upper = shadow_tap(low, layer, at.z) * low_weight.x + shadow_tap(vec2f(high.x, low.y), layer, at.z) * high_weight.x;
    let lower = shadow_tap(vec2f(low.x, high.y), layer, at.z) * low_weight.x + shadow_tap(high, layer, at.z) * high_weight.x;
    return (upper * low_weight.y + lower * high_weight.y) / 9.0;
}
#endif

// How much of the sun reaches a point. `normal` is the geometric one.
fn sunlight(position: vec3f, normal: vec3f) -> f32 {
#if SHADOWS
    let depth = dot_plus(position, view.depth_plane.xyz, view.depth_plane.w);
    if depth >= view.cascade_far[3] {
        return 1.0;
    }
    var index = 0u;
#if CASCADE_1
    index = select(index, 1u, depth > view.cascade_far[0]);
#endif
#if CASCADE_2
    index = select(index, 2u, depth > view.cascade_far[1]);
#endif
#if CASCADE_3
    index = select(index, 3u, depth > view.cascade_far[2]);
#endif
    let cascade = view.cascades[index];
#if SOFT_SHADOWS
    let lift = 2.2;
#else
    let lift = 1.4;
#endif
    // Stepping off the surface by the filter's reach stops it shadowing itself.
    let lifted = position + normal * (lift * cascade.texel_metres);
    let at = (lifted * mat3x3f(view.sun_right, view.sun_up, view.toward_sun)) * cascade.scale + cascade.shift;
#if SOFT_SHADOWS
    let lit = soft_shadow(at, cascade.layer);
#else
    let lit = shadow_tap(at.xy, cascade.layer, at.z);
#endif
    // A frozen view's camera can look outside its cascades.
    let is_outside = max(abs(at.x - 0.5), abs(at.y - 0.5)) > 0.5 || at.z < 0.0;
    return select(mix(lit, 1.0, saturate(depth * view.per_shadow_distance * 10.0 - 9.0)), 1.0, is_outside);
#else
    return 1.0;
#endif
}
