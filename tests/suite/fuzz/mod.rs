//! The checks of the targets in `fuzz/`, on their seeds and on what fuzzing has found.

pub mod damage;
pub mod targets;

use std::path::Path;

use drawscope::{report::budget::STARTERS, ui::console::language};
use fastrand::Rng;

use crate::{
    gltf::glb,
    import::{invariants, mutations::everything},
};

/// Checks each seed, and leaves it in `target/tmp/seeds/<name>` for the fuzzer to start from.
fn sow(name: &str, target: fn(&[u8]), seeds: impl IntoIterator<Item = impl AsRef<[u8]>>) {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("seeds").join(name);
    std::fs::create_dir_all(&folder).unwrap();
    for (index, seed) in seeds.into_iter().enumerate() {
        target(seed.as_ref());
        std::fs::write(folder.join(index.to_string()), seed).unwrap();
    }
}

#[test]
fn the_seeds_pass() {
    let clean = everything().glb();
    let damaged = (0..20).map(|seed| damage::inside_glb(&clean, &mut Rng::with_seed(seed)).unwrap());
    sow("import", targets::import, damaged.chain([clean.clone()]));
    sow("budget", targets::budget, STARTERS.map(|(_, text)| text));
    sow("console", targets::console, language::completions("").into_iter().map(|name| name.text + " 1"));
}

#[test]
fn a_budgets_syntax_error_quotes_no_control_character() {
    targets::budget(b"[view]\ndraws = \x1b[2J\0\r\n");
}
