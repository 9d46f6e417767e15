//! Decodes one image, going by its content, and checks its size before any memory is taken.

use std::{borrow::Cow, io::Cursor};

use basisu::{TargetFormat, Transcoder};
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};

use crate::import::{
    Image, Pixels,
    error::{Cause, Impostor, Limit, Result},
    file::impostor,
    job::{Job, guarded},
    warnings::{OneLine, Part},
};

const KTX2_MAGIC: &[u8] = b"\xabKTX 20\xbb";

/// Deflate expands at most 1,032 times, and a PNG pixel takes at least a bit. JPEG is less dense still.
const MOST_PIXELS_A_BYTE: u64 = 1032 * 8;

/// A WebP of one colour takes a few bytes at any size, so up to this size its header is believed.
const MOST_UNBACKED_WEBP_PIXELS: u64 = 8192 * 8192;

pub enum Failure {
    /// The whole file is refused.
    Refused(Cause),
    /// The file opens without this image. The text follows its name: "is missing".
    Unusable(String),
}

impl From<Cause> for Failure {
    fn from(cause: Cause) -> Self {
        Self::Refused(cause)
    }
}

fn damaged(why: impl std::fmt::Display) -> Failure {
    Failure::Unusable(format!("cannot be decoded ({})", OneLine(why.to_string().trim())))
}

pub fn texture(part: Part, name: String, bytes: Cow<[u8]>, job: &Job) -> Result<Image, Failure> {
    if bytes.starts_with(KTX2_MAGIC) {
        let (width, height) = check_basis(part, &bytes, job)?;
        return Ok(Image::new(name, width, height, Pixels::Basis(bytes.into_owned())));
    }
    let picture = picture(part, &bytes, job)?;
    Ok(Image::new(name, picture.width(), picture.height(), Pixels::Rgba8(picture.into_rgba8().into_raw())))
}

pub fn picture(part: Part, bytes: &[u8], job: &Job) -> Result<DynamicImage, Failure> {
    let format = match image::guess_format(bytes) {
        Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::WebP)) => format,
        _ if impostor(bytes) == Impostor::LfsPointer => {
            return Err(Failure::Unusable("is a Git LFS pointer (run `git lfs pull`)".into()));
        }
        _ => return Err(Failure::Unusable("is not in a supported image format".into())),
    };
    let decode = || {
        let decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(damaged)?;
        let (width, height) = decoder.dimensions();
        let pixels = check_size(part, width, height)?;
        let is_believed = format == ImageFormat::WebP && pixels <= MOST_UNBACKED_WEBP_PIXELS;
        if !is_believed && pixels / MOST_PIXELS_A_BYTE > bytes.len() as u64 {
            return Err(damaged(format_args!("{} bytes cannot hold {width}×{height} pixels", bytes.len())));
        }
        job.check_fits(decoder.total_bytes() as usize)?;
        job.reserve::<[u8; 4]>(pixels as usize)?;
        DynamicImage::from_decoder(decoder).map_err(damaged)
    };
    guarded(decode).unwrap_or_else(|| Err(damaged("its data is damaged")))
}

/// Gives the number of pixels.
fn check_size(part: Part, width: u32, height: u32) -> Result<u64, Failure> {
    Limit::ImageSide.check(width.max(height).into(), format_args!("the size of {part}"))?;
    Some(u64::from(width) * u64::from(height)).filter(|&pixels| pixels > 0).ok_or_else(|| damaged("it has no pixels"))
}

/// Checks all that the transcoder would take on trust, and gives the size.
fn check_basis(part: Part, bytes: &[u8], job: &Job) -> Result<(u32, u32), Failure> {
    let cut_off = || damaged("it is cut off");
    let (header, index) = bytes.split_first_chunk().ok_or_else(cut_off)?;
    let header = ktx2::Header::from_bytes(header).map_err(damaged)?;
    let (width, height) = (header.pixel_width, header.pixel_height);
    let pixels = check_size(part, width, height)?;
    if header.layer_count > 1 || header.face_count != 1 || header.level_count > width.max(height).ilog2() + 1 {
        return Err(damaged("it is not one flat image with its mipmaps"));
    }
    let levels = index.as_chunks().0.get(..header.level_count as usize).ok_or_else(cut_off)?;
    let is_within = |offset: u64, length| offset.saturating_add(length) <= bytes.len() as u64;
    if !is_within(header.index.sgd_byte_offset, header.index.sgd_byte_length) {
        return Err(cut_off());
    }
    for (level, data) in levels.iter().map(ktx2::LevelIndex::from_bytes).enumerate() {
        if !is_within(data.byte_offset, data.byte_length) {
            return Err(cut_off());
        }
        let blocks = |side: u32| u64::from((side >> level).max(1).div_ceil(4));
        if data.uncompressed_byte_length > blocks(width) * blocks(height) * 16 {
            return Err(damaged(format_args!("level {level} is larger than its pixels")));
        }
    }
    if guarded(|| Transcoder::new(bytes).is_ok_and(|basis| basis.supports(TargetFormat::Rgba32))) != Some(true) {
        return Err(damaged("it holds no Basis Universal data"));
    }
    // A device that samples no compressed format needs it in full.
    job.reserve::<[u8; 4]>(pixels as usize)?;
    Ok((width, height))
}
