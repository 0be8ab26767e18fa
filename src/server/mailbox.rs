//! State that lives on a thread of its own, and takes its messages in turn.

use std::time::Instant;
use std::{io, thread};

use crossbeam::channel::{self, RecvTimeoutError, Sender};
use tokio::sync::oneshot;

enum Message<T> {
    Do(Box<dyn FnOnce(&mut T) + Send>),
    /// The sender is dropped after the actor.
    Close(oneshot::Sender<()>),
}

pub trait Actor: Send + 'static {
    /// When [`Actor::wake`] is due, if no message comes first.
    fn deadline(&self) -> Option<Instant> {
        None
    }

    fn wake(&mut self) {}
}

pub struct Mailbox<T>(Sender<Message<T>>);

impl<T> Clone for Mailbox<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: Actor> Mailbox<T> {
    /// `new` gets the actor's own mailbox, for the work that reports back to it.
    pub fn spawn(name: &str, new: impl FnOnce(Self) -> T) -> io::Result<Self> {
        let (sender, messages) = channel::unbounded::<Message<T>>();
        let mut actor = new(Self(sender.clone()));
        thread::Builder::new().name(name.into()).spawn(move || {
            loop {
                let next = match actor.deadline() {
                    Some(deadline) => messages.recv_deadline(deadline),
                    None => messages.recv().map_err(RecvTimeoutError::from),
                };
                match next {
                    Ok(Message::Do(action)) => action(&mut actor),
                    Ok(Message::Close(_closed)) => return drop(actor),
                    Err(RecvTimeoutError::Timeout) => actor.wake(),
                    Err(RecvTimeoutError::Disconnected) => return,
                }
            }
        })?;
        Ok(Self(sender))
    }

    /// An actor that has been closed does nothing.
    pub fn send(&self, action: impl FnOnce(&mut T) + Send + 'static) {
        let _ = self.0.send(Message::Do(Box::new(action)));
    }

    /// Waiting for each answer keeps a client from flooding the mailbox. An actor that has been closed never answers.
    pub async fn ask<R: Send + 'static>(&self, question: impl FnOnce(&mut T) -> R + Send + 'static) -> R {
        let (sender, answer) = oneshot::channel();
        self.send(move |actor| _ = sender.send(question(actor)));
        let Ok(answer) = answer.await else { return std::future::pending().await };
        answer
    }

    /// Waits until the actor has carried out its messages, and has been dropped.
    pub async fn close(&self) {
        let (sender, closed) = oneshot::channel();
        let _ = self.0.send(Message::Close(sender));
        let _ = closed.await;
    }
}
