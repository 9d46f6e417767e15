//! Runs the pipeline up to submission, which is all that the counts need.

use std::{sync::Arc, time::Duration};

use super::{CullingPicture, Frame, Stages};
use crate::{
    base::{Workers, timed},
    config::Switches,
    scene::Scene,
    visibility::{View, Visibility},
    world::{ObjectId, SceneChanges},
};

/// What the world's side sends for one frame.
#[derive(Debug, Default)]
pub struct FrameInput {
    pub changes: SceneChanges,
    pub views: Vec<View>,
    pub switches: Switches,
    /// The time that the world took to make the changes.
    pub animate: Duration,
    /// An object to explain in [`Frame::probe`].
    pub probe: Option<ObjectId>,
}

#[derive(Debug, Default)]
pub struct FrameCounter {
    pub scene: Scene,
    pub workers: Workers,
    visibility: Visibility,
}

impl FrameCounter {
    pub fn run(&mut self, input: FrameInput) -> Frame {
        let Self { scene, workers, visibility } = self;
        let mut stages = Stages { animate: input.animate, ..Stages::default() };
        timed(&mut stages.update, || scene.apply(input.changes, &input.switches));
        timed(&mut stages.cull, || visibility.cull(scene, input.views, workers));
        let views = timed(&mut stages.lists, || visibility.build_lists(scene, workers));

        let frozen = views.iter().enumerate().find_map(|(index, lists)| Some((index, lists.view.frozen?)));
        Frame {
            number: scene.frame,
            tables: scene.tables().clone(),
            stages,
            uploaded_bytes: scene.uploads.bytes(),
            invalidations: scene.invalidations().to_vec(),
            stale: if input.switches.validate_cache { scene.stale_commands() } else { Vec::new() },
            probe: input.probe.and_then(|object| visibility.probe(scene, &views, object)),
            culling: frozen.map(|(view, camera)| {
                Arc::new(CullingPicture {
                    tree: scene.tree.top_boxes(6),
                    objects: visibility.bounds_near(scene, view, camera.position, 2000),
                })
            }),
            views,
            ..Frame::default()
        }
    }
}
