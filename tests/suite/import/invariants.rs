//! Every promise that the documentation of `Asset` makes, checked.

use drawscope::{base::Id, import::*};
use glam::Vec3;

pub fn check(asset: &Asset) {
    check_forest(asset);
    asset.nodes.iter().for_each(|node| check_node(asset, node));
    asset.meshes.iter().for_each(|mesh| check_mesh(asset, mesh));
    asset.materials.iter().for_each(|material| check_material(material));
    asset.animations.iter().for_each(|animation| check_animation(asset, animation));
    assert!(asset.materials.iter().rev().skip(1).all(|material| !material.is_default));
    assert!(asset.origin.is_finite());
    for skin in asset.skins.iter() {
        assert!(!skin.joints.is_empty() && skin.joints.iter().all(|&joint| asset.nodes.get(joint).is_some()));
        assert!(skin.joint_from_mesh.len() >= skin.joints.len());
        assert!(skin.joint_from_mesh.iter().all(|matrix| matrix.is_finite()));
    }
    for camera in asset.cameras.iter() {
        assert!(camera.near.is_finite() && camera.far.is_none_or(|far| far.is_finite() && far > camera.near));
        match camera.lens {
            Lens::Perspective { fov_y_radians: fov } => assert!(camera.near > 0.0 && fov > 0.0 && fov < 3.15),
            Lens::Orthographic { half_height } => assert!(half_height > 0.0 && half_height.is_finite()),
        }
    }
    for light in asset.lights.iter() {
        assert!(light.color.is_finite() && light.intensity.is_finite() && light.range.is_none_or(f32::is_normal));
        if let LightKind::Spot { inner_radians, outer_radians } = light.kind {
            assert!(0.0 <= inner_radians && inner_radians <= outer_radians && outer_radians < 1.58);
        }
    }
    assert!(asset.warnings.iter().all(|warning| !warning.contains(char::is_control)));
}

fn finite(numbers: &[f32]) -> bool {
    numbers.iter().all(|number| number.is_finite())
}

fn check_forest(asset: &Asset) {
    let count_under = |mut stack: Vec<NodeIndex>| {
        let mut is_seen = vec![false; asset.nodes.len()];
        while let Some(node) = stack.pop() {
            assert!(!std::mem::replace(&mut is_seen[node.index()], true), "node {node} is reached twice");
            stack.extend(&asset.nodes[node].children);
        }
        is_seen.into_iter().filter(|&is_seen| is_seen).count()
    };
    let mut is_child = vec![false; asset.nodes.len()];
    asset.nodes.iter().flat_map(|node| &node.children).for_each(|child| is_child[child.index()] = true);
    assert_eq!(count_under(asset.nodes.ids().filter(|node| !is_child[node.index()]).collect()), asset.nodes.len());
    assert!(asset.default_scene < asset.scenes.len());
    asset.scenes.iter().for_each(|scene| assert!(count_under(scene.roots.clone()) >= scene.roots.len()));
}

fn check_node(asset: &Asset, node: &Node) {
    let Transform { translation, rotation, scale } = node.transform;
    assert!(translation.is_finite() && rotation.is_normalized() && scale.is_finite());
    assert!(node.parent_from_local().is_finite());
    let mesh = node.mesh.map(|mesh| &asset.meshes[mesh]);
    let Some(details) = &node.details else { return };
    assert!(details.camera.is_none_or(|camera| asset.cameras.get(camera).is_some()));
    assert!(details.light.is_none_or(|light| asset.lights.get(light).is_some()));
    assert!(details.overrides.cull_distance.is_none_or(|metres| metres > 0.0 && metres.is_finite()));
    if let Some(weights) = &details.weights {
        assert!(weights.len() == mesh.unwrap().weights.len() && finite(weights));
    }
    let coarser = details.lods.iter().flat_map(|chain| &chain.coarser);
    assert!(coarser.clone().is_sorted_by(|a, b| a.below_size >= b.below_size));
    assert!(coarser.clone().all(|lod| lod.below_size.is_finite()));
    assert!(details.lods.as_ref().is_none_or(|chain| mesh.is_some() && chain.cull_below_size.is_finite()));
    let joints = details.skin.map_or(usize::MAX, |skin| asset.skins[skin].joints.len());
    for primitive in coarser.map(|lod| &asset.meshes[lod.mesh]).chain(mesh).flat_map(|mesh| &mesh.primitives) {
        assert!(primitive.geometry.vertices.joint_bounds.len() <= joints);
    }
    assert!(details.repeat.is_none() || !mesh.unwrap().primitives.is_empty());
    match &details.repeat {
        Some(Repeat::Instances(all) | Repeat::MorphingInstances(all)) => {
            assert!(!all.is_empty() && all.iter().all(|one| one.is_finite()))
        }
        Some(Repeat::Emitter(e)) => {
            assert!(e.count > 0 && e.lifetime_seconds > 0.0 && finite(&e.size));
            assert!(finite(&[e.lifetime_seconds, e.metres_per_second, e.spread_radians, e.gravity, e.radius]));
        }
        Some(Repeat::Landscape(land)) => {
            assert!(land.sections > 0 && land.quads.is_power_of_two() && (4..=128).contains(&land.quads));
            assert_eq!(land.heights.len() as u32, (land.sections * land.quads + 1).pow(2));
            assert!(finite(&land.heights) && land.side_metres > 0.0 && land.side_metres.is_finite());
        }
        None => {}
    }
}

fn check_mesh(asset: &Asset, mesh: &Mesh) {
    let targets = mesh.primitives.iter().map(|primitive| primitive.geometry.vertices.morph_targets.len()).max();
    assert!(mesh.weights.len() == targets.unwrap_or(0) && finite(&mesh.weights));
    let variants = || mesh.primitives.iter().flat_map(|primitive| &primitive.variants);
    assert!(variants().all(|variant| (variant.index as usize) < asset.variants.len()));
    let materials = mesh.primitives.iter().map(|primitive| primitive.material);
    assert!(materials.chain(variants().map(|variant| variant.material)).all(|id| asset.materials.get(id).is_some()));
    let geometries = mesh.primitives.iter().map(|primitive| &primitive.geometry);
    for geometry in geometries.chain(variants().flat_map(|variant| &variant.geometry)) {
        let Geometry { vertices, indices, topology, bounds, same_positions, .. } = &**geometry;
        assert!(!indices.is_empty() && indices.len() % (*topology as usize + 1) == 0);
        let corners = |g: &Geometry| g.indices.iter().map(|&i| g.vertices.positions[i as usize]).collect::<Vec<_>>();
        assert_eq!(*bounds, drawscope::base::Aabb::from_points(corners(geometry).iter().map(|p| p.as_dvec3())));
        assert!(same_positions.as_ref().is_none_or(|other| corners(other) == corners(geometry)));
        check_vertices(vertices);
    }
}

fn check_vertices(vertices: &Vertices) {
    let Vertices { positions, normals, tangents, uvs, colors, influences, joint_bounds, morph_targets } = vertices;
    fn check_column<T: bytemuck::Pod>(column: &[T], count: usize) {
        assert!((column.is_empty() || column.len() == count) && finite(bytemuck::cast_slice(column)));
    }
    let count = positions.len();
    let morphs = morph_targets.iter().flat_map(|target| [&target.positions, &target.normals, &target.tangents]);
    morphs.chain([positions, normals]).for_each(|column| check_column(column, count));
    [tangents, colors].iter().for_each(|column| check_column(column, count));
    uvs.iter().for_each(|column| check_column(column, count));
    let is_unit = |vector: Vec3| (vector.length() - 1.0).abs() < 0.02;
    assert!(normals.iter().all(|&normal| is_unit(normal)));
    assert!(tangents.iter().all(|tangent| is_unit(Vec3::from_slice(tangent)) && tangent[3].abs() == 1.0));
    assert!(morph_targets.iter().all(|target| target.bounds.distance_to(glam::DVec3::ZERO) == 0.0));
    assert!([(0, 0), (count, 0), (count, count)].contains(&(influences[0].len(), influences[1].len())));
    for vertex in 0..influences[0].len() {
        let pairs =
            influences.iter().filter_map(|set| set.get(vertex)).flat_map(|i| i.joints.into_iter().zip(i.weights));
        assert!((pairs.clone().map(|(_, weight)| weight).sum::<f32>() - 1.0).abs() < 1e-5);
        for (joint, weight) in pairs {
            assert!(if weight > 0.0 {
                !joint_bounds[usize::from(joint)].is_empty()
            } else {
                joint == 0 && weight == 0.0
            });
        }
    }
}

fn check_material(material: &Material) {
    assert!(finite(material.factors.as_slice()));
    assert!(material.textures.is_sorted_by(|a, b| a.slot < b.slot));
    for Texture { image, uv_set, transform, .. } in &material.textures {
        assert!(*uv_set < 2 && transform.offset.is_finite() && transform.scale.is_finite());
        assert!(transform.rotation_radians.is_finite() && image.width > 0 && image.height > 0);
        if let Pixels::Rgba8(bytes) = &image.pixels {
            assert_eq!(bytes.len(), image.width as usize * image.height as usize * 4);
        }
    }
}

fn check_animation(asset: &Asset, animation: &Animation) {
    for Curve { interpolation, times, values, width, .. } in &animation.curves {
        assert!(!times.is_empty() && times.is_sorted() && finite(times) && finite(values) && *width > 0);
        assert_eq!(values.len(), times.len() * width * if *interpolation == Interpolation::Cubic { 3 } else { 1 });
        assert!(times[times.len() - 1] <= animation.duration_seconds);
    }
    for channel in &animation.channels {
        let width = match channel.target {
            Target::Node(node, property) => {
                let weights = asset.nodes[node].mesh.map_or(0, |mesh| asset.meshes[mesh].weights.len());
                match property {
                    NodeProperty::Translation | NodeProperty::Scale => 3,
                    NodeProperty::Rotation => 4,
                    NodeProperty::Weights => weights,
                    NodeProperty::Weight(index) => usize::from((index as usize) < weights),
                    NodeProperty::Visible => 1,
                }
            }
            Target::Material(material, property) => {
                let material = &asset.materials[material];
                match property {
                    MaterialProperty::Factor(factor) => material.factors[factor].len(),
                    MaterialProperty::UvRotation(slot) => material.texture(slot).map_or(0, |_| 1),
                    MaterialProperty::UvOffset(slot) | MaterialProperty::UvScale(slot) => {
                        material.texture(slot).map_or(0, |_| 2)
                    }
                }
            }
            Target::Light(light, property) => {
                asset.lights.get(light).map_or(0, |_| if property == LightProperty::Color { 3 } else { 1 })
            }
            Target::Lens(camera) => asset.cameras.get(camera).map_or(0, |_| 1),
        };
        let curve = &animation.curves[channel.curve as usize];
        assert_eq!(curve.width, width);
        assert_eq!(curve.is_rotation, matches!(channel.target, Target::Node(_, NodeProperty::Rotation)));
    }
}
