//! The report as JSON.

use serde::{Serialize, Serializer, ser::SerializeMap};

use super::{BucketUse, MeshRow, RebuildTally, Report, ViewRow, diagnosis::Diagnosis};

/// Rises when a key changes its meaning or goes.
pub const SCHEMA: u32 = 1;

/// Serialises rows as they are made, so that a million never stand in memory at once.
struct Rows<F>(F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for Rows<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

#[derive(Serialize)]
struct SceneRow {
    objects: u32,
    triangles: u64,
    state_buckets: usize,
}

impl Serialize for Report<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (frame, tables) = (self.frame, &*self.frame.tables);
        let (tally, bucket_use) = (RebuildTally::of(frame), BucketUse::of(frame));
        let scene = SceneRow {
            objects: tables.totals.objects,
            triangles: tables.totals.triangles,
            state_buckets: tables.buckets.len(),
        };
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("schema", &SCHEMA)?;
        map.serialize_entry("diagnosis", &Diagnosis::of(frame))?;
        map.serialize_entry("scene", &scene)?;
        map.serialize_entry("views", &Rows(|| frame.views.iter().map(|lists| ViewRow::new(tables, lists))))?;
        map.serialize_entry("meshes", &Rows(|| tables.batch_ids().map(|batch| MeshRow::new(frame, &tally, batch))))?;
        map.serialize_entry("buckets", &Rows(|| tables.buckets.iter().map(|(id, _)| bucket_use.row(frame, id))))?;
        map.serialize_entry("advice", self.advice.unwrap_or_default())?;
        self.verdict.map(|verdict| map.serialize_entry("budget", verdict)).transpose()?;
        self.spot.map(|spot| map.serialize_entry("worst_spot", &spot)).transpose()?;
        if !self.why.is_empty() {
            map.serialize_entry("why", self.why)?;
        }
        map.serialize_entry("warnings", self.warnings)?;
        map.end()
    }
}
