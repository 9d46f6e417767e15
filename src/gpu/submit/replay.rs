//! Records calls into a render pass, setting only the state that the filter left.

use std::ops::Range;

use wgpu::util::DrawIndexedIndirectArgs;

use super::{Call, ListCalls, MultiDraw};
use crate::{
    config::{Msaa, Viewport},
    draw::StateChanges,
    gpu::{
        pipelines::Pipelines,
        shader::Purpose,
        store::{GeometryPages, Textures},
        view_uniform::ViewUniform,
    },
    import::Topology,
    report::Submitted,
};

/// What a pass draws to, each with what it is cleared to first, if at all.
#[derive(Clone, Copy, Default)]
pub struct Attachments<'a> {
    pub color: Option<(&'a wgpu::TextureView, Option<wgpu::Color>)>,
    pub resolve_target: Option<&'a wgpu::TextureView>,
    pub depth: Option<(&'a wgpu::TextureView, bool)>,
}

impl<'a> Attachments<'a> {
    pub fn cleared(color: &'a wgpu::TextureView) -> Self {
        Self { color: Some((color, Some(wgpu::Color::TRANSPARENT))), ..Self::default() }
    }
}

pub fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    label: &str,
    attachments: Attachments,
    timestamp_writes: Option<wgpu::RenderPassTimestampWrites>,
) -> wgpu::RenderPass<'a> {
    fn operations<V>(clear: Option<V>) -> wgpu::Operations<V> {
        wgpu::Operations { load: clear.map_or(wgpu::LoadOp::Load, wgpu::LoadOp::Clear), store: wgpu::StoreOp::Store }
    }
    let Attachments { color, resolve_target, depth } = attachments;
    let color = color.map(|(view, clear)| {
        Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target, ops: operations(clear) })
    });
    let depth = depth.map(|(view, clears)| wgpu::RenderPassDepthStencilAttachment {
        view,
        depth_ops: Some(operations(clears.then_some(0.0))),
        stencil_ops: None,
    });
    let descriptor = wgpu::RenderPassDescriptor {
        label: Some(label),
        color_attachments: color.as_slice(),
        depth_stencil_attachment: depth,
        timestamp_writes,
        ..Default::default()
    };
    encoder.begin_render_pass(&descriptor)
}

/// All that calls refer to.
#[derive(Clone, Copy)]
pub struct Bindings<'a> {
    pub pipelines: &'a Pipelines,
    pub geometry: &'a GeometryPages,
    pub textures: &'a Textures,
    pub scene: &'a wgpu::BindGroup,
    pub arguments: &'a wgpu::Buffer,
    /// Set where the GPU wrote the arguments, to the place of the list's first. No draw can then be made directly.
    pub culled_from: Option<u32>,
    pub multi_draw: Option<&'a MultiDraw>,
}

const ARGUMENT_BYTES: u64 = size_of::<DrawIndexedIndirectArgs>() as u64;

impl Bindings<'_> {
    /// Binds the scene with the `slot`th view uniform.
    pub fn set_view(&self, pass: &mut wgpu::RenderPass, slot: u32, viewport: Option<Viewport>) {
        pass.set_bind_group(0, self.scene, &[slot * ViewUniform::STRIDE]);
        if let Some(Viewport { x, y, width, height }) = viewport {
            pass.set_viewport(x as f32, y as f32, width as f32, height as f32, 0.0, 1.0);
            pass.set_scissor_rect(x, y, width, height);
        }
    }

    /// Records the draws of `list` that lie in `range`.
    pub fn replay(
        &self,
        pass: &mut wgpu::RenderPass,
        list: &ListCalls,
        range: Range<u32>,
        purpose: Purpose,
        msaa: Msaa,
    ) -> Submitted {
        let mut submitted = Submitted::default();
        let (mut pipelines, mut textures) = (smallvec::SmallVec::<[_; 2]>::new(), None);
        let from = &list.calls[list.calls.partition_point(|call| call.draws.end <= range.start)..];
        for call in from.iter().take_while(|call| call.draws.start < range.end) {
            let changes = if pipelines.is_empty() { StateChanges::all() } else { call.changes };
            if changes.contains(StateChanges::PIPELINE) {
                pipelines = self
                    .pipelines
                    .resolve(call.pipeline, purpose, msaa)
                    .iter()
                    .map(|key| self.pipelines.get(key))
                    .collect();
                pass.set_pipeline(pipelines[0]);
            }
            if let Some(set) = call
                .textures
                .filter(|set| textures.replace(*set) != Some(*set) || changes.contains(StateChanges::PIPELINE))
            {
                pass.set_bind_group(2, self.textures.bind_group(set), &[]);
            }
            self.set_geometry(pass, call, changes);

            let draws = call.draws.start.max(range.start)..call.draws.end.min(range.end);
            let arguments = &list.arguments[draws.start as usize..draws.end as usize];
            submitted.api_calls += self.draw_run(pass, list, draws, &pipelines);
            submitted.draws += arguments.len() as u32;
            if call.pipeline.topology == Topology::Triangles {
                submitted.triangles += arguments
                    .iter()
                    .map(|draw| u64::from(draw.index_count / 3) * u64::from(draw.instance_count))
                    .sum::<u64>();
            }
        }
        submitted
    }

    /// Records draws that need no state between them, with each of `pipelines`. Returns the number of API calls.
    fn draw_run(
        &self,
        pass: &mut wgpu::RenderPass,
        list: &ListCalls,
        draws: Range<u32>,
        pipelines: &[&wgpu::RenderPipeline],
    ) -> u32 {
        let offset = |draw: u32| u64::from(self.culled_from.unwrap_or(list.first_argument) + draw) * ARGUMENT_BYTES;
        let is_worth = |route: &&MultiDraw| self.culled_from.is_some() || route.repays(draws.len(), list);
        if let Some(route) = self.multi_draw.filter(|_| pipelines.len() == 1).filter(is_worth) {
            route.record(pass, self.arguments, offset(draws.start), draws.len() as u32);
            return 1;
        }
        for (index, pipeline) in draws.clone().flat_map(|index| pipelines.iter().map(move |pipeline| (index, pipeline)))
        {
            if pipelines.len() > 1 {
                pass.set_pipeline(pipeline);
            }
            let arguments = &list.arguments[index as usize];
            match self.culled_from {
                Some(_) => pass.draw_indexed_indirect(self.arguments, offset(index)),
                None => draw(pass, arguments, 0..arguments.instance_count),
            }
        }
        (draws.len() * pipelines.len()) as u32
    }

    /// Records some instances of one draw, with all its state, for the selection's mask.
    pub fn outline(
        &self,
        pass: &mut wgpu::RenderPass,
        call: &Call,
        arguments: &DrawIndexedIndirectArgs,
        instances: Range<u32>,
    ) {
        pass.set_pipeline(self.pipelines.get(&self.pipelines.resolve(call.pipeline, Purpose::Outline, Msaa::Off)[0]));
        call.textures.iter().for_each(|set| pass.set_bind_group(2, self.textures.bind_group(*set), &[]));
        self.set_geometry(pass, call, StateChanges::all());
        draw(pass, arguments, instances);
    }

    fn set_geometry(&self, pass: &mut wgpu::RenderPass, call: &Call, changes: StateChanges) {
        if changes.contains(StateChanges::VERTEX_STREAMS) {
            self.geometry.set_vertices(pass, call.vertex_page, call.pipeline.attributes);
        }
        if changes.contains(StateChanges::INDEX_BUFFER) {
            self.geometry.set_indices(pass, call.index_page);
        }
    }
}

fn draw(pass: &mut wgpu::RenderPass, arguments: &DrawIndexedIndirectArgs, instances: Range<u32>) {
    let DrawIndexedIndirectArgs { index_count, first_index, base_vertex, first_instance, .. } = *arguments;
    pass.draw_indexed(
        first_index..first_index + index_count,
        base_vertex,
        first_instance + instances.start..first_instance + instances.end,
    );
}
