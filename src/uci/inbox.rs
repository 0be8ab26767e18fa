//! Decides when each command takes effect.
//!
//! `stop`, `ponderhit`, `isready`, `quit` and `Save Hash` act at once during a search; the rest wait their turn.
//! Every search has its own control from the moment that its `go` is read, so a `stop` ends exactly the
//! searches asked for before it, whether they have started or not.

use std::collections::VecDeque;

use crossbeam::channel::{Receiver, select};

use super::command::{Command, Work};
use super::output::{Format, Output};
use crate::chess::Color;
use crate::engine::Saver;
use crate::notation::words::is_same_name;
use crate::search::{Control, Limits};

const SAVE: &str = "Save Hash";

pub struct Inbox {
    commands: Receiver<Command>,
    output: Output,
    /// Commands that came during a search. Only a [`Command::Start`] uses its control.
    backlog: VecDeque<(Command, Control)>,
    /// The work that has been asked for and not been stopped, oldest first.
    unstopped: VecDeque<(Control, Limits)>,
    /// How many `isready` in the backlog have not been answered, and how many have.
    ready_owed: usize,
    ready_answered: usize,
    /// How many `Save Hash` are in the backlog.
    saves_waiting: usize,
}

impl Inbox {
    pub fn new(commands: Receiver<Command>, output: Output) -> Self {
        Self {
            commands,
            output,
            backlog: VecDeque::new(),
            unstopped: VecDeque::new(),
            ready_owed: 0,
            ready_answered: 0,
            saves_waiting: 0,
        }
    }

    /// Waits for the next command to carry out.
    pub fn next(&mut self) -> (Command, Control) {
        loop {
            match self.backlog.pop_front() {
                Some((Command::IsReady, _)) if self.ready_answered > 0 => self.ready_answered -= 1,
                Some(next) => {
                    self.ready_owed -= usize::from(next.0 == Command::IsReady);
                    self.saves_waiting -= usize::from(value_for(&next.0, SAVE).is_some());
                    return next;
                }
                None => self.accept(self.commands.recv().unwrap_or(Command::EndOfInput)),
            }
        }
    }

    /// Takes commands while the work under `control` runs, until `done` is closed. Work that
    /// ends by itself stops its own control.
    pub fn attend(&mut self, control: &Control, done: &Receiver<()>, saver: Saver) {
        loop {
            // After a stop the engine is as good as idle, and `readyok` has to follow what came before it.
            if !control.is_stopped() {
                self.start_saves(&saver);
                (0..self.ready_owed).for_each(|_| self.output.line("readyok"));
                self.ready_answered += std::mem::take(&mut self.ready_owed);
            }
            select! {
                recv(done) -> _ => break,
                recv(self.commands) -> command => self.accept(command.unwrap_or(Command::EndOfInput)),
            }
        }
        self.unstopped.pop_front_if(|(control, _)| control.is_stopped());
    }

    /// Starts the saves that were asked for during this search, each to the `HashFile` named before it.
    fn start_saves(&mut self, saver: &Saver) {
        if self.saves_waiting == 0 {
            return;
        }
        let mut saver = saver.clone();
        let may_be_overtaken = |command: &Command| {
            !matches!(command, Command::Start(_)) && value_for(command, "Load Hash").is_none()
        };
        for (command, _) in self.backlog.iter_mut().take_while(|(command, _)| may_be_overtaken(command)) {
            if let Some(path) = value_for(command, "HashFile") {
                saver.path = if path.eq_ignore_ascii_case("<empty>") { "" } else { path }.into();
            } else if value_for(command, SAVE).is_some() {
                let output = self.output.clone();
                saver.save_in_background(move |saved| match saved {
                    Ok(notice) => output.event(&notice, Format::default()),
                    Err(error) => output.error(error),
                });
                *command = Command::Nothing;
                self.saves_waiting -= 1;
            }
        }
    }

    fn accept(&mut self, command: Command) {
        let control = Control::new();
        match &command {
            Command::Stop | Command::Quit => self.unstopped.drain(..).for_each(|(control, _)| control.stop()),
            Command::PonderHit => {
                self.unstopped.back().into_iter().for_each(|(control, _)| control.ponder_hit())
            }
            Command::IsReady => self.ready_owed += 1,
            Command::SetOption { .. } => {
                self.saves_waiting += usize::from(value_for(&command, SAVE).is_some())
            }
            Command::Heard(text) => return self.output.log(">>", text),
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

/// The value that `command` gives to `option`, if it sets that one.
fn value_for<'a>(command: &'a Command, option: &str) -> Option<&'a str> {
    match command {
        Command::SetOption { name, value } if is_same_name(name, option) => Some(value),
        _ => None,
    }
}
