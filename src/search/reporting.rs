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
            let Some(rank) = job.rank_of(line.moves[0]) else { continue };
            (line.value, line.bound) = match (rank.outcome, rank.is_certain) {
                (Outcome::Draw, _) => (score::DRAW, Bound::Exact),
                (Outcome::Win, true) => (score::tablebase_win_in(0), Bound::Exact),
                (Outcome::Loss, true) => (-score::tablebase_win_in(0), Bound::Exact),
                // The fifty-move rule may make it a draw, so the search's value stands between the two results.
                (Outcome::Win, false) => (line.value.max(score::DRAW), line.bound),
                (Outcome::Loss, false) => (line.value.min(score::DRAW), line.bound),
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
        let outcome = match job.rank_of(line.moves[0]).filter(|rank| rank.is_certain) {
            Some(rank) => rank.outcome,
            None if score::is_win(line.value) => Outcome::Win,
            None if score::is_loss(line.value) => Outcome::Loss,
            None => continue,
        };
        tablebase.truncate_pv(&job.parameters.game, &mut line.moves, outcome);
    }
}
