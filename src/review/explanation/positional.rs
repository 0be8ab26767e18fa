//! What a move concedes when no tactic explains it, by the classical evaluation's terms at the two lines' quiet ends.

use super::geometry::passed_pawns;
use super::plan::lost_tempo;
use crate::chess::PieceKind::{self, Bishop, Pawn, Queen, Rook};
use crate::chess::{Bitboard, Color, Move, Position, Square, attacks};
use crate::eval::classical::terms::{self, Description, Group};
use crate::eval::classical::{Trace, Weights};
use crate::eval::score::FULL_PHASE;
use crate::review::line::{Ending, Line, SHORT_PLIES};
use crate::review::material::Gain;

/// A smaller difference in centipawns is within what any two sound moves show.
const MIN_CENTIPAWNS: f64 = 12.0;
/// A matter of degree is the reason only if it accounts for this share of the score that was lost.
const MIN_SHARE: f64 = 0.2;
/// A lasting weakness needs a smaller share, because it can be seen on the board.
const MIN_LASTING_SHARE: f64 = 0.1;
/// King safety and activity have to differ on the board by this many attacked squares.
const MIN_SQUARES: i32 = 2;
/// Below this phase the king is a fighting piece, and where it stands is no matter of safety.
const ENDGAME_PHASE: i32 = FULL_PHASE / 3;

/// How the played line leaves the mover worse off than the better line. `own` says whose position differs: the
/// mover's for the worse, or the opponent's for the better. Pawns are those of the played line, and
/// `Tempo` names the piece that the reply drives away.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Concession {
    KingSafety { own: bool },
    Castling,
    KingActivity { own: bool },
    Tempo(PieceKind, Square),
    PassedPawn { own: bool, pawns: Bitboard, in_both_lines: bool },
    DoubledPawns(Bitboard),
    IsolatedPawn(Bitboard),
    Structure { own: bool },
    BishopPair { own: bool },
    Activity { own: bool },
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Aspect {
    KingSafety,
    KingActivity,
    PassedPawns,
    Structure,
    BishopPair,
    Activity,
}

/// The plies until a line is quiet. A line that never is goes on at least until its checks and captures pause.
pub fn quiet_end(line: &Line) -> usize {
    let length = line.moves.len();
    (line.quiet_length().unwrap_or(length)..length).find(|&ply| line.is_pause(ply)).unwrap_or(length)
}

/// Whether the lines are calm enough for their difference to be called positional.
pub fn applies(played: &Line, better: &Line) -> bool {
    are_comparable(played, better, [played, better].map(quiet_end))
}

/// Whether the lines have the same material after these plies, and come there without tactics.
fn are_comparable(played: &Line, better: &Line, [plies, better_plies]: [usize; 2]) -> bool {
    Gain::of_line(played, plies).points() == Gain::of_line(better, better_plies).points()
        && !material_swings(played, plies)
        && !is_attack(played, plies)
        && !is_attack(better, better_plies)
        && !played.leaves_piece_to_win(plies)
        && !better.leaves_piece_to_win(better_plies)
}

/// Whether the balance is ever other than at the start or the end, except while a recapture is due.
fn material_swings(line: &Line, plies: usize) -> bool {
    let balance = |ply| Gain::of_line(line, ply).points();
    let is_recapture = |ply: usize| line.moves[ply].to() == line.moves[ply - 1].to();
    (1..plies).any(|ply| !is_recapture(ply) && ![0, balance(plies)].contains(&balance(ply)))
}

/// Whether a line ends in mate, or one side checks twice in a row within `plies`.
fn is_attack(line: &Line, plies: usize) -> bool {
    line.ending == Some(Ending::Checkmate) || (0..plies.saturating_sub(2)).any(|ply| line.checks_twice(ply))
}

/// The concession that explains a loss of `centipawns`, and the plies of the played line after which it shows.
pub fn find(played: &Line, better: &Line, centipawns: i32) -> Option<(Concession, usize)> {
    let compare = |lengths @ [plies, better_plies]: [usize; 2]| {
        let ends = Ends {
            start: &played.positions[0],
            better_move: better.moves[0],
            played: &played.positions[plies],
            better: &better.positions[better_plies],
        };
        Some((ends.concession(centipawns).filter(|_| are_comparable(played, better, lengths))?, plies))
    };
    let later_end = |line: &Line| (2..=SHORT_PLIES).rfind(|&ply| line.is_pause(ply));
    // A plan that the first quiet positions do not show yet may show in later ones.
    compare([played, better].map(quiet_end))
        .or_else(|| lost_tempo(played, better).map(|(kind, square)| (Concession::Tempo(kind, square), 2)))
        .or_else(|| compare([later_end(played)?, later_end(better)?]))
}

/// The position in which the mover chose, and the ends of the two lines.
struct Ends<'a> {
    start: &'a Position,
    better_move: Move,
    played: &'a Position,
    better: &'a Position,
}

impl Ends<'_> {
    /// The greatest concession, if it is enough to explain a loss of `centipawns`.
    fn concession(&self, centipawns: i32) -> Option<Concession> {
        use Aspect::*;
        let (played, better) = (Trace::of(self.played)?, Trace::of(self.better)?);
        let is_endgame = played.phase.max(better.phase) <= ENDGAME_PHASE;
        let costs = [KingSafety, KingActivity, PassedPawns, Structure, BishopPair, Activity].map(|aspect| {
            let change =
                |side| worth(&played, side, aspect, is_endgame) - worth(&better, side, aspect, is_endgame);
            let (own_loss, opponents_gain) = (-change(self.start.turn()), change(!self.start.turn()));
            (own_loss + opponents_gain, aspect, own_loss >= opponents_gain)
        });
        let named = costs.into_iter().filter_map(|(cost, aspect, own)| {
            let concession = self.name(aspect, own).filter(|_| cost >= MIN_CENTIPAWNS)?;
            let is_lasting = matches!(
                concession,
                Concession::Castling | Concession::DoubledPawns(_) | Concession::IsolatedPawn(_)
            );
            let share = if is_lasting { MIN_LASTING_SHARE } else { MIN_SHARE };
            (cost >= share * f64::from(centipawns)).then_some((cost, concession))
        });
        named.max_by(|first, second| first.0.total_cmp(&second.0)).map(|(_, concession)| concession)
    }

    /// `None` if the board does not bear the terms out.
    fn name(&self, aspect: Aspect, own: bool) -> Option<Concession> {
        let (Self { start, better_move, played, better }, side) = (self, self.start.turn());
        let added = |find: fn(&Position, Color) -> Bitboard| {
            let [pawns, otherwise, already] = [played, better, start].map(|position| find(position, side));
            let new = pawns & !(otherwise | already).files();
            (own && new.any() && pawns.count() > otherwise.count().max(already.count())).then_some(new)
        };
        // A plain count on the board has to agree. It may also show that the other side is the one that differs.
        let whose = |count: fn(&Position, Color) -> i32| {
            let (own_loss, opponents_gain) =
                (count(better, side) - count(played, side), count(played, !side) - count(better, !side));
            (own_loss.max(opponents_gain) >= MIN_SQUARES).then_some(own_loss >= opponents_gain)
        };
        Some(match aspect {
            Aspect::KingSafety
                if own
                    && can_castle(start, side)
                    && is_stranded(played, side)
                    && !is_stranded(better, side) =>
            {
                Concession::Castling
            }
            Aspect::KingSafety => Concession::KingSafety { own: whose(king_safety)? },
            Aspect::KingActivity => Concession::KingActivity { own },
            Aspect::PassedPawns => {
                let owner = if own { side } else { !side };
                let [pawns, otherwise] = [played, better].map(|end| passed_pawns(end, owner));
                let in_both_lines = pawns.any() && otherwise.any();
                if own { otherwise } else { pawns }.any().then_some(Concession::PassedPawn {
                    own,
                    pawns,
                    in_both_lines,
                })?
            }
            Aspect::Structure => added(doubled_pawns)
                .map(Concession::DoubledPawns)
                .or(added(isolated_pawns).map(Concession::IsolatedPawn))
                .unwrap_or(Concession::Structure { own }),
            Aspect::BishopPair => {
                let (kept, broken, owner) =
                    if own { (better, played, side) } else { (played, better, !side) };
                let has_pair = |position: &Position| position.pieces(owner, Bishop).more_than_one();
                // The better line is not quoted, so a trade later in it would be out of the reader's sight.
                let is_shown = own || start.captured_kind(*better_move) == Some(Bishop);
                (is_shown && has_pair(kept) && !has_pair(broken)).then_some(Concession::BishopPair { own })?
            }
            Aspect::Activity => Concession::Activity { own: whose(mobility)? },
        })
    }
}

/// A side's centipawns from one aspect. An attack on its king counts against it.
fn worth(trace: &Trace, side: Color, aspect: Aspect, is_endgame: bool) -> f64 {
    let of_term = |term: &Description| {
        let share = |side| trace.share(term, side, &Weights::built_in());
        let (belongs_to, is_attack) = match term.group {
            Group::KingAttack | Group::Tropism | Group::PawnStorm if !is_endgame => {
                (Aspect::KingSafety, true)
            }
            Group::PawnShield | Group::KingPlacement if !is_endgame => (Aspect::KingSafety, false),
            Group::KingPlacement => (Aspect::KingActivity, false),
            Group::PassedPawns => (Aspect::PassedPawns, false),
            Group::PawnStructure => (Aspect::Structure, false),
            Group::Material if term.is(terms::BISHOP_PAIR) => (Aspect::BishopPair, false),
            Group::Placement | Group::Mobility | Group::Outposts | Group::Lines => (Aspect::Activity, false),
            _ => return None,
        };
        (belongs_to == aspect).then(|| if is_attack { -share(!side) } else { share(side) })
    };
    terms::ALL.iter().filter_map(of_term).sum()
}

/// The enemy's attacks on the squares around the king and the open files there, as a negative number. Without heavy
/// pieces there is nothing to fear.
fn king_safety(position: &Position, side: Color) -> i32 {
    let (king, enemies) =
        (position.king(side), position.non_pawn_pieces(!side) | position.pieces(!side, Pawn));
    let ring = attacks::king(king) | Bitboard::of(king);
    let attacks: i32 = ring
        .into_iter()
        .map(|square| (position.attackers(square, position.occupied()) & enemies).count())
        .sum();
    let shield = position.pieces(side, Pawn) & (ring | ring.ahead(side));
    let open_files = (ring & Bitboard::rank(king.rank()) & !shield.files()).count();
    let has_heavy_pieces =
        position.pieces(!side, Queen).any() || position.pieces(!side, Rook).more_than_one();
    if has_heavy_pieces { -attacks - open_files } else { 0 }
}

/// The squares that the pieces can go to without being taken by a pawn, beyond what is usual for their kinds. A trade
/// of ordinary pieces therefore changes nothing.
fn mobility(position: &Position, side: Color) -> i32 {
    const USUAL: [i32; 6] = [0, 4, 5, 5, 9, 0];
    let free = !position.side(side) & !attacks::pawns(!side, position.pieces(!side, Pawn));
    let surplus = |square| {
        let piece = position.piece_on(square)?;
        Some((attacks::of(piece, square, position.occupied()) & free).count() - USUAL[piece.kind.index()])
    };
    position.non_pawn_pieces(side).into_iter().filter_map(surplus).sum()
}

fn can_castle(position: &Position, side: Color) -> bool {
    position.castling_rooks().intersects(position.side(side))
}

/// Whether the king is on the d, e or f file and can no longer castle.
fn is_stranded(position: &Position, side: Color) -> bool {
    !can_castle(position, side) && (3..=5).contains(&position.king(side).file())
}

/// The pawns that have another behind them.
fn doubled_pawns(position: &Position, side: Color) -> Bitboard {
    let pawns = position.pieces(side, Pawn);
    pawns & pawns.front_span(side)
}

fn isolated_pawns(position: &Position, side: Color) -> Bitboard {
    let pawns = position.pieces(side, Pawn);
    pawns & !pawns.files().beside()
}
