//! Turns a level's objects and materials into scene changes.

use std::sync::Arc;

use glam::Affine3A;

use super::{Level, LevelObject, Proxy, SceneChange, SceneChanges, ShapeKind, particles, pose};
use crate::import::{Material, MaterialIndex};

impl Level {
    /// For a scene that has nothing of the level.
    pub(super) fn send_all(&mut self, changes: &mut SceneChanges) {
        changes.list.reserve(self.objects.len() + self.materials.len() + 4);
        changes.push(SceneChange::Level(self.id, Some(self.asset.clone())));
        self.materials.enumerate().for_each(|(index, material)| self.send_material(index, material.clone(), changes));
        for index in 0..self.objects.len() {
            if !self.is_deleted(&self.objects[index]) {
                self.send_add(index, changes);
            }
        }
    }

    pub(super) fn proxy_of(&self, object: &LevelObject) -> Proxy {
        let state = self.state_of(object);
        Proxy { level: self.id, node: object.node, shape: state.shape_from(&object.shape), overrides: state.overrides }
    }

    /// Sends the pose or the particles of an object that has either. `joints` is scratch space.
    pub(super) fn send_deformation(
        &self,
        object: &LevelObject,
        joints: &mut Vec<Affine3A>,
        changes: &mut SceneChanges,
    ) {
        match &object.shape.kind {
            ShapeKind::Deformed { weights, .. } => changes.deform(object.id, |words| {
                let bounds = self.pose(object, joints);
                pose::write_weights(self.weights_of(object.node), *weights, words);
                joints.iter().for_each(|joint| words.extend(pose::transform_rows(joint)));
                bounds
            }),
            ShapeKind::Particles(emitter) => changes.deform(object.id, |words| {
                particles::simulate(emitter, &object.shape.mesh_bounds(), self.particle_step, words)
            }),
            ShapeKind::Rigid | ShapeKind::Instanced(_) | ShapeKind::Landscape { .. } => {}
        }
    }

    pub(super) fn send_add(&mut self, index: usize, changes: &mut SceneChanges) {
        self.objects[index].sent_hidden = false;
        let object = &self.objects[index];
        changes.push(SceneChange::Add(object.id, self.proxy_of(object), self.placement_of(object)));
        self.send_deformation(object, &mut Vec::new(), changes);
        self.send_hidden(index, changes);
    }

    /// Tells the scene if an object's visibility is not what it knows.
    #[inline]
    pub(super) fn send_hidden(&mut self, index: usize, changes: &mut SceneChanges) {
        let (hidden, deleted) = (self.is_hidden(&self.objects[index]), self.is_deleted(&self.objects[index]));
        let object = &mut self.objects[index];
        if !deleted && std::mem::replace(&mut object.sent_hidden, hidden) != hidden {
            changes.push(SceneChange::Hide(object.id, hidden));
        }
    }

    pub(super) fn send_material(&self, index: MaterialIndex, material: Arc<Material>, changes: &mut SceneChanges) {
        changes.push(SceneChange::Material {
            id: self.material_id(index),
            material,
            animated: self.animated_materials[index],
        });
    }
}
