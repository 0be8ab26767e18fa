//! Finds the tactics by which a line wins material. A pattern on the board counts only if the line cashes it in, or the score
//! bears out a fork that stands.

use super::geometry::{Lineup, defenders, is_threat, lineups, value, victims};
use super::motif::Motif;
use crate::chess::PieceKind::{King, Knight, Pawn};
use crate::chess::{Bitboard, Color, Move, Position, Square};
use crate::review::line::Line;
use crate::review::material::{Gain, points};

/// A tactic wins its material within this many plies.
const PAYOFF_PLIES: usize = 6;

/// A tactic after this many of the attacker's moves is no longer what the marked move allowed or missed.
const MAX_MOVES: usize = 3;
/// More tactics than this would bury the first.
const MAX_TACTICS: usize = 2;

/// One move of a line, and what makes it work.
pub struct Tactic {
    pub pattern: Pattern,
    pub ply: usize,
}

/// The squares are those of the position after the move, unless a variant says otherwise.
#[derive(Clone, Copy)]
pub enum Pattern {
    /// The move takes a piece that is undefended, or worth more than the one that takes it.
    HangingPiece,
    Fork {
        targets: Bitboard,
    },
    /// The move sets up the pin.
    Pin(Lineup),
    /// The move relies on a pin that was there already.
    ExploitedPin(Lineup),
    Skewer(Lineup),
    DiscoveredAttack {
        slider: Square,
        target: Square,
    },
    DiscoveredCheck {
        slider: Square,
        king: Square,
    },
    TrappedPiece {
        target: Square,
    },
    CapturingDefender {
        target: Square,
    },
    /// The answer to the move takes `defender` away from `target`.
    Deflection {
        defender: Square,
        target: Square,
    },
    Promotion,
}

impl Pattern {
    pub fn motif(self) -> Motif {
        match self {
            Self::HangingPiece => Motif::HangingPiece,
            Self::Fork { .. } => Motif::Fork,
            Self::Pin(_) | Self::ExploitedPin(_) => Motif::Pin,
            Self::Skewer(_) => Motif::Skewer,
            Self::DiscoveredAttack { .. } => Motif::DiscoveredAttack,
            Self::DiscoveredCheck { .. } => Motif::DiscoveredCheck,
            Self::TrappedPiece { .. } => Motif::TrappedPiece,
            Self::CapturingDefender { .. } => Motif::CapturingDefender,
            Self::Deflection { .. } => Motif::Deflection,
            Self::Promotion => Motif::Promotion,
        }
    }
}

/// A fork by the line's second move of pieces that are worth more than the forking one, which cannot well be taken. The
/// winner may be in no hurry to cash it in, so the line need not show that.
pub fn standing_fork(line: &Line) -> Option<Tactic> {
    let (square, after) = (line.moves.get(1)?.to(), &line.positions[2]);
    let is_greater = |&target: &Square| value(after, target) > value(after, square);
    let targets: Bitboard = victims(after, square).into_iter().filter(is_greater).collect();
    let is_safe = after.legal_move_list().into_iter().all(|mv| mv.to() != square || !after.see_ge(mv, 0));
    let stays = line.moves.get(2).is_some_and(|reply| reply.to() != square);
    (targets.more_than_one() && is_safe && stays)
        .then_some(Tactic { pattern: Pattern::Fork { targets }, ply: 1 })
}

/// The part of a line in which one side wins material.
pub struct Combination<'a> {
    pub line: &'a Line,
    /// The ply of the attacker's first move.
    pub first: usize,
    /// The plies of the line that count.
    pub end: usize,
    /// The points that are won. Where that is more than a pawn, a pawn is not what the tactic is about.
    pub stake: i32,
}

impl Combination<'_> {
    /// The first tactic of each motif, in the order of the line.
    pub fn tactics(&self) -> Vec<Tactic> {
        let mut tactics = Vec::<Tactic>::new();
        let won_by =
            |ply| Gain::of_moves(self.attacker(), &self.line.positions[0], &self.line.moves[..ply]).points();
        // What follows once the material is in hand only mops up.
        let is_open =
            |&ply: &usize| ply < self.first + 2 || won_by(ply) < points(Knight).min(won_by(self.end));
        for ply in (self.first..self.end).step_by(2).take(MAX_MOVES).take_while(is_open) {
            // A piece that captures and is taken back is only part of an exchange, whatever it attacked meanwhile.
            let stays = !(self.line.moves[ply].is_capture() && self.is_recaptured(ply));
            let pin = self.pin(ply).filter(|pin| stays || matches!(pin, Pattern::ExploitedPin(_)));
            let attacks = [self.fork(ply).filter(|_| stays), self.discovery(ply), self.skewer(ply), pin];
            let mut patterns: Vec<_> = attacks.into_iter().flatten().collect();
            // Any of those attacks may leave a piece without a square or a defender, which adds nothing to it.
            if patterns.is_empty() {
                patterns.extend(self.hanging_piece(ply).or(self.removed_defender(ply)).or(self.trap(ply)));
            }
            for pattern in patterns {
                if tactics.iter().all(|known| known.pattern.motif() != pattern.motif()) {
                    tactics.push(Tactic { pattern, ply });
                }
            }
        }
        tactics.truncate(MAX_TACTICS);
        let promotion =
            (self.first..self.end).step_by(2).find(|&ply| self.line.moves[ply].promotion().is_some());
        tactics.extend(
            promotion
                .filter(|&ply| tactics.is_empty() || !self.is_recaptured(ply))
                .map(|ply| Tactic { pattern: Pattern::Promotion, ply }),
        );
        tactics
    }

    /// Whether the attacker forces the win with its first two moves. Otherwise the defender may just be offering
    /// material, as it would in the other line too.
    pub fn is_direct(&self) -> bool {
        let (early, moves) = (self.first..self.end.min(self.first + 3), &self.line.moves);
        let is_offered =
            |ply: usize| ply >= 2 && moves[ply - 1].to() == moves[ply].to() && !moves[ply - 1].is_capture();
        let takes = |ply: usize| moves[ply].is_capture() && self.wins_exchange(ply) && !is_offered(ply);
        self.tactics().first().is_some_and(|tactic| early.contains(&tactic.ply))
            || early.step_by(2).any(takes)
    }

    fn hanging_piece(&self, ply: usize) -> Option<Pattern> {
        let (before, mv, _) = self.step(ply);
        let hangs = mv.is_capture() && is_threat(before, mv.from(), mv.to()) && self.wins_exchange(ply);
        // A piece that is mostly paid for elsewhere was traded, and did not hang.
        let is_the_point = self.exchange_gain(ply) <= 2 * self.stake;
        (ply <= 1 && hangs && is_the_point && value(before, mv.to()) > points(Pawn))
            .then_some(Pattern::HangingPiece)
    }

    fn fork(&self, ply: usize) -> Option<Pattern> {
        let (before, mv, after) = self.step(ply);
        let is_won = |target| self.is_won_by(ply + 1, mv.to(), target);
        // A move that puts off a capture is an in-between move, and does not fork that piece.
        let wins_material = |&other: &Move| other.from() == mv.from() && before.see_ge(other, 1);
        let on_offer: Bitboard =
            before.legal_move_list().into_iter().filter(wins_material).map(Move::to).collect();
        let is_target = |&target: &Square| {
            is_won(target) || (is_threat(after, mv.to(), target) && value(after, target) > points(Pawn))
        };
        let targets: Bitboard = (victims(after, mv.to()) & !on_offer).into_iter().filter(is_target).collect();
        // The defender may find that giving up another piece for the forking one is cheaper.
        let is_bought_off = self.is_recaptured(ply) && ply + 1 < self.end && self.wins_exchange(ply + 1);
        (targets.more_than_one() && (is_bought_off || targets.into_iter().any(is_won)))
            .then_some(Pattern::Fork { targets })
    }

    fn discovery(&self, ply: usize) -> Option<Pattern> {
        let (before, mv, after) = self.step(ply);
        let sliders = after.side(self.attacker()) & before.side(self.attacker());
        let uncovered = sliders.into_iter().flat_map(|slider| {
            let targets = victims(after, slider) & !victims(before, slider);
            targets.into_iter().map(move |target| (slider, target))
        });
        // Either the slider wins its target, or the threat to it lets the moved piece get away with something.
        let mover_wins = self.wins_exchange(ply) && !self.is_recaptured(ply) && !before.see_ge(mv, 1)
            || victims(after, mv.to()).into_iter().any(|target| self.is_won_by(ply + 1, mv.to(), target));
        uncovered.filter(|_| !mv.is_castling()).find_map(|(slider, target)| {
            if after.kind_on(target) == Some(King) {
                return Some(Pattern::DiscoveredCheck { slider, king: target });
            }
            let distracts = is_threat(after, slider, target) && value(after, target) > points(Pawn);
            (self.is_won_by(ply + 1, slider, target) || (distracts && mover_wins))
                .then_some(Pattern::DiscoveredAttack { slider, target })
        })
    }

    fn skewer(&self, ply: usize) -> Option<Pattern> {
        let (_, mv, after) = self.step(ply);
        let is_carried_out = |lineup: &Lineup| {
            lineup.slider == mv.to()
                && lineup.is_skewer(after)
                && self.capture_of(ply + 1, lineup.back) == Some(ply + 2)
                && self.is_won_by(ply + 1, lineup.slider, lineup.back)
        };
        lineups(after, self.attacker()).into_iter().find(is_carried_out).map(Pattern::Skewer)
    }

    fn pin(&self, ply: usize) -> Option<Pattern> {
        let (before, mv, after) = self.step(ply);
        let pins = lineups(after, self.attacker()).into_iter().filter(|lineup| lineup.is_pin(after));
        pins.into_iter().find_map(|pin| {
            let is_held = self
                .capture_of(ply + 1, pin.front)
                .is_some_and(|capture| [pin.front, pin.slider].contains(&self.line.moves[capture].to()));
            if pin.slider == mv.to() && (is_held || self.is_won_by(ply + 1, pin.slider, pin.back)) {
                return Some(Pattern::Pin(pin));
            }
            let piles_on = is_held && victims(after, mv.to()).contains(pin.front);
            // The pinned piece only seems to guard the square that the move goes to.
            let is_false_guard = pin.slider != mv.to()
                && victims(after, pin.front).contains(mv.to())
                && !before.see_ge(mv, i32::from(mv.is_capture()))
                && !self.is_recaptured(ply);
            let guard_falls_for_it = pin.slider != mv.to()
                && self.line.moves.get(ply + 1).is_some_and(|reply| reply.from() == pin.front)
                && self.is_recaptured(ply)
                && self.is_won_by(ply + 1, pin.slider, pin.back);
            (piles_on || is_false_guard || guard_falls_for_it).then_some(Pattern::ExploitedPin(pin))
        })
    }

    fn trap(&self, ply: usize) -> Option<Pattern> {
        let (before, _, after) = self.step(ply);
        let moves = after.legal_moves();
        let is_threatened = |position: &Position, target| {
            let attackers = position.attackers(target, position.occupied()) & position.side(self.attacker());
            attackers.into_iter().any(|attacker| is_threat(position, attacker, target))
        };
        let is_trapped = |&target: &Square| {
            is_threatened(after, target)
                && !is_threatened(before, target)
                && moves.iter().all(|&escape| escape.from() != target || !after.see_ge(escape, 0))
                && self.capture_of(ply + 1, target).is_some()
        };
        let pinned = lineups(after, self.attacker()).into_iter().filter(|lineup| lineup.is_pin(after));
        let free =
            pinned.fold(after.non_pawn_pieces(after.turn()), |free, pin| free & !Bitboard::of(pin.front));
        let target = free.into_iter().filter(|_| !after.in_check()).find(is_trapped)?;
        Some(Pattern::TrappedPiece { target })
    }

    /// The attacker's next move wins a piece that was safe before this one.
    fn removed_defender(&self, ply: usize) -> Option<Pattern> {
        let &[mv, reply, capture] = self.line.moves[..self.end].get(ply..ply + 3)? else { return None };
        let (before, target) = (&self.line.positions[ply], capture.to());
        let was_safe = before.is_legal(capture) && !before.see_ge(capture, 1);
        if !was_safe || target == reply.to() || self.capture_of(ply + 1, target) != Some(ply + 2) {
            return None;
        }
        let guards = defenders(before, capture.from(), target);
        let guards_left = defenders(&self.line.positions[ply + 2], capture.from(), target);
        let is_forced = self.is_recaptured(ply) || self.line.positions[ply + 1].in_check();
        if guards.contains(mv.to()) {
            Some(Pattern::CapturingDefender { target })
        } else {
            (is_forced && guards.contains(reply.from()) && !guards_left.contains(reply.to()))
                .then_some(Pattern::Deflection { defender: reply.from(), target })
        }
    }

    /// Whether the piece on `attacker` wins the one on `target`, both as they stand before the move at `ply`. The
    /// target may also give itself up for the attacker.
    fn is_won_by(&self, ply: usize, attacker: Square, target: Square) -> bool {
        self.capture_of(ply, target).is_some_and(|capture| {
            let (mv, between) = (self.line.moves[capture], &self.line.moves[ply..capture]);
            let has_stayed = between.iter().all(|other| other.from() != attacker);
            let is_taken_there = between.iter().any(|other| other.to() == attacker);
            has_stayed
                && if is_taken_there {
                    between.last().is_some_and(|last| (last.from(), last.to()) == (target, attacker))
                } else {
                    mv.from() == attacker && mv.to() == target
                }
        })
    }

    /// The ply at which the attacker wins the piece that stands on `square` before the move at `ply`.
    fn capture_of(&self, ply: usize, mut square: Square) -> Option<usize> {
        if self.stake > points(Pawn) && self.line.positions[ply].kind_on(square) == Some(Pawn) {
            return None;
        }
        for later in ply..self.end.min(ply + PAYOFF_PLIES) {
            let mv = self.line.moves[later];
            if mv.is_capture() && mv.to() == square {
                return self.wins_exchange(later).then_some(later);
            } else if mv.from() == square {
                square = mv.to();
            }
        }
        None
    }

    fn wins_exchange(&self, ply: usize) -> bool {
        self.exchange_gain(ply) > 0
    }

    /// The attacker's points from the run of captures on one square that the move at `ply` belongs to.
    fn exchange_gain(&self, ply: usize) -> i32 {
        let moves = &self.line.moves[..self.end];
        let belongs = |other: &&Move| other.is_capture() && other.to() == moves[ply].to();
        let start = ply - moves[..ply].iter().rev().take_while(belongs).count();
        let end = ply + moves[ply..].iter().take_while(belongs).count();
        Gain::of_moves(self.attacker(), &self.line.positions[start], &moves[start..end]).points()
    }

    fn is_recaptured(&self, ply: usize) -> bool {
        self.line.moves.get(ply + 1).is_some_and(|reply| reply.to() == self.line.moves[ply].to())
    }

    /// The move at `ply`, between its two positions.
    fn step(&self, ply: usize) -> (&Position, Move, &Position) {
        (&self.line.positions[ply], self.line.moves[ply], &self.line.positions[ply + 1])
    }

    fn attacker(&self) -> Color {
        self.line.positions[self.first].turn()
    }
}
