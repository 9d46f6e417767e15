//! Each rule's search and repair. One gives `None` where it finds nothing, and otherwise says what was wrong.

pub mod baked;
pub mod blending;
pub mod colors;
pub mod join;
pub mod lods;
pub mod nodes;
pub mod pose;
pub mod sharing;
pub mod winding;

use std::sync::Arc;

use crate::{
    import::{Geometry, Primitive},
    report::words::counted,
};

/// Tells geometries apart as the pipeline does, for as long as their asset lives.
fn identity(primitive: &Primitive) -> *const Geometry {
    Arc::as_ptr(&primitive.geometry)
}

/// Such as `1 mesh has` or `3 meshes have`; `None` for zero.
fn subject(count: usize, noun: &str, [one, several]: [&str; 2]) -> Option<String> {
    (count > 0).then(|| format!("{} {}", counted(count as u64, noun), if count == 1 { one } else { several }))
}
