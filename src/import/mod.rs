//! glTF bytes to plain assets, with warnings.
//!
//! `file` finds and parses the JSON, `data` turns buffers into numbers, and the other modules each build one part of
//! the [`Asset`].

mod animations;
mod asset;
mod data;
mod error;
mod file;
mod job;
mod look;
mod mesh;
mod nodes;
mod warnings;

use std::path::Path;

pub use asset::*;
pub use error::{Cause, ImportError, Impostor, Limit};
pub use file::SUPPORTED_EXTENSIONS;
pub use job::{Limits, Progress, guarded};
pub(crate) use mesh::bake_vertices;
pub use nodes::EXTRAS_KEYS;

use data::{Forecast, Source};
use error::Result;
use file::{Container, Document, Files, Stored};
use job::Job;

/// Reads a `.gltf` or `.glb` file and all that it refers to.
pub fn import(path: &Path, limits: Limits, progress: &Progress) -> Result<Asset, ImportError> {
    Stored::on_disk(path)
        .and_then(|file| assemble(file, path, Files::beside(path), &Job::new(limits, progress)))
        .map_err(|cause| ImportError { path: path.to_owned(), cause })
}

/// Reads a self-contained file from memory, and never touches the disk. `name` stands for its path.
pub fn import_bytes(
    bytes: &[u8],
    name: impl AsRef<Path>,
    limits: Limits,
    progress: &Progress,
) -> Result<Asset, ImportError> {
    let path = name.as_ref();
    assemble(Stored::in_memory(bytes), path, Files::default(), &Job::new(limits, progress))
        .map_err(|cause| ImportError { path: path.to_owned(), cause })
}

fn assemble(file: Stored, path: &Path, files: Files, job: &Job) -> Result<Asset> {
    let container = Container::open(file)?;
    let (document, mut parts) = Document::parse(&container.json, job)?;
    let source = Source::new(&document, container.binary, files, job);
    let mut asset = Asset { path: path.to_owned(), origin: document.origin(job), ..Asset::default() };

    asset.variants = document.variant_names();
    asset.cameras = nodes::cameras(&document, job);
    asset.lights = nodes::lights(&document, job);
    asset.nodes = std::mem::take(&mut parts.nodes).into();
    nodes::link(&mut asset, &document, &parts.attachments, job)?;

    let meshes = mesh::Plan::new(&source, &asset.nodes, &parts.materials);
    let images = look::Images::new(&source, &parts.materials, meshes.materials_in_use());
    let mut forecast = Forecast::new(&source);
    meshes.forecast(&mut forecast)?;
    nodes::forecast(&parts.attachments, &mut forecast)?;
    animations::forecast(&document, &mut forecast)?;
    images.forecast(&mut forecast)?;

    let stage = job.stage(job::DECODING, meshes.work() + images.work());
    let (decoded_images, decoded_meshes) = rayon::join(|| images.decode(&stage), || meshes.decode(&stage));
    asset.meshes = decoded_meshes?;
    decoded_images?;
    asset.materials = look::finish_materials(parts.materials, meshes.materials_in_use(), &images)?;

    let morphing = animations::morphing_nodes(&asset, &document);
    nodes::attach(&mut asset, &source, &parts.attachments, &morphing)?;
    asset.animations = animations::decode(&asset, &source)?;
    asset.dependencies = source.files.dependencies();
    asset.warnings = job.finish()?;
    Ok(asset)
}
