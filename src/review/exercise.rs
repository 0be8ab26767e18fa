//! Decides whether a position in which a mistake was made is a fair puzzle.

use super::PositionResult;
use super::judgement::{Judgement, expected_score};
use super::line::Line;
use super::result::ResultLine;
use super::searcher::Searcher;
use crate::chess::{Game, Move, Position};
use crate::eval::score::{MAX_PLY, Score};
use crate::search::Limits;

/// The confirming search has this many more plies, or twice the nodes or the time.
const EXTRA_DEPTH: u32 = 2;

/// Whether one move is clearly best, both at `limits` and in a deeper search. It leaves the second best in `result`.
pub fn has_one_solution(
    searcher: &mut Searcher,
    game: &Game,
    limits: &Limits,
    result: &mut PositionResult,
) -> bool {
    let best_line = result.best().moves(game.position());
    let Some(&solution) = best_line.first() else { return false };
    let is_alone = |result: &mut PositionResult, searcher: &mut Searcher, limits: &Limits| {
        if result.lines.len() == 1 {
            let search_moves =
                game.position().legal_moves().into_iter().filter(|&mv| mv != solution).collect();
            result.runner_up = searcher.search(game, &Limits { search_moves, ..limits.clone() }).lines.pop();
        }
        let line = |line: &ResultLine| Line::new(game, &line.moves(game.position()));
        result.second_best().is_some_and(|second| {
            is_clearly_worse(second.score, result.best().score)
                && !line(second).transposes_to(&line(result.best()))
        })
    };
    if has_twin(game.position(), &best_line) || !is_alone(result, searcher, limits) {
        return false;
    }
    let limits = deeper(limits);
    let mut confirmation = searcher.search(game, &limits);
    // A proven mate stands, even if pruning hides it from the deeper search.
    if matches!(result.best().score, Score::Mate(1..)) {
        confirmation.lines = vec![result.best().clone()];
    }
    confirmation.best().pv.first() == result.best().pv.first()
        && is_alone(&mut confirmation, searcher, &limits)
}

/// Whether the second best move would be a mistake too, or misses the only mate in one.
fn is_clearly_worse(second: Score, best: Score) -> bool {
    matches!((best, second), (Score::Mate(1), Score::Centipawns(_)))
        || expected_score(best) - expected_score(second) >= Judgement::Mistake.least_loss()
}

/// Whether another first move can be answered so that the same position arises, as when a promoted piece is taken.
fn has_twin(start: &Position, best_line: &[Move]) -> bool {
    let &[solution, reply, ..] = best_line else { return false };
    let key = start.after(solution).key_after(reply);
    let mut others = start.legal_moves().into_iter().filter(|&mv| mv != solution).map(|mv| start.after(mv));
    others.any(|other| other.legal_moves().into_iter().any(|reply| other.key_after(reply) == key))
}

fn deeper(limits: &Limits) -> Limits {
    Limits {
        depth: limits.depth.map(|depth| (depth + EXTRA_DEPTH).min(MAX_PLY as u32 - 1)),
        nodes: limits.nodes.map(|nodes| nodes.saturating_mul(2)),
        move_time: limits.move_time.map(|time| time.saturating_mul(2)),
        ..limits.clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Variant;
    use crate::engine::Engine;
    use crate::notation::parse_moves;
    use crate::search::Control;

    /// The verdict on a position for which a search of depth 4 is said to have given `line` as the only good one.
    fn verdict(fen: &str, line: &str) -> bool {
        let (game, control) = (Game::new(fen.parse().unwrap()), &Control::default());
        let mut searcher = Searcher {
            engine: &mut Engine::new().unwrap(),
            variant: Variant::Standard,
            control,
            on_warning: &|_| {},
        };
        let (limits, moves) = (Limits::depth(4), parse_moves(game.position(), line).unwrap());
        let mut result = searcher.search(&game, &limits);
        let said = |lead, pv| ResultLine::exact(Score::Centipawns(lead), [0; 3], pv);
        result.lines = vec![
            said(500, moves.iter().map(|mv| mv.to_uci(Variant::Standard)).collect()),
            said(0, Vec::new()),
        ];
        has_one_solution(&mut searcher, &game, &limits, &mut result)
    }

    #[test]
    fn a_deeper_search_has_to_find_the_same_solution() {
        let fen = "r3k3/p6p/8/3N4/8/8/PP5P/4K2R w - -";
        assert!(verdict("r3k3/pp5p/8/3N4/8/8/PP5P/2B1K3 w - -", "Nc7+ Kd7 Nxa8"));
        assert!(!verdict(fen, "h4 Kd7"));
    }

    #[test]
    fn a_promotion_that_is_taken_at_once_has_twins() {
        let start: Position = "8/P7/1k6/8/8/8/7r/K7 w - -".parse().unwrap();
        let has_twins = |start: &Position, line| has_twin(start, &parse_moves(start, line).unwrap());
        assert!(!has_twins(&start, "a8=Q Rh1+"));
        assert!(has_twins(&"8/Pk6/8/8/8/8/7r/K7 w - -".parse().unwrap(), "a8=B+ Kxa8"));
    }
}
