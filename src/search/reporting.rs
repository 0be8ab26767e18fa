//! The scores and lines that the caller sees, where they differ from the search's own.

use std::cmp::Reverse;

use super::{Bound, Iteration, Job, Line};
use crate::eval::score;
use crate::tablebase::Outcome;

/// Removes the root biases of limited strength, and applies what the tablebases know.
pub fn with_reported_values(job: &Job, found: &Iteration) -> Iteration {
    let mut found = found.clone();
    // A proven mate holds at any depth.
    for mate in found.lines.iter_mut().filter(|line| line.is_exact_mate()) {
        mate.depth = mate.depth.max(found.depth);
    }
    if !job.parameters.style.biases.is_empty() {
        // The move to be played has to stay in front, so no later line shows more.
        let mut ceiling = score::INFINITE;
        for line in &mut found.lines {
            ceiling = ceiling.min(score::shifted(line.value, -job.parameters.style.bias(line.moves[0])));
            line.value = ceiling;
        }
    }
    if job.root_ranks.is_some() {
        // With the root in the tablebases, their result replaces the score.
        for line in found.lines.iter_mut().filter(|line| !line.is_exact_mate()) {
            let Some(outcome) = root_outcome(job, line) else { continue };
            line.bound = Bound::Exact;
            line.value = match outcome {
                Outcome::Win => score::tablebase_win_in(0),
                Outcome::Draw => score::DRAW,
                Outcome::Loss => -score::tablebase_win_in(0),
            };
        }
        found.lines.sort_by_key(|line| Reverse(line.value));
    }
    found
}

/// Ends each line under a tablebase score before a move that would not keep the result.
pub fn truncate_tablebase_lines(job: &Job, lines: &mut [Line]) {
    let Some(tablebase) = &job.resources.tablebase else { return };
    for line in lines.iter_mut().filter(|line| !score::is_mate(line.value)) {
        let outcome = match root_outcome(job, line) {
            Some(outcome) => outcome,
            None if score::is_win(line.value) => Outcome::Win,
            None if score::is_loss(line.value) => Outcome::Loss,
            None => continue,
        };
        tablebase.truncate_pv(&job.parameters.game, &mut line.moves, outcome);
    }
}

/// The result of the line's first move, if the root is in the tablebases.
fn root_outcome(job: &Job, line: &Line) -> Option<Outcome> {
    let mut ranks = job.root_moves.iter().zip(job.root_ranks.as_ref()?);
    ranks.find(|(mv, _)| **mv == line.moves[0]).map(|(_, rank)| rank.outcome)
}
