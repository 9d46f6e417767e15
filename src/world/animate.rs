//! Moves a level through time, and tells the scene only what that changed.

use std::{collections::BTreeMap, sync::Arc};

use super::{
    Hierarchy, Level, LevelObject, SceneChange, SceneChanges, ShapeKind, particles,
    playback::{self, Playback},
};
use crate::{
    base::IdVec,
    config::Lens,
    import::{Material, MaterialIndex, NodeIndex, NodeProperty, Target},
};

impl Level {
    /// Returns to the default pose, and readies `animation` for the next [`Self::advance`].
    pub(super) fn choose_animation(&mut self, animation: Option<usize>, changes: &mut SceneChanges) {
        if self.playback.take().is_some() {
            self.hierarchy = Hierarchy::new(&self.asset, self.scene);
            self.weights.clear();
            self.lights = self.asset.lights.clone();
            self.lenses = self.asset.cameras.iter().map(|camera| camera.lens).collect();
            for (index, material) in self.materials.enumerate().filter(|(index, _)| self.animated_materials[*index]) {
                self.send_material(index, material.clone(), changes);
            }
            self.moved.fill(true);
            self.send_moves(changes);
            self.send_visibility(changes);
            self.moved.fill(false);
        }
        let animation = animation.filter(|index| *index < self.asset.animations.len());
        self.playback = animation.map(|index| Playback::new(&self.asset, &self.hierarchy, index));
        self.find_followers();
    }

    pub(super) fn find_followers(&mut self) {
        let which = |wanted: &dyn Fn(&LevelObject) -> bool| {
            Vec::from_iter((0..self.objects.len()).filter(|index| wanted(&self.objects[*index])))
        };
        let followers =
            self.playback.as_ref().map(|playback| which(&|object| self.depends_on(object, &playback.drives)));
        self.emitters = which(&|object| matches!(object.shape.kind, ShapeKind::Particles(_)));
        self.followers = followers.unwrap_or_default();
    }

    /// Whether the object's node, or one of its joints, is marked.
    #[inline]
    fn depends_on(&self, object: &LevelObject, marked: &IdVec<NodeIndex, bool>) -> bool {
        marked[object.node] || self.skin_of(object).is_some_and(|skin| skin.joints.iter().any(|joint| marked[*joint]))
    }

    /// Returns whether a light may have changed.
    pub(super) fn advance(&mut self, seconds: f64, changes: &mut SceneChanges) -> bool {
        let step = particles::step_at(seconds);
        if std::mem::replace(&mut self.particle_step, step) != step {
            let emitters =
                self.emitters.iter().map(|index| &self.objects[*index]).filter(|object| !self.is_deleted(object));
            emitters.for_each(|object| self.send_deformation(object, &mut Vec::new(), changes));
        }
        let Some(mut playback) = self.playback.take() else { return false };
        let mut lights_changed = false;
        if playback.seek(&self.asset, seconds) {
            playback.move_nodes(&mut self.hierarchy, &mut self.moved);
            lights_changed = self.drive_the_rest(&playback, changes)
                || self.light_nodes.iter().any(|(node, _)| playback.drives[*node]);
            self.send_moves(changes);
            if playback.drives_visibility {
                self.send_visibility(changes);
            }
        }
        self.playback = Some(playback);
        lights_changed
    }

    /// `material`, with the values that the animation now gives to the material at `index`.
    pub(super) fn as_animated(&self, index: MaterialIndex, mut material: Arc<Material>) -> Arc<Material> {
        for (target, value) in self.playback.iter().flat_map(Playback::other_values) {
            match target {
                Target::Material(driven, property) if driven == index => {
                    playback::drive_material(Arc::make_mut(&mut material), property, value);
                }
                _ => {}
            }
        }
        material
    }

    /// Applies the channels that drive no transform. Returns whether one drives a light.
    fn drive_the_rest(&mut self, playback: &Playback, changes: &mut SceneChanges) -> bool {
        let mut materials = BTreeMap::new();
        let mut drives_light = false;
        for (target, value) in playback.other_values() {
            match target {
                Target::Node(node, property) => {
                    let first = if let NodeProperty::Weight(index) = property { index as usize } else { 0 };
                    let mut changed = false;
                    for (weight, new) in self.weights_mut(node).iter_mut().skip(first).zip(value) {
                        changed |= std::mem::replace(weight, *new) != *new;
                    }
                    self.moved[node] |= changed;
                }
                Target::Material(index, property) => {
                    let material = materials.entry(index).or_insert_with(|| Material::clone(&self.materials[index]));
                    playback::drive_material(material, property, value);
                }
                Target::Light(light, property) => {
                    playback::drive_light(&mut self.lights[light], property, value);
                    drives_light = true;
                }
                Target::Lens(camera) => match &mut self.lenses[camera] {
                    Lens::Perspective { fov_y_radians } => *fov_y_radians = value[0].clamp(1e-4, 3.1),
                    Lens::Orthographic { half_height } => *half_height = value[0].abs().max(1e-9),
                },
            }
        }
        materials.into_iter().for_each(|(index, material)| self.send_material(index, Arc::new(material), changes));
        drives_light
    }

    fn send_moves(&self, changes: &mut SceneChanges) {
        let mut joints = Vec::new();
        for object in self.followers.iter().map(|index| &self.objects[*index]) {
            if self.depends_on(object, &self.moved) && !self.is_deleted(object) {
                // Unlike `push`, this makes room first, so the change is built in place.
                changes.list.extend(std::iter::once_with(|| SceneChange::Move(object.id, self.placement_of(object))));
                if matches!(object.shape.kind, ShapeKind::Deformed { .. }) {
                    self.send_deformation(object, &mut joints, changes);
                }
            }
        }
    }

    fn send_visibility(&mut self, changes: &mut SceneChanges) {
        (0..self.followers.len()).for_each(|follower| self.send_hidden(self.followers[follower], changes));
    }
}
