// All lights but the sun. A view lists which reach each column, row and depth slice, as bits;
// those of a pixel are the ones in all three.

@group(1) @binding(6) var<storage> lamps: array<vec4u>;

fn lamp_light(surface: Surface, address: u32) -> vec3f {
    let place = bitcast<vec4f>(lamps[address]);
    let power = bitcast<vec4f>(lamps[address + 1u]);
    let aim = bitcast<vec4f>(lamps[address + 2u]);
    // W holds 1 / reach², or is negative for a directional light.
    if place.w < 0.0 {
        return direct_light(surface, -aim.xyz) * power.rgb;
    }
    let offset = place.xyz - surface.position;
    let squared = max(dot(offset, offset), 1e-12);
    let toward_light = offset * inverseSqrt(squared);
    let cone = saturate(dot(aim.xyz, -toward_light) * power.w + aim.w);
    let strength = saturate(1.0 - (squared * place.w) * (squared * place.w)) * cone * cone / squared;
    if strength == 0.0 {
        return vec3f(0.0);
    }
    return direct_light(surface, toward_light) * power.rgb * strength;
}

fn lamplight(surface: Surface, pixel: vec2f) -> vec3f {
    let depth = log2(max(-dot(surface.position, view.back), 1e-20)) * view.lamp_slicing.x + view.lamp_slicing.y;
    let across = (pixel - view.viewport.xy) / view.viewport.zw * f32(LAMP_SLICES);
    let slices = vec3u(clamp(vec3f(across, depth), vec3f(0.0), vec3f(f32(LAMP_SLICES - 1u))));
    let masks = view.lamps + (slices + vec3u(0u, 1u, 2u) * LAMP_SLICES) * view.lamp_groups;
    let first_lamp = view.lamps + 3u * LAMP_SLICES * view.lamp_groups;
    var light = vec3f(0.0);
    for (var group = 0u; group < view.lamp_groups; group++) {
        let near = lamps[masks.x + group] & lamps[masks.y + group] & lamps[masks.z + group];
        for (var word = 0u; word < 4u; word++) {
            for (var bits = near[word]; bits != 0u; bits &= bits - 1u) {
                light += lamp_light(surface, first_lamp + 3u * (group * 128u + word * 32u + firstTrailingBit(bits)));
            }
        }
    }
    return light;
}
