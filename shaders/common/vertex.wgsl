// The vertex stage of every mesh pass. The vertex factory supplies `place`.

struct VertexInput {
    @builtin(vertex_index) index: u32,
    // The draw's record above RECORD_SHIFT, and the instance within that record below.
    @builtin(instance_index) instance: u32,
    @location(0) position: vec3f,
#if NORMAL
    @location(1) normal: vec3f,
#endif
#if TANGENT
    @location(2) tangent: vec4f,
#endif
#if UV_0
    @location(3) uv_0: vec2f,
#endif
#if UV_1
    @location(4) uv_1: vec2f,
#endif
#if COLOR
    @location(5) color: vec4f,
#endif
#if INFLUENCES_0
    @location(6) joints_0: vec4u,
    @location(7) weights_0: vec4f,
#endif
#if INFLUENCES_1
    @location(8) joints_1: vec4u,
    @location(9) weights_1: vec4f,
#endif
}

// A vertex in the space that `relative_from_mesh` starts from.
struct Vertex {
    position: vec3f,
    normal: vec3f,
    tangent: vec4f,
    uvs: vec4f,
    color: vec4f,
    object: u32,
    relative_from_mesh: Transform,
}

struct Varyings {
    @builtin(position) @invariant clip: vec4f,
#if MATERIAL
    @location(0) @interpolate(flat) material: u32,
#endif
#if PAINTED || FADING
    @location(1) @interpolate(flat) look: u32,
#endif
#if PICK
    @location(2) @interpolate(flat) object: u32,
#endif
#if COLOR_PASS
    @location(3) position: vec3f,
#endif
#if SMOOTH
    @location(4) normal: vec3f,
#endif
#if FRAMED
    @location(5) tangent: vec4f,
#endif
#if TWO_UVS
    @location(6) uvs: vec4f,
#else
#if MAPPED
    @location(6) uvs: vec2f,
#endif
#endif
#if TINTED
    @location(7) color: vec4f,
#endif
#if TEXTURED
    @location(9) @interpolate(flat) layers: u32,
#endif
#if VOLUME
    @location(8) @interpolate(flat) scale: f32,
#endif
}

// What the streams hold, for `object`.
fn stored_vertex(input: VertexInput, object: u32) -> Vertex {
    var vertex = Vertex(input.position, vec3f(0.0), vec4f(0.0), vec4f(0.0), vec4f(1.0), object, relative_from_object(object));
#if NORMAL
    vertex.normal = input.normal;
#endif
#if TANGENT
    vertex.tangent = input.tangent;
#endif
#if UV_0
    vertex.uvs = vec4f(input.uv_0, 0.0, 0.0);
#endif
#if UV_1
    vertex.uvs = vec4f(vertex.uvs.xy, input.uv_1);
#endif
#if COLOR
    vertex.color = input.color;
#endif
    return vertex;
}

fn fused_cross(a: vec3f, b: vec3f) -> vec3f {
    return fma(a.yzx, b.zxy, -a.zxy * b.yzx);
}

// By the inverse transpose but for the determinant, which exists for a flattened mesh too.
fn turned_normal(normal: vec3f, rows: Transform) -> vec3f {
    let across = fused_cross(normal, rows[0].xyz);
    let x = dot_plus(rows[1].xyz, fused_cross(rows[2].xyz, normal), 0.0);
    return vec3f(x, -dot_plus(rows[2].xyz, across, 0.0), dot_plus(rows[1].xyz, across, 0.0));
}

fn factory_words(record: u32) -> vec4u {
    return vec4u(draws[record].factory[0], draws[record].factory[1], draws[record].factory[2], draws[record].factory[3]);
}

// This instance's word of the view's stream.
fn streamed(input: VertexInput, record: u32) -> u32 {
    return stream[draws[record].first + (input.instance & ((1u << RECORD_SHIFT) - 1u))];
}

@vertex
fn vertex_main(input: VertexInput) -> Varyings {
    let record = input.instance >> RECORD_SHIFT;
    let vertex = place(input, record);
    let rows = vertex.relative_from_mesh;
    let position = transformed(vertex.position, rows);
#if MIRRORED
    let handedness = -1.0;
#else
    let handedness = 1.0;
#endif

    var out: Varyings;
    let columns = view.clip_from_relative;
    out.clip = combined(position, columns[0], columns[1], columns[2], columns[3]);
#if EDGES
    out.clip.z *= 1.0 + mix(2e-4, 2e-3, view.perspective);
#endif
#if MATERIAL
    out.material = draws[record].material;
#endif
#if TEXTURED
    out.layers = draws[record].layers;
#endif
#if PAINTED || FADING
    out.look = draws[record].look;
#endif
#if PICK
    out.object = vertex.object;
#endif
#if COLOR_PASS
    out.position = position;
#endif
#if SMOOTH
    out.normal = unit(turned_normal(vertex.normal, rows)) * handedness;
#endif
#if FRAMED
    out.tangent = vec4f(unit(transformed_vector(vertex.tangent.xyz, rows)), vertex.tangent.w * handedness);
#endif
#if TWO_UVS
    out.uvs = vertex.uvs;
#else
#if MAPPED
    out.uvs = vertex.uvs.xy;
#endif
#endif
#if TINTED
    out.color = vertex.color;
#endif
#if VOLUME
    out.scale = length(vec3f(length(rows[0].xyz), length(rows[1].xyz), length(rows[2].xyz))) / sqrt(3.0);
#endif
    return out;
}
