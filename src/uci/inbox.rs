//! Decides when each command takes effect.
//!
//! `stop`, `ponderhit`, `isready` and `quit` act at once during a search, and so does `Save Hash` during one that only a
//! `stop` would end. The rest wait their turn.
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
    queue: VecDeque<(Command, Control)>,
    /// The work that has been asked for and not been stopped, oldest first.
    stoppable: VecDeque<(Control, Limits)>,
    /// How many `isready` in the queue have not been answered, and how many have.
    isready_unanswered: usize,
    isready_answered: usize,
    /// How many `Save Hash` are in the queue.
    queued_saves: usize,
}

impl Inbox {
    pub fn new(commands: Receiver<Command>, output: Output) -> Self {
        Self {
            commands,
            output,
            queue: VecDeque::new(),
            stoppable: VecDeque::new(),
            isready_unanswered: 0,
            isready_answered: 0,
            queued_saves: 0,
        }
    }

    /// Waits for the next command to carry out.
    pub fn next(&mut self) -> (Command, Control) {
        loop {
            match self.queue.pop_front() {
                Some((Command::IsReady, _)) if self.isready_answered > 0 => self.isready_answered -= 1,
                Some(next) => {
                    self.isready_unanswered -= usize::from(next.0 == Command::IsReady);
                    self.queued_saves -= usize::from(value_for(&next.0, SAVE).is_some());
                    return next;
                }
                None => self.accept(self.commands.recv().unwrap_or(Command::EndOfInput)),
            }
        }
    }

    /// Reads commands while the work under `control` runs, until `done` is closed. Work that
    /// ends by itself stops its own control.
    pub fn run_alongside(&mut self, control: &Control, done: &Receiver<()>, saver: Saver) {
        loop {
            // After a stop the engine is as good as idle, and `readyok` has to follow what came before it.
            if !control.is_stopped() {
                if self.stoppable.front().is_some_and(|(_, limits)| control.holds_back(limits)) {
                    self.start_saves(&saver);
                }
                (0..self.isready_unanswered).for_each(|_| self.output.line("readyok"));
                self.isready_answered += std::mem::take(&mut self.isready_unanswered);
            }
            select! {
                recv(done) -> _ => break,
                recv(self.commands) -> command => self.accept(command.unwrap_or(Command::EndOfInput)),
            }
        }
        self.stoppable.pop_front_if(|(control, _)| control.is_stopped());
    }

    /// Starts the saves that were asked for during this search, each to the `HashFile` named before it.
    fn start_saves(&mut self, saver: &Saver) {
        if self.queued_saves == 0 {
            return;
        }
        let mut saver = saver.clone();
        let may_be_overtaken = |command: &Command| {
            !matches!(command, Command::Start(_)) && value_for(command, "Load Hash").is_none()
        };
        for (command, _) in self.queue.iter_mut().take_while(|(command, _)| may_be_overtaken(command)) {
            if let Some(path) = value_for(command, "HashFile") {
                saver = saver.with_path(if path.eq_ignore_ascii_case("<empty>") { "" } else { path });
            } else if value_for(command, SAVE).is_some() {
                let output = self.output.clone();
                saver.save_in_background(move |saved| match saved {
                    Ok(event) => output.event(&event, Format::default()),
                    Err(error) => output.error(error),
                });
                *command = Command::Nothing;
                self.queued_saves -= 1;
            }
        }
    }

    fn accept(&mut self, command: Command) {
        let control = Control::new();
        match &command {
            Command::Stop | Command::Quit => self.stoppable.drain(..).for_each(|(control, _)| control.stop()),
            Command::PonderHit => {
                self.stoppable.back().into_iter().for_each(|(control, _)| control.ponder_hit())
            }
            Command::IsReady => self.isready_unanswered += 1,
            Command::SetOption { .. } => {
                self.queued_saves += usize::from(value_for(&command, SAVE).is_some())
            }
            Command::Log(text) => return self.output.log(">>", text),
            Command::EndOfInput => self.stop_endless_search(),
            Command::Start(work) => {
                self.stop_endless_search();
                let limits = match work {
                    // Whether a search ends by itself does not depend on whose move it is.
                    Work::Search(go) => go.limits_for(Color::White),
                    Work::Perft(_) | Work::Bench => Limits::depth(1),
                };
                self.stoppable.push_back((control.clone(), limits));
            }
            _ => {}
        }
        self.queue.push_back((command, control));
    }

    /// Only the latest search can be infinite, since each `go` stops an infinite search before it.
    fn stop_endless_search(&mut self) {
        if let Some((control, _)) = self.stoppable.pop_back_if(|(control, limits)| control.holds_back(limits))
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
