//! How a marked move's two lines differ in material, and how much of that is forced.

use super::outcome::Outcome;
use super::tactics::Combination;
use crate::chess::PieceKind::{self, Knight};
use crate::chess::{Color, Move, Position, Square};
use crate::eval::score::Score;
use crate::review::judgement::expected_score;
use crate::review::line::changes_material;
use crate::review::material::{Gain, points};
use crate::review::reviewed::ReviewedMove;

/// Material is the reason only if the score fell by at least this much for each point of it.
const MIN_CENTIPAWNS_PER_POINT: i32 = 30;
/// No material needs a greater fall than this.
pub const AMPLE_CENTIPAWNS: i32 = 200;
/// More than a pawn was not given by choice if the score fell by this much for each point.
const FORCED_CENTIPAWNS_PER_POINT: i32 = 150;
/// A side that keeps this expected score may give material away to win more simply.
const WON: f64 = 0.9;

/// How the two lines differ in material. What both win or lose is left out where that can be done.
#[derive(Clone, Copy, Default)]
pub struct Material {
    pub played: Gain,
    pub better: Gain,
    /// Whether both lines win something besides.
    pub shares_gain: bool,
    /// The piece that both first moves take, if they take the same.
    pub shared_capture: Option<PieceKind>,
    /// Whether the count begins before the opponent's last capture.
    pub includes_debt: bool,
    /// The square on which the better line takes back and the move did not.
    pub missed_recapture: Option<Square>,
    /// Whether the score fell by less than the material, which was given up at once.
    pub is_sacrifice: bool,
}

impl Material {
    /// `None` unless the better line has more, by force, and `drop` in centipawns agrees. It may shorten the part of
    /// `played` that counts.
    pub fn between(mv: &ReviewedMove, played: &mut Outcome, better: &Outcome, drop: i32) -> Option<Self> {
        if played.plies == 0 || matches!(played.score, Score::Mate(_)) {
            return None;
        }
        let mut material = Self { played: played.gain(), ..Self::default() };
        // What a mating line wins or gives on its way is beside the point.
        if !matches!(better.score, Score::Mate(_)) {
            material.better = better.gain();
            let [played_move, better_move] = [played.line.moves[0], better.line.moves[0]];
            let is_same_capture = better_move.is_capture() && better_move.to() == played_move.to();
            material.shared_capture =
                mv.position_before.captured_kind(played_move).filter(|_| is_same_capture);
        }
        if let Some(kind) = material.shared_capture {
            [material.played, material.better] = [&*played, better].map(|outcome| outcome.gain_besides(kind));
            material.shares_gain = true;
        } else if let Some(debt) = Debt::before(mv).filter(|debt| debt.is_repaid_by(better, material.better))
        {
            material.include_debt(&debt, played, better);
        }
        if material.missed_recapture.is_none() {
            material.leave_out_common_part();
        }
        (material.played.points() < material.better.points())
            .then(|| material.forced_part(played, better, drop))?
    }

    fn add_to_both(&mut self, gain: Gain) {
        (self.played, self.better) = (self.played + gain, self.better + gain);
    }

    /// Counts from before the opponent's capture, so that taking back is no gain.
    fn include_debt(&mut self, exchange: &Debt, played: &mut Outcome, better: &Outcome) {
        [self.played, self.better] =
            [&*played, better].map(|outcome| exchange.gain_with(outcome.counted_moves()));
        self.includes_debt = true;
        let debt = exchange.gain_with(&[]);
        if self.better.points() > -debt.points() {
            // The capture was itself a blunder, so the missed win is the point.
            if self.played == debt {
                self.played = Gain::default();
            }
        } else if exchange.is_taken_back(better)
            && !exchange.is_taken_back(played)
            && self.played.points() < 0
        {
            self.missed_recapture = Some(exchange.square);
            // Beside a piece, a pawn that goes later is not worth a word.
            let loses_a_pawn_too = debt.points() <= -points(Knight) && played.gain().points() == -1;
            if loses_a_pawn_too && !changes_material(played.line.moves[0]) {
                (self.played, played.plies) = (debt, 1);
            }
        }
    }

    fn leave_out_common_part(&mut self) {
        if self.played.points() < 0 && self.better.points() <= 0 && self.better.is_part_of(self.played) {
            self.add_to_both(-self.better);
        } else if self.played.points() > 0 && self.played.is_part_of(self.better) {
            self.add_to_both(-self.played);
            self.shares_gain = true;
        }
    }

    fn forced_part(mut self, played: &Outcome, better: &Outcome, drop: i32) -> Option<Self> {
        let [loss, win] = self.combinations(played, better);
        // What could have been won is beside the point if more than twice as much is lost.
        let is_trifle = 2 * win.stake < loss.stake;
        if win.stake > 0 && (is_trifle || !win.is_direct() || (win.stake == 1 && better.has_pawn_on_offer()))
        {
            self.better = Gain::default();
        }
        let is_lost_at_once =
            loss.stake > 0 && Gain::of_line(loss.line, loss.end.min(2)).points() <= -loss.stake;
        let is_forced =
            loss.is_direct() || (loss.stake > 1 && drop >= loss.stake * FORCED_CENTIPAWNS_PER_POINT);
        let may_be_by_choice = (loss.stake < points(Knight) && !is_forced && !self.includes_debt)
            || (loss.stake == 1 && played.has_pawn_on_offer())
            || (expected_score(played.score) >= WON && !is_lost_at_once);
        if loss.stake > 0 && may_be_by_choice {
            (self.played, self.missed_recapture) = (Gain::default(), None);
        }
        let gap = self.better.points() - self.played.points();
        if gap > 0 && drop >= AMPLE_CENTIPAWNS.min(gap * MIN_CENTIPAWNS_PER_POINT) {
            return Some(self);
        }
        let is_sacrifice =
            is_lost_at_once && gap > 0 && drop > 0 && self.better.points() >= 0 && !self.includes_debt;
        is_sacrifice.then_some(Self { better: Gain::default(), is_sacrifice, ..self })
    }

    /// The opponent's play in the played line, and the mover's in the better one.
    pub fn combinations<'a>(self, played: &'a Outcome, better: &'a Outcome) -> [Combination<'a>; 2] {
        let after_shared_capture = if self.shared_capture.is_some() { 2 } else { 0 };
        [(played, 1, -self.played), (better, after_shared_capture, self.better)].map(
            |(outcome, first, gain)| Combination {
                line: &outcome.line,
                first,
                end: outcome.plies,
                stake: gain.points(),
            },
        )
    }

    /// Whether the missed gain is worth a sentence before the loss.
    pub fn is_mainly_missed(self) -> bool {
        self.played.points() >= 0 || self.better.points() >= points(Knight).max(1 - self.played.points())
    }
}

/// The captures and promotions just before a move, where they have cost its side material.
struct Debt<'a> {
    side: Color,
    start: &'a Position,
    moves: Vec<Move>,
    /// The square of the opponent's last capture.
    square: Square,
}

impl<'a> Debt<'a> {
    fn before(mv: &'a ReviewedMove) -> Option<Self> {
        let history = mv.task.moves_back_from(mv.played.parent);
        let (parents, mut moves): (Vec<_>, Vec<_>) = history
            .map_while(|played| Some((played.parent, played.mv.filter(|&mv| changes_material(mv))?)))
            .unzip();
        let square = moves.first().filter(|last| last.is_capture())?.to();
        moves.reverse();
        let debt = Self { side: mv.side(), start: &mv.task.nodes[*parents.last()?].position, moves, square };
        (debt.gain_with(&[]).points() < 0).then_some(debt)
    }

    /// The moves are counted in one run, so that a piece that has just been promoted is taken as a pawn.
    fn gain_with(&self, later: &[Move]) -> Gain {
        Gain::of_moves(self.side, self.start, &[&self.moves, later].concat())
    }

    fn is_taken_back(&self, outcome: &Outcome) -> bool {
        let own_moves = outcome.counted_moves().iter().step_by(2);
        own_moves.take(2).any(|mv| mv.is_capture() && mv.to() == self.square)
    }

    /// Whether a line that wins `gain` takes back, or wins as much elsewhere.
    fn is_repaid_by(&self, outcome: &Outcome, gain: Gain) -> bool {
        gain.points() > 0 && (self.is_taken_back(outcome) || gain.points() >= -self.gain_with(&[]).points())
    }
}
