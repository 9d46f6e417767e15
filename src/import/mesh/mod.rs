//! Meshes: finds which primitives share data, decodes each share once and in parallel, and puts them together.

mod bake;
mod indices;
mod influences;
mod tangents;
mod vertices;

use std::{collections::hash_map::Entry, sync::Arc};

pub use bake::{bake, bake_vertices, morphed};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use vertices::{IndexKey, VertexKey, VertexSet};

use super::{
    Geometry, MaterialIndex, Mesh, MeshIndex, Node, Primitive, PrimitiveVariant,
    data::{Forecast, Source},
    error::Result,
    file::json::{self, Checked, Mode},
    job::{Stage, in_order},
    look::MaterialDraft,
    warnings::Part,
};
use crate::base::{Id, IdVec};

/// What to decode for the meshes that nodes use.
pub struct Plan<'a> {
    source: &'a Source<'a>,
    sets: Vec<VertexSet<'a>>,
    set_of: FxHashMap<VertexKey<'a>, usize>,
    /// By set, index accessor and mode.
    list_of: FxHashMap<(usize, Option<u32>, u8), usize>,
    /// In the file's order.
    primitives: Vec<PlannedPrimitive>,
    /// With one more entry than the file has materials, for the default material.
    materials_in_use: Vec<bool>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct PlannedGeometry {
    set: usize,
    /// An index into the set's `lists`.
    list: usize,
}

struct PlannedPrimitive {
    mesh: usize,
    index: usize,
    geometry: PlannedGeometry,
    material: MaterialIndex,
    variants: Vec<(u32, MaterialIndex, Option<PlannedGeometry>)>,
}

impl<'a> Plan<'a> {
    pub fn new(source: &'a Source<'a>, nodes: &[Node], materials: &[MaterialDraft]) -> Self {
        let meshes = &source.document.meshes;
        let mut is_used = vec![false; meshes.len()];
        nodes.iter().filter_map(|node| node.mesh).for_each(|mesh| is_used[mesh.index()] = true);
        let materials_in_use = vec![false; materials.len() + 1];
        let (sets, set_of, list_of, primitives) = Default::default();
        let mut plan = Self { source, sets, set_of, list_of, primitives, materials_in_use };
        let uv_sets = |id: MaterialIndex| materials.get(id.index()).map_or([0, 1], |material| material.uv_sets);
        let tangent_uv = |id: MaterialIndex| materials.get(id.index())?.tangent_uv();
        for (mesh, json) in meshes.iter().enumerate().filter(|&(mesh, _)| is_used[mesh]) {
            for (index, primitive) in json.primitives.iter().flatten().enumerate() {
                let part = Part::named("mesh", mesh, json.name.as_deref()).primitive(index);
                let Checked::Valid(mode) = primitive.mode.unwrap_or(Checked::Valid(Mode::Triangles)) else {
                    source.job.warn(part, "its mode is not one of glTF's; left out");
                    continue;
                };
                let material = plan.use_material(part, primitive.material);
                let variants = plan.use_variants(part, primitive);
                if !vertices::check_attributes(part, primitive, source.job) {
                    continue;
                }
                // Materials without a need of their own take the tangents of one that has, and so share its vertices.
                let all_materials = std::iter::once(material).chain(variants.iter().map(|&(_, material)| material));
                let usual_tangent_uv = all_materials.filter_map(tangent_uv).next();
                let mut geometry_for = |material| {
                    let tangent_uv = tangent_uv(material).or(usual_tangent_uv);
                    let indices = IndexKey { part, accessor: primitive.indices, mode };
                    plan.use_geometry(
                        VertexKey::new(primitive, uv_sets(material), tangent_uv),
                        indices,
                        tangent_uv.is_some(),
                    )
                };
                let geometry = geometry_for(material);
                let planned = |(variant, material)| {
                    (variant, material, Some(geometry_for(material)).filter(|own| *own != geometry))
                };
                let variants = variants.into_iter().map(planned).collect();
                plan.primitives.push(PlannedPrimitive { mesh, index, geometry, material, variants });
            }
        }
        plan
    }

    fn use_geometry(&mut self, key: VertexKey<'a>, indices: IndexKey<'a>, with_tangents: bool) -> PlannedGeometry {
        let IndexKey { part, accessor, mode } = indices;
        let set = *self.set_of.entry(key).or_insert_with_key(|key| {
            self.sets.push(VertexSet { key: key.clone(), part, needs_tangents: false, lists: Vec::new() });
            self.sets.len() - 1
        });
        let VertexSet { lists, needs_tangents, .. } = &mut self.sets[set];
        *needs_tangents |= with_tangents;
        let list = *self.list_of.entry((set, accessor, mode as u8)).or_insert_with(|| {
            lists.push(indices);
            lists.len() - 1
        });
        PlannedGeometry { set, list }
    }

    fn use_material(&mut self, part: Part, material: Option<u32>) -> MaterialIndex {
        let default = self.materials_in_use.len() - 1;
        let mut index = material.map_or(default, |index| index as usize);
        if material.is_some() && index >= default {
            self.source.job.warn(part, format_args!("material {index} does not exist; the default stands in"));
            index = default;
        }
        self.materials_in_use[index] = true;
        MaterialIndex::from_index(index)
    }

    fn use_variants(&mut self, part: Part, primitive: &json::Primitive) -> Vec<(u32, MaterialIndex)> {
        let mut variants = Vec::new();
        for mapping in primitive.extensions.iter().flat_map(|extensions| &extensions.variants.mappings) {
            for &variant in &mapping.variants {
                if (variant as usize) < self.source.document.extensions.variants.variants.len() {
                    variants.push((variant, self.use_material(part, Some(mapping.material))));
                } else {
                    self.source.job.warn(part, format_args!("variant {variant} does not exist; ignored"));
                }
            }
        }
        variants
    }

    /// For each of the file's materials, and last for the default material.
    pub fn materials_in_use(&self) -> &[bool] {
        &self.materials_in_use
    }

    /// Roughly the bytes to decode.
    pub fn work(&self) -> u64 {
        self.sets.iter().map(|set| set.work(self.source)).sum()
    }

    pub fn forecast(&self, forecast: &mut Forecast) -> Result<()> {
        self.sets.iter().try_for_each(|set| set.forecast(self.source, forecast))
    }

    pub fn decode(&self, stage: &Stage) -> Result<IdVec<MeshIndex, Mesh>> {
        let mut decoded = in_order(self.sets.par_iter().map(|set| {
            let geometries = set.decode(self.source)?;
            stage.advance(set.work(self.source))?;
            Ok(geometries)
        }))?;
        let json = &self.source.document.meshes;
        let named = |mesh: &json::Mesh| Mesh { name: mesh.name.clone().unwrap_or_default(), ..Mesh::default() };
        let mut meshes: Vec<Mesh> = json.iter().map(named).collect();
        let mut shared: FxHashMap<_, Arc<Geometry>> = FxHashMap::default();
        let mut by_positions: FxHashMap<_, Arc<Geometry>> = FxHashMap::default();
        for &PlannedPrimitive { mesh, index, geometry, material, ref variants } in &self.primitives {
            let mut finished = |planned @ PlannedGeometry { set, list }| match shared.entry(planned) {
                Entry::Occupied(entry) => Some(entry.get().clone()),
                Entry::Vacant(entry) => {
                    let mut geometry = decoded[set][list].take()?;
                    let IndexKey { accessor, mode, .. } = self.sets[set].lists[list];
                    let positions = (self.sets[set].key.positions(), accessor, mode as u8);
                    geometry.name = geometry_name(&json[mesh], mesh, index);
                    geometry.same_positions = by_positions.get(&positions).cloned();
                    let geometry = Arc::new(geometry);
                    by_positions.entry(positions).or_insert_with(|| geometry.clone());
                    Some(entry.insert(geometry).clone())
                }
            };
            let Some(geometry) = finished(geometry) else { continue };
            let variants = Vec::from_iter(variants.iter().map(|&(index, material, own)| PrimitiveVariant {
                index,
                material,
                geometry: own.and_then(&mut finished),
            }));
            let primitives = &mut meshes[mesh].primitives;
            if primitives.is_empty() {
                primitives.reserve_exact(json[mesh].primitives.iter().flatten().count());
            }
            primitives.push(Primitive { index: index as u32, geometry, material, variants });
        }
        for (mesh, json) in meshes.iter_mut().zip(json) {
            let targets = mesh.primitives.iter().map(|primitive| primitive.geometry.vertices.morph_targets.len()).max();
            mesh.weights = morph_weights(json.weights.as_deref().unwrap_or_default(), targets.unwrap_or(0));
        }
        Ok(meshes.into())
    }
}

/// Exactly `count` finite weights.
pub fn morph_weights(given: &[f64], count: usize) -> Vec<f32> {
    (0..count).map(|i| given.get(i).map(|&weight| weight as f32).filter(|w| w.is_finite()).unwrap_or(0.0)).collect()
}

fn geometry_name(json: &json::Mesh, mesh: usize, primitive: usize) -> String {
    // The cut keeps a long name from being copied whole for each of many primitives.
    let name = json.name.as_deref().filter(|name| !name.is_empty()).map(|name| name.chars().take(256).collect());
    let name = name.unwrap_or_else(|| format!("mesh {mesh}"));
    if json.primitives.as_ref().is_some_and(|all| all.len() > 1) { format!("{name} [{primitive}]") } else { name }
}
