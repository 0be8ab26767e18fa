//! Spreads the searches of a review over engines, and returns the results in the order of the input.
//!
//! Each job is searched by one thread from an empty transposition table. So its results do not depend on which
//! engine got it, on the shard, or on whether the run was resumed.
//!
//! The passes form a pipeline. Each has a thread that takes the items which the pass before has finished, and hands out
//! their jobs. It does not wait for the results, so the engines stay busy across the ends of games.

use std::collections::VecDeque;
use std::io;
use std::thread;

use crossbeam::channel::{self, Receiver, Sender};
use parking_lot::Mutex;

use super::checkpoint::PassReplay;
use super::reviewed::Review;
use super::schedule::{Pass, Schedule};
use super::searcher::Searcher;
use super::worker::Step;
use super::{Checkpoint, Item, PositionResult, Replay};
use crate::engine::Engine;
use crate::search::{Control, Limits};

/// How far a pass runs ahead of the next, in jobs for each engine.
const BACKLOG_PER_ENGINE: usize = 16;

pub struct EnginePool<'a> {
    pub engines: Vec<Engine>,
    pub limits: &'a Limits,
    pub schedule: Schedule,
    /// Interrupts the whole run.
    pub control: &'a Control,
    pub on_warning: &'a (dyn Fn(String) + Sync),
    /// Called for each position that has had its first search.
    pub on_progress: &'a (dyn Fn() + Sync),
}

#[derive(PartialEq, Eq)]
pub enum Ending {
    Complete,
    Interrupted,
}

/// An item, with the latest result for each of its searched nodes.
type Analysed = (Item, Vec<PositionResult>);

struct Job {
    steps: Vec<Step>,
    reply: Sender<Vec<PositionResult>>,
}

/// What a pass's dispatcher tells its collector: each job of an item with the job's nodes, and then the item.
enum Message {
    Searching(Vec<usize>, Receiver<Vec<PositionResult>>),
    Replayed(Vec<usize>, Vec<PositionResult>),
    Item(io::Result<Analysed>),
}

impl EnginePool<'_> {
    /// Calls `on_item` for each of `items`, with a result for each of its searched nodes.
    pub fn analyse(
        self,
        items: impl Iterator<Item = io::Result<Item>> + Send,
        checkpoint: Option<(Checkpoint, Replay)>,
        mut on_item: impl FnMut(&Item, &[PositionResult]) -> io::Result<()>,
    ) -> io::Result<Ending> {
        let Self { mut engines, limits, schedule, control, on_warning, on_progress } = self;
        let (checkpoint, replay) = checkpoint.unzip();
        let (checkpoint, mut replays) =
            (checkpoint.map(Mutex::new), replay.into_iter().flat_map(|replay| replay.0));
        let (checkpoint, backlog) = (checkpoint.as_ref(), engines.len() * BACKLOG_PER_ENGINE);
        thread::scope(|scope| {
            let job_sender = start_workers(scope, &mut engines, control, on_warning)?;
            let mut analysed: Box<dyn Iterator<Item = io::Result<Analysed>> + Send> =
                Box::new(items.map(|item| item.map(|item| (item, Vec::new()))));
            for pass in Pass::ALL {
                let (sender, messages) = channel::bounded(backlog);
                let (replay, jobs) = (replays.next(), job_sender.clone());
                let dispatcher = Dispatcher { pass, schedule, limits, replay, jobs, messages: sender };
                thread::Builder::new().spawn_scoped(scope, move || dispatcher.run(analysed))?;
                let collector = Collector { pass, messages, checkpoint, on_progress };
                analysed = Box::new(std::iter::from_fn(move || collector.next_item().transpose()));
            }
            drop(job_sender);

            let written =
                analysed.try_for_each(|next| next.and_then(|(item, results)| on_item(&item, &results)));
            let interrupted = control.is_stopped();
            control.stop();
            if interrupted { Ok(Ending::Interrupted) } else { written.map(|()| Ending::Complete) }
        })
    }

    /// Runs steps that depend on no other, and calls `on_result` with the index and the result of each, in order.
    pub fn run_each(
        &mut self,
        steps: impl Iterator<Item = Step>,
        mut on_result: impl FnMut(usize, PositionResult),
    ) -> io::Result<()> {
        let (backlog, on_progress) = (self.engines.len() * BACKLOG_PER_ENGINE, self.on_progress);
        let mut collect = |(index, reply): (usize, Receiver<Vec<PositionResult>>)| {
            reply.recv().map_err(has_stopped)?.into_iter().for_each(|result| on_result(index, result));
            on_progress();
            Ok(())
        };
        thread::scope(|scope| {
            let jobs = start_workers(scope, &mut self.engines, self.control, self.on_warning)?;
            let mut waiting = VecDeque::new();
            for (index, step) in steps.enumerate() {
                let (reply, receiver) = channel::bounded(1);
                jobs.send(Job { steps: vec![step], reply }).map_err(has_stopped)?;
                waiting.push_back((index, receiver));
                let is_full = waiting.len() > backlog;
                waiting
                    .pop_front_if(|(_, reply)| is_full || !reply.is_empty())
                    .map_or(Ok(()), &mut collect)?;
            }
            waiting.into_iter().try_for_each(collect)
        })
    }
}

/// Gives each engine a thread, which ends when the returned sender and its clones are dropped.
fn start_workers<'scope>(
    scope: &'scope thread::Scope<'scope, '_>,
    engines: &'scope mut [Engine],
    control: &'scope Control,
    on_warning: &'scope (dyn Fn(String) + Sync),
) -> io::Result<Sender<Job>> {
    let (sender, jobs) = channel::bounded(0);
    for engine in engines {
        let (jobs, searcher) =
            (jobs.clone(), Searcher { variant: engine.variant(), engine, control, on_warning });
        thread::Builder::new().spawn_scoped(scope, move || work(searcher, &jobs))?;
    }
    Ok(sender)
}

fn work(mut searcher: Searcher, jobs: &Receiver<Job>) {
    for Job { steps, reply } in jobs {
        searcher.engine.new_game_without_autosave();
        let results = steps.into_iter().map(|step| step.run(&mut searcher)).collect();
        // A search that was cut short must not pass for a finished one.
        if searcher.control.is_stopped() || reply.send(results).is_err() {
            break;
        }
    }
}

struct Dispatcher<'a> {
    pass: Pass,
    schedule: Schedule,
    limits: &'a Limits,
    replay: Option<PassReplay>,
    jobs: Sender<Job>,
    messages: Sender<Message>,
}

impl Dispatcher<'_> {
    /// An error is passed down the pipeline in place of its item, and ends the pass.
    fn run(mut self, items: impl Iterator<Item = io::Result<Analysed>>) {
        for next in items {
            let next = next.and_then(|analysed| self.dispatch(&analysed).map(|()| analysed));
            let has_failed = next.is_err();
            if self.messages.send(Message::Item(next)).is_err() || has_failed {
                break;
            }
        }
    }

    fn dispatch(&mut self, (item, results): &Analysed) -> io::Result<()> {
        let Some(task) = item.task() else { return Ok(()) };
        for steps in self.schedule.jobs(self.pass, &Review { task, results }, self.limits) {
            let nodes = steps.iter().map(|step| step.node).collect();
            let fens = steps.iter().map(|step| step.game.position().to_string());
            if let Some(results) = self.replay.as_mut().map_or(Ok(None), |replay| replay.next_of(fens))? {
                self.messages.send(Message::Replayed(nodes, results)).map_err(has_stopped)?;
            } else {
                let (reply, receiver) = channel::bounded(1);
                self.messages.send(Message::Searching(nodes, receiver)).map_err(has_stopped)?;
                self.jobs.send(Job { steps, reply }).map_err(has_stopped)?;
            }
        }
        Ok(())
    }
}

struct Collector<'a> {
    pass: Pass,
    messages: Receiver<Message>,
    checkpoint: Option<&'a Mutex<Checkpoint>>,
    on_progress: &'a (dyn Fn() + Sync),
}

impl Collector<'_> {
    /// Waits for the jobs of the next item, and puts their results in place.
    fn next_item(&self) -> io::Result<Option<Analysed>> {
        let mut found = Vec::new();
        for message in &self.messages {
            let (nodes, results) = match message {
                Message::Searching(nodes, reply) => {
                    let results = reply.recv().map_err(has_stopped)?;
                    self.checkpoint
                        .map_or(Ok(()), |checkpoint| checkpoint.lock().add(self.pass, &results))?;
                    (nodes, results)
                }
                Message::Replayed(nodes, results) => (nodes, results),
                Message::Item(analysed) => {
                    return analysed.map(|(item, results)| Some((item, merge(results, found))));
                }
            };
            found.extend(nodes.into_iter().zip(results));
            if self.pass == Pass::First {
                (self.on_progress)();
            }
        }
        Ok(None)
    }
}

/// The first pass adds the nodes in their order, and the others replace some of them.
fn merge(mut results: Vec<PositionResult>, found: Vec<(usize, PositionResult)>) -> Vec<PositionResult> {
    for (node, result) in found {
        match results.get_mut(node) {
            Some(earlier) => *earlier = result,
            None => results.push(result),
        }
    }
    results
}

/// A channel closes early only when the run is interrupted, or after an error that is reported elsewhere.
fn has_stopped<E>(_: E) -> io::Error {
    io::ErrorKind::Interrupted.into()
}
