// What both landscape factories share: a vertex slides onto the next coarser grid as it nears its LOD's far edge.

struct Section {
    // In grid cells.
    corner: vec2u,
    cells: u32,
    side_metres: f32,
    samples: u32,
    quads: u32,
    lod_count: u32,
    lod: u32,
}

fn read_section(address: u32) -> Section {
    let a = data_word(address);
    let b = data_word(address + 1u);
    return Section(a.xy, a.z, bitcast<f32>(a.w), b.x, b.y, b.z, b.w);
}

// `point` counts this LOD's quads. `own` and `coarser` hold the normal and height there and at `point & ~1`.
fn morphed_vertex(object: u32, section: Section, lod: u32, eye: vec3f, point: vec2u, own: vec4f, coarser: vec4f) -> Vertex {
    let cell = vec2f(point << vec2u(lod));
    let reach = FIRST_LOD_SIDES * f32(section.quads << lod);
    let distance = length(vec3f(cell - eye.xz, eye.y));
    let morphs = eye.y >= 0.0 && lod + 1u < section.lod_count;
    let morph = select(0.0, saturate((distance / reach - MORPH_START) / (MORPH_END - MORPH_START)), morphs);

    let slid = vec2f(section.corner) + cell - vec2f((point & vec2u(1u)) << vec2u(lod)) * morph;
    let uv = slid / f32(section.cells);
    let flat = (uv - 0.5) * section.side_metres;
    // The ends are taken exactly, so that neighbours of different LODs meet without a crack.
    let ground = select(own + (coarser - own) * morph, coarser, morph == 1.0);
    return Vertex(vec3f(flat.x, ground.w, flat.y), ground.xyz, vec4f(0.0), uv.xyxy, vec4f(1.0), object, relative_from_object(object));
}
