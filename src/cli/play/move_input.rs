//! Lenient parsing of typed moves, with an explanation when the input is not a legal move.

use shakmaty::san::San;
use shakmaty::{CastlingMode, Chess, Move, Position, Role, Square};

use crate::notation::san;

/// The move that `typed` names, or a reply that helps to find it.
pub fn read(position: &Chess, typed: &str) -> Result<Move, String> {
    let (wanted, legal) = (bare(typed), position.legal_moves());
    let full = |chess_move| full_spellings(position, chess_move);
    // Exact case is tried first, since only case tells bxc3 from Bxc3.
    let tests: [&dyn Fn(Move) -> bool; 3] = [
        &|chess_move| full(chess_move).contains(&wanted),
        &|chess_move| full(chess_move).iter().any(|spelling| spelling.eq_ignore_ascii_case(&wanted)),
        &|chess_move| {
            vague_spellings(chess_move).iter().any(|spelling| spelling.eq_ignore_ascii_case(&wanted))
        },
    ];
    for test in tests {
        // The capture sign is optional, but a move that has one must be a capture.
        let fits =
            |chess_move: &Move| test(*chess_move) && (chess_move.is_capture() || !typed.contains(['x', 'X']));
        match legal.iter().copied().filter(fits).collect::<Vec<_>>()[..] {
            [] => {}
            [only] => return Ok(only),
            ref several => {
                return Err(format!(
                    "{typed} could be {}. Which do you mean?",
                    names(position, several, " or ")
                ));
            }
        }
    }
    let without_capture = typed.contains(['x', 'X']).then(|| read(position, &wanted).ok()).flatten();
    Err(match without_capture {
        Some(meant) => format!("{typed} takes nothing. Do you mean {}?", san::format(position, meant)),
        None => diagnose(position, typed, &wanted),
    })
}

pub fn names(position: &Chess, moves: &[Move], separator: &str) -> String {
    let mut names: Vec<_> = moves.iter().map(|&chess_move| san::format(position, chess_move)).collect();
    names.sort();
    names.join(separator)
}

/// Strips the move number and the signs that do not identify the move.
fn bare(text: &str) -> String {
    let text = text.trim_end_matches("e.p.");
    let unnumbered = text
        .rsplit_once('.')
        .filter(|_| text.starts_with(|first: char| first.is_ascii_digit()))
        .map_or(text, |(_, rest)| rest);
    unnumbered.replace('0', "O").replace(|letter| " xX:-=+#!?".contains(letter), "")
}

fn full_spellings(position: &Chess, chess_move: Move) -> [String; 4] {
    let [standard, chess960] =
        [position.castles().mode(), CastlingMode::Chess960].map(|mode| chess_move.to_uci(mode).to_string());
    let long = format!("{}{standard}", chess_move.role().upper_char());
    [bare(&San::from_move(position, chess_move).to_string()), standard, chess960, long]
}

/// Spellings with missing or needless disambiguation, or without the promotion piece.
fn vague_spellings(chess_move: Move) -> Vec<String> {
    let Some(from) = chess_move.from().filter(|_| !chess_move.is_castle()) else { return Vec::new() };
    let (piece, to) = (chess_move.role().upper_char(), chess_move.to());
    let mut spellings = vec![
        format!("{piece}{to}"),
        format!("{from}{to}"),
        format!("{piece}{}{to}", from.file()),
        format!("{piece}{}{to}", from.rank()),
    ];
    if chess_move.role() == Role::Pawn {
        spellings.push(if chess_move.is_capture() { format!("{}{to}", from.file()) } else { to.to_string() });
    }
    spellings
}

fn diagnose(position: &Chess, typed: &str, wanted: &str) -> String {
    let lower = wanted.to_ascii_lowercase();
    let square_at = |place: usize| lower.get(place..place + 2)?.parse::<Square>().ok();
    let is_castling = ["oo", "ooo"].contains(&lower.as_str());
    let mut moves = position.legal_moves();
    if lower.starts_with("castl") {
        return "Castle with O-O on the king's side, or O-O-O on the queen's.".into();
    } else if !is_castling && (lower.len() > 6 || (0..5).all(|place| square_at(place).is_none())) {
        let example = moves.first().map(|&first| {
            format!("{} or {}", san::format(position, first), first.to_uci(position.castles().mode()))
        });
        return format!(
            "{typed:.30} is neither a move nor a command. Type a move such as {}, or help.",
            example.unwrap_or_default()
        );
    } else if position.is_check() {
        return format!(
            "{typed} is not legal: you are in check. You can play {}.",
            names(position, &moves, ", ")
        );
    }
    if is_castling {
        return format!(
            "{typed} is not legal: king and rook must not have moved, nothing may stand between them, and the king may not cross or reach an attacked square."
        );
    }
    let subject = if let (Some(from), Some(_)) = (square_at(0), square_at(2)) {
        let Some(piece) = position.board().piece_at(from).filter(|piece| piece.color == position.turn())
        else {
            return format!("{typed} is not legal: you have no piece on {from}.");
        };
        moves.retain(|chess_move| chess_move.from() == Some(from));
        format!("the {:?} on {from}", piece.role).to_lowercase()
    } else {
        let is_pawn_move = square_at(0).is_some() || wanted.starts_with('b');
        let named = lower.chars().next().and_then(Role::from_char).filter(|_| !is_pawn_move);
        let role = named.unwrap_or(Role::Pawn);
        moves.retain(|chess_move| chess_move.role() == role);
        format!("a {role:?}").to_lowercase()
    };
    match &moves[..] {
        [] => format!("{typed} is not legal: there is no move with {subject}."),
        moves => {
            format!("{typed} is not legal. With {subject} you can play {}.", names(position, moves, ", "))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::notation::epd::Entry;

    fn answer(typed: &str) -> String {
        let position = "1k6/6P1/8/8/8/2p5/1P1B4/RN2K2R w K -".parse::<Entry>().unwrap().position;
        read(&position, typed).map_or_else(|reply| reply, |chess_move| san::format(&position, chess_move))
    }

    #[test]
    fn every_clear_spelling_is_understood() {
        for (spellings, name) in [
            ("Nxc3,nxc3,NC3,b1c3,B1-C3,Nb1xc3,Nbc3,12. Nxc3!", "Nxc3"),
            ("bxc3,bc3,b2c3", "bxc3"),
            ("Bxc3,Bc3,d2c3", "Bxc3"),
            ("be3,BE3,Be3+", "Be3"),
            ("O-O,o-o,0-0,00,e1g1,e1h1", "O-O"),
            ("g8=Q+,g8q,g7g8Q", "g8=Q+"),
            ("b4,B4,b2 b4,Pb4", "b4"),
        ] {
            spellings.split(',').for_each(|typed| assert_eq!(answer(typed), name, "{typed}"));
        }
    }

    #[test]
    fn anything_else_gets_help() {
        for (typed, reply) in [
            ("BXC3", "could be Bxc3 or bxc3"),
            ("g8", "could be g8=B or g8=N or g8=Q+ or g8=R+"),
            ("Nd5", "With a knight you can play Na3, Nxc3."),
            ("Nxa3", "takes nothing. Do you mean Na3?"),
            ("Castle", "Castle with O-O"),
            ("b2b5", "With the pawn on b2 you can play b3, b4, bxc3."),
            ("c3c2", "no piece on c3"),
            ("Qd1", "no move with a queen"),
            ("O-O-O", "must not have moved"),
            ("hello", "neither a move nor a command"),
            ("♞é", "neither a move nor a command"),
        ] {
            assert!(answer(typed).contains(reply), "{typed}: {}", answer(typed));
        }
    }
}
