//! The built-in scenes.

use drawscope::{app::examples::EXAMPLES, import::Progress};

#[test]
fn every_example_imports_without_warnings() {
    for example in EXAMPLES {
        let asset = example.import(&Progress::default()).unwrap();
        assert_eq!(asset.warnings, [""; 0], "{}", example.file_name);
    }
}

#[test]
fn the_examples_fit_in_three_megabytes() {
    assert!(EXAMPLES.iter().map(|example| example.bytes.len()).sum::<usize>() < 3_000_000);
}
