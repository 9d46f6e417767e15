//! A value that is worked out again only when its inputs change, and on another thread if that is slow.

use std::{
    sync::mpsc::{Receiver, TryRecvError, channel},
    time::Instant,
};

/// Work on more items than this would be felt in a frame.
const INLINE_ITEMS: usize = 2000;

/// How many times as long as it worked a refresh rests, so that it leaves the cores to the frames being measured.
const REST: u32 = 9;

pub struct Latest<K, T> {
    done: Option<(K, T)>,
    /// With the value comes the end of the rest after it.
    running: Option<(K, Receiver<(T, Instant)>)>,
    rests_until: Option<Instant>,
}

impl<K, T> Default for Latest<K, T> {
    fn default() -> Self {
        Self { done: None, running: None, rests_until: None }
    }
}

impl<K: PartialEq, T: Send + 'static> Latest<K, T> {
    /// Starts the work that `prepare` gives unless the value is for `key` already. One piece of work runs at a time.
    /// Returns whether the value is for `key` now.
    pub fn update<W: FnOnce() -> T + Send + 'static>(
        &mut self,
        ctx: &egui::Context,
        key: K,
        items: usize,
        prepare: impl FnOnce() -> W,
    ) -> bool {
        self.collect();
        self.rests_until = None;
        self.refresh(ctx, key, items, prepare)
    }

    /// Like [`Self::update`], for a key that changes with every frame: slow work rests between runs.
    pub fn refresh<W: FnOnce() -> T + Send + 'static>(
        &mut self,
        ctx: &egui::Context,
        key: K,
        items: usize,
        prepare: impl FnOnce() -> W,
    ) -> bool {
        self.collect();
        if self.key() == Some(&key) {
            return true;
        }
        if items <= INLINE_ITEMS {
            *self = Self { done: Some((key, prepare()())), ..Self::default() };
            return true;
        }
        if let Some(rest) = self.rests_until.and_then(|end| end.checked_duration_since(Instant::now())) {
            ctx.request_repaint_after(rest);
        } else if self.running.is_none() {
            let ((sender, result), work, ctx) = (channel(), prepare(), ctx.clone());
            std::thread::spawn(move || {
                let start = Instant::now();
                sender.send((work(), Instant::now() + start.elapsed() * REST)).ok();
                ctx.request_repaint();
            });
            self.running = Some((key, result));
        }
        false
    }

    fn collect(&mut self) {
        let Some((key, result)) = self.running.take() else { return };
        match result.try_recv() {
            Ok((value, rests_until)) => (self.done, self.rests_until) = (Some((key, value)), Some(rests_until)),
            Err(TryRecvError::Empty) => self.running = Some((key, result)),
            Err(TryRecvError::Disconnected) => panic!("the inspector's background work panicked"),
        }
    }

    /// The last value, which may be for an earlier key.
    pub fn value(&self) -> Option<&T> {
        self.done.as_ref().map(|(_, value)| value)
    }

    pub fn key(&self) -> Option<&K> {
        self.done.as_ref().map(|(key, _)| key)
    }
}
