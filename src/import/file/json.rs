//! The JSON of a glTF file. The `gltf` crate's types serve wherever they take every valid file.

use std::collections::BTreeMap;

pub use gltf::json::{
    Camera,
    accessor::{ComponentType, GenericComponentType, Type, sparse::Sparse},
    animation::{Interpolation, Sampler as AnimationSampler},
    extensions::scene::khr_lights_punctual::{Light, Type as LightType},
    mesh::{Mode, Semantic},
    texture::{MagFilter, MinFilter, Sampler, WrappingMode},
    validation::Checked,
};
use serde::Deserialize;
use serde_json::{Value, value::RawValue};

/// A whole number, however it is written. It saturates, so that an absurd count meets its limit.
pub fn whole(value: &Value) -> Option<u32> {
    value.as_f64().filter(|number| number.fract() == 0.0 && *number >= 0.0).map(|number| number as u32)
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct RootExtensions {
    #[serde(rename = "KHR_lights_punctual")]
    pub lights: Lights,
    #[serde(rename = "KHR_materials_variants")]
    pub variants: Variants,
    #[serde(rename = "CESIUM_RTC")]
    pub rtc: Rtc,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Lights {
    pub lights: Vec<Light>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Variants {
    pub variants: Vec<Named>,
}

#[derive(Deserialize)]
pub struct Named {
    pub name: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Rtc {
    pub center: [f64; 3],
}

#[derive(Deserialize)]
pub struct Scene {
    pub name: Option<String>,
    pub nodes: Option<Vec<u32>>,
}

#[derive(Deserialize)]
pub struct Node {
    pub name: Option<Box<str>>,
    pub children: Option<Box<[crate::import::NodeIndex]>>,
    pub matrix: Option<[f64; 16]>,
    pub translation: Option<[f64; 3]>,
    pub rotation: Option<[f64; 4]>,
    pub scale: Option<[f64; 3]>,
    pub mesh: Option<u32>,
    pub camera: Option<u32>,
    pub skin: Option<u32>,
    pub weights: Option<Vec<f64>>,
    pub extensions: Option<Box<NodeExtensions>>,
    pub extras: Option<Box<RawValue>>,
}

#[derive(Deserialize)]
pub struct NodeExtensions {
    #[serde(rename = "KHR_lights_punctual")]
    pub light: Option<NodeLight>,
    #[serde(rename = "KHR_node_visibility")]
    pub visibility: Option<Visibility>,
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    pub instancing: Option<Instancing>,
    #[serde(rename = "MSFT_lod")]
    pub lod: Option<Lod>,
}

#[derive(Deserialize)]
pub struct NodeLight {
    pub light: Option<u32>,
}

#[derive(Deserialize)]
pub struct Visibility {
    pub visible: Option<bool>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Instancing {
    pub attributes: BTreeMap<String, u32>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Lod {
    pub ids: Vec<u32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Skin {
    pub name: Option<String>,
    #[serde(default)]
    pub joints: Vec<u32>,
    pub inverse_bind_matrices: Option<u32>,
}

#[derive(Deserialize)]
pub struct Mesh {
    pub name: Option<String>,
    pub primitives: Option<Box<[Primitive]>>,
    pub weights: Option<Vec<f64>>,
}

pub type Attributes = BTreeMap<Checked<Semantic>, u32>;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Primitive {
    pub attributes: Attributes,
    pub indices: Option<u32>,
    pub material: Option<u32>,
    pub mode: Option<Checked<Mode>>,
    pub targets: Option<Vec<Attributes>>,
    pub extensions: Option<Box<PrimitiveExtensions>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct PrimitiveExtensions {
    #[serde(rename = "KHR_draco_mesh_compression")]
    pub draco: Option<Draco>,
    #[serde(rename = "KHR_materials_variants")]
    pub variants: Mappings,
}

#[derive(Deserialize, PartialEq, Eq, Hash)]
#[serde(rename_all = "camelCase")]
pub struct Draco {
    pub buffer_view: u32,
    /// The values are ids within the Draco stream.
    pub attributes: Attributes,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Mappings {
    pub mappings: Vec<Mapping>,
}

#[derive(Deserialize)]
pub struct Mapping {
    pub material: u32,
    pub variants: Vec<u32>,
}

/// `min` and `max` are often wrong, and are never read.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Accessor {
    pub buffer_view: Option<u32>,
    #[serde(default)]
    pub byte_offset: usize,
    pub component_type: Checked<GenericComponentType>,
    #[serde(default)]
    pub normalized: bool,
    pub count: usize,
    #[serde(rename = "type")]
    pub shape: Checked<Type>,
    pub sparse: Option<Box<Sparse>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct View {
    pub buffer: u32,
    #[serde(default)]
    pub byte_offset: usize,
    pub byte_length: usize,
    pub byte_stride: Option<usize>,
    pub extensions: Option<Box<ViewExtensions>>,
}

impl View {
    pub fn meshopt(&self) -> Option<&Meshopt> {
        self.extensions.as_ref().and_then(|all| all.khr_meshopt.as_ref().or(all.ext_meshopt.as_ref()))
    }
}

#[derive(Deserialize)]
pub struct ViewExtensions {
    #[serde(rename = "KHR_meshopt_compression")]
    pub khr_meshopt: Option<Meshopt>,
    #[serde(rename = "EXT_meshopt_compression")]
    pub ext_meshopt: Option<Meshopt>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Meshopt {
    pub buffer: u32,
    #[serde(default)]
    pub byte_offset: usize,
    pub byte_length: usize,
    pub byte_stride: usize,
    pub count: usize,
    pub mode: MeshoptMode,
    #[serde(default)]
    pub filter: MeshoptFilter,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum MeshoptMode {
    Attributes,
    Triangles,
    Indices,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum MeshoptFilter {
    #[default]
    None,
    Octahedral,
    Quaternion,
    Exponential,
    Color,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Buffer {
    pub uri: Option<String>,
    #[serde(default)]
    pub byte_length: usize,
}

/// `mimeType` is often wrong, and is never read.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Image {
    pub name: Option<String>,
    pub uri: Option<String>,
    pub buffer_view: Option<u32>,
}

#[derive(Deserialize)]
pub struct Texture {
    pub source: Option<u32>,
    pub sampler: Option<u32>,
    pub extensions: Option<TextureExtensions>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub struct TextureExtensions {
    #[serde(rename = "KHR_texture_basisu")]
    pub basis: TextureSource,
    #[serde(rename = "EXT_texture_webp")]
    pub webp: TextureSource,
}

#[derive(Clone, Copy, Default, Deserialize)]
pub struct TextureSource {
    pub source: Option<u32>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Animation {
    pub name: Option<String>,
    pub channels: Vec<Channel>,
    pub samplers: Vec<AnimationSampler>,
}

#[derive(Deserialize)]
pub struct Channel {
    pub sampler: u32,
    pub target: ChannelTarget,
}

#[derive(Deserialize)]
pub struct ChannelTarget {
    pub node: Option<u32>,
    pub path: String,
    pub extensions: Option<TargetExtensions>,
}

#[derive(Deserialize)]
pub struct TargetExtensions {
    #[serde(rename = "KHR_animation_pointer")]
    pub pointer: Option<Pointer>,
}

#[derive(Deserialize)]
pub struct Pointer {
    pub pointer: String,
}
