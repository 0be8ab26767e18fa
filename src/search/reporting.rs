//! The scores and lines that the caller sees, where they differ from the search's own.

use std::cmp::Reverse;

use super::{Bound, Iteration, Job, Line};
use crate::eval::score;
use crate::tablebase::{Outcome, Tablebase};

/// Removes the root biases of limited strength, and applies what the tablebases know.
pub fn as_reported(job: &Job, found: &Iteration) -> Iteration {
    let mut found = found.clone();
    if !job.parameters.style.biases.is_empty() {
        // The move to be played has to stay in front, so no later line shows more.
        let mut ceiling = score::INFINITE;
        for line in &mut found.lines {
            ceiling = ceiling.min(score::shifted(line.value, -job.parameters.style.bias(line.moves[0])));
            line.value = ceiling;
        }
    }
    if let Some(tablebase) = &job.resources.tablebase {
        for line in found.lines.iter_mut().filter(|line| !score::is_mate(line.value)) {
            apply_tablebase(job, tablebase, line);
        }
        if job.root_ranks.is_some() {
            found.lines.sort_by_key(|line| Reverse(line.value));
        }
    }
    found
}

/// With the root in the tablebases, their result replaces the score. A line under any tablebase score ends
/// before a move that would not keep the result.
fn apply_tablebase(job: &Job, tablebase: &Tablebase, line: &mut Line) {
    let rank =
        job.root_moves.iter().zip(job.root_ranks.iter().flatten()).find(|(mv, _)| **mv == line.moves[0]);
    let outcome = match rank {
        Some((_, rank)) => {
            line.bound = Bound::Exact;
            line.value = match rank.outcome {
                Outcome::Win => score::tablebase_win_in(0),
                Outcome::Draw => score::DRAW,
                Outcome::Loss => -score::tablebase_win_in(0),
            };
            rank.outcome
        }
        None if score::is_win(line.value) => Outcome::Win,
        None if score::is_loss(line.value) => Outcome::Loss,
        None => return,
    };
    tablebase.truncate_pv(&job.parameters.game, &mut line.moves, outcome);
}
