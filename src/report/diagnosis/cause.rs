//! Why each draw of a list is a draw of its own.

use rustc_hash::FxHashSet;

use crate::{
    base::IdVec,
    draw::{BindingId, BucketId, GeometryId, Reasons, VertexFactory},
    scene::Tables,
    visibility::{Draw, DrawList, Source},
};

/// Every draw has exactly one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, strum::VariantArray)]
#[serde(rename_all = "kebab-case")]
pub enum DrawCause {
    Unique,
    Merged,
    Alone,
    Material,
    Winding,
    GpuInstanced,
    Landscape,
    Translucent,
    Skinned,
    Particles,
    MobileLandscape,
    VolumetricShadow,
    LodFade,
    Override,
    Switch,
}

impl DrawCause {
    /// A row's name, and what follows "because".
    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Unique => ("unique geometry", "their meshes share geometry with no other"),
            Self::Merged => ("copies, merged", "each kind of mesh needs one, however many copies it has"),
            Self::Alone => ("the only copy in sight", "only one copy of each mesh is in sight"),
            Self::Material => ("same geometry, another material", "copies of one mesh have different materials"),
            Self::Winding => ("same mesh, mirrored or two-sided", "copies of one mesh are mirrored or two-sided"),
            Self::GpuInstanced => ("GPU instancing", "each GPU-instanced node is a draw of its own"),
            Self::Landscape => ("landscape sections", "each landscape section is a draw of its own"),
            Self::Translucent => ("translucent", "translucent meshes are sorted by each view and never merge"),
            Self::Skinned => ("skinned or morphing", "skinned and morphing meshes bind each frame's pose"),
            Self::Particles => ("particles", "particles are gathered anew each frame"),
            Self::MobileLandscape => ("mobile landscape", "mobile landscape binds the camera's position"),
            Self::VolumetricShadow => ("volumetric shadows", "a volumetric shadow lasts one frame"),
            Self::LodFade => ("fading between LODs", "meshes are fading between LODs"),
            Self::Override => ("path overrides", "their path is overridden"),
            Self::Switch => ("switched off", "a switch turns caching or merging off"),
        }
    }

    pub fn label(self) -> &'static str {
        self.words().0
    }

    pub fn because(self) -> &'static str {
        self.words().1
    }

    /// What would still hold with every switch at its default comes first.
    fn of_rebuilt(reasons: Reasons, factory: VertexFactory, tables: &Tables) -> Self {
        match factory {
            VertexFactory::Particle => Self::Particles,
            VertexFactory::Skinned => Self::Skinned,
            VertexFactory::LandscapeMobile => Self::MobileLandscape,
            _ if reasons.contains(Reasons::PASS) => Self::Translucent,
            _ if reasons.contains(Reasons::VOLUMETRIC_SHADOW) => Self::VolumetricShadow,
            _ if reasons.contains(Reasons::LOD_FADE) => Self::LodFade,
            _ if reasons == Reasons::CACHE_OFF || tables.switches.force_dynamic => Self::Switch,
            _ => Self::Override,
        }
    }
}

/// Remembers what a list has drawn so far: a geometry's first draw is its own cost, and later ones are a split's.
#[derive(Debug, Default)]
pub(super) struct Judge {
    /// Counts lists, so that the marks need no clearing.
    list: u32,
    buckets: IdVec<BucketId, u32>,
    /// With the binding of the first draw.
    geometries: IdVec<GeometryId, (u32, Option<BindingId>)>,
    later_bindings: FxHashSet<(GeometryId, Option<BindingId>)>,
}

impl Judge {
    pub fn start_list(&mut self) {
        self.list += 1;
        self.later_bindings.clear();
    }

    pub fn cause(&mut self, tables: &Tables, list: &DrawList, draw: &Draw) -> DrawCause {
        let id = match draw.source {
            Source::Cached(id) => id,
            Source::Rebuilt(index) => {
                let rebuilt = &list.rebuilt[index as usize];
                return DrawCause::of_rebuilt(rebuilt.reasons, rebuilt.command.pipeline.factory, tables);
            }
        };
        let bucket = &tables.buckets[id];
        match bucket.command.pipeline.factory {
            VertexFactory::Instanced => return DrawCause::GpuInstanced,
            VertexFactory::Landscape => return DrawCause::Landscape,
            _ if std::mem::replace(self.buckets.entry(id), self.list) == self.list => return DrawCause::Switch,
            _ => {}
        }
        let (binding, seen) =
            (bucket.command.material.map(|material| material.id), self.geometries.entry(bucket.geometry));
        if seen.0 == self.list {
            let is_new_material = seen.1 != binding && self.later_bindings.insert((bucket.geometry, binding));
            return if is_new_material { DrawCause::Material } else { DrawCause::Winding };
        }
        *seen = (self.list, binding);
        match (draw.instances, bucket.members) {
            (1, 1) => DrawCause::Unique,
            (1, _) => DrawCause::Alone,
            _ => DrawCause::Merged,
        }
    }
}
