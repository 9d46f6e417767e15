//! Turns a primitive's indices, in any of the seven modes, into a checked list of points, lines or triangles.

use glam::{Vec3, Vec3A};

use super::vertices::IndexKey;
use crate::{
    base::Aabb,
    import::{
        Topology,
        data::{DracoMesh, Source},
        error::Result,
        file::json::Mode,
        job::Job,
    },
};

pub struct IndexList {
    pub indices: Vec<u32>,
    pub topology: Topology,
    pub bounds: Aabb,
}

/// `None`, after a warning, if the primitive cannot be drawn.
pub fn decode(
    source: &Source,
    key: &IndexKey,
    draco: Option<&DracoMesh>,
    positions: &[Vec3],
) -> Result<Option<IndexList>> {
    let (job, part, count) = (source.job, key.part, positions.len());
    let faces = draco.filter(|_| key.mode != Mode::Points).map(|mesh| mesh.indices(job)).transpose()?;
    let (indices, mode) = match (faces.filter(|faces| !faces.is_empty()), key.accessor.filter(|_| draco.is_none())) {
        (Some(faces), _) => (faces, Mode::Triangles),
        (None, Some(accessor)) => (source.elements(part, accessor, 0)?.integers::<1>(job)?.into_flattened(), key.mode),
        (None, None) => {
            job.reserve::<u32>(count)?;
            ((0..count as u32).collect(), key.mode)
        }
    };
    if let Some(index) = indices.iter().copied().max().filter(|&index| index as usize >= count) {
        job.warn(part, format_args!("index {index} exceeds its {count} vertices; left out"));
        return Ok(None);
    }
    let (mut indices, topology) = unroll(indices, mode, job)?;
    let corners = match topology {
        Topology::Points => 1,
        Topology::Lines => 2,
        Topology::Triangles => 3,
    };
    let spare = indices.len() % corners;
    indices.truncate(indices.len() - spare);
    if indices.is_empty() {
        job.warn(part, format_args!("it has too few vertices for any {topology}; left out"));
        return Ok(None);
    }
    if spare > 0 {
        job.warn(part, format_args!("its indices are not a whole number of {topology}; the last {spare} left out"));
    }
    let mut is_finite = true;
    let bounds = bounds(indices.iter().map(|&index| positions[index as usize]).inspect(|p| is_finite &= p.is_finite()));
    if !is_finite {
        job.warn(part, "some of its positions are not finite; left out");
        return Ok(None);
    }
    Ok(Some(IndexList { indices, topology, bounds }))
}

fn unroll(mut indices: Vec<u32>, mode: Mode, job: &Job) -> Result<(Vec<u32>, Topology)> {
    Ok(match mode {
        Mode::Points => (indices, Topology::Points),
        Mode::Lines => (indices, Topology::Lines),
        Mode::Triangles => (indices, Topology::Triangles),
        Mode::LineStrip | Mode::LineLoop => {
            job.reserve::<u32>(indices.len())?;
            if mode == Mode::LineLoop && indices.len() > 1 {
                indices.push(indices[0]);
            }
            (indices.windows(2).flatten().copied().collect(), Topology::Lines)
        }
        Mode::TriangleStrip | Mode::TriangleFan => {
            job.reserve::<[u32; 2]>(indices.len())?;
            let triangle = |(i, v): (usize, &[u32])| match mode {
                Mode::TriangleFan => [v[1], v[2], indices[0]],
                _ => [v[0], v[1 + i % 2], v[2 - i % 2]],
            };
            (indices.windows(3).enumerate().flat_map(triangle).collect(), Topology::Triangles)
        }
    })
}

/// The box around `points`, found in single precision for speed.
pub fn bounds(points: impl Iterator<Item = Vec3>) -> Aabb {
    let empty = (Vec3A::INFINITY, Vec3A::NEG_INFINITY);
    let (min, max) = points.map(Vec3A::from).fold(empty, |(min, max), point| (min.min(point), max.max(point)));
    Aabb { min: min.as_dvec3(), max: max.as_dvec3() }
}
