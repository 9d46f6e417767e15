//! Measures how much memory an import asks for.

use std::{
    alloc::{GlobalAlloc, Layout, System},
    cell::Cell,
};

use serde_json::json;

use crate::gltf::Gltf;

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

thread_local! {
    static REQUESTED: Cell<usize> = const { Cell::new(0) };
}

fn count(bytes: usize) {
    REQUESTED.set(REQUESTED.get().wrapping_add(bytes));
}

// SAFETY: every call goes on to the system's allocator as it came.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size());
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(layout.size());
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(size.saturating_sub(layout.size()));
        unsafe { System.realloc(pointer, layout, size) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

/// What `work` gives, and all the bytes that it asked for. Its parallel parts run on one thread, where they are counted.
pub fn measure<T: Send>(work: impl FnOnce() -> T + Send) -> (T, usize) {
    thread_local! {
        static POOL: rayon::ThreadPool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    }
    POOL.with(|pool| {
        pool.install(|| {
            REQUESTED.set(0);
            (work(), REQUESTED.get())
        })
    })
}

#[test]
fn memory_grows_linearly() {
    let bytes_for = |objects: usize| {
        let mut file = Gltf::default();
        for _ in 0..objects {
            let (material, triangle) = (file.color_material([1.0; 4]), file.triangle());
            let node = file.show(triangle, Some(material));
            file.animate(node, "scale", &[(0.0, [1.0; 3])]);
        }
        let glb = file.glb();
        measure(|| super::open_bytes(&glb).unwrap()).1
    };
    assert!(bytes_for(3000) < 12 * bytes_for(300));
}

#[test]
fn an_accessor_is_decoded_once_for_all_its_primitives() {
    let mut file = Gltf::default();
    let positions = file.accessor(&vec![[0.0_f32; 3]; 100_000]);
    for _ in 0..100 {
        let indices = file.scalars(&[0_u8, 1, 2]);
        file.show(json!({ "attributes": { "POSITION": positions }, "indices": indices }), None);
    }
    let glb = file.glb();
    assert!(measure(|| super::open_bytes(&glb).unwrap()).1 < 2 * 100_000 * 12);
}
