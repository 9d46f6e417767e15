//! Makes one geometry out of several.

use std::sync::Arc;

use glam::Affine3A;
use rustc_hash::FxHashMap;

use crate::{
    base::Aabb,
    import::{Geometry, Topology, Vertices, bake_vertices},
};

/// The parts have one topology and the same attributes, and no morph targets.
#[derive(Default)]
pub(super) struct Welder {
    pub vertices: Vertices,
    indices: Vec<u32>,
    topology: Topology,
}

impl Welder {
    /// Takes only the vertices that the part's indices name.
    pub fn add(&mut self, part: &Geometry, transform: Affine3A) {
        let (mut kept, mut places) = (Vec::new(), FxHashMap::default());
        let (first_vertex, first_index) = (self.vertices.positions.len() as u32, self.indices.len());
        self.indices.extend(part.indices.iter().map(|&index| {
            *places.entry(index).or_insert_with(|| {
                kept.push(index as usize);
                first_vertex + kept.len() as u32 - 1
            })
        }));
        self.topology = part.topology;
        if part.topology == Topology::Triangles && transform.matrix3.determinant() < 0.0 {
            self.indices[first_index..].as_chunks_mut::<3>().0.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }
        let mut used = Vertices::default();
        append(&mut used, &part.vertices, &kept);
        append(&mut self.vertices, &bake_vertices(&used, transform), &Vec::from_iter(0..kept.len()));
    }

    pub fn finish(self, name: String) -> Arc<Geometry> {
        geometry_of(name, self.vertices.into(), self.indices, self.topology)
    }
}

pub(super) fn geometry_of(
    name: String,
    vertices: Arc<Vertices>,
    indices: Vec<u32>,
    topology: Topology,
) -> Arc<Geometry> {
    let bounds = Aabb::from_points(indices.iter().map(|index| vertices.positions[*index as usize].as_dvec3()));
    Arc::new(Geometry { name, vertices, indices, topology, bounds, same_positions: None })
}

fn append(to: &mut Vertices, from: &Vertices, which: &[usize]) {
    fn stream<T: Copy>(to: &mut Vec<T>, from: &[T], which: &[usize]) {
        to.extend(which.iter().filter_map(|index| from.get(*index)));
    }
    stream(&mut to.positions, &from.positions, which);
    stream(&mut to.normals, &from.normals, which);
    stream(&mut to.tangents, &from.tangents, which);
    stream(&mut to.colors, &from.colors, which);
    for set in 0..2 {
        stream(&mut to.uvs[set], &from.uvs[set], which);
        stream(&mut to.influences[set], &from.influences[set], which);
    }
    to.joint_bounds.resize(to.joint_bounds.len().max(from.joint_bounds.len()), Aabb::EMPTY);
    to.joint_bounds.iter_mut().zip(&from.joint_bounds).for_each(|(own, other)| *own = own.union(*other));
}
