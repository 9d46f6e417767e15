//! Meshes and their vertex data.
//!
//! Identity is by `Arc`: primitives that name the same accessors share one [`Geometry`], and geometries that name
//! the same vertex accessors share one [`Vertices`].

use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::MaterialIndex;
use crate::base::Aabb;

#[derive(Clone, Debug, Default)]
pub struct Mesh {
    pub name: String,
    /// Those that can be drawn. May be empty, and is for a mesh that no node uses.
    pub primitives: Vec<Primitive>,
    /// One for each morph target of the primitive that has most.
    pub weights: Vec<f32>,
}

#[derive(Clone, Debug)]
pub struct Primitive {
    /// Its place in the file's mesh, counting those that were left out.
    pub index: u32,
    pub geometry: Arc<Geometry>,
    pub material: MaterialIndex,
    pub variants: Vec<PrimitiveVariant>,
}

/// What a primitive draws with in one of the file's variants.
#[derive(Clone, Debug)]
pub struct PrimitiveVariant {
    /// Into `Asset::variants`.
    pub index: u32,
    pub material: MaterialIndex,
    /// Only where the material needs other UV sets or tangents than the primitive's own geometry has.
    pub geometry: Option<Arc<Geometry>>,
}

/// Strips, fans and loops are unrolled into these lists.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Topology {
    Points,
    Lines,
    #[default]
    Triangles,
}

#[derive(Debug, Default)]
pub struct Geometry {
    /// In the file's terms, after the first primitive that has it: `Door` or `Door [2]`.
    pub name: String,
    pub vertices: Arc<Vertices>,
    /// Never empty, all in range, and a whole number of points, lines or triangles.
    pub indices: Vec<u32>,
    pub topology: Topology,
    /// Around the vertices that `indices` names, before skinning and morphing.
    pub bounds: Aabb,
    /// An earlier geometry with the same position accessor, index accessor and mode, but other attributes.
    /// Passes that read positions alone draw that one, so that the two merge.
    pub same_positions: Option<Arc<Geometry>>,
}

impl Geometry {
    pub fn triangles(&self) -> u64 {
        if self.topology == Topology::Triangles { self.indices.len() as u64 / 3 } else { 0 }
    }
}

/// Each attribute is empty or as long as `positions`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Vertices {
    pub positions: Vec<Vec3>,
    /// Where there are none, the shader shades flat.
    pub normals: Vec<Vec3>,
    /// The file's, or MikkTSpace's where a material needs them and there are normals and UVs.
    pub tangents: Vec<[f32; 4]>,
    pub uvs: [Vec<Vec2>; 2],
    /// Linear RGBA.
    pub colors: Vec<[f32; 4]>,
    /// The second set is filled only if the first is. A vertex's weights sum to 1 over both.
    pub influences: [Vec<Influences>; 2],
    /// For each joint index, a box around the vertices that it moves, before skinning and morphing.
    pub joint_bounds: Vec<Aabb>,
    pub morph_targets: Vec<MorphTarget>,
}

/// Four joints and their weights. A joint of weight zero is joint 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Influences {
    pub joints: [u16; 4],
    pub weights: [f32; 4],
}

/// Displacements; each list is empty or as long as the vertices.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MorphTarget {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub tangents: Vec<Vec3>,
    /// Around the position displacements and the origin.
    pub bounds: Aabb,
}
