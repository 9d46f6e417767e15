//! Spares the GPU the draws that culling left empty, where a multi-draw can take its count from a buffer.

use wgpu::{BufferUsages, util::DrawIndexedIndirectArgs};

use super::Phase;
use crate::gpu::{
    Device, GpuError,
    groups::{Bound, KeptGroup},
    pipelines::Pipelines,
    shader::Kernel,
    store::GrowingBuffer,
    submit::ListCalls,
};

/// See `shaders/pass/compact.wgsl`.
#[derive(Debug)]
pub struct Compaction {
    pub arguments: GrowingBuffer,
    pub counts: GrowingBuffer,
    runs: GrowingBuffer,
    run_list: Vec<u32>,
    kept: KeptGroup,
    group: Option<wgpu::BindGroup>,
}

impl Compaction {
    pub fn new(gpu: &Device) -> Option<Self> {
        let indirect = |label| GrowingBuffer::new(gpu, label, BufferUsages::STORAGE | BufferUsages::INDIRECT);
        gpu.features.contains(wgpu::Features::MULTI_DRAW_INDIRECT_COUNT).then(|| Self {
            arguments: indirect("compacted draw arguments"),
            counts: indirect("draw counts"),
            runs: GrowingBuffer::new(gpu, "multi-draw runs", BufferUsages::STORAGE),
            run_list: Vec::new(),
            kept: KeptGroup::default(),
            group: None,
        })
    }

    /// For the lists whose early arguments, and then whose late ones, stand end to end in `arguments`.
    pub fn plan<'a>(
        &mut self,
        gpu: &Device,
        lists: impl Iterator<Item = &'a ListCalls>,
        arguments: &wgpu::Buffer,
        pipelines: &mut Pipelines,
    ) -> Result<(), GpuError> {
        self.run_list.clear();
        self.run_list.push(0);
        for list in lists {
            let first = self.run_list[0];
            self.run_list.extend(
                list.calls.iter().flat_map(|call| std::iter::repeat_n(first + call.draws.start, call.draws.len())),
            );
            self.run_list[0] += list.arguments.len() as u32;
        }
        let draws = 2 * u64::from(self.run_list[0]);
        self.runs.fill(gpu, [bytemuck::cast_slice(&self.run_list)].into_iter())?;
        self.arguments.reserve(gpu, draws * size_of::<DrawIndexedIndirectArgs>() as u64)?;
        self.counts.reserve(gpu, draws * 4)?;
        pipelines.prepare_kernels([Phase::Early, Phase::Late].map(Kernel::Compact));
        let bound = [&self.runs.buffer, arguments, &self.arguments.buffer, &self.counts.buffer]
            .map(|buffer| Bound::Buffer(buffer.clone()));
        self.group = Some(self.kept.of(gpu, "compaction", &pipelines.layouts().compact, bound.into()));
        Ok(())
    }

    pub fn compact(&self, pass: &mut wgpu::ComputePass, phase: Phase, pipelines: &Pipelines) {
        pass.set_pipeline(pipelines.kernel(Kernel::Compact(phase)));
        pass.set_bind_group(0, &self.group, &[]);
        pass.dispatch_workgroups(self.run_list[0].div_ceil(256), 1, 1);
    }
}
