//! What a frame's changes ask the GPU to store. The layout is decided here, without a device.

use std::{ops::Range, sync::Arc};

use glam::{DVec3, IVec3, Vec3, Vec4};

use crate::{
    base::Ranges,
    draw::{Address, Attributes, IndexPageId, TextureSetId, VertexPageId},
    import::{Geometry, Texture, Vertices},
    world::Placement,
};

/// An object in the GPU scene: the three rows of its transform within its cell, then the cell.
pub const WORDS_PER_OBJECT: u32 = 4;
/// An instance of `EXT_mesh_gpu_instancing`: the three rows of its transform.
pub const WORDS_PER_INSTANCE: u32 = 3;
/// Positions are a whole number of cells and an offset, so that a shader can subtract the camera's exactly.
pub const CELL_METRES: f64 = 64.0;

#[inline]
pub fn split_position(position: DVec3) -> (IVec3, Vec3) {
    // Truncation serves as well as rounding, and is one instruction on every CPU.
    let cell = (position / CELL_METRES).as_ivec3();
    (cell, (position - cell.as_dvec3() * CELL_METRES).as_vec3())
}

#[inline]
pub(super) fn object_record(placement: &Placement) -> [Word; WORDS_PER_OBJECT as usize] {
    let (cell, offset) = split_position(placement.position);
    let rows = placement.basis.transpose();
    let row = |axes: Vec3, offset: f32| word(axes.extend(offset));
    [row(rows.x_axis, offset.x), row(rows.y_axis, offset.y), row(rows.z_axis, offset.z), bytemuck::cast(cell.extend(0))]
}

/// The unit of the GPU scene. It is kept as integers, whose bits every GPU leaves alone.
pub type Word = [u32; 4];

#[inline]
pub fn word(floats: Vec4) -> Word {
    bytemuck::cast(floats)
}

/// Words for one buffer, in the order in which they must be written.
#[derive(Debug, Default)]
pub struct Writes {
    /// Where each run of `words` goes.
    pub spans: Vec<Range<u32>>,
    pub words: Vec<Word>,
}

impl Writes {
    #[inline]
    pub(super) fn write(&mut self, Address(start): Address, words: impl IntoIterator<Item = Word>) {
        let before = self.words.len();
        self.words.extend(words);
        let end = start + (self.words.len() - before) as u32;
        match self.spans.last_mut() {
            _ if start == end => {}
            Some(last) if last.end == start => last.end = end,
            _ => self.spans.push(start..end),
        }
    }

    /// Empties it, and lets go of the room that a load took.
    fn clear(&mut self) {
        let steady = self.words.len().min(1 << 20);
        self.spans.clear();
        self.words.clear();
        self.words.shrink_to(steady.max(1 << 16) * 2);
    }
}

#[derive(Debug)]
pub enum Upload {
    Vertices { page: VertexPageId, first: u32, vertices: Arc<Vertices> },
    Indices { page: IndexPageId, first: u32, geometry: Arc<Geometry> },
    Textures(TextureSetId, Vec<Texture>),
    DropVertexPage(VertexPageId),
    DropIndexPage(IndexPageId),
    DropTextures(TextureSetId),
}

#[derive(Debug, Default)]
pub struct Uploads {
    /// [`WORDS_PER_OBJECT`] words for each object, by id.
    pub objects: Writes,
    /// Materials, poses, particles, instances, morph targets and terrain.
    pub data: Writes,
    pub resources: Vec<Upload>,
    data_ranges: Ranges,
}

impl Uploads {
    pub(super) fn clear(&mut self) {
        self.objects.clear();
        self.data.clear();
        self.resources.clear();
    }

    pub(super) fn reserve_data(&mut self, words: usize) -> Range<u32> {
        self.data_ranges.take(u32::try_from(words).unwrap_or(u32::MAX))
    }

    /// Finds room for `len` words and writes them.
    pub(super) fn store_data(&mut self, len: usize, words: impl IntoIterator<Item = Word>) -> Range<u32> {
        let range = self.reserve_data(len);
        self.data.write(Address(range.start), words);
        range
    }

    pub(super) fn free_data(&mut self, range: Range<u32>) {
        self.data_ranges.give_back(range);
    }

    /// How many words of data are in use.
    pub fn data_words(&self) -> u32 {
        self.data_ranges.taken()
    }

    /// The bytes of this frame's buffer uploads. Images are left out, since their size depends on the device.
    pub fn bytes(&self) -> u64 {
        let resource = |upload: &Upload| match upload {
            Upload::Vertices { vertices, .. } => Attributes::streams(vertices).iter().map(|stream| stream.len()).sum(),
            Upload::Indices { geometry, .. } => size_of_val(&*geometry.indices),
            _ => 0,
        };
        (size_of_val(&*self.objects.words)
            + size_of_val(&*self.data.words)
            + self.resources.iter().map(resource).sum::<usize>()) as u64
    }
}
