//! Keyframe animations.

use std::sync::Arc;

use super::{CameraIndex, Factor, LightIndex, MaterialIndex, NodeIndex, Slot};

#[derive(Clone, Debug, Default)]
pub struct Animation {
    pub name: String,
    /// The time of the last key.
    pub duration_seconds: f32,
    pub curves: Vec<Curve>,
    pub channels: Vec<Channel>,
}

/// One of glTF's animation samplers.
#[derive(Clone, Debug)]
pub struct Curve {
    pub interpolation: Interpolation,
    /// Never empty and never falling.
    pub times: Arc<[f32]>,
    /// `width` numbers a key; for a cubic curve three times that: in-tangent, value, out-tangent.
    pub values: Arc<[f32]>,
    /// At least one.
    pub width: usize,
    /// Whether the values are quaternions.
    pub is_rotation: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolation {
    Step,
    Linear,
    Cubic,
}

#[derive(Clone, Copy, Debug)]
pub struct Channel {
    /// An index into `Animation::curves`, of a curve whose width fits the target.
    pub curve: u32,
    pub target: Target,
}

/// What a channel drives, through a plain glTF path or `KHR_animation_pointer`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Node(NodeIndex, NodeProperty),
    Material(MaterialIndex, MaterialProperty),
    Light(LightIndex, LightProperty),
    /// The vertical angle of a perspective camera, or the half height of an orthographic one.
    Lens(CameraIndex),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeProperty {
    Translation,
    Rotation,
    Scale,
    /// As wide as the weights of the node's mesh.
    Weights,
    /// One morph weight, by its index.
    Weight(u32),
    /// Non-zero for visible.
    Visible,
}

/// The slot named here is filled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MaterialProperty {
    Factor(Factor),
    UvOffset(Slot),
    UvRotation(Slot),
    UvScale(Slot),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LightProperty {
    Color,
    Intensity,
    Range,
    InnerCone,
    OuterCone,
}
