//! A buffer that grows as it is needed.

use wgpu::BufferUsages;

use crate::gpu::{Device, GpuError};

#[derive(Debug)]
pub struct GrowingBuffer {
    pub buffer: wgpu::Buffer,
    label: &'static str,
}

impl GrowingBuffer {
    pub fn new(gpu: &Device, label: &'static str, usage: BufferUsages) -> Self {
        Self { buffer: gpu.buffer(label, 1024, usage | BufferUsages::COPY_DST | BufferUsages::COPY_SRC), label }
    }

    /// Makes room for `size` bytes, and drops the contents if it has to grow. Returns the old buffer if it did.
    pub fn reserve(&mut self, gpu: &Device, size: u64) -> Result<Option<wgpu::Buffer>, GpuError> {
        if size <= self.buffer.size() {
            return Ok(None);
        }
        let usage = self.buffer.usage();
        let binding_limit =
            if usage.contains(BufferUsages::STORAGE) { gpu.limits.max_storage_buffer_binding_size } else { u64::MAX };
        let limit = gpu.limits.max_buffer_size.min(binding_limit) / 256 * 256;
        if size > limit {
            return Err(GpuError::TooLarge(format!("{} MiB of {}", size >> 20, self.label)));
        }
        let size = size.max(self.buffer.size() * 3 / 2).next_multiple_of(256).min(limit);
        Ok(Some(std::mem::replace(&mut self.buffer, gpu.buffer(self.label, size, usage))))
    }

    /// Like [`Self::reserve`], but keeps the contents.
    pub fn grow(&mut self, gpu: &Device, size: u64) -> Result<(), GpuError> {
        if let Some(old) = self.reserve(gpu, size)? {
            // Submitted at once: queued writes run before a submission's commands, and must land on top of the copy.
            let mut encoder = gpu.encoder("grow");
            encoder.copy_buffer_to_buffer(&old, 0, &self.buffer, 0, old.size());
            gpu.submit([encoder.finish()]);
        }
        Ok(())
    }

    /// Writes `parts` end to end from `offset`, through one staging buffer. There must be room.
    pub fn write<'a>(&self, gpu: &Device, offset: u64, parts: impl Iterator<Item = &'a [u8]> + Clone) {
        let size = wgpu::BufferSize::new(total(parts.clone()));
        let Some(mut staging) = size.and_then(|size| gpu.queue.write_buffer_with(&self.buffer, offset, size)) else {
            return;
        };
        let mut start = 0;
        for part in parts {
            staging.slice(start..start + part.len()).copy_from_slice(part);
            start += part.len();
        }
    }

    /// Replaces the contents with `parts`.
    pub fn fill<'a>(&mut self, gpu: &Device, parts: impl Iterator<Item = &'a [u8]> + Clone) -> Result<(), GpuError> {
        self.reserve(gpu, total(parts.clone()))?;
        self.write(gpu, 0, parts);
        Ok(())
    }
}

fn total<'a>(parts: impl Iterator<Item = &'a [u8]>) -> u64 {
    parts.map(|part| part.len() as u64).sum()
}
