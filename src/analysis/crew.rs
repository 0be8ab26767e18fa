//! Spreads a file's positions over engines, and gives the results back in the file's order.
//!
//! Each position is searched by one thread from an empty table. So its result does not depend on which
//! engine got it, on the shard, or on whether the run was resumed.

use std::io;
use std::thread;

use crossbeam::channel::{self, Receiver, Sender};

use super::finding::FoundLine;
use super::journal::Replay;
use super::{Finding, Item, Journal};
use crate::chess::{Game, Variant};
use crate::engine::{Engine, Event};
use crate::eval::score::Score;
use crate::search::{Control, Limits};

/// How far reading runs ahead of writing, in positions for each engine.
const BACKLOG_PER_ENGINE: usize = 16;

pub struct Crew<'a> {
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

struct Task {
    game: Game,
    variant: Variant,
    is_last: bool,
    reply: Sender<Finding>,
}

/// What the reader tells the writer: an item's positions, and then the item.
enum Next {
    Searching(Receiver<Finding>),
    Replayed(Finding),
    Item(Item),
}

impl Crew<'_> {
    /// Calls `on_item` for each of `items`, with a finding for each position that it has.
    pub fn analyse(
        self,
        items: impl Iterator<Item = io::Result<Item>> + Send,
        checkpoint: Option<(Journal, Replay)>,
        mut on_item: impl FnMut(&Item, &[Finding]) -> io::Result<()>,
    ) -> io::Result<Ending> {
        let Self { engines, limits, control, on_warning, on_progress } = self;
        let (mut journal, replay) = checkpoint.unzip();
        let (task_sender, tasks) = channel::bounded(0);
        let (order_sender, order) = channel::bounded(engines.len() * BACKLOG_PER_ENGINE);
        thread::scope(|scope| {
            for engine in engines {
                let tasks = tasks.clone();
                thread::Builder::new()
                    .spawn_scoped(scope, move || work(engine, &tasks, limits, control, on_warning))?;
            }
            drop(tasks);
            let reader = thread::Builder::new()
                .spawn_scoped(scope, move || hand_out(items, replay, &task_sender, &order_sender))?;

            let mut findings = Vec::new();
            let written = order.into_iter().try_for_each(|next| {
                match next {
                    Next::Searching(reply) => {
                        let finding = reply.recv().map_err(|_| io::ErrorKind::Interrupted)?;
                        journal.as_mut().map_or(Ok(()), |journal| journal.add(&finding))?;
                        findings.push(finding);
                    }
                    Next::Replayed(finding) => findings.push(finding),
                    Next::Item(item) => return on_item(&item, &std::mem::take(&mut findings)),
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

/// Ends early, and without an error of its own, if the others have gone.
fn hand_out(
    items: impl Iterator<Item = io::Result<Item>>,
    mut replay: Option<Replay>,
    tasks: &Sender<Task>,
    order: &Sender<Next>,
) -> io::Result<()> {
    for item in items {
        let item = item?;
        if let Item::Study(study) = &item {
            for (ply, game) in study.stages().enumerate() {
                let replayed =
                    replay.as_mut().map(|replay| replay.next_of(&game.position().to_string())).transpose()?;
                let (reply, receiver) = channel::bounded(1);
                let sent = match replayed.flatten() {
                    Some(finding) => order.send(Next::Replayed(finding)).is_ok(),
                    None => {
                        order.send(Next::Searching(receiver)).is_ok()
                            && tasks
                                .send(Task {
                                    game,
                                    variant: study.variant,
                                    is_last: ply == study.moves.len(),
                                    reply,
                                })
                                .is_ok()
                    }
                };
                if !sent {
                    return Ok(());
                }
            }
        }
        if order.send(Next::Item(item)).is_err() {
            break;
        }
    }
    Ok(())
}

fn work(
    mut engine: Engine,
    tasks: &Receiver<Task>,
    limits: &Limits,
    control: &Control,
    on_warning: &dyn Fn(String),
) {
    for Task { game, variant, is_last, reply } in tasks {
        engine.new_game();
        let report = engine.search(&game, limits, control, |event| {
            if let Event::Warning(cause) = event {
                on_warning(cause);
            }
        });
        let mut finding = Finding::new(game.position(), variant, &report);
        // Earlier in a game, such a draw was not claimed.
        if is_last && game.repetitions(game.position()) >= 2 {
            finding.lines =
                vec![FoundLine { score: Score::Centipawns(0), wdl: [0, 1000, 0], pv: Vec::new() }];
        }
        // A search that was cut short must not pass for a finished one.
        if control.is_stopped() || reply.send(finding).is_err() {
            break;
        }
    }
}
