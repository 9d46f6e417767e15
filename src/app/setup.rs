//! Turns a stage into a setup, and puts a setup's arrangements on a stage.

use std::sync::Arc;

use super::{Stage, edits::edit_objects, examples::Example};
use crate::{
    config::{LevelSetup, MaterialSetup, ObjectSetup, Setup},
    import::Asset,
    world::{Level, LevelId, World},
};

impl Stage {
    pub fn setup(&self) -> Setup {
        Setup {
            seconds: self.world.seconds(),
            sky: self.world.sky().path().map(Into::into),
            switches: self.switches,
            look: self.look,
            views: self.views.clone(),
            levels: self.world.levels().map(LevelSetup::of).collect(),
        }
    }

    /// The setup's levels are loaded already, in its order. Returns a warning for each edit that they cannot take.
    pub fn apply_setup(&mut self, setup: &Setup) -> Vec<String> {
        (self.switches, self.look, self.views) = (setup.switches, setup.look, setup.views.clone());
        let (world, mut warnings) = (&mut self.world, Vec::new());
        world.set_time(setup.seconds);
        let levels = Vec::from_iter(world.levels().map(|level| (level.id, level.asset.clone())));
        for ((id, asset), wanted) in levels.into_iter().zip(&setup.levels) {
            wanted.show(world, id, asset);
            for (object, found) in wanted.objects.iter().zip(edit_objects(world, id, &wanted.objects)) {
                let ObjectSetup { node, name, .. } = object;
                let warning = || format!("node {node} {name:?} is no longer in its file, so its edits are left out");
                warnings.extend(found.is_none().then(warning));
            }
            warnings.extend(wanted.materials.iter().filter_map(|material| material.apply(world, id).err()));
        }
        world.forget_history();
        warnings
    }
}

impl LevelSetup {
    fn of(level: &Level) -> Self {
        let example = Example::of(&level.asset);
        let edited = level.edited().map(|object| ObjectSetup::of(level, object, &level.state_of(object)));
        let mut objects = Vec::from_iter(edited.filter(ObjectSetup::changes_anything));
        objects.sort_by_key(|object| (object.node, object.section, object.is_copy));
        Self {
            file: example.is_none().then(|| level.asset.path.clone()),
            example: example.map(|example| example.title.into()),
            objects,
            materials: MaterialSetup::all_of(level),
            ..Self::choices_of(level)
        }
    }

    /// Only what [`Self::show`] reads.
    pub(super) fn choices_of(level: &Level) -> Self {
        Self {
            scene: (level.scene != level.asset.default_scene).then_some(level.scene),
            animation: level.animation(),
            variant: level.variant,
            hidden: level.hidden,
            ..Self::default()
        }
    }

    /// Gives a level this scene, animation, variant and visibility. It is built only if it is not there with that scene.
    pub(super) fn show(&self, world: &mut World, id: LevelId, asset: Arc<Asset>) {
        let scene = self.scene.filter(|scene| *scene < asset.scenes.len()).unwrap_or(asset.default_scene);
        let animation = self.animation.filter(|animation| *animation < asset.animations.len());
        if world.level(id).is_none_or(|level| level.scene != scene) {
            world.replace_level(id, asset, scene);
        }
        world.set_animation(id, animation);
        world.set_variant(id, self.variant);
        world.set_level_hidden(id, self.hidden);
    }
}
