//! From the scene and its views to each view's sorted, merged draw lists and their counters.

mod cascades;
mod collect;
mod cull;
mod list;
mod merge;
mod probe;
mod static_list;
mod view;

use std::{sync::Arc, time::Duration};

pub use cascades::Cascade;
pub use cull::FADE_FRAMES;
pub use list::{Counters, Draw, DrawList, Rebuilt, Source};
pub use probe::{Probe, Sighting, Verdict};
use smallvec::SmallVec;
pub use view::{Ruler, View};

use self::{
    collect::{Collected, Collector},
    cull::{Culled, Sight},
    merge::{Merger, SortSpace},
    static_list::StaticList,
};
use crate::{
    base::{Workers, timed},
    config::{MAX_CASCADES, Pipeline},
    draw::{Pass, PerPass, StateFilter},
    scene::{Frustum, Scene},
    world::ObjectId,
};

/// One view's result in one frame.
#[derive(Clone, Debug)]
pub struct ViewLists {
    pub view: View,
    /// Not those that only cast a shadow into it.
    pub visible_objects: u32,
    /// `None` if it has no shadows.
    pub shadow_distance: Option<f64>,
    pub cascades: SmallVec<[Cascade; MAX_CASCADES]>,
    /// Its camera's and its cascades' together.
    pub cull_time: Duration,
    /// Those of the passes that it runs, in order.
    pub lists: Vec<DrawList>,
}

impl ViewLists {
    /// The one list of a pass, or a list for each shadow cascade.
    pub fn lists_of(&self, pass: Pass) -> impl Iterator<Item = &DrawList> {
        self.lists.iter().filter(move |list| list.pass == pass)
    }

    pub fn counters(&self) -> PerPass<Counters> {
        PerPass::from_fn(|pass| self.lists_of(pass).map(|list| list.counters).sum())
    }

    pub fn total(&self) -> Counters {
        self.lists.iter().map(|list| list.counters).sum()
    }

    /// The CPU time of all its own work.
    pub fn cpu_time(&self) -> Duration {
        self.cull_time + self.lists.iter().map(|list| list.time).sum::<Duration>()
    }
}

/// What a view keeps from frame to frame.
#[derive(Debug, Default)]
struct ViewState {
    /// Its camera's, then each cascade's.
    culled: [Culled; 1 + MAX_CASCADES],
    /// For each of its lists.
    spaces: [(Collected, SortSpace); 3 + MAX_CASCADES],
}

#[derive(Debug, Default)]
pub struct Visibility {
    states: Vec<ViewState>,
    /// This frame's result, while it is made.
    views: Vec<ViewLists>,
    /// Earlier results, whose room is used again once their readers have let go.
    published: Vec<Arc<Vec<ViewLists>>>,
    /// For the older pipeline, with the revision of the scene that they list.
    statics: Option<(u64, PerPass<StaticList>)>,
    /// The last frame's time in each stage, summed over threads.
    cull_work: Duration,
    list_work: Duration,
}

impl Visibility {
    /// For all views at once: culls, chooses LODs and finds relevance.
    pub fn cull(&mut self, scene: &Scene, views: Vec<View>, workers: &Workers) {
        self.prepare(scene, views);
        let switches = &scene.switches;
        let mut jobs = Vec::new();
        for (state, lists) in self.states.iter_mut().zip(&self.views) {
            let (camera, ruler) = (lists.view.culling_camera(), Ruler::new(&lists.view, switches.lod));
            let own = Sight {
                frustum: Frustum::of_camera(camera, lists.view.viewport.aspect()),
                eye: camera.position,
                ruler,
                fades: switches.lod_fade,
            };
            let of_cascades = lists.cascades.iter().map(|cascade| Sight {
                frustum: cascade.frustum,
                eye: cascade.eye,
                ruler,
                fades: false,
            });
            jobs.extend(state.culled.iter_mut().zip([own].into_iter().chain(of_cascades)));
        }
        workers.run(&mut jobs, switches.parallel, self.cull_work, |(culled, sight)| {
            if !switches.frustum_culling {
                sight.frustum = Frustum::default();
            }
            let mut time = Duration::ZERO;
            timed(&mut time, || culled.cull(scene, sight));
            culled.time = time;
        });
        for (state, lists) in self.states.iter().zip(&mut self.views) {
            lists.visible_objects = state.culled[0].visible_objects;
            lists.cull_time = state.culled[..=lists.cascades.len()].iter().map(|culled| culled.time).sum();
        }
        self.cull_work = self.views.iter().map(|lists| lists.cull_time).sum();
    }

    /// Fits each view's cascades, and gives it an empty list for each pass that it runs.
    fn prepare(&mut self, scene: &Scene, views: Vec<View>) {
        let unread = self.published.iter().position(|result| Arc::strong_count(result) == 1);
        let mut old =
            unread.and_then(|index| Arc::into_inner(self.published.swap_remove(index))).unwrap_or_default().into_iter();
        self.states.resize_with(views.len(), ViewState::default);
        let (switches, bounds) = (&scene.switches, scene.tree.bounds());
        let toward_sun = -scene.lights.sun.direction.as_dvec3().normalize();
        let prepared = |view: View| {
            let has_shadows = switches.shadows && view.shadows && !bounds.is_empty();
            let shadow_distance = has_shadows.then(|| cascades::shadow_distance(&view, &bounds, switches));
            let cascades = shadow_distance
                .map(|distance| cascades::fit(&view, distance, toward_sun, &bounds, switches))
                .unwrap_or_default();
            let others = [Pass::Depth, Pass::Base, Pass::Translucent]
                .into_iter()
                .filter(|pass| *pass != Pass::Depth || switches.depth_prepass);
            let passes = (0..cascades.len()).map(|cascade| (Pass::Shadow, cascade)).chain(others.map(|pass| (pass, 0)));
            let mut old_lists = old.next().map(|old| old.lists).unwrap_or_default().into_iter();
            let lists = passes.map(|(pass, cascade)| DrawList::reusing(old_lists.next(), pass, cascade)).collect();
            ViewLists { view, visible_objects: 0, shadow_distance, cascades, cull_time: Duration::ZERO, lists }
        };
        self.views = views.into_iter().map(prepared).collect();
    }

    /// For all views and passes at once: collects cached commands and builds the others, sorts, and merges.
    pub fn build_lists(&mut self, scene: &Scene, workers: &Workers) -> Arc<Vec<ViewLists>> {
        let revision = scene.tables().revision;
        self.statics.take_if(|(listed, _)| *listed != revision);
        if scene.switches.pipeline == Pipeline::DrawLists {
            self.statics.get_or_insert_with(|| (revision, PerPass::from_fn(|pass| StaticList::new(scene, pass))));
        }
        let mut jobs = Vec::new();
        for (ViewState { culled, spaces }, view) in self.states.iter_mut().zip(&mut self.views) {
            let ruler = Ruler::new(&view.view, scene.switches.lod);
            for (list, space) in view.lists.iter_mut().zip(spaces) {
                jobs.push((&culled[if list.pass == Pass::Shadow { 1 + list.cascade } else { 0 }], ruler, list, space));
            }
        }
        // The longest go first, so that no thread is left with one at the end.
        jobs.sort_by_key(|(culled, _, list, _)| std::cmp::Reverse((list.pass.can_be_cached(), culled.visible_objects)));
        workers.run(&mut jobs, scene.switches.parallel, self.list_work, |(culled, ruler, list, (collected, space))| {
            let mut time = Duration::ZERO;
            timed(&mut time, || {
                Collector { scene, context: scene.context(), culled, ruler, list, out: collected }.collect();
                let statics = self.statics.as_ref().map(|(_, statics)| &statics[list.pass]);
                let leaves = if list.pass.can_be_cached() { &culled.leaves[..] } else { &[] };
                let mut merger = Merger { scene, leaves, list, filter: StateFilter::default() };
                match statics {
                    Some(statics) => merger.walk(statics, collected, space),
                    None => merger.merge(collected, space),
                }
            });
            list.time = time;
        });
        self.list_work = self.views.iter().flat_map(|view| &view.lists).map(|list| list.time).sum();

        let result = Arc::new(std::mem::take(&mut self.views));
        // A reader that keeps old frames must not make this list grow.
        self.published.drain(..self.published.len().saturating_sub(3));
        self.published.push(result.clone());
        result
    }

    /// What this frame's views made of an object; `None` if it is not in the scene.
    pub fn probe(&self, scene: &Scene, views: &[ViewLists], object: ObjectId) -> Option<Probe> {
        scene.objects.get(object)?;
        let sightings = views
            .iter()
            .zip(&self.states)
            .map(|(lists, state)| probe::sighting(scene, object, lists, &state.culled[0]));
        Some(Probe { object, bounds: scene.tree.entry(object).bounds, sightings: sightings.collect() })
    }

    /// Up to `most` boxes of objects near a view's culling camera, each with whether the view kept it.
    pub fn bounds_near(
        &self,
        scene: &Scene,
        view: usize,
        eye: glam::DVec3,
        most: usize,
    ) -> Vec<(crate::base::Aabb, bool)> {
        let (mut all, culled) = (Vec::new(), &self.states[view].culled[0]);
        scene.tree.cull(&Frustum::default(), eye, &mut all);
        let plain = culled.leaves.iter().map(|leaf| ((leaf.grove, leaf.leaf), leaf.plain));
        let plain: rustc_hash::FxHashMap<_, _> = plain.collect();
        let others: rustc_hash::FxHashSet<_> = culled.objects.iter().map(|visible| visible.id).collect();
        let slots =
            all.iter().flat_map(|leaf| crate::scene::set_bits(leaf.plain | leaf.others).map(move |slot| (leaf, slot)));
        let judged = slots.take(most).map(|(leaf, slot)| {
            let object = scene.tree.objects(leaf)[slot];
            let is_kept = plain.get(&(leaf.grove, leaf.leaf)).is_some_and(|bits| bits >> slot & 1 == 1)
                || others.contains(&object);
            (scene.tree.entry(object).bounds, is_kept)
        });
        judged.collect()
    }
}
