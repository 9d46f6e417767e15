//! Numbers and names as the interface writes them.

use std::{path::Path, time::Duration};

pub use crate::report::words::{counted, grouped as count};
use crate::world::Sky;

/// In at most five characters.
pub fn brief(value: u64) -> String {
    match value {
        0..10_000 => count(value),
        10_000..999_500 => format!("{:.0}k", value as f64 / 1e3),
        _ => format!("{:.1}M", value as f64 / 1e6),
    }
}

pub fn time(time: Duration) -> String {
    match time.as_secs_f64() * 1e3 {
        millis @ ..1.0 => format!("{:.0} µs", millis * 1e3),
        millis @ ..10.0 => format!("{millis:.2} ms"),
        millis @ ..100.0 => format!("{millis:.1} ms"),
        millis => format!("{millis:.0} ms"),
    }
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).display().to_string()
}

pub fn sky_name(sky: &Sky) -> String {
    sky.path().map_or("built in".into(), file_name)
}

/// The name that a file gives something, or else its kind and number.
pub fn name_or(name: &str, kind: &str, index: usize) -> String {
    if name.is_empty() { format!("{kind} {index}") } else { name.into() }
}

/// With a capital first letter.
pub fn sentence(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
