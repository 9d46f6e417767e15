//! Applies scene changes. Changing what is bound rebuilds commands; changing its contents only uploads.

use std::ops::Range;

use glam::Vec4;

use super::{
    Batch, BatchId, Cause, Object, Relevance, Scene, WORDS_PER_OBJECT,
    uploads::{object_record, word},
};
use crate::{
    base::Aabb,
    config::Switches,
    draw::{Address, BucketId, Pass, Passes, Reasons},
    world::{MaterialId, ObjectId, Placement, Proxy, SceneChange, SceneChanges, ShapeKind},
};

/// The pose of a skinned object, or the particles of an emitter.
#[derive(Debug, Default)]
pub struct Deformation {
    /// This frame's copy, and the one before. They take turns, so a write never touches what a frame in flight reads.
    copies: [Range<u32>; 2],
    /// Kept for particles alone, which each view sorts.
    pub words: Vec<Vec4>,
}

impl Deformation {
    pub fn address(&self) -> Address {
        Address(self.copies[0].start)
    }
}

impl Scene {
    /// Starts a frame. What the GPU must do about it is in [`Self::uploads`] until the next call.
    pub fn apply(&mut self, changes: SceneChanges, switches: &Switches) {
        self.frame += 1;
        self.uploads.clear();
        self.log.entries.clear();
        self.set_switches(switches);
        for change in &changes.list {
            self.apply_one(change, &changes.words);
        }
        // A load's changes are large, and so is the room that building its tree takes.
        drop(changes);
        self.log.close();
        self.update_bounds();
        self.tree.settle();
        self.buckets.rank(self.switches.depth_prepass);
        self.upload_moved_objects();
        self.publish();
    }

    #[inline]
    fn apply_one(&mut self, change: &SceneChange, words: &[Vec4]) {
        match *change {
            SceneChange::Move(id, ref placement) => self.place(id, placement),
            SceneChange::Deform { object, words: ref range, bounds } => {
                self.deform(object, &words[range.start as usize..range.end as usize], bounds);
            }
            SceneChange::Add(id, ref proxy, placement) => self.add(id, proxy.clone(), placement),
            SceneChange::Change(id, ref proxy) => {
                self.logged(Cause::Changed, id, |scene| scene.reshape(id, proxy.clone()))
            }
            SceneChange::Remove(id) => self.logged(Cause::Removed, id, |scene| scene.remove(id)),
            SceneChange::Hide(id, hidden) => {
                self.tally(id, -1);
                self.objects.edit(id).hidden = hidden;
                self.tally(id, 1);
                self.tree.update(id, |entry| entry.hidden = hidden);
                self.rows_changed = true;
            }
            SceneChange::Material { id, ref material, animated } => {
                self.tables_changed = true;
                if self.materials.set(
                    id,
                    material.clone(),
                    animated,
                    self.switches.merge_equal_materials,
                    &mut self.uploads,
                ) {
                    self.rebuild_users_of(id);
                }
            }
            SceneChange::RemoveMaterial(id) => self.materials.remove(id, &mut self.uploads),
            SceneChange::Level(id, ref asset) => {
                self.log.close();
                self.rows_changed = true;
                match asset {
                    Some(asset) => self.levels.insert(id, asset.clone()),
                    None => self.levels.remove(id),
                };
            }
            SceneChange::Lights(ref lights) => self.lights = lights.clone(),
            SceneChange::Sky(ref sky) => {
                self.sky = sky.clone();
                self.sky_id.0 += 1;
                self.rebuild_all(Cause::SkyLight, Passes::ALL);
            }
            SceneChange::ShadersReloaded => self.rebuild_all(Cause::Shaders, Passes::ALL),
        }
    }

    fn set_switches(&mut self, switches: &Switches) {
        let old = std::mem::replace(&mut self.switches, *switches);
        if old == *switches {
            return;
        }
        self.rows_changed = true;
        if old.merge_equal_materials != switches.merge_equal_materials {
            for (id, material) in self.materials.table().clone().iter() {
                self.materials.set(
                    id,
                    material.source.clone(),
                    material.animated,
                    switches.merge_equal_materials,
                    &mut self.uploads,
                );
            }
        }
        if old.feature_level != switches.feature_level {
            for (id, object) in self.objects.clone().iter() {
                self.logged(Cause::Switch("feature-level"), id, |scene| scene.reshape(id, object.proxy.clone()));
            }
            return;
        }
        // One that rebuilds the whole cache goes first, and leaves nothing for the others to do.
        for (name, differs, passes) in [
            ("cache", old.cache != switches.cache, Passes::ALL),
            ("merge-equal-materials", old.merge_equal_materials != switches.merge_equal_materials, Passes::ALL),
            ("force-dynamic", old.force_dynamic != switches.force_dynamic, Passes::ALL),
            ("shadows", old.shadows != switches.shadows, Passes::from_iter([Pass::Shadow])),
            ("depth-prepass", old.depth_prepass != switches.depth_prepass, Passes::from_iter([Pass::Depth])),
        ] {
            if differs {
                self.rebuild_all(Cause::Switch(name), passes);
                if passes == Passes::ALL {
                    break;
                }
            }
        }
    }

    /// Does `work` for one object, and logs the commands that it says it built.
    #[inline]
    fn logged(&mut self, cause: Cause, id: ObjectId, work: impl FnOnce(&mut Self) -> u32) {
        if !self.log.continues(cause) {
            self.log.open(self.frame, cause, id, self.name_of(id));
        }
        let built = work(self);
        self.log.count(built);
    }

    fn rebuild_all(&mut self, cause: Cause, passes: Passes) {
        for id in Vec::from_iter(self.objects.iter().map(|(id, _)| id)) {
            self.logged(cause, id, |scene| scene.recache(id, |_| passes));
        }
        self.log.close();
        self.rows_changed = true;
    }

    fn rebuild_users_of(&mut self, material: MaterialId) {
        let mut users = Vec::from_iter(
            self.batches.iter().filter(|(_, batch)| batch.mesh.material == material).map(|(_, batch)| batch.object),
        );
        users.dedup();
        let stale = |batch: &Batch| if batch.mesh.material == material { Passes::ALL } else { Passes::NONE };
        users.into_iter().for_each(|id| self.logged(Cause::MaterialEdited, id, |scene| scene.recache(id, stale)));
        self.log.close();
    }

    /// Makes an object's row, and a row for each of its batches, with no commands yet.
    fn make_object(&mut self, id: ObjectId, proxy: Proxy, hidden: bool) -> Object {
        let shape_id = self.shapes.acquire(&proxy.shape, self.switches.feature_level, &mut self.uploads);
        let (shape, mirrored) = (&self.shapes.table()[shape_id], self.placements[id].is_mirrored());
        let batches = self.batch_ids.take(shape.batch_count());
        for (batch, index) in batches.clone().zip(0..) {
            let mesh = shape.gather(index, mirrored);
            self.batches.insert(
                BatchId(batch),
                Batch {
                    object: id,
                    mesh,
                    passes: Passes::NONE,
                    reasons: Reasons::empty(),
                    buckets: [BucketId::NONE; 3],
                },
            );
        }
        let depends_on_distance = shape.lod_count() > 1
            || proxy.shape.cull_below_size > 0.0
            || proxy.overrides.cull_distance.is_some()
            || matches!(proxy.shape.kind, ShapeKind::Instanced(_) | ShapeKind::Landscape { .. });
        Object {
            proxy,
            shape: shape_id,
            batches,
            relevance: Relevance::default(),
            mirrored,
            hidden,
            depends_on_distance,
        }
    }

    /// Lets go of all that an object's row held.
    fn unmake_object(&mut self, object: Object) {
        for batch in object.batch_ids().filter_map(|batch| self.batches.remove(batch)) {
            batch.buckets.iter().filter_map(|bucket| bucket.some()).for_each(|bucket| self.buckets.leave(bucket));
        }
        self.batch_ids.give_back(object.batches);
        self.shapes.release(object.shape, &mut self.uploads);
    }

    fn add(&mut self, id: ObjectId, proxy: Proxy, placement: Placement) {
        *self.placements.entry(id) = placement;
        *self.local_bounds.entry(id) = proxy.shape.bounds;
        self.tree.insert(id, proxy.shape.bounds.transformed(&placement.world_from_object()));
        self.moved.push(id);
        let object = self.make_object(id, proxy, false);
        self.objects.insert(id, object);
        self.tally(id, 1);
        self.logged(Cause::Added, id, |scene| scene.recache(id, |_| Passes::ALL));
    }

    /// The new row is made before the old one goes, so that what both use stays on the GPU.
    fn reshape(&mut self, id: ObjectId, proxy: Proxy) -> u32 {
        self.tally(id, -1);
        let object = self.make_object(id, proxy, self.objects[id].hidden);
        let old = self.objects.insert(id, object).expect("only an object that is there can change");
        self.tally(id, 1);
        let built = self.recache(id, |_| Passes::ALL);
        self.unmake_object(old);
        built
    }

    fn remove(&mut self, id: ObjectId) -> u32 {
        self.tally(id, -1);
        let object = self.objects.remove(id).expect("only an object that is there can go");
        self.unmake_object(object);
        self.tree.remove(id);
        if let Some(deformation) = self.deformations.get_mut(id).and_then(Option::take) {
            deformation.copies.into_iter().for_each(|copy| self.uploads.free_data(copy));
        }
        self.rows_changed = true;
        0
    }

    fn tally(&mut self, id: ObjectId, sign: i32) {
        let object = &self.objects[id];
        if !object.hidden {
            let triangles = self.shapes.table()[object.shape].triangles as i64;
            self.totals.objects = self.totals.objects.strict_add_signed(sign);
            self.totals.triangles = self.totals.triangles.strict_add_signed(triangles * i64::from(sign));
        }
    }

    #[inline]
    fn place(&mut self, id: ObjectId, placement: &Placement) {
        let old = &mut self.placements[id];
        if old == placement {
            return;
        }
        let flips = old.basis != placement.basis && old.is_mirrored() != placement.is_mirrored();
        *old = *placement;
        self.moved.push(id);
        self.stale_bounds.push(id);
        if flips {
            self.objects.edit(id).mirrored = placement.is_mirrored();
            self.logged(Cause::Mirrored, id, |scene| scene.recache(id, |_| Passes::ALL));
        }
    }

    /// In a loop of its own, one object's long chain of arithmetic overlaps the next one's.
    fn update_bounds(&mut self) {
        self.stale_bounds.dedup();
        for id in self.stale_bounds.drain(..) {
            self.tree.set_bounds(id, self.local_bounds[id].transformed(&self.placements[id].world_from_object()));
        }
    }

    fn deform(&mut self, id: ObjectId, words: &[Vec4], bounds: Aabb) {
        let deformation = self.deformations.entry(id).get_or_insert_default();
        deformation.copies.swap(0, 1);
        if deformation.copies[0].is_empty() {
            deformation.copies[0] = self.uploads.reserve_data(words.len());
        }
        self.uploads.data.write(deformation.address(), words.iter().copied().map(word));
        if matches!(self.objects[id].proxy.shape.kind, ShapeKind::Particles(_)) {
            words.clone_into(&mut deformation.words);
        }
        self.local_bounds[id] = bounds;
        self.stale_bounds.push(id);
    }

    fn upload_moved_objects(&mut self) {
        self.moved.sort_unstable();
        self.moved.dedup();
        self.uploads.objects.words.reserve(self.moved.len() * WORDS_PER_OBJECT as usize);
        for id in self.moved.drain(..) {
            self.uploads.objects.write(Address(id.0 * WORDS_PER_OBJECT), object_record(&self.placements[id]));
        }
    }
}
