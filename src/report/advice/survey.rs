//! What every rule needs to know of a level, worked out once: which nodes it may change, and what they draw.

use std::hash::{Hash, Hasher};

use super::Exclusions;
use crate::{
    base::{Aabb, IdVec},
    config::{Overrides, Switches},
    import::{
        Asset, Material, MaterialIndex, Mesh, MeshIndex, NodeDetails, NodeIndex, NodeProperty, Primitive, Repeat,
        Target,
    },
    world::{Hierarchy, LevelSnapshot},
};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default)]
    pub(super) struct Marks: u8 {
        /// By the user, who named or edited it.
        const EXCLUDED = 1;
        /// Some animation moves, shows or hides it.
        const MOVES = 1 << 1;
        const EXTRAS = 1 << 2;
        /// Some animation drives its morph weights. Children inherit all but this.
        const MORPHS = 1 << 3;
    }
}

pub(super) struct Survey<'a> {
    pub asset: &'a Asset,
    pub scene: usize,
    pub switches: &'a Switches,
    pub joins_extras: bool,
    /// In the default pose.
    pub hierarchy: Hierarchy,
    pub marks: IdVec<NodeIndex, Marks>,
    /// The nodes that are objects and may be changed, in rising order.
    pub objects: Vec<NodeIndex>,
    /// Those of them that draw each mesh at some LOD. Landscapes and emitters only borrow from theirs, and are not here.
    pub users: IdVec<MeshIndex, Vec<NodeIndex>>,
    /// Equal for equal materials. `None` for one that an animation drives or the user has edited.
    pub looks: IdVec<MaterialIndex, Option<u64>>,
    plain: NodeDetails,
}

impl<'a> Survey<'a> {
    pub fn new(level: &'a LevelSnapshot, switches: &'a Switches, exclusions: &Exclusions) -> Self {
        let asset = &*level.asset;
        let mut survey = Self {
            asset,
            scene: level.scene,
            switches,
            joins_extras: exclusions.join_extras,
            hierarchy: Hierarchy::new(asset, level.scene),
            marks: vec![Marks::empty(); asset.nodes.len()].into(),
            objects: Vec::new(),
            users: vec![Vec::new(); asset.meshes.len()].into(),
            looks: asset.materials.iter().map(|material| Some(look_of(material))).collect(),
            plain: NodeDetails::default(),
        };
        survey.mark(level, exclusions);
        let is_object = |node: &NodeIndex| {
            let primitives = asset.nodes[*node].mesh.map_or(&[][..], |mesh| &asset.meshes[mesh].primitives);
            // A rule that bakes or thins a primitive's geometry would leave that of its variants as it was.
            let mut variants = primitives.iter().flat_map(|primitive| &primitive.variants);
            !primitives.is_empty()
                && variants.all(|variant| variant.geometry.is_none())
                && !survey.details(*node).is_lower_lod
                && !survey.marks[*node].contains(Marks::EXCLUDED)
        };
        survey.objects = survey.hierarchy.scene_nodes().iter().copied().filter(is_object).collect();
        survey.objects.sort_unstable();
        for &node in &survey.objects {
            let details = asset.nodes[node].details.as_deref().unwrap_or(&survey.plain);
            if matches!(details.repeat, None | Some(Repeat::Instances(_))) {
                let coarser = details.lods.iter().flat_map(|chain| &chain.coarser).map(|lod| lod.mesh);
                asset.nodes[node].mesh.into_iter().chain(coarser).for_each(|mesh| survey.users[mesh].push(node));
            }
        }
        survey
    }

    fn mark(&mut self, level: &LevelSnapshot, exclusions: &Exclusions) {
        for channel in self.asset.animations.iter().flat_map(|animation| &animation.channels) {
            match channel.target {
                Target::Node(node, NodeProperty::Weights | NodeProperty::Weight(_)) => {
                    self.marks[node] |= Marks::MORPHS
                }
                Target::Node(node, _) => self.marks[node] |= Marks::MOVES,
                Target::Material(material, _) => self.looks[material] = None,
                Target::Light(..) | Target::Lens(_) => {}
            }
        }
        let named = exclusions.patterns.iter().flat_map(|pattern| self.asset.nodes_like(pattern));
        named.for_each(|node| self.marks[node] |= Marks::EXCLUDED);
        for &node in self.hierarchy.all_nodes() {
            let inherited = self.hierarchy.parent(node).map(|parent| self.marks[parent] - Marks::MORPHS);
            let extras = if self.details(node).has_extras { Marks::EXTRAS } else { Marks::empty() };
            self.marks[node] |= inherited.unwrap_or_default() | extras;
        }
        for object in &level.objects {
            self.marks.get_mut(object.node).into_iter().for_each(|marks| *marks |= Marks::EXCLUDED);
        }
        for (material, _) in &level.materials {
            self.looks.get_mut(*material).into_iter().for_each(|look| *look = None);
        }
    }

    pub fn details(&self, node: NodeIndex) -> &NodeDetails {
        self.asset.nodes[node].details.as_deref().unwrap_or(&self.plain)
    }

    /// Of one of [`Self::objects`].
    pub fn mesh_of(&self, node: NodeIndex) -> (MeshIndex, &'a Mesh) {
        let mesh = self.asset.nodes[node].mesh.expect("an object has a mesh");
        (mesh, &self.asset.meshes[mesh])
    }

    /// Those that have users.
    pub fn meshes(&self) -> impl Iterator<Item = (MeshIndex, &'a Mesh)> {
        self.asset.meshes.enumerate().filter(|(mesh, _)| !self.users[*mesh].is_empty())
    }

    pub fn primitives(&self) -> impl Iterator<Item = &'a Primitive> {
        self.meshes().flat_map(|(_, mesh)| &mesh.primitives)
    }

    /// A primitive's material, if advice may give it another.
    pub fn free_material(&self, primitive: &Primitive) -> Option<&'a Material> {
        let is_free = primitive.variants.is_empty() && self.looks[primitive.material].is_some();
        is_free.then_some(&self.asset.materials[primitive.material])
    }

    /// Whether an object draws one undeformed copy of one mesh.
    fn is_rigid(&self, node: NodeIndex) -> bool {
        let details = self.details(node);
        let has_morphs = !self.mesh_of(node).1.weights.is_empty();
        details.skin.is_none() && details.repeat.is_none() && details.lods.is_none() && !has_morphs
    }

    /// Whether nothing stops an object from merging with its like.
    pub fn can_merge(&self, node: NodeIndex) -> bool {
        let Overrides { path, volumetric_shadow, .. } = self.details(node).overrides;
        self.is_rigid(node) && path == crate::config::Path::Cached && !volumetric_shadow
    }

    /// In the world, before any repeating or deforming.
    pub fn bounds_of(&self, node: NodeIndex) -> Aabb {
        bounds_of(self.mesh_of(node).1).transformed(&self.hierarchy.world_from_node[node])
    }
}

pub(super) fn bounds_of(mesh: &Mesh) -> Aabb {
    mesh.primitives.iter().map(|primitive| primitive.geometry.bounds).collect()
}

/// A hash of all but a material's name.
pub(super) fn look_of(material: &Material) -> u64 {
    let mut hasher = xxhash_rust::xxh3::Xxh3Default::new();
    (material.model, material.alpha_mode, material.double_sided).hash(&mut hasher);
    hasher.write(bytemuck::cast_slice(material.factors.as_slice()));
    for texture in &material.textures {
        let crate::import::UvTransform { offset, rotation_radians, scale } = texture.transform;
        (texture.slot, &texture.image, texture.sampler, texture.uv_set).hash(&mut hasher);
        hasher.write(bytemuck::cast_slice(&[offset.x, offset.y, rotation_radians, scale.x, scale.y]));
    }
    hasher.finish()
}
