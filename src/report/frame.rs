//! What the render thread publishes of one frame. The window, `report` and the tests all read this.

use std::{sync::Arc, time::Duration};

use crate::{
    base::Aabb,
    draw::PerPass,
    scene::{BatchId, Invalidation, Tables},
    visibility::{Counters, Draw, DrawList, Probe, Source, ViewLists},
    world::ObjectId,
};

/// The wall time of each stage.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stages {
    /// On the world's thread.
    pub animate: Duration,
    /// Applying scene changes. Like `animate`, it is shared by all views.
    pub update: Duration,
    pub cull: Duration,
    /// Collecting, building, sorting and merging.
    pub lists: Duration,
    pub submit: Duration,
}

impl Stages {
    pub fn named(&self) -> [(&'static str, Duration); 5] {
        [
            ("animate", self.animate),
            ("update", self.update),
            ("cull", self.cull),
            ("lists", self.lists),
            ("submit", self.submit),
        ]
    }
}

/// What submission sent for one view and pass. Overlays and picking are not in it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Submitted {
    pub draws: u32,
    pub triangles: u64,
    /// Draw calls to the graphics API. A multi-draw is one.
    pub api_calls: u32,
    /// The CPU time spent recording them.
    pub time: Duration,
}

impl std::ops::AddAssign for Submitted {
    fn add_assign(&mut self, other: Self) {
        self.draws += other.draws;
        self.triangles += other.triangles;
        self.api_calls += other.api_calls;
        self.time += other.time;
    }
}

/// The GPU's own figures. They are read back without waiting, so they are of a frame or two before.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GpuFigures {
    /// The frame that they are of.
    pub frame: u64,
    /// By view; empty where the adapter has no timestamps.
    pub views: Vec<PerPass<Duration>>,
    /// Likewise the passes that serve all views, by name. They are the same in every frame; one that did not run took no time.
    pub shared: Vec<(&'static str, Duration)>,
    /// By view, the instances that occlusion culling removed from `base`; `None` where it stood aside.
    pub occluded: Vec<Option<u32>>,
    /// By view, the work that it saved, in triangles: those of the instances, and a few for their pixels.
    pub occlusion_savings: Vec<u64>,
}

/// What a frozen view's culling did.
#[derive(Clone, Debug, Default)]
pub struct CullingPicture {
    /// The upper boxes of the spatial tree, each with its depth.
    pub tree: Vec<(u8, Aabb)>,
    /// The bounds of the objects nearest the frozen camera, each with whether the view kept it.
    pub objects: Vec<(Aabb, bool)>,
}

#[derive(Clone, Debug, Default)]
pub struct Frame {
    /// Counts from 1.
    pub number: u64,
    pub tables: Arc<Tables>,
    pub views: Arc<Vec<ViewLists>>,
    pub stages: Stages,
    pub uploaded_bytes: u64,
    pub invalidations: Vec<Invalidation>,
    /// What `validate-cache` found.
    pub stale: Vec<String>,
    /// By view; empty without a device.
    pub submitted: Vec<PerPass<Submitted>>,
    pub gpu: GpuFigures,
    /// Of the object that the request named.
    pub probe: Option<Probe>,
    /// Of the first frozen view.
    pub culling: Option<Arc<CullingPicture>>,
}

impl Frame {
    /// Over all views and passes.
    pub fn total(&self) -> Counters {
        self.views.iter().map(ViewLists::total).sum()
    }

    /// The batch by which an object takes part in a draw.
    pub fn batch_of(&self, list: &DrawList, draw: &Draw, object: ObjectId) -> BatchId {
        match draw.source {
            Source::Rebuilt(index) => list.rebuilt[index as usize].batch,
            Source::Cached(bucket) => {
                let mut batches = self.tables.objects[object].batch_ids();
                batches
                    .find(|batch| self.tables.batches[*batch].bucket(list.pass) == Some(bucket))
                    .expect("the object is in the bucket")
            }
        }
    }

    /// Whether a LOD cross-fade needs more frames to finish.
    pub fn is_fading(&self) -> bool {
        let mut rebuilt = self.views.iter().flat_map(|view| &view.lists).flat_map(|list| &list.rebuilt);
        self.tables.switches.lod_fade && rebuilt.any(|rebuilt| rebuilt.command.fade != 0)
    }
}
