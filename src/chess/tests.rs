//! Differential tests of the board against shakmaty.

use std::collections::HashMap;

use shakmaty::zobrist::Zobrist64;
use shakmaty::{CastlingMode, EnPassantMode, Position as _};

use super::random_games::{fen_of, for_each_position};
use super::*;

fn sorted(moves: impl IntoIterator<Item = Move>) -> Vec<String> {
    let mut names: Vec<_> = moves.into_iter().map(|mv| mv.to_uci(Variant::Chess960)).collect();
    names.sort();
    names
}

#[test]
fn legal_moves_checks_and_insufficient_material_match_shakmaty() {
    for_each_position(300, |position, oracle| {
        let mut expected: Vec<_> =
            oracle.legal_moves().iter().map(|mv| mv.to_uci(CastlingMode::Chess960).to_string()).collect();
        expected.sort();
        assert_eq!(sorted(position.legal_moves()), expected, "{position}");
        assert_eq!(position.in_check(), oracle.is_check(), "{position}");
        assert_eq!(position.has_insufficient_material(), oracle.is_insufficient_material(), "{position}");
    });
}

#[test]
fn the_stages_split_the_moves() {
    for_each_position(100, |position, _| {
        let (mut noisy, mut quiet) = (MoveList::new(), MoveList::new());
        position.generate::<{ stage::NOISY }>(&mut noisy);
        position.generate::<{ stage::QUIET }>(&mut quiet);
        assert!(noisy.iter().all(|mv| mv.is_noisy()) && !quiet.iter().any(|mv| mv.is_noisy()), "{position}");
        assert!(noisy.iter().chain(&quiet).all(|&mv| position.is_legal(mv)), "{position}");
        assert_eq!(sorted(noisy.into_iter().chain(quiet)), sorted(position.legal_moves()), "{position}");
    });
}

#[test]
fn of_all_bit_patterns_only_the_generated_moves_are_legal() {
    for_each_position(16, |position, _| {
        let accepted = (0..=u16::MAX).filter_map(Move::from_bits).filter(|&mv| position.is_legal(mv));
        assert_eq!(sorted(accepted), sorted(position.legal_moves()), "{position}");
    });
}

#[test]
fn making_moves_gives_the_position_and_keys_that_its_fen_gives() {
    for_each_position(300, |position, oracle| {
        assert_eq!(
            Position::from_fen(&fen_of(oracle), Variant::Chess960),
            Ok((position.clone(), Vec::new()))
        );
        assert_eq!(position.to_string().parse::<Position>().unwrap().key(), position.key(), "{position}");
    });
}

#[test]
fn keys_are_equal_exactly_when_shakmatys_are() {
    let (mut theirs_by_ours, mut ours_by_theirs) = (HashMap::new(), HashMap::new());
    for_each_position(300, |position, oracle| {
        let (ours, Zobrist64(theirs)) = (position.key(), oracle.zobrist_hash(EnPassantMode::Legal));
        assert_eq!(*theirs_by_ours.entry(ours).or_insert(theirs), theirs, "{position}");
        assert_eq!(*ours_by_theirs.entry(theirs).or_insert(ours), ours, "{position}");
    });
}

#[test]
fn key_after_and_may_give_check_agree_with_making_the_move() {
    for_each_position(100, |position, _| {
        for mv in position.legal_moves() {
            let child = position.after(mv);
            assert_eq!(position.key_after(mv), child.key(), "{position} {mv:?}");
            assert!(position.may_give_check(mv) || !child.in_check(), "{position} {mv:?}");
        }
    });
}

#[test]
fn only_a_legal_capture_en_passant_changes_the_key() {
    let key = |fen: &str| fen.parse::<Position>().unwrap().key();
    assert_ne!(key("k7/8/8/3pP3/8/8/8/4K3 w - d6"), key("k7/8/8/3pP3/8/8/8/4K3 w - -"));
    assert_eq!(key("k3r3/8/8/3pP3/8/8/8/4K3 w - d6"), key("k3r3/8/8/3pP3/8/8/8/4K3 w - -"));
}

/// Saved transposition tables depend on the keys.
#[test]
fn the_key_of_the_starting_position_never_changes() {
    assert_eq!(Position::default().key(), 1_916_151_113_443_658_109);
}
