//! The caller's handle on a search.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use parking_lot::{Condvar, Mutex};

use super::Limits;

/// Stops a search from another thread. Make a new one for each search; clones share their state.
#[derive(Clone, Debug, Default)]
pub struct Control(Arc<Signals>);

#[derive(Debug, Default)]
struct Signals {
    stopped: AtomicBool,
    ponder_hit: AtomicBool,
    /// Held while a flag is set, so that a waiter cannot miss the change.
    lock: Mutex<()>,
    changed: Condvar,
}

impl Control {
    pub fn new() -> Self {
        Self::default()
    }

    /// Ends the search, even one that has not started yet. It still gives a move.
    pub fn stop(&self) {
        self.raise(&self.0.stopped);
    }

    /// Says that the opponent played the expected move, so that a pondering search is now on the clock.
    pub fn ponder_hit(&self) {
        self.raise(&self.0.ponder_hit);
    }

    pub fn is_stopped(&self) -> bool {
        self.0.stopped.load(Relaxed)
    }

    pub(crate) fn has_ponder_hit(&self) -> bool {
        self.0.ponder_hit.load(Relaxed)
    }

    /// Whether `bestmove` has to wait, as it does in an infinite search until `stop` and in pondering until
    /// `ponderhit`.
    pub(crate) fn holds_back(&self, limits: &Limits) -> bool {
        !self.is_stopped() && (limits.is_endless() || (limits.ponder && !self.has_ponder_hit()))
    }

    /// Sleeps while the result is held back, but no longer than `timeout`.
    pub(crate) fn wait_for_release(&self, limits: &Limits, timeout: Option<Duration>) {
        let (mut guard, held) = (self.0.lock.lock(), |_: &mut ()| self.holds_back(limits));
        match timeout {
            Some(timeout) => _ = self.0.changed.wait_while_for(&mut guard, held, timeout),
            None => self.0.changed.wait_while(&mut guard, held),
        }
    }

    fn raise(&self, flag: &AtomicBool) {
        let _guard = self.0.lock.lock();
        flag.store(true, Relaxed);
        self.0.changed.notify_all();
    }
}
