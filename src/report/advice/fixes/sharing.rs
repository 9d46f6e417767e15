//! Geometry that is stored more than once, byte for byte.

use std::{hash::Hash, sync::Arc};

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::Xxh3Default;

use super::{identity, subject};
use crate::{
    draw::Attributes,
    import::{Geometry, Primitive},
    report::advice::draft::Draft,
};

pub fn share(draft: &mut Draft) -> Option<String> {
    let (mut vertex_hashes, mut firsts) = (FxHashMap::default(), FxHashMap::default());
    let mut originals: FxHashMap<*const Geometry, &Arc<Geometry>> = FxHashMap::default();
    let mut copies = 0;
    draft.change_primitives(|_, primitive| {
        let original = *originals.entry(identity(primitive)).or_insert_with(|| {
            let Geometry { vertices, indices, topology, .. } = &*primitive.geometry;
            let of_vertices = *vertex_hashes.entry(Arc::as_ptr(vertices)).or_insert_with(|| {
                let mut hasher = Xxh3Default::new();
                Attributes::streams(vertices).hash(&mut hasher);
                for target in &vertices.morph_targets {
                    let lists = [&target.positions, &target.normals, &target.tangents];
                    lists.map(|list| bytemuck::cast_slice::<_, u8>(list)).hash(&mut hasher);
                }
                hasher.digest128()
            });
            let key = (of_vertices, xxhash_rust::xxh3::xxh3_128(bytemuck::cast_slice(indices)), *topology);
            let first = *firsts.entry(key).or_insert(&primitive.geometry);
            copies += usize::from(!Arc::ptr_eq(first, &primitive.geometry));
            first
        });
        let is_copy = !Arc::ptr_eq(original, &primitive.geometry);
        is_copy.then(|| Primitive { geometry: original.clone(), ..primitive.clone() })
    });
    let copies = subject(copies, "mesh", ["stores", "store"])?;
    Some(format!("{copies} geometry that another already has, so they cannot merge"))
}
