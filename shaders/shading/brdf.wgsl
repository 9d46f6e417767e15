// The terms of glTF's reflection model and of its extensions.

fn largest(color: vec3f) -> f32 {
    return max(color.r, max(color.g, color.b));
}

// Head on, between two indices of refraction.
fn reflectance(inner: f32, outer: f32) -> f32 {
    let ratio = (inner - outer) / (inner + outer);
    return ratio * ratio;
}

fn grazing(cosine: f32) -> f32 {
    let x = 1.0 - cosine;
    return (x * x) * (x * x) * x;
}

fn fresnel(f0: vec3f, f90: f32, cosine: f32) -> vec3f {
    return f0 + (f90 - f0) * grazing(cosine);
}

// The GGX distribution times height-correlated Smith visibility.
fn ggx(roughness: f32, n_l: f32, n_v: f32, n_h: f32) -> f32 {
    let alpha = roughness * roughness;
    let a2 = alpha * alpha;
    let spread = n_h * n_h * (a2 - 1.0) + 1.0;
    let masking = n_l * sqrt(n_v * n_v * (1.0 - a2) + a2) + n_v * sqrt(n_l * n_l * (1.0 - a2) + a2);
    return (0.5 / PI) * a2 / max(spread * spread * masking, 1e-14);
}

#if ANISOTROPY
fn stretched_ggx(surface: Surface, toward_light: vec3f, halfway: vec3f) -> f32 {
    let across = surface.roughness * surface.roughness;
    let along = mix(across, 1.0, surface.anisotropy * surface.anisotropy);
    let frame = mat3x3f(surface.grain, unit(cross(surface.geometric_normal, surface.grain)), surface.normal);
    let alphas = vec3f(along, across, 1.0);
    let l = toward_light * frame;
    let v = surface.toward_eye * frame;
    let h = (halfway * frame) / alphas;
    let masking = saturate(l.z) * length(v * alphas) + saturate(v.z) * length(l * alphas);
    return 0.5 / max(PI * along * across * dot(h, h) * dot(h, h) * masking, 1e-14);
}
#endif

// The "Charlie" distribution of Estevez and Kulla, with Neubelt's visibility.
fn sheen(roughness: f32, n_l: f32, n_v: f32, n_h: f32) -> f32 {
    let sharpness = 1.0 / (roughness * roughness);
    let distribution = (2.0 + sharpness) * pow(max(1.0 - n_h * n_h, 1e-4), sharpness * 0.5) / (2.0 * PI);
    return distribution * saturate(0.25 / max(n_l + n_v - n_l * n_v, 1e-6));
}

#if IRIDESCENCE
// The eye's response to light delayed by `nanometres`: Belcour and Barla's Gaussian fit of the CIE curves' transforms.
fn interference(nanometres: f32, shift: vec3f) -> vec3f {
    let phase = 2.0 * PI * nanometres * 1e-3;
    let height = vec4f(5.4856, 4.4201, 5.2481, 0.9747);
    let center = vec4f(1.6810, 1.7953, 2.2084, 2.2399);
    let variance = vec4f(4.3278e-3, 9.3046e-3, 6.6121e-3, 4.5282e-3);
    let lobes = height * sqrt(2.0 * PI * variance) * cos(center * phase + shift.xyzx) * exp(-phase * phase * variance);
    let xyz = vec3f(lobes.x + lobes.w, lobes.yz) / 1.0685;
    return xyz * mat3x3f(3.2405, -1.5371, -0.4985, -0.9693, 1.8760, 0.0416, 0.0556, -0.2040, 1.0572);
}

// The reflectance of a thin film over a base of reflectance `f0`.
fn thin_film(ior: f32, nanometres: f32, cosine: f32, f0: vec3f) -> vec3f {
    let film = mix(1.0, ior, smoothstep(0.0, 0.03, nanometres));
    let inside = sqrt(max(1.0 - (1.0 - cosine * cosine) / (film * film), 0.0));
    let top = fresnel(vec3f(reflectance(film, 1.0)), 1.0, cosine).x;
    let root = sqrt(clamp(f0, vec3f(0.0), vec3f(0.9999)));
    let base = (1.0 + root) / (1.0 - root);
    let step = (base - film) / (base + film);
    let bottom = fresnel(step * step, 1.0, inside);
    let shift = PI + select(vec3f(0.0), vec3f(PI), base < vec3f(film));
    let delay = 2.0 * film * nanometres * inside;

    let round_trip = clamp(top * bottom, vec3f(1e-5), vec3f(0.9999));
    let through = (1.0 - top) * (1.0 - top) * bottom / (1.0 - round_trip);
    let first = (through - (1.0 - top)) * sqrt(round_trip);
    let fringes = first * (interference(delay, shift) + sqrt(round_trip) * interference(2.0 * delay, 2.0 * shift));
    return max(top + through + 2.0 * fringes, vec3f(0.0));
}
#endif
