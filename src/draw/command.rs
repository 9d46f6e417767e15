//! Draw commands: plain, hashable data for one draw in one pass.

use super::{Address, Attributes, BindingId, Features, GeometryRange, Pass, SkyId, Slots, TextureSetId, VertexFactory};
use crate::import::Topology;

/// It has no link back to its object, which is what lets equal ones merge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DrawCommand {
    pub pipeline: PipelineId,
    /// `None` where only depth is drawn and nothing is cut out.
    pub material: Option<MaterialBinding>,
    /// Zero in passes that are not lit.
    pub sky: SkyId,
    /// The vertex factory's own bindings.
    pub factory_words: [u32; 4],
    /// See [`super::FrameData::fade`].
    pub fade: i8,
    pub geometry: GeometryRange,
}

const _: () = assert!(size_of::<DrawCommand>() <= 72);

/// Hashes the fields that tell commands apart most often, a word at a time.
impl std::hash::Hash for DrawCommand {
    #[inline]
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        let pair = |high: u32, low: u32| u64::from(high) << 32 | u64::from(low);
        state.write_u64(self.pipeline.bits());
        state.write_u64(pair(self.material.map_or(u32::MAX, |material| material.id.0), self.factory_words[0]));
        state.write_u64(pair(self.geometry.index_page.0, self.geometry.first_index));
    }
}

impl DrawCommand {
    #[inline]
    pub fn triangles(&self) -> u64 {
        if self.pipeline.topology == Topology::Triangles { u64::from(self.geometry.index_count / 3) } else { 0 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MaterialBinding {
    pub id: BindingId,
    pub textures: TextureSetId,
    /// Its factors, then two words of UV transform for each texture.
    pub address: Address,
}

/// Shaders and fixed state. It is logical: submission resolves it with the targets, MSAA and view mode.
///
/// The id is the state itself, so any thread can make one without a shared table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PipelineId {
    pub pass: Pass,
    pub factory: VertexFactory,
    pub topology: Topology,
    pub attributes: Attributes,
    pub flags: PipelineFlags,
    pub features: Features,
    pub slots: Slots,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct PipelineFlags: u8 {
        const DOUBLE_SIDED = 1;
        const MIRRORED = 1 << 1;
        const MASKED = 1 << 2;
        const BLENDED = 1 << 3;
        const FADING = 1 << 4;
        const SPRITES = 1 << 5;
        const MORPHING = 1 << 6;
    }
}

impl PipelineId {
    /// All of it, in one number.
    #[inline]
    pub fn bits(&self) -> u64 {
        let kinds = self.pass as u64 | (self.factory as u64) << 2 | (self.topology as u64) << 5;
        let flags = u64::from(self.attributes.bits())
            | u64::from(self.flags.bits()) << 8
            | u64::from(self.features.bits()) << 16;
        kinds | flags << 8 | u64::from(self.slots.0) << 40
    }
}

/// Such as `local, masked, double-sided, 2 textures`.
impl std::fmt::Display for PipelineId {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}", self.factory)?;
        if self.topology != Topology::Triangles {
            write!(f, ", {}", self.topology)?;
        }
        let flags = self.flags.iter_names().map(|(name, _)| name);
        for name in flags.chain(self.features.iter_names().map(|(name, _)| name)) {
            write!(f, ", {}", name.to_lowercase().replace('_', "-"))?;
        }
        if self.attributes.contains(Attributes::COLOR) {
            write!(f, ", vertex colours")?;
        }
        match self.slots.0.count_ones() {
            0 if !self.pass.gives_color() && self.attributes.is_empty() => write!(f, ", positions only"),
            0 => Ok(()),
            1 => write!(f, ", 1 texture"),
            count => write!(f, ", {count} textures"),
        }
    }
}
