// One triangle over the viewport, at the far plane.

struct Screen {
    @builtin(position) clip: vec4f,
    @location(0) ndc: vec2f,
}

@vertex
fn vertex_main(@builtin(vertex_index) index: u32) -> Screen {
    let ndc = vec2f(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0;
    return Screen(vec4f(ndc, 0.0, 1.0), ndc);
}
