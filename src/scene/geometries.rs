//! Gives each geometry in use a place in the shared vertex and index buffers.

use std::{ops::Range, sync::Arc};

use glam::Vec3;

use super::{Upload, Uploads, uploads::word};
use crate::{
    base::{ByAddress, Id, IdVec, Interner, Ranges, SharedColumn, define_id},
    draw::{Attributes, DrawGeometry, GeometryId, GeometryRange, IndexPageId, VertexPageId},
    import::{Geometry, Vertices},
};

/// A page's widest stream, and a page of indices, stay well under the smallest buffer limit of any device.
const PAGE_VERTICES: u32 = 4 << 20;
const PAGE_INDICES: u32 = 32 << 20;

define_id! {
    /// Vertices that have their place.
    VerticesId;
}

/// Pages of ranges, each for one kind of content. Anything larger than a page gets one to itself.
#[derive(Debug)]
struct Pages<I, K>(IdVec<I, Option<(K, Ranges)>>);

impl<I, K> Default for Pages<I, K> {
    fn default() -> Self {
        Self(IdVec::default())
    }
}

impl<I: Id, K: PartialEq> Pages<I, K> {
    fn take(&mut self, kind: K, len: u32, page_len: u32) -> (I, Range<u32>) {
        for (index, page) in self.0.iter_mut().enumerate() {
            if let Some(range) =
                page.as_mut().filter(|(held, _)| *held == kind).and_then(|(_, ranges)| ranges.try_take(len))
            {
                return (I::from_index(index), range);
            }
        }
        let page = I::from_index(self.0.iter().position(Option::is_none).unwrap_or(self.0.len()));
        let (_, ranges) = self.0.entry(page).insert((kind, Ranges::with_capacity(page_len.max(len))));
        (page, ranges.take(len))
    }

    /// Returns whether that emptied the page, which is then gone.
    fn give_back(&mut self, page: I, range: Range<u32>) -> bool {
        self.0[page].as_mut().expect("the page holds the range").1.give_back(range);
        self.0[page].take_if(|(_, ranges)| ranges.is_unused()).is_some()
    }

    fn taken(&self) -> u64 {
        self.0.iter().flatten().map(|(_, ranges)| u64::from(ranges.taken())).sum()
    }
}

#[derive(Clone, Debug)]
struct PlacedVertices {
    page: VertexPageId,
    range: Range<u32>,
    morph_words: Range<u32>,
}

#[derive(Debug, Default)]
pub(super) struct Geometries {
    geometries: Interner<ByAddress<Geometry>, GeometryId, DrawGeometry>,
    vertices: Interner<ByAddress<Vertices>, VerticesId, PlacedVertices>,
    vertex_pages: Pages<VertexPageId, Attributes>,
    index_pages: Pages<IndexPageId, ()>,
}

impl Geometries {
    pub fn table(&self) -> &SharedColumn<GeometryId, DrawGeometry> {
        &self.geometries
    }

    pub fn acquire(&mut self, source: &Arc<Geometry>, uploads: &mut Uploads) -> GeometryId {
        let key = ByAddress(source.clone());
        let is_new = self.geometries.find(&key).is_none();
        let twin = source.same_positions.as_ref().filter(|_| is_new).map(|twin| self.acquire(twin, uploads));
        self.geometries.acquire(key, |id| {
            let attributes = Attributes::of(&source.vertices);
            let vertices = self.vertices.acquire(ByAddress(source.vertices.clone()), |_| {
                let (page, range) =
                    self.vertex_pages.take(attributes, source.vertices.positions.len() as u32, PAGE_VERTICES);
                uploads.resources.push(Upload::Vertices {
                    page,
                    first: range.start,
                    vertices: source.vertices.clone(),
                });
                PlacedVertices { page, range, morph_words: store_morph_targets(&source.vertices, uploads) }
            });
            let vertices = &self.vertices[vertices];
            let (index_page, indices) = self.index_pages.take((), source.indices.len() as u32, PAGE_INDICES);
            uploads.resources.push(Upload::Indices {
                page: index_page,
                first: indices.start,
                geometry: source.clone(),
            });
            let (base_vertex, morph_targets) = (vertices.range.start, source.vertices.morph_targets.len() as u32);
            let center = source.bounds.center().as_vec3();
            DrawGeometry {
                range: GeometryRange {
                    vertex_page: vertices.page,
                    index_page,
                    base_vertex,
                    first_index: indices.start,
                    index_count: indices.len() as u32,
                },
                attributes,
                topology: source.topology,
                center,
                // Wider by what rounding the centre can lose.
                half_size: source.bounds.half_size().as_vec3() + center.abs() * 1e-6,
                position_only: twin.unwrap_or(id),
                morph_base: vertices.morph_words.start.wrapping_sub(base_vertex.wrapping_mul(3 * morph_targets)),
                morph_targets,
                source: source.clone(),
            }
        })
    }

    pub fn release(&mut self, id: GeometryId, uploads: &mut Uploads) {
        let Some(DrawGeometry { range, position_only, source, .. }) = self.geometries.release(id) else { return };
        if self.index_pages.give_back(range.index_page, range.first_index..range.first_index + range.index_count) {
            uploads.resources.push(Upload::DropIndexPage(range.index_page));
        }
        let vertices = self.vertices.find(&ByAddress(source.vertices.clone())).expect("a geometry holds its vertices");
        if let Some(vertices) = self.vertices.release(vertices) {
            uploads.free_data(vertices.morph_words);
            if self.vertex_pages.give_back(vertices.page, vertices.range) {
                uploads.resources.push(Upload::DropVertexPage(vertices.page));
            }
        }
        if position_only != id {
            self.release(position_only, uploads);
        }
    }

    /// How many vertices and indices have a place.
    pub fn placed(&self) -> (u64, u64) {
        (self.vertex_pages.taken(), self.index_pages.taken())
    }
}

/// A vertex's targets lie together: position, normal and tangent for each.
fn store_morph_targets(vertices: &Vertices, uploads: &mut Uploads) -> Range<u32> {
    let (count, targets) = (vertices.positions.len(), &vertices.morph_targets);
    if targets.is_empty() {
        return 0..0;
    }
    let words = (0..count).flat_map(|vertex| {
        let displacement = move |list: &[Vec3]| word(list.get(vertex).copied().unwrap_or_default().extend(0.0));
        targets.iter().flat_map(move |target| {
            [&target.positions, &target.normals, &target.tangents].map(|list| displacement(list))
        })
    });
    uploads.store_data(3 * count * targets.len(), words)
}
