//! Finds what a channel drives, by its node and path or by its `KHR_animation_pointer`.

use crate::import::{
    Asset, CameraIndex, Lens, LightIndex, LightKind, LightProperty, MaterialIndex, NodeIndex, NodeProperty, Target,
    file::json, look::material_property,
};

/// The target as a JSON pointer, whichever way the file gives it.
pub fn pointer(json: &json::ChannelTarget) -> String {
    match (json.extensions.as_ref().and_then(|extensions| extensions.pointer.as_ref()), json.node) {
        (Some(extension), _) if json.path == "pointer" => extension.pointer.clone(),
        (_, Some(node)) => format!("/nodes/{node}/{}", json.path),
        (_, None) => json.path.clone(),
    }
}

/// The target, and how many numbers it takes.
pub fn resolve(asset: &Asset, json: &json::ChannelTarget) -> Option<(Target, usize)> {
    if json.path != "pointer" {
        return node_target(asset, NodeIndex(json.node?), &json.path);
    }
    let pointer = pointer(json);
    let entry_of = |list: &str| {
        let (index, path) = pointer.strip_prefix(list)?.split_once('/')?;
        Some((index.parse::<u32>().ok()?, path))
    };
    if let Some((index, path)) = entry_of("/nodes/") {
        node_target(asset, NodeIndex(index), path)
    } else if let Some((index, path)) = entry_of("/materials/") {
        let material = asset.materials.get(MaterialIndex(index)).filter(|material| !material.is_default)?;
        material_property(material, path)
            .map(|(property, width)| (Target::Material(MaterialIndex(index), property), width))
    } else if let Some((index, path)) = entry_of("/cameras/") {
        let animated = match asset.cameras.get(CameraIndex(index))?.lens {
            Lens::Perspective { .. } => "perspective/yfov",
            Lens::Orthographic { .. } => "orthographic/ymag",
        };
        (path == animated).then_some((Target::Lens(CameraIndex(index)), 1))
    } else {
        let (index, path) = entry_of("/extensions/KHR_lights_punctual/lights/")?;
        let is_spot = matches!(asset.lights.get(LightIndex(index))?.kind, LightKind::Spot { .. });
        let (property, width) = match path {
            "color" => (LightProperty::Color, 3),
            "intensity" => (LightProperty::Intensity, 1),
            "range" => (LightProperty::Range, 1),
            "spot/innerConeAngle" if is_spot => (LightProperty::InnerCone, 1),
            "spot/outerConeAngle" if is_spot => (LightProperty::OuterCone, 1),
            _ => return None,
        };
        Some((Target::Light(LightIndex(index), property), width))
    }
}

fn node_target(asset: &Asset, node: NodeIndex, path: &str) -> Option<(Target, usize)> {
    let weights = asset.nodes.get(node)?.mesh.map_or(0, |mesh| asset.meshes[mesh].weights.len());
    let (property, width) = match path {
        "translation" => (NodeProperty::Translation, 3),
        "rotation" => (NodeProperty::Rotation, 4),
        "scale" => (NodeProperty::Scale, 3),
        "weights" if weights > 0 => (NodeProperty::Weights, weights),
        "extensions/KHR_node_visibility/visible" => (NodeProperty::Visible, 1),
        _ => {
            let index = path.strip_prefix("weights/")?.parse().ok().filter(|&index| (index as usize) < weights)?;
            (NodeProperty::Weight(index), 1)
        }
    };
    Some((Target::Node(node, property), width))
}
