//! Copies of one mesh that sidedness or mirroring keeps in separate buckets.

use glam::{DVec3, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{identity, subject};
use crate::{
    base::IdVec,
    import::{Material, MaterialIndex, Mesh, NodeIndex, Primitive, Transform},
    report::advice::{
        draft::Draft,
        survey::{bounds_of, look_of},
    },
};

pub fn match_sidedness(draft: &mut Draft) -> Option<String> {
    let survey = draft.survey;
    let two_sided_look = |material: &Material| look_of(&Material { double_sided: true, ..material.clone() });
    let looks: IdVec<MaterialIndex, u64> =
        survey.asset.materials.iter().map(|material| two_sided_look(material)).collect();
    let key = |primitive: &Primitive, is_two_sided: bool| {
        let material = survey.free_material(primitive).filter(|material| !material.is_translucent())?;
        (material.double_sided == is_two_sided).then(|| (identity(primitive), looks[primitive.material]))
    };
    let two_sided: FxHashMap<_, _> =
        survey.primitives().filter_map(|primitive| Some((key(primitive, true)?, primitive.material))).collect();
    let mut split = FxHashSet::default();
    draft.change_primitives(|_, primitive| {
        let key = key(primitive, false)?;
        let material = *two_sided.get(&key)?;
        split.insert(key);
        Some(Primitive { material, ..primitive.clone() })
    });
    let meshes = subject(split.len(), "mesh", ["is", "are"])?;
    Some(format!("{meshes} drawn both single-sided and double-sided, with materials that are otherwise equal"))
}

pub fn unmirror(draft: &mut Draft) -> Option<String> {
    let survey = draft.survey;
    let is_mirrored = |node: &NodeIndex| survey.hierarchy.world_from_node[*node].matrix3.determinant() < 0.0;
    let users = |mesh| survey.users[mesh].iter().copied().filter(|node| survey.can_merge(*node));
    let key = |primitive: &Primitive| (identity(primitive), survey.looks[primitive.material]);
    let upright = survey.meshes().filter(|(mesh, _)| users(*mesh).any(|node| !is_mirrored(&node)));
    let upright: FxHashSet<_> = upright.flat_map(|(_, mesh)| &mesh.primitives).map(key).collect();

    let (mut count, mut lopsided) = (0, 0);
    for (index, mesh) in survey.meshes() {
        let mirrored = Vec::from_iter(users(index).filter(is_mirrored));
        if mirrored.is_empty() || !mesh.primitives.iter().any(|primitive| upright.contains(&key(primitive))) {
            continue;
        }
        let (reflection, is_symmetrical) = best_reflection(mesh);
        mirrored.iter().for_each(|node| draft.redraw(*node, index, reflection));
        count += mirrored.len();
        lopsided += if is_symmetrical { 0 } else { mirrored.len() };
    }
    let objects = subject(count, "object", ["is a mirrored copy", "are mirrored copies"])?;
    let shapes = subject(lopsided, "shape", ["is", "are"]).map_or("every shape is".into(), |some| some + " not");
    Some(format!("{objects}, whose flipped winding takes a second draw; {shapes} symmetrical"))
}

/// The reflection, along an axis, that changes a mesh least, and whether it leaves its shape the same.
fn best_reflection(mesh: &Mesh) -> (Transform, bool) {
    let bounds = bounds_of(mesh);
    let cells = |flip: DVec3| {
        let vertices = mesh.primitives.iter().map(|primitive| &primitive.geometry).flat_map(|geometry| {
            geometry
                .indices
                .iter()
                .map(|&i| (geometry.vertices.positions[i as usize], geometry.vertices.normals.get(i as usize)))
        });
        vertices.map(move |(position, normal)| {
            let offset = (position.as_dvec3() - bounds.center()) / bounds.radius();
            let normal = normal.unwrap_or(&Vec3::ZERO).as_dvec3();
            [offset * 499.0, normal * 3.3].map(|vector| (vector * flip).round().as_ivec3())
        })
    };
    let own: FxHashSet<_> = cells(DVec3::ONE).collect();
    let flips = DVec3::AXES.map(|axis| DVec3::ONE - 2.0 * axis);
    let misses = flips.map(|flip| (cells(flip).filter(|cell| !own.contains(cell)).count(), flip));
    let (misses, flip) = misses.into_iter().min_by_key(|(misses, _)| *misses).expect("there are three axes");
    (
        Transform { translation: bounds.center() * (1.0 - flip), scale: flip.as_vec3(), ..Default::default() },
        misses == 0,
    )
}
