//! Lets another thread build a level, which the world then takes in one step.

use super::{LevelId, SceneChange, World};
use crate::base::Ranges;

/// The object and material ids that a world has handed out.
#[derive(Debug, PartialEq)]
pub struct TakenIds([Ranges; 2]);

impl World {
    pub fn taken_ids(&self) -> TakenIds {
        TakenIds([self.object_ids.clone(), self.material_ids.clone()])
    }

    /// A world without levels, which hands out the ids that this one would next.
    pub fn draft(&self) -> Self {
        let TakenIds([object_ids, material_ids]) = self.taken_ids();
        Self { object_ids, material_ids, seconds: self.seconds, ..Self::default() }
    }

    /// Takes the level that a draft has in a place that is free here. [`Self::taken_ids`] must be as it was when the
    /// draft was made.
    pub fn adopt(&mut self, mut draft: Self, id: LevelId) {
        *self.levels.entry(id) = draft.levels.entry(id).take();
        (self.object_ids, self.material_ids, self.lights_changed) = (draft.object_ids, draft.material_ids, true);
        // The draft's changes are many and those pending here are few, so it is these that move.
        let mut pending = std::mem::replace(&mut self.changes, draft.changes);
        let shift = self.changes.words.len() as u32;
        for change in &mut pending.list {
            if let SceneChange::Deform { words, .. } = change {
                *words = words.start + shift..words.end + shift;
            }
        }
        self.changes.list.splice(..0, pending.list);
        self.changes.words.extend(pending.words);
    }
}
