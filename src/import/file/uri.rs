//! Finds what a URI names: embedded data or a local file, never anything on a network.

use std::{
    collections::BTreeSet,
    path::{Component, Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use super::Stored;
use crate::import::{
    error::{Cause, Result},
    job::Job,
};

/// The files beside a model. By default there are none.
#[derive(Default)]
pub struct Files {
    folder: Option<PathBuf>,
    dependencies: Mutex<BTreeSet<PathBuf>>,
}

impl Files {
    pub fn beside(model: &Path) -> Self {
        Self { folder: model.parent().map(Path::to_owned), ..Self::default() }
    }

    /// Every file that was asked for, found or not.
    pub fn dependencies(&self) -> Vec<PathBuf> {
        self.dependencies.lock().unwrap_or_else(PoisonError::into_inner).iter().cloned().collect()
    }

    pub fn read(&self, uri: &str, job: &Job) -> Result<Vec<u8>> {
        let stored = self.find(uri)?;
        if stored.is_on_disk() {
            job.reserve::<u8>(stored.length() as usize)?;
        }
        stored.read_in_steps(|_| job.check_cancelled()).map(Vec::from)
    }

    pub fn find<'a>(&self, uri: &'a str) -> Result<Stored<'a>> {
        if let Some(data) = Stored::in_data_uri(uri) {
            return Ok(data);
        }
        let written = local_path(uri).ok_or_else(|| Cause::NetworkBuffer(uri.into()))?;
        let decoded = percent_encoding::percent_decode_str(&written).decode_utf8_lossy().replace('\\', "/");
        if decoded.starts_with("//") {
            return Err(Cause::NetworkBuffer(uri.into()));
        }
        let folder = self.folder.as_ref().ok_or(Cause::NotFound)?;
        let spellings = [folder.join(decoded), folder.join(written)];
        let exact = spellings.iter().find(|path| path.exists()).cloned();
        let path = exact.or_else(|| spellings.iter().find_map(|path| find_in_any_case(path)));
        let path = path.as_ref().unwrap_or(&spellings[0]);
        self.dependencies.lock().unwrap_or_else(PoisonError::into_inner).insert(path.clone());
        Stored::on_disk(path)
    }
}

/// A URI as a name for messages, unless it is the data itself.
pub fn file_name(uri: &Option<String>) -> Option<&str> {
    uri.as_deref().filter(|uri| !uri.starts_with("data:"))
}

/// The path in `uri`, with forward slashes, unless it has a host.
fn local_path(uri: &str) -> Option<String> {
    let uri = uri.replace('\\', "/");
    match uri.split_once("://") {
        Some((scheme, path)) if scheme.eq_ignore_ascii_case("file") && path.starts_with('/') => {
            // `file:///C:/a.bin` names `C:/a.bin`.
            Some(path[usize::from(path.as_bytes().get(2) == Some(&b':'))..].into())
        }
        Some((scheme, _)) if scheme.len() > 1 && !scheme.contains('/') => None,
        _ => Some(uri),
    }
}

/// Models made on Windows or macOS often spell a name in another case than the disk does.
fn find_in_any_case(path: &Path) -> Option<PathBuf> {
    let mut found = PathBuf::new();
    for component in path.components() {
        let exact = found.join(component);
        found = match component {
            Component::Normal(name) if !exact.exists() => {
                let wanted = name.to_string_lossy().to_lowercase();
                let names = Path::new(".").join(&found).read_dir().ok()?.flatten().map(|entry| entry.file_name());
                found.join(names.filter(|name| name.to_string_lossy().to_lowercase() == wanted).min()?)
            }
            _ => exact,
        };
    }
    Some(found)
}
