//! How a device sends many draws in one call.

use wgpu::Features;

use super::{ListCalls, MOST_RECORDS};
use crate::gpu::Device;

#[derive(Debug)]
pub enum MultiDraw {
    /// wgpu copies and checks each draw's arguments, which is also how Direct3D 12 learns its first instance.
    Checked,
    /// The GPU reads the number of draws from a buffer, which holds more than any call has. The CPU's cost is per call.
    Counted(wgpu::Buffer),
}

impl MultiDraw {
    /// `None` where a draw's arguments cannot name its record.
    pub fn of(gpu: &Device) -> Option<Self> {
        let counted = || {
            let usage = wgpu::BufferUsages::INDIRECT | wgpu::BufferUsages::COPY_DST;
            let count = gpu.buffer("draw count", 4, usage);
            gpu.queue.write_buffer(&count, 0, bytemuck::bytes_of(&MOST_RECORDS));
            Self::Counted(count)
        };
        let has = |feature| gpu.features.contains(feature);
        has(Features::INDIRECT_FIRST_INSTANCE)
            .then(|| if has(Features::MULTI_DRAW_INDIRECT_COUNT) { counted() } else { Self::Checked })
    }

    /// Whether one call for `draws` of a list costs less than a call for each.
    pub fn repays(&self, draws: usize, list: &ListCalls) -> bool {
        // The checks are a compute pass before each render pass, which a short list would not repay.
        draws >= 8 && (matches!(self, Self::Counted(_)) || list.arguments.len() >= 100)
    }

    pub fn record(&self, pass: &mut wgpu::RenderPass, arguments: &wgpu::Buffer, offset: u64, draws: u32) {
        match self {
            Self::Checked => pass.multi_draw_indexed_indirect(arguments, offset, draws),
            Self::Counted(most) => pass.multi_draw_indexed_indirect_count(arguments, offset, most, 0, draws),
        }
    }
}
