//! A value that is worked out again only when its inputs change, and on another thread if that is slow.

use std::sync::mpsc::{Receiver, TryRecvError, channel};

/// Work on more items than this would be felt in a frame.
const INLINE_ITEMS: usize = 2000;

pub struct Latest<K, T> {
    done: Option<(K, T)>,
    running: Option<(K, Receiver<T>)>,
}

impl<K, T> Default for Latest<K, T> {
    fn default() -> Self {
        Self { done: None, running: None }
    }
}

impl<K: PartialEq, T: Send + 'static> Latest<K, T> {
    /// Starts the work that `prepare` gives unless the value is for `key` already. One piece of work runs at a time.
    /// Returns whether the value is for `key` now.
    pub fn update<W>(&mut self, ctx: &egui::Context, key: K, items: usize, prepare: impl FnOnce() -> W) -> bool
    where
        W: FnOnce() -> T + Send + 'static,
    {
        if let Some((started_for, result)) = self.running.take() {
            match result.try_recv() {
                Ok(value) => self.done = Some((started_for, value)),
                Err(TryRecvError::Empty) => self.running = Some((started_for, result)),
                Err(TryRecvError::Disconnected) => panic!("the inspector's background work panicked"),
            }
        }
        if self.key() == Some(&key) {
            return true;
        }
        if items <= INLINE_ITEMS {
            *self = Self { done: Some((key, prepare()())), running: None };
            return true;
        }
        if self.running.is_none() {
            let ((sender, result), work, ctx) = (channel(), prepare(), ctx.clone());
            std::thread::spawn(move || {
                sender.send(work()).ok();
                ctx.request_repaint();
            });
            self.running = Some((key, result));
        }
        false
    }

    /// The last value, which may be for an earlier key.
    pub fn value(&self) -> Option<&T> {
        self.done.as_ref().map(|(_, value)| value)
    }

    pub fn key(&self) -> Option<&K> {
        self.done.as_ref().map(|(key, _)| key)
    }
}
