//! What an object draws: its primitives at each LOD, and how they are repeated or deformed.

use std::sync::{Arc, LazyLock};

use glam::{Affine3A, DAffine3, DVec3, UVec2, Vec2, Vec3};

use super::{MaterialId, landscape::sections, particles};
use crate::{
    base::Aabb,
    import::{
        Asset, Emitter, EmitterKind, Geometry, Landscape, MaterialIndex, MeshIndex, Node, Primitive, Repeat, Vertices,
    },
};

/// Shared by all plain nodes that name one mesh.
#[derive(Clone, Debug)]
pub struct Shape {
    pub kind: ShapeKind,
    /// Finest first; never empty.
    pub lods: Vec<ShapeLod>,
    /// The screen size under which nothing is drawn.
    pub cull_below_size: f32,
    /// In the object's space, over all LODs and instances, before any deformation.
    pub bounds: Aabb,
    /// Where one of a node's morphing instances stands.
    pub node_from_object: Option<Box<DAffine3>>,
}

#[derive(Clone, Debug)]
pub struct ShapeLod {
    /// The screen size under which this LOD starts.
    pub below_size: f32,
    pub parts: Vec<Part>,
}

#[derive(Clone, Debug)]
pub struct Part {
    /// The primitive's index in its mesh.
    pub primitive: u32,
    pub geometry: Arc<Geometry>,
    pub material: MaterialId,
}

#[derive(Clone, Debug)]
pub enum ShapeKind {
    Rigid,
    /// Skinned, morphing or both. Its pose holds `weights` morph weights, four a word, then three words a joint.
    Deformed {
        skinned: bool,
        weights: u32,
    },
    Instanced(Arc<[Affine3A]>),
    Particles(Emitter),
    /// One section. The one part gives the material alone.
    Landscape {
        landscape: Arc<Landscape>,
        section: UVec2,
    },
}

/// Makes the shapes of one level's nodes.
pub(super) struct ShapeMaker<'a> {
    pub asset: &'a Asset,
    pub first_material: MaterialId,
    pub variant: Option<u32>,
}

impl ShapeMaker<'_> {
    /// One shape, or one for each landscape section or morphing instance; none if there is nothing to draw.
    pub fn shapes(&self, node: &Node, mesh: MeshIndex) -> Vec<Shape> {
        let details = node.details.as_deref();
        let chain = details.and_then(|details| details.lods.as_ref());
        let mut lods = vec![self.lod(mesh, f32::INFINITY)];
        if lods[0].parts.is_empty() || node.is_lower_lod() {
            return Vec::new();
        }
        let coarser = node.coarser_lods().iter().take(usize::from(u8::MAX) - 1);
        lods.extend(coarser.map(|lod| self.lod(lod.mesh, lod.below_size)));
        let cull_below_size = chain.map_or(0.0, |chain| chain.cull_below_size);
        let mut shape =
            Shape { kind: ShapeKind::Rigid, lods, cull_below_size, bounds: Aabb::EMPTY, node_from_object: None };
        shape.bounds = shape.mesh_bounds();

        match details.and_then(|details| details.repeat.as_ref()) {
            Some(Repeat::Landscape(landscape)) => return sections(landscape, &shape.lods[0].parts[0]),
            Some(Repeat::Instances(instances)) => {
                shape.bounds = instances.iter().map(|at| shape.bounds.transformed(&at.as_daffine3())).collect();
                shape.kind = ShapeKind::Instanced(instances.clone());
            }
            Some(Repeat::MorphingInstances(instances)) => {
                shape.kind = ShapeKind::Deformed { skinned: false, weights: shape.morph_targets() };
                let placed = |at: &Affine3A| Shape { node_from_object: Some(at.as_daffine3().into()), ..shape.clone() };
                return instances.iter().map(placed).collect();
            }
            Some(Repeat::Emitter(emitter)) => {
                if emitter.kind == EmitterKind::Sprites {
                    shape.lods =
                        vec![ShapeLod::only(Part { geometry: SPRITE.clone(), ..shape.lods[0].parts[0].clone() })];
                }
                shape.bounds = particles::reach(emitter, &shape.mesh_bounds());
                shape.kind = ShapeKind::Particles(*emitter);
            }
            None => {
                let has_influences = shape.parts().any(|part| !part.geometry.vertices.influences[0].is_empty());
                let skinned = has_influences && details.is_some_and(|details| details.skin.is_some());
                let weights = shape.morph_targets();
                if skinned || weights > 0 {
                    shape.kind = ShapeKind::Deformed { skinned, weights };
                }
            }
        }
        vec![shape]
    }

    fn lod(&self, mesh: MeshIndex, below_size: f32) -> ShapeLod {
        let part = |primitive: &Primitive| {
            let variant = primitive.variants.iter().find(|variant| Some(variant.index) == self.variant);
            let MaterialIndex(material) = variant.map_or(primitive.material, |variant| variant.material);
            let geometry = variant.and_then(|variant| variant.geometry.as_ref()).unwrap_or(&primitive.geometry).clone();
            Part { primitive: primitive.index, geometry, material: MaterialId(self.first_material.0 + material) }
        };
        ShapeLod { below_size, parts: self.asset.meshes[mesh].primitives.iter().map(part).collect() }
    }
}

impl Shape {
    /// The parts of all LODs.
    pub fn parts(&self) -> impl Iterator<Item = &Part> {
        self.lods.iter().flat_map(|lod| &lod.parts)
    }

    /// Of the part that has most.
    fn morph_targets(&self) -> u32 {
        self.parts().map(|part| part.geometry.vertices.morph_targets.len() as u32).max().unwrap_or(0)
    }

    /// Around one copy of the mesh.
    pub fn mesh_bounds(&self) -> Aabb {
        self.parts().map(|part| part.geometry.bounds).collect()
    }

    /// At the finest LOD, with instances and particles counted.
    pub fn triangles(&self) -> u64 {
        let each: u64 = self.lods[0].parts.iter().map(|part| part.geometry.triangles()).sum();
        match &self.kind {
            ShapeKind::Rigid | ShapeKind::Deformed { .. } => each,
            ShapeKind::Instanced(instances) => each * instances.len() as u64,
            ShapeKind::Particles(emitter) => each * u64::from(emitter.count),
            ShapeKind::Landscape { landscape, .. } => 2 * u64::from(landscape.quads).pow(2),
        }
    }
}

impl ShapeLod {
    pub(super) fn only(part: Part) -> Self {
        Self { below_size: f32::INFINITY, parts: vec![part] }
    }
}

/// A square of side 1 that faces +Z.
static SPRITE: LazyLock<Arc<Geometry>> = LazyLock::new(|| {
    let uvs = vec![Vec2::Y, Vec2::ONE, Vec2::X, Vec2::ZERO];
    let positions = uvs.iter().map(|uv| Vec3::new(uv.x - 0.5, 0.5 - uv.y, 0.0)).collect();
    Arc::new(Geometry {
        name: "sprite".into(),
        vertices: Arc::new(Vertices {
            positions,
            normals: vec![Vec3::Z; 4],
            uvs: [uvs, Vec::new()],
            ..Vertices::default()
        }),
        indices: vec![0, 1, 2, 0, 2, 3],
        bounds: Aabb::around(DVec3::ZERO, DVec3::new(0.5, 0.5, 0.0)),
        ..Geometry::default()
    })
});
