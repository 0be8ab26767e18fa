//! Checks an engine's principal variations against the rules of chess.

use shakmaty::Position;
use thiserror::Error;

use super::{Ending, Info, RefereedGame, Reply};
use crate::eval::score::Score;

#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub enum BadPv {
    #[error("`{0}` is illegal")]
    IllegalMove(String),
    #[error("the line goes on after {0}")]
    PastTheEnd(Ending),
    #[error("the mate score needs {expected} plies, but the line has {found}")]
    MateLength { expected: u64, found: u64 },
    #[error("the line under a mate score does not end in mate")]
    NoMate,
    #[error("bestmove `{0}` does not begin the last line")]
    OtherBestMove(String),
}

/// Finds the first fault in a search's lines, and the line that has it.
pub fn check_reply<'a>(game: &RefereedGame, reply: &'a Reply) -> Result<(), (BadPv, &'a Info)> {
    // The protocol lets a score come without a line.
    for info in reply.lines.iter().filter(|info| !info.pv.is_empty()) {
        check_line(game, info).map_err(|fault| (fault, info))?;
    }
    match reply.main_lines().find(|info| !info.pv.is_empty()) {
        Some(last) if last.pv[0] != reply.best_move => {
            Err((BadPv::OtherBestMove(reply.best_move.clone()), last))
        }
        _ => Ok(()),
    }
}

pub fn check_line(game: &RefereedGame, info: &Info) -> Result<(), BadPv> {
    let mut game = game.clone();
    for text in &info.pv {
        // Engines differ on which material is insufficient, and playing on with it misleads nobody.
        if let Some(ending) = game.ending().filter(|&ending| ending != Ending::InsufficientMaterial) {
            return Err(BadPv::PastTheEnd(ending));
        }
        game.play(game.legal_move(text).ok_or_else(|| BadPv::IllegalMove(text.clone()))?);
    }
    if let Some(Score::Mate(moves)) = info.exact_score() {
        let expected = 2 * u64::from(moves.unsigned_abs()) - u64::from(moves > 0);
        let found = info.pv.len() as u64;
        if found != expected {
            return Err(BadPv::MateLength { expected, found });
        }
        if !game.position().is_checkmate() {
            return Err(BadPv::NoMate);
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use shakmaty::Color;

    use super::*;
    use crate::client::game::tests::game;

    const MATE_IN_TWO: &str = "7k/8/5K2/8/8/8/8/R7 w - -";

    fn check(history: &str, line: &str) -> Result<(), BadPv> {
        check_line(&game(MATE_IN_TWO, history), &Info::parse(line))
    }

    #[test]
    fn an_exact_mate_needs_its_whole_line() {
        assert_eq!(check("", "score mate 2 pv f6g6 h8g8 a1a8"), Ok(()));
        assert_eq!(check("f6g6", "score mate -1 pv h8g8 a1a8"), Ok(()));
        assert_eq!(check("", "score mate 2 lowerbound pv f6g6"), Ok(()));
        assert_eq!(check("", "score mate 2 pv f6g6"), Err(BadPv::MateLength { expected: 3, found: 1 }));
        assert_eq!(check("", "score mate 2 pv f6g6 h8g8 a1a7"), Err(BadPv::NoMate));
    }

    #[test]
    fn a_line_is_legal_and_stops_where_the_game_does() {
        assert_eq!(check("", "pv a1b2"), Err(BadPv::IllegalMove("a1b2".into())));
        let mate = Ending::Checkmate { winner: Color::White };
        assert_eq!(check("f6g6 h8g8", "pv a1a8 g8h8"), Err(BadPv::PastTheEnd(mate)));
        assert_eq!(check("a1a7 h8g8 a7b7 g8h8", "pv b7g7 h8g8"), Err(BadPv::PastTheEnd(Ending::Stalemate)));

        let shuffle = "a1a2 h8g8 a2a1 g8h8";
        assert_eq!(check(shuffle, &format!("pv {shuffle}")), Ok(()));
        assert_eq!(check(shuffle, &format!("pv {shuffle} a1a2")), Err(BadPv::PastTheEnd(Ending::Repetition)));

        let late = game(&format!("{MATE_IN_TWO} 99 90"), "");
        assert_eq!(
            check_line(&late, &Info::parse("pv a1a2 h8g8")),
            Err(BadPv::PastTheEnd(Ending::FiftyMoves))
        );
    }

    #[test]
    fn the_best_move_begins_the_last_main_line() {
        let lines = ["multipv 1 pv a1a2", "multipv 1 pv f6g6", "multipv 2 pv a1a2"].map(Info::parse).to_vec();
        let check = |best_move: &str| {
            let reply = Reply { best_move: best_move.into(), lines: lines.clone(), ..Reply::default() };
            check_reply(&game(MATE_IN_TWO, ""), &reply).map_err(|(fault, _)| fault)
        };
        assert_eq!(check("f6g6"), Ok(()));
        assert_eq!(check("a1a2"), Err(BadPv::OtherBestMove("a1a2".into())));
    }
}
