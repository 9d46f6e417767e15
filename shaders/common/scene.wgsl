// The GPU scene and this frame's draws. `object_word` and `data_word`, which read the paged buffers, are generated.

struct DrawRecord {
    // Where the words of this record's instances start in `stream`.
    first: u32,
    material: u32,
    object: u32,
    // An overlay's colour, and in the top byte a LOD cross-fade.
    look: u32,
    factory: vec4u,
}

@group(0) @binding(1) var<storage> draws: array<DrawRecord>;
@group(0) @binding(2) var<storage> stream: array<u32>;

fn data(address: u32) -> vec4f {
    return bitcast<vec4f>(data_word(address));
}

// A transform is its three rows: `vec4f(point, 1.0) * transform`.
alias Transform = mat3x4f;

fn data_transform(address: u32) -> Transform {
    return Transform(data(address), data(address + 1u), data(address + 2u));
}

fn relative_from_object(object: u32) -> Transform {
    let address = object * WORDS_PER_OBJECT;
    let x = bitcast<vec4f>(object_word(address));
    let y = bitcast<vec4f>(object_word(address + 1u));
    let z = bitcast<vec4f>(object_word(address + 2u));
    let cells = bitcast<vec3i>(object_word(address + 3u).xyz) - view.cell;
    let origin = vec3f(cells) * CELL_METRES + (vec3f(x.w, y.w, z.w) - view.offset);
    return Transform(vec4f(x.xyz, origin.x), vec4f(y.xyz, origin.y), vec4f(z.xyz, origin.z));
}

// First `inner`, then `outer`.
fn compose(outer: Transform, inner: Transform) -> Transform {
    let whole = mat4x4f(inner[0], inner[1], inner[2], vec4f(0.0, 0.0, 0.0, 1.0));
    return Transform(whole * outer[0], whole * outer[1], whole * outer[2]);
}
