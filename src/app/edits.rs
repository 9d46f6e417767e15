//! Edits as differences from a file, under names that find their objects and materials in another version of it.

use std::{cell::LazyCell, sync::Arc};

use glam::DVec3;
use rustc_hash::FxHashMap;
use strum::VariantArray;

use crate::{
    config::{MaterialSetup, ObjectSetup, Overrides},
    import::{AlphaMode, Asset, Factor, Material, MaterialIndex, NodeIndex, Transform},
    report::words::counted,
    world::{Edit, Level, LevelId, LevelObject, ObjectId, ObjectState, World},
};

fn overrides_in_file(level: &Level, object: &LevelObject) -> Overrides {
    level.asset.nodes[object.node].details.as_ref().map(|details| details.overrides).unwrap_or_default()
}

impl ObjectSetup {
    pub(super) fn of(level: &Level, object: &LevelObject, state: &ObjectState) -> Self {
        let (Transform { translation, rotation, scale }, still) = (state.adjustment, Transform::default());
        let (own, first_material) = (level.objects_of(object.node), level.material_id(MaterialIndex(0)).0);
        let materials = state.materials.iter().map(|(primitive, material)| (*primitive, material.0 - first_material));
        Self {
            node: object.node.0,
            name: level.asset.nodes[object.node].name.to_string(),
            section: own.iter().position(|own| Arc::ptr_eq(&own.shape, &object.shape)).unwrap_or(0),
            is_copy: own.iter().all(|own| own.id != object.id),
            hidden: state.hidden,
            deleted: state.deleted,
            translation: (translation != still.translation).then_some(translation),
            rotation: (rotation != still.rotation).then_some(rotation),
            scale: (scale != still.scale).then_some(scale),
            materials: materials.collect(),
            overrides: (state.overrides != overrides_in_file(level, object)).then_some(state.overrides),
        }
    }

    pub(super) fn changes_anything(&self) -> bool {
        let unedited = || Self { node: self.node, name: self.name.clone(), section: self.section, ..Self::default() };
        if self.is_copy { !self.deleted } else { *self != unedited() }
    }

    /// The edit that makes an object so. `None` if there is no such object.
    pub(super) fn edit_of(&self, world: &World, id: ObjectId) -> Option<Edit> {
        let ((level, object), still) = (world.object(id)?, Transform::default());
        let materials = self.materials.iter().filter(|(_, material)| (*material as usize) < level.materials.len());
        let state = ObjectState {
            adjustment: Transform {
                translation: self.translation.unwrap_or(still.translation),
                rotation: self.rotation.unwrap_or(still.rotation),
                scale: self.scale.unwrap_or(still.scale),
            },
            hidden: self.hidden,
            deleted: self.deleted,
            overrides: self.overrides.unwrap_or(overrides_in_file(level, object)),
            materials: materials
                .map(|(primitive, material)| (*primitive, level.material_id(MaterialIndex(*material))))
                .collect(),
        };
        Some(Edit::Object(id, state))
    }
}

/// Finds a node by its number, or by its name if that number has gone to another.
pub(super) fn node_finder(asset: &Asset) -> impl Fn(u32, &str) -> Option<NodeIndex> {
    let nodes = &asset.nodes;
    let by_name =
        LazyCell::new(|| FxHashMap::from_iter(nodes.enumerate().rev().map(|(index, node)| (&*node.name, index))));
    move |number, name| {
        let is_right = name.is_empty() || nodes.get(NodeIndex(number)).is_some_and(|node| *node.name == *name);
        if is_right { Some(NodeIndex(number)) } else { by_name.get(name).copied() }
    }
}

/// Likewise a material.
pub(super) fn find_material(asset: &Asset, number: u32, name: &str) -> Option<MaterialIndex> {
    let is_right = |index: &MaterialIndex| {
        asset.materials.get(*index).is_some_and(|material| name.is_empty() || material.name == name)
    };
    [MaterialIndex(number)].into_iter().chain(asset.materials.ids().filter(|_| !name.is_empty())).find(is_right)
}

/// Edits each object that a level has, making the copies among them, and returns their ids.
pub(super) fn edit_objects(world: &mut World, level: LevelId, wanted: &[ObjectSetup]) -> Vec<Option<ObjectId>> {
    let Some(level) = world.level(level) else { return vec![None; wanted.len()] };
    let mut found = {
        let find_node = node_finder(&level.asset);
        let find = |object: &ObjectSetup| level.objects_of(find_node(object.node, &object.name)?).get(object.section);
        Vec::from_iter(wanted.iter().map(|object| Some(find(object)?.id)))
    };
    let copied =
        Vec::from_iter(found.iter_mut().zip(wanted).filter_map(|(id, object)| id.as_mut().filter(|_| object.is_copy)));
    if !copied.is_empty() {
        let copies = world.duplicate_all(&Vec::from_iter(copied.iter().map(|id| **id)), DVec3::ZERO);
        copied.into_iter().zip(copies).for_each(|(id, copy)| *id = copy);
    }
    let edits = wanted.iter().zip(&found).filter_map(|(object, id)| object.edit_of(world, (*id)?));
    world.edit(Edit::Group(edits.collect()));
    found
}

fn key_of(factor: Factor) -> String {
    <&str>::from(factor).replace('_', "-")
}

impl MaterialSetup {
    pub(super) fn of(level: &Level, index: MaterialIndex, edited: &Material) -> Self {
        let own = &level.asset.materials[index];
        let factors = Factor::VARIANTS.iter().filter(|factor| edited.factors[**factor] != own.factors[**factor]);
        Self {
            material: index.0,
            name: own.name.clone(),
            alpha_mode: (edited.alpha_mode != own.alpha_mode).then(|| edited.alpha_mode.to_string()),
            double_sided: (edited.double_sided != own.double_sided).then_some(edited.double_sided),
            factors: factors.map(|factor| (key_of(*factor), edited.factors[*factor].into())).collect(),
        }
    }

    /// Those of a level that are not as its file has them.
    pub(super) fn all_of(level: &Level) -> Vec<Self> {
        let edited =
            level.materials.enumerate().filter(|(index, material)| **material != level.asset.materials[*index]);
        edited.map(|(index, material)| Self::of(level, index, material)).collect()
    }

    /// The edit that makes it so in a level. The error says why there is none.
    pub(super) fn edit_in(&self, level: &Level) -> Result<Edit, String> {
        let index = find_material(&level.asset, self.material, &self.name).ok_or("is no longer in its file")?;
        let mut material = Material::clone(&level.asset.materials[index]);
        if let Some(name) = &self.alpha_mode {
            let mode = AlphaMode::VARIANTS.iter().find(|mode| mode.to_string() == *name);
            material.alpha_mode = *mode.ok_or_else(|| format!("cannot have the alpha mode {name:?}"))?;
        }
        material.double_sided = self.double_sided.unwrap_or(material.double_sided);
        for (key, values) in &self.factors {
            let factor = Factor::VARIANTS.iter().find(|factor| key_of(**factor) == *key);
            let own = &mut material.factors[*factor.ok_or_else(|| format!("has no factor {key:?}"))?];
            if values.len() != own.len() || !values.iter().all(|value| value.is_finite()) {
                return Err(format!("needs {} for {key}", counted(own.len() as u64, "finite number")));
            }
            own.copy_from_slice(values);
        }
        Ok(Edit::Material(level.material_id(index), Arc::new(material)))
    }

    /// The error is a warning for the user.
    pub(super) fn apply(&self, world: &mut World, level: LevelId) -> Result<(), String> {
        let Self { material, name, .. } = self;
        let edit = world.level(level).map(|level| self.edit_in(level)).transpose();
        let edit = edit.map_err(|why| format!("material {material} {name:?} {why}, so its edits are left out"))?;
        world.edit(Edit::Group(edit.into_iter().collect()));
        Ok(())
    }
}
