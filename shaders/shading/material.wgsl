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

// Where a texture is read, and how that changes from one pixel to the next.
struct Lookup {
    uv: vec2f,
    along_x: vec2f,
    along_y: vec2f,
}

// For a material's `index`th texture. The slopes are taken before the transform, because on some drivers
// the pixels just outside a triangle, which derivatives compare with, read zeros from buffers.
fn slot_lookup(in: Varyings, index: u32) -> Lookup {
    let uvs = both_uvs(in);
#if UV_TRANSFORMS
    let turn = data(in.material + FACTOR_WORDS + 2u * index);
    let shift = data(in.material + FACTOR_WORDS + 2u * index + 1u);
    let matrix = mat2x2f(turn.xy, turn.zw);
    let is_second = shift.z > 0.5;
    return Lookup(matrix * uv_set(uvs, is_second) + shift.xy, matrix * uv_set(dpdx(uvs), is_second), matrix * uv_set(dpdy(uvs), is_second));
#else
    return Lookup(uvs.xy, dpdx(uvs.xy), dpdy(uvs.xy));
#endif
}

fn uv_set(uvs: vec4f, is_second: bool) -> vec2f {
    return select(uvs.xy, uvs.zw, is_second);
}

fn slot_texel(image: texture_2d_array<f32>, filtering: sampler, layer: u32, in: Varyings, index: u32) -> vec4f {
#if UV_TRANSFORMS
    let lookup = slot_lookup(in, index);
    return textureSampleGrad(image, filtering, lookup.uv, layer, lookup.along_x, lookup.along_y);
#else
    return textureSample(image, filtering, both_uvs(in).xy, layer);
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
