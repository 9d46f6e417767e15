//! The 64-bit keys by which visible commands are sorted.
//!
//! ```text
//!               63       62         45 44         27 26         7 6          0
//! opaque       | masked |  pipeline   | texture set |   binding  | vertex page |
//!
//!               63                          32 31                            0
//! translucent  |      depth, far first        |           object              |
//! ```
//!
//! The pipeline field is a hash, and ids wrap. A collision costs state changes, never a wrong picture.

use super::{DrawCommand, Pass, PipelineFlags};
use crate::world::ObjectId;

#[derive(Clone, Copy)]
struct Field {
    name: &'static str,
    shift: u32,
    bits: u32,
}

impl Field {
    const fn above(below: Self, name: &'static str, bits: u32) -> Self {
        Self { name, shift: below.shift + below.bits, bits }
    }

    #[inline]
    fn pack(self, value: u32) -> u64 {
        (u64::from(value) & ((1 << self.bits) - 1)) << self.shift
    }

    fn unpack(self, key: u64) -> u64 {
        (key >> self.shift) & ((1 << self.bits) - 1)
    }
}

const VERTEX_PAGE: Field = Field { name: "vertex page", shift: 0, bits: 7 };
const BINDING: Field = Field::above(VERTEX_PAGE, "binding", 20);
const TEXTURES: Field = Field::above(BINDING, "texture set", 18);
const PIPELINE: Field = Field::above(TEXTURES, "pipeline", 18);
const LATE: Field = Field::above(PIPELINE, "masked order", 1);
const _: () = assert!(LATE.shift + LATE.bits == 64);

const OBJECT: Field = Field { name: "object", shift: 0, bits: 32 };
const DEPTH: Field = Field::above(OBJECT, "depth", 32);

/// In `base`, masked draws go first after a prepass, which has already cut them out, and last without one, so that
/// solid surfaces fill the depth buffer first. In the passes that make depth they always go last.
#[inline]
pub fn opaque(command: &DrawCommand, has_prepass: bool) -> u64 {
    let is_masked = command.pipeline.flags.contains(PipelineFlags::MASKED);
    let masked_first = has_prepass && command.pipeline.pass == Pass::Base;
    let pipeline = command.pipeline.bits().wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - PIPELINE.bits);
    let material =
        command.material.map_or(0, |material| TEXTURES.pack(material.textures.0) | BINDING.pack(material.id.0));
    LATE.pack((is_masked != masked_first).into())
        | PIPELINE.pack(pipeline as u32)
        | material
        | VERTEX_PAGE.pack(command.geometry.vertex_page.0)
}

#[inline]
pub fn translucent(depth: f32, object: ObjectId) -> u64 {
    DEPTH.pack(far_first(depth.to_bits())) | OBJECT.pack(object.0)
}

/// Maps a float's bits to a number that falls as the float rises. It is its own inverse.
#[inline]
pub fn far_first(bits: u32) -> u32 {
    if bits >> 31 == 0 { bits ^ (u32::MAX >> 1) } else { bits }
}

/// A key's fields by name, most significant first.
pub fn decode(key: u64, pass: Pass) -> Vec<(&'static str, String)> {
    let number = |field: Field| (field.name, field.unpack(key).to_string());
    if pass == Pass::Translucent {
        let depth = f32::from_bits(far_first(DEPTH.unpack(key) as u32));
        return vec![(DEPTH.name, format!("{depth:.2} m")), number(OBJECT)];
    }
    let order = (LATE.name, if LATE.unpack(key) == 0 { "first" } else { "last" }.into());
    vec![
        order,
        (PIPELINE.name, format!("{:05x}", PIPELINE.unpack(key))),
        number(TEXTURES),
        number(BINDING),
        number(VERTEX_PAGE),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn translucent_keys_go_back_to_front() {
        let keys = [1e6, 2.0, 0.5, 0.0, -0.5, -3.0].map(|depth| translucent(depth, ObjectId(7)));
        assert!(keys.is_sorted_by(|a, b| a < b));
        assert_eq!(decode(keys[5], Pass::Translucent), [("depth", "-3.00 m".into()), ("object", "7".into())]);
    }
}
