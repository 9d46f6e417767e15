//! Materials' images on the GPU, each once, and a bind group for each texture set.

use std::{
    borrow::Cow,
    sync::{Arc, Weak},
};

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use wgpu::{Features, TextureFormat, util::DeviceExt};

use super::mipmaps;
use crate::{
    base::IdVec,
    draw::TextureSetId,
    gpu::{Device, layouts::Layouts},
    import::{self, Filter, Image, Mipmaps, Sampler, Texture, Wrap},
    scene::Upload,
};

/// Staging memory is let go after each batch of about this many bytes.
const BATCH_BYTES: usize = 256 << 20;

/// An image's content hash, and whether it is read as sRGB.
type ImageKey = (u128, bool);

/// A bind group, with the images that it keeps in `Textures::images`.
type BoundSet = (wgpu::BindGroup, Vec<Arc<wgpu::TextureView>>);

fn key_of(texture: &Texture) -> ImageKey {
    (texture.image.content_hash, texture.slot.is_srgb())
}

#[derive(Debug, Default)]
pub struct Textures {
    images: FxHashMap<ImageKey, Weak<wgpu::TextureView>>,
    samplers: FxHashMap<Sampler, wgpu::Sampler>,
    sets: IdVec<TextureSetId, Option<BoundSet>>,
}

impl Textures {
    /// What had to be scaled down or left out goes to `notes`.
    pub fn upload(&mut self, gpu: &Device, layouts: &Layouts, uploads: &[Upload], notes: &mut Vec<String>) {
        let wanted = uploads
            .iter()
            .filter_map(|upload| if let Upload::Textures(_, textures) = upload { Some(textures) } else { None });
        let wanted = wanted.flat_map(|textures| textures.iter().take(layouts.most_textures()));
        let views = self.views_of(gpu, wanted, notes);
        for upload in uploads {
            match upload {
                Upload::Textures(id, textures) => {
                    let (bound, dropped) = textures.split_at(textures.len().min(layouts.most_textures()));
                    notes.extend(dropped.iter().map(|texture| {
                        format!(
                            "the {} texture {:?} is left out: this adapter binds at most {} to a material",
                            texture.slot,
                            texture.image.name,
                            bound.len()
                        )
                    }));
                    let samplers = Vec::from_iter(bound.iter().map(|texture| self.sampler(gpu, texture.sampler)));
                    let images = Vec::from_iter(bound.iter().map(|texture| views[&key_of(texture)].clone()));
                    let pairs = images.iter().zip(&samplers);
                    let resources = pairs.flat_map(|(image, sampler)| {
                        [wgpu::BindingResource::TextureView(image), wgpu::BindingResource::Sampler(sampler)]
                    });
                    *self.sets.entry(*id) =
                        Some((gpu.bind_group("textures", &layouts.textures[bound.len()], resources), images));
                }
                Upload::DropTextures(id) => self.sets[*id] = None,
                _ => {}
            }
        }
    }

    pub fn bind_group(&self, set: TextureSetId) -> &wgpu::BindGroup {
        &self.sets[set].as_ref().expect("a command's textures are alive").0
    }

    /// Finds each texture's image on the GPU, and uploads in parallel those that are not there.
    fn views_of<'a>(
        &mut self,
        gpu: &Device,
        textures: impl Iterator<Item = &'a Texture>,
        notes: &mut Vec<String>,
    ) -> FxHashMap<ImageKey, Arc<wgpu::TextureView>> {
        let (mut views, mut missing) = (FxHashMap::default(), std::collections::BTreeMap::new());
        for texture in textures {
            match self.images.get(&key_of(texture)).and_then(Weak::upgrade) {
                Some(view) => _ = views.insert(key_of(texture), view),
                None => _ = missing.insert(key_of(texture), &*texture.image),
            }
        }
        if !missing.is_empty() {
            self.images.retain(|_, view| view.strong_count() > 0);
        }
        let (missing, mut bytes) = (Vec::from_iter(missing), 0);
        let is_full = |(_, image): &(_, &Image)| {
            bytes = bytes % BATCH_BYTES + image.width as usize * image.height as usize * 4;
            bytes >= BATCH_BYTES
        };
        for (index, batch) in missing.split_inclusive(is_full).enumerate() {
            if index > 0 {
                // An error is still there for the frame to report.
                let _ = gpu.device.poll(wgpu::PollType::Wait { submission_index: Some(gpu.submit([])), timeout: None });
            }
            let upload = |&(key, image): &(ImageKey, &Image)| {
                let (pixels, note) = prepare(gpu, image, key.1);
                (key, Arc::new(pixels.upload(gpu, &image.name).create_view(&Default::default())), note)
            };
            for (key, view, note) in batch.par_iter().map(upload).collect::<Vec<_>>() {
                self.images.insert(key, Arc::downgrade(&view));
                views.insert(key, view);
                notes.extend(note);
            }
        }
        views
    }

    fn sampler(&mut self, gpu: &Device, sampler: Sampler) -> wgpu::Sampler {
        let make = || {
            let [address_mode_u, address_mode_v] = sampler.wrap.map(|wrap| match wrap {
                Wrap::Repeat => wgpu::AddressMode::Repeat,
                Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
                Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
            });
            let filter =
                |filter| if filter == Filter::Linear { wgpu::FilterMode::Linear } else { wgpu::FilterMode::Nearest };
            let is_trilinear = sampler == Sampler { wrap: sampler.wrap, ..Sampler::default() };
            gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                label: Some("material"),
                address_mode_u,
                address_mode_v,
                mag_filter: filter(sampler.magnify),
                min_filter: filter(sampler.minify),
                mipmap_filter: if sampler.mipmaps == Mipmaps::Linear {
                    wgpu::MipmapFilterMode::Linear
                } else {
                    wgpu::MipmapFilterMode::Nearest
                },
                // Not zero, which would stop the minifying filter from ever being chosen.
                lod_max_clamp: if sampler.mipmaps == Mipmaps::None { 0.25 } else { 32.0 },
                anisotropy_clamp: if is_trilinear && !gpu.is_software() { 8 } else { 1 },
                ..Default::default()
            })
        };
        self.samplers.entry(sampler).or_insert_with(make).clone()
    }
}

/// An image ready for the device.
pub struct Pixels {
    pub format: TextureFormat,
    /// Width, height and layers.
    pub size: [u32; 3],
    pub levels: u32,
    /// Every layer of the first level, then of the next.
    pub bytes: Vec<u8>,
}

impl Pixels {
    pub fn upload(&self, gpu: &Device, label: &str) -> wgpu::Texture {
        let [width, height, depth_or_array_layers] = self.size;
        let descriptor = wgpu::TextureDescriptor {
            label: Some(&label.replace('\0', " ")),
            size: wgpu::Extent3d { width, height, depth_or_array_layers },
            mip_level_count: self.levels,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: self.format,
            usage: wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        };
        gpu.device.create_texture_with_data(
            &gpu.queue,
            &descriptor,
            wgpu::util::TextureDataOrder::MipMajor,
            &self.bytes,
        )
    }
}

fn prepare(gpu: &Device, image: &Image, is_srgb: bool) -> (Pixels, Option<String>) {
    let with_transfer = |pixels: Pixels| Pixels {
        format: if is_srgb { pixels.format.add_srgb_suffix() } else { pixels.format },
        ..pixels
    };
    if let Some(pixels) = block_compressed(gpu, image) {
        return (with_transfer(pixels), None);
    }
    let (mut note, limit) = (None, gpu.limits.max_texture_dimension_2d);
    let (mut level, mut size) =
        image.rgba8().map(|pixels| (pixels, [image.width, image.height])).unwrap_or_else(|| {
            note = Some(format!("image {:?} cannot be decoded, and a placeholder stands in", image.name));
            (Cow::Borrowed(if is_srgb { &[255; 4] } else { &[128, 128, 255, 255] }), [1, 1])
        });
    let mut pixels = Pixels { format: TextureFormat::Rgba8Unorm, size: [0; 3], levels: 0, bytes: Vec::new() };
    loop {
        if size[0].max(size[1]) > limit {
            note = Some(format!(
                "image {:?} is scaled down to fit this adapter's limit of {limit} pixels a side",
                image.name
            ));
        } else {
            if pixels.levels == 0 {
                pixels.size = [size[0], size[1], 1];
                pixels.bytes.reserve(level.len() * 3 / 2);
            }
            pixels.levels += 1;
            pixels.bytes.extend_from_slice(&level);
        }
        if size == [1, 1] {
            return (with_transfer(pixels), note);
        }
        (level, size) = (mipmaps::halve(&level, size, is_srgb).into(), size.map(|side| (side / 2).max(1)));
    }
}

/// A Basis image in a block format that the device samples, if it has its own mipmaps and whole blocks.
fn block_compressed(gpu: &Device, image: &Image) -> Option<Pixels> {
    let import::Pixels::Basis(file) = &image.pixels else { return None };
    let astc = TextureFormat::Astc { block: wgpu::AstcBlock::B4x4, channel: wgpu::AstcChannel::Unorm };
    let formats = [
        (Features::TEXTURE_COMPRESSION_BC, basisu::TargetFormat::Bc7Rgba, TextureFormat::Bc7RgbaUnorm),
        (Features::TEXTURE_COMPRESSION_ASTC, basisu::TargetFormat::Astc4x4Rgba, astc),
    ];
    let (_, target, format) = formats.into_iter().find(|(feature, ..)| gpu.features.contains(*feature))?;
    let (width, height) = (image.width, image.height);
    if width % 4 != 0 || height % 4 != 0 || width.max(height) > gpu.limits.max_texture_dimension_2d {
        return None;
    }
    let transcode = || {
        let transcoder = basisu::Transcoder::new(file).ok()?;
        let levels = Some(transcoder.level_count().min(width.max(height).ilog2() + 1)).filter(|levels| *levels > 1)?;
        let level = |level: u32| {
            let blocks = [width, height].map(|side| (side >> level).max(1).div_ceil(4) as usize);
            transcoder
                .transcode(level, target, basisu::DecodeFlags::NONE)
                .ok()
                .filter(|bytes| bytes.len() == blocks[0] * blocks[1] * 16)
        };
        Some(Pixels {
            format,
            size: [width, height, 1],
            levels,
            bytes: (0..levels).map(level).collect::<Option<Vec<_>>>()?.concat(),
        })
    };
    import::guarded(transcode)?
}
