//! What a new search takes from the kept lines: its own earlier lines, the results of other positions,
//! and proven mates.

use std::collections::HashMap;

use super::kept_lines::{AnalysisKey, KeptLines};
use crate::chess::{Game, Move};
use crate::search::{Iteration, Request};

/// Gives `request` the proven mates of its root and of other positions. Those of the root include the rest of each
/// mate that the game has followed.
pub fn add_mates(kept_lines: &KeptLines, key: AnalysisKey, request: &mut Request) {
    let (game, known) = (request.parameters.game.recent(), &mut request.resources.known);
    let (root, moves_since) = (game.position(), moves_since_each_position(&game));
    for (other, found) in kept_lines.iter() {
        let is_root = other.key_and_clock() == key.key_and_clock();
        // Once a position has repeated, the defender may have a draw that a proof under another history missed.
        if key.has_repeated() && !(is_root && other.history == key.history) {
            continue;
        }
        if let Some(played) = moves_since.get(&other.key_and_clock()) {
            let mates = found.lines.iter().filter(|line| line.is_exact_mate());
            for mate in mates.filter_map(|mate| mate.after(played)).filter(|mate| mate.is_whole_mate(root)) {
                known.add_first_move(root, found.depth, &mate);
            }
        }
        if !is_root && found.best().is_exact_mate() && (found.best().value > 0 || other.has_all_moves()) {
            known.add_mate(other.key_and_clock(), found.best());
        }
    }
}

/// The moves that lead from each position of the game to its last one, by key and halfmove clock.
fn moves_since_each_position(game: &Game) -> HashMap<(u64, u16), &[Move]> {
    let mut position = game.start().clone();
    let mut moves_since = HashMap::from([(position.key_and_clock(), game.moves())]);
    for (ply, &mv) in game.moves().iter().enumerate() {
        position = position.after(mv);
        moves_since.insert(position.key_and_clock(), &game.moves()[ply + 1..]);
    }
    moves_since
}

/// Gives `request` the earlier lines of its root, under any `MultiPV`, and the results of other positions.
pub fn add_estimates(kept_lines: &KeptLines, key: AnalysisKey, request: &mut Request) {
    for (other, found) in kept_lines.iter().filter(|(other, _)| other.evaluation == key.evaluation) {
        if other.is_same_but_for_multi_pv(key) && is_playable(found, request) {
            request.resources.known.add_root(found.clone());
        }
        // After a repetition, a score may rest on a draw that no other path to the position offers.
        if other.position != key.position && other.has_all_moves() && !other.has_repeated() {
            request.resources.known.add_estimate(other.key_and_clock(), found.depth, found.best());
        }
    }
}

/// Kept lines may come from a file, and keys can collide, so the moves are checked before use.
fn is_playable(found: &Iteration, request: &Request) -> bool {
    let mut unused = request.root_moves();
    found.lines.iter().all(|line| {
        let mut game = request.parameters.game.clone();
        let first = unused.iter().position(|mv| line.moves.first() == Some(mv));
        first.map(|index| unused.swap_remove(index)).is_some()
            && line.moves.iter().all(|&mv| game.play(mv).is_ok())
    })
}
