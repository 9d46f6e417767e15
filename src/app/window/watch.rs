//! Notices when a level's files, or a folder of shaders, change on disk.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use notify_debouncer_full::{
    DebounceEventResult, Debouncer, RecommendedCache, new_debouncer,
    notify::{EventKind, RecommendedWatcher, RecursiveMode, event::ModifyKind},
};

use super::mail::{Event, Mail};
use crate::{gpu::Shaders, world::World};

/// An exporter writes its files one after another.
const QUIET: Duration = Duration::from_millis(300);

/// By each level's path, the other files that it is made from and their watch.
#[derive(Default)]
pub(super) struct LevelWatches(BTreeMap<PathBuf, (Vec<PathBuf>, Option<Watch>)>);

impl LevelWatches {
    /// A level that was read again keeps its watch if it can, so that a change made meanwhile is not missed.
    pub fn follow(&mut self, world: &World, mail: &Mail) {
        let assets = || world.levels().map(|level| &level.asset).filter(|asset| asset.path.is_absolute());
        self.0.retain(|path, (others, _)| assets().any(|asset| (&asset.path, &asset.dependencies) == (path, others)));
        for asset in assets() {
            let watch = || (asset.dependencies.clone(), Watch::of_level(&asset.path, &asset.dependencies, mail));
            self.0.entry(asset.path.clone()).or_insert_with(watch);
        }
    }

    /// Call it before a changed level is read: a folder that was deleted took its watch with it.
    pub fn renew(&mut self, path: &Path, world: &World, mail: &Mail) {
        self.0.remove(path);
        self.follow(world, mail);
    }
}

/// Watches for as long as it lives.
pub(super) struct Watch {
    _debouncer: Debouncer<RecommendedWatcher, RecommendedCache>,
}

impl Watch {
    /// Folders are watched, because editors save by putting a new file in the old one's place.
    fn of_level(path: &Path, others: &[PathBuf], mail: &Mail) -> Option<Self> {
        let all = others.iter().map(PathBuf::as_path).chain([path]);
        let files = BTreeSet::from_iter(all.flat_map(|file| [real_path(file), file.canonicalize().ok()]).flatten());
        let folders = BTreeSet::from_iter(files.iter().filter_map(|file| Some(nearest_folder(file)?.to_owned())));
        let matters = move |changed: &Path, kind: EventKind| {
            let comes_or_goes =
                kind.is_create() || kind.is_remove() || matches!(kind, EventKind::Modify(ModifyKind::Name(_)));
            files.contains(changed) || (comes_or_goes && files.iter().any(|file| file.starts_with(changed)))
        };
        let (mail, path) = (mail.clone(), path.to_owned());
        Self::start(folders, RecursiveMode::NonRecursive, matters, move || mail.send(Event::FileChanged(path.clone())))
    }

    pub fn of_shaders(folder: &Path, mail: &Mail) -> Option<Self> {
        let is_shader = |path: &Path, _| path.extension().is_some_and(|extension| extension == "wgsl");
        let (mail, read) = (mail.clone(), folder.to_owned());
        Self::start([folder.into()].into(), RecursiveMode::Recursive, is_shader, move || {
            mail.send(Event::Shaders(Shaders::from_folder(&read).map(Arc::new).map_err(|error| error.to_string())));
        })
    }

    fn start(
        folders: BTreeSet<PathBuf>,
        mode: RecursiveMode,
        matters: impl Fn(&Path, EventKind) -> bool + Send + 'static,
        on_change: impl Fn() + Send + 'static,
    ) -> Option<Self> {
        let handler = move |events: DebounceEventResult| {
            let mut changes = events.iter().flatten().filter(|event| !event.kind.is_access());
            if changes.any(|event| event.paths.iter().any(|path| matters(path, event.kind))) {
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

/// The file's own folder, unless that is missing.
fn nearest_folder(file: &Path) -> Option<&Path> {
    file.ancestors().skip(1).find(|folder| folder.is_dir())
}

/// The path under which events name a file, even one that is missing.
fn real_path(file: &Path) -> Option<PathBuf> {
    let folder = nearest_folder(file)?;
    Some(folder.canonicalize().ok()?.join(file.strip_prefix(folder).ok()?))
}
