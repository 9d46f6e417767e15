//! Images, and how a material samples them.

use std::{borrow::Cow, sync::Arc};

use glam::Vec2;

/// Images are equal when their contents are, whatever their names.
#[derive(Debug)]
pub struct Image {
    pub name: String,
    pub width: u32,
    pub height: u32,
    pub pixels: Pixels,
    /// Covers the size and the pixels.
    pub content_hash: u128,
}

impl Image {
    pub fn new(name: String, width: u32, height: u32, pixels: Pixels) -> Self {
        let (Pixels::Rgba8(bytes) | Pixels::Basis(bytes)) = &pixels;
        let content_hash = xxhash_rust::xxh3::xxh3_128_with_seed(bytes, u64::from(width) << 32 | u64::from(height));
        Self { name, width, height, pixels, content_hash }
    }

    /// The pixels at full size, laid out as [`Pixels::Rgba8`]. `None` if Basis data turns out to be damaged.
    pub fn rgba8(&self) -> Option<Cow<'_, [u8]>> {
        match &self.pixels {
            Pixels::Rgba8(bytes) => Some(bytes.into()),
            Pixels::Basis(bytes) => crate::import::job::guarded(|| {
                basisu::Transcoder::new(bytes)?.transcode(0, basisu::TargetFormat::Rgba32, basisu::DecodeFlags::NONE)
            })?
            .ok()
            .map(Cow::Owned),
        }
    }
}

impl PartialEq for Image {
    fn eq(&self, other: &Self) -> bool {
        self.content_hash == other.content_hash
    }
}

impl Eq for Image {}

impl std::hash::Hash for Image {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.content_hash.hash(state);
    }
}

pub enum Pixels {
    /// Rows from the top, straight alpha. The slot decides whether they are sRGB.
    Rgba8(Vec<u8>),
    /// A whole KTX2 file with a checked header, which `basisu` turns into whatever the device samples.
    Basis(Vec<u8>),
}

impl std::fmt::Debug for Pixels {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Rgba8(bytes) => write!(f, "Rgba8({} bytes)", bytes.len()),
            Self::Basis(bytes) => write!(f, "Basis({} bytes)", bytes.len()),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sampler {
    pub wrap: [Wrap; 2],
    pub magnify: Filter,
    pub minify: Filter,
    pub mipmaps: Mipmaps,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Wrap {
    #[default]
    Repeat,
    Mirror,
    Clamp,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Filter {
    Nearest,
    #[default]
    Linear,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Mipmaps {
    None,
    Nearest,
    #[default]
    Linear,
}

/// `KHR_texture_transform`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct UvTransform {
    pub offset: Vec2,
    pub rotation_radians: f32,
    pub scale: Vec2,
}

impl Default for UvTransform {
    fn default() -> Self {
        Self { offset: Vec2::ZERO, rotation_radians: 0.0, scale: Vec2::ONE }
    }
}

/// One filled texture slot of a material.
#[derive(Clone, Debug, PartialEq)]
pub struct Texture {
    pub slot: Slot,
    pub image: Arc<Image>,
    pub sampler: Sampler,
    /// 0 or 1.
    pub uv_set: u8,
    pub transform: UvTransform,
}

/// A material's texture slots, most important first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Slot {
    /// Also the diffuse texture of a specular-glossiness material.
    BaseColor,
    Normal,
    MetallicRoughness,
    SpecularGlossiness,
    Emissive,
    Occlusion,
    Transmission,
    Clearcoat,
    ClearcoatRoughness,
    ClearcoatNormal,
    SheenColor,
    SheenRoughness,
    Specular,
    SpecularColor,
    Thickness,
    Anisotropy,
    Iridescence,
    IridescenceThickness,
}

impl Slot {
    /// Whether the image's RGB holds a colour, and not data.
    pub fn is_srgb(self) -> bool {
        matches!(
            self,
            Self::BaseColor | Self::SpecularGlossiness | Self::Emissive | Self::SheenColor | Self::SpecularColor
        )
    }
}
