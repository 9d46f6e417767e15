//! Nodes: converts each on its own, links them into scenes, and then hangs on them what needs meshes or binary data.

mod cameras;
mod extras;
mod hierarchy;
mod instances;
mod landscape;
mod lod;
mod lod_names;
mod repeats;
mod skins;
mod transform;

pub use cameras::{cameras, lights};
pub use extras::EXTRAS_KEYS;
pub use transform::unit_rotation;

use rustc_hash::FxHashSet;

use super::{
    Asset, CameraIndex, LightIndex, MeshIndex, Node, NodeDetails, NodeIndex, Repeat, SkinIndex,
    data::{Forecast, Source},
    error::{Cause, Limit, Result},
    file::{Document, json},
    job::Job,
    mesh::morph_weights,
    warnings::Part,
};
use crate::base::Id;
use extras::{Extras, Generator};

/// What a node's JSON holds that can only be resolved later. Few nodes have any.
pub struct Attachments {
    node: NodeIndex,
    weights: Option<Vec<f64>>,
    instancing: Option<json::Instancing>,
    lod_ids: Vec<u32>,
    screen_coverage: Vec<f32>,
    generator: Option<Generator>,
}

fn part(nodes: &[Node], node: NodeIndex) -> Part<'_> {
    Part::named("node", node.index(), Some(&nodes[node.index()].name))
}

fn details(node: &mut Node) -> &mut NodeDetails {
    node.details.get_or_insert_default()
}

/// The node as far as its own JSON tells. Its references are not checked yet.
pub fn convert(index: usize, mut json: json::Node, attachments: &mut Vec<Attachments>, job: &Job) -> Node {
    let name = json.name.take().unwrap_or_default();
    let part = Part::named("node", index, Some(&name));
    let (transform, shear) = transform::read(&json, part, job);
    let Extras { has_others, overrides, screen_coverage, generator } =
        json.extras.map(|extras| Extras::read(&extras, part, job)).unwrap_or_default();
    let (light, hidden, instancing, lod_ids) = json.extensions.map_or_else(Default::default, |all| {
        let hidden = all.visibility.is_some_and(|visibility| visibility.visible == Some(false));
        (all.light.and_then(|light| light.light), hidden, all.instancing, all.lod.unwrap_or_default().ids)
    });
    if json.weights.is_some() || instancing.is_some() || !lod_ids.is_empty() || generator.is_some() {
        let node = NodeIndex::from_index(index);
        attachments.push(Attachments { node, weights: json.weights, instancing, lod_ids, screen_coverage, generator });
    }
    let has_details = json.camera.or(json.skin).or(light).is_some()
        || shear.is_some()
        || hidden
        || has_others
        || overrides != Default::default();
    let details = has_details.then(|| {
        Box::new(NodeDetails {
            shear,
            camera: json.camera.map(CameraIndex),
            light: light.map(LightIndex),
            skin: json.skin.map(SkinIndex),
            hidden,
            has_extras: has_others,
            overrides,
            ..NodeDetails::default()
        })
    });
    Node { name, children: json.children.unwrap_or_default(), transform, mesh: json.mesh.map(MeshIndex), details }
}

/// Checks the nodes' references and the limits on them, and finds the scenes. Needs the cameras and lights.
pub fn link(asset: &mut Asset, document: &Document, attachments: &[Attachments], job: &Job) -> Result<()> {
    fn keep_if_present<I: Id>(id: &mut Option<I>, count: usize, kind: &'static str, part: Part, job: &Job) {
        if let Some(id) = id.take_if(|id| id.index() >= count) {
            job.warn_about(kind, part, format_args!("{kind} {} does not exist; ignored", id.index()));
        }
    }
    for (index, node) in asset.nodes.iter_mut().enumerate() {
        let part = Part::named("node", index, Some(&node.name));
        if let Some(mesh) = node.mesh.filter(|mesh| mesh.index() >= document.meshes.len()) {
            return Err(Cause::dangling(part, "mesh", mesh));
        }
        if let Some(details) = &mut node.details {
            keep_if_present(&mut details.camera, asset.cameras.len(), "camera", part, job);
            keep_if_present(&mut details.light, asset.lights.len(), "light", part, job);
            keep_if_present(&mut details.skin, document.skins.len(), "skin", part, job);
        }
    }
    check_totals(&asset.nodes, document, attachments)?;
    hierarchy::link(asset, document, attachments, job)
}

fn check_totals(nodes: &[Node], document: &Document, attachments: &[Attachments]) -> Result<()> {
    let mut totals =
        [Limit::Instances, Limit::Particles, Limit::LandscapeSections, Limit::LandscapeQuads].map(|l| (l, 0));
    for attachments in attachments {
        let instances = attachments.instancing.as_ref().map_or(0, |json| instances::declared_count(json, document));
        let amounts = match &attachments.generator {
            None => [instances as u64, 0, 0, 0],
            Some(Generator::Emitter(emitter)) => [instances as u64, emitter.count.into(), 0, 0],
            Some(Generator::Landscape(plan)) => [instances as u64, 0, plan.section_count(), plan.quad_count()],
        };
        for ((limit, total), amount) in totals.iter_mut().zip(amounts) {
            *total = amount.saturating_add(*total);
            limit.check(*total, format_args!("the count up to {}", part(nodes, attachments.node)))?;
        }
    }
    Ok(())
}

pub fn forecast(attachments: &[Attachments], forecast: &mut Forecast) -> Result<()> {
    instances::forecast(attachments.iter().filter_map(|attachments| attachments.instancing.as_ref()), forecast)
}

/// Adds morph weights, instances, emitters, landscapes, skins and LODs. Needs the meshes.
///
/// `morphing` has the nodes whose weights an animation drives.
pub fn attach(
    asset: &mut Asset,
    source: &Source,
    attachments: &[Attachments],
    morphing: &FxHashSet<NodeIndex>,
) -> Result<()> {
    let job = source.job;
    let (mut instances, mut landscapes) = (instances::Instances::default(), landscape::Landscapes::default());
    for Attachments { node, weights, instancing, generator, .. } in attachments {
        job.check_cancelled()?;
        let part = part(&asset.nodes, *node);
        let mesh = asset.nodes[*node].mesh.map(|mesh| &asset.meshes[mesh]);
        let Some(mesh) = mesh.filter(|mesh| !mesh.primitives.is_empty()) else {
            if generator.is_some() {
                job.warn(part, "an emitter or a landscape needs a mesh on its node, for its material; ignored");
            }
            continue;
        };
        let repeat = match (instancing, generator) {
            (Some(json), _) => {
                if generator.is_some() {
                    job.warn(part, "a node with instances cannot be an emitter or a landscape; it draws as usual");
                }
                instances.decode(source, part, json)?.map(Repeat::Instances)
            }
            (None, Some(Generator::Emitter(emitter))) => Some(Repeat::Emitter(*emitter)),
            (None, Some(Generator::Landscape(plan))) => landscapes.build(source, part, plan)?.map(Repeat::Landscape),
            (None, None) => None,
        };
        let node = &mut asset.nodes[*node];
        match repeat {
            Some(Repeat::Instances(all)) if all.is_empty() => node.mesh = None,
            Some(repeat) => details(node).repeat = Some(repeat),
            None => {}
        }
        if let Some(weights) = weights.as_ref().filter(|_| node.mesh.is_some() && !mesh.weights.is_empty()) {
            job.reserve::<f32>(mesh.weights.len())?;
            details(node).weights = Some(morph_weights(weights, mesh.weights.len()));
        }
    }
    asset.skins = skins::decode(source, asset.nodes.len())?;
    lod::link(asset, attachments, job)?;
    skins::check_coverage(asset, source);
    repeats::fix_shapes(asset, attachments, morphing, job)?;
    reserve_uses(asset, job)
}

/// A node is a few bytes in the file, but each gets its own row for every primitive, joint and weight that it uses.
fn reserve_uses(asset: &Asset, job: &Job) -> Result<()> {
    let rows_of = |mesh: MeshIndex| asset.meshes[mesh].primitives.len() + asset.meshes[mesh].weights.len() / 16;
    let rows = asset.nodes.iter().filter_map(|node| {
        let details = node.details.as_deref();
        let joints = details.and_then(|details| details.skin).map_or(0, |skin| asset.skins[skin].joints.len());
        let objects = match details.and_then(|details| details.repeat.as_ref()) {
            Some(Repeat::MorphingInstances(all)) => all.len(),
            _ => 1,
        };
        let coarser: usize = node.coarser_lods().iter().map(|lod| rows_of(lod.mesh)).sum();
        Some(objects * (rows_of(node.mesh?) + coarser) + joints)
    });
    job.reserve::<[u8; 64]>(rows.fold(0, usize::saturating_add))
}
