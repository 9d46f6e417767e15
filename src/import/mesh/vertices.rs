//! Decodes one set of vertices, and the geometries that index it.

use std::{ops::RangeInclusive, sync::Arc};

use bytemuck::{Pod, cast_slice_mut, cast_vec};
use glam::Vec3;

use super::{
    indices::{self, IndexList},
    influences, tangents,
};
use crate::{
    base::Aabb,
    import::{
        Geometry, MorphTarget, Vertices,
        data::{DracoMesh, Elements, Forecast, Source, zero_non_finite},
        error::Result,
        file::json::{self, Checked, Mode, Semantic},
        job::Job,
        warnings::Part,
    },
};

/// The accessors that make a set of vertices. Attributes that are never drawn do not count.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct VertexKey<'a> {
    /// In the order of `semantics`.
    accessors: [Option<u32>; 10],
    /// Which `TEXCOORD_n` each of the two UV sets is.
    uv_sets: [u32; 2],
    /// The UV set that generated tangents follow.
    tangent_uv: u8,
    targets: &'a [json::Attributes],
    draco: Option<&'a json::Draco>,
}

fn semantics(uv_sets: [u32; 2]) -> [Semantic; 10] {
    use Semantic::*;
    let [uv0, uv1] = uv_sets.map(TexCoords);
    [Positions, Normals, Tangents, uv0, uv1, Colors(0), Joints(0), Weights(0), Joints(1), Weights(1)]
}

/// What each of `semantics` is decoded to.
const BYTES_A_VERTEX: [usize; 10] = [12, 12, 16, 8, 8, 16, 16, 16, 16, 16];

fn find(attributes: &json::Attributes, semantic: &Semantic) -> Option<u32> {
    attributes.get(&Checked::Valid(semantic.clone())).copied()
}

/// Warns of what is ignored. Returns false for a primitive without positions, which glTF says to skip.
pub fn check_attributes(part: Part, primitive: &json::Primitive, job: &Job) -> bool {
    if find(&primitive.attributes, &Semantic::Positions).is_none() {
        job.warn(part, "it has no positions; left out");
        return false;
    }
    if find(&primitive.attributes, &Semantic::Joints(2)).is_some() {
        job.warn(part, "it has more than eight joints a vertex; the first eight are used");
    }
    let is_ignored = |key: &_| matches!(key, Checked::Valid(Semantic::TexCoords(_) | Semantic::Colors(_)));
    if primitive.targets.iter().flatten().flat_map(|target| target.keys()).any(is_ignored) {
        job.warn(part, "morphing of UVs and colours is not supported; ignored");
    }
    true
}

impl<'a> VertexKey<'a> {
    pub fn new(primitive: &'a json::Primitive, uv_sets: [u32; 2], tangent_uv: Option<u8>) -> Self {
        let accessors = semantics(uv_sets).map(|semantic| find(&primitive.attributes, &semantic));
        let [_, _, tangents, ..] = accessors;
        let targets = primitive.targets.as_deref().unwrap_or_default();
        let draco = primitive.extensions.as_ref().and_then(|extensions| extensions.draco.as_ref());
        let tangent_uv = tangent_uv.filter(|_| tangents.is_none()).unwrap_or(0);
        Self { accessors, uv_sets, tangent_uv, targets, draco }
    }

    /// What decides the positions alone.
    pub fn positions(&self) -> (Option<u32>, Option<u32>) {
        (self.accessors[0], self.draco.map(|draco| draco.buffer_view))
    }
}

#[derive(Clone, Copy)]
pub struct IndexKey<'a> {
    /// The first primitive that has these indices.
    pub part: Part<'a>,
    pub accessor: Option<u32>,
    pub mode: Mode,
}

pub struct VertexSet<'a> {
    pub key: VertexKey<'a>,
    /// The first primitive that has these vertices.
    pub part: Part<'a>,
    pub needs_tangents: bool,
    pub lists: Vec<IndexKey<'a>>,
}

impl VertexSet<'_> {
    /// Roughly the bytes to decode.
    pub fn work(&self, source: &Source) -> u64 {
        source.declared_count(self.key.accessors[0]).min(1 << 28) as u64 * 32 + 256
    }

    pub fn forecast(&self, source: &Source, forecast: &mut Forecast) -> Result<()> {
        let VertexKey { accessors, targets, draco, .. } = self.key;
        let count_of = |accessor, forecast: &mut Forecast| match draco {
            Some(draco) => forecast.view(draco.buffer_view).map(|()| source.declared_count(Some(accessor))),
            None => forecast.accessor(accessor),
        };
        let vertices = accessors[0].map_or(Ok(0), |positions| count_of(positions, forecast))?;
        for (accessor, bytes) in accessors.into_iter().zip(BYTES_A_VERTEX) {
            let count = accessor.map_or(Ok(0), |accessor| count_of(accessor, forecast))?;
            forecast.add(count.min(vertices), bytes)?;
        }
        let morphed = [Semantic::Positions, Semantic::Normals, Semantic::Tangents];
        for accessor in targets.iter().flat_map(|target| morphed.iter().filter_map(|semantic| find(target, semantic))) {
            let is_sparse = source.document.accessors.get(accessor as usize).is_some_and(|json| json.sparse.is_some());
            if forecast.accessor(accessor)? > 0 || is_sparse {
                forecast.add(vertices, size_of::<Vec3>())?;
            }
        }
        self.lists.iter().try_for_each(|list| {
            let count = list.accessor.map_or(Ok(vertices), |accessor| count_of(accessor, forecast))?;
            forecast.add(count, size_of::<u32>())
        })
    }

    fn decode_draco(&self, source: &Source, draco: &json::Draco) -> Result<DracoMesh> {
        let accessors = self.lists.iter().map(|list| list.accessor).chain([self.key.accessors[0]]);
        let declared = accessors.map(|accessor| source.declared_count(accessor)).fold(0, usize::max);
        DracoMesh::decode(source, self.part, draco.buffer_view, declared)
    }

    /// One entry for each of `lists`; `None` for those that are left out.
    pub fn decode(&self, source: &Source) -> Result<Vec<Option<Geometry>>> {
        let job = source.job;
        job.check_cancelled()?;
        let draco = self.key.draco.map(|draco| self.decode_draco(source, draco)).transpose()?;
        let mut reader = Reader { source, set: self, draco: draco.as_ref(), count: 0 };
        let Some(positions) = reader.attribute(Semantic::Positions, 3..=4)? else {
            return Ok(self.lists.iter().map(|_| None).collect());
        };
        let positions: Vec<Vec3> = cast_vec(positions.floats([0.0; 3], job)?);
        reader.count = positions.len();
        let decode_list = |key| indices::decode(source, key, draco.as_ref(), &positions);
        let mut lists: Vec<Option<IndexList>> = self.lists.iter().map(decode_list).collect::<Result<_>>()?;

        let mut vertices = reader.vertices(positions)?;
        tangents::repair(&mut vertices, &lists, self.part, job);
        if self.needs_tangents && vertices.tangents.is_empty() {
            tangents::generate(&mut vertices, self.key.tangent_uv.into(), &mut lists, job)?;
        }
        let vertices = Arc::new(vertices);
        let geometry = |IndexList { indices, topology, bounds }| Geometry {
            vertices: vertices.clone(),
            indices,
            topology,
            bounds,
            name: String::new(),
            same_positions: None,
        };
        Ok(lists.into_iter().map(|list| list.map(geometry)).collect())
    }
}

struct Reader<'a> {
    source: &'a Source<'a>,
    set: &'a VertexSet<'a>,
    draco: Option<&'a DracoMesh>,
    /// The number of vertices; zero until the positions are read.
    count: usize,
}

impl<'a> Reader<'a> {
    fn vertices(&self, mut positions: Vec<Vec3>) -> Result<Vertices> {
        // No index that is left names one of these.
        zero_non_finite(cast_slice_mut(&mut positions));
        let mut vertices = Vertices { positions, ..Vertices::default() };
        vertices.normals = self.floats(self.attribute(Semantic::Normals, 3..=4)?, [0.0; 3])?;
        if !vertices.normals.is_empty() {
            vertices.tangents = self.floats(self.attribute(Semantic::Tangents, 3..=4)?, [0.0, 0.0, 0.0, 1.0])?;
        }
        for (uvs, set) in vertices.uvs.iter_mut().zip(self.set.key.uv_sets) {
            *uvs = self.floats(self.attribute(Semantic::TexCoords(set), 2..=4)?, [0.0; 2])?;
        }
        vertices.colors =
            self.floats(self.attribute(Semantic::Colors(0), 3..=4)?.map(Elements::normalized), [1.0; 4])?;

        let mut sets = Vec::new();
        for set in 0..2 {
            let joints = self.attribute(Semantic::Joints(set), 1..=4)?;
            let Some((joints, weights)) = joints.zip(self.attribute(Semantic::Weights(set), 1..=4)?) else { break };
            sets.push((joints.integers(self.source.job)?, self.floats(Some(weights.normalized()), [0.0; 4])?));
        }
        influences::fill(&mut vertices, &sets, self.source.job)?;

        self.source.job.reserve::<MorphTarget>(self.set.key.targets.len())?;
        vertices.morph_targets = self.set.key.targets.iter().map(|json| self.target(json)).collect::<Result<_>>()?;
        Ok(vertices)
    }

    fn target(&self, attributes: &json::Attributes) -> Result<MorphTarget> {
        let displacements = |semantic| -> Result<Vec<Vec3>> {
            let Some(accessor) = find(attributes, &semantic) else { return Ok(Vec::new()) };
            let elements = self.source.elements(self.set.part, accessor, self.count)?;
            let elements = self.fit(elements, format_args!("morph target's {}", semantic.to_string()), 3..=4);
            self.floats(elements.filter(|elements| !elements.is_zeros()), [0.0; 3])
        };
        let positions = displacements(Semantic::Positions)?;
        Ok(MorphTarget {
            bounds: displacement_bounds(&positions),
            positions,
            normals: displacements(Semantic::Normals)?,
            tangents: displacements(Semantic::Tangents)?,
        })
    }

    fn attribute(&self, semantic: Semantic, widths: RangeInclusive<usize>) -> Result<Option<Elements<'a>>> {
        let VertexSet { key, part, .. } = self.set;
        let place = semantics(key.uv_sets).iter().position(|other| *other == semantic);
        let Some(accessor) = place.and_then(|place| key.accessors[place]) else { return Ok(None) };
        let elements = match self.draco.zip(key.draco.and_then(|draco| find(&draco.attributes, &semantic))) {
            Some((mesh, id)) => {
                mesh.attribute(*part, id, self.source.accessor(*part, accessor)?.normalized, self.source.job)?
            }
            None => self.source.elements(*part, accessor, self.count)?,
        };
        Ok(self.fit(elements, Name(&semantic), widths))
    }

    /// Cuts `elements` to one a vertex, or warns that they will not do.
    fn fit(
        &self,
        mut elements: Elements<'a>,
        name: impl std::fmt::Display,
        widths: RangeInclusive<usize>,
    ) -> Option<Elements<'a>> {
        let Elements { width, count, .. } = elements;
        if !widths.contains(&width) {
            self.source.job.warn(self.set.part, format_args!("its {name} has {width} components a vertex; left out"));
            return None;
        }
        if count < self.count.max(1) {
            let message = format_args!("its {name} has {count} elements for {} vertices; left out", self.count);
            self.source.job.warn(self.set.part, message);
            return None;
        }
        if self.count > 0 {
            elements.count = self.count;
        }
        Some(elements)
    }

    fn floats<T: Pod, const N: usize>(&self, elements: Option<Elements>, fill: [f32; N]) -> Result<Vec<T>>
    where
        [f32; N]: Pod,
    {
        let Some(elements) = elements else { return Ok(Vec::new()) };
        let mut values = elements.floats(fill, self.source.job)?;
        if zero_non_finite(values.as_flattened_mut()) {
            self.source.job.warn(self.set.part, "some of its vertex attributes are not finite; zero stands in");
        }
        Ok(cast_vec(values))
    }
}

/// Spells a semantic only when a warning needs it.
struct Name<'a>(&'a Semantic);

impl std::fmt::Display for Name<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0.to_string())
    }
}

pub fn displacement_bounds(displacements: &[Vec3]) -> Aabb {
    indices::bounds(displacements.iter().copied().chain([Vec3::ZERO]))
}
