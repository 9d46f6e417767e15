//! What each view makes of one object, for the details panel.

use super::{Ruler, ViewLists, cull};
use crate::{
    base::Aabb,
    scene::{Frustum, Scene},
    world::ObjectId,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum Verdict {
    #[strum(to_string = "visible")]
    Visible,
    #[strum(to_string = "hidden")]
    Hidden,
    #[strum(to_string = "outside the frustum")]
    Frustum,
    #[strum(to_string = "beyond its cull distance")]
    Distance,
    #[strum(to_string = "too small on screen")]
    ScreenSize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sighting {
    pub verdict: Verdict,
    pub distance: f64,
    pub screen_size: f32,
    /// Those drawn: two during a cross-fade, and any number for an instanced object.
    pub lods: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Probe {
    pub object: ObjectId,
    /// In the world, as it is posed now.
    pub bounds: Aabb,
    /// By view.
    pub sightings: Vec<Sighting>,
}

pub(super) fn sighting(scene: &Scene, id: ObjectId, lists: &ViewLists, culled: &cull::Culled) -> Sighting {
    let (object, view) = (&scene.objects[id], &lists.view);
    let (distance, screen_size) =
        Ruler::new(view, scene.switches.lod).measure(&scene.local_bounds[id], &scene.placements[id]);
    let mut lods = Vec::from_iter(culled.objects.iter().filter(|visible| visible.id == id).map(|visible| visible.lod));
    let entry = scene.tree.entry(id);
    let in_frustum = !scene.switches.frustum_culling
        || Frustum::of_camera(view.culling_camera(), view.viewport.aspect()).touches(&entry.bounds);
    if entry.is_plain && scene.tree.is_among(id, &culled.leaves) {
        lods.push(0);
    }
    let verdict = match () {
        () if !lods.is_empty() => Verdict::Visible,
        () if object.hidden => Verdict::Hidden,
        () if in_frustum && object.proxy.overrides.cull_distance.is_some_and(|reach| distance > reach.into()) => {
            Verdict::Distance
        }
        () if in_frustum && object.proxy.shape.cull_below_size > 0.0 => Verdict::ScreenSize,
        () => Verdict::Frustum,
    };
    Sighting { verdict, distance, screen_size, lods }
}
