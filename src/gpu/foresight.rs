//! Compiles, in the background, the pipelines of meshes that no view has seen yet.

use rustc_hash::FxHashSet;

use super::{pipelines::Pipelines, style::Style};
use crate::{
    draw::{FrameData, PipelineId},
    scene::Scene,
};

/// The style that all the scene's pipelines were last compiled for.
#[derive(Debug, Default)]
pub(super) struct Foresight(Option<Style>);

impl Foresight {
    /// It looks through the scene when the style or the shaders are new, or when objects have come in bulk.
    pub fn look_ahead(&mut self, scene: &Scene, style: &Style, has_new_shaders: bool, pipelines: &mut Pipelines) {
        // Meshes are drawn the same with an outline and without.
        let style = Style { outline: false, ..*style };
        let is_new = self.0.replace(style) != Some(style);
        if is_new || has_new_shaders || scene.invalidations().iter().any(|entry| entry.objects > 1) {
            let resolver = pipelines.resolver();
            let keys = all_pipelines(scene).into_iter().flat_map(|id| style.resolve(resolver, id));
            pipelines.prepare_in_background(keys);
        }
    }
}

fn all_pipelines(scene: &Scene) -> FxHashSet<PipelineId> {
    let (context, unseen) = (scene.context(), FrameData::default());
    let uncached = scene.batches.iter().flat_map(|(_, batch)| {
        batch.passes.iter().filter(|pass| batch.bucket(*pass).is_none()).map(move |pass| (pass, batch))
    });
    let uncached = uncached.map(|(pass, batch)| context.build(pass, &batch.mesh, 0, Some(&unseen)).0.pipeline);
    uncached.chain(scene.buckets.iter().map(|(_, bucket)| bucket.command.pipeline)).collect()
}
