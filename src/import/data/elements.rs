//! The one decoder from stored components, of any type and layout, to numbers.

use std::borrow::Cow;

use crate::import::{error::Result, file::json::ComponentType, job::Job};

/// `count` elements of `width` components, `stride` bytes apart, all within `bytes`.
pub struct Elements<'a> {
    pub(super) bytes: Cow<'a, [u8]>,
    pub(super) stride: usize,
    pub(super) component: ComponentType,
    pub(super) normalized: bool,
    pub width: usize,
    pub count: usize,
}

impl Elements<'_> {
    pub(super) fn size(&self) -> usize {
        self.component.size() * self.width
    }

    pub(super) fn raw(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        let (bytes, size) = (&*self.bytes, self.size());
        (0..self.count).map(move |index| &bytes[index * self.stride..][..size])
    }

    /// Whether this is an accessor without any data.
    pub fn is_zeros(&self) -> bool {
        self.stride == 0
    }

    /// Reads integers as fractions, even where the file forgets to say so.
    pub fn normalized(self) -> Self {
        Self { normalized: true, ..self }
    }

    /// The first `N` components of each element. `fill` supplies those that it lacks.
    pub fn floats<const N: usize>(&self, fill: [f32; N], job: &Job) -> Result<Vec<[f32; N]>> {
        job.reserve::<[f32; N]>(self.count)?;
        let unit = |most: f32| if self.normalized { most } else { 1.0 };
        let least = if self.normalized { -1.0 } else { f32::MIN };
        Ok(match self.component {
            ComponentType::F32 => self.convert(fill, f32::from_le_bytes),
            ComponentType::U8 => self.convert(fill, |[byte]| f32::from(byte) / unit(255.0)),
            ComponentType::I8 => self.convert(fill, |b| (f32::from(i8::from_le_bytes(b)) / unit(127.0)).max(least)),
            ComponentType::U16 => self.convert(fill, |b| f32::from(u16::from_le_bytes(b)) / unit(65535.0)),
            ComponentType::I16 => self.convert(fill, |b| (f32::from(i16::from_le_bytes(b)) / unit(32767.0)).max(least)),
            ComponentType::U32 => self.convert(fill, |b| u32::from_le_bytes(b) as f32 / unit(u32::MAX as f32)),
        })
    }

    pub fn integers<const N: usize>(&self, job: &Job) -> Result<Vec<[u32; N]>> {
        job.reserve::<[u32; N]>(self.count)?;
        Ok(match self.component {
            ComponentType::U8 | ComponentType::I8 => self.convert([0; N], |[byte]| byte.into()),
            ComponentType::U16 | ComponentType::I16 => self.convert([0; N], |b| u16::from_le_bytes(b).into()),
            ComponentType::U32 => self.convert([0; N], u32::from_le_bytes),
            ComponentType::F32 => self.convert([0; N], |b| f32::from_le_bytes(b) as u32),
        })
    }

    fn convert<T: Copy, const N: usize, const SIZE: usize>(
        &self,
        fill: [T; N],
        read: impl Fn([u8; SIZE]) -> T,
    ) -> Vec<[T; N]> {
        let convert = |element: &[u8]| {
            let components = element.as_chunks().0;
            std::array::from_fn(|i| components.get(i).map_or(fill[i], |&bytes| read(bytes)))
        };
        self.raw().map(convert).collect()
    }
}

/// Says whether there was anything to replace.
pub fn zero_non_finite(values: &mut [f32]) -> bool {
    // Without an early exit, this scan is vectorised.
    let any = values.iter().fold(false, |any, value| any | !value.is_finite());
    if any {
        values.iter_mut().filter(|value| !value.is_finite()).for_each(|value| *value = 0.0);
    }
    any
}
