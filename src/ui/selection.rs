//! The one selection that the views, the outliner and every table share.

use std::sync::Arc;

use crate::{
    base::Aabb,
    draw::BucketId,
    import::NodeIndex,
    scene::{BatchId, Tables},
    world::{Edit, Level, LevelId, ObjectId, ObjectState, World},
};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selection {
    /// By rising id.
    pub objects: Arc<[ObjectId]>,
    /// The object that the details describe.
    pub primary: Option<ObjectId>,
    /// One of the primary object's batches, if the user named one.
    pub batch: Option<BatchId>,
    /// The bucket or the node that the objects were chosen by.
    pub group: Option<Group>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Group {
    Bucket(BucketId),
    Node(LevelId, NodeIndex),
}

impl Selection {
    pub fn of_objects(objects: impl IntoIterator<Item = ObjectId>) -> Self {
        let mut objects = Vec::from_iter(objects);
        let primary = objects.first().copied();
        objects.sort_unstable();
        objects.dedup();
        Self { objects: objects.into(), primary, ..Self::default() }
    }

    pub fn of_batch(tables: &Tables, batch: BatchId) -> Self {
        let Some(row) = tables.batches.get(batch) else { return Self::default() };
        Self { batch: Some(batch), ..Self::of_objects([row.object]) }
    }

    pub fn of_bucket(tables: &Tables, bucket: BucketId) -> Self {
        let Some(pass) = tables.buckets.get(bucket).map(|bucket| bucket.command.pipeline.pass) else {
            return Self::default();
        };
        let members = || tables.batches.iter().filter(|(_, batch)| batch.bucket(pass) == Some(bucket));
        let objects = Self::of_objects(members().map(|(_, batch)| batch.object));
        Self { batch: members().next().map(|(id, _)| id), group: Some(Group::Bucket(bucket)), ..objects }
    }

    /// The objects of a node and of all that lies under it.
    pub fn of_node(level: &Level, node: NodeIndex) -> Self {
        let (mut objects, mut stack) = (Vec::new(), vec![node]);
        while let Some(node) = stack.pop() {
            let present = level.objects_of(node).iter().filter(|object| !level.is_deleted(object));
            objects.extend(present.map(|object| object.id));
            stack.extend(level.asset.nodes[node].children.iter().rev());
        }
        Self { group: Some(Group::Node(level.id, node)), ..Self::of_objects(objects) }
    }

    /// With `other` as well; without it, if all of it is here already.
    pub fn toggled(&self, other: Self) -> Self {
        if other.objects.iter().all(|object| self.contains(*object)) {
            return Self::of_objects(self.objects.iter().copied().filter(|object| !other.contains(*object)));
        }
        let objects = Self::of_objects(self.objects.iter().chain(&*other.objects).copied()).objects;
        Self { objects, group: None, ..other }
    }

    /// What a click on `clicked` selects: with Ctrl or Shift held, it adds.
    pub fn after_click(&self, ui: &egui::Ui, clicked: Self) -> Self {
        if is_adding(ui) { self.toggled(clicked) } else { clicked }
    }

    pub fn contains(&self, object: ObjectId) -> bool {
        self.objects.binary_search(&object).is_ok()
    }

    pub fn is_empty(&self) -> bool {
        self.objects.is_empty()
    }

    pub fn bounds(&self, world: &World) -> Aabb {
        self.objects.iter().filter_map(|id| world.object(*id)).map(|(level, object)| level.bounds_of(object)).collect()
    }

    pub fn hiding(&self, is_hidden: bool) -> Edit {
        Edit::Hidden(self.objects.iter().map(|object| (*object, is_hidden)).collect())
    }

    /// One step that makes the same change to every object.
    pub fn edited(&self, world: &World, change: impl Fn(&mut ObjectState)) -> Edit {
        let edit = |id: &ObjectId| {
            let (level, object) = world.object(*id)?;
            let mut state = level.state_of(object);
            change(&mut state);
            Some(Edit::Object(*id, state))
        };
        Edit::Group(self.objects.iter().filter_map(edit).collect())
    }
}

/// What to call a click that [`is_adding`].
pub const ADDING_CLICK: &str = if cfg!(target_os = "macos") { "Cmd+click" } else { "Ctrl+click" };

pub fn is_adding(ui: &egui::Ui) -> bool {
    ui.input(|input| input.modifiers.command || input.modifiers.shift)
}
