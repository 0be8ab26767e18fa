//! Says in words what a bad move lost or allowed, and what was better. It claims only what the engine's lines show.

use super::concessions;
use super::judgement::expected_score;
use super::material::{self, MaterialChange, piece_name};
use super::reviewed::ReviewedMove;
use super::wording::line_text;
use crate::chess::{Move, PieceKind, Position, attacks};
use crate::eval::score::Score;

/// Material explains a loss only if the score fell by at least this much for each point of it.
const MIN_CENTIPAWNS_PER_POINT: i32 = 40;
/// If the score fell by more than this for each point that could have been won, something worse has happened.
const MAX_CENTIPAWNS_PER_POINT: i32 = 200;
/// A concession that takes a longer line to appear is not the move's own doing.
const MAX_CONCESSION_PLIES: usize = 6;

/// A reply, its answer and the follow-up.
const THREAT_PLIES: usize = 3;

/// How a side stands, by the least expected score of each description.
const STANDINGS: [(f64, &str); 7] = [
    (0.80, "winning"),
    (0.65, "clearly better"),
    (0.56, "slightly better"),
    (0.44, "about equal"),
    (0.35, "slightly worse"),
    (0.20, "clearly worse"),
    (0.0, "losing"),
];

pub struct Explanation {
    /// Such as "Allows mate with 4. Qxf7#."
    pub why: String,
    /// Such as "Better was 3... g6, which keeps the balance."
    pub better: String,
}

/// The two lines that are compared.
struct Comparison<'a> {
    mv: &'a ReviewedMove<'a>,
    best_line: Vec<Move>,
    /// The opponent's best line after the move.
    refutation: Vec<Move>,
    /// The plies of `refutation` up to its last capture that matters.
    refutation_plies: usize,
    best_material: MaterialChange,
    played_material: MaterialChange,
    concession: Option<&'static str>,
}

impl Explanation {
    pub fn of(mv: &ReviewedMove) -> Self {
        let best_line = mv.before.best().moves(mv.position_before);
        let refutation = mv.after.best().moves(mv.position_after);
        let played_line: Vec<_> = mv.played.mv.into_iter().chain(refutation.iter().copied()).collect();
        let start = mv.position_before;
        let [(best_end, _), (played_end, plies)] =
            [&best_line, &played_line].map(|line| material::settled_position(start, line));
        let last_capture =
            played_line[..plies].iter().rposition(|mv| mv.is_capture() || mv.promotion().is_some());
        let comparison = Comparison {
            mv,
            best_line,
            refutation,
            refutation_plies: last_capture.unwrap_or(plies.saturating_sub(1)).max(1),
            best_material: MaterialChange::between(start, &best_end),
            played_material: MaterialChange::between(start, &played_end),
            concession: concessions::find(start, &played_end, &best_end)
                .filter(|_| plies <= MAX_CONCESSION_PLIES),
        };
        Self { why: comparison.why(), better: comparison.better() }
    }
}

impl Comparison<'_> {
    fn why(&self) -> String {
        let reply = self.refutation_text(1);
        match (self.mv.before.best().score, self.mv.after.best().score) {
            (_, Score::Mate(1)) => format!("Allows mate with {reply}."),
            (_, Score::Mate(moves @ 2..)) => format!("Allows mate in {moves}, starting with {reply}."),
            _ if self.mv.position_after.legal_moves().is_empty() => "Gives stalemate.".into(),
            _ if self.refutation.is_empty() => "Repeats the position a third time, which is a draw.".into(),
            (Score::Mate(moves @ 1..), Score::Mate(left)) => {
                format!("Misses mate in {moves}: it now takes {}.", 1 - left)
            }
            (Score::Mate(moves @ 1..), _) => format!("Misses mate in {moves}."),
            _ => format!("{} {}", self.cause(), self.consequence()),
        }
    }

    fn cause(&self) -> String {
        if self.is_about_material() && self.played_material.points() < 0 {
            self.material_loss()
        } else if self.is_about_material()
            && self.score_drop() <= Some(self.best_material.points() * MAX_CENTIPAWNS_PER_POINT)
        {
            format!("Misses the chance to win {}.", self.best_material.describe())
        } else if let Some(concession) = self.concession.filter(|_| self.played_material.points() >= 0) {
            format!("After {}, {} {concession}.", self.refutation_text(self.refutation_plies), self.mv.side())
        } else {
            format!("Allows {}.", self.refutation_text(THREAT_PLIES))
        }
    }

    fn is_about_material(&self) -> bool {
        let points = self.best_material.points() - self.played_material.points();
        points > 0 && self.score_drop() >= Some(points * MIN_CENTIPAWNS_PER_POINT)
    }

    /// The drop in centipawns. `None` if either line is a mate.
    fn score_drop(&self) -> Option<i32> {
        match (self.mv.before.best().score, self.mv.after.best().score) {
            (Score::Centipawns(best), Score::Centipawns(reply)) => Some(best.saturating_add(reply)),
            _ => None,
        }
    }

    fn material_loss(&self) -> String {
        let (position, reply, lost) =
            (self.mv.position_after, self.refutation[0], self.played_material.describe());
        let is_recapture =
            self.mv.played.mv.is_some_and(|played| played.is_capture() && played.to() == reply.to());
        if let Some([first, second]) = forked_pieces(position, &self.refutation) {
            let (first, second) = (piece_name(first), piece_name(second));
            format!("Loses {lost} to {}, a fork of {first} and {second}.", self.refutation_text(1))
        } else if let Some(kind) = position.captured_kind(reply)
            && !is_recapture
            && position.see_ge(reply, crate::chess::see_value(kind))
            && material::points(kind) == -self.played_material.points()
        {
            format!("Leaves the {} hanging: {} takes it.", piece_name(kind), self.refutation_text(1))
        } else {
            format!("Loses {lost} after {}.", self.refutation_text(self.refutation_plies))
        }
    }

    fn consequence(&self) -> String {
        let (side, before) = (self.mv.side(), expected_score(self.mv.before.best().score));
        let after = 1.0 - expected_score(self.mv.after.best().score);
        if standing(before) == standing(after) {
            format!("{side}'s expected score falls from {:.0}% to {:.0}%.", 100.0 * before, 100.0 * after)
        } else {
            format!("{side} goes from {} to {}.", standing(before), standing(after))
        }
    }

    fn better(&self) -> String {
        let merit = match self.mv.before.best().score {
            Score::Mate(1) => String::new(),
            Score::Mate(moves @ 2..) => format!(", which mates in {moves}"),
            _ if self.is_about_material() && self.best_material.points() > 0 => {
                format!(", which wins {}", self.best_material.describe())
            }
            score => match expected_score(score) {
                0.56.. => ", which keeps the advantage".into(),
                0.44.. => ", which keeps the balance".into(),
                _ => ", which puts up more resistance".into(),
            },
        };
        format!("Better was {}{merit}.", line_text(self.mv.position_before, &self.best_line, 1))
    }

    fn refutation_text(&self, plies: usize) -> String {
        line_text(self.mv.position_after, &self.refutation, plies)
    }
}

fn standing(expected_score: f64) -> &'static str {
    STANDINGS.iter().find(|&&(least, _)| expected_score >= least).map_or("losing", |&(_, words)| words)
}

/// The two most valuable pieces that the line's first move attacks, if its third move takes one of them.
fn forked_pieces(position: &Position, line: &[Move]) -> Option<[PieceKind; 2]> {
    let &[fork, _, capture, ..] = line else { return None };
    let after = position.after(fork);
    let attacked =
        attacks::of(after.piece_on(fork.to())?, fork.to(), after.occupied()) & after.side(after.turn());
    let mut kinds: Vec<_> = attacked.into_iter().filter_map(|square| after.kind_on(square)).collect();
    kinds.retain(|&kind| kind != PieceKind::Pawn);
    kinds.sort();
    let is_carried_out = capture.from() == fork.to() && attacked.contains(capture.to());
    match kinds[..] {
        [.., second, first] if is_carried_out => Some([first, second]),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Variant;
    use crate::eval::score::Score::{Centipawns, Mate};
    use crate::notation::{parse_move, parse_moves};
    use crate::review::PositionResult;
    use crate::review::result::ResultLine;
    use crate::review::task::Played;

    fn result(position: &Position, (score, line): (Score, &str)) -> PositionResult {
        let pv = parse_moves(position, line).unwrap().iter().map(|mv| mv.to_uci(Variant::Standard)).collect();
        let lines = vec![ResultLine { score, wdl: [0; 3], pv }];
        PositionResult { fen: String::new(), depth: 1, nodes: 0, time_ms: 0, lines, runner_up: None }
    }

    fn explain(fen: &str, best: (Score, &str), played: &str, refutation: (Score, &str)) -> String {
        let position_before: &Position = &fen.parse().unwrap();
        let mv = parse_move(position_before, played).unwrap();
        let position_after = &position_before.after(mv);
        let (before, after) = (&result(position_before, best), &result(position_after, refutation));
        let played = Played { parent: 0, mv: Some(mv), token: 0 };
        let reviewed =
            ReviewedMove { node: 1, played, position_before, position_after, before, after, loss: None };
        let Explanation { why, better } = Explanation::of(&reviewed);
        format!("{why} {better}")
    }

    #[test]
    fn each_kind_of_error_has_its_words() {
        let knight = "r3k3/7p/8/3N4/8/8/7P/4K3 b - -";
        assert_eq!(
            explain(knight, (Centipawns(150), "Kd7"), "h6", (Centipawns(400), "Nc7+ Kd7 Nxa8 Kc6")),
            "Loses a rook to 2. Nc7+, a fork of king and rook. Black goes from clearly better to losing. \
             Better was 1... Kd7, which keeps the advantage."
        );
        let bishop = "4k3/7p/8/3b4/8/8/7P/3RK3";
        assert_eq!(
            explain(&format!("{bishop} b - -"), (Centipawns(0), "Be6"), "h6", (Centipawns(500), "Rxd5 Ke7")),
            "Leaves the bishop hanging: 2. Rxd5 takes it. Black goes from about equal to losing. \
             Better was 1... Be6, which keeps the balance."
        );
        assert_eq!(
            explain(&format!("{bishop} w - -"), (Centipawns(500), "Rxd5 Ke7"), "h3", (Centipawns(0), "Be6")),
            "Misses the chance to win a bishop. White goes from winning to about equal. \
             Better was 1. Rxd5, which wins a bishop."
        );
        // The line gives up the queen, so the doubled pawn at its end is no explanation.
        let words = explain(
            "3rk3/8/8/8/6b1/5N2/5PP1/3QK3 w - -",
            (Centipawns(300), "Qxd8+ Kxd8"),
            "Kf1",
            (Centipawns(-250), "Bxf3 gxf3 Rxd1+"),
        );
        assert!(words.starts_with("Allows 1... Bxf3 2. gxf3 Rxd1+."), "{words}");
        let queen = "7k/5K2/8/6Q1/8/8/8/8 w - -";
        assert_eq!(
            explain(queen, (Mate(1), "Qg7#"), "Qg6", (Centipawns(0), "")),
            "Gives stalemate. Better was 1. Qg7#."
        );
        assert_eq!(
            explain(queen, (Mate(1), "Qg7#"), "Qg4", (Mate(-1), "Kh7 Qg7#")),
            "Misses mate in 1: it now takes 2. Better was 1. Qg7#."
        );
    }
}
