//! Makes shapes ready to draw: their geometry and data on the GPU, and the mesh batches that they supply.

use std::{ops::Range, sync::Arc};

use glam::UVec2;

use super::{Clusters, Uploads, WORDS_PER_INSTANCE, geometries::Geometries, landscape, uploads::word};
use crate::{
    base::{ByAddress, Interner, SharedColumn, define_id},
    config::FeatureLevel,
    draw::{Address, MeshBatch, VertexFactory},
    import::{EmitterKind, Geometry, Landscape},
    world::{Part, Shape, ShapeKind, transform_rows},
};

define_id! {
    /// A shape that is ready to draw.
    ShapeId;
    /// A landscape's data, which its sections share.
    TerrainId;
}

#[derive(Debug)]
pub struct DrawShape {
    pub source: Arc<Shape>,
    /// As they are for an object that is not mirrored, by rising LOD.
    batches: Vec<MeshBatch>,
    /// LOD `n` has `lod_starts[n]..lod_starts[n + 1]`.
    lod_starts: Vec<u32>,
    /// Of the instances that are not mirrored, and of those that are.
    pub clusters: [Option<Clusters>; 2],
    /// The highest point of the landscape that it is a section of.
    pub terrain_top: f32,
    pub triangles: u64,
    terrain: Option<TerrainId>,
    data: Range<u32>,
}

impl DrawShape {
    pub fn lod_count(&self) -> u8 {
        (self.lod_starts.len() - 1) as u8
    }

    pub fn batch_count(&self) -> u32 {
        self.batches.len() as u32
    }

    /// Which of its batches belong to a LOD.
    #[inline]
    pub fn lod_range(&self, lod: u8) -> Range<u32> {
        self.lod_starts[usize::from(lod)]..self.lod_starts[usize::from(lod) + 1]
    }

    /// Gathers one mesh batch for an object: once when it is added, or each frame if it is dynamic.
    #[inline]
    pub fn gather(&self, index: u32, is_mirrored: bool) -> MeshBatch {
        let batch = self.batches[index as usize];
        MeshBatch { mirrored: batch.mirrored_instances != is_mirrored, ..batch }
    }
}

#[derive(Clone, Debug)]
struct Terrain {
    /// Both are empty at the mobile feature level.
    samples: Range<u32>,
    grids: Vec<Arc<Geometry>>,
    top: f32,
}

#[derive(Debug, Default)]
pub(super) struct Shapes {
    /// Only a landscape's key has a feature level.
    shapes: Interner<(ByAddress<Shape>, Option<FeatureLevel>), ShapeId, Arc<DrawShape>>,
    terrains: Interner<(ByAddress<Landscape>, FeatureLevel), TerrainId, Terrain>,
    pub geometries: Geometries,
}

impl Shapes {
    pub fn table(&self) -> &SharedColumn<ShapeId, Arc<DrawShape>> {
        &self.shapes
    }

    #[inline]
    pub fn acquire(&mut self, source: &Arc<Shape>, feature_level: FeatureLevel, uploads: &mut Uploads) -> ShapeId {
        let key =
            (ByAddress(source.clone()), matches!(source.kind, ShapeKind::Landscape { .. }).then_some(feature_level));
        self.shapes.acquire(key, |_| {
            let shape = DrawShape {
                source: source.clone(),
                batches: Vec::new(),
                lod_starts: vec![0],
                clusters: [None, None],
                terrain_top: 0.0,
                triangles: source.triangles(),
                terrain: None,
                data: 0..0,
            };
            let mut maker = Maker { shape, geometries: &mut self.geometries, uploads };
            match &source.kind {
                ShapeKind::Landscape { landscape, section } => {
                    let key = (ByAddress(landscape.clone()), feature_level);
                    let terrain = self.terrains.acquire(key, |_| Terrain::new(landscape, feature_level, maker.uploads));
                    maker.shape.terrain = Some(terrain);
                    maker.add_section(landscape, *section, &self.terrains[terrain], &source.lods[0].parts[0]);
                }
                _ => maker.add_meshes(source),
            }
            Arc::new(maker.shape)
        })
    }

    pub fn release(&mut self, id: ShapeId, uploads: &mut Uploads) {
        let Some(shape) = self.shapes.release(id) else { return };
        shape.batches.iter().for_each(|batch| self.geometries.release(batch.geometry, uploads));
        uploads.free_data(shape.data.clone());
        if let Some(terrain) = shape.terrain.and_then(|terrain| self.terrains.release(terrain)) {
            uploads.free_data(terrain.samples);
        }
    }
}

impl Terrain {
    fn new(source: &Landscape, feature_level: FeatureLevel, uploads: &mut Uploads) -> Self {
        let top = source.heights.iter().copied().fold(f32::MIN, f32::max);
        match feature_level {
            FeatureLevel::Mobile => Self { samples: 0..0, grids: Vec::new(), top },
            FeatureLevel::Desktop => Self {
                samples: uploads.store_data(source.heights.len(), landscape::samples(source)),
                grids: (0..landscape::lod_count(source)).map(|lod| landscape::shared_grid(source, lod)).collect(),
                top,
            },
        }
    }
}

struct Maker<'a> {
    shape: DrawShape,
    geometries: &'a mut Geometries,
    uploads: &'a mut Uploads,
}

impl Maker<'_> {
    /// Adds a batch of one element to the LOD that is being made.
    fn add(&mut self, factory: VertexFactory, part: &Part, geometry: &Arc<Geometry>) -> &mut MeshBatch {
        self.shape.batches.push_mut(MeshBatch {
            factory,
            geometry: self.geometries.acquire(geometry, self.uploads),
            material: part.material,
            primitive: part.primitive,
            lod: (self.shape.lod_starts.len() - 1) as u8,
            elements: 1,
            mirrored: false,
            mirrored_instances: false,
            has_joints: false,
            is_sprites: false,
            data: Address(self.shape.data.start),
        })
    }

    fn end_lod(&mut self) {
        self.shape.lod_starts.push(self.shape.batch_count());
    }

    fn add_meshes(&mut self, source: &Shape) {
        if let ShapeKind::Instanced(instances) = &source.kind {
            self.shape.data = self.uploads.store_data(
                WORDS_PER_INSTANCE as usize * instances.len(),
                instances.iter().flat_map(transform_rows).map(word),
            );
            self.shape.clusters =
                [false, true].map(|mirrored| Clusters::new(instances, &source.mesh_bounds(), mirrored));
        }
        for lod in &source.lods {
            lod.parts.iter().for_each(|part| self.add_part(&source.kind, part));
            self.end_lod();
        }
    }

    fn add_part(&mut self, kind: &ShapeKind, part: &Part) {
        let (geometry, vertices) = (&part.geometry, &part.geometry.vertices);
        match *kind {
            ShapeKind::Deformed { skinned, weights }
                if skinned && !vertices.influences[0].is_empty() || !vertices.morph_targets.is_empty() =>
            {
                let batch = self.add(VertexFactory::Skinned, part, geometry);
                (batch.has_joints, batch.data) = (skinned, Address(weights.div_ceil(4)));
            }
            ShapeKind::Instanced(_) => {
                for mirrored in [false, true] {
                    if self.shape.clusters[usize::from(mirrored)].is_some() {
                        self.add(VertexFactory::Instanced, part, geometry).mirrored_instances = mirrored;
                    }
                }
            }
            ShapeKind::Particles(emitter) => {
                self.add(VertexFactory::Particle, part, geometry).is_sprites = emitter.kind == EmitterKind::Sprites;
            }
            _ => _ = self.add(VertexFactory::Local, part, geometry),
        }
    }

    fn add_section(&mut self, source: &Landscape, section: UVec2, terrain: &Terrain, part: &Part) {
        let lods = 0..landscape::lod_count(source);
        let records = lods
            .clone()
            .flat_map(|lod| landscape::section_record(source, section, lod, Address(terrain.samples.start)));
        self.shape.data = self.uploads.store_data(2 * lods.len(), records);
        self.shape.terrain_top = terrain.top;
        for lod in lods {
            if let Some(grid) = terrain.grids.get(usize::from(lod)) {
                self.add(VertexFactory::Landscape, part, grid);
            } else {
                let batch =
                    self.add(VertexFactory::LandscapeMobile, part, &landscape::baked_grid(source, section, lod));
                batch.data.0 += 2 * u32::from(lod);
                batch.elements = if source.subsections { 4 } else { 1 };
            }
            self.end_lod();
        }
    }
}
