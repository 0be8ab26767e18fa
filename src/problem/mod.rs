//! Checking a directmate problem as composers do: every key, the threats, the duals and the tries.

mod play;
mod solution;

pub use solution::{Attack, Defence, Solution, Try};

use rayon::prelude::*;
use rayon::{ThreadPoolBuildError, ThreadPoolBuilder};

use self::play::Play;
use crate::chess::{Move, Position};
use crate::search::{MateProver, Stopped};

pub struct Problem {
    pub position: Position,
    /// The stipulation: the side to move mates in at most this many moves. At least 1.
    pub moves: u32,
}

#[derive(Clone, Copy)]
pub struct Settings {
    pub threads: usize,
    /// For how many of the attacker's moves after the key all variations are worked out.
    pub variation_depth: u32,
    /// A move with more refutations than this is no try.
    pub max_refutations: usize,
}

/// If `prover` is stopped, the solution has what was proven until then.
pub fn solve(
    problem: &Problem,
    settings: Settings,
    prover: &MateProver,
) -> Result<Solution, ThreadPoolBuildError> {
    let mut solution = Solution::default();
    // No position has work for more threads than it has moves.
    let threads = settings.threads.min(problem.position.legal_move_list().len()).max(1);
    ThreadPoolBuilder::new().num_threads(threads).build()?.install(|| {
        solution.proven = find_keys(problem, settings, prover, &mut solution.keys).is_ok();
        solution.keys.sort_by_key(|key| key.mate_in);
        solution.complete = solution.proven && add_play(problem, settings, prover, &mut solution).is_ok();
    });
    Ok(solution)
}

/// Solves each first move. The keys get a main line, but no variations yet.
fn find_keys(
    problem: &Problem,
    settings: Settings,
    prover: &MateProver,
    keys: &mut Vec<Attack>,
) -> Result<(), Stopped> {
    let (root, plies) = (&problem.position, 2 * problem.moves as usize - 1);
    // One key is far quicker to find than the other moves are to refute, so a stopped run may still have it.
    let Some(line) = prover.line(root, plies, settings.threads)? else { return Ok(()) };
    let play = Play { prover };
    let results = in_parallel(&root.legal_moves(), |&mv| {
        let shortest = prover.shortest(&root.after(mv), plies - 1)?;
        shortest.map(|plies| play.attack(root, mv, plies, 0)).transpose()
    });
    let outcome = results.iter().try_for_each(|result| result.as_ref().map(drop).map_err(|&stopped| stopped));
    keys.extend(results.into_iter().flatten().flatten());
    if keys.iter().all(|key| key.mv != line[0]) {
        keys.push(Attack::with_line(line[0], line[1..].to_vec()));
    }
    outcome
}

/// Adds the keys' variations, and the tries.
fn add_play(
    problem: &Problem,
    settings: Settings,
    prover: &MateProver,
    solution: &mut Solution,
) -> Result<(), Stopped> {
    let (root, play) = (&problem.position, Play { prover });
    let keys = in_parallel(&solution.keys, |key| {
        play.attack(root, key.mv, key.line.len(), settings.variation_depth)
    });
    solution.keys = keys.into_iter().collect::<Result<_, _>>()?;
    // Against a mate in one, every reply is a refutation.
    if problem.moves == 1 {
        return Ok(());
    }
    let is_key = |mv: &Move| solution.keys.iter().any(|key| key.mv == *mv);
    let others: Vec<_> = root.legal_moves().into_iter().filter(|mv| !is_key(mv)).collect();
    let plies = 2 * problem.moves as usize - 2;
    let tries = in_parallel(&others, |&mv| play.try_of(root, mv, plies, settings.max_refutations));
    solution.tries = tries.iter().flatten().flatten().cloned().collect();
    tries.into_iter().try_for_each(|result| result.map(drop))
}

/// Each item is a task of its own, since a few of them take most of the time.
fn in_parallel<T: Sync, R: Send>(items: &[T], map: impl Fn(&T) -> R + Sync + Send) -> Vec<R> {
    items.par_iter().with_max_len(1).map(map).collect()
}
