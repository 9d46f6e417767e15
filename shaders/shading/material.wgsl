// Reads a material, and cuts out what it hides. A `factor_…` function for each factor and a `texture_…` function
// for each slot are generated; an empty slot gives white.

fn both_uvs(in: Varyings) -> vec4f {
#if TWO_UVS
    return in.uvs;
#else
#if MAPPED
    return vec4f(in.uvs, 0.0, 0.0);
#else
    return vec4f(0.0);
#endif
#endif
}

// The UVs of a material's `index`th texture.
fn slot_uv(in: Varyings, index: u32) -> vec2f {
    let uvs = both_uvs(in);
#if UV_TRANSFORMS
    let matrix = data(in.material + FACTOR_WORDS + 2u * index);
    let shift = data(in.material + FACTOR_WORDS + 2u * index + 1u);
    return mat2x2f(matrix.xy, matrix.zw) * select(uvs.xy, uvs.zw, shift.z > 0.5) + shift.xy;
#else
    return uvs.xy;
#endif
}

fn base_color(in: Varyings) -> vec4f {
#if TINTED
    return factor_base_color(in) * texture_base_color(in) * in.color;
#else
    return factor_base_color(in) * texture_base_color(in);
#endif
}

// An ordered dither: 16 levels over each 4×4 block of pixels.
fn dither(pixel: vec2f) -> f32 {
    let at = vec2u(pixel);
    let mixed = at.x ^ at.y;
    return (f32((mixed & 1u) << 3u | (at.y & 1u) << 2u | (mixed & 2u) | (at.y & 2u) >> 1u) + 0.5) / 16.0;
}

fn cut_out(in: Varyings, alpha: f32) {
#if MASKED
    if alpha < factor_alpha_cutoff(in) {
        discard;
    }
#endif
#if FADING
    // The LOD that comes and the one that goes take each other's pixels.
    let fade = f32(bitcast<i32>(in.look) >> 24u) / 127.0;
    if (dither(in.clip.xy) < abs(fade)) != (fade > 0.0) {
        discard;
    }
#endif
}
