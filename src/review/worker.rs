//! What one engine does for a review: it searches a position, or gathers the evidence on the moves marked there.

use super::result::{Evidence, ResultLine};
use super::searcher::Searcher;
use super::{PositionResult, ReviewTask, confirmation, exercise, short_mates};
use crate::chess::{Game, Move, Variant};
use crate::eval::score::Score;
use crate::search::{Bound, Limits};

/// Work on one node, whose result it replaces.
pub struct Step {
    pub node: usize,
    pub game: Game,
    variant: Variant,
    limits: Limits,
    work: Work,
}

pub enum Work {
    /// `judges_moves` says that the moves to and from the position are judged by its score.
    Search {
        ends_its_line: bool,
        proves_mates: bool,
        judges_moves: bool,
    },
    Evidence {
        before: PositionResult,
        moves: Vec<MarkedMove>,
    },
}

pub struct MarkedMove {
    pub mv: Move,
    pub after: PositionResult,
    pub may_be_exercise: bool,
}

impl Step {
    pub fn new(task: &ReviewTask, node: usize, limits: Limits, work: Work) -> Self {
        Self { node, game: task.game_at(node), variant: task.variant, limits, work }
    }

    pub fn run(self, searcher: &mut Searcher) -> PositionResult {
        let Self { game, variant, limits, work, .. } = self;
        searcher.variant = variant;
        match work {
            Work::Search { ends_its_line, proves_mates, judges_moves } => {
                let mut result = searcher.search(&game, &limits);
                if judges_moves && result.best().bound == Bound::Upper {
                    result = finish_iteration(searcher, &game, &result);
                }
                // A threefold repetition earlier in the game was not claimed, so it is no draw.
                if ends_its_line && game.repetitions(game.position()) >= 2 {
                    result.lines = vec![ResultLine::exact(Score::Centipawns(0), [0, 1000, 0], Vec::new())];
                } else if proves_mates {
                    short_mates::add_to(&mut result, &game, variant);
                }
                result
            }
            Work::Evidence { before, moves } => gather_evidence(searcher, &game, &limits, before, &moves),
        }
    }
}

/// An upper bound overstates the loss of both the move before the position and the move from it, so no mark may rest on one.
fn finish_iteration(searcher: &mut Searcher, game: &Game, stopped: &PositionResult) -> PositionResult {
    let finished = searcher.search(game, &Limits::depth(stopped.depth_of(stopped.best())));
    PositionResult {
        nodes: stopped.nodes + finished.nodes,
        time_ms: stopped.time_ms + finished.time_ms,
        ..finished
    }
}

fn gather_evidence(
    searcher: &mut Searcher,
    game: &Game,
    limits: &Limits,
    mut result: PositionResult,
    moves: &[MarkedMove],
) -> PositionResult {
    let better = confirmation::confirm(searcher, game, None, &result);
    for marked in moves {
        let played = confirmation::confirm(searcher, game, Some(marked.mv), &marked.after);
        let is_exercise =
            marked.may_be_exercise && exercise::has_one_solution(searcher, game, limits, &mut result);
        result.evidence.push(Evidence { played, better: better.clone(), is_exercise });
    }
    result
}
