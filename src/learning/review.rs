//! Going back over a game that went wrong, so that its refutation reaches the earlier positions.

use super::experience::ExperienceEntry;
use crate::chess::{Game, Move};
use crate::search::{Limits, Request};

/// A side that has been this far ahead should have won.
const WINNING: i32 = 240;
/// A side stands well if it is no further than this below level, or below how it began.
const TOLERABLE: i32 = 40;
/// A game has gone wrong once it is this far below standing well.
const WRONG: i32 = 120;
/// From this far below, the rest of the game has nothing to teach.
const HOPELESS: i32 = 500;
/// Another move has to be this much better to be sure of being chosen.
const CLEARLY_BETTER: i32 = 100;
/// A lesson is never a mate, which would need a line to prove it.
const MOST_VALUE: i32 = 3000;

/// One of the learner's moves.
pub struct PlayedMove {
    pub game: Game,
    pub played: Move,
    /// What the learner took the move to be worth.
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

/// Searches a request, whose limits are its own affair. `None` when it has no more time.
pub type SearchFn<'a> = dyn FnMut(Request) -> Option<i32> + 'a;

/// What `played` is worth, by a search of the position after it.
pub fn value_after_move(turn: &PlayedMove, judge: &mut SearchFn) -> Option<i32> {
    let request = Request::new(turn.after(), Limits::default());
    if request.root_moves().is_empty() {
        return Some(if request.game.position().in_check() { MOST_VALUE } else { 0 });
    }
    judge(request).map(|value| -value)
}

/// The lessons of one side's consecutive turns. There are none if the game went well.
pub fn entries_from(turns: &[PlayedMove], judge: &mut SearchFn) -> Option<Vec<ExperienceEntry>> {
    let mut values: Vec<_> = turns.iter().map(|turn| turn.value).collect();
    // A shallow search may have been mated without seeing it come.
    let last = values.last_mut()?;
    *last = value_after_move(turns.last()?, judge)?.min(*last);
    let ending = *last;

    let well = if values.iter().any(|&value| value >= WINNING) {
        WINNING - TOLERABLE
    } else {
        values[0].clamp(-WRONG, 0) - TOLERABLE
    };
    if ending > well - WRONG {
        return None;
    }
    let last_good = values.iter().rposition(|&value| value >= well).unwrap_or(0);
    let end =
        (last_good..turns.len()).find(|&index| values[index] < well - HOPELESS).unwrap_or(turns.len() - 1);

    let (mut lessons, mut worth) = (Vec::new(), values[end]);
    for index in (0..=end).rev() {
        let turn = &turns[index];
        worth = worth.min(values[index]).clamp(-MOST_VALUE, MOST_VALUE);
        let is_forced = turn.game.position().legal_moves().len() == 1;
        // Out of time, the other moves are taken to keep the balance.
        let rival = (!is_forced).then(|| best_other_move(turn, judge).unwrap_or(values[index].min(well)));
        // Where the game is to change at the latest, the played move has to lose clearly.
        let is_pivot = rival.is_some_and(|rival| index <= last_good && rival >= worth);
        let floor = if is_pivot { worth.min(rival.unwrap_or(worth) - CLEARLY_BETTER) } else { worth };
        lessons.push(ExperienceEntry { key: turn.after().position().key(), value: -floor as i16 });
        if is_pivot {
            break;
        }
        worth = worth.max(rival.unwrap_or(worth));
    }
    Some(lessons)
}

fn best_other_move(turn: &PlayedMove, judge: &mut SearchFn) -> Option<i32> {
    let mut search_moves = turn.game.position().legal_moves();
    search_moves.retain(|&mv| mv != turn.played);
    judge(Request::new(turn.game.clone(), Limits { search_moves, ..Limits::default() }))
}
