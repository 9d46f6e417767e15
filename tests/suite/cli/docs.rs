//! The manual says what the program does.

use std::collections::BTreeSet;

use drawscope::{
    config::{SWITCHES, Switches},
    draw::REASONS,
};
use serde_json::Value;

use super::*;
use crate::program::run;

const COMMAND_LINE: &str = include_str!("../../../docs/command-line.md");

#[test]
fn the_table_of_switches_is_the_programs() {
    let section = COMMAND_LINE.split("\n## ").find(|section| section.starts_with("Switches")).unwrap();
    let listed = Vec::from_iter(section.lines().filter(|line| line.starts_with("| `")));
    let rows = Vec::from_iter(SWITCHES.iter().map(|info| {
        let default = Switches::default().get(info.name).unwrap();
        format!("| `{}` | {} | {default} | {} |", info.name, info.values(), info.help)
    }));
    assert!(listed == rows, "the table should be:\n{}", rows.join("\n"));
}

#[test]
fn the_options_listed_are_the_programs() {
    let options_in = |text: &str| {
        let words = text.split(|c: char| !c.is_ascii_lowercase() && c != '-');
        BTreeSet::from_iter(words.filter(|word| word.starts_with("--") && !word.ends_with('-')).map(String::from))
    };
    let helps = ["-h", "report -h", "render -h", "bench -h", "diff -h"].map(|arguments| run(".", arguments).stdout);
    assert_eq!(options_in(COMMAND_LINE), options_in(&helps.concat()));
}

#[test]
fn every_key_of_the_report_is_listed() {
    fn keys(value: &Value) -> Vec<&String> {
        match value {
            Value::Object(entries) => {
                entries.iter().flat_map(|(key, value)| [vec![key], keys(value)].concat()).collect()
            }
            Value::Array(items) => items.iter().flat_map(keys).collect(),
            _ => Vec::new(),
        }
    }
    let report = run(folder_with(&yard()), "report yard.glb --json").json();
    let is_missing = |key: &&String| !include_str!("../../../docs/report.md").contains(&format!("`{key}`"));
    assert_eq!(BTreeSet::from_iter(keys(&report).into_iter().filter(is_missing)), BTreeSet::new());
}

#[test]
fn every_reason_is_listed() {
    for reason in REASONS {
        assert!(
            include_str!("../../../docs/pipeline.md").contains(&format!("| `{}` |", reason.code)),
            "{}",
            reason.code
        );
    }
}
