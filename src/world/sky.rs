//! The source of the sky light.

use std::{
    f32::consts::{PI, TAU},
    path::{Path, PathBuf},
    sync::Arc,
};

use glam::Vec3;

use super::PlacedLight;

#[derive(Clone, Debug, Default)]
pub enum Sky {
    /// A clear day.
    #[default]
    Procedural,
    Image(Arc<SkyImage>),
}

/// An equirectangular panorama in linear RGB, scaled to the brightness of the procedural sky.
pub struct SkyImage {
    pub path: PathBuf,
    /// -Z is in the middle, and +X to the right of it.
    pub pixels: image::Rgb32FImage,
    /// The light that was taken out of `pixels`, so that it can cast shadows.
    pub sun: Option<PlacedLight>,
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
    /// A panorama's sun is what exceeds this radiance within this angle of its brightest pixel, if that is enough.
    const SUN_FROM_RADIANCE: f32 = 8.0;
    const SUN_RADIANS: f32 = 0.1;
    const LEAST_SUN_LUX: f32 = 0.3;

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
        let mut pixels = Self::normalised(&pixels);
        let sun = Self::take_sun(&mut pixels);
        Ok(Self::Image(Arc::new(SkyImage { path: path.into(), pixels, sun })))
    }

    /// Panoramas come in any unit, so the mean over the sphere is what sets their scale.
    fn normalised(pixels: &image::Rgb32FImage) -> image::Rgb32FImage {
        let (mut light, mut area) = (0.0, 0.0);
        for (y, row) in pixels.enumerate_rows() {
            let weight = f64::from(from_zenith(y, pixels.height()).sin());
            light += weight * row.map(|(.., pixel)| Vec3::from(pixel.0).as_dvec3().element_sum() / 3.0).sum::<f64>();
            area += weight * f64::from(pixels.width());
        }
        let step = pixels.width().max(pixels.height()).div_ceil(Self::MAX_WIDTH).max(1);
        let gain = if light > 0.0 { Self::MEAN_RADIANCE * area / light / f64::from(step).powi(2) } else { 0.0 };
        let mut small =
            image::Rgb32FImage::new(pixels.width().div_ceil(step).max(1), pixels.height().div_ceil(step).max(1));
        for (x, y, pixel) in pixels.enumerate_pixels() {
            let sum = small.get_pixel_mut(x / step, y / step);
            sum.0 = (Vec3::from(sum.0) + (Vec3::from(pixel.0).as_dvec3() * gain).as_vec3()).into();
        }
        small
    }

    fn take_sun(pixels: &mut image::Rgb32FImage) -> Option<PlacedLight> {
        let (width, height) = pixels.dimensions();
        let peak = |x: u32, y: u32| Vec3::from(pixels[(x, y)].0).max_element();
        let toward = |x: u32, y: u32| {
            let (east, north) = (((x as f32 + 0.5) / width as f32 - 0.5) * TAU).sin_cos();
            let (outward, up) = from_zenith(y, height).sin_cos();
            Vec3::new(east * outward, up, -north * outward)
        };
        let all = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
        let mut glaring = Vec::from_iter(all.filter(|&(x, y)| peak(x, y) > Self::SUN_FROM_RADIANCE));
        let &(x, y) = glaring.iter().max_by(|a, b| peak(a.0, a.1).total_cmp(&peak(b.0, b.1)))?;
        let brightest = toward(x, y);
        glaring.retain(|&(x, y)| toward(x, y).dot(brightest) > Self::SUN_RADIANS.cos());

        let (mut power, mut middle) = (Vec3::ZERO, Vec3::ZERO);
        for &(x, y) in &glaring {
            let steradians = TAU * PI / (width * height) as f32 * from_zenith(y, height).sin();
            let lux = (Vec3::from(pixels[(x, y)].0) - Self::SUN_FROM_RADIANCE).max(Vec3::ZERO) * steradians;
            (power, middle) = (power + lux, middle + toward(x, y) * lux.element_sum());
        }
        (power.max_element() >= Self::LEAST_SUN_LUX).then(|| {
            glaring
                .into_iter()
                .for_each(|at| pixels[at].0 = pixels[at].0.map(|value| value.min(Self::SUN_FROM_RADIANCE)));
            PlacedLight::sun(middle, power)
        })
    }

    /// What shines where no level has a directional light.
    pub(super) fn sun(&self) -> PlacedLight {
        match self {
            Self::Image(image) => image.sun,
            Self::Procedural => None,
        }
        .unwrap_or_else(PlacedLight::default_sun)
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Procedural => None,
            Self::Image(image) => Some(&image.path),
        }
    }
}

/// The angle, in radians, of the middle of a row.
fn from_zenith(y: u32, height: u32) -> f32 {
    (y as f32 + 0.5) / height as f32 * PI
}
