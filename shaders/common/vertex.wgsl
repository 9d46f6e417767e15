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

// What turns normals: the inverse transpose but for the determinant. It exists for a flattened mesh too.
fn cofactors(rows: Transform) -> mat3x3f {
    return mat3x3f(cross(rows[1].xyz, rows[2].xyz), cross(rows[2].xyz, rows[0].xyz), cross(rows[0].xyz, rows[1].xyz));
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
    let position = vec4f(vertex.position, 1.0) * rows;
#if MIRRORED
    let handedness = -1.0;
#else
    let handedness = 1.0;
#endif

    var out: Varyings;
    out.clip = view.clip_from_relative * vec4f(position, 1.0);
#if EDGES
    out.clip.z *= 1.0 + mix(2e-4, 2e-3, view.perspective);
#endif
#if MATERIAL
    out.material = draws[record].material;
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
    out.normal = unit(vertex.normal * cofactors(rows)) * handedness;
#endif
#if FRAMED
    out.tangent = vec4f(unit(vec4f(vertex.tangent.xyz, 0.0) * rows), vertex.tangent.w * handedness);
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
