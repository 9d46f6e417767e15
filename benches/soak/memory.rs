//! Measures the memory of the process and of its GPU.

use std::{
    alloc::{GlobalAlloc, Layout, System},
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use drawscope::gpu::Device;

/// Counts the bytes that Rust code holds, wgpu's among them. The driver's are not in it.
struct Counting(AtomicUsize);

#[global_allocator]
static HEAP: Counting = Counting(AtomicUsize::new(0));

// SAFETY: every call goes on to the system's allocator as it came.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        self.0.fetch_add(layout.size(), Relaxed);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        self.0.fetch_sub(layout.size(), Relaxed);
        unsafe { System.dealloc(pointer, layout) }
    }
}

/// Each is 0 where the system does not tell.
#[derive(Clone, Copy)]
pub struct Memory {
    pub resident_mib: f64,
    pub heap_mib: f64,
    pub gpu_allocated_mib: f64,
    pub gpu_reserved_mib: f64,
    pub gpu_allocations: usize,
}

impl Memory {
    pub fn now(gpu: &Device) -> Self {
        // glibc keeps freed pages, which would count as resident.
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        // SAFETY: it only gives back pages that are free.
        unsafe {
            libc::malloc_trim(0)
        };
        let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
        let kib = status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.split_whitespace().next()?.parse().ok());
        let (mib, report) = (|bytes: u64| bytes as f64 / f64::from(1 << 20), gpu.device.generate_allocator_report());
        Self {
            resident_mib: kib.unwrap_or(0.0) / 1024.0,
            heap_mib: mib(HEAP.0.load(Relaxed) as u64),
            gpu_allocated_mib: report.as_ref().map_or(0.0, |report| mib(report.total_allocated_bytes)),
            gpu_reserved_mib: report.as_ref().map_or(0.0, |report| mib(report.total_reserved_bytes)),
            gpu_allocations: report.map_or(0, |report| report.allocations.len()),
        }
    }
}
