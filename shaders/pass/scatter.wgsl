// Writes many scattered words of the GPU scene in one dispatch.

// The number of words; then their addresses, four to an element; then the words.
@group(0) @binding(0) var<storage> parcel: array<vec4u>;
@group(0) @binding(1) var<storage, read_write> words: array<vec4u>;

@compute @workgroup_size(64)
fn compute_main(@builtin(global_invocation_id) id: vec3u) {
    let count = parcel[0].x;
    if id.x < count {
        words[parcel[1u + id.x / 4u][id.x % 4u]] = parcel[1u + (count + 3u) / 4u + id.x];
    }
}
