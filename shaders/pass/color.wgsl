// `base` and `translucent`, in every view mode. The output is premultiplied by its alpha.

// Enough shading to read shapes by, whatever the scene's light.
fn relief(in: Varyings, normal: vec3f) -> f32 {
#if UNSHADED
    return 1.0;
#else
    return 0.42 + 0.43 * abs(dot(normal, toward_eye(in.position))) + 0.15 * normal.y;
#endif
}

@fragment
fn fragment_main(in: Varyings, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let base = base_color(in);
    let frame = tangent_frame(in, is_front);
#if BLENDED
    var alpha = saturate(base.a);
#else
    var alpha = 1.0;
#endif

#if MODE_LIT
#if UNLIT || UNSHADED
    let color = finish(base.rgb, in.position);
#else
    let color = finish(shade(in, material_surface(in, frame, base.rgb)), in.position);
#endif
#endif
#if MODE_LIGHTING_ONLY
    let color = finish(shade(in, plain_surface(in, frame, vec3f(0.5))), in.position);
#endif
#if MODE_BASE_COLOR
    let color = base.rgb;
#endif
#if MODE_NORMAL
    let color = shading_normal(in, frame) * 0.5 + 0.5;
    alpha = 1.0;
#endif
#if MODE_WIREFRAME
#if EDGES || UNSHADED
    let color = vec3f(0.55, 0.62, 0.7);
#else
    let color = vec3f(0.045, 0.05, 0.06) * relief(in, frame[2]);
#endif
#endif
#if MODE_OVERDRAW
    let color = vec3f(1.0);
    alpha = 1.0;
#endif
#if PAINTED
    let color = pow(unpack4x8unorm(in.look).rgb, vec3f(2.2)) * relief(in, frame[2]);
    // Faint glass and smoke must still show their colour.
    alpha = sqrt(alpha);
#endif

    cut_out(in, base.a);
    return vec4f(stored(color) * alpha, alpha);
}
