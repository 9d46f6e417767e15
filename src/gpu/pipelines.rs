//! Resolves logical pipeline ids into the device's pipelines. Only those in use are compiled, each once.

use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{
    Device,
    layouts::Layouts,
    render_state::{self, RenderState},
    shader::{Kernel, MeshVariant, Pages, Purpose, Screen, Shaders, Variant},
    store::STREAM_STRIDES,
};
use crate::{
    config::{Mode, Msaa},
    draw::{PipelineFlags, PipelineId},
    import::Topology,
};

/// All that a render pipeline is made from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum PipelineKey {
    Mesh { variant: MeshVariant, cull: Option<wgpu::Face>, msaa: Msaa },
    Screen(Screen, Msaa),
}

/// What of the device decides how a logical pipeline is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Resolver {
    pages: Pages,
    most_textures: usize,
    has_lines: bool,
}

impl Resolver {
    /// The pipelines that draw a command, one after the other.
    pub fn resolve(&self, mut pipeline: PipelineId, purpose: Purpose, msaa: Msaa) -> SmallVec<[PipelineKey; 2]> {
        pipeline.slots = pipeline.slots.iter().take(self.most_textures).collect();
        let key = |purpose, cull| PipelineKey::Mesh {
            variant: MeshVariant { pipeline, purpose, pages: self.pages },
            cull,
            msaa,
        };
        let is_solid = pipeline.topology == Topology::Triangles;
        let cull = (is_solid && !pipeline.flags.contains(PipelineFlags::DOUBLE_SIDED)).then_some(wgpu::Face::Back);
        let has_far_side = is_solid
            && cull.is_none()
            && pipeline.flags.contains(PipelineFlags::BLENDED)
            && !pipeline.flags.contains(PipelineFlags::SPRITES);
        match purpose {
            Purpose::Color(scenery) if scenery.mode == Mode::Wireframe && is_solid && self.has_lines => {
                [key(purpose, cull), key(Purpose::Edges, cull)].into()
            }
            // The far side of a blended shell goes first, so that the near side blends over it.
            Purpose::Color(_) if has_far_side => {
                [wgpu::Face::Front, wgpu::Face::Back].map(|cull| key(purpose, Some(cull))).into()
            }
            _ => smallvec::smallvec![key(purpose, cull)],
        }
    }
}

/// What compiling needs, so that any thread can do it.
#[derive(Debug)]
struct Compiler {
    gpu: Arc<Device>,
    shaders: Arc<Shaders>,
    layouts: Layouts,
}

/// Idle pipelines stay while there are at most this many in all, so that going back to a look compiles nothing.
const MOST_KEPT: usize = 256;

#[derive(Debug, Default)]
struct Entry {
    pipeline: Arc<OnceLock<wgpu::RenderPipeline>>,
    /// The count of surveys when it was last asked for.
    asked_at: u64,
}

#[derive(Debug)]
pub(super) struct Pipelines {
    compiler: Arc<Compiler>,
    render: FxHashMap<PipelineKey, Entry>,
    /// How often [`Self::prepare_in_background`] has been told all that the scene needs.
    surveys: u64,
    kernels: FxHashMap<Kernel, wgpu::ComputePipeline>,
    background: Vec<std::thread::JoinHandle<()>>,
}

impl Pipelines {
    pub fn new(gpu: Arc<Device>, shaders: Arc<Shaders>, pages: Pages) -> Self {
        let layouts = Layouts::new(&gpu, pages);
        Self {
            compiler: Arc::new(Compiler { gpu, shaders, layouts }),
            render: FxHashMap::default(),
            surveys: 0,
            kernels: FxHashMap::default(),
            background: Vec::new(),
        }
    }

    pub fn layouts(&self) -> &Layouts {
        &self.compiler.layouts
    }

    pub fn shaders(&self) -> &Arc<Shaders> {
        &self.compiler.shaders
    }

    pub fn resolver(&self) -> Resolver {
        let has_lines = self.compiler.gpu.features.contains(wgpu::Features::POLYGON_MODE_LINE);
        Resolver { pages: self.layouts().pages, most_textures: self.layouts().most_textures(), has_lines }
    }

    pub fn resolve(&self, pipeline: PipelineId, purpose: Purpose, msaa: Msaa) -> SmallVec<[PipelineKey; 2]> {
        self.resolver().resolve(pipeline, purpose, msaa)
    }

    /// Compiles, in parallel, those of `keys` that are not ready.
    pub fn prepare(&mut self, keys: impl Iterator<Item = PipelineKey>) {
        let cells = keys.filter_map(|key| {
            let entry = self.render.entry(key).or_default();
            entry.asked_at = self.surveys;
            entry.pipeline.get().is_none().then(|| (key, entry.pipeline.clone()))
        });
        let missing: FxHashMap<_, _> = cells.collect();
        if !missing.is_empty() {
            missing.into_par_iter().for_each(|(key, cell)| _ = cell.get_or_init(|| self.compiler.render_pipeline(key)));
        }
    }

    /// Takes all that the scene needs, and compiles it on another thread, so that a later frame finds it ready.
    pub fn prepare_in_background(&mut self, keys: impl Iterator<Item = PipelineKey>) {
        let mut missing = Vec::new();
        self.surveys += 1;
        for key in keys {
            let new =
                || Entry { pipeline: missing.push_mut((key, Arc::<OnceLock<_>>::default())).1.clone(), asked_at: 0 };
            self.render.entry(key).or_insert_with(new).asked_at = self.surveys;
        }
        self.forget_idle();
        let compiler = self.compiler.clone();
        // A cell that only this thread still holds has been forgotten, or its renderer is gone.
        let compile = move || {
            missing
                .into_iter()
                .filter(|(_, cell)| Arc::strong_count(cell) > 1)
                .for_each(|(key, cell)| _ = cell.get_or_init(|| compiler.render_pipeline(key)))
        };
        self.background.retain(|thread| !thread.is_finished());
        self.background.extend(std::thread::Builder::new().name("pipelines".into()).spawn(compile));
    }

    /// Every mode, switch and edit brings its own pipelines, and a driver may hold a megabyte for each.
    fn forget_idle(&mut self) {
        let idle = self.render.iter().filter(|(_, entry)| entry.asked_at + 1 < self.surveys);
        let mut idle = Vec::from_iter(idle.map(|(key, entry)| (entry.asked_at, *key)));
        idle.sort_unstable_by_key(|(asked_at, _)| *asked_at);
        let excess = self.render.len().saturating_sub(MOST_KEPT);
        idle.iter().take(excess).for_each(|(_, key)| _ = self.render.remove(key));
    }

    /// One that [`Self::prepare`] was given.
    pub fn get(&self, key: &PipelineKey) -> &wgpu::RenderPipeline {
        self.render[key].pipeline.wait()
    }

    pub fn prepare_kernels(&mut self, kernels: impl IntoIterator<Item = Kernel>) {
        for kernel in kernels {
            self.kernels.entry(kernel).or_insert_with(|| self.compiler.compute_pipeline(kernel));
        }
    }

    /// One that [`Self::prepare_kernels`] was given.
    pub fn kernel(&self, kernel: Kernel) -> &wgpu::ComputePipeline {
        &self.kernels[&kernel]
    }
}

/// A driver must not be unloaded while it compiles.
impl Drop for Pipelines {
    fn drop(&mut self) {
        self.render.clear();
        self.background.drain(..).for_each(|thread| _ = thread.join());
    }
}

const ATTRIBUTES: [&[wgpu::VertexAttribute]; 8] = [
    &wgpu::vertex_attr_array![0 => Float32x3],
    &wgpu::vertex_attr_array![1 => Float32x3],
    &wgpu::vertex_attr_array![2 => Float32x4],
    &wgpu::vertex_attr_array![3 => Float32x2],
    &wgpu::vertex_attr_array![4 => Float32x2],
    &wgpu::vertex_attr_array![5 => Float32x4],
    &wgpu::vertex_attr_array![6 => Uint16x4, 7 => Float32x4],
    &wgpu::vertex_attr_array![8 => Uint16x4, 9 => Float32x4],
];

impl Compiler {
    fn module(&self, variant: Variant) -> wgpu::ShaderModule {
        let source = wgpu::ShaderSource::Wgsl(self.shaders.source(&variant).into());
        self.gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
    }

    fn layout(&self, bind_group_layouts: &[Option<&wgpu::BindGroupLayout>]) -> wgpu::PipelineLayout {
        self.gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts,
            immediate_size: 0,
        })
    }

    fn render_pipeline(&self, key: PipelineKey) -> wgpu::RenderPipeline {
        let layouts = &self.layouts;
        let mut buffers = Vec::new();
        let (label, variant, groups, has_fragment) = match key {
            PipelineKey::Mesh { variant, .. } => {
                let pipeline = variant.pipeline;
                let last_slot = (0..ATTRIBUTES.len()).rfind(|slot| pipeline.attributes.has_stream(*slot)).unwrap_or(0);
                buffers.extend((0..=last_slot).map(|slot| {
                    let layout = wgpu::VertexBufferLayout {
                        array_stride: STREAM_STRIDES[slot],
                        step_mode: wgpu::VertexStepMode::Vertex,
                        attributes: ATTRIBUTES[slot],
                    };
                    pipeline.attributes.has_stream(slot).then_some(layout)
                }));
                let textures = Some(pipeline.slots.iter().count())
                    .filter(|count| *count > 0)
                    .map(|count| &layouts.textures[count]);
                let groups = vec![Some(&layouts.scene), variant.scenery().map(|_| &layouts.lighting), textures];
                (format!("{}: {pipeline}", pipeline.pass), Variant::Mesh(variant), groups, variant.reads_material())
            }
            PipelineKey::Screen(screen, _) => {
                let groups = match screen {
                    Screen::Sky { .. } => vec![Some(&layouts.scene), Some(&layouts.lighting)],
                    Screen::Downsample => vec![Some(&layouts.downsample)],
                    Screen::Tonemap { .. } => vec![Some(&layouts.tonemap)],
                };
                (format!("{screen:?}"), Variant::Screen(screen), groups, true)
            }
        };
        let (module, RenderState { primitive, depth_stencil, multisample, target }) =
            (&self.module(variant), render_state::of(key));
        let targets = Vec::from_iter(target.map(Some));
        self.gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(&label),
            layout: Some(&self.layout(&groups)),
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &buffers,
            },
            fragment: has_fragment.then_some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &targets,
            }),
            primitive,
            depth_stencil,
            multisample,
            multiview_mask: None,
            cache: None,
        })
    }

    fn compute_pipeline(&self, kernel: Kernel) -> wgpu::ComputePipeline {
        let groups = match kernel {
            Kernel::Scatter => vec![Some(&self.layouts.scatter)],
            Kernel::Pyramid(source) => vec![Some(self.layouts.pyramid(source))],
            Kernel::Occlusion(..) => vec![Some(&self.layouts.scene), Some(&self.layouts.occlusion)],
        };
        self.gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(&format!("{kernel:?}")),
            layout: Some(&self.layout(&groups)),
            module: &self.module(Variant::Kernel(kernel)),
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        })
    }
}
