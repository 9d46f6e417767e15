// The tone curve: Khronos PBR Neutral.

fn tone_mapped(light: vec3f) -> vec3f {
    let least = min(light.r, min(light.g, light.b));
    let color = light - select(0.04, least - 6.25 * least * least, least < 0.08);
    let peak = max(color.r, max(color.g, color.b));
    if peak < 0.76 {
        return color;
    }
    let new_peak = 1.0 - 0.24 * 0.24 / (peak - 0.52);
    return mix(vec3f(new_peak), color * (new_peak / peak), 1.0 / (0.15 * (peak - new_peak) + 1.0));
}

// What a pass writes for exposed light. Where nothing blends, passes map tones themselves and draw the final picture.
fn stored(light: vec3f) -> vec3f {
#if DIRECT
    return tone_mapped(light);
#else
    return light;
#endif
}
