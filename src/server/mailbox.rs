//! State that lives on a thread of its own, and takes its orders in turn.

use std::time::Instant;
use std::{io, thread};

use crossbeam::channel::{self, RecvTimeoutError, Sender};
use tokio::sync::oneshot;

type Order<T> = Box<dyn FnOnce(&mut T) + Send>;

pub trait Actor: Send + 'static {
    /// When [`Actor::wake`] is due, if no order comes first.
    fn deadline(&self) -> Option<Instant> {
        None
    }

    fn wake(&mut self) {}
}

pub struct Mailbox<T>(Sender<Order<T>>);

impl<T> Clone for Mailbox<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: Actor> Mailbox<T> {
    /// `new` gets the actor's own mailbox, for the work that reports back to it.
    pub fn spawn(name: &str, new: impl FnOnce(Self) -> T) -> io::Result<Self> {
        let (sender, orders) = channel::unbounded::<Order<T>>();
        let mut actor = new(Self(sender.clone()));
        thread::Builder::new().name(name.into()).spawn(move || {
            loop {
                let next = match actor.deadline() {
                    Some(deadline) => orders.recv_deadline(deadline),
                    None => orders.recv().map_err(RecvTimeoutError::from),
                };
                match next {
                    Ok(order) => order(&mut actor),
                    Err(RecvTimeoutError::Timeout) => actor.wake(),
                    Err(RecvTimeoutError::Disconnected) => return,
                }
            }
        })?;
        Ok(Self(sender))
    }

    pub fn send(&self, order: impl FnOnce(&mut T) + Send + 'static) {
        // Only a panic ends the thread while it has a mailbox, and that has been reported.
        let _ = self.0.send(Box::new(order));
    }

    /// Waiting for each answer keeps a client from flooding the mailbox.
    pub async fn ask<R: Send + 'static>(&self, question: impl FnOnce(&mut T) -> R + Send + 'static) -> R {
        let (sender, answer) = oneshot::channel();
        self.send(move |actor| _ = sender.send(question(actor)));
        answer.await.expect("an actor outlives its mailboxes")
    }
}
