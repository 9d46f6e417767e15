//! Writes files whole or not at all.

use std::{
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

#[derive(Debug, thiserror::Error)]
#[error("cannot write {}: {cause}", path.display())]
pub struct WriteError {
    path: PathBuf,
    cause: io::Error,
}

/// A failure leaves no half file, and harms no existing one.
pub fn write_whole(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), WriteError> {
    let attempt = || {
        // A link is written through, and a pipe or a device is written to: neither is replaced.
        let target = path.canonicalize().unwrap_or_else(|_| path.into());
        let existing = target.metadata().ok();
        if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
            return write(&mut std::fs::OpenOptions::new().write(true).open(path)?);
        }
        // Renaming over a file needs no right to write to it.
        if existing.as_ref().is_some_and(|metadata| metadata.permissions().readonly()) {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
        }
        let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let file =
            tempfile::Builder::new().prefix(".drawscope").make_in(folder, |path| std::fs::File::create_new(path));
        // The temporary file's name would only confuse the message.
        let file = file.map_err(|cause| match cause.kind() {
            io::ErrorKind::NotFound => io::Error::new(cause.kind(), "its folder does not exist"),
            kind => kind.into(),
        })?;
        let mut buffered = BufWriter::new(file.as_file());
        write(&mut buffered)?;
        buffered.into_inner()?;
        existing.map_or(Ok(()), |metadata| file.as_file().set_permissions(metadata.permissions()))?;
        file.as_file().sync_all()?;
        file.persist(&target).map(drop).map_err(io::Error::from)
    };
    attempt().map_err(|cause| WriteError { path: path.into(), cause })
}

/// `path`, or else the first of `name-2.ext`, `name-3.ext`… that no file has.
pub fn unused(path: &Path) -> PathBuf {
    let (stem, extension) = (path.file_stem().unwrap_or_default(), path.extension().unwrap_or_default());
    let (mut found, mut number) = (path.to_owned(), 1);
    while found.symlink_metadata().is_ok() {
        number += 1;
        found.set_file_name(format!("{}-{number}.{}", stem.display(), extension.display()));
    }
    found
}

pub fn save_png(path: &Path, pixels: &image::RgbaImage) -> Result<(), WriteError> {
    let rgb: image::RgbImage = image::buffer::ConvertBuffer::convert(pixels);
    write_whole(path, |file| {
        rgb.write_with_encoder(image::codecs::png::PngEncoder::new(file)).map_err(io::Error::other)
    })
}
