// One level of the depth pyramid. Each texel holds the farthest depth of all that it covers.

#if FROM_SAMPLES
@group(0) @binding(0) var finer: texture_multisampled_2d<f32>;
#else
@group(0) @binding(0) var finer: texture_2d<f32>;
#endif
@group(0) @binding(1) var coarser: texture_storage_2d<r32float, write>;

@compute @workgroup_size(8, 8)
fn compute_main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= textureDimensions(coarser)) {
        return;
    }
    // The pyramid is wider than the picture, so that it halves evenly. The margin repeats the picture's edge.
    let pixel = min(id.xy, textureDimensions(finer) - 1u);
    var farthest = 1.0;
#if FROM_SAMPLES
    for (var sample = 0; sample < 4; sample++) {
        farthest = min(farthest, textureLoad(finer, pixel, sample).r);
    }
#endif
#if FROM_DEPTH
    farthest = textureLoad(finer, pixel, 0).r;
#endif
#if FROM_LEVEL
    for (var corner = 0u; corner < 4u; corner++) {
        farthest = min(farthest, textureLoad(finer, id.xy * 2u + vec2u(corner & 1u, corner >> 1u), 0).r);
    }
#endif
    textureStore(coarser, id.xy, vec4f(farthest));
}
