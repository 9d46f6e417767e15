//! A diff as tables.

use std::fmt;

use super::{Change, Diff, MeshChange, MeshState, Totals};
use crate::report::{
    table::{MOST_ROWS, TextTable},
    words::{counted, grouped, printable, shortened, signed},
};

impl fmt::Display for Diff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Old: {}\nNew: {}", printable(&self.old.file), printable(&self.new.file))?;
        let mut table = TextTable::new(&["", ">old", ">new", ">change"]);
        let mut row = |name: String, figure: &dyn Fn(&Totals) -> u64| {
            let (old, new) = (figure(&self.old), figure(&self.new));
            table.row([name, grouped(old), grouped(new), signed(new as i64 - old as i64)]);
        };
        row("draws".into(), &|totals| totals.counters.draws.into());
        row("rebuilt".into(), &|totals| totals.counters.rebuilt.into());
        row("state changes".into(), &|totals| totals.counters.state_changes.into());
        row("triangles".into(), &|totals| totals.counters.triangles);
        row("objects".into(), &|totals| totals.objects.into());
        row("state buckets".into(), &|totals| totals.state_buckets as u64);
        row("geometry, KiB".into(), &|totals| totals.bytes / 1024);
        let views = self.old.views.iter().zip(&self.new.views).enumerate().filter(|_| self.old.views.len() > 1);
        for (index, (view, _)) in views {
            row(format!("draws in {}", shortened(&view.name)), &|totals| totals.views[index].counters.draws.into());
        }
        write!(f, "\nTotals\n{table}")?;

        if self.meshes.is_empty() {
            return writeln!(f, "\nNo mesh changed its path, its bucket or its draws.");
        }
        let mut table = TextTable::new(&["name", ">primitive", ">lod", "change", ">draws", "old", "new"]);
        for MeshChange { name, primitive, lod, change, added_draws, old, new } in self.meshes.iter().take(MOST_ROWS) {
            let [old, new] = [old, new].map(|state| state.map_or("-".into(), |state| described(&state, *change)));
            let numbers = [primitive.to_string(), lod.to_string(), change.to_string(), signed(*added_draws)];
            table.row([shortened(name)].into_iter().chain(numbers).chain([old, new]));
        }
        table.write_first_of(f, "Meshes that changed, most added draws first", self.meshes.len())
    }
}

fn described(state: &MeshState, change: Change) -> String {
    match state.bucket_members {
        _ if change == Change::Draws => format!("in {}", counted(state.draws, "draw")),
        0 => state.path.to_string(),
        1 => format!("{}, alone in its bucket", state.path),
        members => format!("{}, in a bucket of {}", state.path, grouped(members)),
    }
}
