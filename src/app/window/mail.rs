//! How other threads do work for the session, and tell it what came of that.

use std::{
    path::PathBuf,
    sync::{Arc, mpsc},
    thread::JoinHandle,
};

use super::advisor::Answer;
use crate::{
    app::panics::caught,
    gpu::Shaders,
    ui::{Notice, Purpose},
    world::{Sky, World},
};

pub(super) enum Event {
    /// With the load's ticket.
    Loaded(u64, Result<Box<World>, String>),
    FileChanged(PathBuf),
    Chosen(Purpose, Option<PathBuf>),
    Sky(Sky),
    Shaders(Result<Arc<Shaders>, String>),
    Advice(Result<Answer, String>),
    Swept(Result<(), String>),
    Copy(String),
    Notice(Notice),
}

impl Event {
    pub fn failed(message: impl ToString) -> Self {
        Self::Notice(Notice::Failed(message.to_string()))
    }
}

#[derive(Clone)]
pub(super) struct Mail {
    sender: mpsc::Sender<Event>,
    pub ctx: egui::Context,
}

impl Mail {
    pub fn new(ctx: &egui::Context) -> (Self, mpsc::Receiver<Event>) {
        let (sender, events) = mpsc::channel();
        (Self { sender, ctx: ctx.clone() }, events)
    }

    /// Wakes the window too.
    pub fn send(&self, event: Event) {
        self.sender.send(event).ok();
        self.ctx.request_repaint();
    }

    /// Does slow work on a thread of its own. There is always an answer: a panic comes to `answer` as an error.
    pub fn spawn<T>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
        answer: impl FnOnce(Result<T, String>) -> Event + Send + 'static,
    ) -> JoinHandle<()> {
        let mail = self.clone();
        std::thread::spawn(move || mail.send(answer(caught(work))))
    }
}

/// Freeing a million nodes would be felt on the interface thread.
pub(super) fn drop_elsewhere(value: impl Send + 'static) {
    std::thread::spawn(move || drop(value));
}
