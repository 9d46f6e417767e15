//! Fuzzes the budget parser.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| drawscope_fuzz::targets::budget(bytes));
