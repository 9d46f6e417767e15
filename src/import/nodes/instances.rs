//! `EXT_mesh_gpu_instancing`.

use std::sync::Arc;

use glam::Affine3A;
use rustc_hash::{FxHashMap, FxHashSet};

use super::unit_rotation;
use crate::import::{
    data::{Elements, Forecast, Source, zero_non_finite},
    error::{Cause, Result},
    file::{Document, json},
    job::Job,
    warnings::Part,
};

const ATTRIBUTES: [(&str, usize); 3] = [("TRANSLATION", 3), ("ROTATION", 4), ("SCALE", 3)];

/// In the order of `ATTRIBUTES`.
fn accessors(json: &json::Instancing) -> [Option<u32>; 3] {
    ATTRIBUTES.map(|(name, _)| json.attributes.get(name).copied())
}

pub fn forecast<'a>(all: impl Iterator<Item = &'a json::Instancing>, forecast: &mut Forecast) -> Result<()> {
    let mut seen = FxHashSet::default();
    for accessors in all.map(accessors).filter(|accessors| seen.insert(*accessors)) {
        let mut instances = None;
        for (accessor, (_, width)) in accessors.into_iter().zip(ATTRIBUTES) {
            let Some(accessor) = accessor else { continue };
            let count = forecast.accessor(accessor)?;
            forecast.add(count, width * size_of::<f32>())?;
            instances = Some(count.min(instances.unwrap_or(count)));
        }
        forecast.add(instances.unwrap_or(0), size_of::<Affine3A>())?;
    }
    Ok(())
}

pub fn declared_count(json: &json::Instancing, document: &Document) -> usize {
    let accessors = json.attributes.values().filter_map(|&index| document.accessors.get(index as usize));
    accessors.map(|accessor| accessor.count).max().unwrap_or(0)
}

/// The instances decoded so far. Nodes that name the same accessors share theirs.
#[derive(Default)]
pub struct Instances(FxHashMap<[Option<u32>; 3], Arc<[Affine3A]>>);

impl Instances {
    /// `None` if no attribute places the instances, and the node draws as usual.
    pub fn decode(&mut self, source: &Source, part: Part, json: &json::Instancing) -> Result<Option<Arc<[Affine3A]>>> {
        let job = source.job;
        let accessors = accessors(json);
        if accessors.iter().flatten().count() < json.attributes.len() {
            job.warn(part, "instance attributes other than TRANSLATION, ROTATION and SCALE are ignored");
        }
        if let Some(known) = self.0.get(&accessors) {
            return Ok(Some(known.clone()));
        }
        let mut columns = [None, None, None];
        let mut counts = Vec::new();
        for ((column, accessor), (name, width)) in columns.iter_mut().zip(accessors).zip(ATTRIBUTES) {
            let Some(accessor) = accessor else { continue };
            let elements = source.elements(part, accessor, counts.first().copied().unwrap_or(0))?;
            if elements.width != width {
                return Err(Cause::malformed(
                    part,
                    format_args!("its instances' {name} does not have {width} components"),
                ));
            }
            counts.push(elements.count);
            *column = Some(elements);
        }
        let Some(&count) = counts.iter().min() else { return Ok(None) };
        if counts.iter().any(|&other| other != count) {
            job.warn(
                part,
                format_args!("its instance attributes differ in length; the first {count} instances are drawn"),
            );
        }
        let [translations, rotations, scales] = columns;
        let translations = column::<3>(translations, part, job)?;
        let (rotations, scales) = (column::<4>(rotations, part, job)?, column::<3>(scales, part, job)?);
        job.reserve::<Affine3A>(count)?;
        let instance = |i: usize| {
            let instance = Affine3A::from_scale_rotation_translation(
                scales.get(i).copied().unwrap_or([1.0; 3]).into(),
                rotations.get(i).map(|xyzw| unit_rotation(xyzw.map(f64::from))).unwrap_or_default(),
                translations.get(i).copied().unwrap_or_default().into(),
            );
            if instance.is_finite() { instance } else { Affine3A::ZERO }
        };
        Ok(Some(self.0.entry(accessors).or_insert((0..count).map(instance).collect()).clone()))
    }
}

fn column<const N: usize>(elements: Option<Elements>, part: Part, job: &Job) -> Result<Vec<[f32; N]>> {
    let mut values = elements.map_or(Ok(Vec::new()), |elements| elements.floats([0.0; N], job))?;
    if zero_non_finite(values.as_flattened_mut()) {
        job.warn(part, "some of its instances' transforms are not finite; zero stands in");
    }
    Ok(values)
}
