// Forward lighting: the sun, the lamps, the sky light and what shows through.

@group(1) @binding(0) var smooth_sampler: sampler;
// Each level is the sky as a rougher surface sees it; the last serves for diffuse light.
@group(1) @binding(1) var sky_light: texture_cube<f32>;
// By cosine and roughness: the share of a white sky that GGX reflects through f0 and through f90, and that sheen does.
@group(1) @binding(2) var albedo_table: texture_2d<f32>;
// The picture before `translucent`.
@group(1) @binding(5) var backdrop: texture_2d<f32>;

fn albedos(cosine: f32, roughness: f32) -> vec3f {
    return textureSampleLevel(albedo_table, smooth_sampler, vec2f(cosine, roughness), 0.0).rgb;
}

fn sky_toward(direction: vec3f, roughness: f32) -> vec3f {
    return textureSampleLevel(sky_light, smooth_sampler, direction, roughness * view.last_sky_level).rgb;
}

fn facing(normal: vec3f, surface: Surface) -> f32 {
    return max(saturate(dot(normal, surface.toward_eye)), 1e-4);
}

// Lays sheen and clearcoat, with their own light, over the light of the base.
fn layered(surface: Surface, base: vec3f, sheen_light: vec3f, clearcoat_light: vec3f) -> vec3f {
    var light = base;
#if SHEEN
    let held = albedos(facing(surface.normal, surface), surface.sheen_roughness).b;
    light = light * (1.0 - largest(surface.sheen) * held) + surface.sheen * sheen_light;
#endif
#if CLEARCOAT
    let reflected = fresnel(vec3f(0.04), 1.0, facing(surface.clearcoat_normal, surface));
    light = light * (1.0 - surface.clearcoat * reflected) + clearcoat_light * surface.clearcoat;
#endif
    return light;
}

// What the eye gets from one lux.
fn direct_light(surface: Surface, toward_light: vec3f) -> vec3f {
    let halfway = unit(toward_light + surface.toward_eye);
    let n_l = saturate(dot(surface.normal, toward_light));
    let n_v = facing(surface.normal, surface);
    let n_h = saturate(dot(surface.normal, halfway));
    let v_h = saturate(dot(surface.toward_eye, halfway));
#if ANISOTROPY
    let lobe = stretched_ggx(surface, toward_light, halfway) * n_l;
#else
    let lobe = ggx(surface.roughness, n_l, n_v, n_h) * n_l;
#endif
    let graze = grazing(v_h);
    var specular = surface.f0 * (lobe - lobe * graze) + surface.f90 * lobe * graze;
#if IRIDESCENCE
    specular = mix(specular, surface.iridescent_fresnel * lobe, surface.iridescence);
#endif
    let diffuse = surface.diffuse * ((1.0 - surface.transmission) / PI * (1.0 - mix(surface.gloss.x, surface.gloss.y, graze)) * n_l);
    var sheen_light = 0.0;
    var clearcoat_light = vec3f(0.0);
#if SHEEN
    sheen_light = sheen(surface.sheen_roughness, n_l, n_v, n_h) * n_l;
#endif
#if CLEARCOAT
    let coat = surface.clearcoat_normal;
    let c_l = saturate(dot(coat, toward_light));
    clearcoat_light = fresnel(vec3f(0.04), 1.0, v_h) * ggx(surface.clearcoat_roughness, c_l, facing(coat, surface), saturate(dot(coat, halfway))) * c_l;
#endif
    return layered(surface, diffuse + specular, vec3f(sheen_light), clearcoat_light);
}

#if TRANSMISSION
// What is behind the surface, bent, blurred and absorbed. It is already exposed.
fn transmitted(in: Varyings, surface: Surface) -> vec3f {
    let ior = max(factor_ior(in), 1.0);
    var exit = surface.position;
    var kept = vec3f(1.0);
#if VOLUME
    let metres = factor_thickness(in) * texture_thickness(in).g * in.scale;
    exit += refract(-surface.toward_eye, surface.normal, 1.0 / ior) * metres;
    kept = pow(max(factor_attenuation_color(in), vec3f(1e-10)), vec3f(metres / max(factor_attenuation_distance(in), 1e-20)));
#endif
    let clip = view.clip_from_relative * vec4f(exit, 1.0);
    let blur = log2(view.viewport.z) * surface.roughness * saturate(ior * 2.0 - 2.0);
    // Keeps the filter out of the neighbouring views.
    let margin = min(vec2f(exp2(blur) * 0.5), view.viewport.zw * 0.5);
    let pixel = clamp((clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5) * view.viewport.zw, margin, view.viewport.zw - margin);
    let uv = (view.viewport.xy + pixel) / vec2f(textureDimensions(backdrop));
    return textureSampleLevel(backdrop, smooth_sampler, uv, blur).rgb * kept;
}
#endif

#if TEXTURE_OCCLUSION
// Lagarde's fit: a smooth surface seen head on reflects out of its crevice.
fn specular_occlusion(open: f32, n_v: f32, roughness: f32) -> f32 {
    return saturate(pow(n_v + open, exp2(-16.0 * roughness - 1.0)) - 1.0 + open);
}

// What hides the sky has the surface's own colour and passes light on, so a pale crevice darkens less. This sums
// the bounces; the cap keeps a white one from vanishing.
fn bounced(open: f32, albedo: vec3f) -> vec3f {
    return open / (1.0 - min(albedo, vec3f(0.78)) * (1.0 - open));
}
#endif

// The sky light, with multiple scattering after Fdez-Agüera.
fn indirect_light(in: Varyings, surface: Surface) -> vec3f {
    let n_v = facing(surface.normal, surface);
    var f0 = surface.f0;
#if IRIDESCENCE
    let graze = min(grazing(n_v), 0.9999);
    f0 = mix(f0, saturate((surface.iridescent_fresnel - graze) / (1.0 - graze)), surface.iridescence);
#endif
    let shares = albedos(n_v, surface.roughness);
    let single = f0 * shares.x + surface.f90 * shares.y;
    // What a further bounce keeps: the mean Fresnel term, (20 f0 + f90) / 21, of what one bounce lost.
    let lost = 1.0 - shares.x - shares.y;
    let multiple = single / ((1.0 - surface.f90 * lost / 21.0) - f0 * (lost * (20.0 / 21.0))) - single;
#if IRIDESCENCE
    let absorbed = surface.diffuse * (1.0 - largest(single + multiple));
#else
    let absorbed = surface.diffuse * (1.0 - dot(surface.gloss, shares.xy));
#endif

    var mirror_normal = surface.normal;
#if ANISOTROPY
    let across = cross(surface.geometric_normal, surface.grain);
    let straight = 1.0 - surface.anisotropy * (1.0 - surface.roughness);
    mirror_normal = unit(mix(unit(cross(cross(across, surface.toward_eye), across)), surface.normal, pow(straight, 4.0)));
#endif
    // A rough lobe leans from the mirror direction towards the normal.
    let lean = surface.roughness * surface.roughness;
    let lobe = mirror_normal * (2.0 * dot(mirror_normal, surface.toward_eye) * (1.0 - lean) + lean) - surface.toward_eye * (1.0 - lean);
    let open_sky = sky_toward(surface.normal, 1.0);
    var light = sky_toward(lobe, surface.roughness) * single + open_sky * multiple;
    var ambient = open_sky;
#if TEXTURE_OCCLUSION
    light *= bounced(specular_occlusion(surface.occlusion, n_v, surface.roughness), f0);
    ambient *= bounced(surface.occlusion, surface.diffuse);
#endif
#if TRANSMISSION
    light += absorbed * mix(ambient, transmitted(in, surface) / view.exposure, surface.transmission);
#else
    light += absorbed * ambient;
#endif

    var sheen_light = vec3f(0.0);
    var clearcoat_light = vec3f(0.0);
#if SHEEN
    sheen_light = open_sky * surface.occlusion * albedos(n_v, surface.sheen_roughness).b;
#endif
#if CLEARCOAT
    let coat = albedos(facing(surface.clearcoat_normal, surface), surface.clearcoat_roughness);
    let mirrored = reflect(-surface.toward_eye, surface.clearcoat_normal);
    clearcoat_light = sky_toward(mirrored, surface.clearcoat_roughness) * (0.04 * coat.x + coat.y);
#if TEXTURE_OCCLUSION
    clearcoat_light *= specular_occlusion(surface.occlusion, facing(surface.clearcoat_normal, surface), surface.clearcoat_roughness);
#endif
#endif
    return layered(surface, light + surface.emissive, sheen_light, clearcoat_light);
}

fn shade(in: Varyings, surface: Surface) -> vec3f {
    var light = indirect_light(in, surface);
#if CLEARCOAT
    let faces_sun = true;
#else
    let faces_sun = dot(surface.normal, view.toward_sun) > 0.0;
#endif
    if faces_sun {
        let share = sunlight(surface.position, surface.geometric_normal);
        if share > 0.0 {
            light += direct_light(surface, view.toward_sun) * (view.sun_power * share);
        }
    }
#if LAMPS
    light += lamplight(surface, in.clip.xy);
#endif
    return light;
}

// Fades radiance into the horizon, and exposes it.
fn finish(radiance: vec3f, position: vec3f) -> vec3f {
    var light = radiance;
#if FOG
    let horizon = sky_toward(vec3f(position.x, length(position) * 0.08, position.z), 0.25);
    light = mix(horizon, light, exp2(-length(position) * view.fog_density));
#endif
    // Half floats end at 65,504.
    return clamp(light * view.exposure, vec3f(0.0), vec3f(6e4));
}
