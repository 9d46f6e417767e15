//! Keeps a render thread for whichever scene the session has.

use std::sync::Arc;

use crate::{
    app::{FrameRequest, RenderThread, Rendered},
    gpu::{Device, GpuError},
};

#[derive(Default)]
pub struct RenderLink(Option<RenderThread>);

impl RenderLink {
    /// Takes what `Session::next_request` gave. `ctx` is woken when the answer is ready.
    pub fn send(&mut self, (request, is_new_scene): (FrameRequest, bool), gpu: &Arc<Device>, ctx: &egui::Context) {
        let old = self.0.take_if(|_| is_new_scene);
        let spawn = || {
            let (gpu, ctx) = (gpu.clone(), ctx.clone());
            // The old scene gives its memory back before the new one takes any, and its errors go with it.
            let open = move || {
                drop(old);
                gpu.check().ok();
                Ok(gpu)
            };
            RenderThread::spawn(open, true, move || ctx.request_repaint())
        };
        self.0.get_or_insert_with(spawn).send(request);
    }

    /// The answer, if it is ready.
    pub fn try_receive(&self) -> Option<Result<Rendered, GpuError>> {
        self.0.as_ref()?.try_receive()
    }

    /// Waits for the answer. `None` if no request has been sent.
    pub fn receive(&self) -> Option<Result<Rendered, GpuError>> {
        self.0.as_ref().map(RenderThread::receive)
    }
}
