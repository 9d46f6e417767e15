//! The source of the sky light.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

#[derive(Clone, Debug, Default)]
pub enum Sky {
    /// A clear day, lit from where the sun is.
    #[default]
    Procedural,
    Image(Arc<SkyImage>),
}

/// An equirectangular panorama in linear RGB, scaled to the brightness of the procedural sky.
pub struct SkyImage {
    pub path: PathBuf,
    pub pixels: image::Rgb32FImage,
}

impl std::fmt::Debug for SkyImage {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.path.fmt(f)
    }
}

#[derive(Debug, thiserror::Error)]
#[error("cannot use {} as a sky: {cause}. It should be an equirectangular Radiance .hdr file", path.display())]
pub struct SkyError {
    path: PathBuf,
    cause: image::ImageError,
}

impl Sky {
    const MEAN_RADIANCE: f64 = 0.5;
    const MAX_WIDTH: u32 = 4096;

    pub fn load(path: &Path) -> Result<Self, SkyError> {
        let decode = || {
            if !std::fs::metadata(path)?.is_file() {
                return Err(std::io::Error::other("it is not a regular file").into());
            }
            let mut reader = image::ImageReader::open(path)?;
            reader.set_format(image::ImageFormat::Hdr);
            let mut limits = image::Limits::default();
            limits.max_alloc = Some(2 << 30);
            reader.limits(limits);
            reader.decode()
        };
        let pixels = decode().map_err(|cause| SkyError { path: path.into(), cause })?.into_rgb32f();
        Ok(Self::Image(Arc::new(SkyImage { path: path.into(), pixels: Self::normalised(pixels) })))
    }

    /// Panoramas come in any unit, so the mean over the sphere is what sets their scale.
    fn normalised(pixels: image::Rgb32FImage) -> image::Rgb32FImage {
        let step = pixels.width().max(pixels.height()).div_ceil(Self::MAX_WIDTH).max(1);
        let mut small =
            image::Rgb32FImage::new(pixels.width().div_ceil(step).max(1), pixels.height().div_ceil(step).max(1));
        let (mut light, mut area) = (0.0, 0.0);
        for (y, row) in pixels.enumerate_rows() {
            let weight = ((f64::from(y) + 0.5) / f64::from(pixels.height()) * std::f64::consts::PI).sin();
            for (x, _, pixel) in row {
                let sum = small.get_pixel_mut(x / step, y / step);
                sum.0 = (glam::Vec3::from(sum.0) + glam::Vec3::from(pixel.0)).into();
                light += weight * pixel.0.iter().map(|channel| f64::from(*channel)).sum::<f64>() / 3.0;
                area += weight;
            }
        }
        let gain = if light > 0.0 { Self::MEAN_RADIANCE * area / light / f64::from(step * step) } else { 0.0 };
        small.iter_mut().for_each(|channel| *channel = (f64::from(*channel) * gain) as f32);
        small
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Procedural => None,
            Self::Image(image) => Some(&image.path),
        }
    }
}
