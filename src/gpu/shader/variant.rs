//! What tells one shader from another, and the files and `#if` words that follow from it.

use strum::VariantArray;

use super::generated;
use crate::{
    config::{Mode, ShadowFilter},
    draw::{Attributes, Features, Pass, PipelineFlags, PipelineId, Slots, VertexFactory},
    gpu::occlusion::Phase,
    import::{Slot, Topology},
};

/// How many buffers the GPU scene is spread over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pages {
    pub objects: u32,
    pub data: u32,
    /// A page holds 2 to this power words.
    pub shift: u32,
}

impl Default for Pages {
    fn default() -> Self {
        Self { objects: 1, data: 1, shift: 23 }
    }
}

/// What lights and colours a frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Scenery {
    pub mode: Mode,
    /// The number of cascades, and their filter.
    pub shadows: Option<(u32, ShadowFilter)>,
    pub lamps: bool,
    pub fog: bool,
    /// Whether passes map tones themselves, and draw straight to the final picture.
    pub direct: bool,
}

impl Scenery {
    pub fn is_lit(&self) -> bool {
        matches!(self.mode, Mode::Lit | Mode::LightingOnly)
    }
}

/// What a command is drawn for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Purpose {
    Depth,
    Color(Scenery),
    /// The lines of the wireframe mode.
    Edges,
    Pick,
    Outline,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MeshVariant {
    pub pipeline: PipelineId,
    pub purpose: Purpose,
    pub pages: Pages,
}

/// A pass that covers a viewport.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Screen {
    Sky { sun_disc: bool, direct: bool },
    Downsample,
    Tonemap { mode: Mode, outline: bool },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kernel {
    Scatter,
    Pyramid(PyramidSource),
    Occlusion(Phase, Pages),
}

/// What a level of the depth pyramid is made from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PyramidSource {
    Depth,
    Samples,
    Level,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Variant {
    Mesh(MeshVariant),
    Screen(Screen),
    Kernel(Kernel),
}

fn mode_word(mode: Mode) -> String {
    format!("MODE_{}", mode.to_string().to_uppercase().replace('-', "_"))
}

fn words_where<const N: usize>(words: [(&str, bool); N]) -> impl Iterator<Item = String> {
    words.into_iter().filter(|(_, holds)| *holds).map(|(word, _)| word.to_owned())
}

impl MeshVariant {
    /// Whether it has a fragment stage.
    pub fn reads_material(&self) -> bool {
        let PipelineId { flags, features, .. } = self.pipeline;
        let cuts = flags.intersects(PipelineFlags::MASKED | PipelineFlags::BLENDED | PipelineFlags::FADING);
        self.purpose != Purpose::Depth || cuts || features.contains(Features::TRANSMISSION)
    }

    pub fn scenery(&self) -> Option<Scenery> {
        match self.purpose {
            Purpose::Color(scenery) => Some(scenery),
            Purpose::Edges => Some(Scenery { mode: Mode::Wireframe, ..Scenery::default() }),
            Purpose::Depth | Purpose::Pick | Purpose::Outline => None,
        }
    }

    fn files(&self) -> Vec<&'static str> {
        let mut files = vec!["common/view", "common/scene", "common/vertex"];
        files.extend_from_slice(match self.pipeline.factory {
            VertexFactory::Local => &["factory/local"],
            VertexFactory::Instanced => &["factory/instanced"],
            VertexFactory::Skinned => &["factory/skinned"],
            VertexFactory::Particle => &["factory/particle"],
            VertexFactory::Landscape => &["factory/landscape_common", "factory/landscape"],
            VertexFactory::LandscapeMobile => &["factory/landscape_common", "factory/landscape_mobile"],
        });
        files.extend(self.reads_material().then_some("shading/material"));
        files.extend_from_slice(match self.purpose {
            Purpose::Depth => &["pass/depth"],
            Purpose::Pick | Purpose::Outline => &["pass/id"],
            Purpose::Color(_) | Purpose::Edges => &["shading/brdf", "shading/surface", "common/tone", "pass/color"],
        });
        if let Some(scenery) = self.scenery().filter(Scenery::is_lit) {
            files.extend(
                ["shading/shadow", "shading/light"].into_iter().chain(scenery.lamps.then_some("shading/lamps")),
            );
        }
        files
    }

    fn defines(&self) -> Vec<String> {
        let PipelineId { factory, topology, attributes, flags, mut features, slots, .. } = self.pipeline;
        let (material, scenery) = (self.reads_material(), self.scenery());
        if scenery.is_some_and(|scenery| scenery.mode != Mode::Lit) {
            features &= Features::UV_TRANSFORMS;
        }
        let is_terrain = matches!(factory, VertexFactory::Landscape | VertexFactory::LandscapeMobile);
        let has_normals = attributes.contains(Attributes::NORMAL) || is_terrain;
        let mode = scenery.map(|scenery| scenery.mode);
        let (cascades, filter) = scenery.and_then(|scenery| scenery.shadows).unzip();

        let names = attributes.iter_names().map(|(name, _)| name).chain(flags.iter_names().map(|(name, _)| name));
        let mut defines = Vec::from_iter(names.chain(features.iter_names().map(|(name, _)| name)).map(String::from));
        defines.extend(slots.iter().map(|slot| format!("TEXTURE_{}", slot.to_string().to_uppercase())));
        defines.extend(mode.map(mode_word));
        defines.extend((1..cascades.unwrap_or(0)).map(|cascade| format!("CASCADE_{cascade}")));
        defines.extend(words_where([
            ("MATERIAL", material),
            ("TEXTURED", material && slots != Slots::default()),
            ("COLOR_PASS", scenery.is_some()),
            ("SMOOTH", scenery.is_some() && has_normals),
            ("FRAMED", scenery.is_some() && has_normals && attributes.contains(Attributes::TANGENT) && !is_terrain),
            // glTF leaves points and lines without normals unlit.
            ("UNSHADED", topology != Topology::Triangles && !has_normals),
            ("MAPPED", material && (attributes.contains(Attributes::UV_0) || is_terrain && slots != Slots::default())),
            ("TWO_UVS", material && attributes.contains(Attributes::UV_1)),
            ("TINTED", material && (attributes.contains(Attributes::COLOR) || factory == VertexFactory::Particle)),
            ("PAINTED", matches!(mode, Some(Mode::Path | Mode::Bucket | Mode::Rebuilds | Mode::Lod | Mode::Instances))),
            ("EDGES", self.purpose == Purpose::Edges),
            ("PICK", self.purpose == Purpose::Pick),
            ("SHADOWS", cascades.is_some()),
            ("SOFT_SHADOWS", filter == Some(ShadowFilter::Soft)),
            ("LAMPS", scenery.is_some_and(|scenery| scenery.lamps)),
            ("DIRECT", scenery.is_some_and(|scenery| scenery.direct)),
            ("FOG", scenery.is_some_and(|scenery| scenery.fog)),
        ]));
        defines
    }
}

impl Variant {
    pub(super) fn files(&self) -> Vec<&'static str> {
        match self {
            Self::Mesh(mesh) => mesh.files(),
            Self::Screen(Screen::Sky { .. }) => vec!["common/view", "common/fullscreen", "common/tone", "pass/sky"],
            Self::Screen(Screen::Downsample) => vec!["common/fullscreen", "pass/downsample"],
            Self::Screen(Screen::Tonemap { .. }) => vec!["common/fullscreen", "common/tone", "pass/tonemap"],
            Self::Kernel(Kernel::Scatter) => vec!["pass/scatter"],
            Self::Kernel(Kernel::Pyramid(_)) => vec!["pass/pyramid"],
            Self::Kernel(Kernel::Occlusion(..)) => vec!["common/view", "common/scene", "pass/occlusion"],
        }
    }

    pub(super) fn defines(&self) -> Vec<String> {
        match *self {
            Self::Mesh(mesh) => mesh.defines(),
            Self::Screen(Screen::Sky { sun_disc, direct }) => {
                words_where([("SUN_DISC", sun_disc), ("DIRECT", direct)]).collect()
            }
            Self::Screen(Screen::Tonemap { mode, outline }) => {
                let is_lit = Scenery { mode, ..Scenery::default() }.is_lit();
                words_where([("TONE_MAPPED", is_lit), ("OUTLINE", outline)]).chain([mode_word(mode)]).collect()
            }
            Self::Kernel(Kernel::Pyramid(source)) => vec![format!("FROM_{source:?}").to_uppercase()],
            Self::Kernel(Kernel::Occlusion(phase, _)) => words_where([("LATE", phase == Phase::Late)]).collect(),
            Self::Screen(Screen::Downsample) | Self::Kernel(Kernel::Scatter) => Vec::new(),
        }
    }

    pub(super) fn generated(&self) -> String {
        match self {
            Self::Mesh(mesh) if mesh.reads_material() => {
                generated::scene(mesh.pages) + &generated::material(mesh.pipeline.slots)
            }
            Self::Mesh(mesh) => generated::scene(mesh.pages),
            Self::Kernel(Kernel::Occlusion(_, pages)) => generated::scene(*pages),
            Self::Screen(_) | Self::Kernel(_) => String::new(),
        }
    }

    /// Enough variants to take in every line of every file: each factory, purpose and mode, with all on and all off.
    pub fn covering_set() -> Vec<Self> {
        let scenery = |mode, all: bool| Scenery {
            mode,
            shadows: Some((4, if all { ShadowFilter::Soft } else { ShadowFilter::Hardware })),
            lamps: all,
            fog: all,
            direct: all,
        };
        let mut variants = vec![Self::Screen(Screen::Downsample), Self::Kernel(Kernel::Scatter)];
        let sources = [PyramidSource::Depth, PyramidSource::Samples, PyramidSource::Level];
        variants.extend(sources.map(|source| Self::Kernel(Kernel::Pyramid(source))));
        variants
            .extend([Phase::Early, Phase::Late].map(|phase| Self::Kernel(Kernel::Occlusion(phase, Pages::default()))));
        for all in [false, true] {
            let pipeline = |factory: VertexFactory| PipelineId {
                pass: Pass::Base,
                factory,
                topology: Topology::Triangles,
                attributes: if all { Attributes::all() } else { factory.position_attributes() & Attributes::TANGENT },
                flags: if all { PipelineFlags::all() } else { PipelineFlags::empty() },
                features: if all {
                    Features::all() - Features::UNLIT - Features::SPECULAR_GLOSSINESS
                } else {
                    Features::empty()
                },
                slots: Slot::VARIANTS.iter().copied().filter(|_| all).collect(),
            };
            let pages = if all { Pages { objects: 2, data: 3, ..Pages::default() } } else { Pages::default() };
            let mut add = |pipeline, purpose| variants.push(Self::Mesh(MeshVariant { pipeline, purpose, pages }));
            let (local, lit) = (pipeline(VertexFactory::Local), Purpose::Color(scenery(Mode::Lit, all)));
            VertexFactory::VARIANTS.iter().for_each(|factory| add(pipeline(*factory), lit));
            Mode::VARIANTS.iter().for_each(|mode| add(local, Purpose::Color(scenery(*mode, all))));
            for purpose in
                [Purpose::Depth, Purpose::Edges, Purpose::Pick, Purpose::Outline, Purpose::Color(Scenery::default())]
            {
                add(local, purpose);
            }
            [Features::UNLIT, Features::SPECULAR_GLOSSINESS]
                .into_iter()
                .for_each(|features| add(PipelineId { features, ..local }, lit));
            add(PipelineId { attributes: Attributes::UV_0, topology: Topology::Lines, ..local }, lit);
            variants.push(Self::Screen(Screen::Sky { sun_disc: all, direct: all }));
            variants.extend(
                [Mode::Lit, Mode::Normal, Mode::Overdraw]
                    .map(|mode| Self::Screen(Screen::Tonemap { mode, outline: all })),
            );
        }
        variants
    }
}
