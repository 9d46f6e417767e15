// EXT_mesh_gpu_instancing. The command binds all the instances; the view's stream names those that it sees.

fn place(input: VertexInput, record: u32) -> Vertex {
    var vertex = stored_vertex(input, draws[record].object);
    let object_from_instance = data_transform(draws[record].factory.x + 3u * streamed(input, record));
    vertex.relative_from_mesh = compose(vertex.relative_from_mesh, object_from_instance);
    return vertex;
}
