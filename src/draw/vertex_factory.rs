//! Vertex factories: how each kind of mesh feeds the vertex shader.

use glam::Vec3;

use super::{Address, DrawGeometry, MeshBatch};
use crate::import::Vertices;

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    serde::Serialize,
    strum::Display,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum VertexFactory {
    Local,
    Instanced,
    Skinned,
    Particle,
    Landscape,
    LandscapeMobile,
}

/// What only a view, in one frame, can give to a command. A cached command is built without it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FrameData {
    /// This frame's copy of the object's pose or particles.
    pub deformation: Address,
    /// The camera relative to a landscape section, in grid cells. A negative Y turns morphing off.
    pub eye_in_section: Vec3,
    /// How far a LOD cross-fade has come, out of 127: positive for the LOD that is coming, negative for the one going.
    pub fade: i8,
}

impl VertexFactory {
    /// Whether its bindings need nothing from a view or a frame.
    pub fn can_be_cached(self) -> bool {
        matches!(self, Self::Local | Self::Instanced | Self::Landscape)
    }

    /// Whether it reads object ids from a stream, so that one draw can serve several objects.
    pub fn has_id_stream(self) -> bool {
        self == Self::Local
    }

    /// Whether its depth can be drawn from positions alone.
    pub fn has_position_only_stream(self) -> bool {
        self.position_attributes().is_empty()
    }

    /// What it reads, besides positions, to place a vertex.
    pub fn position_attributes(self) -> Attributes {
        match self {
            Self::Skinned => Attributes::INFLUENCES_0 | Attributes::INFLUENCES_1,
            Self::LandscapeMobile => Attributes::TANGENT,
            Self::Local | Self::Instanced | Self::Particle | Self::Landscape => Attributes::empty(),
        }
    }

    /// The four words that a command binds for this factory's shader.
    #[inline]
    pub(super) fn bind(self, batch: &MeshBatch, geometry: &DrawGeometry, frame: Option<&FrameData>) -> [u32; 4] {
        let frame = || frame.expect("this vertex factory is never cached");
        match self {
            Self::Local => [0; 4],
            Self::Instanced | Self::Landscape => [batch.data.0, 0, 0, 0],
            Self::Particle => [frame().deformation.0, 0, 0, 0],
            Self::Skinned => {
                let pose = frame().deformation.0;
                [pose, pose + batch.data.0, geometry.morph_base, geometry.morph_targets]
            }
            Self::LandscapeMobile => {
                let [x, y, z] = frame().eye_in_section.to_array().map(f32::to_bits);
                [batch.data.0, x, y, z]
            }
        }
    }

    /// The bound words by name, as text.
    pub fn describe_bound(self, words: [u32; 4]) -> Vec<(&'static str, String)> {
        let at = |word: usize| format!("word {}", words[word]);
        match self {
            Self::Local => Vec::new(),
            Self::Instanced => vec![("instance transforms", at(0))],
            Self::Landscape => vec![("section", at(0))],
            Self::Particle => vec![("this frame's particles", at(0))],
            Self::Skinned if words[3] == 0 => vec![("this frame's pose", at(0))],
            Self::Skinned => vec![("this frame's pose", at(0)), ("morph targets", words[3].to_string())],
            Self::LandscapeMobile => {
                let [_, x, y, z] = words.map(f32::from_bits);
                vec![("section", at(0)), ("camera, from the section", format!("{x:.1}, {y:.1}, {z:.1}"))]
            }
        }
    }
}

bitflags::bitflags! {
    /// Vertex streams, besides the positions that every mesh has.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Attributes: u8 {
        const NORMAL = 1;
        const TANGENT = 1 << 1;
        const UV_0 = 1 << 2;
        const UV_1 = 1 << 3;
        const COLOR = 1 << 4;
        const INFLUENCES_0 = 1 << 5;
        const INFLUENCES_1 = 1 << 6;
    }
}

impl Attributes {
    /// The bytes of the positions, then of each attribute in the order of its bit.
    pub fn streams(vertices: &Vertices) -> [&[u8]; 8] {
        use bytemuck::cast_slice as bytes;
        let Vertices { positions, normals, tangents, uvs, colors, influences, .. } = vertices;
        [
            bytes(positions),
            bytes(normals),
            bytes(tangents),
            bytes(&uvs[0]),
            bytes(&uvs[1]),
            bytes(colors),
            bytes(&influences[0]),
            bytes(&influences[1]),
        ]
    }

    pub fn of(vertices: &Vertices) -> Self {
        let streams = Self::streams(vertices);
        Self::all().iter().zip(&streams[1..]).filter(|(_, bytes)| !bytes.is_empty()).map(|(flag, _)| flag).collect()
    }

    /// Whether the `slot`th of [`Self::streams`] is among these. The positions always are.
    pub fn has_stream(self, slot: usize) -> bool {
        slot == 0 || self.bits() >> (slot - 1) & 1 == 1
    }

    pub fn uv(set: u8) -> Self {
        if set == 0 { Self::UV_0 } else { Self::UV_1 }
    }
}
