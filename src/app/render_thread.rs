//! The thread on which the scene lives. Requests go in, and a frame comes out for each.

use std::{
    sync::{Arc, mpsc},
    thread::JoinHandle,
};

use super::panics::caught;
use crate::{
    gpu::{Device, GpuError, Picture, PictureRequest, Renderer},
    report::{Frame, FrameCounter, FrameInput},
    world::SceneChange,
};

#[derive(Debug, Default)]
pub struct FrameRequest {
    pub input: FrameInput,
    pub picture: PictureRequest,
}

#[derive(Debug)]
pub struct Rendered {
    pub frame: Frame,
    pub picture: Picture,
}

/// After an error the thread is gone, and its scene with it. Start another, and call `World::start_over`.
/// A new world needs a new thread too.
#[derive(Debug)]
pub struct RenderThread {
    requests: Option<mpsc::Sender<FrameRequest>>,
    results: mpsc::Receiver<Result<Rendered, GpuError>>,
    thread: Option<JoinHandle<()>>,
}

impl RenderThread {
    /// `open` runs on the new thread, so a device can open while a file loads. `wake` is called after each result.
    /// With `foresees`, pipelines that no view needs yet are compiled in the background.
    pub fn spawn(
        open: impl FnOnce() -> Result<Arc<Device>, GpuError> + Send + 'static,
        foresees: bool,
        wake: impl Fn() + Send + 'static,
    ) -> Self {
        let ((requests, inbox), (outbox, results)) = (mpsc::channel(), mpsc::channel());
        let run = move || {
            let reply = |result| {
                // Nobody is left to tell if the other end has gone.
                let _ = outbox.send(result);
                wake();
            };
            let served = caught(|| serve(open()?, foresees, &inbox, |rendered| reply(Ok(rendered))));
            if let Err(error) = served.map_err(GpuError::Failed).flatten() {
                reply(Err(error));
            }
        };
        Self {
            requests: Some(requests),
            results,
            thread: std::thread::Builder::new().name("render".into()).spawn(run).ok(),
        }
    }

    pub fn send(&self, request: FrameRequest) {
        // If the thread has stopped, its error is waiting in the results.
        if let Some(requests) = &self.requests {
            requests.send(request).ok();
        }
    }

    /// Waits for the next frame.
    pub fn receive(&self) -> Result<Rendered, GpuError> {
        self.results.recv().unwrap_or_else(|_| Err(GpuError::Failed("the render thread is not running".into())))
    }

    /// The next frame, if it is ready.
    pub fn try_receive(&self) -> Option<Result<Rendered, GpuError>> {
        self.results.try_recv().ok()
    }
}

/// Waits for the frame in hand.
impl Drop for RenderThread {
    fn drop(&mut self) {
        self.requests = None;
        self.thread.take().map(JoinHandle::join);
    }
}

fn serve(
    gpu: Arc<Device>,
    foresees: bool,
    inbox: &mpsc::Receiver<FrameRequest>,
    reply: impl Fn(Rendered),
) -> Result<(), GpuError> {
    let (mut counter, mut renderer) = (FrameCounter::default(), Renderer::new(gpu, foresees));
    for FrameRequest { mut input, picture } in inbox {
        if picture.shaders.is_some() {
            input.changes.list.insert(0, SceneChange::ShadersReloaded);
        }
        let mut frame = counter.run(input);
        let picture = renderer.render(&counter.scene, &mut frame, &picture, &counter.workers)?;
        reply(Rendered { frame, picture });
    }
    Ok(())
}
