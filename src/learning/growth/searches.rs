//! The searches of a growing book, run in parallel and cached in a checkpoint.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use std::thread;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use crate::chess::{Game, Move, Position, Variant};
use crate::eval::wdl::WdlModel;
use crate::eval::{Evaluation, score};
use crate::learning::checkpoint;
use crate::search::{Control, Limits, Request};
use crate::smp::{Pool, ResourceError};

const VERSION: u64 = 1;
const HASH_MEGABYTES: usize = 16;

/// A search for the best move and score of a position, with some moves excluded.
pub struct Query {
    pub position: Position,
    pub excluded: Vec<Move>,
}

#[derive(Serialize, Deserialize)]
struct Record {
    rookery_growth: u64,
    /// By depth, position and the moves left out: the best move, if there is any, and the centipawns.
    answers: BTreeMap<String, (String, i32)>,
    /// The midpoint of the WDL model behind those centipawns. The oldest files lack it, and have the classical one.
    midpoint: Option<i32>,
}

pub struct CachedSearches {
    depth: u32,
    pools: Vec<Pool>,
    record: Record,
}

impl CachedSearches {
    pub fn new(depth: u32, threads: usize) -> Result<Self, ResourceError> {
        let pools = (0..threads).map(|_| Pool::new(HASH_MEGABYTES)).collect::<Result<_, _>>()?;
        let midpoint = Some(Evaluation::default().wdl_model().midpoint);
        Ok(Self {
            depth,
            pools,
            record: Record { rookery_growth: VERSION, answers: BTreeMap::new(), midpoint },
        })
    }

    /// Loads the results in a checkpoint, if there is one.
    pub fn load(&mut self, path: &Path) -> io::Result<()> {
        let Some(stored): Option<Record> = checkpoint::load(path, "rookery_growth", VERSION)? else {
            return Ok(());
        };
        let (model, midpoint) =
            (Evaluation::default().wdl_model(), stored.midpoint.unwrap_or(WdlModel::CLASSICAL.midpoint));
        for (query, (best, centipawns)) in stored.answers {
            self.record.answers.insert(query, (best, model.rescaled(centipawns, midpoint)));
        }
        Ok(())
    }

    pub fn save(&self, path: &Path) -> io::Result<()> {
        checkpoint::save(path, &self.record)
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
        let next = || open.lock().pop();
        thread::scope(|scope| {
            for pool in &mut self.pools {
                scope.spawn(|| {
                    while let Some((query, answer)) =
                        next().and_then(|query| Some((query, query.search(pool, depth, control)?)))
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
    fn search(&self, pool: &mut Pool, depth: u32, control: &Control) -> Option<(String, i32)> {
        let mut search_moves = self.position.legal_moves();
        search_moves.retain(|mv| !self.excluded.contains(mv));
        if search_moves.is_empty() {
            return Some((String::new(), if self.position.in_check() { -score::MATE } else { score::DRAW }));
        }
        pool.clear();
        let limits = Limits { search_moves, ..Limits::depth(depth) };
        let mut request = Request::new(Game::new(self.position.clone()), limits);
        request.resources.control = control.clone();
        let model = request.resources.evaluation.wdl_model();
        let found = pool.search(request);
        let centipawns = model.centipawns(found.best().value);
        (!control.is_stopped()).then(|| (found.best().moves[0].to_uci(Variant::Chess960), centipawns))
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
        let converted = 100 * WdlModel::CLASSICAL.midpoint / Evaluation::default().wdl_model().midpoint;
        for _ in 0..2 {
            let mut searches = CachedSearches::new(1, 0).unwrap();
            searches.load(file.path()).unwrap();
            assert!(searches.record.answers.values().map(|answer| answer.1).eq([converted, 31_999]));
            searches.save(file.path()).unwrap();
        }
    }
}
