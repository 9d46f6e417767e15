//! Picking and outlines. Both draw a view's own commands again, and neither is counted.

use std::ops::Range;

use super::{
    Device, GpuError, PictureRequest,
    frame_buffers::PICK_SLOT,
    read_back::read_back,
    render_state::{DEPTH_FORMAT, PICK_FORMAT},
    shader::Purpose,
    submit::{Attachments, Bindings, Call, ListCalls, begin_pass},
    targets::{Target, TargetSpec},
};
use crate::{
    config::{Msaa, Size},
    draw::{Pass, PipelineId},
    visibility::ViewLists,
    world::ObjectId,
};

/// A click looks at this many pixels a side, so that it can hit a point or a line.
pub(super) const PICK_SIDE: u32 = 5;

/// Instances of one draw that belong to the selection.
pub(super) struct Outlined<'a> {
    pub view: usize,
    pub call: &'a Call,
    pub arguments: &'a wgpu::util::DrawIndexedIndirectArgs,
    pub instances: Range<u32>,
}

/// What a frame draws again.
pub(super) struct Overlays<'a> {
    pub outlined: Vec<Outlined<'a>>,
    /// The lists that give colour to the view under the pointer, if a pick is asked for.
    picked_from: Vec<&'a ListCalls>,
}

impl<'a> Overlays<'a> {
    /// `calls` are by view and list.
    pub fn new(views: &[ViewLists], calls: &'a [Vec<ListCalls>], request: &PictureRequest) -> Self {
        let is_under = |lists: &ViewLists| request.pick.is_some_and(|pixel| lists.view.viewport.contains(pixel));
        let lists = views
            .iter()
            .zip(calls)
            .filter(|(lists, _)| is_under(lists))
            .flat_map(|(view, calls)| view.lists.iter().zip(calls));
        let picked_from = lists.filter(|(list, _)| list.pass.gives_color()).map(|(_, calls)| calls).collect();
        Self { outlined: outlined(views, calls, request), picked_from }
    }

    pub fn pipelines(&self) -> impl Iterator<Item = (PipelineId, Purpose)> {
        let picked = self.picked_from.iter().flat_map(|list| &list.calls).map(|call| (call.pipeline, Purpose::Pick));
        self.outlined.iter().map(|outlined| (outlined.call.pipeline, Purpose::Outline)).chain(picked)
    }

    /// The object at the pixel that the request named, if it named one.
    pub fn pick(&self, gpu: &Device, bindings: Bindings) -> Result<Option<ObjectId>, GpuError> {
        if self.picked_from.is_empty() { Ok(None) } else { pick(gpu, bindings, &self.picked_from) }
    }
}

/// The visible instances of the selected objects, and the draw at which a view stops.
fn outlined<'a>(views: &[ViewLists], calls: &'a [Vec<ListCalls>], request: &PictureRequest) -> Vec<Outlined<'a>> {
    let mut found = Vec::new();
    for (view, (lists, calls)) in views.iter().zip(calls).enumerate() {
        let stop = request.stop_after.filter(|stop| stop.view == view);
        if stop.is_none() && request.outline.is_empty() {
            continue;
        }
        for (index, (list, calls)) in lists.lists.iter().zip(calls).enumerate() {
            for (call, sent) in
                calls.calls.iter().flat_map(|call| call.draws.clone().map(move |sent| (call, sent as usize)))
            {
                let number = calls.order[sent] as usize;
                let (draw, arguments) = (&list.draws[number], &calls.arguments[sent]);
                let mut add = |instances| found.push(Outlined { view, call, arguments, instances });
                match stop {
                    Some(stop) if (stop.list, stop.draw) == (index, number) => add(0..draw.instances),
                    None if matches!(list.pass, Pass::Base | Pass::Translucent) => {
                        let selected = list
                            .objects(draw)
                            .iter()
                            .zip(0..)
                            .filter(|(object, _)| request.outline.binary_search(object).is_ok());
                        selected.for_each(|(_, instance)| {
                            add(if draw.object.is_some() { 0..draw.instances } else { instance..instance + 1 })
                        });
                    }
                    _ => {}
                }
            }
        }
    }
    found
}

/// Draws object ids for `lists`, and returns the one nearest the middle.
fn pick(gpu: &Device, bindings: Bindings, lists: &[&ListCalls]) -> Result<Option<ObjectId>, GpuError> {
    let size = Size { width: PICK_SIDE, height: PICK_SIDE };
    let ids = Target::new(gpu, TargetSpec::new("pick", PICK_FORMAT, size).also(wgpu::TextureUsages::COPY_SRC));
    let depth = Target::new(gpu, TargetSpec::new("pick depth", DEPTH_FORMAT, size));
    let mut encoder = gpu.encoder("pick");
    let mut pass = begin_pass(
        &mut encoder,
        "pick",
        Attachments { depth: Some((&depth.view, true)), ..Attachments::cleared(&ids.view) },
        None,
    );
    bindings.set_view(&mut pass, PICK_SLOT, None);
    lists.iter().for_each(|list| {
        _ = bindings.replay(&mut pass, list, 0..list.arguments.len() as u32, Purpose::Pick, Msaa::Off)
    });
    drop(pass);
    gpu.submit([encoder.finish()]);

    let texels = read_back(gpu, ids.view.texture())?;
    let hits = texels
        .as_chunks::<4>()
        .0
        .iter()
        .zip(0u32..)
        .filter_map(|(id, at)| Some((u32::from_le_bytes(*id).checked_sub(1)?, at)));
    let from_middle =
        |at: u32| [at % PICK_SIDE, at / PICK_SIDE].map(|i| i.abs_diff(PICK_SIDE / 2).pow(2)).iter().sum::<u32>();
    Ok(hits.min_by_key(|(_, at)| from_middle(*at)).map(|(id, _)| ObjectId(id)))
}
