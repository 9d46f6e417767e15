// Skinned and morphing meshes. The command binds this frame's weights and joints, and the morph targets.

fn plus_joint(sum: Transform, first_joint: u32, joint: u32, weight: f32) -> Transform {
    if weight == 0.0 {
        return sum;
    }
    let rows = data_transform(first_joint + 3u * joint);
    return Transform(fma(rows[0], vec4f(weight), sum[0]), fma(rows[1], vec4f(weight), sum[1]), fma(rows[2], vec4f(weight), sum[2]));
}

fn blend_joints(first_joint: u32, joints: vec4u, weights: vec4f) -> Transform {
    var sum = data_transform(first_joint + 3u * joints.x) * weights.x;
    // Many vertices follow one joint alone.
    if weights.x != 1.0 {
        sum = plus_joint(sum, first_joint, joints.y, weights.y);
        sum = plus_joint(sum, first_joint, joints.z, weights.z);
        sum = plus_joint(sum, first_joint, joints.w, weights.w);
    }
    return sum;
}

fn place(input: VertexInput, record: u32) -> Vertex {
    var vertex = stored_vertex(input, draws[record].object);
    let bound = factory_words(record);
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
    vertex.position = transformed(vertex.position, skin);
    let is_mirrored = dot_plus(fused_cross(skin[1].xyz, skin[2].xyz), skin[0].xyz, 0.0) < 0.0;
    vertex.normal = turned_normal(vertex.normal, skin) * select(1.0, -1.0, is_mirrored);
    vertex.tangent = vec4f(transformed_vector(vertex.tangent.xyz, skin), vertex.tangent.w);
#endif
    return vertex;
}
