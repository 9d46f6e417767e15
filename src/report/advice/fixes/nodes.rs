//! Repairs to one setting of a node.

use std::sync::Arc;

use super::subject;
use crate::{
    base::Aabb,
    config::{FeatureLevel, Path},
    import::{Landscape, NodeIndex, Repeat},
    report::advice::{draft::Draft, survey::bounds_of},
};

/// A small object's radius is under both: a length, and a share of the level's radius.
const SMALL_METRES: f64 = 0.25;
const SMALL_SHARE: f64 = 0.01;

const COLLIDER_WORDS: &[&str] =
    &["ucx", "ubx", "usp", "ucp", "collider", "colliders", "collision", "colonly", "convcolonly", "hitbox", "navmesh"];
/// These also name things that are meant to be seen, so they count only in a file that has materials elsewhere.
const LIKELY_COLLIDER_WORDS: &[&str] = &["col", "hull", "trimesh", "cuboid", "trigger", "physics"];

/// Applies `change` to each object that `is_wrong`, and counts them.
fn change_each(
    draft: &mut Draft,
    is_wrong: impl Fn(NodeIndex) -> bool,
    change: impl Fn(&mut Draft, NodeIndex),
) -> usize {
    let wrong = Vec::from_iter(draft.survey.objects.iter().copied().filter(|node| is_wrong(*node)));
    wrong.iter().for_each(|node| change(draft, *node));
    wrong.len()
}

pub fn remove_overrides(draft: &mut Draft) -> Option<String> {
    let survey = draft.survey;
    let is_overridden = |node| survey.details(node).overrides.path != Path::Cached;
    let count = change_each(draft, is_overridden, |draft, node| draft.details(node).overrides.path = Path::Cached);
    Some(format!("{} drawscope_path set, which forbids caching", subject(count, "object", ["has", "have"])?))
}

pub fn drop_small_shadows(draft: &mut Draft) -> Option<String> {
    let survey = draft.survey;
    let level: Aabb = survey.objects.iter().map(|node| survey.bounds_of(*node)).collect();
    let limit = SMALL_METRES.min(SMALL_SHARE * level.radius());
    let is_small_caster = |node| {
        let details = survey.details(node);
        let largest_copy = match &details.repeat {
            // A skin, and not its node, decides a mesh's size.
            None if details.skin.is_none() => 1.0,
            Some(Repeat::Instances(all)) => {
                all.iter().map(|at| crate::scene::largest_scale(&at.as_daffine3())).fold(0.0, f64::max)
            }
            _ => return false,
        };
        let scale = largest_copy * crate::scene::largest_scale(&survey.hierarchy.world_from_node[node]);
        details.overrides.cast_shadow && bounds_of(survey.mesh_of(node).1).radius() * scale < limit
    };
    let count = change_each(draft, is_small_caster, |draft, node| draft.details(node).overrides.cast_shadow = false);
    let objects = subject(count, "small object", ["casts", "cast"])?;
    Some(format!("{objects} shadows that few would miss, at a draw in each cascade of each view"))
}

pub fn hide_colliders(draft: &mut Draft) -> Option<String> {
    let (survey, materials) = (draft.survey, &draft.survey.asset.materials);
    let has_materials = survey.primitives().any(|primitive| !materials[primitive.material].is_default);
    let is_collider = |node| {
        let mesh = survey.mesh_of(node).1;
        let is_telling = |word: &str| {
            let likely = LIKELY_COLLIDER_WORDS.iter().filter(|_| has_materials);
            COLLIDER_WORDS.iter().chain(likely).any(|known| word.eq_ignore_ascii_case(known))
        };
        mesh.primitives.iter().all(|primitive| materials[primitive.material].is_default)
            && [&*survey.asset.nodes[node].name, &mesh.name].into_iter().flat_map(words).any(is_telling)
    };
    let count = change_each(draft, is_collider, |draft, node| draft.node(node).mesh = None);
    let meshes = subject(count, "mesh", ["has", "have"])?;
    Some(format!("{meshes} no material and a collider's name: probably never meant to be drawn"))
}

/// `WallCollider_01` has the words `Wall` and `Collider`.
fn words(name: &str) -> impl Iterator<Item = &str> {
    let runs = name.split(|letter: char| !letter.is_ascii_alphabetic());
    let words =
        runs.flat_map(|run| run.as_bytes().chunk_by(|a, b| !(a.is_ascii_lowercase() && b.is_ascii_uppercase())));
    words.flat_map(str::from_utf8)
}

pub fn halve_sections(draft: &mut Draft) -> Option<String> {
    let survey = draft.survey;
    let can_halve = |node| match &survey.details(node).repeat {
        Some(Repeat::Landscape(landscape)) => {
            survey.switches.feature_level == FeatureLevel::Mobile
                && landscape.sections % 2 == 0
                && landscape.quads < 128
        }
        _ => false,
    };
    let count = change_each(draft, can_halve, |draft, node| {
        if let Some(Repeat::Landscape(landscape)) = &mut draft.details(node).repeat {
            let Landscape { sections, quads, .. } = Arc::make_mut(landscape);
            (*sections, *quads) = (*sections / 2, *quads * 2);
        }
    });
    let landscapes = subject(count, "mobile landscape", ["is", "are"])?;
    Some(format!("{landscapes} rebuilt section by section for each view, as each draw binds the camera's position"))
}
