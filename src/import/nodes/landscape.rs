//! Resamples a height map to a landscape's grid.

use std::{collections::hash_map::Entry, sync::Arc};

use glam::FloatExt;
use image::{ImageBuffer, Luma};
use rustc_hash::FxHashMap;

use crate::import::{
    Landscape,
    data::Source,
    error::Result,
    look::load_picture,
    warnings::{Part, Quoted},
};

pub struct LandscapePlan {
    pub map: HeightMap,
    pub side_metres: f32,
    /// The height of white. Black is level with the node.
    pub height_metres: f32,
    pub sections: u32,
    pub quads: u32,
    pub subsections: bool,
}

pub enum HeightMap {
    Index(u32),
    /// An image's name, or its URI.
    Name(String),
}

impl LandscapePlan {
    pub fn section_count(&self) -> u64 {
        u64::from(self.sections).pow(2)
    }

    pub fn quad_count(&self) -> u64 {
        self.section_count().saturating_mul(u64::from(self.quads).pow(2))
    }
}

type Heights = ImageBuffer<Luma<u16>, Vec<u16>>;

/// The height maps decoded so far, by image.
#[derive(Default)]
pub struct Landscapes(FxHashMap<usize, Option<Heights>>);

impl Landscapes {
    /// `None`, after a warning, without a usable height map. The plan is within the limits.
    pub fn build(&mut self, source: &Source, part: Part, plan: &LandscapePlan) -> Result<Option<Arc<Landscape>>> {
        let images = &source.document.images;
        let (index, given) = match &plan.map {
            HeightMap::Index(index) => (Some(*index as usize).filter(|&index| index < images.len()), index.to_string()),
            HeightMap::Name(name) => {
                let by_name = images.iter().position(|image| image.name.as_ref() == Some(name));
                (by_name.or_else(|| images.iter().position(|image| image.uri.as_ref() == Some(name))), name.clone())
            }
        };
        let map = match index.map(|index| self.0.entry(index)) {
            Some(Entry::Occupied(entry)) => entry.into_mut().as_ref(),
            Some(Entry::Vacant(entry)) => {
                let picture = load_picture(source, *entry.key(), "it cannot be a height map")?;
                entry.insert(picture.map(|picture| picture.into_luma16())).as_ref()
            }
            None => None,
        };
        let Some(map) = map else {
            let allowed = "the index or the name of one of the file's PNG, JPEG or WebP images";
            source
                .job
                .warn(part, format_args!("drawscope_landscape must be {allowed}, not {}; ignored", Quoted(&given)));
            return Ok(None);
        };
        let LandscapePlan { side_metres, height_metres, sections, quads, subsections, .. } = *plan;
        let last = sections * quads;
        source.job.reserve::<f32>((last as usize + 1).pow(2))?;
        let points = (0..=last).flat_map(|z| (0..=last).map(move |x| (x, z)));
        let heights = points.map(|(x, z)| sample(map, x, z, last) * height_metres).collect();
        Ok(Some(Arc::new(Landscape { side_metres, sections, quads, subsections, heights })))
    }
}

/// From 0 to 1. The grid's corners lie on the centres of the corner pixels, so tiles that share an edge meet.
fn sample(map: &Heights, x: u32, z: u32, last: u32) -> f32 {
    let between = |point: u32, pixels: u32| {
        let scaled = point * (pixels - 1);
        (scaled / last, (scaled / last + 1).min(pixels - 1), (scaled % last) as f32 / last as f32)
    };
    let ((left, right, across), (top, bottom, down)) = (between(x, map.width()), between(z, map.height()));
    let row = |y| f32::from(map[(left, y)].0[0]).lerp(f32::from(map[(right, y)].0[0]), across);
    row(top).lerp(row(bottom), down) / f32::from(u16::MAX)
}
