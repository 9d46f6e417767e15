//! What stays on the GPU between frames: the GPU scene, geometry and textures.

mod buffer;
mod geometry;
mod images;
mod mipmaps;
mod paged;
mod pixels;
mod textures;

pub(super) use buffer::GrowingBuffer;
pub(super) use geometry::{GeometryPages, STREAM_STRIDES};
pub(super) use paged::PagedBuffer;
pub(super) use pixels::Pixels;
pub(super) use textures::{PICKED_LAYERS, TextureGroupId, Textures};
