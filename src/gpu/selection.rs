//! Picking and outlines. Both draw a view's own commands again, and neither is counted.

use super::{
    Device, GpuError, PictureRequest,
    record::{Outlined, cleared},
    render_state::{DEPTH_FORMAT, PICK_FORMAT},
    shader::Purpose,
    submit::{Attachments, Bindings, ListCalls, begin_pass},
    targets::{Target, TargetSpec, read_back},
};
use crate::{
    config::{Msaa, Size},
    draw::Pass,
    visibility::ViewLists,
    world::ObjectId,
};

/// A click looks at this many pixels a side, so that it can hit a point or a line.
pub(super) const PICK_SIDE: u32 = 5;

/// The visible instances of the selected objects, and the draw at which a view stops.
pub(super) fn outlined<'a>(
    views: &[ViewLists],
    calls: &'a [Vec<ListCalls>],
    request: &PictureRequest,
) -> Vec<Outlined<'a>> {
    let mut found = Vec::new();
    for (view, (lists, calls)) in views.iter().zip(calls).enumerate() {
        let stop = request.stop_after.filter(|stop| stop.view == view);
        if stop.is_none() && request.outline.is_empty() {
            continue;
        }
        for (index, (list, calls)) in lists.lists.iter().zip(calls).enumerate() {
            for (call, number) in
                calls.calls.iter().flat_map(|call| call.draws.clone().map(move |draw| (call, draw as usize)))
            {
                let (draw, arguments) = (&list.draws[number], &calls.arguments[number]);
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

/// Draws object ids for `lists` with the view uniform in `slot`, and returns the one nearest the middle.
pub(super) fn pick<'a>(
    gpu: &Device,
    bindings: Bindings,
    slot: u32,
    lists: impl Iterator<Item = &'a ListCalls>,
) -> Result<Option<ObjectId>, GpuError> {
    let size = Size { width: PICK_SIDE, height: PICK_SIDE };
    let ids = Target::new(gpu, TargetSpec::new("pick", PICK_FORMAT, size).also(wgpu::TextureUsages::COPY_SRC));
    let depth = Target::new(gpu, TargetSpec::new("pick depth", DEPTH_FORMAT, size));
    let mut encoder = gpu.encoder("pick");
    let mut pass =
        begin_pass(&mut encoder, "pick", Attachments { depth: Some((&depth.view, true)), ..cleared(&ids.view) }, None);
    bindings.set_view(&mut pass, slot, None);
    lists.for_each(|list| {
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
