// The sky, wherever nothing opaque was drawn.

@group(1) @binding(0) var smooth_sampler: sampler;
@group(1) @binding(7) var panorama: texture_2d<f32>;

@fragment
fn fragment_main(in: Screen) -> @location(0) vec4f {
    let spread = in.ndc * vec2f(view.viewport.z / view.viewport.w, 1.0) * view.slope;
    let direction = unit(view.right * spread.x + view.up * spread.y - view.back);
    let uv = vec2f(atan2(direction.x, -direction.z) / (2.0 * PI) + 0.5, acos(clamp(direction.y, -1.0, 1.0)) / PI);
    var light = textureSampleLevel(panorama, smooth_sampler, uv, 0.0).rgb;
#if SUN_DISC
    let from_sun = 1.0 - dot(direction, view.toward_sun);
    light += view.sun_power * (0.1 * exp2(-from_sun * 120.0) + 6.0 * (1.0 - smoothstep(6e-5, 1.2e-4, from_sun)));
#endif
    return vec4f(stored(min(light * view.exposure, vec3f(6e4))), 1.0);
}
