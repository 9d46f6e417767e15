//! Notices when a level's files, or a folder of shaders, change on disk.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    time::Duration,
};

use notify_debouncer_full::{
    DebounceEventResult, Debouncer, RecommendedCache, new_debouncer,
    notify::{RecommendedWatcher, RecursiveMode},
};

use crate::import::Asset;

/// An exporter writes its files one after another.
const QUIET: Duration = Duration::from_millis(300);

/// Watches for as long as it lives.
pub struct Watch {
    _debouncer: Debouncer<RecommendedWatcher, RecommendedCache>,
}

impl Watch {
    pub fn of_asset(asset: &Asset, on_change: impl Fn() + Send + 'static) -> Option<Self> {
        // Folders are watched, because editors save by putting a new file in the old one's place.
        let all = asset.dependencies.iter().chain([&asset.path]);
        let files =
            BTreeSet::from_iter(all.flat_map(|file| [in_real_folder(file), file.canonicalize().ok()]).flatten());
        let folders = BTreeSet::from_iter(files.iter().filter_map(|file| Some(file.parent()?.to_owned())));
        Self::start(folders, RecursiveMode::NonRecursive, move |path| files.contains(path), on_change)
    }

    pub fn of_shaders(folder: &Path, on_change: impl Fn() + Send + 'static) -> Option<Self> {
        let is_shader = |path: &Path| path.extension().is_some_and(|extension| extension == "wgsl");
        Self::start([folder.into()].into(), RecursiveMode::Recursive, is_shader, on_change)
    }

    fn start(
        folders: BTreeSet<PathBuf>,
        mode: RecursiveMode,
        matters: impl Fn(&Path) -> bool + Send + 'static,
        on_change: impl Fn() + Send + 'static,
    ) -> Option<Self> {
        let handler = move |events: DebounceEventResult| {
            let mut changes = events.iter().flatten().filter(|event| !event.kind.is_access());
            if changes.any(|event| event.paths.iter().any(|path| matters(path))) {
                on_change();
            }
        };
        let warn = |error: &_| log::warn!("cannot watch for changes: {error}");
        let mut debouncer = new_debouncer(QUIET, None, handler).inspect_err(warn).ok()?;
        for folder in folders {
            debouncer.watch(folder, mode).inspect_err(warn).ok();
        }
        Some(Self { _debouncer: debouncer })
    }
}

/// The path under which events name a file, even one that is missing.
fn in_real_folder(file: &Path) -> Option<PathBuf> {
    Some(std::path::absolute(file).ok()?.parent()?.canonicalize().ok()?.join(file.file_name()?))
}
