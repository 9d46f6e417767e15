//! Decompresses a buffer view of `EXT_meshopt_compression` or `KHR_meshopt_compression`.

use bytemuck::cast_slice_mut;
use meshopt::ffi;

use crate::import::{
    error::{Cause, Result},
    file::json::{Meshopt, MeshoptFilter as Filter, MeshoptMode as Mode},
    job::Job,
    warnings::Part,
};

/// The densest encoding spends one byte on four bytes each of 256 vertices.
const MOST_EXPANSION: usize = 1024;

/// Gives at least `count × byte_stride` bytes, as words because the filters need that alignment.
pub fn decode(part: Part, view: &Meshopt, packed: &[u8], job: &Job) -> Result<Vec<u32>> {
    let Meshopt { count, byte_stride: stride, mode, filter, .. } = *view;
    // The library aborts the process on anything else.
    let is_allowed = match (mode, filter) {
        (Mode::Attributes, Filter::None | Filter::Exponential) => (4..=256).contains(&stride) && stride % 4 == 0,
        (Mode::Attributes, Filter::Octahedral | Filter::Color) => matches!(stride, 4 | 8),
        (Mode::Attributes, Filter::Quaternion) => stride == 8,
        (Mode::Triangles, Filter::None) => matches!(stride, 2 | 4) && count % 3 == 0,
        (Mode::Indices, Filter::None) => matches!(stride, 2 | 4),
        _ => false,
    };
    if !is_allowed {
        return Err(Cause::malformed(part, "its meshopt stride, count, mode and filter do not go together"));
    }
    let damaged = || Cause::malformed(part, "its meshopt data is damaged");
    let length =
        count.checked_mul(stride).filter(|length| length / MOST_EXPANSION <= packed.len()).ok_or_else(damaged)?;
    job.reserve::<u8>(length)?;
    let mut words = vec![0_u32; length.div_ceil(4)];
    let decode = match mode {
        Mode::Attributes => ffi::meshopt_decodeVertexBuffer,
        Mode::Triangles => ffi::meshopt_decodeIndexBuffer,
        Mode::Indices => ffi::meshopt_decodeIndexSequence,
    };
    // SAFETY: `words` has room for `count × stride` bytes, the stride and count are as the library requires, and it
    // reads no further than `packed.len()`. Its safe wrappers need the stride at compile time.
    if unsafe { decode(words.as_mut_ptr().cast(), count, stride, packed.as_ptr(), packed.len()) } != 0 {
        return Err(damaged());
    }
    match (filter, stride) {
        (Filter::None, _) => {}
        (Filter::Octahedral, 4) => meshopt::decode_filter_oct::<i8>(cast_slice_mut(&mut words)),
        (Filter::Octahedral, _) => meshopt::decode_filter_oct::<i16>(cast_slice_mut(&mut words)),
        (Filter::Color, 4) => meshopt::decode_filter_color::<u8>(cast_slice_mut(&mut words)),
        (Filter::Color, _) => meshopt::decode_filter_color::<u16>(cast_slice_mut(&mut words)),
        (Filter::Quaternion, _) => meshopt::decode_filter_quat(cast_slice_mut(&mut words)),
        (Filter::Exponential, _) => meshopt::decode_filter_exp::<1>(cast_slice_mut(&mut words)),
    }
    Ok(words)
}
