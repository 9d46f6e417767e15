//! Fetches and decodes the images in use, each once and in parallel. A placeholder stands in for any that fails.

use std::{
    borrow::Cow,
    sync::{Arc, OnceLock},
};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{
    MaterialDraft,
    decode::{self, Failure},
};
use crate::import::{
    Image, Pixels, Slot,
    data::{Forecast, Source},
    error::{Cause, Result},
    file::file_name,
    job::{Stage, in_order},
    warnings::{Part, Quoted},
};

/// The work of decoding an image, as bytes of geometry: its size is unknown until it is read.
const WORK_AN_IMAGE: u64 = 4 << 20;

/// An image whose header is longer than this is counted when it is decoded.
const HEADER_BYTES: u64 = 128 << 10;

pub struct Images<'a> {
    source: &'a Source<'a>,
    /// For each image, the first that has the same URI or buffer view.
    originals: Vec<usize>,
    wanted: Vec<usize>,
    decoded: Vec<OnceLock<Result<Option<Arc<Image>>>>>,
}

impl<'a> Images<'a> {
    pub fn new(source: &'a Source<'a>, materials: &[MaterialDraft], in_use: &[bool]) -> Self {
        let images = &source.document.images;
        let mut first = FxHashMap::default();
        let original = |index: usize| *first.entry((&images[index].uri, images[index].buffer_view)).or_insert(index);
        let originals: Vec<_> = (0..images.len()).map(original).collect();
        let textures = materials.iter().zip(in_use).filter(|(_, is_used)| **is_used).flat_map(|(m, _)| &m.textures);
        let mut wanted: Vec<_> = textures.filter_map(|texture| Some(originals[*texture.images.first()?])).collect();
        wanted.sort_unstable();
        wanted.dedup();
        Self { source, originals, wanted, decoded: images.iter().map(|_| OnceLock::new()).collect() }
    }

    pub fn work(&self) -> u64 {
        self.wanted.len() as u64 * WORK_AN_IMAGE
    }

    /// Reads each image's header, and no more of it.
    pub fn forecast(&self, forecast: &mut Forecast) -> Result<()> {
        for json in self.wanted.iter().map(|&index| &self.source.document.images[index]) {
            match (json.buffer_view, &json.uri) {
                (Some(view), _) => forecast.view(view)?,
                (None, Some(uri)) => forecast.file(uri)?,
                (None, None) => {}
            }
        }
        let pixels = self.wanted.par_iter().map(|&index| match self.declared_pixels(index) {
            Ok(pixels) => Ok(pixels),
            Err(Failure::Refused(cause)) => Err(cause),
            Err(Failure::Unusable(_)) => Ok(0),
        });
        in_order(pixels)?.into_iter().try_for_each(|pixels| forecast.add(pixels, 4))
    }

    fn declared_pixels(&self, index: usize) -> Result<usize, Failure> {
        self.source.job.check_cancelled()?;
        let json = &self.source.document.images[index];
        let part = Part::named("image", index, json.name.as_deref());
        let stored = match (json.buffer_view, &json.uri) {
            (Some(view), _) => self.source.stored_view(part, view as usize)?,
            (None, Some(uri)) => self.source.files.find(uri).map_err(unreadable)?,
            (None, None) => return Ok(0),
        };
        decode::declared_pixels(part, &stored.part(0, HEADER_BYTES).read().map_err(unreadable)?, stored.length())
    }

    /// Decodes each texture's preferred image.
    pub fn decode(&self, stage: &Stage) -> Result<()> {
        let decode = |&index| self.get(index).and_then(|_| stage.advance(WORK_AN_IMAGE));
        in_order(self.wanted.par_iter().with_max_len(1).map(decode)).map(drop)
    }

    pub(super) fn first_usable(&self, choices: &[usize], slot: Slot) -> Result<Arc<Image>> {
        choices.iter().find_map(|&index| self.get(index).transpose()).unwrap_or_else(|| Ok(placeholder(slot)))
    }

    fn get(&self, index: usize) -> Result<Option<Arc<Image>>> {
        let index = self.originals[index];
        let decode = || {
            load(self.source, index, "a placeholder stands in", |part, name, bytes| {
                decode::texture(part, name, bytes, self.source.job).map(Arc::new)
            })
        };
        self.decoded[index].get_or_init(decode).clone()
    }
}

/// Image `index` at its full precision, or `None` after a warning that ends with `consequence`.
pub fn load_picture(source: &Source, index: usize, consequence: &str) -> Result<Option<image::DynamicImage>> {
    load(source, index, consequence, |part, _, bytes| decode::picture(part, &bytes, source.job))
}

fn load<T>(
    source: &Source,
    index: usize,
    consequence: &str,
    decode: impl FnOnce(Part, String, Cow<[u8]>) -> Result<T, Failure>,
) -> Result<Option<T>> {
    source.job.check_cancelled()?;
    let json = &source.document.images[index];
    let file = file_name(&json.uri);
    let given_name = json.name.as_deref().filter(|name| !name.is_empty());
    let part = Part::named("image", index, given_name);
    let bytes = match (json.buffer_view, &json.uri) {
        (Some(view), _) => Ok(source.view(part, view as usize)?.into()),
        (None, Some(uri)) => source.files.read(uri, source.job).map(Cow::Owned).map_err(unreadable),
        (None, None) => Err(Failure::Unusable("has no data".into())),
    };
    let name = given_name.or(file).map_or_else(|| part.to_string(), str::to_owned);
    match bytes.and_then(|bytes| decode(part, name, bytes)) {
        Ok(decoded) => Ok(Some(decoded)),
        Err(Failure::Refused(cause)) => Err(cause),
        Err(Failure::Unusable(why)) => {
            let subject = file.map_or_else(|| "it".into(), |file| Quoted(file).to_string());
            source.job.warn(part, format_args!("{subject} {why}; {consequence}"));
            Ok(None)
        }
    }
}

fn unreadable(cause: Cause) -> Failure {
    match cause {
        Cause::Cancelled | Cause::OutOfMemory(_) | Cause::OverLimit { .. } => Failure::Refused(cause),
        Cause::NotFound => Failure::Unusable("is missing".into()),
        Cause::NetworkBuffer(_) => Failure::Unusable("is on a network, and Drawscope never goes online".into()),
        Cause::NotAFile => Failure::Unusable("is not a regular file".into()),
        Cause::Unreadable(why) | Cause::CutOff(why) => Failure::Unusable(format!("cannot be read ({why})")),
        _ => Failure::Unusable("cannot be read".into()),
    }
}

/// One pixel that leaves the material's factors as they are, but for emission, where white would make all of it glow.
fn placeholder(slot: Slot) -> Arc<Image> {
    let pixel = match slot {
        Slot::Normal | Slot::ClearcoatNormal => [128, 128, 255, 255],
        Slot::Anisotropy => [255, 128, 255, 255],
        Slot::Emissive => [0, 0, 0, 255],
        _ => [255; 4],
    };
    Arc::new(Image::new("placeholder".into(), 1, 1, Pixels::Rgba8(pixel.into())))
}
