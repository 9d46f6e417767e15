//! Rows of the Meshes, Buckets and Views tables, built on demand. Their fields are the JSON report's keys.

use std::{borrow::Cow, collections::BTreeMap};

use serde::Serialize;
use smallvec::SmallVec;

use super::{Frame, RebuildTally};
use crate::{
    base::IdVec,
    config::{MAX_VIEWS, Path},
    draw::{BindingId, BucketId, Pass, PerPass, Reasons, VertexFactory},
    import::NodeIndex,
    scene::{BatchId, Tables},
    visibility::{Counters, Source, ViewLists},
    world::{LevelId, MaterialId, ObjectId},
};

pub type ByView<T> = SmallVec<[T; MAX_VIEWS]>;

/// One batch.
#[derive(Clone, Debug, Serialize)]
pub struct MeshRow<'a> {
    #[serde(skip)]
    pub object: ObjectId,
    pub level: LevelId,
    pub node: NodeIndex,
    pub name: Cow<'a, str>,
    pub primitive: u32,
    pub lod: u8,
    pub vertex_factory: VertexFactory,
    pub material: Cow<'a, str>,
    /// Of one copy.
    pub triangles: u64,
    pub hidden: bool,
    /// Only those that it is in.
    pub passes: BTreeMap<Pass, MeshInPass>,
}

#[derive(Clone, Debug, Serialize)]
pub struct MeshInPass {
    pub path: Path,
    pub reasons: Reasons,
    pub bucket: Option<BucketId>,
    /// In the last frame.
    pub rebuilds: ByView<u8>,
}

impl<'a> MeshRow<'a> {
    pub fn new(frame: &'a Frame, tally: &RebuildTally, id: BatchId) -> Self {
        let (tables, batch) = (&*frame.tables, &frame.tables.batches[id]);
        let object = &tables.objects[batch.object];
        let in_pass = |pass: Pass| {
            let reasons = tally.reasons(id, batch, pass);
            let rebuilds = (0..frame.views.len()).map(|view| tally.rebuilds(id, view)[pass]).collect();
            (
                pass,
                MeshInPass {
                    path: reasons.path(),
                    reasons,
                    bucket: batch.bucket(pass).filter(|_| reasons.is_empty()),
                    rebuilds,
                },
            )
        };
        Self {
            object: batch.object,
            level: object.proxy.level,
            node: object.proxy.node,
            name: tables.object_name(batch.object),
            primitive: batch.mesh.primitive,
            lod: batch.mesh.lod,
            vertex_factory: batch.mesh.factory,
            material: tables.material_name(batch.mesh.material),
            triangles: tables.geometries[batch.mesh.geometry].source.triangles(),
            hidden: object.hidden,
            passes: batch.passes.iter().map(in_pass).collect(),
        }
    }

    /// In the pass that gives it colour.
    pub fn headline(&self) -> &MeshInPass {
        self.passes.values().next_back().expect("a batch is in base or in translucent")
    }
}

impl Tables {
    /// Every batch, by object and then by LOD and primitive.
    pub fn batch_ids(&self) -> impl Iterator<Item = BatchId> {
        self.objects.iter().flat_map(|(_, object)| object.batch_ids())
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct BucketRow<'a> {
    pub id: BucketId,
    pub pass: Pass,
    pub pipeline: String,
    /// The first of those that share its binding; `None` where it binds no material.
    pub material: Option<Cow<'a, str>>,
    pub geometry: &'a str,
    pub members: u32,
    /// Visible commands in the last frame; in `shadow`, summed over the view's cascades.
    pub visible: ByView<u32>,
    /// Visible commands less draws, over all views.
    pub draws_saved: u32,
}

/// What one frame's draws made of each bucket. Its cost follows the number of draws and materials.
#[derive(Debug, Default)]
pub struct BucketUse {
    /// Visible commands by view, and draws.
    uses: IdVec<BucketId, ([u32; MAX_VIEWS], u32)>,
    materials: IdVec<BindingId, Option<MaterialId>>,
}

impl BucketUse {
    pub fn of(frame: &Frame) -> Self {
        let mut result = Self::default();
        for (view, lists) in frame.views.iter().enumerate() {
            for (list, draw) in lists.lists.iter().flat_map(|list| list.draws.iter().map(move |draw| (list, draw))) {
                if let Source::Cached(bucket) = draw.source {
                    let (visible, draws) = result.uses.entry(bucket);
                    visible[view] += list.objects(draw).len() as u32;
                    *draws += 1;
                }
            }
        }
        for (id, material) in frame.tables.materials.iter() {
            result.materials.entry(material.state.binding.id).get_or_insert(id);
        }
        result
    }

    pub fn visible(&self, bucket: BucketId) -> [u32; MAX_VIEWS] {
        self.uses.get(bucket).map(|(visible, _)| *visible).unwrap_or_default()
    }

    pub fn draws_saved(&self, bucket: BucketId) -> u32 {
        self.uses.get(bucket).map_or(0, |(visible, draws)| visible.iter().sum::<u32>() - draws)
    }

    pub fn row<'a>(&self, frame: &'a Frame, id: BucketId) -> BucketRow<'a> {
        let (tables, bucket) = (&*frame.tables, &frame.tables.buckets[id]);
        let material = bucket.command.material.and_then(|binding| *self.materials.get(binding.id)?);
        BucketRow {
            id,
            pass: bucket.command.pipeline.pass,
            pipeline: bucket.command.pipeline.to_string(),
            material: material.map(|material| tables.material_name(material)),
            geometry: &tables.geometries[bucket.geometry].source.name,
            members: bucket.members,
            visible: self.visible(id)[..frame.views.len()].into(),
            draws_saved: self.draws_saved(id),
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct ViewRow<'a> {
    pub name: &'a str,
    pub visible_objects: u32,
    pub culled_objects: u32,
    /// In metres; `None` without shadows.
    pub shadow_distance: Option<f32>,
    pub passes: PerPass<Counters>,
}

impl<'a> ViewRow<'a> {
    pub fn new(tables: &Tables, lists: &'a ViewLists) -> Self {
        Self {
            name: &lists.view.name,
            visible_objects: lists.visible_objects,
            culled_objects: tables.totals.objects - lists.visible_objects,
            shadow_distance: lists.shadow_distance.map(|metres| metres as f32),
            passes: lists.counters(),
        }
    }
}
