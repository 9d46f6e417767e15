//! What changed in cost between two versions of a scene, seen by the same cameras.

mod matching;
mod meshes;
mod text;

use serde::Serialize;

use super::{Cost, Frame, SCHEMA, Savings};
use crate::{config::Path, draw::BucketId, visibility::Counters};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Diff {
    pub schema: u32,
    pub old: Totals,
    pub new: Totals,
    /// New less old: what going back would save.
    pub change: Savings,
    /// Only those that changed, most added draws first.
    pub meshes: Vec<MeshChange>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Totals {
    pub file: String,
    pub objects: u32,
    pub state_buckets: usize,
    /// Over all views and passes.
    #[serde(flatten)]
    pub counters: Counters,
    /// Of vertices and indices.
    pub bytes: u64,
    pub views: Vec<ViewTotals>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ViewTotals {
    pub name: String,
    #[serde(flatten)]
    pub counters: Counters,
}

/// One batch, matched by its node's name, its primitive and its LOD. Nodes of one name are matched in order.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct MeshChange {
    pub name: String,
    pub primitive: u32,
    pub lod: u8,
    pub change: Change,
    /// Over all meshes, these add up to the change in draws.
    pub added_draws: i64,
    pub old: Option<MeshState>,
    pub new: Option<MeshState>,
}

/// The first that applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Change {
    Added,
    Removed,
    Path,
    /// It no longer merges with the same meshes.
    Bucket,
    /// It is in more draws or fewer, as when it has moved into sight.
    Draws,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct MeshState {
    pub node: crate::import::NodeIndex,
    /// In the pass that gives it colour.
    pub path: Path,
    /// Ids mean nothing across the two files.
    pub bucket: Option<BucketId>,
    pub bucket_members: u32,
    /// The draws that it is in, alone or merged, over all views and passes.
    pub draws: u32,
}

impl Diff {
    pub fn new(old: &Frame, new: &Frame) -> Self {
        let costs = [old, new].map(Cost::of);
        Self {
            schema: SCHEMA,
            old: Totals::of(old, costs[0]),
            new: Totals::of(new, costs[1]),
            change: Savings::between(costs[1], costs[0]),
            meshes: meshes::changes([old, new]),
        }
    }
}

impl Totals {
    fn of(frame: &Frame, Cost { counters, bytes }: Cost) -> Self {
        let tables = &frame.tables;
        let views = frame.views.iter().map(|view| ViewTotals { name: view.view.name.clone(), counters: view.total() });
        Self {
            file: tables.file_names(),
            objects: tables.totals.objects,
            state_buckets: tables.buckets.len(),
            counters,
            bytes,
            views: views.collect(),
        }
    }
}
