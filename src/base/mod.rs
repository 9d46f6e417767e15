//! Small containers and shapes that every other module builds on.

mod aabb;
mod id;

pub use aabb::Aabb;
pub(crate) use id::define_id;
pub use id::{Id, IdVec};
