//! A level as the user has arranged it, in a form that another world, or another version of its file, can take.

use std::sync::Arc;

use glam::DVec3;

use super::{Edit, Level, LevelId, LevelObject, MaterialId, ObjectState, World};
use crate::import::{Asset, Material, MaterialIndex, NodeIndex};

#[derive(Clone, Debug)]
pub struct LevelSnapshot {
    pub id: LevelId,
    /// Any asset that keeps this one's numbering can take its place.
    pub asset: Arc<Asset>,
    pub scene: usize,
    pub variant: Option<u32>,
    pub hidden: bool,
    pub animation: Option<usize>,
    pub objects: Vec<EditedObject>,
    pub materials: Vec<(MaterialIndex, Arc<Material>)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct EditedObject {
    pub node: NodeIndex,
    /// Which of the node's objects it is, or is a copy of.
    place: usize,
    is_copy: bool,
    /// Its materials count from the level's first.
    state: ObjectState,
}

impl Level {
    pub fn snapshot(&self) -> LevelSnapshot {
        let edited = self.edited().filter(|object| object.is_hidden_by_user() || self.edit_of(object).is_some());
        let object = |object: &LevelObject| {
            let place = self.objects_of(object.node).iter().position(|own| Arc::ptr_eq(&own.shape, &object.shape));
            let mut state = self.state_of(object);
            state.materials.iter_mut().for_each(|(_, material)| material.0 -= self.material_ids.start);
            let is_copy = !self.object_ids.contains(&object.id.0);
            let overrides = self.asset.nodes[object.node].overrides();
            let is_idle =
                if is_copy { state.deleted } else { state == ObjectState { overrides, ..Default::default() } };
            (!is_idle).then_some(EditedObject { node: object.node, place: place.unwrap_or(0), is_copy, state })
        };
        let materials = self.materials.enumerate();
        let materials = materials.filter(|(index, material)| !Arc::ptr_eq(material, &self.asset.materials[*index]));
        LevelSnapshot {
            id: self.id,
            asset: self.asset.clone(),
            scene: self.scene,
            variant: self.variant,
            hidden: self.hidden,
            animation: self.animation(),
            objects: edited.filter_map(object).collect(),
            materials: materials.map(|(index, material)| (index, material.clone())).collect(),
        }
    }
}

impl World {
    /// Loads a level in place of the one with its id. Its edits stand, and are not steps that undo can take back.
    pub fn restore(&mut self, snapshot: &LevelSnapshot) {
        let id = snapshot.id;
        self.replace_level(id, snapshot.asset.clone(), snapshot.scene);
        self.set_animation(id, snapshot.animation);
        self.set_variant(id, snapshot.variant);
        self.set_level_hidden(id, snapshot.hidden);

        let history = std::mem::take(&mut self.history);
        let materials = self.level(id).map_or(0..0, |level| level.material_ids.clone());
        for (index, material) in snapshot.materials.iter().filter(|(index, _)| index.0 < materials.len() as u32) {
            self.edit(Edit::Material(MaterialId(materials.start + index.0), material.clone()));
        }
        for EditedObject { node, place, is_copy, state } in &snapshot.objects {
            let original = self.level(id).and_then(|level| Some(level.objects_of(*node).get(*place)?.id));
            let object = if *is_copy { original.and_then(|id| self.duplicate(id, DVec3::ZERO)) } else { original };
            let mut state = state.clone();
            state.materials.iter_mut().for_each(|(_, material)| material.0 += materials.start);
            object.into_iter().for_each(|object| self.edit(Edit::Object(object, state.clone())));
        }
        self.history = history;
    }
}
