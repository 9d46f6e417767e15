//! From buffers to numbers. A buffer is read, and a view decompressed, when it is first needed and only once.

mod accessor;
mod draco;
mod elements;
mod meshopt;

use std::sync::{OnceLock, atomic::AtomicUsize};

pub use draco::DracoMesh;
pub use elements::{Elements, zero_non_finite};

use super::{
    error::{Cause, Impostor, Result},
    file::{Document, Files, impostor},
    job::Job,
    warnings::Part,
};

/// A file's JSON together with its binary data.
pub struct Source<'a> {
    pub document: &'a Document,
    pub job: &'a Job<'a>,
    pub files: Files,
    glb_chunk: Option<&'a [u8]>,
    // Filling these runs no rayon work, which could otherwise steal a task that waits on the same cell.
    buffers: Vec<OnceLock<Result<Vec<u8>>>>,
    decompressed_views: Vec<OnceLock<Result<Vec<u32>>>>,
    /// How many elements have been made up for accessors whose count no data bears out.
    unbacked_elements: AtomicUsize,
}

impl<'a> Source<'a> {
    pub fn new(document: &'a Document, glb_chunk: Option<&'a [u8]>, files: Files, job: &'a Job<'a>) -> Self {
        let buffers = document.buffers.iter().map(|_| OnceLock::new()).collect();
        let decompressed_views = document.views.iter().map(|_| OnceLock::new()).collect();
        Self { document, job, files, glb_chunk, buffers, decompressed_views, unbacked_elements: AtomicUsize::new(0) }
    }

    /// The bytes of the buffer view that `user` names.
    pub fn view(&self, user: Part, index: usize) -> Result<&[u8]> {
        let view = self.document.views.get(index).ok_or_else(|| Cause::dangling(user, "buffer view", index))?;
        let part = Part::new("buffer view", index);
        match view.extensions.as_ref().and_then(|all| all.khr_meshopt.as_ref().or(all.ext_meshopt.as_ref())) {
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

    fn slice(&self, view: Part, buffer: u32, offset: usize, length: usize) -> Result<&[u8]> {
        let index = buffer as usize;
        let json = self.document.buffers.get(index).ok_or_else(|| Cause::dangling(view, "buffer", index))?;
        let part = Part::named("buffer", index, json.uri.as_deref().filter(|uri| !uri.starts_with("data:")));
        let bytes = match (&json.uri, self.glb_chunk) {
            (Some(uri), _) => self.buffers[index].get_or_init(|| self.load(uri)).as_ref().map_err(Cause::clone)?,
            (None, Some(chunk)) if index == 0 => chunk,
            (None, _) => return Err(Cause::malformed(part, "it has no URI, and the file has no binary chunk for it")),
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
