// Mobile landscape. Heights are in the vertex streams, and each draw binds the camera's position
// relative to its section, so the command differs by view.

fn place(input: VertexInput, record: u32) -> Vertex {
    let bound = factory_words(record);
    let section = read_section(bound.x);
#if NORMAL
    let own = vec4f(input.normal, input.position.y);
#else
    let own = vec4f(vec3f(0.0), input.position.y);
#endif
    let eye = bitcast<vec3f>(bound.yzw);
    return morphed_vertex(draws[record].object, section, section.lod, eye, vec2u(input.position.xz), own, input.tangent);
}
