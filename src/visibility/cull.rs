//! For one view or cascade: culls, chooses LODs and finds relevance.

use std::{ops::Range, time::Duration};

use glam::{DVec3, Vec3};

use super::Ruler;
use crate::{
    base::IdVec,
    config::LodChoice,
    draw::Passes,
    scene::{DrawShape, Frustum, Object, Scene, VisibleLeaf, landscape, largest_scale, set_bits},
    world::{ObjectId, ShapeKind},
};

/// How many frames a LOD cross-fade lasts.
pub const FADE_FRAMES: u64 = 30;

/// One LOD of a visible object that is not plain. A fading or instanced object can have several.
#[derive(Clone, Debug)]
pub(super) struct VisibleObject {
    pub id: ObjectId,
    pub lod: u8,
    /// See [`crate::draw::FrameData::fade`].
    pub fade: i8,
    pub passes: Passes,
    /// Which of [`Culled::clusters`] are this LOD's.
    pub clusters: Range<u32>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct VisibleCluster {
    lod: u8,
    pub mirrored: bool,
    pub index: u32,
}

/// What a view remembers of an object's LOD.
#[derive(Clone, Copy, Debug, Default)]
struct LodState {
    lod: u8,
    leaving: u8,
    fade_ends: u64,
    /// The frame after the last one in which it was seen.
    next_frame: u64,
}

/// The view state and this frame's result, for one view or cascade.
#[derive(Debug, Default)]
pub(super) struct Culled {
    pub leaves: Vec<VisibleLeaf>,
    pub objects: Vec<VisibleObject>,
    pub clusters: Vec<VisibleCluster>,
    pub visible_objects: u32,
    pub time: Duration,
    lods: IdVec<ObjectId, LodState>,
}

/// What to cull against.
#[derive(Clone, Copy)]
pub(super) struct Sight {
    pub frustum: Frustum,
    /// What is near comes first.
    pub eye: DVec3,
    pub ruler: Ruler,
    pub fades: bool,
}

impl Culled {
    pub fn cull(&mut self, scene: &Scene, sight: &Sight) {
        self.leaves.clear();
        self.objects.clear();
        self.clusters.clear();
        self.visible_objects = 0;
        scene.tree.cull(&sight.frustum, sight.eye, &mut self.leaves);
        for index in 0..self.leaves.len() {
            let leaf = self.leaves[index];
            self.visible_objects += leaf.plain.count_ones();
            for slot in set_bits(leaf.others) {
                let before = self.objects.len();
                self.consider(scene, sight, scene.tree.objects(&leaf)[slot]);
                self.visible_objects += u32::from(self.objects.len() > before);
            }
        }
    }

    #[inline]
    fn consider(&mut self, scene: &Scene, sight: &Sight, id: ObjectId) {
        let object = &scene.objects[id];
        let visible = VisibleObject { id, lod: 0, fade: 0, passes: object.relevance.passes, clusters: 0..0 };
        if !object.depends_on_distance {
            return self.objects.push(visible);
        }
        let shape = scene.shape(object);
        if matches!(shape.source.kind, ShapeKind::Instanced(_)) {
            return self.consider_clusters(scene, sight, object, shape, visible);
        }
        let Some(lod) = choose_lod(scene, &sight.ruler, id, object) else { return };
        let can_fade = sight.fades && matches!(shape.source.kind, ShapeKind::Rigid | ShapeKind::Deformed { .. });
        match can_fade.then(|| self.lods.entry(id).advance(lod, scene.frame)).flatten() {
            Some((leaving, fade)) if leaving < shape.lod_count() => {
                self.objects.extend([
                    VisibleObject { lod, fade, ..visible.clone() },
                    VisibleObject { lod: leaving, fade: -fade, ..visible },
                ]);
            }
            _ => self.objects.push(VisibleObject { lod, ..visible }),
        }
    }

    fn consider_clusters(
        &mut self,
        scene: &Scene,
        sight: &Sight,
        object: &Object,
        shape: &DrawShape,
        visible: VisibleObject,
    ) {
        let world_from_object = scene.placements[visible.id].world_from_object();
        let (planes, scale) = (sight.frustum.in_space(&world_from_object), largest_scale(&world_from_object));
        let eye = world_from_object.inverse().transform_point3(sight.eye).as_vec3a();
        let reach = object.proxy.overrides.cull_distance.map_or(f64::INFINITY, f64::from);
        let first = self.clusters.len();
        for (clusters, mirrored) in shape.clusters.iter().zip([false, true]) {
            let Some(clusters) = clusters else { continue };
            clusters.visit(&planes, eye, |index, bounds, radius| {
                let distance = bounds.transformed(&world_from_object).distance_to(sight.ruler.eye);
                let radius = f64::from(radius) * scale;
                // The nearest instance's centre lies about its radius inside the cluster's box.
                let lod = sight.ruler.lod(&shape.source, sight.ruler.screen_size(radius, distance + radius));
                self.clusters.extend(lod.filter(|_| distance <= reach).map(|lod| VisibleCluster {
                    lod,
                    mirrored,
                    index,
                }));
            });
        }
        self.clusters[first..].sort_by_key(|cluster| cluster.lod);
        let mut start = first as u32;
        for run in self.clusters[first..].chunk_by(|a, b| a.lod == b.lod) {
            let clusters = start..start + run.len() as u32;
            start = clusters.end;
            self.objects.push(VisibleObject { lod: run[0].lod, clusters, ..visible });
        }
    }
}

impl LodState {
    /// The LOD that is fading out and how far the fade has come, if one is going on.
    fn advance(&mut self, lod: u8, frame: u64) -> Option<(u8, i8)> {
        if std::mem::replace(&mut self.next_frame, frame + 1) != frame {
            self.fade_ends = 0;
        } else if self.lod != lod {
            (self.leaving, self.fade_ends) = (self.lod, frame + FADE_FRAMES);
        }
        self.lod = lod;
        let left = self.fade_ends.checked_sub(frame).filter(|left| *left > 0)?;
        Some((self.leaving, (127 * (FADE_FRAMES + 1 - left) / (FADE_FRAMES + 1)) as i8))
    }
}

/// The LOD of an object as a whole; `None` if it is too far or too small to draw.
#[inline]
pub(super) fn choose_lod(scene: &Scene, ruler: &Ruler, id: ObjectId, object: &Object) -> Option<u8> {
    let (distance, screen_size) = ruler.measure(&scene.local_bounds[id], &scene.placements[id]);
    if object.proxy.overrides.cull_distance.is_some_and(|reach| distance > reach.into()) {
        return None;
    }
    let shape = scene.shape(object);
    match (&shape.source.kind, ruler.choice) {
        (ShapeKind::Landscape { .. }, LodChoice::Level(level)) => Some(level.min(shape.lod_count() - 1)),
        (ShapeKind::Landscape { landscape, .. }, LodChoice::Auto) => {
            Some(landscape::section_lod(landscape, eye_in_section(scene, ruler, id, shape)))
        }
        _ => ruler.lod(&shape.source, screen_size),
    }
}

/// See [`crate::draw::FrameData::eye_in_section`]. Zero for anything but a landscape.
pub(super) fn eye_in_section(scene: &Scene, ruler: &Ruler, id: ObjectId, shape: &DrawShape) -> Vec3 {
    let ShapeKind::Landscape { landscape, section } = &shape.source.kind else { return Vec3::ZERO };
    let eye = scene.placements[id].world_from_object().inverse().transform_point3(ruler.eye);
    if ruler.choice != LodChoice::Auto || !eye.is_finite() {
        return Vec3::NEG_Y;
    }
    landscape::eye_in_section(landscape, *section, shape.terrain_top, eye, (ruler.coarseness - 1.0).max(0.0) as f32)
}
