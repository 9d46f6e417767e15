//! When the session asks for a frame, and what it makes of the answer, or of a fault in its place.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use super::{Session, mail::drop_elsewhere};
use crate::{
    app::{FrameRequest, Rendered},
    gpu::{GpuError, PictureRequest},
    report::{Frame, FrameInput},
    ui::{History, Notice, Selection},
    world::ObjectId,
};

/// A fault that follows another sooner than this is probably the scene's own, which is then not drawn unasked.
const FAULT_AGAIN: Duration = Duration::from_secs(30);
const STOPPED: &str = "Drawing has stopped until your next change";
/// After a stall, or a time minimised, an animation carries on from where it was.
const LONGEST_STEP_SECONDS: f64 = 0.25;

/// What the render side has of the world.
#[derive(Clone, Copy, Default, PartialEq)]
enum Scene {
    /// No file has opened yet.
    #[default]
    Absent,
    /// Nothing yet: the world's changes build all of it.
    New,
    Kept,
    /// Nothing any more: the world must start over.
    Lost,
}

/// What the frame in flight was asked for.
#[derive(Default)]
struct Pending {
    is_new_scene: bool,
    /// Whether the pick adds to the selection.
    pick: Option<bool>,
}

#[derive(Default)]
pub(super) struct Frames {
    scene: Scene,
    pending: Option<Pending>,
    /// Only while playing.
    last_request: Option<Instant>,
    last_fault: Option<Instant>,
    /// Whether faults have left the views without a picture.
    pub is_stopped: bool,
}

impl Frames {
    pub fn begin_scene(&mut self) {
        (self.scene, self.last_fault) = (Scene::New, None);
    }

    pub fn has_begun(&self) -> bool {
        self.scene != Scene::Absent
    }
}

impl Session {
    /// Whether a frame is in flight, or about to be asked for.
    pub(super) fn is_frame_due(&self) -> bool {
        self.frames.pending.is_some() || (self.frames.has_begun() && (self.is_stale || self.stage.world.has_changes()))
    }

    /// Whether the render side has been sent anything since it was last lost.
    pub(super) fn has_scene(&self) -> bool {
        self.frames.scene == Scene::Kept || self.frames.pending.is_some()
    }

    /// `None` while a frame is in flight, and while the one on screen is still right. With the request comes whether
    /// it is for a new, empty scene.
    pub fn next_request(&mut self) -> Option<(FrameRequest, bool)> {
        let is_moving = self.is_playing && self.stage.world.is_animated();
        if self.frames.pending.is_some() || !(is_moving || self.is_frame_due()) {
            return None;
        }
        let last = std::mem::replace(&mut self.frames.last_request, is_moving.then(Instant::now));
        let step = last.filter(|_| is_moving).map_or(0.0, |last| last.elapsed().as_secs_f64());
        self.seconds += step.min(LONGEST_STEP_SECONDS);
        let scene = std::mem::replace(&mut self.frames.scene, Scene::Kept);
        if scene == Scene::Lost {
            self.stage.world.start_over();
        }
        let (pick, is_new_scene) = (self.pick.take(), scene != Scene::Kept);
        self.is_stale = false;
        self.frames.pending = Some(Pending { is_new_scene, pick: pick.map(|(_, is_added)| is_added) });
        let are_shaders_due = std::mem::take(&mut self.are_shaders_new) || is_new_scene;
        let picture = PictureRequest {
            size: self.stage.size,
            look: self.stage.look,
            outline: self.selection.objects.clone(),
            stop_after: self.last_draw,
            pick: pick.map(|(pixel, _)| pixel),
            capture: self.screenshot.is_some(),
            settle: !is_moving,
            shaders: self.shaders.clone().filter(|_| are_shaders_due),
        };
        let input = FrameInput { probe: self.selection.primary, ..self.stage.input_at(self.seconds) };
        Some((FrameRequest { input, picture }, is_new_scene))
    }

    /// Takes the news that the render side has gone, and the frame in flight with it. The world builds it again.
    pub fn lose_scene(&mut self, cause: &GpuError) {
        let frames = &mut self.frames;
        frames.pending = None;
        if frames.scene == Scene::Kept {
            frames.scene = Scene::Lost;
        }
        frames.is_stopped = frames.last_fault.replace(Instant::now()).is_some_and(|last| last.elapsed() < FAULT_AGAIN);
        self.is_stale = !frames.is_stopped;
        let outcome = if frames.is_stopped { STOPPED } else { "Drawing has started again" };
        if frames.is_stopped {
            (self.is_playing, self.screenshot, self.last_draw) = Default::default();
            self.now.advance(Arc::default(), true);
        }
        self.fail(format!("{outcome}, with all edits kept, because {cause}"));
    }

    /// Takes the answer to the last request, all but its texture.
    pub fn receive_rendered(&mut self, Rendered { frame, picture }: Rendered) {
        picture.pixels.into_iter().for_each(|pixels| self.save_screenshot(pixels));
        let notes = Vec::from_iter(picture.notes.into_iter().filter(|note| !self.notes.contains(note)));
        if !notes.is_empty() {
            self.notes.extend(notes);
            self.follow_levels();
        }
        // Such a frame has compiled shaders or made targets, and its times should not be the ones left on screen.
        self.is_stale |= frame.stages.submit > 4 * self.now.frame.stages.submit;
        self.describer = Some(picture.describer);
        self.receive(frame, picture.picked);
    }

    /// Takes the answer to the last request, from a pipeline that has no device.
    pub fn receive(&mut self, frame: Frame, picked: Option<ObjectId>) {
        let Pending { is_new_scene, pick } = self.frames.pending.take().unwrap_or_default();
        if std::mem::take(&mut self.frames.is_stopped) {
            self.inspector.notice.take_if(|notice| matches!(notice, Notice::Failed(text) if text.starts_with(STOPPED)));
        }
        if is_new_scene {
            self.history = History { logged: self.history.logged + 1, ..History::default() };
        }
        self.history.add(&frame);
        // The figures left on screen should be those of a steady frame, and not of one that filled the cache.
        self.is_stale |= frame.is_fading() || !frame.invalidations.is_empty();
        self.is_stale |= self.last_draw.take_if(|place| !place.is_in(&frame)).is_some();
        // A pick names the objects of the scene that was drawn.
        if let Some(is_added) = pick.filter(|_| self.frames.scene == Scene::Kept) {
            let picked = Selection::of_objects(picked);
            self.select(if is_added { self.selection.toggled(picked) } else { picked });
        }
        // The last frame may be all that still holds a level or a scene.
        let has_shrunk = is_new_scene || frame.tables.totals.objects < self.now.frame.tables.totals.objects / 2;
        let last = has_shrunk.then(|| self.now.clone());
        self.now.advance(Arc::new(frame), is_new_scene);
        last.into_iter().for_each(drop_elsewhere);
        self.mail.ctx.request_repaint();
    }
}
