//! Turns a stage into a setup, and puts a setup's arrangements on a stage.

use std::{cell::LazyCell, path::PathBuf, sync::Arc};

use rustc_hash::FxHashMap;

use super::{
    Stage,
    examples::{EXAMPLES, Example},
};
use crate::{
    config::{LevelSetup, ObjectSetup, Setup},
    import::{self, Asset, ImportError, Limits, MaterialIndex, NodeIndex, Progress, Transform},
    world::{Edit, Level, LevelObject, ObjectId, ObjectState, World},
};

/// Where a level comes from.
#[derive(Clone)]
pub enum Source {
    File(PathBuf),
    Example(&'static Example),
    Loaded(Arc<Asset>),
}

impl Source {
    /// The error says what is wrong with the level.
    pub fn of(level: &LevelSetup) -> Result<Self, String> {
        match (&level.file, &level.example) {
            (Some(file), None) => Ok(Self::File(file.clone())),
            (None, Some(title)) => {
                let example = EXAMPLES.iter().find(|example| example.title == title);
                example.map(Self::Example).ok_or_else(|| format!("there is no example {title:?}"))
            }
            _ => Err("each level needs either a `file` or an `example`".into()),
        }
    }

    pub fn load(&self, limits: Limits, progress: &Progress) -> Result<Arc<Asset>, ImportError> {
        match self {
            Self::File(path) => import::import(path, limits, progress).map(Arc::new),
            Self::Example(example) => example.import(progress).map(Arc::new),
            Self::Loaded(asset) => Ok(asset.clone()),
        }
    }
}

impl Stage {
    /// Edits to materials' own values are not in it.
    pub fn setup(&self) -> Setup {
        Setup {
            seconds: self.world.seconds(),
            sky: self.world.sky().path().map(Into::into),
            switches: self.switches,
            look: self.look,
            views: self.views.clone(),
            levels: self.world.levels().map(level_setup).collect(),
        }
    }

    /// The setup's levels are loaded already, in its order. Returns a warning for each object that they no longer have.
    pub fn apply_setup(&mut self, setup: &Setup) -> Vec<String> {
        (self.switches, self.look, self.views) = (setup.switches, setup.look, setup.views.clone());
        self.world.set_time(setup.seconds);
        let (ids, mut warnings) = (Vec::from_iter(self.world.levels().map(|level| level.id)), Vec::new());
        for (id, wanted) in ids.into_iter().zip(&setup.levels) {
            let world = &mut self.world;
            let other_scene = wanted.scene.zip(world.level(id)).filter(|(scene, level)| *scene != level.scene);
            if let Some((scene, asset)) = other_scene.map(|(scene, level)| (scene, level.asset.clone())) {
                world.replace_level(id, asset, scene);
            }
            world.set_animation(id, wanted.animation);
            world.set_variant(id, wanted.variant);
            world.set_level_hidden(id, wanted.hidden);
            let found = world.level(id).map(|level| find_all(level, &wanted.objects)).unwrap_or_default();
            for (object, _) in wanted
                .objects
                .iter()
                .zip(found)
                .filter(|(object, found)| found.and_then(|id| apply_to_object(world, id, object)).is_none())
            {
                warnings.push(format!(
                    "node {} {:?} is no longer in its file, so its edits are left out",
                    object.node, object.name
                ));
            }
        }
        self.world.forget_history();
        warnings
    }
}

fn level_setup(level: &Level) -> LevelSetup {
    let example = EXAMPLES.iter().find(|example| example.is_source_of(&level.asset));
    let mut objects = Vec::from_iter(level.edited().filter_map(|(object, state)| object_setup(level, object, state)));
    objects.sort_by_key(|object| (object.node, object.section, object.is_copy));
    LevelSetup {
        file: example.is_none().then(|| level.asset.path.clone()),
        example: example.map(|example| example.title.into()),
        scene: (level.scene != level.asset.default_scene).then_some(level.scene),
        animation: level.animation(),
        variant: level.variant,
        hidden: level.hidden,
        objects,
    }
}

/// `None` if the object is as the file has it.
fn object_setup(level: &Level, object: &LevelObject, state: &ObjectState) -> Option<ObjectSetup> {
    let unedited = ObjectSetup::naming(level, object);
    let of_file = level.asset.nodes[object.node].details.as_ref().map(|details| details.overrides).unwrap_or_default();
    let (Transform { translation, rotation, scale }, still) = (state.adjustment, Transform::default());
    let first_material = level.material_id(MaterialIndex(0)).0;
    let setup = ObjectSetup {
        hidden: state.hidden,
        deleted: state.deleted,
        translation: (translation != still.translation).then_some(translation),
        rotation: (rotation != still.rotation).then_some(rotation),
        scale: (scale != still.scale).then_some(scale),
        materials: state
            .materials
            .iter()
            .map(|(primitive, material)| (*primitive, material.0 - first_material))
            .collect(),
        overrides: (state.overrides != of_file).then_some(state.overrides),
        ..unedited.clone()
    };
    (if setup.is_copy { !setup.deleted } else { setup != unedited }).then_some(setup)
}

impl ObjectSetup {
    /// What finds an object again after its file has changed, and no edits.
    pub fn naming(level: &Level, object: &LevelObject) -> Self {
        let own = level.objects_of(object.node);
        Self {
            node: object.node.0,
            name: level.asset.nodes[object.node].name.to_string(),
            section: own.iter().position(|own| Arc::ptr_eq(&own.shape, &object.shape)).unwrap_or(0),
            is_copy: own.iter().all(|own| own.id != object.id),
            ..Self::default()
        }
    }
}

/// Each object by its node's number, or by its name if that number has gone to another node.
pub(super) fn find_all(level: &Level, wanted: &[ObjectSetup]) -> Vec<Option<ObjectId>> {
    let nodes = &level.asset.nodes;
    let by_name =
        LazyCell::new(|| FxHashMap::from_iter(nodes.enumerate().rev().map(|(index, node)| (&*node.name, index))));
    let find = |wanted: &ObjectSetup| {
        let by_number = Some(NodeIndex(wanted.node));
        let is_right =
            |node: &NodeIndex| wanted.name.is_empty() || nodes.get(*node).is_some_and(|node| *node.name == wanted.name);
        let node = by_number.filter(is_right).or_else(|| by_name.get(wanted.name.as_str()).copied())?;
        Some(level.objects_of(node).get(wanted.section)?.id)
    };
    wanted.iter().map(find).collect()
}

fn apply_to_object(world: &mut World, id: ObjectId, wanted: &ObjectSetup) -> Option<ObjectId> {
    let ((level, object), still) = (world.object(id)?, Transform::default());
    let of_file = level.asset.nodes[object.node].details.as_ref().map(|details| details.overrides).unwrap_or_default();
    let materials = wanted.materials.iter().filter(|(_, material)| (*material as usize) < level.materials.len());
    let state = ObjectState {
        adjustment: Transform {
            translation: wanted.translation.unwrap_or(still.translation),
            rotation: wanted.rotation.unwrap_or(still.rotation),
            scale: wanted.scale.unwrap_or(still.scale),
        },
        hidden: wanted.hidden,
        deleted: wanted.deleted,
        overrides: wanted.overrides.unwrap_or(of_file),
        materials: materials
            .map(|(primitive, material)| (*primitive, level.material_id(MaterialIndex(*material))))
            .collect(),
    };
    let id = if wanted.is_copy { world.duplicate(id, glam::DVec3::ZERO)? } else { id };
    world.edit(Edit::Object(id, state));
    Some(id)
}
