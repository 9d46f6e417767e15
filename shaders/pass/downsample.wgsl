// Halves a picture, for the blurred backdrop that rough glass shows.

@group(0) @binding(0) var smooth_sampler: sampler;
@group(0) @binding(1) var larger: texture_2d<f32>;

@fragment
fn fragment_main(in: Screen) -> @location(0) vec4f {
    let uv = in.ndc * vec2f(0.5, -0.5) + 0.5;
    let reach = 0.75 / vec2f(textureDimensions(larger));
    var sum = vec4f(0.0);
    for (var tap = 0u; tap < 4u; tap++) {
        let at = uv + (vec2f(f32(tap & 1u), f32(tap >> 1u)) * 2.0 - 1.0) * reach;
        sum += textureSampleLevel(larger, smooth_sampler, clamp(at, reach, 1.0 - reach), 0.0);
    }
    return sum / 4.0;
}
