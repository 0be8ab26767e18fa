//! The solver on its own, for questions about any position of a problem.

use std::io;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::thread;

use thiserror::Error;

use super::{Budget, Solver, horizon};
use crate::chess::{Game, Move, Position};
use crate::platform::{Backend, Cpu, CpuTask};
use crate::search::proof_table::ProofTable;
use crate::search::searcher::{Aborted, Searched};

/// This many nodes take about a millisecond.
const POLL_INTERVAL: u64 = 4096;

#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
#[error("the solver was stopped")]
pub struct Stopped;

/// Proves and disproves mates. Any number of threads may ask at once, and all share what is proven.
///
/// `plies` is the number of plies left to mate in: odd if the side to move is to give the mate, and even if it
/// is to be mated.
pub struct MateProver<'a> {
    table: ProofTable,
    horizon: usize,
    should_stop: &'a (dyn Fn() -> bool + Sync),
    backend: Backend,
    nodes: AtomicU64,
}

impl<'a> MateProver<'a> {
    /// A prover of mates in up to `moves`. `should_stop` is polled during every proof.
    pub fn new(moves: u32, megabytes: usize, should_stop: &'a (dyn Fn() -> bool + Sync)) -> io::Result<Self> {
        let table = ProofTable::with_megabytes(megabytes)?;
        Ok(Self { table, horizon: horizon(moves), should_stop, backend: Backend::fastest(), nodes: 0.into() })
    }

    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    pub fn is_mate(&self, position: &Position, plies: usize) -> Result<bool, Stopped> {
        Ok(self.ask(position, plies, Goal::Distance, 0, self.should_stop)?.is_some())
    }

    /// The plies of the shortest mate, if it has at most `plies`.
    pub fn shortest(&self, position: &Position, plies: usize) -> Result<Option<usize>, Stopped> {
        let (mut shortest, mut limit) = (None, Some(plies));
        while let Some(plies) = limit
            && let Some(mate) = self.ask(position, plies, Goal::Distance, 0, self.should_stop)?
        {
            (shortest, limit) = (Some(mate.plies), mate.plies.checked_sub(2));
        }
        Ok(shortest)
    }

    /// A line to a mate in at most `plies`, with the longest known defence. `threads` search for it together.
    pub fn line(
        &self,
        position: &Position,
        plies: usize,
        threads: usize,
    ) -> Result<Option<Vec<Move>>, Stopped> {
        let answer = OnceLock::new();
        let should_stop = || answer.get().is_some() || (self.should_stop)();
        let race = |thread| {
            _ = self.ask(position, plies, Goal::Line, thread, &should_stop).map(|mate| answer.set(mate))
        };
        thread::scope(|scope| {
            // A helper that cannot be started only costs time.
            (1..threads)
                .for_each(|thread| _ = thread::Builder::new().spawn_scoped(scope, move || race(thread)));
            race(0);
        });
        Ok(answer.into_inner().ok_or(Stopped)?.map(|mate| mate.line))
    }

    fn ask(
        &self,
        position: &Position,
        plies: usize,
        goal: Goal,
        thread: usize,
        should_stop: &dyn Fn() -> bool,
    ) -> Result<Option<Mate>, Stopped> {
        let mut budget = UntilStopped { should_stop, nodes: 0, next_poll: 0 };
        let answer =
            self.backend.run(Query { prover: self, budget: &mut budget, position, plies, goal, thread });
        self.nodes.fetch_add(budget.nodes, Relaxed);
        answer.map_err(|Aborted| Stopped)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Goal {
    Distance,
    Line,
}

struct Mate {
    plies: usize,
    /// Empty unless the goal was [`Goal::Line`].
    line: Vec<Move>,
}

struct Query<'a, 'b> {
    prover: &'a MateProver<'a>,
    budget: &'a mut UntilStopped<'b>,
    position: &'a Position,
    plies: usize,
    goal: Goal,
    thread: usize,
}

impl CpuTask for Query<'_, '_> {
    type Output = Searched<Option<Mate>>;

    fn run<C: Cpu>(self, cpu: C) -> Self::Output {
        let mut solver = Solver {
            cpu,
            budget: self.budget,
            table: &self.prover.table,
            game: &Game::new(self.position.clone()),
            root_moves: &[],
            thread: self.thread,
            horizon: self.prover.horizon,
            pause_at: u64::MAX,
            killers: [None; _],
        };
        let Some(plies) = solver.prove(self.position, self.plies)? else { return Ok(None) };
        Ok(match self.goal {
            Goal::Distance => Some(Mate { plies, line: Vec::new() }),
            Goal::Line => {
                solver.pv(self.position, false, plies)?.map(|line| Mate { plies, line: line.moves })
            }
        })
    }
}

struct UntilStopped<'a> {
    should_stop: &'a dyn Fn() -> bool,
    nodes: u64,
    next_poll: u64,
}

impl Budget for UntilStopped<'_> {
    #[inline(always)]
    fn nodes(&self) -> u64 {
        self.nodes
    }

    #[inline(always)]
    fn count_node(&mut self) {
        self.nodes += 1;
    }

    #[inline(always)]
    fn check(&mut self) -> Searched<()> {
        if self.nodes < self.next_poll {
            return Ok(());
        }
        self.next_poll = self.nodes + POLL_INTERVAL;
        if (self.should_stop)() { Err(Aborted) } else { Ok(()) }
    }
}
