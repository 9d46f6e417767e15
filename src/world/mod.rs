//! The editable side: levels, their hierarchies, animation and edits, all of which come out as scene changes.

mod animate;
mod cameras;
mod change;
mod curve;
mod draft;
mod edits;
mod ground;
mod hierarchy;
mod landscape;
mod level;
mod lights;
mod particles;
mod placement;
mod playback;
mod pose;
mod send;
mod shape;
mod sky;
mod snapshot;

use std::sync::Arc;

pub use change::{Placement, Proxy, SceneChange, SceneChanges};
pub use draft::TakenIds;
pub use edits::{Edit, ObjectState};
pub use hierarchy::Hierarchy;
pub use landscape::{grid_points, landscape_point};
pub use level::{Level, LevelObject};
pub use lights::{Lights, PlacedLight};
pub use particles::WORDS_PER_PARTICLE;
pub use pose::transform_rows;
pub use shape::{Part, Shape, ShapeKind, ShapeLod};
pub use sky::{Sky, SkyError, SkyImage};
pub use snapshot::{EditedObject, LevelSnapshot};

use crate::{
    base::{Aabb, Id, IdVec, Ranges, define_id},
    import::{Asset, MaterialIndex},
};

define_id! {
    /// A loaded level.
    LevelId;
    /// An object, in the world and in the scene.
    ObjectId;
    /// A material of some level, in the world and in the scene.
    MaterialId;
}

impl LevelId {
    /// The first level loaded; the others are streamed.
    pub const PERSISTENT: Self = Self(0);
}

#[derive(Debug, Default)]
pub struct World {
    levels: IdVec<LevelId, Option<Level>>,
    object_ids: Ranges,
    material_ids: Ranges,
    sky: Sky,
    seconds: f64,
    history: edits::History,
    changes: SceneChanges,
    lights_changed: bool,
}

impl World {
    /// Loads a file's default scene, in its default pose, under the lowest free id.
    pub fn add_level(&mut self, asset: Arc<Asset>) -> LevelId {
        let (id, scene) = (self.free_level_id(), asset.default_scene);
        self.load(id, asset, scene);
        id
    }

    pub fn free_level_id(&self) -> LevelId {
        LevelId::from_index(self.levels.iter().position(Option::is_none).unwrap_or(self.levels.len()))
    }

    /// Puts another file, or another of its scenes, in a level's place. The level's edits go; its animation stays.
    pub fn replace_level(&mut self, id: LevelId, asset: Arc<Asset>, scene: usize) {
        let old = self.level(id).map(|old| (old.animation(), old.variant, old.hidden));
        let (animation, variant, hidden) = old.unwrap_or_default();
        self.remove_level(id);
        let scene = if scene < asset.scenes.len() { scene } else { asset.default_scene };
        self.load(id, asset, scene);
        self.set_animation(id, animation);
        self.set_variant(id, variant);
        self.set_level_hidden(id, hidden);
    }

    fn load(&mut self, id: LevelId, asset: Arc<Asset>, scene: usize) {
        let mut level = Level::new(id, asset, scene, &mut self.object_ids, &mut self.material_ids);
        level.particle_step = particles::step_at(self.seconds);
        level.send_all(&mut self.changes);
        *self.levels.entry(id) = Some(level);
        self.lights_changed = true;
    }

    pub fn remove_level(&mut self, id: LevelId) -> Option<Level> {
        self.forget_edits_of(id);
        let level = self.levels.get_mut(id)?.take()?;
        let present = level.objects.iter().filter(|object| !level.is_deleted(object));
        self.changes.list.extend(present.map(|object| SceneChange::Remove(object.id)));
        self.changes.list.extend(level.material_ids.clone().map(|id| SceneChange::RemoveMaterial(MaterialId(id))));
        self.changes.push(SceneChange::Level(id, None));
        level.objects[level.object_ids.len()..]
            .iter()
            .for_each(|copy| self.object_ids.give_back(copy.id.0..copy.id.0 + 1));
        self.object_ids.give_back(level.object_ids.clone());
        self.material_ids.give_back(level.material_ids.clone());
        self.lights_changed = true;
        Some(level)
    }

    /// Removes a level, and returns a world that has that level alone and the history as it was.
    pub fn set_aside(&mut self, id: LevelId) -> Self {
        let mut aside = Self::default();
        aside.set_history(self.history().map(<[Edit]>::to_vec));
        *aside.levels.entry(id) = self.remove_level(id);
        aside
    }

    pub fn set_level_hidden(&mut self, id: LevelId, hidden: bool) {
        let Some(Some(level)) = self.levels.get_mut(id) else { return };
        if std::mem::replace(&mut level.hidden, hidden) != hidden {
            (0..level.objects.len()).for_each(|index| level.send_hidden(index, &mut self.changes));
            self.lights_changed = true;
        }
    }

    /// Chooses a level's `KHR_materials_variants` variant; `None` for the primitives' own materials.
    pub fn set_variant(&mut self, id: LevelId, variant: Option<u32>) {
        let Some(Some(level)) = self.levels.get_mut(id) else { return };
        let variant = variant.filter(|variant| (*variant as usize) < level.asset.variants.len());
        if std::mem::replace(&mut level.variant, variant) == variant {
            return;
        }
        let mut nodes = Vec::from_iter(level.objects[..level.object_ids.len()].iter().map(|object| object.node));
        nodes.dedup();
        let remade = level.objects.iter().zip(level.make_objects(&nodes));
        let materials = |shape: &Shape| Vec::from_iter(shape.parts().map(|part| part.material));
        let differing = remade.filter(|(old, new)| materials(&old.shape) != materials(&new.shape));
        let swaps: rustc_hash::FxHashMap<_, _> =
            differing.map(|(old, new)| (Arc::as_ptr(&old.shape), new.shape)).collect();
        for index in 0..level.objects.len() {
            let Some(shape) = swaps.get(&Arc::as_ptr(&level.objects[index].shape)) else { continue };
            level.objects[index].shape = shape.clone();
            let object = &level.objects[index];
            if !level.is_deleted(object) {
                self.changes.push(SceneChange::Change(object.id, level.proxy_of(object)));
            }
        }
    }

    /// Plays one of a level's animations; `None` for the default pose.
    pub fn set_animation(&mut self, id: LevelId, animation: Option<usize>) {
        let Some(Some(level)) = self.levels.get_mut(id) else { return };
        if level.animation() != animation {
            level.choose_animation(animation, &mut self.changes);
            level.advance(self.seconds, &mut self.changes);
            self.lights_changed = true;
        }
    }

    /// Moves animations, which loop, and particles to a time.
    pub fn set_time(&mut self, seconds: f64) {
        self.seconds = seconds;
        for level in self.levels.iter_mut().flatten() {
            self.lights_changed |= level.advance(seconds, &mut self.changes);
        }
    }

    pub fn seconds(&self) -> f64 {
        self.seconds
    }

    /// Whether the passing of time changes anything.
    pub fn is_animated(&self) -> bool {
        self.levels().any(|level| level.playback.is_some() || !level.emitters.is_empty())
    }

    pub fn has_changes(&self) -> bool {
        self.lights_changed || !self.changes.list.is_empty()
    }

    /// All that happened since the last call.
    pub fn take_changes(&mut self) -> SceneChanges {
        if std::mem::take(&mut self.lights_changed) {
            let lights = Lights::new(self.levels().flat_map(Level::placed_lights).collect(), &self.sky);
            self.changes.push(SceneChange::Lights(Arc::new(lights)));
        }
        // The next frame will need about as much room as a steady one, and not as much as a load.
        let steady = self.levels().map(|level| 2 * level.followers.len()).sum();
        let next =
            SceneChanges { list: Vec::with_capacity(steady), words: Vec::with_capacity(self.changes.words.len()) };
        std::mem::replace(&mut self.changes, next)
    }

    /// Replaces the pending changes with those that build the whole world, edits included, in an empty scene.
    pub fn start_over(&mut self) {
        self.changes = SceneChanges::default();
        self.changes.push(SceneChange::Sky(self.sky.clone()));
        for level in self.levels.iter_mut().flatten() {
            let animation = level.animation();
            level.choose_animation(animation, &mut SceneChanges::default());
            level.send_all(&mut self.changes);
            level.advance(self.seconds, &mut self.changes);
        }
        self.lights_changed = true;
    }

    pub fn levels(&self) -> impl Iterator<Item = &Level> {
        self.levels.iter().flatten()
    }

    pub fn level(&self, id: LevelId) -> Option<&Level> {
        self.levels.get(id)?.as_ref()
    }

    pub fn object(&self, id: ObjectId) -> Option<(&Level, &LevelObject)> {
        self.levels().find_map(|level| Some((level, &level.objects[level.index_of(id)?])))
    }

    pub fn material(&self, id: MaterialId) -> Option<(&Level, MaterialIndex)> {
        let level = self.levels().find(|level| level.material_ids.contains(&id.0))?;
        Some((level, MaterialIndex(id.0 - level.material_ids.start)))
    }

    pub fn sky(&self) -> &Sky {
        &self.sky
    }

    /// Around all levels as they were loaded; a box of side 2 if that is nothing, or a point.
    pub fn bounds(&self) -> Aabb {
        let bounds: Aabb = self.levels().map(|level| level.bounds).collect();
        match bounds.is_empty() {
            true => Aabb::around(glam::DVec3::ZERO, glam::DVec3::ONE),
            false if bounds.radius() == 0.0 => Aabb::around(bounds.center(), glam::DVec3::ONE),
            false => bounds,
        }
    }

    /// Every level's warnings; each names its file where there are several.
    pub fn warnings(&self) -> Vec<String> {
        let several = self.levels().count() > 1;
        let named = |level: &Level, warning: String| match several {
            true => format!("{}: {warning}", level.asset.path.file_name().unwrap_or_default().display()),
            false => warning,
        };
        self.levels().flat_map(|level| level.warnings().map(move |warning| named(level, warning))).collect()
    }
}
