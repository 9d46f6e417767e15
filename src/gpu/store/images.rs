//! Materials' images on the GPU, each once. Those of one shape that arrive together are layers of one texture,
//! so that draws with different images can share a bind group.

use std::sync::{Arc, Weak};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Pixels;
use crate::{
    gpu::Device,
    import::{Image, Texture},
};

/// Staging memory is let go after each batch of about this many bytes.
const BATCH_BYTES: usize = 256 << 20;
/// A texture lives while any of its layers is used, so this bounds what one image can keep.
const ARRAY_BYTES: usize = 64 << 20;

/// An image's content hash, and whether it is read as sRGB.
pub type ImageKey = (u128, bool);

pub fn key_of(texture: &Texture) -> ImageKey {
    (texture.image.content_hash, texture.slot.is_srgb())
}

/// Where an image is.
#[derive(Debug)]
pub struct Layer {
    /// Of all the layers.
    pub array: wgpu::TextureView,
    pub index: u8,
}

impl Layer {
    /// An array of this layer alone.
    pub fn alone(&self) -> wgpu::TextureView {
        view_of(self.array.texture(), self.index.into(), Some(1))
    }
}

fn view_of(texture: &wgpu::Texture, base_array_layer: u32, array_layer_count: Option<u32>) -> wgpu::TextureView {
    let dimension = Some(wgpu::TextureViewDimension::D2Array);
    texture.create_view(&wgpu::TextureViewDescriptor {
        dimension,
        base_array_layer,
        array_layer_count,
        ..Default::default()
    })
}

#[derive(Debug, Default)]
pub struct Images(FxHashMap<ImageKey, Weak<Layer>>);

impl Images {
    /// Finds each texture's image on the GPU, and uploads those that are not there. An image stays while its layer is held.
    pub fn layers_of<'a>(
        &mut self,
        gpu: &Device,
        textures: impl Iterator<Item = &'a Texture>,
        notes: &mut Vec<String>,
    ) -> FxHashMap<ImageKey, Arc<Layer>> {
        let (mut layers, mut missing, mut seen) = (FxHashMap::default(), Vec::new(), FxHashSet::default());
        for (key, image) in textures.map(|texture| (key_of(texture), &*texture.image)) {
            match self.0.get(&key).and_then(Weak::upgrade) {
                Some(layer) => _ = layers.insert(key, layer),
                None => missing.extend(seen.insert(key).then_some((key, image))),
            }
        }
        if !missing.is_empty() {
            self.0.retain(|_, layer| layer.strong_count() > 0);
        }
        // Equal sizes then fall into the same batch.
        missing.sort_by_key(|((_, is_srgb), image)| (image.width, image.height, *is_srgb));
        let mut bytes = 0;
        let is_full = |(_, image): &(_, &Image)| {
            bytes = bytes % BATCH_BYTES + image.width as usize * image.height as usize * 4;
            bytes >= BATCH_BYTES
        };
        for (index, batch) in missing.split_inclusive(is_full).enumerate() {
            if index > 0 {
                // An error is still there for the frame to report.
                let _ = gpu.device.poll(wgpu::PollType::Wait { submission_index: Some(gpu.submit([])), timeout: None });
            }
            for ((key, _), layer) in batch.iter().zip(upload(gpu, batch, notes)) {
                self.0.insert(*key, Arc::downgrade(layers.entry(*key).or_insert(Arc::new(layer))));
            }
        }
        layers
    }
}

/// Neighbours of one shape share a texture. The layers come back in the images' order.
fn upload(gpu: &Device, images: &[(ImageKey, &Image)], notes: &mut Vec<String>) -> Vec<Layer> {
    let prepared: Vec<_> = images.par_iter().map(|((_, is_srgb), image)| Pixels::of(gpu, image, *is_srgb)).collect();
    let most_layers = gpu.limits.max_texture_array_layers.min(1 << u8::BITS);
    let mut arrays: Vec<(Pixels, _, &str)> = Vec::new();
    for ((pixels, note), (_, image)) in prepared.into_iter().zip(images) {
        notes.extend(note);
        let shape = pixels.shape();
        let has_room =
            |array: &Pixels| array.size[2] < most_layers && array.byte_count() + pixels.byte_count() <= ARRAY_BYTES;
        match arrays.last_mut().filter(|(array, held, _)| *held == shape && has_room(array)) {
            Some((array, ..)) => array.stack(&pixels),
            None => arrays.push((pixels, shape, &image.name)),
        }
    }
    let layers_of = |(pixels, _, first_name): (Pixels, _, &str)| {
        let array = view_of(&pixels.upload(gpu, first_name), 0, None);
        (0..pixels.size[2]).map(move |index| Layer { array: array.clone(), index: index as u8 })
    };
    arrays.into_par_iter().flat_map_iter(layers_of).collect()
}
