// Turns a material into the terms that lighting needs.

struct Surface {
    position: vec3f,
    toward_eye: vec3f,
    // Before normal maps, on the side that is seen.
    geometric_normal: vec3f,
    normal: vec3f,
    diffuse: vec3f,
    // Reflectance head on, and at a grazing angle.
    f0: vec3f,
    f90: f32,
    // The same two for the non-metal alone. What it reflects never reaches `diffuse`.
    gloss: vec2f,
    roughness: f32,
    occlusion: f32,
    emissive: vec3f,
    clearcoat: f32,
    clearcoat_roughness: f32,
    clearcoat_normal: vec3f,
    sheen: vec3f,
    sheen_roughness: f32,
    anisotropy: f32,
    // The direction in which highlights stretch.
    grain: vec3f,
    iridescence: f32,
    iridescent_fresnel: vec3f,
    transmission: f32,
}

// Any smoother, and the sun's highlight would fall between pixels.
const LEAST_ROUGHNESS: f32 = 0.05;

// Tangent, bitangent and normal. On a back face all three are turned round.
fn tangent_frame(in: Varyings, is_front: bool) -> mat3x3f {
#if DOUBLE_SIDED
    let side = select(-1.0, 1.0, is_front);
#else
    let side = 1.0;
#endif
    // Scaled up, so that the products below do not vanish for a tiny model.
    let pixel = max(length(dpdx(in.position)), 1e-30);
    let along_x = dpdx(in.position) / pixel;
    let along_y = dpdy(in.position) / pixel;
#if SMOOTH
    let normal = unit(in.normal) * side;
#else
    let normal = unit(cross(along_y, along_x));
#endif
#if FRAMED
    let tangent = unit(in.tangent.xyz) * side;
    return mat3x3f(tangent, unit(cross(normal, tangent)) * in.tangent.w * side, normal);
#else
    let lookup = slot_lookup(in, FRAMING_TEXTURE);
    let du = vec2f(lookup.along_x.x, lookup.along_y.x);
    let dv = vec2f(lookup.along_x.y, lookup.along_y.y);
    let orientation = sign(du.x * dv.y - du.y * dv.x) * side;
    let along_u = along_x * dv.y - along_y * dv.x;
    // V runs down the image, and a normal map's green points up it.
    let against_v = along_x * du.y - along_y * du.x;
    let tangent = unit(along_u - normal * dot(normal, along_u)) * orientation;
    return mat3x3f(tangent, unit(against_v - normal * dot(normal, against_v)) * orientation, normal);
#endif
}

fn mapped_normal(frame: mat3x3f, texel: vec3f, scale: f32) -> vec3f {
    return unit(frame * ((texel * 2.0 - 1.0) * vec3f(scale, scale, 1.0)));
}

fn shading_normal(in: Varyings, frame: mat3x3f) -> vec3f {
#if TEXTURE_NORMAL
    return mapped_normal(frame, texture_normal(in).rgb, factor_normal_scale(in));
#else
    return frame[2];
#endif
}

// A matt surface of one colour.
fn plain_surface(in: Varyings, frame: mat3x3f, color: vec3f) -> Surface {
    var surface: Surface;
    surface.position = in.position;
    surface.toward_eye = toward_eye(in.position);
    surface.geometric_normal = frame[2];
    surface.normal = shading_normal(in, frame);
    surface.diffuse = color;
    surface.f0 = vec3f(0.04);
    surface.f90 = 1.0;
    surface.gloss = vec2f(0.04, 1.0);
    surface.roughness = 0.8;
    surface.occlusion = 1.0;
#if TEXTURE_OCCLUSION
    surface.occlusion = mix(1.0, texture_occlusion(in).r, factor_occlusion_strength(in));
#endif
    return surface;
}

fn material_surface(in: Varyings, frame: mat3x3f, color: vec3f) -> Surface {
    var surface = plain_surface(in, frame, color);
#if SPECULAR_GLOSSINESS
    let texel = texture_specular_glossiness(in);
    surface.f0 = factor_specular_color(in) * texel.rgb;
    surface.gloss.x = largest(surface.f0);
    surface.diffuse = color * (1.0 - surface.gloss.x);
    surface.roughness = 1.0 - factor_glossiness(in) * texel.a;
#else
    let texel = texture_metallic_roughness(in);
    let metallic = saturate(factor_metallic(in) * texel.b);
#if SPECULAR
    let specular = factor_specular(in) * texture_specular(in).a;
    let tint = factor_specular_color(in) * texture_specular_color(in).rgb;
    surface.f0 = min(reflectance(factor_ior(in), 1.0) * tint, vec3f(1.0)) * specular;
    surface.gloss = vec2f(largest(surface.f0), specular);
    surface.f90 = mix(specular, 1.0, metallic);
#endif
    surface.f0 = color * metallic + surface.f0 * (1.0 - metallic);
    surface.diffuse = color * (1.0 - metallic);
    surface.roughness = factor_roughness(in) * texel.g;
#endif
    surface.roughness = clamp(surface.roughness, LEAST_ROUGHNESS, 1.0);

#if EMISSIVE
    surface.emissive = factor_emissive(in) * factor_emissive_strength(in) * texture_emissive(in).rgb;
#endif
#if CLEARCOAT
    surface.clearcoat = saturate(factor_clearcoat(in) * texture_clearcoat(in).r);
    surface.clearcoat_roughness = clamp(factor_clearcoat_roughness(in) * texture_clearcoat_roughness(in).g, LEAST_ROUGHNESS, 1.0);
    surface.clearcoat_normal = frame[2];
#if TEXTURE_CLEARCOAT_NORMAL
    surface.clearcoat_normal = mapped_normal(frame, texture_clearcoat_normal(in).rgb, factor_clearcoat_normal_scale(in));
#endif
#endif
#if SHEEN
    surface.sheen = factor_sheen_color(in) * texture_sheen_color(in).rgb;
    surface.sheen_roughness = clamp(factor_sheen_roughness(in) * texture_sheen_roughness(in).a, 0.07, 1.0);
#endif
#if ANISOTROPY
    var direction = vec2f(1.0, 0.0);
    surface.anisotropy = saturate(factor_anisotropy_strength(in));
#if TEXTURE_ANISOTROPY
    let grain = texture_anisotropy(in).rgb;
    direction = grain.rg * 2.0 - 1.0;
    surface.anisotropy *= grain.b;
#endif
    let turn = vec2f(cos(factor_anisotropy_rotation(in)), sin(factor_anisotropy_rotation(in)));
    surface.grain = unit(frame * vec3f(mat2x2f(turn, vec2f(-turn.y, turn.x)) * direction, 0.0));
#endif
#if IRIDESCENCE
    let nanometres = mix(factor_iridescence_thickness_min(in), factor_iridescence_thickness_max(in), texture_iridescence_thickness(in).g);
    surface.iridescence = select(0.0, saturate(factor_iridescence(in) * texture_iridescence(in).r), nanometres > 0.0);
    let facing = saturate(dot(surface.normal, surface.toward_eye));
    surface.iridescent_fresnel = thin_film(factor_iridescence_ior(in), nanometres, facing, surface.f0);
#endif
#if TRANSMISSION
    surface.transmission = saturate(factor_transmission(in) * texture_transmission(in).r);
#endif
    return surface;
}
