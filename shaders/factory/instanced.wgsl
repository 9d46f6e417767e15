// EXT_mesh_gpu_instancing. The command binds all the instances; the view's stream names those that it sees.

fn place(input: VertexInput, record: u32) -> Vertex {
    var vertex = stored_vertex(input, draws[record].object);
    vertex.relative_from_mesh = relative_from_instance(vertex.object, factory_words(record).x, streamed(input, record));
    return vertex;
}
