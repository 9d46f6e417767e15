//! Collects one pass's visible commands: cached ones from their buckets, and the others by building them.

use glam::Vec4Swizzles;

use super::{
    Draw, DrawList, Rebuilt, Ruler, Source,
    cull::{self, Culled, VisibleObject},
};
use crate::{
    draw::{BucketId, DrawContext, FrameData, MeshBatch, Pass, Reasons, StateChanges, VertexFactory, sort_key},
    scene::{BatchId, DrawShape, Scene},
    world::{ObjectId, ShapeKind, WORDS_PER_PARTICLE},
};

/// A visible command that cannot merge. The draw stays still while these are sorted.
#[derive(Clone, Copy, Debug)]
pub(super) struct VisibleCommand {
    pub key: u64,
    /// [`BucketId::NONE`] for a rebuilt command.
    pub bucket: BucketId,
    /// An index into [`Collected::lone_draws`].
    pub draw: u32,
}

const _: () = assert!(size_of::<VisibleCommand>() == 16);

/// A pass's visible commands, in the order in which they were found. Those of plain objects stay in their leaves.
#[derive(Debug, Default)]
pub(super) struct Collected {
    /// Cached, with an id stream. The bucket stands for the sort key.
    pub mergeable: Vec<(BucketId, ObjectId)>,
    pub lone: Vec<VisibleCommand>,
    pub lone_draws: Vec<Draw>,
    by_depth: Vec<(u32, u32)>,
}

pub(super) struct Collector<'a> {
    pub scene: &'a Scene,
    pub context: DrawContext<'a>,
    pub culled: &'a Culled,
    pub ruler: &'a Ruler,
    pub list: &'a mut DrawList,
    pub out: &'a mut Collected,
}

impl Collector<'_> {
    pub fn collect(&mut self) {
        let pass = self.list.pass;
        self.out.mergeable.clear();
        self.out.lone.clear();
        self.out.lone_draws.clear();
        for visible in self.culled.objects.iter().filter(|visible| visible.passes.contains(pass)) {
            self.collect_object(visible);
        }
    }

    #[inline]
    fn collect_object(&mut self, visible: &VisibleObject) {
        let (pass, object) = (self.list.pass, &self.scene.objects[visible.id]);
        let shape = self.scene.shape(object);
        for index in shape.lod_range(visible.lod) {
            let id = BatchId(object.batches.start + index);
            if object.relevance.has_dynamic {
                let mesh = shape.gather(index, object.mirrored);
                if self.context.accepts(pass, &mesh, &object.proxy.overrides) {
                    self.rebuild(visible, shape, id, &mesh, Reasons::DYNAMIC_RELEVANCE);
                }
                continue;
            }
            let batch = &self.scene.batches[id];
            match batch.bucket(pass).filter(|_| visible.fade == 0) {
                Some(bucket) if batch.mesh.factory.has_id_stream() => self.out.mergeable.push((bucket, visible.id)),
                Some(bucket) => {
                    if let Some(draw) = self.lone_draw(visible, shape, &batch.mesh, Source::Cached(bucket)) {
                        let key = self.scene.buckets.as_ranked(pass, bucket).key;
                        self.push(key, bucket, draw);
                    }
                }
                None if batch.passes.contains(pass) => {
                    let reasons = batch.reasons.in_pass(pass).and(Reasons::LOD_FADE, visible.fade != 0);
                    self.rebuild(visible, shape, id, &batch.mesh, reasons);
                }
                None => {}
            }
        }
    }

    #[inline]
    fn rebuild(
        &mut self,
        visible: &VisibleObject,
        shape: &DrawShape,
        batch: BatchId,
        mesh: &MeshBatch,
        reasons: Reasons,
    ) {
        let Some(draw) = self.lone_draw(visible, shape, mesh, Source::Rebuilt(0)) else { return };
        let mut frame = FrameData { fade: visible.fade, ..FrameData::default() };
        match mesh.factory {
            VertexFactory::Skinned | VertexFactory::Particle => {
                frame.deformation = self.scene.deformation(visible.id).expect("a pose comes with its object").address();
            }
            VertexFactory::LandscapeMobile => {
                frame.eye_in_section = cull::eye_in_section(self.scene, self.ruler, visible.id, shape)
            }
            VertexFactory::Local | VertexFactory::Instanced | VertexFactory::Landscape => {}
        }
        for element in 0..mesh.elements {
            let (command, geometry) = self.context.build(self.list.pass, mesh, element, Some(&frame));
            let key = match self.list.pass {
                Pass::Translucent => sort_key::translucent(self.depth_of(visible.id, mesh), visible.id),
                _ => sort_key::opaque(&command, self.context.switches.depth_prepass),
            };
            let source = Source::Rebuilt(self.list.rebuilt.len() as u32);
            self.list.rebuilt.push(Rebuilt { command, geometry, batch, reasons, sort_key: key });
            self.push(key, BucketId::NONE, Draw { source, ..draw });
        }
    }

    #[inline]
    fn push(&mut self, key: u64, bucket: BucketId, draw: Draw) {
        self.out.lone.push(VisibleCommand { key, bucket, draw: self.out.lone_draws.len() as u32 });
        self.out.lone_draws.push(draw);
    }

    fn depth_of(&self, object: ObjectId, mesh: &MeshBatch) -> f32 {
        let bounds = match mesh.factory {
            VertexFactory::Local => &self.context.geometries[mesh.geometry].source.bounds,
            _ => &self.scene.local_bounds[object],
        };
        self.ruler.depth_of(self.scene.placements[object].world_from_object().transform_point3(bounds.center()))
    }

    /// Writes what the batch's factory reads from the view's stream. `None` if none of its instances is visible.
    #[inline]
    fn lone_draw(
        &mut self,
        visible: &VisibleObject,
        shape: &DrawShape,
        mesh: &MeshBatch,
        source: Source,
    ) -> Option<Draw> {
        let first = self.list.stream.len();
        let instances = match mesh.factory {
            VertexFactory::Local => {
                self.list.stream.push(visible.id.0);
                1
            }
            VertexFactory::Skinned | VertexFactory::LandscapeMobile => 1,
            VertexFactory::Landscape => {
                let [x, y, z] =
                    cull::eye_in_section(self.scene, self.ruler, visible.id, shape).to_array().map(f32::to_bits);
                self.list.stream.extend([visible.lod.into(), x, y, z]);
                1
            }
            VertexFactory::Instanced | VertexFactory::Particle => {
                self.write_copies(visible, shape, mesh);
                (self.list.stream.len() - first) as u32
            }
        };
        (instances > 0).then_some(Draw {
            source,
            first: first as u32,
            instances,
            object: Some(visible.id),
            changes: StateChanges::empty(),
        })
    }

    /// The numbers of the visible instances or particles; back to front, if they blend.
    fn write_copies(&mut self, visible: &VisibleObject, shape: &DrawShape, mesh: &MeshBatch) {
        let (first, stream) = (self.list.stream.len(), &mut self.list.stream);
        let particles = self.scene.deformation(visible.id).map_or(&[][..], |deformation| &deformation.words);
        match &shape.clusters[usize::from(mesh.mirrored_instances)] {
            Some(clusters) => {
                let seen = &self.culled.clusters[visible.clusters.start as usize..visible.clusters.end as usize];
                let own = seen.iter().filter(|cluster| cluster.mirrored == mesh.mirrored_instances);
                own.for_each(|cluster| stream.extend_from_slice(clusters.instances(cluster.index)));
            }
            None => stream.extend(0..particles.len() as u32 / WORDS_PER_PARTICLE),
        }
        if self.list.pass == Pass::Translucent {
            let forward = self.scene.placements[visible.id].basis.transpose() * self.ruler.forward.as_vec3();
            let center = self.context.geometries[mesh.geometry].center;
            let position = |copy: u32| match &shape.source.kind {
                ShapeKind::Instanced(instances) => instances[copy as usize].transform_point3(center),
                _ => particles[(copy * WORDS_PER_PARTICLE) as usize].xyz(),
            };
            let by_depth = &mut self.out.by_depth;
            by_depth.clear();
            by_depth.extend(
                stream.drain(first..).map(|copy| (sort_key::far_first(position(copy).dot(forward).to_bits()), copy)),
            );
            by_depth.sort_unstable();
            stream.extend(by_depth.iter().map(|(_, copy)| copy));
        }
    }
}
