//! Checking a directmate problem as composers do: every key, the threats, the duals and the tries.

mod play;
mod solution;

pub use solution::{Attack, Defence, Solution, Try};

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;

use parking_lot::Mutex;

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
pub fn solve(problem: &Problem, settings: Settings, prover: &MateProver) -> Solution {
    let mut solution = Solution::default();
    solution.proven = find_keys(problem, settings, prover, &mut solution.keys).is_ok();
    solution.keys.sort_by_key(|key| key.mate_in);
    solution.complete = solution.proven && add_play(problem, settings, prover, &mut solution).is_ok();
    solution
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
    let results = in_parallel(&root.legal_moves(), settings.threads, |&mv| {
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
    let keys = in_parallel(&solution.keys, settings.threads, |key| {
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
    let tries =
        in_parallel(&others, settings.threads, |&mv| play.try_of(root, mv, plies, settings.max_refutations));
    solution.tries = tries.iter().flatten().flatten().cloned().collect();
    tries.into_iter().try_for_each(|result| result.map(drop))
}

/// Maps `items` on up to `threads` threads, keeping their order.
fn in_parallel<T: Sync, R: Send>(items: &[T], threads: usize, map: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let (next, results) = (AtomicUsize::new(0), Mutex::new(Vec::new()));
    let work = || {
        while let index = next.fetch_add(1, Relaxed)
            && let Some(item) = items.get(index)
        {
            let result = map(item);
            results.lock().push((index, result));
        }
    };
    thread::scope(|scope| {
        // A helper that cannot be started only costs time.
        (1..threads.min(items.len())).for_each(|_| _ = thread::Builder::new().spawn_scoped(scope, work));
        work();
    });
    let mut results = results.into_inner();
    results.sort_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}
