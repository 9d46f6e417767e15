//! Reads the GPU's own figures back without waiting for it: timestamps by pass, and what occlusion culling removed.

use std::{
    collections::VecDeque,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use strum::VariantArray;
use wgpu::BufferUsages;

use super::{
    Device,
    occlusion::{COUNTER_BYTES, Occlusion},
};
use crate::{
    draw::{Pass, PerPass},
    report::GpuFigures,
};

const MAX_SPANS: u32 = 256;
const TIMESTAMP_BYTES: u64 = 2 * 8 * MAX_SPANS as u64;

/// Whom a pass's time is charged to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Account {
    View(usize, Pass),
    Shared(SharedPass),
}

/// The passes that serve all views at once.
#[derive(Clone, Copy, Debug, PartialEq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub(super) enum SharedPass {
    Occlusion,
    Sky,
    #[strum(serialize = "tone mapping")]
    ToneMapping,
}

#[derive(Debug)]
struct Reading {
    frame: u64,
    /// By view, whether occlusion culling ran.
    culled: Vec<bool>,
    accounts: Vec<Account>,
    buffer: wgpu::Buffer,
    is_mapped: Arc<AtomicBool>,
}

#[derive(Debug)]
pub(super) struct Meter {
    /// `None` where the adapter has no timestamps.
    queries: Option<wgpu::QuerySet>,
    resolved: wgpu::Buffer,
    accounts: Vec<Account>,
    pending: VecDeque<Reading>,
    spare: Vec<wgpu::Buffer>,
    latest: GpuFigures,
}

impl Meter {
    pub fn new(gpu: &Device) -> Self {
        let descriptor = wgpu::QuerySetDescriptor {
            label: Some("timestamps"),
            ty: wgpu::QueryType::Timestamp,
            count: 2 * MAX_SPANS,
        };
        Self {
            queries: gpu
                .features
                .contains(wgpu::Features::TIMESTAMP_QUERY)
                .then(|| gpu.device.create_query_set(&descriptor)),
            resolved: gpu.buffer("timestamps", TIMESTAMP_BYTES, BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC),
            accounts: Vec::new(),
            pending: VecDeque::new(),
            spare: Vec::new(),
            latest: GpuFigures::default(),
        }
    }

    /// Reserves the two timestamps of a pass, and returns the first one's index.
    pub fn span(&mut self, account: Account) -> Option<u32> {
        self.queries.as_ref().filter(|_| self.accounts.len() < MAX_SPANS as usize)?;
        self.accounts.push(account);
        Some(2 * (self.accounts.len() as u32 - 1))
    }

    pub fn writes(&self, span: Option<u32>) -> Option<wgpu::RenderPassTimestampWrites<'_>> {
        Some(wgpu::RenderPassTimestampWrites {
            query_set: self.queries.as_ref()?,
            beginning_of_pass_write_index: span,
            end_of_pass_write_index: Some(span? + 1),
        })
    }

    pub fn compute_writes(&self, span: Option<u32>) -> Option<wgpu::ComputePassTimestampWrites<'_>> {
        let wgpu::RenderPassTimestampWrites { query_set, beginning_of_pass_write_index, end_of_pass_write_index } =
            self.writes(span)?;
        Some(wgpu::ComputePassTimestampWrites { query_set, beginning_of_pass_write_index, end_of_pass_write_index })
    }

    /// Ends a frame: its figures start on their way back when `encoder` is submitted.
    pub fn resolve(&mut self, gpu: &Device, encoder: &mut wgpu::CommandEncoder, frame: u64, occlusion: &Occlusion) {
        let usage = BufferUsages::MAP_READ | BufferUsages::COPY_DST;
        let buffer = self.spare.pop().unwrap_or_else(|| gpu.buffer("figures", TIMESTAMP_BYTES + COUNTER_BYTES, usage));
        if let Some(queries) = self.queries.as_ref().filter(|_| !self.accounts.is_empty()) {
            encoder.resolve_query_set(queries, 0..2 * self.accounts.len() as u32, &self.resolved, 0);
            encoder.copy_buffer_to_buffer(&self.resolved, 0, &buffer, 0, TIMESTAMP_BYTES);
        }
        if occlusion.is_running() {
            encoder.copy_buffer_to_buffer(&occlusion.seen.buffer, 0, &buffer, TIMESTAMP_BYTES, COUNTER_BYTES);
        }
        let culled = occlusion.plans.iter().map(Option::is_some).collect();
        let is_mapped = Arc::<AtomicBool>::default();
        let done = is_mapped.clone();
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., move |_| done.store(true, Ordering::Release));
        self.pending.push_back(Reading {
            frame,
            culled,
            accounts: std::mem::take(&mut self.accounts),
            buffer,
            is_mapped,
        });
    }

    /// The newest figures that have arrived.
    pub fn latest(&mut self, gpu: &Device) -> GpuFigures {
        while let Some(reading) = self.pending.pop_front_if(|reading| reading.is_mapped.load(Ordering::Acquire)) {
            if let Ok(bytes) = reading.buffer.get_mapped_range(..) {
                self.latest = reading.figures(&bytes, gpu.queue.get_timestamp_period());
                drop(bytes);
                reading.buffer.unmap();
                self.spare.push(reading.buffer);
            }
        }
        self.latest.clone()
    }
}

impl Reading {
    fn figures(&self, bytes: &[u8], nanoseconds_per_tick: f32) -> GpuFigures {
        let timed_views = if self.accounts.is_empty() { 0 } else { self.culled.len() };
        let mut figures =
            GpuFigures { frame: self.frame, views: vec![PerPass::default(); timed_views], ..GpuFigures::default() };
        figures
            .shared
            .extend(SharedPass::VARIANTS.iter().filter(|_| timed_views > 0).map(|pass| (pass.into(), Duration::ZERO)));
        for (culled, counters) in self.culled.iter().zip(bytes[TIMESTAMP_BYTES as usize..].chunks(8)) {
            let [instances, saving]: [u32; 2] = bytemuck::pod_read_unaligned(counters);
            figures.occluded.push(culled.then_some(instances));
            figures.occlusion_savings.push(if *culled { saving.into() } else { 0 });
        }
        for (account, span) in self.accounts.iter().zip(bytes.chunks(16)) {
            let [start, end]: [u64; 2] = bytemuck::pod_read_unaligned(span);
            let time =
                Duration::from_nanos((end.saturating_sub(start) as f64 * f64::from(nanoseconds_per_tick)) as u64);
            match *account {
                Account::View(view, pass) => figures.views[view][pass] += time,
                Account::Shared(pass) => figures.shared[pass as usize].1 += time,
            }
        }
        figures
    }
}
