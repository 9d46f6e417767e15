//! The manual's tables list exactly what the code reads.

use std::collections::BTreeSet;

use drawscope::import::{EXTRAS_KEYS, SUPPORTED_EXTENSIONS};

/// The code spans in the first column of the tables under `heading`.
fn listed_under(heading: &str) -> BTreeSet<&'static str> {
    let mut sections = include_str!("../../../docs/gltf.md").split("\n## ");
    let rows = sections.find(|section| section.starts_with(heading)).unwrap().lines();
    rows.filter_map(|row| row.strip_prefix('|')?.split('|').next())
        .flat_map(|cell| cell.split('`').skip(1).step_by(2))
        .collect()
}

#[test]
fn extensions() {
    assert_eq!(listed_under("Extensions"), SUPPORTED_EXTENSIONS.iter().copied().collect());
}

#[test]
fn extras_keys() {
    assert_eq!(listed_under("Node extras"), EXTRAS_KEYS.iter().copied().collect());
}
