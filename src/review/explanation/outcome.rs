//! Where one of a marked move's two lines leads.

use super::motif::Motif;
use super::tactics::Tactic;
use crate::chess::{Bitboard, Color, Move, PieceKind, Position, Square, attacks};
use crate::eval::score::Score;
use crate::review::line::{Ending, Line, changes_material};
use crate::review::material::{Gain, settled_length};

/// A line that ends in a draw is the reason only if its score is this near to zero.
const DRAWN_CENTIPAWNS: i32 = 10;

pub struct Outcome {
    pub line: Line,
    /// The score is the mover's.
    pub score: Score,
    /// The side that the line is good for: the opponent in the played line, and the mover in the better one.
    attacker: Color,
    /// The plies over which material is counted.
    pub plies: usize,
    /// How the played line loses material, or how the better one wins it.
    pub tactics: Vec<Tactic>,
    /// The draw that the line ends in, if its score agrees.
    pub draw: Option<Draw>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Draw {
    PerpetualCheck,
    ByRule(Ending),
}

impl Outcome {
    pub fn new(line: Line, score: Score, attacker: Color) -> Self {
        // A draw that the line only drifts into is not its point.
        let is_drawn =
            score.centipawns().abs() <= DRAWN_CENTIPAWNS && line.quiet_length() == Some(line.moves.len());
        let draw = line.ending.filter(|_| is_drawn).and_then(|ending| match ending {
            Ending::Checkmate => None,
            Ending::Repetition if checks_for_ever(&line, attacker) => Some(Draw::PerpetualCheck),
            _ => Some(Draw::ByRule(ending)),
        });
        Self { plies: settled_length(&line).unwrap_or(0), line, score, attacker, tactics: Vec::new(), draw }
    }

    pub fn gain(&self) -> Gain {
        Gain::of_line(&self.line, self.plies)
    }

    /// The gain without the `kind` that the first move takes, which must not cancel a minor piece that is lost later.
    pub fn gain_besides(&self, kind: PieceKind) -> Gain {
        match self.counted_moves() {
            [first, rest @ ..] if first.promotion().is_none() => {
                Gain::of_moves(self.line.positions[0].turn(), &self.line.positions[1], rest)
            }
            _ => self.gain() - Gain::of_piece(kind),
        }
    }

    pub fn counted_moves(&self) -> &[Move] {
        &self.line.moves[..self.plies]
    }

    pub fn motifs(&self) -> Vec<Motif> {
        let mut motifs: Vec<_> = self.tactics.iter().map(|tactic| tactic.pattern.motif()).collect();
        if matches!(self.score, Score::Mate(moves) if (moves > 0) == (self.attacker == self.line.positions[0].turn()))
        {
            motifs.push(Motif::Mate);
            motifs.extend(self.back_rank_mate().map(|_| Motif::BackRankMate));
        }
        motifs.extend(self.motif_of_draw());
        motifs
    }

    pub fn motif_of_draw(&self) -> Option<Motif> {
        match self.draw? {
            Draw::PerpetualCheck => Some(Motif::PerpetualCheck),
            Draw::ByRule(ending) => (ending == Ending::Stalemate).then_some(Motif::Stalemate),
        }
    }

    /// The plies that show what the line gains: up to the capture or promotion that completes it. Even trades may follow.
    pub fn plies_of_exchanges(&self) -> usize {
        let (moves, gain) = (self.counted_moves(), self.gain());
        let after_tactics = self.tactics.iter().map(|tactic| tactic.ply + 1).max().unwrap_or(0);
        let completes = |&plies: &usize| {
            Gain::of_line(&self.line, plies) == gain
                && moves.get(plies).is_none_or(|&next| !changes_material(next))
        };
        (after_tactics..=self.plies).find(completes).unwrap_or(self.plies)
    }

    /// Whether the side that has lost a pawn is to move, and can take one for nothing.
    pub fn has_pawn_on_offer(&self) -> bool {
        let end = &self.line.positions[self.plies];
        end.turn() != self.attacker && end.legal_moves().into_iter().any(|mv| end.see_ge(mv, 1))
    }

    /// The mating piece, if the line ends with the king shut in on its back rank by its own men.
    pub fn back_rank_mate(&self) -> Option<Square> {
        let end = self.line.last();
        let (side, king) = (end.turn(), end.king(end.turn()));
        let back_rank = Bitboard::relative_rank(side, 0);
        let checkers = end.attackers(king, end.occupied()) & end.side(!side) & back_rank;
        let is_shut_in =
            back_rank.contains(king) && (attacks::king(king) & !back_rank & !end.side(side)).is_empty();
        checkers.into_iter().next().filter(|_| is_shut_in && self.line.ending == Some(Ending::Checkmate))
    }
}

/// Whether the attacker's last two moves before a repetition were checks.
fn checks_for_ever(line: &Line, attacker: Color) -> bool {
    let is_forced = |position: &Position| position.turn() == attacker || position.in_check();
    line.positions.last_chunk::<4>().is_some_and(|cycle| cycle.iter().all(is_forced))
}
