//! The rows that describe the scene, and the snapshot of them that the inspector reads.

use std::{ops::Range, sync::Arc};

use super::{BatchId, Binding, DrawShape, ShapeId};
use crate::{
    base::SharedColumn,
    config::Switches,
    draw::{
        BindingId, Bucket, BucketId, DrawContext, DrawGeometry, DrawMaterial, GeometryId, MeshBatch, Pass, Passes,
        Reasons, SkyId,
    },
    import::Asset,
    world::{LevelId, MaterialId, ObjectId, Proxy},
};

/// What an object needs of a view, over all its batches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Relevance {
    pub passes: Passes,
    pub has_static: bool,
    pub has_dynamic: bool,
}

#[derive(Clone, Debug)]
pub struct Object {
    pub proxy: Proxy,
    pub shape: ShapeId,
    /// Its [`BatchId`]s, by rising LOD.
    pub batches: Range<u32>,
    pub relevance: Relevance,
    pub mirrored: bool,
    pub hidden: bool,
    /// Whether a view must measure it: for a LOD, a cull distance or its clusters.
    pub depends_on_distance: bool,
}

impl Object {
    pub fn batch_ids(&self) -> impl Iterator<Item = BatchId> + use<> {
        self.batches.clone().map(BatchId)
    }
}

/// A batch of an object, and its path in each pass. A dynamic batch has a row too, though views gather it afresh.
#[derive(Clone, Copy, Debug)]
pub struct Batch {
    pub object: ObjectId,
    pub mesh: MeshBatch,
    pub passes: Passes,
    /// What stops it being cached in any pass.
    pub reasons: Reasons,
    /// By pass, for those that can be cached.
    pub(super) buckets: [BucketId; 3],
}

impl Batch {
    #[inline]
    pub fn bucket(&self, pass: Pass) -> Option<BucketId> {
        self.buckets.get(pass as usize)?.some()
    }
}

/// Over the objects that are not hidden.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Totals {
    pub objects: u32,
    /// At the finest LOD, with instances counted.
    pub triangles: u64,
}

/// The scene's tables as they were in one frame. Unchanged chunks are shared with the scene.
#[derive(Clone, Debug, Default)]
pub struct Tables {
    /// Rises when objects, batches or buckets change. Moves and edits in place leave it alone.
    pub revision: u64,
    pub switches: Switches,
    pub sky: SkyId,
    pub totals: Totals,
    pub levels: SharedColumn<LevelId, Arc<Asset>>,
    pub objects: SharedColumn<ObjectId, Object>,
    pub batches: SharedColumn<BatchId, Batch>,
    pub buckets: SharedColumn<BucketId, Bucket>,
    pub shapes: SharedColumn<ShapeId, Arc<DrawShape>>,
    pub materials: SharedColumn<MaterialId, DrawMaterial>,
    pub bindings: SharedColumn<BindingId, Binding>,
    pub geometries: SharedColumn<GeometryId, DrawGeometry>,
}

impl Tables {
    pub fn context(&self) -> DrawContext<'_> {
        DrawContext {
            materials: &self.materials,
            geometries: &self.geometries,
            switches: &self.switches,
            sky: self.sky,
        }
    }
}
