//! Animations: decodes each accessor of keys once, and keeps the channels whose curves fit their targets.

mod targets;

use std::{collections::hash_map::Entry, sync::Arc};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Animation, Asset, Channel, Curve, Interpolation, NodeIndex, NodeProperty, Target,
    data::{Forecast, Source, zero_non_finite},
    error::Result,
    file::{
        Document,
        json::{self, Checked},
    },
    job,
    nodes::unit_rotation,
    warnings::{Part, Quoted},
};

pub fn forecast(document: &Document, forecast: &mut Forecast) -> Result<()> {
    let mut is_used = vec![false; document.accessors.len()];
    for json in &document.animations {
        let samplers = json.channels.iter().filter_map(|channel| json.samplers.get(channel.sampler as usize));
        for accessor in samplers.flat_map(|sampler| [sampler.input.value(), sampler.output.value()]) {
            is_used.get_mut(accessor).into_iter().for_each(|is_used| *is_used = true);
        }
    }
    for (index, json) in document.accessors.iter().enumerate().filter(|&(index, _)| is_used[index]) {
        if let Checked::Valid(shape) = json.shape {
            let count = forecast.accessor(index as u32)?;
            forecast.add(count, shape.multiplicity() * size_of::<f32>())?;
        }
    }
    Ok(())
}

/// The nodes whose morph weights some animation drives. Needs the meshes.
pub fn morphing_nodes(asset: &Asset, document: &Document) -> FxHashSet<NodeIndex> {
    let morphing = |channel: &json::Channel| match targets::resolve(asset, &channel.target)? {
        (Target::Node(node, NodeProperty::Weights | NodeProperty::Weight(_)), _) => Some(node),
        _ => None,
    };
    document.animations.iter().flat_map(|json| &json.channels).filter_map(morphing).collect()
}

/// Needs all else in `asset`.
pub fn decode(asset: &Asset, source: &Source) -> Result<Vec<Animation>> {
    let (animations, job) = (&source.document.animations, source.job);
    let stage = job.stage(job::ANIMATING, animations.iter().map(|json| json.channels.len() as u64).sum());
    let mut keys = Keys { source, decoded: FxHashMap::default() };
    let decode = |(index, json): (usize, &json::Animation)| {
        let part = Part::named("animation", index, json.name.as_deref());
        let mut animation = Animation { name: json.name.clone().unwrap_or_default(), ..Animation::default() };
        let mut curves = FxHashMap::default();
        for channel in &json.channels {
            stage.advance(1)?;
            let Some((target, width)) = targets::resolve(asset, &channel.target) else {
                let pointer = targets::pointer(&channel.target);
                job.warn(part, format_args!("{} does not exist or cannot be animated; ignored", Quoted(&pointer)));
                continue;
            };
            let is_rotation = matches!(target, Target::Node(_, NodeProperty::Rotation));
            let curve = match curves.entry((channel.sampler, width, is_rotation)) {
                Entry::Occupied(entry) => *entry.get(),
                Entry::Vacant(entry) => {
                    let curve = match json.samplers.get(channel.sampler as usize) {
                        Some(sampler) => keys.curve(part, sampler, width, is_rotation)?,
                        None => Err("does not exist"),
                    };
                    let warn = |why: &&str| job.warn(part, format_args!("sampler {} {why}; ignored", channel.sampler));
                    *entry.insert(curve.inspect_err(warn).ok().map(|curve| {
                        animation.curves.push(curve);
                        animation.curves.len() as u32 - 1
                    }))
                }
            };
            animation.channels.extend(curve.map(|curve| Channel { curve, target }));
        }
        animation.duration_seconds =
            animation.curves.iter().filter_map(|c| c.times.last().copied()).fold(0.0, f32::max);
        Ok(animation)
    };
    animations.iter().enumerate().map(decode).collect()
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Role {
    Times,
    Values,
    /// Values that are made unit quaternions.
    Rotations,
}

/// What is wrong with a sampler, to follow its name.
type Checks<T> = Result<T, &'static str>;

struct Keys<'a> {
    source: &'a Source<'a>,
    decoded: FxHashMap<(u32, Role), Checks<Arc<[f32]>>>,
}

impl Keys<'_> {
    fn curve(
        &mut self,
        part: Part,
        json: &json::AnimationSampler,
        width: usize,
        is_rotation: bool,
    ) -> Result<Checks<Curve>> {
        let (interpolation, values_a_key) = match json.interpolation {
            Checked::Valid(json::Interpolation::Step) => (Interpolation::Step, width),
            Checked::Valid(json::Interpolation::Linear) => (Interpolation::Linear, width),
            Checked::Valid(json::Interpolation::CubicSpline) => (Interpolation::Cubic, 3 * width),
            Checked::Invalid => return Ok(Err("has an unknown interpolation")),
        };
        let times = self.numbers(part, json.input.value() as u32, Role::Times, 0)?;
        let key_count = times.as_ref().map_or(0, |times| times.len());
        let role = if is_rotation && interpolation != Interpolation::Cubic { Role::Rotations } else { Role::Values };
        let values = self.numbers(part, json.output.value() as u32, role, key_count.saturating_mul(values_a_key))?;
        Ok(times.and_then(|times| match values? {
            values if values.len() == key_count * values_a_key => {
                Ok(Curve { interpolation, times, values, width, is_rotation })
            }
            _ => Err("has the wrong number of values for its keys and its target"),
        }))
    }

    fn numbers(&mut self, part: Part, accessor: u32, role: Role, backed_count: usize) -> Result<Checks<Arc<[f32]>>> {
        if let Some(known) = self.decoded.get(&(accessor, role)) {
            return Ok(known.clone());
        }
        let (elements, job) = (self.source.elements(part, accessor, backed_count)?, self.source.job);
        let mut numbers = match elements.width {
            1 => elements.floats([0.0], job)?.into_flattened(),
            2 => elements.floats([0.0; 2], job)?.into_flattened(),
            3 => elements.floats([0.0; 3], job)?.into_flattened(),
            4 => elements.floats([0.0; 4], job)?.into_flattened(),
            _ => Vec::new(),
        };
        let checked = if numbers.is_empty() {
            Err("has no keys")
        } else if zero_non_finite(&mut numbers) {
            Err("has numbers that are not finite")
        } else if role == Role::Times && !numbers.is_sorted() {
            Err("has times that run backwards")
        } else {
            if role == Role::Rotations {
                numbers
                    .as_chunks_mut()
                    .0
                    .iter_mut()
                    .for_each(|q: &mut [f32; 4]| *q = unit_rotation(q.map(f64::from)).into());
            }
            Ok(numbers.into())
        };
        Ok(self.decoded.entry((accessor, role)).or_insert(checked).clone())
    }
}
