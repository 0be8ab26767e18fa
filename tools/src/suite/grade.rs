//! Grades an engine's answer to a test position.

use std::time::Duration;

use rookery::Score;
use rookery::internal::client::{Info, RefereedGame, Reply, check_line};
use rookery::internal::notation::epd::Entry;
use rookery::internal::notation::san;

#[derive(Debug, Default)]
pub struct Grade {
    pub is_solved: bool,
    /// The final score is a mate for the side that the problem says mates, however long.
    pub found_mate: bool,
    /// The first line with a mate that the problem rules out: for the wrong side, or too quick.
    pub false_mate: Option<String>,
    /// The first line that has a mate score but does not show the mate.
    pub incomplete_mate: Option<String>,
    /// The engine crashed, hung or played an illegal move.
    pub is_fault: bool,
    /// The move and score, or what went wrong.
    pub answer: String,
    pub elapsed: Duration,
}

impl Grade {
    pub fn fault(answer: String) -> Self {
        Self { is_fault: true, answer, ..Self::default() }
    }

    pub fn of(problem: &Entry, reply: &Reply) -> Self {
        let game = RefereedGame::new(problem.position.clone());
        let Some(played) = game.legal_move(&reply.best_move) else {
            return Self::fault(format!("the illegal move `{}`", reply.best_move));
        };
        let is_right_move = (problem.best_moves.is_empty() || problem.best_moves.contains(&played))
            && !problem.avoid_moves.contains(&played);
        let claimed_mate = reply.score().and_then(mate_distance);
        let score = reply.score().map(|score| format!(" ({score})")).unwrap_or_default();
        Self {
            is_solved: is_right_move && problem.mate.is_none_or(|known| claimed_mate == Some(known)),
            found_mate: problem
                .mate
                .zip(claimed_mate)
                .is_some_and(|(known, claimed)| is_possible(claimed, known)),
            false_mate: mate_claims(reply)
                .find(|&(info, claimed)| {
                    !info.is_alternative && problem.mate.is_some_and(|known| !is_possible(claimed, known))
                })
                .map(|(info, _)| info.text.clone()),
            incomplete_mate: mate_claims(reply)
                .find_map(|(info, _)| Some(format!("{}: {}", check_line(&game, info).err()?, info.text))),
            is_fault: false,
            answer: san::format(&problem.position, played) + &score,
            elapsed: reply.elapsed,
        }
    }
}

fn mate_distance(score: Score) -> Option<i32> {
    if let Score::Mate(moves) = score { Some(moves) } else { None }
}

/// The lines with an exact mate score, and their distances.
fn mate_claims(reply: &Reply) -> impl Iterator<Item = (&Info, i32)> {
    reply.lines.iter().filter_map(|info| Some((info, mate_distance(info.exact_score()?)?)))
}

/// A search may find a slower mate than the shortest, but not a quicker one, nor one for the other side.
fn is_possible(claimed: i32, shortest: i32) -> bool {
    claimed.signum() == shortest.signum() && claimed.unsigned_abs() >= shortest.unsigned_abs()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Solved, found a mate, claimed a false one, left a mate line incomplete.
    fn grade(operations: &str, line: &str) -> [bool; 4] {
        let problem = format!("7k/8/5K2/8/8/8/8/R7 w - - {operations}").parse().unwrap();
        let info = Info::parse(line);
        let grade = Grade::of(
            &problem,
            &Reply { best_move: info.pv[0].clone(), lines: vec![info], ..Reply::default() },
        );
        [grade.is_solved, grade.found_mate, grade.false_mate.is_some(), grade.incomplete_mate.is_some()]
    }

    #[test]
    fn the_move_must_be_a_best_one_and_not_one_to_avoid() {
        for (operations, is_solved) in
            [("bm Kf7 Kg6", true), ("bm Kf7", false), ("am Ra8+", true), ("am Kg6", false)]
        {
            assert_eq!(
                grade(operations, "score cp 900 pv f6g6"),
                [is_solved, false, false, false],
                "{operations}"
            );
        }
    }

    #[test]
    fn mates_are_held_against_the_known_distance() {
        assert_eq!(grade("bm #2", "score mate 2 pv f6g6 h8g8 a1a8"), [true, true, false, false]);
        assert_eq!(grade("bm #2", "score mate 2 pv f6g6"), [true, true, false, true]);
        assert_eq!(grade("bm #2", "score mate 3 pv a1b1 h8g8 b1h1 g8f8 h1h8"), [false, true, false, false]);
        assert_eq!(grade("bm #2", "score mate 1 pv a1a8"), [false, false, true, true]);
        assert_eq!(grade("bm #2", "score mate -4 pv a1a8"), [false, false, true, true]);
        assert_eq!(grade("bm #2", "score cp 900 pv f6g6"), [false; 4]);
    }
}
