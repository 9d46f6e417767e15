//! Fuzzes the importer, and the pipeline on whatever it lets through.

#![no_main]

use drawscope_fuzz::{damage, targets};
use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};

fuzz_target!(
    init: {
        // libFuzzer's hook aborts even on a decoder's panic that the importer catches. One that escapes still aborts.
        drop(std::panic::take_hook());
        // On one thread, an input always has the same coverage.
        rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
    },
    |bytes: &[u8]| targets::import(bytes)
);

// Most of libFuzzer's own mutations break the GLB's lengths or the JSON's syntax, and reach nothing behind them.
fuzz_mutator!(|bytes: &mut [u8], size: usize, max_size: usize, seed: u32| {
    let damaged = damage::inside_glb(&bytes[..size], &mut fastrand::Rng::with_seed(seed.into()));
    let Some(damaged) = damaged.filter(|damaged| !seed.is_multiple_of(4) && damaged.len() <= max_size) else {
        return fuzzer_mutate(bytes, size, max_size);
    };
    bytes[..damaged.len()].copy_from_slice(&damaged);
    damaged.len()
});
