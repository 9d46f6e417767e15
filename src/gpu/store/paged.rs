//! Words of the GPU scene, in as many buffers as the device's binding limit demands.

use bytemuck::cast_slice;
use wgpu::BufferUsages;

use super::GrowingBuffer;
use crate::{
    gpu::{Device, GpuError, pipelines::Pipelines, shader::Kernel},
    scene::{Word, Writes},
};

const WORD_BYTES: u64 = size_of::<Word>() as u64;
/// From this many spans on, one dispatch costs less than a copy for each.
const SCATTER_FROM_SPANS: usize = 16;
/// The most that one dispatch can write.
const SCATTER_WORDS: usize = 64 * 65_535;

#[derive(Debug)]
pub struct PagedBuffer {
    label: &'static str,
    pub pages: Vec<GrowingBuffer>,
    /// A page holds 2 to this power words.
    pub shift: u32,
    parcel: GrowingBuffer,
    addresses: Vec<u32>,
}

impl PagedBuffer {
    pub fn new(gpu: &Device, label: &'static str) -> Self {
        let page_bytes = gpu.limits.max_storage_buffer_binding_size.min(gpu.limits.max_buffer_size);
        Self {
            label,
            pages: vec![GrowingBuffer::new(gpu, label, BufferUsages::STORAGE)],
            shift: (page_bytes / WORD_BYTES).ilog2().min(27),
            parcel: GrowingBuffer::new(gpu, "scattered words", BufferUsages::STORAGE),
            addresses: Vec::new(),
        }
    }

    /// How many there is room for.
    pub fn words(&self) -> u64 {
        self.pages.iter().map(|page| page.buffer.size() / WORD_BYTES).sum()
    }

    /// Makes room for all that `writes` touches.
    pub fn reserve(&mut self, gpu: &Device, writes: &Writes) -> Result<(), GpuError> {
        let (end, page_words) =
            (writes.spans.iter().map(|span| u64::from(span.end)).max().unwrap_or(0), 1 << self.shift);
        for page in 0..end.div_ceil(page_words) {
            if page as usize == self.pages.len() {
                self.pages.push(GrowingBuffer::new(gpu, self.label, BufferUsages::STORAGE));
            }
            self.pages[page as usize].grow(gpu, (end - page * page_words).min(page_words) * WORD_BYTES)?;
        }
        Ok(())
    }

    pub fn write(
        &mut self,
        gpu: &Device,
        writes: &Writes,
        pipelines: &mut Pipelines,
        encoder: &mut wgpu::CommandEncoder,
    ) -> Result<(), GpuError> {
        if self.can_scatter(writes) {
            return self.scatter(gpu, writes, pipelines, encoder);
        }
        let mut words = &writes.words[..];
        for span in &writes.spans {
            let mut address = span.start;
            while address < span.end {
                let within = address % (1 << self.shift);
                let part = words
                    .split_off(..(span.end - address).min((1 << self.shift) - within) as usize)
                    .expect("spans cover the words");
                let page = &self.pages[(address >> self.shift) as usize];
                gpu.queue.write_buffer(&page.buffer, u64::from(within) * WORD_BYTES, cast_slice(part));
                address += part.len() as u32;
            }
        }
        Ok(())
    }

    /// A dispatch has no order, so no word may be written twice.
    fn can_scatter(&self, writes: &Writes) -> bool {
        if writes.spans.len() < SCATTER_FROM_SPANS
            || self.pages.len() > 1
            || writes.words.len() > SCATTER_WORDS.min(1 << (self.shift - 1))
        {
            return false;
        }
        let mut spans = writes.spans.clone();
        spans.sort_unstable_by_key(|span| span.start);
        spans.is_sorted_by(|a, b| a.end <= b.start)
    }

    fn scatter(
        &mut self,
        gpu: &Device,
        writes: &Writes,
        pipelines: &mut Pipelines,
        encoder: &mut wgpu::CommandEncoder,
    ) -> Result<(), GpuError> {
        let count = writes.words.len() as u32;
        self.addresses.clear();
        self.addresses.extend([count; 4].into_iter().chain(writes.spans.iter().cloned().flatten()));
        self.addresses.resize(self.addresses.len().next_multiple_of(4), 0);
        self.parcel.fill(gpu, [cast_slice(&self.addresses), cast_slice(&writes.words)].into_iter())?;
        let buffers = [&self.parcel, &self.pages[0]].map(|growing| growing.buffer.as_entire_binding());
        let mut pass =
            encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: Some("scatter"), timestamp_writes: None });
        pass.set_bind_group(0, &gpu.bind_group("scatter", &pipelines.layouts().scatter, buffers), &[]);
        pipelines.prepare_kernels([Kernel::Scatter]);
        pass.set_pipeline(pipelines.kernel(Kernel::Scatter));
        pass.dispatch_workgroups(count.div_ceil(64), 1, 1);
        Ok(())
    }
}
