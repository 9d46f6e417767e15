//! The command cache: builds a static batch's commands once, with no view at hand, and files them in buckets.

use super::{Batch, Relevance, Scene, Ticket};
use crate::{
    draw::{BucketId, DrawCommand, DrawContext, GeometryId, Pass, Passes, Reasons},
    world::ObjectId,
};

/// What the cache should hold for a batch whose passes and reasons are up to date.
#[inline]
fn cached_command(context: &DrawContext, batch: &Batch, pass: Pass) -> Option<(DrawCommand, GeometryId)> {
    (batch.passes.contains(pass) && batch.reasons.is_empty()).then(|| context.build(pass, &batch.mesh, 0, None))
}

impl Scene {
    /// Gathers an object's batches again and rebuilds their commands in the passes that `stale` names.
    /// Returns how many commands it built.
    pub(super) fn recache(&mut self, id: ObjectId, stale: impl Fn(&Batch) -> Passes) -> u32 {
        let context = DrawContext {
            materials: self.materials.table(),
            geometries: self.shapes.geometries.table(),
            switches: &self.switches,
            sky: self.sky_id,
        };
        let object = self.objects.edit(id);
        let (shape, overrides) = (&self.shapes.table()[object.shape], &object.proxy.overrides);
        let (mut built, mut relevance) = (0, Relevance::default());
        for (batch_id, index) in object.batch_ids().zip(0..) {
            let batch = self.batches.edit(batch_id);
            let stale = stale(batch);
            if stale != Passes::NONE {
                batch.mesh = shape.gather(index, object.mirrored);
                batch.passes = context.passes_of(&batch.mesh, overrides);
                batch.reasons = Reasons::of(&batch.mesh, overrides, &self.switches);
            }
            for pass in Pass::CACHEABLE.into_iter().filter(|pass| stale.contains(*pass)) {
                // Joining before leaving keeps the id of a bucket whose command comes out the same.
                let new = cached_command(&context, batch, pass)
                    .map(|(command, geometry)| self.buckets.join(command, geometry));
                built += u32::from(new.is_some());
                if let Some(old) =
                    std::mem::replace(&mut batch.buckets[pass as usize], new.unwrap_or(BucketId::NONE)).some()
                {
                    self.buckets.leave(old);
                }
            }
            relevance.passes = relevance.passes.union(batch.passes);
            relevance.has_dynamic |= batch.reasons == Reasons::DYNAMIC_RELEVANCE;
            relevance.has_static |= batch.reasons != Reasons::DYNAMIC_RELEVANCE;
        }
        object.relevance = relevance;

        let first = &self.batches[super::BatchId(object.batches.start)];
        let is_plain = object.batches.len() == 1
            && !object.depends_on_distance
            && first.bucket(Pass::Base).is_some()
            && first.mesh.factory.has_id_stream();
        self.tree.update(id, |entry| {
            (entry.ticket, entry.is_plain) = (Ticket { object: id, buckets: first.buckets }, is_plain)
        });
        self.rows_changed = true;
        built
    }

    /// Builds every cached command afresh, and names each that differs or binds something that is gone.
    pub fn stale_commands(&self) -> Vec<String> {
        let (context, mut stale) = (self.context(), Vec::new());
        for (id, object) in self.objects.iter() {
            let (overrides, entry) = (&object.proxy.overrides, self.tree.entry(id));
            for (batch_id, index) in object.batch_ids().zip(0..) {
                let held = &self.batches[batch_id];
                let mesh = self.shapes.table()[object.shape].gather(index, self.placements[id].is_mirrored());
                let fresh = Batch {
                    mesh,
                    passes: context.passes_of(&mesh, overrides),
                    reasons: Reasons::of(&mesh, overrides, &self.switches),
                    ..*held
                };
                for pass in Pass::ALL {
                    let cached = held.bucket(pass).and_then(|bucket| self.buckets.get(bucket));
                    let expected = cached_command(&context, &fresh, pass).filter(|_| pass.can_be_cached());
                    let fault = if cached.is_some_and(|bucket| !self.is_alive(&bucket.command, bucket.geometry)) {
                        "binds something that is gone"
                    } else if cached.map(|bucket| bucket.command) != expected.map(|(command, _)| command) {
                        "differs from one built afresh"
                    } else if held.passes.contains(pass) != fresh.passes.contains(pass) || held.reasons != fresh.reasons
                    {
                        "is on the wrong path"
                    } else if entry.is_plain && entry.ticket.buckets != held.buckets {
                        "is not the one that the spatial tree has"
                    } else {
                        continue;
                    };
                    stale.push(format!(
                        "the {pass} command of {}, primitive {}, {fault}",
                        self.name_of(id),
                        mesh.primitive
                    ));
                }
            }
        }
        stale
    }

    fn is_alive(&self, command: &DrawCommand, geometry: GeometryId) -> bool {
        let has_material = command.material.is_none_or(|material| {
            self.materials.has_texture_set(material.textures)
                && self.materials.bindings().get(material.id).is_some_and(|held| held.binding == material)
        });
        has_material && self.shapes.geometries.table().get(geometry).is_some_and(|held| held.range == command.geometry)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use crate::{
        config::Switches,
        import::{
            Asset, Factor, Geometry, Material, MaterialIndex, Mesh, MeshIndex, Node, NodeIndex, Primitive, SceneRoots,
            Vertices,
        },
        scene::Scene,
        world::{MaterialId, World},
    };

    #[test]
    fn validation_names_a_command_whose_invalidation_was_skipped() {
        let vertices = Arc::new(Vertices { positions: vec![glam::Vec3::ZERO; 3], ..Vertices::default() });
        let bounds = crate::base::Aabb::from_points([glam::DVec3::ZERO]);
        let geometry = Arc::new(Geometry { vertices, indices: vec![0, 1, 2], bounds, ..Geometry::default() });
        let primitives = vec![Primitive { index: 0, geometry, material: MaterialIndex(0), variants: Vec::new() }];
        let asset = Asset {
            nodes: vec![Node { name: "Door".into(), mesh: Some(MeshIndex(0)), ..Node::default() }].into(),
            scenes: vec![SceneRoots { roots: vec![NodeIndex(0)], ..SceneRoots::default() }],
            meshes: vec![Mesh { primitives, ..Mesh::default() }].into(),
            materials: vec![Arc::default()].into(),
            ..Asset::default()
        };
        let (mut world, mut scene) = (World::default(), Scene::default());
        world.add_level(Arc::new(asset));
        scene.apply(world.take_changes(), &Switches::default());
        assert_eq!(scene.stale_commands(), [""; 0]);

        let mut glowing = Material::default();
        glowing.factors[Factor::Emissive].fill(1.0);
        let needs_rebuild = scene.materials.set(MaterialId(0), Arc::new(glowing), false, true, &mut scene.uploads);
        assert!(needs_rebuild);
        assert_eq!(scene.stale_commands(), ["the base command of Door, primitive 0, differs from one built afresh"]);

        scene.materials.remove(MaterialId(0), &mut scene.uploads);
        scene.uploads.reserve_data(1);
        scene.materials.set(MaterialId(0), Arc::default(), false, true, &mut scene.uploads);
        assert_eq!(scene.stale_commands(), ["the base command of Door, primitive 0, binds something that is gone"]);
    }
}
