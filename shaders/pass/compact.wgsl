// Closes up each multi-draw over the draws that occlusion culling left empty, and counts the rest.

// The number of draws in one phase; then for each draw, the first draw of its multi-draw.
@group(0) @binding(0) var<storage> runs: array<u32>;
// Five words a draw, of which the second is its instance count. All early draws come before all late ones.
@group(0) @binding(1) var<storage> arguments: array<array<u32, 5>>;
@group(0) @binding(2) var<storage, read_write> compacted: array<array<u32, 5>>;
// A multi-draw's count stands at the index of its first draw.
@group(0) @binding(3) var<storage, read_write> counts: array<atomic<u32>>;

@compute @workgroup_size(256)
fn compute_main(@builtin(global_invocation_id) id: vec3u) {
#if LATE
    let phase = runs[0];
#else
    let phase = 0u;
#endif
    if id.x < runs[0] && arguments[phase + id.x][1] != 0u {
        let run = phase + runs[1u + id.x];
        compacted[run + atomicAdd(&counts[run], 1u)] = arguments[phase + id.x];
    }
}
