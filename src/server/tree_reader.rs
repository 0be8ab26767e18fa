//! The thread that reads and steers the tree for the pages, so that a slow or locked file holds up nothing else.

use std::io;
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Result, bail};
use serde_json::{Value, json};

use super::command::SteeringKind;
use super::data;
use super::mailbox::{Actor, Mailbox};
use super::sections::Sections;
use crate::chess::{Game, Move, Position};
use crate::search::{Bound, Control};
use crate::tree::{Change, Steering, Tree, TreeError, TreeMove, TreeView, words};

/// The file is read again after this time, since other processes write to it too.
const INTERVAL: Duration = Duration::from_millis(500);
/// Reading takes no more than one part in this many of a core.
const IDLE_FACTOR: u32 = 100;
const MAX_INTERVAL: Duration = Duration::from_secs(10);
const LOCK_TIMEOUT: Duration = Duration::from_secs(5);
const LEAST_CHANGE_CENTIPAWNS: u32 = 10;
const MAX_CHANGES: usize = 20;

pub struct TreeReader {
    tree: Tree,
    sections: Sections,
    /// The game on the board. `None` while nothing may be shown.
    game: Option<Game>,
    next_reading: Instant,
}

impl Actor for TreeReader {
    fn deadline(&self) -> Option<Instant> {
        self.game.as_ref().map(|_| self.next_reading)
    }

    fn wake(&mut self) {
        let started = Instant::now();
        if let Some(game) = self.game.clone().filter(|_| self.sections.are_watched()) {
            let section = self.section(&game).unwrap_or_else(|cause| {
                let mut section = section(game.position(), &TreeView::default());
                section["error"] = cause.to_string().into();
                section
            });
            self.sections.publish([("tree", section)]);
        }
        self.next_reading = Instant::now() + (started.elapsed() * IDLE_FACTOR).clamp(INTERVAL, MAX_INTERVAL);
    }
}

impl TreeReader {
    pub fn spawn(mut tree: Tree, sections: Sections) -> io::Result<Mailbox<Self>> {
        tree.limit_waiting(LOCK_TIMEOUT, &Control::new());
        sections.publish([("tree", section(&Position::default(), &TreeView::default()))]);
        Mailbox::spawn("tree", |_| Self { tree, sections, game: None, next_reading: Instant::now() })
    }

    /// The reading waits until the mailbox is empty, so positions that were only passed through are skipped.
    pub fn show(&mut self, game: Option<Game>) {
        (self.game, self.next_reading) = (game, Instant::now());
    }

    fn section(&mut self, game: &Game) -> Result<Value, TreeError> {
        let mut section = section(game.position(), &self.tree.view(game)?.unwrap_or_default());
        section["positions"] = self.tree.positions()?.into();
        section["root"] = json!(self.tree.root()?.map(|root| {
            let moves: Value = root.moves().iter().map(|&mv| data::uci(Some(mv))).collect();
            json!({ "fen": root.start().to_string(), "moves": moves })
        }));
        Ok(section)
    }

    /// `moves` are a line for a try and a release, and alternatives for an exclusion.
    pub fn steer(&mut self, game: &Game, order: SteeringKind, moves: &[String]) -> Result<()> {
        let line = || -> Result<Vec<Move>> {
            let line = data::parse_line(game.position(), moves)?.into_iter().collect::<Option<_>>();
            line.map_or_else(|| bail!("the tree has no null moves"), Ok)
        };
        let orders = match order {
            SteeringKind::Try => vec![Steering::Try(line()?)],
            SteeringKind::Release => vec![Steering::Release(line()?)],
            SteeringKind::Exclude => {
                data::parse_alternatives(game.position(), moves)?.into_iter().map(Steering::Exclude).collect()
            }
            SteeringKind::Threat => vec![Steering::Threat],
            SteeringKind::ReleaseThreat => vec![Steering::ReleaseThreat],
            SteeringKind::ReleaseAll => vec![Steering::ReleaseAll],
            SteeringKind::Root => return Ok(self.tree.set_root(game)?),
        };
        Ok(self.tree.steer(game, &orders)?)
    }

    pub fn changes(&mut self, game: &Game, since: SystemTime) -> Result<Value> {
        if self.tree.view(game)?.is_none() {
            return Ok(json!([]));
        }
        let changes = self.tree.changes(game, since, LEAST_CHANGE_CENTIPAWNS, MAX_CHANGES)?;
        Ok(changes.iter().map(|change| change_data(game.position(), change)).collect())
    }
}

fn section(position: &Position, view: &TreeView) -> Value {
    let moves: Value = view.moves.iter().map(|shown| move_data(position, shown)).collect();
    let unsearched: Value = view.unsearched.iter().map(|&(mv, _)| data::named(position, mv)).collect();
    let steering: Value =
        view.steering.iter().map(|(path, order)| steering_data(position, path, order)).collect();
    json!({
        "fen": position.to_string(),
        "root": null,
        "positions": view.positions,
        "nodes": view.nodes,
        "moves": moves,
        "unsearched": unsearched,
        "threat": view.threat.as_ref().map(|threat| move_data(&position.after_null_move(), threat)),
        "steering": steering,
    })
}

fn move_data(position: &Position, shown: &TreeMove) -> Value {
    json!({
        "moves": data::line(position, &shown.line),
        "score": data::score(shown.score, shown.bound, position.turn()),
        "depth": words::depth(shown),
        "nodes": shown.nodes,
        "marks": words::marks(shown),
        "isExcluded": shown.is_excluded,
    })
}

fn steering_data(start: &Position, path: &[Move], order: &Steering) -> Value {
    let position = path.iter().fold(start.clone(), |position, &mv| position.after(mv));
    let (kind, moves) = match order {
        Steering::Exclude(mv) => ("exclude", std::slice::from_ref(mv)),
        Steering::Try(line) => ("try", &line[..]),
        _ => ("threat", &[][..]),
    };
    json!({ "kind": kind, "path": data::line(start, path), "moves": data::line(&position, moves) })
}

fn change_data(start: &Position, change: &Change) -> Value {
    let best = |(mv, score)| data::scored(&change.position, mv, score, Bound::Exact);
    json!({
        "path": data::line(start, &change.path),
        "before": change.before.map(best),
        "now": best(change.now),
        "cause": move_data(&change.position, &change.cause),
    })
}
