//! Spreads positions over engines, and returns the results in the order of the input.
//!
//! Each position is searched by one thread from an empty transposition table. So its result does not depend
//! on which engine got it, on the shard, or on whether the run was resumed.

use std::io;
use std::thread;

use crossbeam::channel::{self, Receiver, Sender};

use super::result::ResultLine;
use super::{AnalysisTask, Checkpoint, Item, PositionResult, Replay};
use crate::chess::{Game, Move, Variant};
use crate::engine::{Engine, Event};
use crate::eval::score::Score;
use crate::search::{Control, Limits};

/// How far reading runs ahead of writing, in positions for each engine.
const BACKLOG_PER_ENGINE: usize = 16;

pub struct EnginePool<'a> {
    pub engines: Vec<Engine>,
    pub limits: &'a Limits,
    /// Interrupts the whole run.
    pub control: &'a Control,
    pub on_warning: &'a (dyn Fn(String) + Sync),
    /// Called for each finished position.
    pub on_progress: &'a dyn Fn(),
}

#[derive(PartialEq, Eq)]
pub enum Ending {
    Complete,
    Interrupted,
}

/// One position to search.
struct Job {
    game: Game,
    variant: Variant,
    ends_its_line: bool,
    /// If this move was played and is not the best, the second best move is searched for too.
    exercise_candidate: Option<Move>,
    reply: Sender<PositionResult>,
}

/// What the reading thread tells the writing one: each position of an item, and then the item.
enum Message {
    Searching(Receiver<PositionResult>),
    Replayed(PositionResult),
    Item(Item),
}

impl EnginePool<'_> {
    /// Calls `on_item` for each of `items`, with a result for each of its searched nodes.
    pub fn analyse(
        self,
        items: impl Iterator<Item = io::Result<Item>> + Send,
        checkpoint: Option<(Checkpoint, Replay)>,
        mut on_item: impl FnMut(&Item, &[PositionResult]) -> io::Result<()>,
    ) -> io::Result<Ending> {
        let Self { engines, limits, control, on_warning, on_progress } = self;
        let (mut checkpoint, replay) = checkpoint.unzip();
        let (job_sender, jobs) = channel::bounded(0);
        let (message_sender, messages) = channel::bounded(engines.len() * BACKLOG_PER_ENGINE);
        thread::scope(|scope| {
            for engine in engines {
                let (jobs, worker) = (jobs.clone(), Worker { engine, limits, control, on_warning });
                thread::Builder::new().spawn_scoped(scope, move || worker.run(&jobs))?;
            }
            drop(jobs);
            let dispatcher = Dispatcher { replay, jobs: job_sender, messages: message_sender };
            let reader = thread::Builder::new().spawn_scoped(scope, move || dispatcher.run(items))?;

            let mut results = Vec::new();
            let written = messages.into_iter().try_for_each(|message| {
                match message {
                    Message::Searching(reply) => {
                        let result = reply.recv().map_err(|_| io::ErrorKind::Interrupted)?;
                        checkpoint.as_mut().map_or(Ok(()), |checkpoint| checkpoint.add(&result))?;
                        results.push(result);
                    }
                    Message::Replayed(result) => results.push(result),
                    Message::Item(item) => return on_item(&item, &std::mem::take(&mut results)),
                }
                on_progress();
                Ok(())
            });
            let interrupted = control.is_stopped();
            control.stop();
            let read = reader.join().expect("the reader does not panic");
            if interrupted { Ok(Ending::Interrupted) } else { written.and(read).map(|()| Ending::Complete) }
        })
    }
}

struct Dispatcher {
    replay: Option<Replay>,
    jobs: Sender<Job>,
    messages: Sender<Message>,
}

impl Dispatcher {
    /// Stops without an error if the workers or the writer have stopped: they report their own.
    fn run(mut self, items: impl Iterator<Item = io::Result<Item>>) -> io::Result<()> {
        for item in items {
            let item = item?;
            if let Some(task) = item.task() {
                for node in 0..task.searched_nodes {
                    if !self.dispatch(task, node)? {
                        return Ok(());
                    }
                }
            }
            if self.messages.send(Message::Item(item)).is_err() {
                break;
            }
        }
        Ok(())
    }

    /// Returns whether the other threads are still listening.
    fn dispatch(&mut self, task: &AnalysisTask, node: usize) -> io::Result<bool> {
        if let Some(replay) = &mut self.replay
            && let Some(result) = replay.next_of(&task.nodes[node].position.to_string())?
        {
            return Ok(self.messages.send(Message::Replayed(result)).is_ok());
        }
        let (reply, receiver) = channel::bounded(1);
        let job = Job {
            game: task.game_at(node),
            variant: task.variant,
            ends_its_line: task.nodes[node].children.is_empty(),
            exercise_candidate: task.exercise_candidate(node),
            reply,
        };
        Ok(self.messages.send(Message::Searching(receiver)).is_ok() && self.jobs.send(job).is_ok())
    }
}

struct Worker<'a> {
    engine: Engine,
    limits: &'a Limits,
    control: &'a Control,
    on_warning: &'a (dyn Fn(String) + Sync),
}

impl Worker<'_> {
    fn run(mut self, jobs: &Receiver<Job>) {
        for job in jobs {
            let result = self.analyse(&job);
            // A search that was cut short must not pass for a finished one.
            if self.control.is_stopped() || job.reply.send(result).is_err() {
                break;
            }
        }
    }

    fn analyse(&mut self, job: &Job) -> PositionResult {
        self.engine.new_game_without_autosave();
        let (position, mut result) = (job.game.position(), self.search(job, self.limits));
        // A threefold repetition earlier in the game was not claimed, so it is no draw.
        if job.ends_its_line && job.game.repetitions(position) >= 2 {
            result.lines =
                vec![ResultLine { score: Score::Centipawns(0), wdl: [0, 1000, 0], pv: Vec::new() }];
        }
        let best = result.best().moves(position).first().copied();
        if job.exercise_candidate.is_some_and(|played| Some(played) != best) && result.lines.len() == 1 {
            let search_moves = position.legal_moves().into_iter().filter(|&mv| Some(mv) != best).collect();
            result.runner_up = self.search(job, &Limits { search_moves, ..self.limits.clone() }).lines.pop();
        }
        result
    }

    fn search(&mut self, job: &Job, limits: &Limits) -> PositionResult {
        let report = self.engine.search(&job.game, limits, self.control, |event| {
            if let Event::Warning(cause) = event {
                (self.on_warning)(cause);
            }
        });
        PositionResult::new(job.game.position(), job.variant, &report)
    }
}
