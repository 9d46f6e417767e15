//! Checks an accessor against its data, and applies its sparse part.

use std::{borrow::Cow, sync::atomic::Ordering::Relaxed};

use super::{Elements, Source};
use crate::import::{
    error::{Cause, Result},
    file::json::{self, Checked, ComponentType, Sparse},
    warnings::Part,
};

/// A count is only a claim. In one file, this many elements are believed without any data of that length.
const MOST_UNBACKED_ELEMENTS: usize = 1 << 20;

impl Source<'_> {
    /// The JSON of the accessor that `user` names.
    pub fn accessor(&self, user: Part, index: u32) -> Result<&json::Accessor> {
        self.document.accessors.get(index as usize).ok_or_else(|| Cause::dangling(user, "accessor", index))
    }

    /// Zero for no accessor, or one that does not exist.
    pub fn declared_count(&self, accessor: Option<u32>) -> usize {
        accessor.and_then(|index| self.document.accessors.get(index as usize)).map_or(0, |json| json.count)
    }

    /// The elements of the accessor that `user` names.
    ///
    /// `backed_count` is a length that other data bears out, such as the number of vertices, for a morph target.
    pub fn elements(&self, user: Part, index: u32, backed_count: usize) -> Result<Elements<'_>> {
        let accessor = self.accessor(user, index)?;
        let part = Part::new("accessor", index as usize);
        let (Checked::Valid(component), Checked::Valid(shape)) = (&accessor.component_type, accessor.shape) else {
            return Err(Cause::malformed(part, "its type or component type is not one of glTF's"));
        };
        let (component, width, count) = (component.0, shape.multiplicity(), accessor.count);
        let size = component.size() * width;
        let (bytes, stride) = match accessor.buffer_view {
            Some(view) => {
                let stride = self.document.views.get(view as usize).and_then(|view| view.byte_stride);
                let stride = stride.filter(|&stride| stride > 0).unwrap_or(size);
                if stride < size {
                    return Err(Cause::malformed(
                        part,
                        format_args!("its {size}-byte elements lie {stride} bytes apart"),
                    ));
                }
                (self.span(part, view as usize, accessor.byte_offset, count, stride, size)?, stride)
            }
            None => {
                let unbacked = count.saturating_sub(backed_count).min(MOST_UNBACKED_ELEMENTS + 1);
                if unbacked > 0
                    && self.unbacked_elements.fetch_add(unbacked, Relaxed) + unbacked > MOST_UNBACKED_ELEMENTS
                {
                    return Err(Cause::malformed(part, format_args!("it declares {count} elements and has no data")));
                }
                (&[0; 64][..], 0)
            }
        };
        let mut elements =
            Elements { bytes: Cow::Borrowed(bytes), stride, component, normalized: accessor.normalized, width, count };
        if let Some(sparse) = &accessor.sparse {
            self.substitute(part, sparse, &mut elements)?;
        }
        Ok(elements)
    }

    fn span(&self, part: Part, view: usize, offset: usize, count: usize, stride: usize, size: usize) -> Result<&[u8]> {
        let bytes = self.view(part, view)?;
        let length = count.checked_sub(1).map_or(0, |steps| steps.saturating_mul(stride).saturating_add(size));
        let end = offset.saturating_add(length);
        bytes.get(offset..end).ok_or_else(|| {
            let fault = format!("it overruns buffer view {view}, needing {end} bytes of {}", bytes.len());
            Cause::malformed(part, fault)
        })
    }

    fn substitute(&self, part: Part, sparse: &Sparse, elements: &mut Elements) -> Result<()> {
        let component = match &sparse.indices.component_type {
            Checked::Valid(component) if component.0 != ComponentType::F32 => component.0,
            _ => return Err(Cause::malformed(part, "its sparse indices are not integers")),
        };
        let (count, size, index_size) = (sparse.count.0 as usize, elements.size(), component.size());
        let (indices, values) = (&sparse.indices, &sparse.values);
        let indices = self.span(
            part,
            indices.buffer_view.value(),
            indices.byte_offset.0 as usize,
            count,
            index_size,
            index_size,
        )?;
        let values = self.span(part, values.buffer_view.value(), values.byte_offset.0 as usize, count, size, size)?;
        let indices =
            Elements { bytes: indices.into(), stride: index_size, component, normalized: false, width: 1, count };

        self.job.check_fits(elements.count.saturating_mul(size))?;
        let mut bytes = Vec::with_capacity(elements.count * size);
        elements.raw().for_each(|element| bytes.extend_from_slice(element));
        for ([index], value) in indices.integers(self.job)?.into_iter().zip(values.chunks_exact(size)) {
            let outside =
                || Cause::malformed(part, format_args!("sparse index {index} exceeds its {} elements", elements.count));
            bytes
                .get_mut(index as usize * size..(index as usize + 1) * size)
                .ok_or_else(outside)?
                .copy_from_slice(value);
        }
        (elements.bytes, elements.stride) = (bytes.into(), size);
        Ok(())
    }
}
