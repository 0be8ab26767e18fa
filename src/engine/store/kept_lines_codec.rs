//! The kept lines as bytes. `docs/analysis.md` has the layout.

use super::kept_lines::{AnalysisKey, KeptLines, MAX_ANALYSES};
use crate::chess::Move;
use crate::eval::score::{MATE, MAX_PLY};
use crate::platform::take;
use crate::search::{Bound, Iteration, Line};

/// The size of the most analyses that are kept, each with 256 lines of the greatest length.
pub const MAX_BYTES: u64 = (MAX_ANALYSES * (29 + 256 * (5 + 2 * MAX_PLY))) as u64;

const BOUNDS: [Bound; 3] = [Bound::Upper, Bound::Lower, Bound::Exact];

pub fn encode(kept_lines: &KeptLines) -> Vec<u8> {
    let mut bytes = Vec::new();
    for (key, iteration) in kept_lines.iter() {
        bytes.extend([key.position, key.history].map(u64::to_le_bytes).as_flattened());
        bytes.extend([key.search_moves, key.evaluation].map(u32::to_le_bytes).as_flattened());
        bytes.extend([key.halfmove_clock, key.multi_pv].map(u16::to_le_bytes).as_flattened());
        bytes.push(iteration.depth as u8);
        for line in &iteration.lines {
            bytes.extend((line.value as i16).to_le_bytes());
            bytes.extend([line.bound as u8, line.seldepth as u8, line.moves.len() as u8]);
            bytes.extend(line.moves.iter().flat_map(|mv| mv.bits().to_le_bytes()));
        }
    }
    bytes
}

pub fn decode(mut bytes: &[u8]) -> Option<KeptLines> {
    let analyses = std::iter::from_fn(|| (!bytes.is_empty()).then(|| decode_analysis(&mut bytes)));
    analyses.take(MAX_ANALYSES).collect::<Option<_>>().filter(|_| bytes.is_empty())
}

fn decode_analysis(bytes: &mut &[u8]) -> Option<(AnalysisKey, Iteration)> {
    let key = AnalysisKey {
        position: u64::from_le_bytes(take(bytes)?),
        history: u64::from_le_bytes(take(bytes)?),
        search_moves: u32::from_le_bytes(take(bytes)?),
        evaluation: u32::from_le_bytes(take(bytes)?),
        halfmove_clock: u16::from_le_bytes(take(bytes)?),
        multi_pv: u16::from_le_bytes(take(bytes)?),
    };
    let [depth] = take(bytes)?;
    let lines: Vec<_> = (0..key.multi_pv).map(|_| decode_line(bytes)).collect::<Option<_>>()?;
    (!lines.is_empty()).then_some((key, Iteration { depth: depth.into(), lines }))
}

fn decode_line(bytes: &mut &[u8]) -> Option<Line> {
    let value = i32::from(i16::from_le_bytes(take(bytes)?));
    let [bound, seldepth, length] = take(bytes)?;
    let moves =
        (0..length).map(|_| Move::from_bits(u16::from_le_bytes(take(bytes)?))).collect::<Option<_>>()?;
    let line = Line { value, bound: *BOUNDS.get(usize::from(bound))?, seldepth: seldepth.into(), moves };
    (value.abs() <= MATE && length > 0).then_some(line)
}
