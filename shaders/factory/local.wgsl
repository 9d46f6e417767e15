// Rigid meshes. Each instance of a draw is another object, whose id is in the view's stream.

fn place(input: VertexInput, record: u32) -> Vertex {
    return stored_vertex(input, streamed(input, record));
}
