//! Nodes, and what can hang on them.

use std::sync::Arc;

use glam::{Affine3A, DAffine3, DMat3, DVec3, Quat, Vec3};

use super::{CameraIndex, LightIndex, MeshIndex, NodeIndex, SkinIndex};
pub use crate::config::Lens;
use crate::config::Overrides;

#[derive(Clone, Debug, Default)]
pub struct Node {
    /// Empty if the file gives none.
    pub name: Box<str>,
    pub children: Box<[NodeIndex]>,
    pub transform: Transform,
    pub mesh: Option<MeshIndex>,
    /// `None` where all are at their defaults, which keeps a million plain nodes small.
    pub details: Option<Box<NodeDetails>>,
}

impl Node {
    /// As the file has it, shear included.
    pub fn parent_from_local(&self) -> DAffine3 {
        self.transform.sheared(self.shear())
    }

    pub fn shear(&self) -> Option<&DMat3> {
        self.details.as_ref()?.shear.as_deref()
    }

    /// By its own flag, whatever its ancestors say.
    pub fn is_visible(&self) -> bool {
        !self.details.as_ref().is_some_and(|details| details.hidden)
    }

    pub fn is_lower_lod(&self) -> bool {
        self.details.as_ref().is_some_and(|details| details.is_lower_lod)
    }

    pub fn overrides(&self) -> Overrides {
        self.details.as_ref().map(|details| details.overrides).unwrap_or_default()
    }

    /// From LOD 1 onwards.
    pub fn coarser_lods(&self) -> &[Lod] {
        self.details.as_ref().and_then(|details| details.lods.as_ref()).map_or(&[], |chain| &chain.coarser)
    }
}

/// A node's place in its parent. A matrix in the file is decomposed, but for any [`NodeDetails::shear`].
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Transform {
    pub translation: DVec3,
    /// Of unit length.
    pub rotation: Quat,
    pub scale: Vec3,
}

impl Default for Transform {
    fn default() -> Self {
        Self { translation: DVec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE }
    }
}

impl Transform {
    #[inline]
    pub fn parent_from_local(&self) -> DAffine3 {
        let rotation = DMat3::from_quat(self.rotation.as_dquat());
        let scale = self.scale.as_dvec3();
        DAffine3::from_cols(
            rotation.x_axis * scale.x,
            rotation.y_axis * scale.y,
            rotation.z_axis * scale.z,
            self.translation,
        )
    }

    #[inline]
    pub fn sheared(&self, shear: Option<&DMat3>) -> DAffine3 {
        let plain = self.parent_from_local();
        shear.map_or(plain, |shear| DAffine3 { matrix3: *shear * plain.matrix3, ..plain })
    }
}

/// What few nodes have.
#[derive(Clone, Debug, Default)]
pub struct NodeDetails {
    /// What a matrix does after its scale and rotation. glTF forbids it, but exporters write it.
    pub shear: Option<Box<DMat3>>,
    pub camera: Option<CameraIndex>,
    pub light: Option<LightIndex>,
    /// Covers every joint index of the node's meshes. Primitives without influences draw rigidly.
    pub skin: Option<SkinIndex>,
    /// Replaces the mesh's morph weights, and is as long as they are.
    pub weights: Option<Vec<f32>>,
    /// `KHR_node_visibility`: hides the meshes and lights of the whole subtree.
    pub hidden: bool,
    /// Whether the node has `extras` other than Drawscope's own: a sign that a game refers to it.
    pub has_extras: bool,
    pub overrides: Overrides,
    pub repeat: Option<Repeat>,
    pub lods: Option<LodChain>,
    /// The node's mesh is a coarser LOD of another node's object, and no object itself.
    pub is_lower_lod: bool,
}

/// What a node draws in place of one copy of its mesh.
#[derive(Clone, Debug)]
pub enum Repeat {
    /// `EXT_mesh_gpu_instancing`: each instance's `node_from_instance`. Never empty.
    Instances(Arc<[Affine3A]>),
    /// Instances whose morph weights an animation drives. The instanced vertex factory cannot morph, so each is an
    /// object of its own.
    MorphingInstances(Arc<[Affine3A]>),
    Emitter(Emitter),
    Landscape(Arc<Landscape>),
}

/// The coarser meshes of a node, from `MSFT_lod` or from siblings named `X_LOD1`, `X_LOD2`…
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LodChain {
    /// LOD 1 onwards, in the node's own space. `below_size` never rises.
    pub coarser: Vec<Lod>,
    /// The screen size under which nothing is drawn; zero for never.
    pub cull_below_size: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lod {
    pub mesh: MeshIndex,
    /// The screen size under which this LOD starts.
    pub below_size: f32,
}

/// A particle emitter. Particles leave along the node's +Y, and take the materials of the node's mesh.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Emitter {
    pub kind: EmitterKind,
    /// Particles alive at once; at least one.
    pub count: u32,
    pub lifetime_seconds: f32,
    pub metres_per_second: f32,
    /// Half the angle of the cone of directions.
    pub spread_radians: f32,
    /// Acceleration along the node's -Y, in metres a second squared.
    pub gravity: f32,
    /// The radius of the disc on which particles are born.
    pub radius: f32,
    /// A sprite's width in metres, or a mesh's scale, at birth and at death.
    pub size: [f32; 2],
    pub seed: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EmitterKind {
    /// Squares that face the camera.
    Sprites,
    /// Copies of the node's mesh.
    Meshes,
}

/// A square terrain, centred on its node in XZ, with the material of the first primitive of the node's mesh.
#[derive(Clone, Debug, PartialEq)]
pub struct Landscape {
    pub side_metres: f32,
    /// Sections along one side.
    pub sections: u32,
    /// Quads along one side of a section at the finest LOD: a power of two from 4 to 128.
    pub quads: u32,
    /// Whether each section is split into 2×2 subsections at the mobile feature level.
    pub subsections: bool,
    /// Metres above the node, `sections × quads + 1` a side. X runs fastest, from -X and -Z.
    pub heights: Vec<f32>,
}

#[derive(Clone, Debug)]
pub struct FileCamera {
    pub name: String,
    pub lens: Lens,
    /// Positive for a perspective lens.
    pub near: f32,
    /// Beyond `near`.
    pub far: Option<f32>,
}

/// A `KHR_lights_punctual` light. It shines along its node's -Z.
#[derive(Clone, Debug, PartialEq)]
pub struct Light {
    pub name: String,
    pub kind: LightKind,
    pub color: Vec3,
    /// Lux for a directional light, candela otherwise.
    pub intensity: f32,
    pub range: Option<f32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LightKind {
    Directional,
    Point,
    Spot { inner_radians: f32, outer_radians: f32 },
}

#[derive(Clone, Debug)]
pub struct Skin {
    /// Never empty.
    pub joints: Vec<NodeIndex>,
    /// The inverse bind matrices, at least one a joint. Skins that name the same accessor share them.
    pub joint_from_mesh: Arc<[Affine3A]>,
}
