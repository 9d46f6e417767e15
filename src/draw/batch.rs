//! Mesh batches, and the geometry that they name.

use std::sync::Arc;

use glam::Vec3;

use super::{Address, Attributes, GeometryId, IndexPageId, VertexFactory, VertexPageId};
use crate::{
    import::{Geometry, Topology},
    world::MaterialId,
};

/// A vertex factory, a material and index ranges. It knows nothing of passes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MeshBatch {
    pub factory: VertexFactory,
    pub geometry: GeometryId,
    pub material: MaterialId,
    /// The primitive's index in its mesh.
    pub primitive: u32,
    pub lod: u8,
    /// How many equal ranges the geometry's indices are drawn in.
    pub elements: u8,
    /// Whether the winding is flipped, by the object's transform or by the instances'.
    pub mirrored: bool,
    /// Whether it draws the mirrored instances of an instanced object.
    pub mirrored_instances: bool,
    /// Whether a skinned batch has joints, and not morph targets alone.
    pub has_joints: bool,
    /// Whether a particle batch faces the camera.
    pub is_sprites: bool,
    /// Where the factory's lasting data is; for a skinned batch, how far into the pose its joints start.
    pub data: Address,
}

/// A place in the shared vertex and index buffers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GeometryRange {
    pub vertex_page: VertexPageId,
    pub index_page: IndexPageId,
    pub base_vertex: u32,
    pub first_index: u32,
    pub index_count: u32,
}

impl GeometryRange {
    #[inline]
    pub(super) fn element(self, element: u8, elements: u8) -> Self {
        if elements == 1 {
            return self;
        }
        let index_count = self.index_count / u32::from(elements);
        Self { first_index: self.first_index + index_count * u32::from(element), index_count, ..self }
    }
}

#[derive(Clone, Debug)]
pub struct DrawGeometry {
    pub range: GeometryRange,
    pub attributes: Attributes,
    pub topology: Topology,
    /// Of a box around its positions.
    pub center: Vec3,
    pub half_size: Vec3,
    /// The geometry to draw where only positions are read: itself, or an earlier one with the same.
    pub position_only: GeometryId,
    /// Three words a target, for each vertex, start at `morph_base + 3 × morph_targets × vertex_index`, wrapping.
    pub morph_base: u32,
    pub morph_targets: u32,
    pub source: Arc<Geometry>,
}
