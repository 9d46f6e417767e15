// The sun's cascaded shadows.

@group(1) @binding(3) var shadow_maps: texture_depth_2d_array;
@group(1) @binding(4) var shadow_sampler: sampler_comparison;

// How much of the sun reaches a point. `normal` is the geometric one.
fn sunlight(position: vec3f, normal: vec3f) -> f32 {
#if SHADOWS
    let depth = dot(view.depth_plane, vec4f(position, 1.0));
    var scale = view.cascade_scale[0];
    var shift = view.cascade_shift[0];
#if CASCADE_1
    if depth > view.cascade_far[0] { scale = view.cascade_scale[1]; shift = view.cascade_shift[1]; }
#endif
#if CASCADE_2
    if depth > view.cascade_far[1] { scale = view.cascade_scale[2]; shift = view.cascade_shift[2]; }
#endif
#if CASCADE_3
    if depth > view.cascade_far[2] { scale = view.cascade_scale[3]; shift = view.cascade_shift[3]; }
#endif
    let reach = view.cascade_far[3];
    if depth >= reach || scale.w == 0.0 {
        return 1.0;
    }
#if SOFT_SHADOWS
    let lift = 2.2;
#else
    let lift = 1.4;
#endif
    // Stepping off the surface by the filter's reach stops it shadowing itself.
    let lifted = position + (normal * lift + view.toward_sun * 0.5) * scale.w;
    let at = (lifted * mat3x3f(view.sun_right, view.sun_up, view.toward_sun)) * scale.xyz + shift.xyz;
    let layer = view.first_shadow_layer + u32(shift.w);
#if SOFT_SHADOWS
    var lit = 0.0;
    for (var tap = 0; tap < 9; tap++) {
        let uv = at.xy + vec2f(f32(tap % 3 - 1), f32(tap / 3 - 1)) * view.shadow_texel_uv;
        lit += textureSampleCompareLevel(shadow_maps, shadow_sampler, uv, layer, at.z) / 9.0;
    }
#else
    let lit = textureSampleCompareLevel(shadow_maps, shadow_sampler, at.xy, layer, at.z);
#endif
    // A frozen view's camera can look outside its cascades.
    let is_outside = any(abs(at.xy - 0.5) > vec2f(0.5)) || at.z < 0.0;
    return mix(lit, 1.0, max(saturate(depth / reach * 10.0 - 9.0), f32(is_outside)));
#else
    return 1.0;
#endif
}
