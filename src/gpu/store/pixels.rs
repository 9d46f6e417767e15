//! Turns images into the formats and mip levels that a device samples, and uploads them.

use std::borrow::Cow;

use wgpu::{Features, TextureFormat};

use super::mipmaps;
use crate::{
    gpu::Device,
    import::{self, Image},
};

/// An image, or layers of equal ones, ready for the device.
pub struct Pixels<'a> {
    pub format: TextureFormat,
    /// Width, height and layers.
    pub size: [u32; 3],
    /// Largest first. Each holds all its layers.
    pub levels: Vec<Cow<'a, [u8]>>,
}

impl<'a> Pixels<'a> {
    /// Also says what had to be done to make it fit the device.
    pub fn of(gpu: &Device, image: &'a Image, is_srgb: bool) -> (Self, Option<String>) {
        let (mut pixels, note) =
            block_compressed(gpu, image).map_or_else(|| uncompressed(gpu, image, is_srgb), |pixels| (pixels, None));
        if is_srgb {
            pixels.format = pixels.format.add_srgb_suffix();
        }
        (pixels, note)
    }

    /// What layers of one texture have in common.
    pub fn shape(&self) -> (TextureFormat, [u32; 3], usize) {
        (self.format, self.size, self.levels.len())
    }

    pub fn byte_count(&self) -> usize {
        self.levels.iter().map(|level| level.len()).sum()
    }

    /// Takes on the layers of pixels of the same shape.
    pub fn stack(&mut self, other: &Self) {
        self.size[2] += other.size[2];
        self.levels.iter_mut().zip(&other.levels).for_each(|(own, more)| own.to_mut().extend_from_slice(more));
    }

    pub fn upload(&self, gpu: &Device, label: &str) -> wgpu::Texture {
        let [width, height, layers] = self.size;
        let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: Some(&label.replace('\0', " ")),
            size: wgpu::Extent3d { width, height, depth_or_array_layers: layers },
            mip_level_count: self.levels.len() as u32,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: self.format,
            usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
            view_formats: &[],
        });
        for (bytes, mip_level) in self.levels.iter().zip(0..) {
            let size = texture.size().mip_level_size(mip_level, texture.dimension()).physical_size(self.format);
            let rows = size.height / self.format.block_dimensions().1;
            let layout = wgpu::TexelCopyBufferLayout {
                offset: 0,
                bytes_per_row: Some((bytes.len() / (rows * layers) as usize) as u32),
                rows_per_image: Some(rows),
            };
            let level = wgpu::TexelCopyTextureInfo { mip_level, ..texture.as_image_copy() };
            gpu.queue.write_texture(level, bytes, layout, size);
        }
        texture
    }
}

fn uncompressed<'a>(gpu: &Device, image: &'a Image, is_srgb: bool) -> (Pixels<'a>, Option<String>) {
    let (mut note, limit) = (None, gpu.limits.max_texture_dimension_2d);
    let largest = image.rgba8().map(|level| (level, [image.width, image.height])).unwrap_or_else(|| {
        note = Some(format!("image {:?} cannot be decoded, and a placeholder stands in", image.name));
        (Cow::Borrowed(if is_srgb { &[255; 4] } else { &[128, 128, 255, 255] }), [1, 1])
    });
    let fits = |size: &[u32; 2]| size[0].max(size[1]) <= limit;
    if !fits(&largest.1) {
        note =
            Some(format!("image {:?} is scaled down to fit this adapter's limit of {limit} pixels a side", image.name));
    }
    let halved = |(level, size): &(Cow<[u8]>, [u32; 2])| {
        (*size != [1, 1]).then(|| (mipmaps::halve(level, *size, is_srgb).into(), size.map(|side| (side / 2).max(1))))
    };
    let (levels, sizes): (Vec<_>, Vec<_>) =
        std::iter::successors(Some(largest), halved).filter(|(_, size)| fits(size)).unzip();
    (Pixels { format: TextureFormat::Rgba8Unorm, size: [sizes[0][0], sizes[0][1], 1], levels }, note)
}

/// A Basis image in a block format that the device samples, if it has its own mipmaps and whole blocks.
fn block_compressed(gpu: &Device, image: &Image) -> Option<Pixels<'static>> {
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
            let bytes = transcoder.transcode(level, target, basisu::DecodeFlags::NONE).ok()?;
            (bytes.len() == blocks[0] * blocks[1] * 16).then_some(Cow::Owned(bytes))
        };
        Some(Pixels { format, size: [width, height, 1], levels: (0..levels).map(level).collect::<Option<_>>()? })
    };
    import::guarded(transcode)?
}
