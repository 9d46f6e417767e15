//! What the renderer is asked for, and what it gives back.

use std::sync::Arc;

use super::Shaders;
use crate::{
    config::{Look, Size},
    world::ObjectId,
};

/// One draw of one view: indices into `Frame::views`, that view's `lists`, and that list's `draws`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DrawRef {
    pub view: usize,
    pub list: usize,
    pub draw: usize,
}

#[derive(Clone, Debug, Default)]
pub struct PictureRequest {
    /// The size that the views' viewports were cut from.
    pub size: Size,
    pub look: Look,
    /// The objects to outline in every view, by rising id.
    pub outline: Arc<[ObjectId]>,
    /// Shows a view as it is after this draw, and outlines the draw. In a shadow list it cuts the shadows short.
    pub stop_after: Option<DrawRef>,
    /// Finds the object at this pixel.
    pub pick: Option<[u32; 2]>,
    /// Reads the pixels back.
    pub capture: bool,
    /// Waits for the GPU, so that `Frame::gpu` is of this very frame. For a frame that no other follows soon.
    pub settle: bool,
    /// Replaces the shaders, from this frame on.
    pub shaders: Option<Arc<Shaders>>,
}

impl PictureRequest {
    pub(super) fn has_outline(&self) -> bool {
        !self.outline.is_empty() || self.stop_after.is_some()
    }
}

#[derive(Debug)]
pub struct Picture {
    /// All views together, as sRGB values in `Rgba8Unorm`. It is drawn over two frames later.
    pub texture: wgpu::TextureView,
    pub size: Size,
    /// What [`PictureRequest::pick`] found, if anything.
    pub picked: Option<ObjectId>,
    pub pixels: Option<image::RgbaImage>,
    /// What this adapter made it scale down or leave out, each said once.
    pub notes: Vec<String>,
    pub describer: super::Describer,
}
