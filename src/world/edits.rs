//! The user's edits, each of which returns the edit that undoes it. None touches a file.

use std::sync::Arc;

use glam::{DAffine3, DVec3};

use super::{Level, LevelId, LevelObject, MaterialId, ObjectId, SceneChange, Shape, Sky, World};
use crate::{
    config::Overrides,
    import::{Material, Transform},
};

/// All that can be edited about one object.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ObjectState {
    /// On top of the file's transform: moves and turns along the world's axes, and scales along the object's own.
    pub adjustment: Transform,
    pub hidden: bool,
    pub deleted: bool,
    pub overrides: Overrides,
    /// Pairs of a primitive's index and the material, of the same level, that it has in place of the file's.
    pub materials: Vec<(u32, MaterialId)>,
}

impl ObjectState {
    pub(super) fn applied_to(&self, world_from_object: &DAffine3) -> DAffine3 {
        let Transform { translation, rotation, scale } = self.adjustment;
        let basis = glam::DMat3::from_quat(rotation.as_dquat())
            * world_from_object.matrix3
            * glam::DMat3::from_diagonal(scale.as_dvec3());
        DAffine3::from_mat3_translation(basis, world_from_object.translation + translation)
    }

    pub(super) fn shape_from(&self, original: &Arc<Shape>) -> Arc<Shape> {
        let mut shape = original.clone();
        for &(primitive, material) in &self.materials {
            let parts = Arc::make_mut(&mut shape).lods.iter_mut().flat_map(|lod| &mut lod.parts);
            parts.filter(|part| part.primitive == primitive).for_each(|part| part.material = material);
        }
        shape
    }
}

#[derive(Clone, Debug)]
pub enum Edit {
    Object(ObjectId, ObjectState),
    /// Whether each object is hidden. No object is named twice.
    Hidden(Vec<(ObjectId, bool)>),
    Material(MaterialId, Arc<Material>),
    Sky(Sky),
    /// Several edits as one step.
    Group(Vec<Edit>),
}

impl Edit {
    /// Whether it changes the same thing as `other`.
    fn has_target_of(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Object(a, _), Self::Object(b, _)) => a == b,
            (Self::Material(a, _), Self::Material(b, _)) => a == b,
            (Self::Group(a), Self::Group(b)) => {
                a.len() == b.len() && a.iter().zip(b.iter().rev()).all(|(a, b)| a.has_target_of(b))
            }
            _ => false,
        }
    }

    /// Drops whatever it does to a level. Returns whether anything is left.
    fn leave_out(&mut self, level: &Level) -> bool {
        match self {
            Self::Object(object, _) => level.index_of(*object).is_none(),
            Self::Hidden(objects) => {
                objects.retain(|(object, _)| level.index_of(*object).is_none());
                !objects.is_empty()
            }
            Self::Material(material, _) => !level.material_ids.contains(&material.0),
            Self::Sky(_) => true,
            Self::Group(edits) => {
                edits.retain_mut(|edit| edit.leave_out(level));
                !edits.is_empty()
            }
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct History {
    undo: Vec<Edit>,
    redo: Vec<Edit>,
    applied: u64,
}

impl World {
    /// Makes an edit that [`Self::undo`] can take back. One that names something gone does nothing.
    pub fn edit(&mut self, edit: Edit) {
        if let Some(inverse) = self.apply(edit) {
            self.history.undo.push(inverse);
            self.history.redo.clear();
        }
    }

    /// Like [`Self::edit`], but one step with the edit before if that changed the same thing: for a drag.
    pub fn continue_edit(&mut self, edit: Edit) {
        if self.history.redo.is_empty() && self.history.undo.last().is_some_and(|last| last.has_target_of(&edit)) {
            self.apply(edit);
        } else {
            self.edit(edit);
        }
    }

    /// Makes the edits so far part of the world as it starts.
    pub fn forget_history(&mut self) {
        self.history = History::default();
    }

    /// The edits that undo would make and those that redo would, each with the next one last.
    pub fn history(&self) -> [&[Edit]; 2] {
        [&self.history.undo, &self.history.redo]
    }

    pub fn set_history(&mut self, [undo, redo]: [Vec<Edit>; 2]) {
        (self.history.undo, self.history.redo) = (undo, redo);
    }

    /// Rises with each edit, undo and redo.
    pub fn edit_count(&self) -> u64 {
        self.history.applied
    }

    pub fn can_undo(&self) -> bool {
        !self.history.undo.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.history.redo.is_empty()
    }

    pub fn undo(&mut self) {
        let inverse = self.history.undo.pop().and_then(|edit| self.apply(edit));
        self.history.redo.extend(inverse);
    }

    pub fn redo(&mut self) {
        let inverse = self.history.redo.pop().and_then(|edit| self.apply(edit));
        self.history.undo.extend(inverse);
    }

    /// Adds a copy of an object, `offset` away, as an edit. The copy follows the same node.
    pub fn duplicate(&mut self, original: ObjectId, offset: DVec3) -> Option<ObjectId> {
        self.duplicate_all(&[original], offset).pop()
    }

    /// Like [`Self::duplicate`], as one edit.
    pub fn duplicate_all(&mut self, originals: &[ObjectId], offset: DVec3) -> Vec<ObjectId> {
        let copy = |original: &ObjectId| {
            let (level, object) = self.object(*original)?;
            let (level, mut state, object) = (level.id, level.state_of(object), object.clone());
            let id = ObjectId(self.object_ids.take(1).start);
            let level = self.levels[level].as_mut()?;
            level.copies.insert(id, level.objects.len());
            level.objects.push(LevelObject { id, hidden_by_user: Some(state.hidden), ..object });
            level.edits.insert(id, ObjectState { deleted: true, ..state.clone() });
            state.adjustment.translation += offset;
            Some((id, Edit::Object(id, ObjectState { deleted: false, ..state })))
        };
        let (copies, edits) = originals.iter().filter_map(copy).unzip();
        self.levels.iter_mut().flatten().for_each(Level::find_followers);
        self.edit(Edit::Group(edits));
        copies
    }

    /// Ids are handed out again, so the history must not outlive the level that it names.
    pub(super) fn forget_edits_of(&mut self, level: LevelId) {
        let Some(Some(level)) = self.levels.get(level) else { return };
        self.history.undo.retain_mut(|edit| edit.leave_out(level));
        self.history.redo.retain_mut(|edit| edit.leave_out(level));
    }

    fn apply(&mut self, edit: Edit) -> Option<Edit> {
        self.history.applied += 1;
        match edit {
            Edit::Object(id, state) => Some(Edit::Object(id, self.set_object(id, state)?)),
            Edit::Hidden(mut objects) => {
                objects.retain_mut(|(id, hidden)| self.set_hidden(*id, *hidden).map(|was| *hidden = was).is_some());
                (!objects.is_empty()).then_some(Edit::Hidden(objects))
            }
            Edit::Material(id, material) => {
                let (level, index) = self.material(id).map(|(level, index)| (level.id, index))?;
                let level = self.levels[level].as_mut()?;
                level.send_material(index, level.as_animated(index, material.clone()), &mut self.changes);
                Some(Edit::Material(id, std::mem::replace(&mut level.materials[index], material)))
            }
            Edit::Sky(sky) => {
                self.changes.push(SceneChange::Sky(sky.clone()));
                self.lights_changed = true;
                Some(Edit::Sky(std::mem::replace(&mut self.sky, sky)))
            }
            Edit::Group(edits) => {
                let mut inverses = Vec::from_iter(edits.into_iter().filter_map(|edit| self.apply(edit)));
                inverses.reverse();
                (!inverses.is_empty()).then_some(Edit::Group(inverses))
            }
        }
    }

    /// Returns whether the object was hidden.
    fn set_hidden(&mut self, id: ObjectId, hidden: bool) -> Option<bool> {
        let (level, index) = find_mut(&mut self.levels, id)?;
        let was = level.objects[index].hidden_by_user.replace(hidden);
        level.send_hidden(index, &mut self.changes);
        Some(was == Some(true))
    }

    /// Returns the state that the object had.
    fn set_object(&mut self, id: ObjectId, mut new: ObjectState) -> Option<ObjectState> {
        let (level, index) = find_mut(&mut self.levels, id)?;
        new.materials.retain(|(_, material)| level.material_ids.contains(&material.0));
        let old = level.state_of(&level.objects[index]);
        level.edits.insert(id, new.clone());
        level.objects[index].hidden_by_user = Some(new.hidden);
        let (object, changes) = (&level.objects[index], &mut self.changes);
        match (old.deleted, new.deleted) {
            (true, true) => {}
            (false, true) => changes.push(SceneChange::Remove(id)),
            (true, false) => level.send_add(index, changes),
            (false, false) => {
                if (old.overrides, &old.materials) != (new.overrides, &new.materials) {
                    changes.push(SceneChange::Change(id, level.proxy_of(object)));
                }
                if old.adjustment != new.adjustment {
                    changes.push(SceneChange::Move(id, level.placement_of(object)));
                }
                level.send_hidden(index, changes);
            }
        }
        Some(old)
    }
}

/// An object's level, and its index there.
fn find_mut(levels: &mut [Option<Level>], id: ObjectId) -> Option<(&mut Level, usize)> {
    levels.iter_mut().flatten().find_map(|level| level.index_of(id).map(|index| (level, index)))
}
