//! Adds up what a file will decode to, so that one over the limit is refused before its first part is decoded.
//!
//! The sum follows [`Job::reserve`](crate::import::job::Job::reserve), which still has the last word: it alone knows
//! of what decoding brings to light, such as generated tangents.

use super::Source;
use crate::import::error::{Cause, Result};

pub struct Forecast<'a> {
    source: &'a Source<'a>,
    bytes_left: u64,
    counted_views: Vec<bool>,
    counted_buffers: Vec<bool>,
}

impl<'a> Forecast<'a> {
    pub fn new(source: &'a Source<'a>) -> Self {
        Self {
            source,
            bytes_left: source.job.remaining_bytes(),
            counted_views: vec![false; source.document.views.len()],
            counted_buffers: vec![false; source.document.buffers.len()],
        }
    }

    /// Fails once the sum is over the limit.
    pub fn add(&mut self, count: usize, bytes_each: usize) -> Result<()> {
        let bytes = (count as u64).saturating_mul(bytes_each as u64);
        self.bytes_left = self.bytes_left.checked_sub(bytes).ok_or_else(|| self.source.job.over_budget())?;
        Ok(())
    }

    /// Adds the data behind an accessor, and gives as many of its elements as that could hold. A count that it cannot
    /// hold is left for the decoder, which has better words for it.
    pub fn accessor(&mut self, index: u32) -> Result<usize> {
        let document = self.source.document;
        let Some(accessor) = document.accessors.get(index as usize) else { return Ok(0) };
        let Some(view) = accessor.buffer_view else { return Ok(0) };
        self.view(view)?;
        Ok(document.views.get(view as usize).map_or(0, |view| accessor.count.min(view.byte_length)))
    }

    pub fn view(&mut self, index: u32) -> Result<()> {
        if !is_first_time(&mut self.counted_views, index) {
            return Ok(());
        }
        let view = &self.source.document.views[index as usize];
        if let Some(packed) = view.meshopt() {
            self.add(packed.count, packed.byte_stride)?;
        }
        let buffer = view.meshopt().map_or(view.buffer, |packed| packed.buffer);
        if !is_first_time(&mut self.counted_buffers, buffer) {
            return Ok(());
        }
        self.source.document.buffers[buffer as usize].uri.as_deref().map_or(Ok(()), |uri| self.file(uri))
    }

    pub fn file(&mut self, uri: &str) -> Result<()> {
        match self.source.files.find(uri) {
            Ok(file) if file.is_on_disk() => self.add(file.length() as usize, 1),
            Err(cause @ Cause::OverLimit { .. }) => Err(cause),
            _ => Ok(()),
        }
    }
}

/// False for an index out of range.
fn is_first_time(counted: &mut [bool], index: u32) -> bool {
    counted.get_mut(index as usize).is_some_and(|counted| !std::mem::replace(counted, true))
}
