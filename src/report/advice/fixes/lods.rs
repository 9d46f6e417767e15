//! Dense meshes that have no LOD.

use std::sync::Arc;

use rayon::prelude::*;

use super::subject;
use crate::{
    import::{Geometry, Lod, LodChain, Mesh, Primitive, Topology},
    report::advice::draft::Draft,
};

const FEWEST_TRIANGLES: u64 = 2000;
/// Each LOD has this many times fewer triangles than the one before.
const THINNING: usize = 4;
const LODS: u32 = 2;
/// A LOD gives way to the next when a triangle that faces the camera has about this many pixels in a view 1080 high.
const PIXELS_A_TRIANGLE: f32 = 4.0;

pub fn add(draft: &mut Draft) -> Option<String> {
    let survey = draft.survey;
    let triangles = |mesh: &Mesh| mesh.primitives.iter().map(|part| part.geometry.triangles()).sum::<u64>();
    let lacks_lods = |node: &_| survey.details(*node).lods.is_none();
    let dense =
        Vec::from_iter(survey.meshes().filter(|(index, mesh)| {
            triangles(mesh) >= FEWEST_TRIANGLES && survey.users[*index].iter().all(lacks_lods)
        }));

    let mut geometries = Vec::from_iter(dense.iter().flat_map(|(_, mesh)| &mesh.primitives).map(|part| &part.geometry));
    geometries.sort_by_key(|geometry| Arc::as_ptr(geometry));
    geometries.dedup_by_key(|geometry| Arc::as_ptr(geometry));
    let chains: Vec<_> = geometries.par_iter().map(|geometry| thinner_copies(geometry)).collect();

    for (index, mesh) in &dense {
        let lod = |step: usize| {
            let thinned = |primitive: &Primitive| {
                let place = geometries.partition_point(|known| Arc::as_ptr(known) < super::identity(primitive));
                Primitive { geometry: chains[place][step].clone(), ..primitive.clone() }
            };
            let facing = triangles(mesh) as f32 / THINNING.pow(step as u32) as f32 / 2.0;
            let below_size =
                ((facing * PIXELS_A_TRIANGLE / std::f32::consts::PI).sqrt() / 540.0).min(0.5_f32.powi(step as i32 + 2));
            let primitives = mesh.primitives.iter().map(thinned).collect();
            Lod { mesh: draft.add_mesh(Mesh { primitives, ..(*mesh).clone() }), below_size }
        };
        let chain = LodChain { coarser: (0..LODS as usize).map(lod).collect(), cull_below_size: 0.0 };
        survey.users[*index].iter().for_each(|node| draft.details(*node).lods = Some(chain.clone()));
    }
    let meshes = subject(dense.len(), "dense mesh", ["has", "have"])?;
    Some(format!("{meshes} no LOD, so every triangle is drawn however small on screen"))
}

/// They index the same vertices. Where no fewer triangles will do, a LOD repeats the one before.
fn thinner_copies(finest: &Arc<Geometry>) -> Vec<Arc<Geometry>> {
    let thinner = |geometry: &Arc<Geometry>| {
        let Geometry { name, vertices, indices, topology, bounds, .. } = &**geometry;
        let positions = meshopt::VertexDataAdapter::new(bytemuck::cast_slice(&vertices.positions), 12, 0).ok();
        let indices = positions
            .filter(|_| *topology == Topology::Triangles)
            .map(|positions| {
                meshopt::simplify_sloppy(indices, &positions, indices.len() / 3 / THINNING * 3, 0.05, None)
            })
            .filter(|fewer| !fewer.is_empty() && fewer.len() < indices.len());
        Some(indices.map_or(geometry.clone(), |indices| {
            let (name, vertices) = (name.clone(), vertices.clone());
            Arc::new(Geometry { name, vertices, indices, topology: *topology, bounds: *bounds, same_positions: None })
        }))
    };
    std::iter::successors(thinner(finest), thinner).take(LODS as usize).collect()
}
