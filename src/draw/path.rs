//! Which path a batch takes in a pass, and why.

use super::{MeshBatch, Pass, VertexFactory};
use crate::config::{Overrides, Path, Switches};

bitflags::bitflags! {
    /// The caching conditions that fail. None means cached.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Reasons: u8 {
        const CACHE_OFF = 1;
        const PASS = 1 << 1;
        const VERTEX_FACTORY = 1 << 2;
        const ELEMENTS = 1 << 3;
        const VOLUMETRIC_SHADOW = 1 << 4;
        const LOD_FADE = 1 << 5;
        const OVERRIDE = 1 << 6;
        /// Stands alone: the conditions are those of static batches.
        const DYNAMIC_RELEVANCE = 1 << 7;
    }
}

/// One caching condition in words.
#[derive(Debug)]
pub struct Reason {
    pub flag: Reasons,
    pub code: &'static str,
    /// What must hold for a command to be cached.
    pub condition: &'static str,
}

pub const REASONS: [Reason; 8] = [
    Reason { flag: Reasons::CACHE_OFF, code: "cache-off", condition: "The cache switch is on" },
    Reason { flag: Reasons::PASS, code: "pass", condition: "The pass can be cached" },
    Reason {
        flag: Reasons::VERTEX_FACTORY,
        code: "vertex-factory",
        condition: "Its bindings need nothing from a view or a frame",
    },
    Reason { flag: Reasons::ELEMENTS, code: "elements", condition: "The batch has exactly one element" },
    Reason { flag: Reasons::VOLUMETRIC_SHADOW, code: "volumetric-shadow", condition: "It casts no volumetric shadow" },
    Reason { flag: Reasons::LOD_FADE, code: "lod-fade", condition: "No LOD cross-fade is in progress" },
    Reason { flag: Reasons::OVERRIDE, code: "override", condition: "No override forbids caching" },
    Reason { flag: Reasons::DYNAMIC_RELEVANCE, code: "dynamic-relevance", condition: "Its batch is static" },
];

impl Reasons {
    /// What fails for a batch in every pass, whatever the view.
    #[inline]
    pub fn of(batch: &MeshBatch, overrides: &Overrides, switches: &Switches) -> Self {
        if switches.force_dynamic || overrides.path == Path::Dynamic || batch.factory == VertexFactory::Particle {
            return Self::DYNAMIC_RELEVANCE;
        }
        let mut reasons = Self::empty();
        reasons.set(Self::CACHE_OFF, !switches.cache);
        reasons.set(Self::VERTEX_FACTORY, !batch.factory.can_be_cached());
        reasons.set(Self::ELEMENTS, batch.elements != 1);
        reasons.set(Self::VOLUMETRIC_SHADOW, overrides.volumetric_shadow && overrides.cast_shadow);
        reasons.set(Self::OVERRIDE, overrides.path == Path::PerView);
        reasons
    }

    /// Adds a condition that fails for a static batch.
    #[inline]
    pub fn and(self, reason: Self, fails: bool) -> Self {
        if fails && self != Self::DYNAMIC_RELEVANCE { self | reason } else { self }
    }

    #[inline]
    pub fn in_pass(self, pass: Pass) -> Self {
        self.and(Self::PASS, !pass.can_be_cached())
    }

    #[inline]
    pub fn path(self) -> Path {
        match self {
            Self::DYNAMIC_RELEVANCE => Path::Dynamic,
            reasons if reasons.is_empty() => Path::Cached,
            _ => Path::PerView,
        }
    }

    pub fn codes(self) -> impl Iterator<Item = &'static str> {
        REASONS.iter().filter(move |reason| self.contains(reason.flag)).map(|reason| reason.code)
    }

    /// Each reason in an artist's words, for a batch of the given factory.
    pub fn explained(self, factory: VertexFactory, switches: &Switches) -> impl Iterator<Item = &'static str> + use<> {
        let forced = switches.force_dynamic;
        self.iter().map(move |reason| match (reason, factory) {
            (Self::CACHE_OFF, _) => "the cache is switched off",
            (Self::PASS, _) => "translucent: each view sorts it by distance",
            (Self::VERTEX_FACTORY, VertexFactory::LandscapeMobile) => {
                "mobile landscape: each draw binds the camera's position"
            }
            (Self::VERTEX_FACTORY, _) => "skinned or morphing: it binds this frame's pose",
            (Self::ELEMENTS, _) => "drawn in several pieces",
            (Self::VOLUMETRIC_SHADOW, _) => "its volumetric shadow lasts one frame",
            (Self::LOD_FADE, _) => "fading between two LODs",
            (Self::OVERRIDE, _) => "its path is overridden to per-view",
            (_, VertexFactory::Particle) => "particles are gathered anew each frame",
            _ if forced => "force-dynamic is on",
            _ => "its path is overridden to dynamic",
        })
    }
}

/// As a list of codes.
impl serde::Serialize for Reasons {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.codes())
    }
}
