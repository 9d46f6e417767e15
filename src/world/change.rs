//! Scene changes: the only link from the world to the scene.

use std::{ops::Range, sync::Arc};

use glam::{DAffine3, DVec3, Mat3, Vec4};

use super::{LevelId, Lights, MaterialId, ObjectId, Shape, Sky};
use crate::{
    base::Aabb,
    config::Overrides,
    import::{Asset, Material, NodeIndex},
};

/// The render side's own copy of what an object needs.
#[derive(Clone, Debug)]
pub struct Proxy {
    pub level: LevelId,
    pub node: NodeIndex,
    pub shape: Arc<Shape>,
    pub overrides: Overrides,
}

/// Where an object is. Only the position needs 64 bits.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Placement {
    pub position: DVec3,
    pub basis: Mat3,
}

impl Placement {
    /// Keeps squares of distances within `f32`.
    const LIMIT: f64 = 1e11;

    /// A transform too large to draw collapses to a point.
    #[inline]
    pub fn new(world_from_object: &DAffine3) -> Self {
        let DAffine3 { matrix3, translation } = *world_from_object;
        let size = matrix3.x_axis.abs() + matrix3.y_axis.abs() + matrix3.z_axis.abs() + translation.abs();
        if size.cmplt(DVec3::splat(Self::LIMIT)).all() {
            Self { position: translation, basis: matrix3.as_mat3() }
        } else {
            Self { position: DVec3::ZERO, basis: Mat3::ZERO }
        }
    }

    #[inline]
    pub fn world_from_object(&self) -> DAffine3 {
        DAffine3::from_mat3_translation(self.basis.as_dmat3(), self.position)
    }

    #[inline]
    pub fn is_mirrored(&self) -> bool {
        self.basis.as_dmat3().determinant() < 0.0
    }
}

#[derive(Clone, Debug)]
pub enum SceneChange {
    /// A level's file, for the names in it; `None` once all its objects are gone.
    Level(LevelId, Option<Arc<Asset>>),
    /// Adds a material or changes it. One that an animation drives equals no other.
    Material {
        id: MaterialId,
        material: Arc<Material>,
        animated: bool,
    },
    RemoveMaterial(MaterialId),
    Add(ObjectId, Proxy, Placement),
    /// A new mesh, material or override for an object that is there.
    Change(ObjectId, Proxy),
    Remove(ObjectId),
    Move(ObjectId, Placement),
    Hide(ObjectId, bool),
    /// This frame's pose or particles, as a range of [`SceneChanges::words`], and their bounds in the object's space.
    Deform {
        object: ObjectId,
        words: Range<u32>,
        bounds: Aabb,
    },
    Lights(Arc<Lights>),
    Sky(Sky),
    /// The shaders that commands name are new.
    ShadersReloaded,
}

/// All that happened to the world since the last frame, in order.
#[derive(Clone, Debug, Default)]
pub struct SceneChanges {
    pub list: Vec<SceneChange>,
    /// The data of every [`SceneChange::Deform`], so that none allocates.
    pub words: Vec<Vec4>,
}

impl SceneChanges {
    #[inline]
    pub(super) fn push(&mut self, change: SceneChange) {
        self.list.push(change);
    }

    /// Sends what `write` appends to the words, with the bounds that it returns.
    pub(super) fn deform(&mut self, object: ObjectId, write: impl FnOnce(&mut Vec<Vec4>) -> Aabb) {
        let start = self.words.len() as u32;
        let bounds = write(&mut self.words);
        self.push(SceneChange::Deform { object, words: start..self.words.len() as u32, bounds });
    }
}
