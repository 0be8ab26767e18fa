//! Position learning: backs the score of a lost game up through its moves, so that the engine deviates next
//! time.

use super::experience::ExperienceEntry;
use crate::chess::{Color, Game, Move};

/// A side whose score has reached this should have won.
const WINNING: i32 = 240;
/// A score is acceptable down to this far below its reference: `WINNING`, zero, or the opening's score.
const TOLERABLE: i32 = 40;
/// A game is learnt from if it ends this far below an acceptable score.
const WRONG: i32 = 120;
/// Moves after the score has fallen this far below acceptable are not examined.
const HOPELESS: i32 = 500;
/// Where the engine should deviate, the played move is stored as this much worse than the alternative.
const CLEARLY_BETTER: i32 = 100;
/// Stored values stay below mate scores, which would need a line to prove them.
const MAX_VALUE: i32 = 3000;

/// One of the learner's moves, with the game before it.
pub struct PlayedMove {
    pub game: Game,
    pub played: Move,
    /// The score that the learner's search gave the move.
    pub value: i32,
}

impl PlayedMove {
    fn after(&self) -> Game {
        let mut game = self.game.clone();
        game.play(self.played).expect("the move has been played here");
        game
    }

    /// Whether `next` is the same side's next turn in the same game.
    pub fn leads_to(&self, next: &Self) -> bool {
        let (mut game, [reply, _]) = (self.after(), next.game.last_moves());
        reply.is_some_and(|reply| game.play(reply).is_ok())
            && game.position().key() == next.game.position().key()
    }
}

/// Searches some moves of a position, or all if none are given, and returns the score. `None` once its time is up.
pub type SearchFn<'a> = dyn FnMut(Game, Vec<Move>) -> Option<i32> + 'a;

/// The score of the played move, from a search of the position after it.
fn value_after_move(turn: &PlayedMove, search: &mut SearchFn) -> Option<i32> {
    let game = turn.after();
    if game.position().legal_move_list().is_empty() {
        return Some(if game.position().in_check() { MAX_VALUE } else { 0 });
    }
    search(game, Vec::new()).map(|value| -value)
}

/// One side's moves in a game that the engine did not play, each with its score by a search.
pub fn searched_moves(whole: &Game, side: Color, search: &mut SearchFn) -> Option<Vec<PlayedMove>> {
    let (mut game, mut turns) = (Game::new(whole.start().clone()), Vec::new());
    for &played in whole.moves() {
        if game.position().turn() == side {
            game = game.recent();
            let turn = PlayedMove { game: game.clone(), played, value: 0 };
            turns.push(PlayedMove { value: value_after_move(&turn, search)?, ..turn });
        }
        game.play(played).ok()?;
    }
    Some(turns)
}

/// The experience entries from one side's consecutive moves. `None` if the game went well.
pub fn entries_from(turns: &[PlayedMove], search: &mut SearchFn) -> Option<Vec<ExperienceEntry>> {
    let mut values: Vec<_> = turns.iter().map(|turn| turn.value).collect();
    // A shallow search may have been mated without seeing it come.
    let last = values.last_mut()?;
    *last = value_after_move(turns.last()?, search)?.min(*last);
    let final_value = *last;

    let acceptable = if values.iter().any(|&value| value >= WINNING) {
        WINNING - TOLERABLE
    } else {
        values[0].clamp(-WRONG, 0) - TOLERABLE
    };
    if final_value > acceptable - WRONG {
        return None;
    }
    let last_good = values.iter().rposition(|&value| value >= acceptable).unwrap_or(0);
    let end = (last_good..turns.len())
        .find(|&index| values[index] < acceptable - HOPELESS)
        .unwrap_or(turns.len() - 1);

    let (mut entries, mut backed_up) = (Vec::new(), values[end]);
    for index in (0..=end).rev() {
        let turn = &turns[index];
        backed_up = backed_up.min(values[index]).clamp(-MAX_VALUE, MAX_VALUE);
        let is_forced = turn.game.position().legal_moves().len() == 1;
        // Without time for a search, assume that some other move keeps an acceptable score.
        let alternative =
            (!is_forced).then(|| best_other_move(turn, search).unwrap_or(values[index].min(acceptable)));
        // Stop at the last move with an acceptable score that has an alternative, and make that clearly
        // better.
        let is_deviation =
            alternative.is_some_and(|alternative| index <= last_good && alternative >= backed_up);
        let stored_value = if is_deviation {
            backed_up.min(alternative.unwrap_or(backed_up) - CLEARLY_BETTER)
        } else {
            backed_up
        };
        entries.push(ExperienceEntry { key: turn.after().position().key(), value: -stored_value as i16 });
        if is_deviation {
            break;
        }
        backed_up = backed_up.max(alternative.unwrap_or(backed_up));
    }
    Some(entries)
}

fn best_other_move(turn: &PlayedMove, search: &mut SearchFn) -> Option<i32> {
    let mut search_moves = turn.game.position().legal_moves();
    search_moves.retain(|&mv| mv != turn.played);
    search(turn.game.clone(), search_moves)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_move_of_a_long_game_keeps_only_the_recent_history() {
        let mut game = Game::default();
        ["g1f3", "g8f6", "f3g1", "f6g8"]
            .iter()
            .cycle()
            .take(1000)
            .for_each(|text| game.play_uci(text).unwrap());
        let turns = searched_moves(&game, Color::Black, &mut |_, _| Some(0)).unwrap();
        assert!(turns.len() == 500 && turns.is_sorted_by(PlayedMove::leads_to));
        assert!(turns.iter().all(|turn| turn.game.moves().len().max(turn.game.key_history().len()) <= 100));
        assert!(turns[499].game.has_repeated());
    }
}
