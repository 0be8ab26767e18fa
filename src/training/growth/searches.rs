//! The searches of a growing book, run in parallel and cached in a checkpoint.

use std::collections::BTreeMap;
use std::{io, thread};

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use crate::chess::{Game, Move, Position, Variant};
use crate::engine::{Engine, Event};
use crate::eval::score;
use crate::eval::wdl::WdlModel;
use crate::search::{Control, Limits};
use crate::training::checkpoint::{Checkpoint, LastOutputs};

const VERSION: u64 = 1;

/// A search for the best move and score of a position, with some moves excluded.
pub struct Query {
    pub position: Position,
    pub excluded: Vec<Move>,
}

#[derive(Default, Serialize, Deserialize)]
struct Record {
    rookery_growth: u64,
    /// By depth, position and the moves left out: the best move, if there is any, and the centipawns.
    answers: BTreeMap<String, (String, i32)>,
    /// The midpoint of the WDL model behind those centipawns. The oldest files lack it, and have the classical one.
    midpoint: Option<i32>,
    /// The checksum of the engines' options, which is zero for the defaults.
    #[serde(default)]
    options: u32,
    #[serde(default)]
    books: LastOutputs,
}

pub struct CachedSearches {
    depth: u32,
    engines: Vec<Engine>,
    checkpoint: Checkpoint,
    record: Record,
    /// The engines' warnings, for the caller to take.
    pub warnings: Vec<String>,
}

impl CachedSearches {
    /// Goes on from the results in the checkpoint, if there are any. There must be an engine.
    pub fn open(depth: u32, engines: Vec<Engine>, checkpoint: Checkpoint) -> io::Result<Self> {
        let (model, options) = (engines[0].wdl_model(), engines[0].options_checksum());
        let fresh = || Record { rookery_growth: VERSION, options, ..Record::default() };
        let mut record = checkpoint.load("rookery_growth", VERSION)?.unwrap_or_else(fresh);
        if record.options != options {
            let name = checkpoint.path().display();
            return Err(io::Error::other(format!(
                "{name} was made with other options; use those, or another checkpoint"
            )));
        }
        let midpoint = record.midpoint.replace(model.midpoint).unwrap_or(WdlModel::CLASSICAL.midpoint);
        for (_, centipawns) in record.answers.values_mut() {
            *centipawns = model.rescaled(*centipawns, midpoint);
        }
        Ok(Self { depth, engines, checkpoint, record, warnings: Vec::new() })
    }

    /// The books that were last made from these searches.
    pub fn books(&mut self) -> &mut LastOutputs {
        &mut self.record.books
    }

    pub fn save(&self) -> io::Result<()> {
        self.checkpoint.save(&self.record)
    }

    /// The best move and score for each query. `None` if `control` was stopped; finished searches stay
    /// cached.
    pub(super) fn answer(
        &mut self,
        queries: &[Query],
        control: &Control,
    ) -> Option<Vec<(Option<Move>, i32)>> {
        let depth = self.depth;
        let open: Vec<_> =
            queries.iter().filter(|query| !self.record.answers.contains_key(&query.text(depth))).collect();
        let (open, answers) = (Mutex::new(open), Mutex::new(&mut self.record.answers));
        let (next, warnings) = (|| open.lock().pop(), Mutex::new(&mut self.warnings));
        let on_event = |event| {
            if let Event::Warning(cause) = event {
                warnings.lock().push(cause);
            }
        };
        thread::scope(|scope| {
            for engine in &mut self.engines {
                scope.spawn(|| {
                    while let Some((query, answer)) = next()
                        .and_then(|query| Some((query, query.search(engine, depth, control, on_event)?)))
                    {
                        answers.lock().insert(query.text(depth), answer);
                    }
                });
            }
        });
        let recall = |query: &Query| {
            let (best, score) = self.record.answers.get(&query.text(depth))?;
            Some((query.position.parse_move(best).ok(), (*score).clamp(-score::MATE, score::MATE)))
        };
        queries.iter().map(recall).collect::<Option<_>>().filter(|_| !control.is_stopped())
    }
}

impl Query {
    fn text(&self, depth: u32) -> String {
        let excluded = self.excluded.iter().map(|mv| format!(" -{}", mv.to_uci(Variant::Chess960)));
        format!("{depth} {}{}", self.position, excluded.collect::<String>())
    }

    /// Searches from an empty transposition table, so that the result does not depend on the thread or the
    /// order.
    fn search(
        &self,
        engine: &mut Engine,
        depth: u32,
        control: &Control,
        on_event: impl FnMut(Event),
    ) -> Option<(String, i32)> {
        let mut search_moves = self.position.legal_moves();
        search_moves.retain(|mv| !self.excluded.contains(mv));
        if search_moves.is_empty() {
            return Some((String::new(), if self.position.in_check() { -score::MATE } else { score::DRAW }));
        }
        engine.new_game_without_autosave();
        let limits = Limits { search_moves, ..Limits::depth(depth) };
        let report = engine.search(&Game::new(self.position.clone()), &limits, control, on_event);
        let best = report.best_move().filter(|_| !control.is_stopped())?;
        Some((best.to_uci(Variant::Chess960), engine.wdl_model().centipawns(report.iteration.best().value)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_checkpoint_without_a_midpoint_is_converted_once() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let old = r#"{"rookery_growth":1,"answers":{"a":["e2e4",100],"b":["a1a8",31999]}}"#;
        std::fs::write(file.path(), old).unwrap();
        let converted = 100 * WdlModel::CLASSICAL.midpoint / Engine::new().unwrap().wdl_model().midpoint;
        for _ in 0..2 {
            let checkpoint = Checkpoint::lock(file.path()).unwrap();
            let searches = CachedSearches::open(1, vec![Engine::new().unwrap()], checkpoint).unwrap();
            assert!(searches.record.answers.values().map(|answer| answer.1).eq([converted, 31_999]));
            searches.save().unwrap();
        }
    }
}
