//! Perft: counts the leaves of the move tree, to check move generation against known totals.

use super::{Move, MoveList, Position, stage};
use crate::platform::{Backend, Cpu, CpuTask, with_target_features};

/// Far beyond what can finish, and low enough for any thread's stack.
pub const MAX_PERFT_DEPTH: u32 = 32;

/// Subtrees shallower than this take a few milliseconds, so they do not poll `should_stop`.
const POLLING_DEPTH: u32 = 3;

pub struct PerftCounts {
    pub by_move: Vec<(Move, u64)>,
    pub total: u64,
}

/// Counts the leaves `depth` plies below `position`. `None` if `should_stop` returned true.
pub fn perft(
    backend: Backend,
    position: &Position,
    depth: u32,
    should_stop: &dyn Fn() -> bool,
) -> Option<PerftCounts> {
    let Some(depth) = depth.checked_sub(1) else {
        return Some(PerftCounts { by_move: Vec::new(), total: 1 });
    };
    let count = |mv| Some((mv, backend.run(Subtree { position: position.after(mv), depth, should_stop })?));
    let by_move: Vec<_> = position.legal_move_list().into_iter().map(count).collect::<Option<_>>()?;
    Some(PerftCounts { total: by_move.iter().map(|(_, leaves)| leaves).sum(), by_move })
}

struct Subtree<'a> {
    position: Position,
    depth: u32,
    should_stop: &'a dyn Fn() -> bool,
}

impl CpuTask for Subtree<'_> {
    type Output = Option<u64>;

    fn run<C: Cpu>(self, cpu: C) -> Option<u64> {
        if self.depth == 0 { Some(1) } else { leaves(cpu, &self.position, self.depth, self.should_stop) }
    }
}

fn leaves<C: Cpu>(cpu: C, position: &Position, depth: u32, should_stop: &dyn Fn() -> bool) -> Option<u64> {
    with_target_features!(cpu, || {
        let mut moves = MoveList::new();
        position.generate::<{ stage::ALL }>(&mut moves);
        if depth == 1 {
            return Some(moves.len() as u64);
        }
        if depth >= POLLING_DEPTH && should_stop() {
            return None;
        }
        let mut total = 0;
        for &mv in &moves {
            total += leaves(cpu, &position.after(mv), depth - 1, should_stop)?;
        }
        Some(total)
    })
}
