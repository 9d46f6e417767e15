//! Copies a mesh with a transform, or morph weights, applied to its vertices.

use std::{collections::hash_map::Entry, sync::Arc};

use bytemuck::cast_slice_mut;
use glam::{Affine3A, DAffine3, Vec3};
use rustc_hash::FxHashMap;

use super::{indices::bounds, tangents::unit, vertices::displacement_bounds};
use crate::import::{
    Geometry, Mesh, MorphTarget, Primitive, Topology, Vertices, data::zero_non_finite, error::Result, job::Job,
};

pub fn bake(mesh: &Mesh, transform: Affine3A, job: &Job) -> Result<Mesh> {
    copy(mesh, transform.matrix3.determinant() < 0.0, job, |vertices| bake_vertices(vertices, transform))
}

/// The copy has no morph targets.
pub fn morphed(mesh: &Mesh, weights: &[f32], job: &Job) -> Result<Mesh> {
    Ok(Mesh { weights: Vec::new(), ..copy(mesh, false, job, |vertices| morph_vertices(vertices, weights))? })
}

fn copy(mesh: &Mesh, flips_winding: bool, job: &Job, change: impl Fn(&Vertices) -> Vertices) -> Result<Mesh> {
    let mut baked = mesh.clone();
    let mut copies = FxHashMap::default();
    let geometries = baked.primitives.iter_mut().flat_map(|Primitive { geometry, variants, .. }| {
        variants.iter_mut().flat_map(|variant| &mut variant.geometry).chain([geometry])
    });
    for geometry in geometries {
        let Geometry { name, vertices, indices, topology, .. } = &**geometry;
        let key = Arc::as_ptr(vertices);
        if let Entry::Vacant(entry) = copies.entry(key) {
            job.reserve::<[Vec3; 3]>(vertices.positions.len() * (3 + vertices.morph_targets.len()))?;
            entry.insert(Arc::new(change(vertices)));
        }
        job.reserve::<u32>(indices.len())?;
        let (vertices, mut indices) = (copies[&key].clone(), indices.clone());
        if *topology == Topology::Triangles && flips_winding {
            indices.as_chunks_mut::<3>().0.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }
        let bounds = bounds(indices.iter().map(|&index| vertices.positions[index as usize]));
        *geometry =
            Geometry { name: name.clone(), vertices, indices, topology: *topology, bounds, same_positions: None }
                .into();
    }
    Ok(baked)
}

fn morph_vertices(original: &Vertices, weights: &[f32]) -> Vertices {
    let displacement = |list: fn(&MorphTarget) -> &[Vec3], vertex: usize| {
        let targets = original.morph_targets.iter().zip(weights);
        targets.filter_map(|(target, weight)| Some(*list(target).get(vertex)? * *weight)).sum::<Vec3>()
    };
    let mut vertices = Vertices { morph_targets: Vec::new(), ..original.clone() };
    for (i, position) in vertices.positions.iter_mut().enumerate() {
        *position += displacement(|target| &target.positions, i);
    }
    zero_non_finite(cast_slice_mut(&mut vertices.positions));
    for (i, normal) in vertices.normals.iter_mut().enumerate() {
        *normal = unit(*normal + displacement(|target| &target.normals, i)).unwrap_or(*normal);
    }
    for (i, tangent) in vertices.tangents.iter_mut().enumerate() {
        let direction = unit(Vec3::from_slice(tangent) + displacement(|target| &target.tangents, i));
        direction.into_iter().for_each(|direction| direction.write_to_slice(tangent));
    }
    vertices
}

/// Leaves the winding to the caller.
pub fn bake_vertices(original: &Vertices, transform: Affine3A) -> Vertices {
    fn map(values: &mut [Vec3], map: impl Fn(usize, Vec3) -> Vec3) {
        values.iter_mut().enumerate().for_each(|(index, value)| *value = map(index, *value));
        zero_non_finite(cast_slice_mut(values));
    }
    let linear = transform.matrix3;
    let for_normals = if linear.determinant().is_normal() { linear.inverse().transpose() } else { linear };
    let mut vertices = original.clone();
    map(&mut vertices.positions, |_, position| transform.transform_point3(position));
    map(&mut vertices.normals, |_, normal| unit(for_normals * normal).unwrap_or(normal));
    for tangent in &mut vertices.tangents {
        let direction = Vec3::from_slice(tangent);
        let sign = if linear.determinant() < 0.0 { -tangent[3] } else { tangent[3] };
        *tangent = unit(linear * direction).unwrap_or(direction).extend(sign).into();
    }
    for target in &mut vertices.morph_targets {
        // A displacement of a direction shrinks by as much as that direction did when it was normalised.
        let normal_length = |i: usize| original.normals.get(i).map_or(1.0, |&normal| (for_normals * normal).length());
        let tangent_length =
            |i: usize| original.tangents.get(i).map_or(1.0, |t| (linear * Vec3::from_slice(t)).length());
        map(&mut target.positions, |_, displacement| linear * displacement);
        map(&mut target.normals, |i, displacement| for_normals * displacement / normal_length(i));
        map(&mut target.tangents, |i, displacement| linear * displacement / tangent_length(i));
        target.bounds = displacement_bounds(&target.positions);
    }
    let precise = DAffine3::from_cols_array(&transform.to_cols_array().map(f64::from));
    vertices.joint_bounds.iter_mut().for_each(|bounds| *bounds = bounds.transformed(&precise));
    vertices
}
