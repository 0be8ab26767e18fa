//! Limited strength: deliberate inaccuracies and blunders.
//!
//! Before the search, each plausible root move gets a random bonus, and the search maximises score plus
//! bonus. So the move played is worse than the best by less than its bonus, and has a real PV and score. Mate
//! scores get no bonus.

use rand::seq::IndexedMutRandom;
use rand::{Rng, RngExt};

use super::level::Level;
use crate::chess::PieceKind::{King, Pawn};
use crate::chess::{Game, Move, attacks};
use crate::eval::score::HEADROOM;
use crate::search::Request;

/// The cap on the base bonus that all plausible moves get. An implausible move is played only if it is better
/// by more than that.
const MAX_BASE_BONUS: f64 = 50.0;
/// How many random moves get the large bonus when a blunder is due.
const BLUNDER_CANDIDATES: usize = 2;
/// Bonuses are divided by this against a bare king. Even a beginner can drive it to the edge, but each step
/// gains so little that the full bonuses would drown it.
const BARE_KING_DIVISOR: f64 = 4.0;

pub fn biases(request: &Request, level: Level, random: &mut impl Rng) -> Vec<(Move, i32)> {
    let (game, position) = (&request.parameters.game, request.parameters.game.position());
    let divisor = if position.side(!position.turn()).more_than_one() { 1.0 } else { BARE_KING_DIVISOR };
    let moves = request.root_moves();
    let must_recapture = moves.iter().any(|&mv| is_obvious_recapture(game, mv));
    let plausible = moves
        .into_iter()
        .filter(|&mv| if must_recapture { is_obvious_recapture(game, mv) } else { is_natural(game, mv) });
    let mut errors: Vec<_> = plausible.map(|mv| (mv, level.move_error * random.random::<f64>())).collect();
    if random.random_bool(level.blunder_chance) {
        for _ in 0..BLUNDER_CANDIDATES {
            errors.choose_mut(random).into_iter().for_each(|(_, error)| *error = level.blunder_error);
        }
    }
    let base_bonus = level.move_error.min(MAX_BASE_BONUS);
    errors
        .into_iter()
        .map(|(mv, error)| (mv, (((base_bonus + error) / divisor) as i32).min(HEADROOM)))
        .collect()
}

fn is_obvious_recapture(game: &Game, mv: Move) -> bool {
    let [last, _] = game.last_moves();
    last.is_some_and(|last| last.is_capture() && last.to() == mv.to()) && game.position().see_ge(mv, 1)
}

fn is_natural(game: &Game, mv: Move) -> bool {
    let position = game.position();
    let (us, kind, [_, own_last]) = (position.turn(), position.moved_piece(mv).kind, game.last_moves());
    let meets_pawn = attacks::pawn(us, mv.to()).intersects(position.pieces(!us, Pawn));
    let rights = position.castling_rooks() & position.side(us);
    let spoils_castling = if kind == King { rights.any() } else { rights.contains(mv.from()) };
    let undoes = own_last.is_some_and(|last| (last.from(), last.to()) == (mv.to(), mv.from()));
    let is_aimless = !mv.is_capture() && (spoils_castling || undoes);
    mv.is_castling() || !(is_aimless || (meets_pawn && !position.see_ge(mv, 0)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Variant;
    use crate::search::Limits;

    fn favoured(moves: &str) -> Vec<String> {
        let mut game = Game::default();
        moves.split(' ').for_each(|mv| game.play_uci(mv).unwrap());
        let biases = biases(&Request::new(game, Limits::default()), Level::of(600), &mut rand::rng());
        biases.iter().map(|(mv, _)| mv.to_uci(Variant::Standard)).collect()
    }

    #[test]
    fn no_error_skips_a_recapture() {
        assert_eq!(favoured("e2e4 d7d5 e4d5"), ["d8d5"]);
    }

    #[test]
    fn no_error_meets_a_pawn_spoils_castling_or_undoes_a_move() {
        let favoured = favoured("e2e4 e7e5 f1c4 f8c5 g1f3 d7d6");
        let has = |mv: &str| favoured.iter().any(|name| name == mv);
        assert_eq!(["f3e5", "c4e6", "e1e2", "h1g1", "f3g1"].map(has), [false; 5]);
        assert_eq!(["e1g1", "d2d3", "c4f7", "a2a3"].map(has), [true; 4]);
    }
}
