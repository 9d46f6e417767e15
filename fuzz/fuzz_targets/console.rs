//! Fuzzes the console parser.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| drawscope_fuzz::targets::console(bytes));
