//! The parsed file: its version and extensions checked, its lists typed.

use glam::DVec3;
use rayon::prelude::*;
use serde_json::value::RawValue;

use super::{
    Stored, extensions, impostor, json,
    parse::{CHUNK, parse_entry},
    scan::Root,
};
use crate::import::{
    Node,
    error::{Cause, Limit, Result},
    job::{self, Job, Stage, in_order},
    look::MaterialDraft,
    nodes::{self, Attachments},
    warnings::Part,
};

pub struct Document {
    pub extensions: json::RootExtensions,
    pub scene: Option<f64>,
    pub scenes: Vec<json::Scene>,
    pub meshes: Vec<json::Mesh>,
    pub accessors: Vec<json::Accessor>,
    pub views: Vec<json::View>,
    pub buffers: Vec<json::Buffer>,
    pub images: Vec<json::Image>,
    pub textures: Vec<json::Texture>,
    pub samplers: Vec<json::Sampler>,
    pub cameras: Vec<json::Camera>,
    pub skins: Vec<json::Skin>,
    pub animations: Vec<json::Animation>,
}

/// What is parsed straight into its final form, so that a million nodes are never held twice.
pub struct Parts {
    /// Their references are not checked yet.
    pub nodes: Vec<Node>,
    pub attachments: Vec<Attachments>,
    pub materials: Vec<MaterialDraft>,
}

impl Document {
    pub fn parse(json: &Stored, job: &Job) -> Result<(Self, Parts)> {
        let reading = job.stage(job::READING, json.length());
        let bytes = json.read_in_steps(|bytes| reading.advance(bytes))?;
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        let text = text.trim_end_matches(|c: char| c == '\0' || c.is_whitespace());
        if !text.trim_start().starts_with('{') {
            return Err(if text.is_empty() { Cause::Empty } else { Cause::Impostor(impostor(&bytes)) });
        }
        let root = Root::scan(text, job)?;
        let (used, required) = (root.extensions_used.as_deref(), root.extensions_required.as_deref());
        extensions::check(used.unwrap_or_default(), required.unwrap_or_default(), job)?;
        Limit::Nodes.check(root.nodes.count as u64, "its number of nodes")?;

        let long_lists = [&root.meshes, &root.materials, &root.accessors, &root.buffer_views, &root.animations];
        let work = root.nodes.count + long_lists.iter().map(|list| list.count).sum::<usize>();
        let stage = &job.stage(job::PARSING, work as u64);
        let extensions = root.extensions.map(|entry| parse_entry(Part::FILE, entry)).transpose()?;
        let document = Self {
            extensions: extensions.unwrap_or_default(),
            scene: root.scene,
            scenes: root.scenes.parse("scene", job, stage)?,
            meshes: root.meshes.parse("mesh", job, stage)?,
            accessors: root.accessors.parse("accessor", job, stage)?,
            views: root.buffer_views.parse("buffer view", job, stage)?,
            buffers: root.buffers.parse("buffer", job, stage)?,
            images: root.images.parse("image", job, stage)?,
            textures: root.textures.parse("texture", job, stage)?,
            samplers: root.samplers.parse("sampler", job, stage)?,
            cameras: root.cameras.parse("camera", job, stage)?,
            skins: root.skins.parse("skin", job, stage)?,
            animations: root.animations.parse("animation", job, stage)?,
        };
        let materials =
            root.materials.map(job, stage, |index, entry| MaterialDraft::parse(index, entry, &document, job))?;
        let (nodes, attachments) = parse_nodes(&root.nodes.entries, job, stage)?;
        Ok((document, Parts { nodes, attachments, materials }))
    }

    pub fn origin(&self, job: &Job) -> DVec3 {
        let center = DVec3::from(self.extensions.rtc.center);
        if center.as_vec3().is_finite() {
            return center;
        }
        job.warn(Part::FILE, "its CESIUM_RTC centre is out of range; ignored");
        DVec3::ZERO
    }

    pub fn variant_names(&self) -> Vec<String> {
        let variants = self.extensions.variants.variants.iter().enumerate();
        variants.map(|(index, variant)| variant.name.clone().unwrap_or_else(|| format!("variant {index}"))).collect()
    }
}

fn parse_nodes(entries: &[&RawValue], job: &Job, stage: &Stage) -> Result<(Vec<Node>, Vec<Attachments>)> {
    job.reserve::<Node>(entries.len())?;
    let mut nodes: Vec<Node> = entries.par_iter().with_min_len(CHUNK).map(|_| Node::default()).collect();
    let chunks = nodes.par_chunks_mut(CHUNK).zip(entries.par_chunks(CHUNK)).enumerate();
    let attachments = in_order(chunks.map(|(chunk, (nodes, entries))| {
        stage.advance(entries.len() as u64)?;
        let mut attachments = Vec::new();
        for (index, (node, entry)) in (chunk * CHUNK..).zip(nodes.iter_mut().zip(entries)) {
            *node = nodes::convert(index, parse_entry(Part::new("node", index), entry)?, &mut attachments, job);
        }
        Ok(attachments)
    }))?;
    Ok((nodes, attachments.into_iter().flatten().collect()))
}
