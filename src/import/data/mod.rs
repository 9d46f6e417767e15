//! From buffers to numbers. A buffer is read, and a view decompressed, when it is first needed and only once.

mod accessor;
mod draco;
mod elements;
mod forecast;
mod meshopt;

use std::sync::{OnceLock, atomic::AtomicUsize};

pub use draco::DracoMesh;
pub use elements::{Elements, zero_non_finite};
pub use forecast::Forecast;

use super::{
    error::{Cause, Impostor, Result},
    file::{Document, Files, Stored, file_name, impostor},
    job::Job,
    warnings::Part,
};

/// A file's JSON together with its binary data.
pub struct Source<'a> {
    pub document: &'a Document,
    pub job: &'a Job<'a>,
    pub files: Files,
    glb_chunk: Option<Stored<'a>>,
    // Filling these runs no rayon work, which could otherwise steal a task that waits on the same cell.
    buffers: Vec<OnceLock<Result<Vec<u8>>>>,
    decompressed_views: Vec<OnceLock<Result<Vec<u32>>>>,
    /// How many elements have been made up for accessors whose count no data bears out.
    unbacked_elements: AtomicUsize,
}

impl<'a> Source<'a> {
    pub fn new(document: &'a Document, glb_chunk: Option<Stored<'a>>, files: Files, job: &'a Job<'a>) -> Self {
        let buffers = document.buffers.iter().map(|_| OnceLock::new()).collect();
        let decompressed_views = document.views.iter().map(|_| OnceLock::new()).collect();
        Self { document, job, files, glb_chunk, buffers, decompressed_views, unbacked_elements: AtomicUsize::new(0) }
    }

    /// The bytes of the buffer view that `user` names.
    pub fn view(&self, user: Part, index: usize) -> Result<&[u8]> {
        let view = self.document.views.get(index).ok_or_else(|| Cause::dangling(user, "buffer view", index))?;
        let part = Part::new("buffer view", index);
        match view.meshopt() {
            None => self.slice(part, view.buffer, view.byte_offset, view.byte_length),
            Some(packed) => {
                let words = self.decompressed_views[index].get_or_init(|| {
                    let bytes = self.slice(part, packed.buffer, packed.byte_offset, packed.byte_length)?;
                    meshopt::decode(part, packed, bytes, self.job)
                });
                let bytes: &[u8] = bytemuck::cast_slice(words.as_ref().map_err(Cause::clone)?);
                Ok(&bytes[..packed.count * packed.byte_stride])
            }
        }
    }

    /// A buffer view, for a look at its start. One that lies on disk as it is stays there.
    pub fn stored_view(&self, user: Part, index: usize) -> Result<Stored<'_>> {
        let on_disk = self.document.views.get(index).filter(|view| view.meshopt().is_none()).and_then(|view| {
            let buffer = match &self.document.buffers.get(view.buffer as usize)?.uri {
                Some(uri) => self.files.find(uri).ok(),
                None => self.glb_chunk.clone().filter(|_| view.buffer == 0),
            };
            Some(buffer.filter(Stored::is_on_disk)?.part(view.byte_offset as u64, view.byte_length as u64))
        });
        on_disk.map_or_else(|| self.view(user, index).map(Stored::in_memory), Ok)
    }

    fn slice(&self, view: Part, buffer: u32, offset: usize, length: usize) -> Result<&[u8]> {
        let index = buffer as usize;
        let json = self.document.buffers.get(index).ok_or_else(|| Cause::dangling(view, "buffer", index))?;
        let part = Part::named("buffer", index, file_name(&json.uri));
        let chunk = self.glb_chunk.as_ref().filter(|_| index == 0 && json.uri.is_none());
        let load = || match (&json.uri, chunk) {
            (Some(uri), _) => self.load(uri),
            (None, Some(chunk)) => Ok(chunk.read_in_steps(|_| self.job.check_cancelled())?.into()),
            (None, None) => Err(Cause::malformed(part, "it has no URI, and the file has no binary chunk for it")),
        };
        let bytes = match chunk.and_then(Stored::as_slice) {
            Some(bytes) => bytes,
            None => self.buffers[index].get_or_init(load).as_ref().map_err(Cause::clone)?,
        };
        let end = offset.saturating_add(length);
        bytes.get(offset..end).ok_or_else(|| {
            if end <= json.byte_length {
                Cause::CutOff(format!("{part} has {} of its {} bytes", bytes.len(), json.byte_length))
            } else {
                Cause::malformed(view, format_args!("it overruns {part}, needing {end} bytes of {}", bytes.len()))
            }
        })
    }

    fn load(&self, uri: &str) -> Result<Vec<u8>> {
        let read = self.files.read(uri, self.job).and_then(|bytes| match impostor(&bytes) {
            Impostor::LfsPointer => Err(Cause::Impostor(Impostor::LfsPointer)),
            _ => Ok(bytes),
        });
        read.map_err(|cause| match cause {
            Cause::NotFound => Cause::MissingBuffer(uri.into()),
            Cause::Cancelled | Cause::NetworkBuffer(_) | Cause::OverLimit { .. } => cause,
            _ => Cause::Buffer { uri: uri.chars().take(200).collect(), cause: Box::new(cause) },
        })
    }
}
