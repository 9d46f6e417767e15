// Particles. The command binds this frame's particles; the view's stream gives their order.

fn place(input: VertexInput, record: u32) -> Vertex {
    var vertex = stored_vertex(input, draws[record].object);
    let address = factory_words(record).x + WORDS_PER_PARTICLE * streamed(input, record);
    let center_and_size = data(address);
    let state = data(address + 1u);
    let emitter = vertex.relative_from_mesh;
#if SPRITES
    let scale = min(length(emitter[0].xyz), min(length(emitter[1].xyz), length(emitter[2].xyz)));
    let turn = vec2f(cos(state.x), sin(state.x));
    let axes = mat3x3f(view.right * turn.x + view.up * turn.y, view.up * turn.x - view.right * turn.y, view.back);
    let rows = transpose(axes) * (center_and_size.w * scale);
    let center = transformed(center_and_size.xyz, emitter);
    vertex.relative_from_mesh = Transform(vec4f(rows[0], center.x), vec4f(rows[1], center.y), vec4f(rows[2], center.z));
    // Lit as a puff under the sky, and not as a card that turns with the camera.
    vertex.normal = (vec3f(0.0, 1.0, 0.0) * axes) + vertex.position + vec3f(0.0, 0.0, 0.4);
#else
    let height = state.z * 2.0 - 1.0;
    let axis = vec3f(vec2f(cos(state.w * 2.0 * PI), sin(state.w * 2.0 * PI)) * sqrt(1.0 - height * height), height);
    let spin = vec4f(axis * sin(state.x), cos(state.x));
    vertex.position = turned(vertex.position, spin) * center_and_size.w + center_and_size.xyz;
    vertex.normal = turned(vertex.normal, spin);
    vertex.tangent = vec4f(turned(vertex.tangent.xyz, spin), vertex.tangent.w);
#endif
#if BLENDED
    vertex.color.a *= state.y;
#endif
    return vertex;
}

fn turned(vector: vec3f, quaternion: vec4f) -> vec3f {
    return vector + 2.0 * cross(quaternion.xyz, cross(quaternion.xyz, vector) + quaternion.w * vector);
}
