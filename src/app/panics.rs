//! Turns a panic into a message, for threads whose failure the window outlives.

use std::panic::{AssertUnwindSafe, catch_unwind};

/// Whatever `work` was changing may be left half changed.
pub fn caught<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let said = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        format!("Drawscope met a fault of its own ({})", said.unwrap_or("no cause was given"))
    })
}
