//! Carries edits, their history and the cameras over to levels that are read again, in other scenes, or mended by advice.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{
    Stage,
    edits::{edit_objects, find_material, node_finder},
};
use crate::{
    config::{CameraSource, LevelSetup, MaterialSetup, ObjectSetup},
    import::{Asset, MaterialIndex, NodeIndex},
    report::words::counted,
    world::{Edit, Level, LevelId, ObjectId, World},
};

/// Edits to objects that the levels do not have just now. They wait for a scene, or a version of the file, that does.
#[derive(Default)]
pub(super) struct Shelf(Vec<(LevelId, ObjectSetup)>);

impl Shelf {
    pub fn forget(&mut self, level: LevelId) {
        self.0.retain(|(own, _)| *own != level);
    }

    pub fn warning(&self) -> Option<String> {
        let (_, ObjectSetup { node, name, .. }) = self.0.first()?;
        let objects = counted(self.0.len() as u64, "edited object");
        Some(format!("the scene shown lacks {objects}, first node {node} {name:?}. Edits come back with their nodes"))
    }
}

pub(super) struct Carried {
    pub old: World,
    ids: FxHashMap<ObjectId, ObjectId>,
    pub warnings: Vec<String>,
}

impl Carried {
    /// Of an object that was edited or asked for, if it is still there.
    pub fn new_id(&self, id: ObjectId) -> Option<ObjectId> {
        if self.old.object(id).is_some() { self.ids.get(&id).copied() } else { Some(id) }
    }
}

impl Stage {
    /// Each of the new world's levels has the id of the one that it stands for.
    pub(super) fn carry_over_to(&mut self, new: World, shelf: &mut Shelf, asked_for: &[ObjectId]) -> Carried {
        let old = std::mem::replace(&mut self.world, new);
        self.world.set_time(old.seconds());
        if old.sky().path().is_some() {
            self.world.edit(Edit::Sky(old.sky().clone()));
        }
        self.carry_over_from(old, shelf, asked_for)
    }

    /// Gives one level another asset. The others are left as they are.
    pub(super) fn carry_over_to_asset(
        &mut self,
        id: LevelId,
        asset: Arc<Asset>,
        shelf: &mut Shelf,
        asked_for: &[ObjectId],
    ) -> Carried {
        let old = self.world.set_aside(id);
        old.levels().for_each(|level| LevelSetup::choices_of(level).show(&mut self.world, id, asset.clone()));
        self.carry_over_from(old, shelf, asked_for)
    }

    /// Whatever `old` does not hold keeps its id.
    fn carry_over_from(&mut self, old: World, shelf: &mut Shelf, asked_for: &[ObjectId]) -> Carried {
        let mut carried = Carried { old, ids: FxHashMap::default(), warnings: Vec::new() };
        let old = &carried.old;
        for level in old.levels() {
            let Some(new) = self.world.level(level.id) else { continue };
            let (choices, asset) =
                (LevelSetup { scene: Some(new.scene), ..LevelSetup::choices_of(level) }, new.asset.clone());
            choices.show(&mut self.world, level.id, asset);
            carry_objects(level, &mut self.world, shelf, &mut carried.ids);
            find_unedited(old, level, &self.world, asked_for, &mut carried.ids);
            let materials = MaterialSetup::all_of(level);
            carried
                .warnings
                .extend(materials.iter().filter_map(|material| material.apply(&mut self.world, level.id).err()));
        }
        let carry = |edit| carry_edit(edit, &carried, &self.world);
        self.world.set_history(old.history().map(|edits| edits.iter().filter_map(carry).collect()));
        self.carry_cameras(old);
        carried
    }

    fn carry_cameras(&mut self, old: &World) {
        let Some((old, new)) = old.level(LevelId::PERSISTENT).zip(self.world.level(LevelId::PERSISTENT)) else {
            return;
        };
        let find_node = node_finder(&new.asset);
        for view in &mut self.views {
            if let CameraSource::File { node } = &mut view.camera {
                let found = old.asset.nodes.get(NodeIndex(*node)).and_then(|own| find_node(*node, &own.name));
                *node = found.map_or(*node, |found| found.0);
            }
        }
    }
}

/// With the materials that it has been given numbered as the new level has them.
fn renumbered(mut object: ObjectSetup, old: &Level, new: &Level) -> ObjectSetup {
    object.materials.retain_mut(|(_, number)| {
        let found = find_material(&new.asset, *number, &old.asset.materials[MaterialIndex(*number)].name);
        found.map(|found| *number = found.0).is_some()
    });
    object
}

/// Even objects that are as the file has them again, and deleted copies, which the history may name.
fn carry_objects(old: &Level, world: &mut World, shelf: &mut Shelf, ids: &mut FxHashMap<ObjectId, ObjectId>) {
    let Some(new) = world.level(old.id) else { return };
    let shelved = shelf.0.extract_if(.., |(level, _)| *level == old.id).map(|(_, object)| object);
    let objects = old.edited().map(|object| ObjectSetup::of(old, object, &old.state_of(object))).chain(shelved);
    let objects = Vec::from_iter(objects.map(|object| renumbered(object, old, new)));
    let found = edit_objects(world, old.id, &objects);
    ids.extend(old.edited().zip(&found).filter_map(|(object, found)| Some((object.id, (*found)?))));
    let missing = objects.into_iter().zip(found).filter(|(object, found)| found.is_none() && object.changes_anything());
    shelf.0.extend(missing.map(|(object, _)| (old.id, object)));
}

fn find_unedited(
    old: &World,
    level: &Level,
    new: &World,
    wanted: &[ObjectId],
    ids: &mut FxHashMap<ObjectId, ObjectId>,
) {
    let Some(new) = new.level(level.id) else { return };
    let find_node = node_finder(&new.asset);
    for (_, object) in wanted.iter().filter_map(|id| old.object(*id)).filter(|(owner, _)| owner.id == level.id) {
        let section = level.objects_of(object.node).iter().position(|own| own.id == object.id);
        let node = find_node(object.node.0, &level.asset.nodes[object.node].name);
        let found = node.zip(section).and_then(|(node, section)| new.objects_of(node).get(section));
        ids.extend(found.map(|found| (object.id, found.id)));
    }
}

/// `None` if nothing that it changes is left.
fn carry_edit(edit: &Edit, carried: &Carried, new: &World) -> Option<Edit> {
    match edit {
        Edit::Object(id, state) => {
            let Some((level, object)) = carried.old.object(*id) else { return Some(edit.clone()) };
            renumbered(ObjectSetup::of(level, object, state), level, new.level(level.id)?)
                .edit_of(new, carried.new_id(*id)?)
        }
        Edit::Hidden(objects) => {
            let objects =
                Vec::from_iter(objects.iter().filter_map(|(id, hidden)| Some((carried.new_id(*id)?, *hidden))));
            (!objects.is_empty()).then_some(Edit::Hidden(objects))
        }
        Edit::Material(id, material) => {
            let Some((level, index)) = carried.old.material(*id) else { return Some(edit.clone()) };
            MaterialSetup::of(level, index, material).edit_in(new.level(level.id)?).ok()
        }
        Edit::Sky(_) => Some(edit.clone()),
        Edit::Group(edits) => {
            let edits = Vec::from_iter(edits.iter().filter_map(|edit| carry_edit(edit, carried, new)));
            (!edits.is_empty()).then_some(Edit::Group(edits))
        }
    }
}
