//! Runs frames without a window, for `report`, `render` and `bench`.

use super::{FrameRequest, RenderThread, Rendered, Stage};
use crate::{
    gpu::{GpuError, PictureRequest},
    report::{Frame, FrameCounter},
};

const FRAMES_PER_SECOND: f64 = 60.0;

/// Which frames to run: frame `k`, from 0, is at `start_seconds + k / 60`.
#[derive(Clone, Copy, Debug)]
pub struct Clock {
    pub start_seconds: f64,
    /// At least one.
    pub frames: u32,
}

impl Default for Clock {
    fn default() -> Self {
        Self { start_seconds: 0.0, frames: 1 }
    }
}

impl Clock {
    pub fn seconds_at(&self, frame: u32) -> f64 {
        self.start_seconds + f64::from(frame) / FRAMES_PER_SECOND
    }
}

impl Stage {
    /// Counts each frame, with no device. The stage must not have run a frame before.
    pub fn count(&mut self, clock: Clock) -> impl Iterator<Item = Frame> {
        let mut counter = FrameCounter::default();
        (0..clock.frames).map(move |frame| counter.run(self.input_at(clock.seconds_at(frame))))
    }

    /// The plain request for a frame: no selection, no overlays.
    pub fn request_at(&mut self, seconds: f64) -> FrameRequest {
        FrameRequest {
            input: self.input_at(seconds),
            picture: PictureRequest { size: self.size, look: self.look, ..PictureRequest::default() },
        }
    }

    /// Draws the clock's frames, with the world a frame ahead of the render thread. `adjust` gets each request with
    /// its frame's index, and `each` gets the results in order.
    pub fn play(
        &mut self,
        thread: &RenderThread,
        clock: Clock,
        mut adjust: impl FnMut(u32, &mut PictureRequest),
        mut each: impl FnMut(Rendered),
    ) -> Result<(), GpuError> {
        for frame in 0..=clock.frames {
            if frame < clock.frames {
                let mut request = self.request_at(clock.seconds_at(frame));
                adjust(frame, &mut request.picture);
                thread.send(request);
            }
            if frame > 0 {
                each(thread.receive()?);
            }
        }
        Ok(())
    }
}
