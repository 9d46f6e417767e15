//! Tangent frames: repairs the file's normals and tangents, and generates MikkTSpace tangents where there are none.

use glam::{Vec2, Vec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::indices::IndexList;
use crate::import::{Topology, Vertices, error::Result, job::Job, job::guarded, warnings::Part};

/// MikkTSpace takes quadratic time in the triangles around one vertex, so it never sees more than these at once.
const MOST_AROUND_A_VERTEX: usize = 128;

fn is_triangles(list: &IndexList) -> bool {
    list.topology == Topology::Triangles
}

fn any_tangent(normal: Vec3) -> [f32; 4] {
    normal.normalize_or(Vec3::Y).any_orthonormal_vector().extend(1.0).into()
}

/// Rescales what is far from unit length, and leaves the rest exactly as the file has it.
pub fn unit(vector: Vec3) -> Option<Vec3> {
    if (vector.length_squared() - 1.0).abs() < 0.02 {
        return Some(vector);
    }
    // In single precision, the square of a very short or very long vector is lost.
    vector.as_dvec3().try_normalize().map(|unit| unit.as_vec3())
}

/// Gives every normal and tangent a direction, so that no shader normalises zero.
pub fn repair(vertices: &mut Vertices, lists: &[Option<IndexList>], part: Part, job: &Job) {
    let Vertices { positions, normals, tangents, .. } = vertices;
    normals.iter_mut().for_each(|normal| *normal = unit(*normal).unwrap_or(Vec3::ZERO));
    if normals.iter().all(|&normal| normal == Vec3::ZERO) {
        (*normals, *tangents) = Default::default();
    } else if normals.contains(&Vec3::ZERO) {
        job.warn(part, "some of its normals have no length; their faces' normals stand in");
        for triangle in
            lists.iter().flatten().filter(|list| is_triangles(list)).flat_map(|list| list.indices.as_chunks::<3>().0)
        {
            let [a, b, c] = triangle.map(|index| positions[index as usize]);
            for &index in triangle {
                if normals[index as usize] == Vec3::ZERO {
                    normals[index as usize] = unit((b - a).cross(c - a)).map_or(Vec3::ZERO, Vec3::normalize);
                }
            }
        }
        normals.iter_mut().filter(|normal| **normal == Vec3::ZERO).for_each(|normal| *normal = Vec3::Y);
    }
    if tangents.iter().all(|tangent| tangent[..3] == [0.0; 3]) {
        *tangents = Vec::new();
    }
    for (tangent, &normal) in tangents.iter_mut().zip(&*normals) {
        let sign = if tangent[3] < 0.0 { -1.0 } else { 1.0 };
        *tangent = unit(Vec3::from_slice(tangent)).map_or_else(|| any_tangent(normal), |t| t.extend(sign).into());
    }
}

/// A vertex whose corners get different tangents, as on a mirror seam, is split, and the indices follow.
pub fn generate(vertices: &mut Vertices, uv_set: usize, lists: &mut [Option<IndexList>], job: &Job) -> Result<()> {
    if vertices.normals.is_empty() || vertices.uvs[uv_set].is_empty() || !lists.iter().flatten().any(is_triangles) {
        return Ok(());
    }
    let count = vertices.positions.len();
    job.reserve::<[f32; 4]>(count)?;
    let mut tangents: Vec<Option<[f32; 4]>> = vec![None; count];
    let mut originals = Vec::new();
    let mut copies = FxHashMap::default();
    let lists: Vec<_> = lists.iter_mut().flatten().filter(|list| is_triangles(list)).collect();
    let found: Vec<_> = lists.par_iter().map(|list| corner_tangents(vertices, uv_set, &list.indices, job)).collect();
    for (list, corners) in lists.into_iter().zip(found) {
        for (index, tangent) in list.indices.iter_mut().zip(corners?) {
            let Some(tangent) = tangent else { continue };
            if *tangents[*index as usize].get_or_insert(tangent) != tangent {
                *index = *copies.entry((*index, tangent.map(f32::to_bits))).or_insert_with(|| {
                    originals.push(*index as usize);
                    tangents.push(Some(tangent));
                    tangents.len() as u32 - 1
                });
            }
        }
    }
    append_copies(vertices, &originals, job)?;
    let with_normals = tangents.into_iter().zip(&vertices.normals);
    vertices.tangents = with_normals.map(|(tangent, &normal)| tangent.unwrap_or_else(|| any_tangent(normal))).collect();
    Ok(())
}

fn append_copies(vertices: &mut Vertices, originals: &[usize], job: &Job) -> Result<()> {
    fn extend<T: Copy>(values: &mut Vec<T>, originals: &[usize], job: &Job) -> Result<()> {
        if !values.is_empty() {
            job.reserve::<T>(originals.len())?;
            values.reserve_exact(originals.len());
            originals.iter().for_each(|&original| values.push(values[original]));
        }
        Ok(())
    }
    let Vertices { positions, normals, uvs, colors, influences, morph_targets, tangents: _, joint_bounds: _ } =
        vertices;
    let morphs = morph_targets.iter_mut().flat_map(|to| [&mut to.positions, &mut to.normals, &mut to.tangents]);
    morphs.chain([positions, normals]).try_for_each(|values| extend(values, originals, job))?;
    uvs.iter_mut().try_for_each(|values| extend(values, originals, job))?;
    influences.iter_mut().try_for_each(|values| extend(values, originals, job))?;
    extend(colors, originals, job)
}

/// A tangent for each index; `None` in triangles without area.
fn corner_tangents(vertices: &Vertices, uv_set: usize, indices: &[u32], job: &Job) -> Result<Vec<Option<[f32; 4]>>> {
    // MikkTSpace's own tables take about this much a corner.
    job.check_fits(indices.len() * 128)?;
    let triangles = indices.as_chunks::<3>().0;
    let corners = |face: usize| triangles[face].map(|index| vertices.positions[index as usize]);
    let place = |position: Vec3| (position + Vec3::ZERO).to_array().map(f32::to_bits);
    let faces: Vec<_> =
        (0..triangles.len()).filter(|&face| matches!(corners(face), [a, b, c] if a != b && b != c && a != c)).collect();
    let mut faces_at: FxHashMap<_, usize> = FxHashMap::default();
    faces
        .iter()
        .flat_map(|&face| corners(face))
        .for_each(|position| *faces_at.entry(place(position)).or_default() += 1);
    let is_crowded = |&face: &usize| corners(face).iter().any(|&at| faces_at[&place(at)] > MOST_AROUND_A_VERTEX);
    let (crowded, ordinary): (Vec<_>, Vec<_>) = faces.into_iter().partition(is_crowded);

    let mut tangents = vec![None; indices.len()];
    for faces in crowded.chunks(MOST_AROUND_A_VERTEX).chain([&ordinary[..]]).filter(|faces| !faces.is_empty()) {
        job.check_cancelled()?;
        let mut surface = Surface { vertices, uvs: &vertices.uvs[uv_set], triangles, faces, tangents: &mut tangents };
        guarded(|| bevy_mikktspace::generate_tangents(&mut surface));
    }
    Ok(tangents)
}

/// Some of a list's triangles, as MikkTSpace sees them.
struct Surface<'a> {
    vertices: &'a Vertices,
    uvs: &'a [Vec2],
    triangles: &'a [[u32; 3]],
    faces: &'a [usize],
    tangents: &'a mut [Option<[f32; 4]>],
}

impl Surface<'_> {
    fn vertex(&self, face: usize, corner: usize) -> usize {
        self.triangles[self.faces[face]][corner] as usize
    }
}

impl bevy_mikktspace::Geometry for Surface<'_> {
    fn num_faces(&self) -> usize {
        self.faces.len()
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.vertices.positions[self.vertex(face, corner)].into()
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        self.vertices.normals[self.vertex(face, corner)].into()
    }

    /// glTF's V runs down the image, and a normal map's green points up it.
    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        let uv = self.uvs[self.vertex(face, corner)];
        [uv.x, -uv.y]
    }

    fn set_tangent(&mut self, space: Option<bevy_mikktspace::TangentSpace>, face: usize, corner: usize) {
        let tangent = space.map(|space| space.tangent_encoded());
        self.tangents[self.faces[face] * 3 + corner] = tangent.filter(|t| Vec3::from_slice(t).is_normalized());
    }
}
