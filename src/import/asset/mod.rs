//! A glTF file as plain, checked data.
//!
//! Every index is in range, every number is finite and the nodes form a forest, so later modules index without checks.
//! Nodes, meshes, materials, cameras, lights, skins and animations keep the file's numbering.

mod animation;
mod geometry;
mod material;
mod node;
mod texture;

use std::{path::PathBuf, sync::Arc};

pub use animation::*;
pub use geometry::*;
pub use material::*;
pub use node::*;
pub use texture::*;

use crate::base::{IdVec, define_id};

define_id! {
    /// A node's index in its file.
    NodeIndex;
    /// A mesh's index in its file.
    MeshIndex;
    /// A material's index in its file. The default material, where one is needed, comes last.
    MaterialIndex;
    /// A camera's index in its file.
    CameraIndex;
    /// A light's index in its file.
    LightIndex;
    /// A skin's index in its file.
    SkinIndex;
}

#[derive(Clone, Debug, Default)]
pub struct Asset {
    /// The file, as the user named it.
    pub path: PathBuf,
    /// The buffers and images that the file refers to on disk, missing images included.
    pub dependencies: Vec<PathBuf>,
    pub nodes: IdVec<NodeIndex, Node>,
    /// Never empty: a file without scenes gets one of all its root nodes.
    pub scenes: Vec<SceneRoots>,
    pub default_scene: usize,
    /// The `CESIUM_RTC` centre, added to every root's translation.
    pub origin: glam::DVec3,
    pub meshes: IdVec<MeshIndex, Mesh>,
    pub materials: IdVec<MaterialIndex, Arc<Material>>,
    /// The names of the `KHR_materials_variants`.
    pub variants: Vec<String>,
    pub cameras: IdVec<CameraIndex, FileCamera>,
    pub lights: IdVec<LightIndex, Light>,
    pub skins: IdVec<SkinIndex, Skin>,
    pub animations: Vec<Animation>,
    /// Whatever was ignored or repaired, in a fixed order.
    pub warnings: Vec<String>,
}

impl Asset {
    /// A node's name; failing that its mesh's, and failing that its number.
    pub fn node_label(&self, index: NodeIndex) -> std::borrow::Cow<'_, str> {
        let node = &self.nodes[index];
        let names = [Some(&*node.name), node.mesh.map(|mesh| &*self.meshes[mesh].name)];
        names
            .into_iter()
            .flatten()
            .find(|name| !name.is_empty())
            .map_or_else(|| format!("node {index}").into(), Into::into)
    }
}

/// One of the file's scenes.
#[derive(Clone, Debug, Default)]
pub struct SceneRoots {
    pub name: String,
    /// No node is listed twice, and none lies under another.
    pub roots: Vec<NodeIndex>,
}
