//! One animation, prepared so that a frame touches only what it drives.

use std::ops::Range;

use glam::{DMat3, Quat, Vec2, Vec3};

use super::{Hierarchy, curve};
use crate::{
    base::IdVec,
    import::{
        Asset, Light, LightKind, LightProperty, Material, MaterialProperty, NodeIndex, NodeProperty, Target, Transform,
    },
};

/// A node that the animation drives, or one below it.
#[derive(Debug)]
struct DrivenNode {
    node: NodeIndex,
    local: Transform,
    shear: Option<Box<DMat3>>,
    visible: bool,
}

#[derive(Debug)]
pub(super) struct Playback {
    pub animation: usize,
    /// The time of the last sample, within the loop.
    seconds: Option<f32>,
    /// Every curve's present value. Curve `i` has `starts[i]..starts[i + 1]`.
    values: Vec<f32>,
    starts: Vec<usize>,
    /// Parents first.
    nodes: Vec<DrivenNode>,
    /// An index into `nodes`, what is driven there, and where its value starts.
    node_channels: Vec<(u32, NodeProperty, u32)>,
    other_channels: Vec<(Target, Range<usize>)>,
    /// Whether the animation can change a node's transform, visibility or weights.
    pub drives: IdVec<NodeIndex, bool>,
    pub drives_visibility: bool,
}

impl Playback {
    pub fn new(asset: &Asset, hierarchy: &Hierarchy, index: usize) -> Self {
        let animation = &asset.animations[index];
        let mut starts = vec![0];
        animation.curves.iter().for_each(|curve| starts.push(starts[starts.len() - 1] + curve.width));

        let mut drives: IdVec<NodeIndex, bool> = vec![false; asset.nodes.len()].into();
        for channel in &animation.channels {
            if let Target::Node(node, _) = channel.target {
                drives[node] = true;
            }
        }
        let (mut nodes, mut places) = (Vec::new(), rustc_hash::FxHashMap::default());
        for &node in hierarchy.all_nodes() {
            drives[node] |= hierarchy.parent(node).is_some_and(|parent| drives[parent]);
            if drives[node] {
                let at_rest = &asset.nodes[node];
                let (shear, visible) = (at_rest.shear().copied().map(Box::new), at_rest.is_visible());
                places.insert(node, nodes.len() as u32);
                nodes.push(DrivenNode { node, local: at_rest.transform, shear, visible });
            }
        }
        let (mut node_channels, mut other_channels) = (Vec::new(), Vec::new());
        for channel in &animation.channels {
            let values = starts[channel.curve as usize]..starts[channel.curve as usize + 1];
            match channel.target {
                Target::Node(node, property)
                    if !matches!(property, NodeProperty::Weights | NodeProperty::Weight(_)) =>
                {
                    node_channels.push((places[&node], property, values.start as u32));
                }
                target => other_channels.push((target, values)),
            }
        }
        node_channels.sort_by_key(|(place, ..)| *place);
        let values = vec![0.0; starts[starts.len() - 1]];
        let drives_visibility = node_channels.iter().any(|(_, property, _)| *property == NodeProperty::Visible);
        Self {
            animation: index,
            seconds: None,
            values,
            starts,
            nodes,
            node_channels,
            other_channels,
            drives,
            drives_visibility,
        }
    }

    /// Samples every curve at `seconds`, looping. Returns false if that is where they were.
    pub fn seek(&mut self, asset: &Asset, seconds: f64) -> bool {
        let animation = &asset.animations[self.animation];
        let duration = f64::from(animation.duration_seconds);
        let seconds = if duration > 0.0 { seconds.rem_euclid(duration) as f32 } else { 0.0 };
        if self.seconds.replace(seconds) == Some(seconds) {
            return false;
        }
        for (curve, span) in animation.curves.iter().zip(self.starts.windows(2)) {
            curve::sample(curve, seconds, &mut self.values[span[0]..span[1]]);
        }
        true
    }

    /// Puts the driven nodes where the curves say, and records which of them that moved.
    pub fn move_nodes(&mut self, hierarchy: &mut Hierarchy, moved: &mut IdVec<NodeIndex, bool>) {
        for &(place, property, start) in &self.node_channels {
            let (node, value) = (&mut self.nodes[place as usize], &self.values[start as usize..]);
            match property {
                NodeProperty::Translation => node.local.translation = Vec3::from_slice(value).as_dvec3(),
                NodeProperty::Rotation => node.local.rotation = Quat::from_slice(value),
                NodeProperty::Scale => node.local.scale = Vec3::from_slice(value),
                NodeProperty::Visible => node.visible = value[0] != 0.0,
                NodeProperty::Weights | NodeProperty::Weight(_) => {}
            }
        }
        for driven in &self.nodes {
            let parent_from_local = driven.local.sheared(driven.shear.as_deref());
            moved[driven.node] = hierarchy.place(driven.node, &parent_from_local, driven.visible);
        }
    }

    /// The present values of the channels that [`Self::move_nodes`] leaves alone.
    pub fn other_values(&self) -> impl Iterator<Item = (Target, &[f32])> {
        self.other_channels.iter().map(|(target, values)| (*target, &self.values[values.clone()]))
    }
}

pub(super) fn drive_material(material: &mut Material, property: MaterialProperty, value: &[f32]) {
    let slot = match property {
        MaterialProperty::Factor(factor) => return material.factors[factor].copy_from_slice(value),
        MaterialProperty::UvOffset(slot) | MaterialProperty::UvRotation(slot) | MaterialProperty::UvScale(slot) => slot,
    };
    for texture in material.textures.iter_mut().filter(|texture| texture.slot == slot) {
        match property {
            MaterialProperty::UvOffset(_) => texture.transform.offset = Vec2::from_slice(value),
            MaterialProperty::UvScale(_) => texture.transform.scale = Vec2::from_slice(value),
            _ => texture.transform.rotation_radians = value[0],
        }
    }
}

pub(super) fn drive_light(light: &mut Light, property: LightProperty, value: &[f32]) {
    match (property, &mut light.kind) {
        (LightProperty::Color, _) => light.color = Vec3::from_slice(value).max(Vec3::ZERO),
        (LightProperty::Intensity, _) => light.intensity = value[0].max(0.0),
        (LightProperty::Range, _) => light.range = Some(value[0]).filter(|range| *range > 0.0),
        (LightProperty::InnerCone, LightKind::Spot { inner_radians, .. }) => *inner_radians = value[0],
        (LightProperty::OuterCone, LightKind::Spot { outer_radians, .. }) => *outer_radians = value[0],
        (LightProperty::InnerCone | LightProperty::OuterCone, _) => {}
    }
}
