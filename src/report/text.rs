//! The report as readable tables.

use std::{cmp::Reverse, fmt};

use super::{
    BucketUse, MeshRow, RebuildTally, Report, ViewRow,
    advice::AdviceList,
    diagnosis::{Diagnosis, Share},
    table::{MOST_ROWS, TextTable},
    words::{counted, grouped, printable, shortened, wrapped},
};
use crate::{config::Path, visibility::Counters};

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tables = &self.frame.tables;
        let (objects, triangles) =
            (counted(tables.totals.objects, "object"), counted(tables.totals.triangles, "triangle"));
        writeln!(
            f,
            "{}: {objects}, {triangles}, {}",
            printable(&tables.file_names()),
            counted(tables.buckets.len() as u64, "state bucket")
        )?;
        if self.why.is_empty() {
            self.write_diagnosis(f)?;
        }
        self.spot.iter().try_for_each(|spot| write!(f, "\n{spot}"))?;
        self.verdict.iter().try_for_each(|verdict| write!(f, "\n{verdict}"))?;
        // Views that give the same answer as the one before add nothing.
        self.why.chunk_by(|a, b| a.pairs == b.pairs).try_for_each(|alike| write!(f, "\n{}", alike[0]))?;
        if self.why.is_empty() {
            self.write_views(f)?;
            self.advice.iter().try_for_each(|advice| write!(f, "\n{}", AdviceList(advice)))?;
            self.write_meshes(f)?;
            self.write_buckets(f)?;
        }
        if !self.warnings.is_empty() {
            writeln!(f, "\nWarnings")?;
            self.warnings.iter().try_for_each(|warning| writeln!(f, "  {}", printable(warning)))?;
        }
        Ok(())
    }
}

fn by_view(counts: impl Iterator<Item = u32>) -> String {
    Vec::from_iter(counts.map(grouped)).join(" / ")
}

fn write_shares<K>(f: &mut fmt::Formatter<'_>, heading: &str, shares: &[Share<K>]) -> fmt::Result {
    let mut table = TextTable::new(&[">draws", ">rebuilt", ">triangles", heading]);
    for Share { name, cost, .. } in shares {
        table.row([grouped(cost.draws), grouped(cost.rebuilt), grouped(cost.triangles), shortened(name)]);
    }
    if shares.is_empty() { Ok(()) } else { write!(f, "\n{table}") }
}

impl Report<'_> {
    fn write_diagnosis(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let diagnosis = Diagnosis::of(self.frame);
        writeln!(f, "\nDiagnosis")?;
        diagnosis.sentences.iter().try_for_each(|sentence| f.write_str(&wrapped("  ", sentence)))?;
        write_shares(f, "by cause", &diagnosis.by_cause)?;
        write_shares(f, "by material", &diagnosis.by_material)?;
        write_shares(f, "by subtree", &diagnosis.by_subtree)
    }

    fn write_views(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut table = TextTable::new(&[
            "view",
            ">visible",
            ">culled",
            "pass",
            ">reused",
            ">rebuilt",
            ">draws",
            ">state changes",
            ">triangles",
        ]);
        let numbers = |c: Counters| {
            [c.reused.into(), c.rebuilt.into(), c.draws.into(), c.state_changes.into(), c.triangles].map(grouped)
        };
        let mut distances = Vec::new();
        for lists in self.frame.views.iter() {
            let view = ViewRow::new(&self.frame.tables, lists);
            let mut lead = [shortened(view.name), grouped(view.visible_objects), grouped(view.culled_objects)];
            for (pass, counters) in view.passes.iter().filter(|(pass, _)| lists.lists_of(*pass).next().is_some()) {
                table.row(std::mem::take(&mut lead).into_iter().chain([pass.to_string()]).chain(numbers(*counters)));
            }
            distances
                .extend(view.shadow_distance.map(|metres| format!("{metres:.*} m", if metres < 10.0 { 3 } else { 1 })));
        }
        table.row(["total", "", "", ""].map(String::from).into_iter().chain(numbers(self.frame.total())));
        write!(f, "\nViews\n{table}")?;
        if distances.is_empty() { Ok(()) } else { writeln!(f, "  shadow distance: {}", distances.join(" / ")) }
    }

    fn write_meshes(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (frame, tables, tally) = (self.frame, &self.frame.tables, RebuildTally::of(self.frame));
        let rebuilds = |batch| {
            (0..frame.views.len()).map(|view| tally.rebuilds_in_view(batch, view)).collect::<super::ByView<_>>()
        };
        let path_of = |id| {
            let batch = &tables.batches[id];
            tally.reasons(id, batch, batch.passes.color_pass()).path()
        };
        let mut batches = Vec::from_iter(tables.batch_ids());
        let count = |path: Path| {
            format!("{} {path}", grouped(batches.iter().filter(|batch| path_of(**batch) == path).count() as u64))
        };
        let title = format!(
            "Meshes, most rebuilt first: {}",
            [Path::Cached, Path::PerView, Path::Dynamic].map(count).join(", ")
        );
        batches.sort_by_cached_key(|batch| Reverse((rebuilds(*batch).iter().sum::<u32>(), path_of(*batch))));

        let mut table = TextTable::new(&[
            ">node",
            "name",
            ">primitive",
            ">lod",
            "vertex factory",
            "path",
            ">bucket",
            "rebuilds by view",
            "why",
        ]);
        for &batch in batches.iter().take(MOST_ROWS) {
            let row = MeshRow::new(frame, &tally, batch);
            let headline = row.headline();
            table.row([
                row.node.to_string(),
                shortened(&row.name),
                row.primitive.to_string(),
                row.lod.to_string(),
                row.vertex_factory.to_string(),
                headline.path.to_string(),
                headline.bucket.map_or("-".into(), |bucket| bucket.to_string()),
                by_view(rebuilds(batch).into_iter()),
                Vec::from_iter(headline.reasons.explained(row.vertex_factory, &tables.switches)).join("; "),
            ]);
        }
        table.write_first_of(f, &title, batches.len())
    }

    fn write_buckets(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bucket_use = BucketUse::of(self.frame);
        let mut buckets = Vec::from_iter(self.frame.tables.buckets.iter());
        buckets.sort_by_key(|(id, bucket)| Reverse((bucket_use.draws_saved(*id), bucket.members)));
        let mut table = TextTable::new(&[
            ">id",
            "pass",
            "pipeline",
            "material",
            "geometry",
            ">members",
            "visible by view",
            ">draws saved",
        ]);
        for row in buckets.iter().take(MOST_ROWS).map(|(id, _)| bucket_use.row(self.frame, *id)) {
            table.row([
                row.id.to_string(),
                row.pass.to_string(),
                shortened(&row.pipeline),
                shortened(row.material.as_deref().unwrap_or("-")),
                shortened(row.geometry),
                grouped(row.members),
                by_view(row.visible.into_iter()),
                grouped(row.draws_saved),
            ]);
        }
        table.write_first_of(f, "Buckets, most draws saved first", buckets.len())
    }
}
