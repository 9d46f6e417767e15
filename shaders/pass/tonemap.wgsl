// From the linear picture to the screen's values, with the selection's outline on top.

struct Finish {
    // In sRGB. It shows as it is wherever nothing was drawn.
    background: vec4f,
    selection: vec4f,
    // The overdraw ramp: a colour, and the least count that takes it.
    ramp: array<vec4f, 6>,
}

@group(0) @binding(0) var<uniform> finish: Finish;
@group(0) @binding(1) var linear_picture: texture_2d<f32>;
@group(0) @binding(2) var selection_mask: texture_2d<f32>;

fn srgb(linear: vec3f) -> vec3f {
    return select(1.055 * pow(max(linear, vec3f(0.0)), vec3f(1.0 / 2.4)) - 0.055, linear * 12.92, linear < vec3f(0.0031308));
}

fn selected(pixel: vec2i) -> f32 {
    return textureLoad(selection_mask, clamp(pixel, vec2i(0), vec2i(textureDimensions(selection_mask)) - 1), 0).r;
}

@fragment
fn fragment_main(in: Screen) -> @location(0) vec4f {
    let pixel = vec2i(in.clip.xy);
    let texel = textureLoad(linear_picture, pixel, 0);
#if TONE_MAPPED
    var color = srgb(tone_mapped(texel.rgb));
#else
#if MODE_NORMAL
    var color = texel.rgb;
#else
    var color = srgb(texel.rgb);
#endif
#endif
#if MODE_OVERDRAW
    color = finish.ramp[0].rgb;
    for (var step = 1; step < 6; step++) {
        color = select(color, finish.ramp[step].rgb, texel.a > finish.ramp[step].w - 0.5);
    }
#endif
    color = select(color, finish.background.rgb, texel.a == 0.0);
#if OUTLINE
    var near = 0.0;
    for (var tap = 0; tap < 8; tap++) {
        let angle = f32(tap) * 0.785398;
        near += selected(pixel + vec2i(round(vec2f(cos(angle), sin(angle)) * 1.9)));
    }
    color = mix(color, finish.selection.rgb, select(saturate(near * 0.6), 0.1, selected(pixel) > 0.0));
#endif
    return vec4f(color, 1.0);
}
