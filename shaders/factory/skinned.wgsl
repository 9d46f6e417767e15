// Skinned and morphing meshes. The command binds this frame's weights and joints, and the morph targets.

fn blend_joints(first_joint: u32, joints: vec4u, weights: vec4f) -> Transform {
    var sum = data_transform(first_joint + 3u * joints.x) * weights.x;
    if weights.y != 0.0 { sum += data_transform(first_joint + 3u * joints.y) * weights.y; }
    if weights.z != 0.0 { sum += data_transform(first_joint + 3u * joints.z) * weights.z; }
    if weights.w != 0.0 { sum += data_transform(first_joint + 3u * joints.w) * weights.w; }
    return sum;
}

fn place(input: VertexInput, record: u32) -> Vertex {
    var vertex = stored_vertex(input, draws[record].object);
    let bound = draws[record].factory;
#if MORPHING
    let first_target = bound.z + 3u * bound.w * input.index;
    for (var i = 0u; i < bound.w; i++) {
        let weight = data(bound.x + i / 4u)[i % 4u];
        if weight != 0.0 {
            vertex.position += data(first_target + 3u * i).xyz * weight;
            vertex.normal += data(first_target + 3u * i + 1u).xyz * weight;
            vertex.tangent += data(first_target + 3u * i + 2u) * weight;
        }
    }
#endif
#if INFLUENCES_0
    var skin = blend_joints(bound.y, input.joints_0, input.weights_0);
#if INFLUENCES_1
    skin += blend_joints(bound.y, input.joints_1, input.weights_1);
#endif
    vertex.position = vec4f(vertex.position, 1.0) * skin;
    let turn = cofactors(skin);
    vertex.normal = vertex.normal * turn * select(1.0, -1.0, dot(turn[0], skin[0].xyz) < 0.0);
    vertex.tangent = vec4f(vec4f(vertex.tangent.xyz, 0.0) * skin, vertex.tangent.w);
#endif
    return vertex;
}
