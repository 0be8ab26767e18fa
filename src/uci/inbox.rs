//! Decides when each command takes effect.
//!
//! `stop`, `ponderhit`, `isready` and `quit` act at once during a search, and the rest wait their turn.
//! Every search has its own control from the moment that its `go` is read, so a `stop` ends exactly the
//! searches asked for before it, whether they have started or not.

use std::collections::VecDeque;

use crossbeam::channel::{Receiver, select};

use super::command::{Command, Work};
use crate::chess::Color;
use crate::search::{Control, Limits};

pub struct Inbox {
    commands: Receiver<Command>,
    /// Commands that came during a search. Only a [`Command::Start`] uses its control.
    backlog: VecDeque<(Command, Control)>,
    /// The work that has been asked for and not been stopped, oldest first.
    unstopped: VecDeque<(Control, Limits)>,
    /// How many `isready` in the backlog have not been answered, and how many have.
    ready_owed: usize,
    ready_answered: usize,
}

impl Inbox {
    pub fn new(commands: Receiver<Command>) -> Self {
        Self {
            commands,
            backlog: VecDeque::new(),
            unstopped: VecDeque::new(),
            ready_owed: 0,
            ready_answered: 0,
        }
    }

    /// Waits for the next command to carry out.
    pub fn next(&mut self) -> (Command, Control) {
        loop {
            match self.backlog.pop_front() {
                Some((Command::IsReady, _)) if self.ready_answered > 0 => self.ready_answered -= 1,
                Some(next) => {
                    self.ready_owed -= usize::from(next.0 == Command::IsReady);
                    return next;
                }
                None => self.accept(self.commands.recv().unwrap_or(Command::EndOfInput)),
            }
        }
    }

    /// Takes commands while the work under `control` runs, until `done` is closed. Work that
    /// ends by itself stops its own control.
    pub fn attend(&mut self, control: &Control, done: &Receiver<()>, mut answer_ready: impl FnMut()) {
        loop {
            // After a stop the engine is as good as idle, and `readyok` has to follow what came before it.
            if !control.is_stopped() {
                (0..self.ready_owed).for_each(|_| answer_ready());
                self.ready_answered += std::mem::take(&mut self.ready_owed);
            }
            select! {
                recv(done) -> _ => break,
                recv(self.commands) -> command => self.accept(command.unwrap_or(Command::EndOfInput)),
            }
        }
        self.unstopped.pop_front_if(|(control, _)| control.is_stopped());
    }

    fn accept(&mut self, command: Command) {
        let control = Control::new();
        match &command {
            Command::Stop | Command::Quit => self.unstopped.drain(..).for_each(|(control, _)| control.stop()),
            Command::PonderHit => {
                self.unstopped.back().into_iter().for_each(|(control, _)| control.ponder_hit())
            }
            Command::IsReady => self.ready_owed += 1,
            Command::EndOfInput => self.stop_endless_search(),
            Command::Start(work) => {
                self.stop_endless_search();
                let limits = match work {
                    // Whether a search ends by itself does not depend on whose move it is.
                    Work::Search(go) => go.limits_for(Color::White),
                    Work::Perft(_) | Work::Bench => Limits::depth(1),
                };
                self.unstopped.push_back((control.clone(), limits));
            }
            _ => {}
        }
        self.backlog.push_back((command, control));
    }

    /// Only the latest search can be endless, since each one stops such a search before it.
    fn stop_endless_search(&mut self) {
        if let Some((control, _)) = self.unstopped.pop_back_if(|(control, limits)| control.holds_back(limits))
        {
            control.stop();
        }
    }
}
