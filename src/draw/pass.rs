//! The mesh passes.

use std::ops::{Index, IndexMut};

/// In the order in which a frame runs them.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, strum::Display, strum::IntoStaticStr,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Pass {
    Shadow,
    Depth,
    Base,
    Translucent,
}

impl Pass {
    pub const ALL: [Self; 4] = [Self::Shadow, Self::Depth, Self::Base, Self::Translucent];
    pub const CACHEABLE: [Self; 3] = [Self::Shadow, Self::Depth, Self::Base];

    /// Translucent commands are ordered by their distance from a camera, so no view can share them.
    pub fn can_be_cached(self) -> bool {
        self != Self::Translucent
    }

    pub fn gives_color(self) -> bool {
        matches!(self, Self::Base | Self::Translucent)
    }
}

/// A set of passes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Passes(u8);

impl Passes {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(0b1111);

    #[inline]
    pub fn contains(self, pass: Pass) -> bool {
        self.0 & (1 << pass as u8) != 0
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn iter(self) -> impl Iterator<Item = Pass> {
        Pass::ALL.into_iter().filter(move |pass| self.contains(*pass))
    }

    /// The pass that gives a mesh its colour, and its headline path.
    pub fn color_pass(self) -> Pass {
        if self.contains(Pass::Translucent) { Pass::Translucent } else { Pass::Base }
    }
}

impl FromIterator<Pass> for Passes {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Pass>>(passes: I) -> Self {
        Self(passes.into_iter().fold(0, |bits, pass| bits | 1 << pass as u8))
    }
}

/// A value for each pass. It serialises as a map from the pass's name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PerPass<T>(pub [T; 4]);

impl<T> PerPass<T> {
    pub fn from_fn(value: impl FnMut(Pass) -> T) -> Self {
        Self(Pass::ALL.map(value))
    }

    pub fn iter(&self) -> impl Iterator<Item = (Pass, &T)> {
        Pass::ALL.into_iter().zip(&self.0)
    }
}

impl<T> Index<Pass> for PerPass<T> {
    type Output = T;

    #[inline]
    fn index(&self, pass: Pass) -> &T {
        &self.0[pass as usize]
    }
}

impl<T> IndexMut<Pass> for PerPass<T> {
    #[inline]
    fn index_mut(&mut self, pass: Pass) -> &mut T {
        &mut self.0[pass as usize]
    }
}

impl<T: serde::Serialize> serde::Serialize for PerPass<T> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}
