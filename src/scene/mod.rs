//! The render side's scene: objects in dense columns, the spatial tree, the command cache and its invalidation.

mod apply;
mod bvh;
mod cache;
mod clusters;
mod frustum;
mod geometries;
mod grove;
pub mod landscape;
mod log;
mod materials;
mod shapes;
mod tables;
mod tree;
mod uploads;

use std::sync::Arc;

pub use apply::Deformation;
pub use clusters::{Clusters, largest_scale};
pub use frustum::{Cutting, Frustum, Planes};
pub use grove::{VisibleLeaf, set_bits};
pub use log::{Cause, Invalidation};
pub use materials::{Binding, FACTOR_WORDS};
pub use shapes::{DrawShape, ShapeId};
pub use tables::{Batch, Object, Relevance, Tables, Totals};
pub use tree::{SpatialTree, Ticket};
pub use uploads::{CELL_METRES, Upload, Uploads, WORDS_PER_INSTANCE, WORDS_PER_OBJECT, Word, Writes, split_position};

use crate::{
    base::{Aabb, IdVec, Ranges, SharedColumn, define_id},
    config::Switches,
    draw::{Buckets, DrawContext, SkyId},
    import::Asset,
    world::{LevelId, Lights, ObjectId, Placement, Sky},
};

define_id! {
    /// A batch of an object: a row of the inspector's Meshes table.
    BatchId;
}

#[derive(Debug, Default)]
pub struct Scene {
    /// Counts from 1.
    pub frame: u64,
    pub switches: Switches,
    pub objects: SharedColumn<ObjectId, Object>,
    pub batches: SharedColumn<BatchId, Batch>,
    pub placements: IdVec<ObjectId, Placement>,
    /// In the object's space, as it is posed now.
    pub local_bounds: IdVec<ObjectId, Aabb>,
    pub tree: SpatialTree,
    pub buckets: Buckets,
    pub lights: Arc<Lights>,
    pub sky: Sky,
    pub sky_id: SkyId,
    pub uploads: Uploads,
    levels: SharedColumn<LevelId, Arc<Asset>>,
    deformations: IdVec<ObjectId, Option<Box<Deformation>>>,
    materials: materials::Materials,
    shapes: shapes::Shapes,
    batch_ids: Ranges,
    totals: Totals,
    /// Objects whose records in the GPU scene are out of date.
    moved: Vec<ObjectId>,
    /// And those whose bounds in the tree are.
    stale_bounds: Vec<ObjectId>,
    log: log::Log,
    tables: Arc<Tables>,
    rows_changed: bool,
    tables_changed: bool,
}

/// How much the scene holds. All of it is zero once the last level has gone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Holdings {
    pub objects: usize,
    pub batches: u32,
    pub buckets: usize,
    pub bindings: usize,
    pub vertices: u64,
    pub indices: u64,
    pub data_words: u32,
}

impl Scene {
    pub fn context(&self) -> DrawContext<'_> {
        DrawContext {
            materials: self.materials.table(),
            geometries: self.shapes.geometries.table(),
            switches: &self.switches,
            sky: self.sky_id,
        }
    }

    #[inline]
    pub fn shape(&self, object: &Object) -> &DrawShape {
        &self.shapes.table()[object.shape]
    }

    #[inline]
    pub fn deformation(&self, object: ObjectId) -> Option<&Deformation> {
        self.deformations.get(object)?.as_deref()
    }

    /// The tables as they are now. It is the same `Arc` for as long as they do not change.
    pub fn tables(&self) -> &Arc<Tables> {
        &self.tables
    }

    /// What this frame's changes invalidated.
    pub fn invalidations(&self) -> &[Invalidation] {
        &self.log.entries
    }

    pub fn holdings(&self) -> Holdings {
        let (vertices, indices) = self.shapes.geometries.placed();
        Holdings {
            objects: self.objects.len(),
            batches: self.batch_ids.taken(),
            buckets: self.buckets.len(),
            bindings: self.materials.bindings().len(),
            vertices,
            indices,
            data_words: self.uploads.data_words(),
        }
    }

    fn name_of(&self, object: ObjectId) -> String {
        let proxy = &self.objects[object].proxy;
        self.levels[proxy.level].node_label(proxy.node).into_owned()
    }

    fn publish(&mut self) {
        let rows_changed = std::mem::take(&mut self.rows_changed);
        if std::mem::take(&mut self.tables_changed) || rows_changed {
            self.tables = Arc::new(Tables {
                revision: self.tables.revision + u64::from(rows_changed),
                switches: self.switches,
                sky: self.sky_id,
                totals: self.totals,
                levels: self.levels.clone(),
                objects: self.objects.clone(),
                batches: self.batches.clone(),
                buckets: self.buckets.clone(),
                shapes: self.shapes.table().clone(),
                materials: self.materials.table().clone(),
                bindings: self.materials.bindings().clone(),
                geometries: self.shapes.geometries.table().clone(),
            });
        }
    }
}
