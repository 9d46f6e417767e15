//! Decodes one image, going by its content, and checks its size before any memory is taken.

use std::{borrow::Cow, io::Cursor};

use basisu::{TargetFormat, Transcoder};
use image::{ColorType, DynamicImage, ImageDecoder, ImageFormat, ImageReader, ImageResult};

use crate::import::{
    Image, Pixels,
    error::{Cause, Impostor, Limit, Result},
    file::impostor,
    job::{Job, guarded},
    warnings::{OneLine, Part},
};

const KTX2_MAGIC: &[u8] = b"\xabKTX 20\xbb";

/// Deflate expands at most 1,032 times, and a PNG pixel takes at least a bit. JPEG is less dense still.
const MOST_PIXELS_A_BYTE: usize = 1032 * 8;

/// A WebP of one colour takes a few bytes at any size, so up to this size its header is believed.
const MOST_UNBACKED_WEBP_PIXELS: usize = 8192 * 8192;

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

fn cut_off() -> Failure {
    damaged("it is cut off")
}

/// Going by the start of an image that takes `length` bytes.
pub fn declared_pixels(part: Part, start: &[u8], length: u64) -> Result<usize, Failure> {
    if start.starts_with(KTX2_MAGIC) {
        let header = basis_header(start)?;
        return check_size(part, header.pixel_width, header.pixel_height);
    }
    with_decoder(part, start, length, |_, pixels| Ok(pixels))
}

pub fn texture(part: Part, name: String, bytes: Cow<[u8]>, job: &Job) -> Result<Image, Failure> {
    if bytes.starts_with(KTX2_MAGIC) {
        let (width, height) = check_basis(part, &bytes, job)?;
        return Ok(Image::new(name, width, height, Pixels::Basis(bytes.into_owned())));
    }
    decode(part, &bytes, job, |decoder| {
        let (width, height) = decoder.dimensions();
        Ok(Image::new(name, width, height, Pixels::Rgba8(rgba8(decoder)?)))
    })
}

pub fn picture(part: Part, bytes: &[u8], job: &Job) -> Result<DynamicImage, Failure> {
    decode(part, bytes, job, |decoder| DynamicImage::from_decoder(decoder))
}

type Decoder<'a> = Box<dyn ImageDecoder + 'a>;

/// Most textures are RGB. Widening them in place spares each thread a second copy of the image.
fn rgba8(decoder: Decoder) -> ImageResult<Vec<u8>> {
    if decoder.color_type() != ColorType::Rgb8 {
        return Ok(DynamicImage::from_decoder(decoder)?.into_rgba8().into_raw());
    }
    let pixels = decoder.total_bytes() as usize / 3;
    let mut bytes = vec![0; 4 * pixels];
    decoder.read_image(&mut bytes[pixels..])?;
    for pixel in 0..pixels {
        let rgb = &bytes[pixels + 3 * pixel..][..3];
        bytes.as_chunks_mut().0[pixel] = [rgb[0], rgb[1], rgb[2], 255];
    }
    Ok(bytes)
}

fn decode<T>(part: Part, bytes: &[u8], job: &Job, read: impl FnOnce(Decoder) -> ImageResult<T>) -> Result<T, Failure> {
    with_decoder(part, bytes, bytes.len() as u64, |decoder, pixels| {
        job.check_fits(decoder.total_bytes() as usize)?;
        job.reserve::<[u8; 4]>(pixels)?;
        read(decoder).map_err(damaged)
    })
}

/// Checks the header of an image that takes `length` bytes, and hands `work` its decoder and number of pixels.
fn with_decoder<T>(
    part: Part,
    bytes: &[u8],
    length: u64,
    work: impl FnOnce(Decoder, usize) -> Result<T, Failure>,
) -> Result<T, Failure> {
    let format = match image::guess_format(bytes) {
        Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::WebP)) => format,
        _ if impostor(bytes) == Impostor::LfsPointer => {
            return Err(Failure::Unusable("is a Git LFS pointer (run `git lfs pull`)".into()));
        }
        _ => return Err(Failure::Unusable("is not in a supported image format".into())),
    };
    let attempt = || {
        let decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(damaged)?;
        let (width, height) = decoder.dimensions();
        let pixels = check_size(part, width, height)?;
        let is_believed = format == ImageFormat::WebP && pixels <= MOST_UNBACKED_WEBP_PIXELS;
        if !is_believed && (pixels / MOST_PIXELS_A_BYTE) as u64 > length {
            return Err(damaged(format_args!("{length} bytes cannot hold {width}×{height} pixels")));
        }
        work(Box::new(decoder), pixels)
    };
    guarded(attempt).unwrap_or_else(|| Err(damaged("its data is damaged")))
}

/// Gives the number of pixels.
fn check_size(part: Part, width: u32, height: u32) -> Result<usize, Failure> {
    Limit::ImageSide.check(width.max(height).into(), format_args!("the size of {part}"))?;
    Some(width as usize * height as usize).filter(|&pixels| pixels > 0).ok_or_else(|| damaged("it has no pixels"))
}

fn basis_header(bytes: &[u8]) -> Result<ktx2::Header, Failure> {
    ktx2::Header::from_bytes(bytes.first_chunk().ok_or_else(cut_off)?).map_err(damaged)
}

/// Checks all that the transcoder would take on trust, and gives the size.
fn check_basis(part: Part, bytes: &[u8], job: &Job) -> Result<(u32, u32), Failure> {
    let header = basis_header(bytes)?;
    let (width, height) = (header.pixel_width, header.pixel_height);
    let pixels = check_size(part, width, height)?;
    if header.layer_count > 1 || header.face_count != 1 || header.level_count > width.max(height).ilog2() + 1 {
        return Err(damaged("it is not one flat image with its mipmaps"));
    }
    let levels = bytes[ktx2::Header::LENGTH..].as_chunks().0.get(..header.level_count as usize).ok_or_else(cut_off)?;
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
    job.reserve::<[u8; 4]>(pixels)?;
    Ok((width, height))
}
