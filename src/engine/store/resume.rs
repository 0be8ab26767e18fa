//! What a new search takes from the kept lines: its own earlier lines, the results of other positions,
//! and proven mates.

use super::kept_lines::{AnalysisKey, KeptLines};
use crate::search::{Iteration, Request};

/// Gives `request` the proven mates of its root and of other positions.
pub fn add_mates(kept_lines: &KeptLines, key: AnalysisKey, request: &mut Request) {
    let (root, known) = (request.parameters.game.position(), &mut request.resources.known);
    for (other, found) in kept_lines.iter() {
        let is_root = other.key_and_clock() == key.key_and_clock();
        // Once a position has repeated, the defender may have a draw that a proof under another history missed.
        if key.has_repeated() && !(is_root && other.history == key.history) {
            continue;
        }
        if is_root {
            let mates = found.lines.iter().filter(|line| line.is_exact_mate() && line.is_whole_mate(root));
            mates.for_each(|mate| known.add_first_move(root, found.depth, mate));
        } else if found.best().is_exact_mate() && (found.best().value > 0 || other.has_all_moves()) {
            known.add_mate(other.key_and_clock(), found.best());
        }
    }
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
