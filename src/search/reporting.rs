//! The scores that the caller sees, where they are not the search's own values.

use std::cmp::Reverse;

use super::{Bound, Iteration, Job};
use crate::eval::score;
use crate::tablebase::Outcome;

/// Biases are taken off. With the root in the tablebases, their result replaces any value but a mate.
pub fn as_reported(job: &Job, found: &Iteration) -> Iteration {
    let mut found = found.clone();
    if !job.request.manner.biases.is_empty() {
        // The move to be played has to stay in front, so no later line shows more.
        let mut ceiling = score::INFINITE;
        for line in &mut found.lines {
            ceiling = ceiling.min(score::shifted(line.value, -job.request.manner.bias(line.moves[0])));
            line.value = ceiling;
        }
    }
    let Some(ranks) = &job.root_ranks else { return found };
    for line in found.lines.iter_mut().filter(|line| !score::is_mate(line.value)) {
        let Some((_, rank)) = job.root_moves.iter().zip(ranks).find(|(mv, _)| **mv == line.moves[0]) else {
            continue;
        };
        line.bound = Bound::Exact;
        line.value = match rank.outcome {
            Outcome::Win => score::tablebase_win_in(0),
            Outcome::Draw => score::DRAW,
            Outcome::Loss => -score::tablebase_win_in(0),
        };
    }
    found.lines.sort_by_key(|line| Reverse(line.value));
    found
}
