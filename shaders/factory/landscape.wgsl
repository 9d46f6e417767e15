// Desktop landscape. Heights are fetched, and the section's LOD comes from the view's stream,
// so the command is the same for every view.

fn place(input: VertexInput, record: u32) -> Vertex {
    let section = read_section(factory_words(record).x);
    let first = draws[record].first;
    let lod = stream[first];
    let eye = bitcast<vec3f>(vec3u(stream[first + 1u], stream[first + 2u], stream[first + 3u]));
    let point = vec2u(input.position.xz);
    let own = fetch_ground(section, point << vec2u(lod));
    let coarser = fetch_ground(section, (point & vec2u(~1u)) << vec2u(lod));
    return morphed_vertex(draws[record].object, section, lod, eye, point, own, coarser);
}

fn fetch_ground(section: Section, cell: vec2u) -> vec4f {
    let at = section.corner + cell;
    return data(section.samples + at.y * (section.cells + 1u) + at.x);
}
