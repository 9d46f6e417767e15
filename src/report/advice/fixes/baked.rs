//! Meshes that are one mesh, moved, turned or scaled, with the transform baked into the vertices.

use std::hash::{Hash, Hasher};

use glam::{DAffine3, DMat3, DVec3, Vec3};
use rustc_hash::FxHashMap;

use super::{identity, subject};
use crate::{
    draw::Attributes,
    import::{Mesh, MeshIndex, Primitive, Transform},
    report::advice::draft::{Draft, as_node_transform},
};

/// How far apart two copies' vertices may be, as a share of their size.
const TOLERANCE: f64 = 1e-4;
/// How far apart their unit normals and tangents may be. Exporters round these to four places or fewer.
const DIRECTION_TOLERANCE: f64 = 0.005;
/// The most originals that a mesh is tried against, which keeps the search linear.
const MOST_TRIES: usize = 8;

struct Candidate<'a> {
    /// Those that have the geometry of `mesh`, which is the first.
    meshes: Vec<MeshIndex>,
    mesh: &'a Mesh,
    /// A hash of all that a transform leaves alone.
    layout: u64,
    /// A number that no move, turn or even scaling changes.
    proportion: f64,
    center: DVec3,
    /// The root mean square distance from `center`.
    size: f64,
}

pub fn share(draft: &mut Draft) -> Option<String> {
    let survey = draft.survey;
    let is_solid = |primitive: &Primitive| !survey.asset.materials[primitive.material].is_translucent();
    let meshes = survey.meshes().filter(|(index, mesh)| {
        // Where many primitives index one long list of vertices, measuring each would take quadratic time.
        let owns_vertices = |part: &Primitive| part.geometry.vertices.positions.len() <= part.geometry.indices.len();
        mesh.primitives.iter().all(|primitive| is_solid(primitive) && owns_vertices(primitive))
            && survey.users[*index].iter().all(|node| survey.can_merge(*node))
    });
    let mut by_geometry: FxHashMap<Vec<_>, Vec<MeshIndex>> = FxHashMap::default();
    meshes.for_each(|(index, mesh)| {
        by_geometry.entry(mesh.primitives.iter().map(identity).collect()).or_default().push(index)
    });
    let candidate = |meshes: Vec<_>| Candidate::new(&survey.asset.meshes[meshes[0]], meshes);
    let mut candidates = Vec::from_iter(by_geometry.into_values().filter_map(candidate));
    candidates.sort_by(|a, b| a.layout.cmp(&b.layout).then(a.proportion.total_cmp(&b.proportion)));

    let mut copies = 0;
    for alike in candidates.chunk_by_mut(|a, b| a.layout == b.layout && b.proportion - a.proportion < TOLERANCE) {
        alike.sort_by_key(|candidate| candidate.meshes[0]);
        let mut originals: Vec<&Candidate> = Vec::new();
        for candidate in &*alike {
            let mut tried = originals.iter().rev().take(MOST_TRIES);
            match tried.find_map(|original| Some((*original, original.fit(candidate)?))) {
                None => originals.push(candidate),
                Some((original, _)) if original.positions().eq(candidate.positions()) => {}
                Some((original, transform)) => {
                    for &index in &candidate.meshes {
                        let mut mesh = survey.asset.meshes[index].clone();
                        for (own, other) in mesh.primitives.iter_mut().zip(&original.mesh.primitives) {
                            own.geometry = other.geometry.clone();
                        }
                        let mesh = draft.add_mesh(mesh);
                        survey.users[index].iter().for_each(|node| draft.redraw(*node, mesh, transform));
                    }
                    copies += candidate.meshes.len();
                }
            }
        }
    }
    let copies = subject(copies, "mesh", ["repeats", "repeat"])?;
    Some(format!("{copies} another, with a move, turn or scale baked into the vertices"))
}

impl<'a> Candidate<'a> {
    fn new(mesh: &'a Mesh, meshes: Vec<MeshIndex>) -> Option<Self> {
        let mut hasher = xxhash_rust::xxh3::Xxh3Default::new();
        for Primitive { geometry, .. } in &mesh.primitives {
            let streams = Attributes::streams(&geometry.vertices);
            let (directed, others) = streams.split_at(3);
            directed.iter().for_each(|stream| stream.len().hash(&mut hasher));
            (others, &geometry.indices, geometry.topology).hash(&mut hasher);
        }
        let mut own = Self { meshes, mesh, layout: hasher.finish(), proportion: 0.0, center: DVec3::ZERO, size: 0.0 };
        let count = own.positions().count() as f64;
        own.center = own.positions().sum::<DVec3>() / count;
        own.size = (own.positions().map(|point| point.distance_squared(own.center)).sum::<f64>() / count).sqrt();
        let weighted = own.positions().zip(0..).map(|(point, i)| point.distance(own.center) * f64::from(i % 7));
        own.proportion = weighted.sum::<f64>() / (7.0 * count * own.size);
        own.proportion.is_finite().then_some(own)
    }

    fn positions(&self) -> impl Iterator<Item = DVec3> + use<'a> {
        let lists = self.mesh.primitives.iter().map(|primitive| &primitive.geometry.vertices.positions);
        lists.flatten().map(|position| position.as_dvec3())
    }

    /// The transform that takes this mesh to `copy`, if there is one.
    fn fit(&self, copy: &Self) -> Option<Transform> {
        let pairs =
            || self.positions().zip(copy.positions()).map(|(own, other)| (own - self.center, other - copy.center));
        let furthest = |reach: &dyn Fn(DVec3) -> f64| pairs().max_by(|a, b| reach(a.0).total_cmp(&reach(b.0)));
        let first = furthest(&|offset| offset.length_squared())?;
        let second = furthest(&|offset| offset.cross(first.0).length_squared())?;
        let axes = |along: DVec3, across: DVec3| {
            let (x, z) = (along.try_normalize()?, along.cross(across).try_normalize()?);
            Some(DMat3::from_cols(x, z.cross(x), z))
        };
        let rotation = axes(first.1, second.1)? * axes(first.0, second.0)?.transpose();
        let linear = rotation * (copy.size / self.size);
        let is_in_place = |(own, other): (DVec3, DVec3)| (linear * own).distance(other) <= TOLERANCE * copy.size;
        let is_turned =
            |own: Vec3, other: Vec3| (rotation * own.as_dvec3()).distance(other.as_dvec3()) <= DIRECTION_TOLERANCE;
        let has_same_directions = |(own, other): (&Primitive, &Primitive)| {
            let (own, other) = (&own.geometry.vertices, &other.geometry.vertices);
            let mut tangents = own.tangents.iter().zip(&other.tangents);
            own.normals.iter().zip(&other.normals).all(|(own, other)| is_turned(*own, *other))
                && tangents.all(|(a, b)| a[3] == b[3] && is_turned(Vec3::from_slice(a), Vec3::from_slice(b)))
        };
        let mut primitives = self.mesh.primitives.iter().zip(&copy.mesh.primitives);
        let is_copy = pairs().all(is_in_place) && primitives.all(has_same_directions);
        as_node_transform(&DAffine3::from_mat3_translation(linear, copy.center - linear * self.center))
            .filter(|_| is_copy)
    }
}
