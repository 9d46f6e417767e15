//! One glTF file in the world: its objects, materials, lights and cameras as they stand now.

use std::{ops::Range, sync::Arc};

use rustc_hash::FxHashMap;

use super::{
    Hierarchy, LevelId, MaterialId, ObjectId, ObjectState, PlacedLight, Shape, lights::Gains, playback::Playback,
    shape::ShapeMaker,
};
use crate::{
    base::{Aabb, IdVec, Ranges},
    config::Lens,
    import::{
        Asset, CameraIndex, Light, LightIndex, Material, MaterialIndex, MeshIndex, NodeDetails, NodeIndex, Target,
    },
};

/// A mesh node, a section of a landscape, a morphing instance, or a copy of one of these.
#[derive(Clone, Debug)]
pub struct LevelObject {
    pub id: ObjectId,
    pub node: NodeIndex,
    /// As the file has it, before edits.
    pub shape: Arc<Shape>,
    /// `None` until it is first edited. It is kept here, and not in `Level::edits`, as one step may hide millions.
    pub(super) hidden_by_user: Option<bool>,
    /// What the scene was last told.
    pub(super) sent_hidden: bool,
}

impl LevelObject {
    #[inline]
    pub fn is_hidden_by_user(&self) -> bool {
        self.hidden_by_user == Some(true)
    }
}

#[derive(Debug)]
pub struct Level {
    pub id: LevelId,
    pub asset: Arc<Asset>,
    /// Which of the file's scenes is shown.
    pub scene: usize,
    pub variant: Option<u32>,
    pub hidden: bool,
    pub hierarchy: Hierarchy,
    /// In node order, with consecutive ids; then any copies.
    pub objects: Vec<LevelObject>,
    /// Around its objects at rest, as loaded.
    pub bounds: Aabb,
    /// With edits, without animation.
    pub materials: IdVec<MaterialIndex, Arc<Material>>,
    /// The camera nodes, in node order.
    pub cameras: Vec<(NodeIndex, CameraIndex)>,
    pub(super) object_ids: Range<u32>,
    pub(super) material_ids: Range<u32>,
    pub(super) animated_materials: IdVec<MaterialIndex, bool>,
    /// Their `hidden` is not read.
    pub(super) edits: FxHashMap<ObjectId, ObjectState>,
    /// Each copy's index into `objects`.
    pub(super) copies: FxHashMap<ObjectId, usize>,
    pub(super) weights: FxHashMap<NodeIndex, Vec<f32>>,
    pub(super) lights: IdVec<LightIndex, Light>,
    pub(super) light_nodes: Vec<(NodeIndex, LightIndex)>,
    pub(super) light_gains: Gains,
    pub(super) lenses: IdVec<CameraIndex, Lens>,
    pub(super) playback: Option<Playback>,
    /// The indices into `objects` of those that the animation can change, and of emitters.
    pub(super) followers: Vec<usize>,
    pub(super) emitters: Vec<usize>,
    /// Which nodes the last sample moved, or gave new weights.
    pub(super) moved: IdVec<NodeIndex, bool>,
    pub(super) particle_step: i64,
}

impl Level {
    pub(super) fn new(
        id: LevelId,
        asset: Arc<Asset>,
        scene: usize,
        object_ids: &mut Ranges,
        material_ids: &mut Ranges,
    ) -> Self {
        let hierarchy = Hierarchy::new(&asset, scene);
        let mut nodes = hierarchy.scene_nodes().to_vec();
        nodes.sort_unstable();
        let detailed = || nodes.iter().filter_map(|&node| Some((node, asset.nodes[node].details.as_deref()?)));
        let mut animated_materials: IdVec<_, _> = vec![false; asset.materials.len()].into();
        for channel in asset.animations.iter().flat_map(|animation| &animation.channels) {
            if let Target::Material(material, _) = channel.target {
                animated_materials[material] = true;
            }
        }
        let mut level = Self {
            id,
            scene,
            variant: None,
            hidden: false,
            objects: Vec::new(),
            bounds: Aabb::EMPTY,
            materials: asset.materials.clone(),
            cameras: detailed().filter_map(|(node, details)| Some((node, details.camera?))).collect(),
            object_ids: 0..0,
            material_ids: material_ids.take(asset.materials.len() as u32),
            animated_materials,
            edits: FxHashMap::default(),
            copies: FxHashMap::default(),
            weights: FxHashMap::default(),
            lights: asset.lights.clone(),
            light_nodes: detailed().filter_map(|(node, details)| Some((node, details.light?))).collect(),
            light_gains: Gains::NONE,
            lenses: asset.cameras.iter().map(|camera| camera.lens).collect(),
            playback: None,
            followers: Vec::new(),
            emitters: Vec::new(),
            moved: vec![false; asset.nodes.len()].into(),
            particle_step: 0,
            hierarchy,
            asset,
        };
        level.objects = level.make_objects(&nodes);
        level.object_ids = object_ids.take(level.objects.len() as u32);
        level.objects.iter_mut().zip(level.object_ids.clone()).for_each(|(object, id)| object.id = ObjectId(id));
        level.bounds = level
            .objects
            .iter()
            .filter(|object| !level.is_hidden(object))
            .map(|object| level.bounds_of(object))
            .collect();
        level.light_gains = Gains::fitting(&Vec::from_iter(level.placed_lights()), &level.bounds);
        level.find_followers();
        level
    }

    /// The objects of `nodes`, without ids.
    pub(super) fn make_objects(&self, nodes: &[NodeIndex]) -> Vec<LevelObject> {
        let maker = ShapeMaker {
            asset: &self.asset,
            first_material: MaterialId(self.material_ids.start),
            variant: self.variant,
        };
        let mut plain: FxHashMap<(MeshIndex, bool), Vec<Arc<Shape>>> = FxHashMap::default();
        let mut objects = Vec::with_capacity(nodes.len());
        for &index in nodes {
            let node = &self.asset.nodes[index];
            let Some(mesh) = node.mesh else { continue };
            let make = || Vec::from_iter(maker.shapes(node, mesh).into_iter().map(Arc::new));
            let is_special =
                |details: &NodeDetails| details.repeat.is_some() || details.lods.is_some() || details.is_lower_lod;
            let details = node.details.as_deref();
            let own;
            let shapes = if details.is_some_and(is_special) {
                own = make();
                &own
            } else {
                plain.entry((mesh, details.is_some_and(|details| details.skin.is_some()))).or_insert_with(make)
            };
            let object = |shape: &Arc<Shape>| LevelObject {
                id: ObjectId(0),
                node: index,
                shape: shape.clone(),
                hidden_by_user: None,
                sent_hidden: false,
            };
            objects.extend(shapes.iter().map(object));
        }
        objects
    }

    /// The file's warnings, and what was done to its lights.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.asset.warnings.iter().cloned().chain(self.light_gains.notes())
    }

    pub fn animation(&self) -> Option<usize> {
        self.playback.as_ref().map(|playback| playback.animation)
    }

    pub fn material_id(&self, material: MaterialIndex) -> MaterialId {
        MaterialId(self.material_ids.start + material.0)
    }

    /// The objects that a node of the file makes, without copies.
    pub fn objects_of(&self, node: NodeIndex) -> &[LevelObject] {
        let own = &self.objects[..self.object_ids.len()];
        &own[own.partition_point(|object| object.node < node)..own.partition_point(|object| object.node <= node)]
    }

    /// The index into `objects` of an object of this level.
    pub(super) fn index_of(&self, object: ObjectId) -> Option<usize> {
        if self.object_ids.contains(&object.0) {
            return Some((object.0 - self.object_ids.start) as usize);
        }
        self.copies.get(&object).copied()
    }

    #[inline]
    pub(super) fn edit_of(&self, object: &LevelObject) -> Option<&ObjectState> {
        if self.edits.is_empty() { None } else { self.edits.get(&object.id) }
    }

    /// The objects that have ever been edited, in order.
    pub fn edited(&self) -> impl Iterator<Item = &LevelObject> {
        self.objects.iter().filter(|object| object.hidden_by_user.is_some())
    }

    /// What the user has made of an object, or else what the file says.
    pub fn state_of(&self, object: &LevelObject) -> ObjectState {
        let of_file = || ObjectState { overrides: self.asset.nodes[object.node].overrides(), ..ObjectState::default() };
        ObjectState { hidden: object.is_hidden_by_user(), ..self.edit_of(object).cloned().unwrap_or_else(of_file) }
    }

    #[inline]
    pub fn is_deleted(&self, object: &LevelObject) -> bool {
        self.edit_of(object).is_some_and(|edit| edit.deleted)
    }

    /// Whether the level, the file or the user hides it.
    #[inline]
    pub fn is_hidden(&self, object: &LevelObject) -> bool {
        self.hidden || !self.hierarchy.shown[object.node] || object.is_hidden_by_user()
    }

    #[inline]
    pub(super) fn details(&self, node: NodeIndex) -> Option<&NodeDetails> {
        self.asset.nodes[node].details.as_deref()
    }

    pub(super) fn placed_lights(&self) -> impl Iterator<Item = PlacedLight> {
        let shown = self.light_nodes.iter().filter(|(node, _)| !self.hidden && self.hierarchy.shown[*node]);
        shown.map(|&(node, light)| {
            PlacedLight::new(&self.lights[light], &self.hierarchy.world_from_node[node], self.light_gains)
        })
    }
}
