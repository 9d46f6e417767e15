//! Finds and reads what a URI names: embedded data or a local file, never anything on a network.

use std::{
    collections::BTreeSet,
    fs::File,
    io::{self, Read},
    path::{Component, Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use crate::import::{
    error::{Cause, Limit, Result},
    job::{self, Job},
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
        if let Ok(data) = data_url::DataUrl::process(uri) {
            let damaged = |_| Cause::CutOff("its base64 text is damaged".into());
            return data.decode_to_vec().map(|(bytes, _)| bytes).map_err(damaged);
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
        let length = regular_length(path)?;
        job.reserve::<u8>(length as usize)?;
        read_in_steps(path, length, |_| job.check_cancelled())
    }
}

/// Reads the model's own file.
pub fn read_whole(path: &Path, job: &Job) -> Result<Vec<u8>> {
    let length = regular_length(path)?;
    let stage = job.stage(job::READING, length);
    read_in_steps(path, length, |bytes| stage.advance(bytes))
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

/// Comes before opening, since opening a pipe would wait for ever.
fn regular_length(path: &Path) -> Result<u64> {
    let metadata = path.metadata().map_err(unreadable)?;
    if !metadata.is_file() {
        return Err(Cause::NotAFile);
    }
    Limit::FileBytes.check(metadata.len(), "its size")?;
    Ok(metadata.len())
}

fn read_in_steps(path: &Path, length: u64, step: impl Fn(u64) -> Result<()>) -> Result<Vec<u8>> {
    let mut file = File::open(path).map_err(unreadable)?.take(length);
    let mut bytes = Vec::with_capacity(length as usize);
    loop {
        match file.by_ref().take(16 << 20).read_to_end(&mut bytes).map_err(unreadable)? {
            0 => return Ok(bytes),
            read => step(read as u64)?,
        }
    }
}

fn unreadable(error: io::Error) -> Cause {
    match error.kind() {
        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Cause::NotFound,
        _ => Cause::Unreadable(error.to_string()),
    }
}
