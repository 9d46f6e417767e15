// The GPU scene and this frame's draws. `object_word` and `data_word`, which read the paged buffers, are generated.

struct DrawRecord {
    // Where the words of this record's instances start in `stream`.
    first: u32,
    material: u32,
    object: u32,
    // An overlay's colour, and in the top byte a LOD cross-fade.
    look: u32,
    // A byte for each of the material's first textures.
    layers: u32,
    factory: array<u32, 4>,
}

@group(0) @binding(1) var<storage> draws: array<DrawRecord>;
@group(0) @binding(2) var<storage> stream: array<u32>;

fn data(address: u32) -> vec4f {
    return bitcast<vec4f>(data_word(address));
}

// A transform is its three rows.
alias Transform = mat3x4f;

fn transformed(point: vec3f, rows: Transform) -> vec3f {
    return vec3f(dot_plus(point, rows[0].xyz, rows[0].w), dot_plus(point, rows[1].xyz, rows[1].w), dot_plus(point, rows[2].xyz, rows[2].w));
}

fn transformed_vector(vector: vec3f, rows: Transform) -> vec3f {
    return vec3f(dot_plus(vector, rows[0].xyz, 0.0), dot_plus(vector, rows[1].xyz, 0.0), dot_plus(vector, rows[2].xyz, 0.0));
}

// The sum of three vectors, each with its weight, and a fourth.
fn combined(weights: vec3f, x: vec4f, y: vec4f, z: vec4f, sum: vec4f) -> vec4f {
    return fma(x, weights.xxxx, fma(y, weights.yyyy, fma(z, weights.zzzz, sum)));
}

fn data_transform(address: u32) -> Transform {
    return Transform(data(address), data(address + 1u), data(address + 2u));
}

fn relative_from_object(object: u32) -> Transform {
    let address = object * WORDS_PER_OBJECT;
    let x = bitcast<vec4f>(object_word(address));
    let y = bitcast<vec4f>(object_word(address + 1u));
    let z = bitcast<vec4f>(object_word(address + 2u));
    let cells = bitcast<vec3i>(object_word(address + 3u).xyz) - view.cell;
    let origin = fma(vec3f(cells), vec3f(CELL_METRES), vec3f(x.w, y.w, z.w) - view.offset);
    return Transform(vec4f(x.xyz, origin.x), vec4f(y.xyz, origin.y), vec4f(z.xyz, origin.z));
}

// First `inner`, then `outer`.
fn compose(outer: Transform, inner: Transform) -> Transform {
    return Transform(
        combined(outer[0].xyz, inner[0], inner[1], inner[2], vec4f(0.0, 0.0, 0.0, outer[0].w)),
        combined(outer[1].xyz, inner[0], inner[1], inner[2], vec4f(0.0, 0.0, 0.0, outer[1].w)),
        combined(outer[2].xyz, inner[0], inner[1], inner[2], vec4f(0.0, 0.0, 0.0, outer[2].w)),
    );
}

// An instance of EXT_mesh_gpu_instancing, of those whose transforms start at `instances`.
fn relative_from_instance(object: u32, instances: u32, instance: u32) -> Transform {
    return compose(relative_from_object(object), data_transform(instances + WORDS_PER_INSTANCE * instance));
}
