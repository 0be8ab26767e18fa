//! The kept lines as bytes. `docs/formats.md` has the layout.

use super::kept_lines::{AnalysisKey, KeptLines, MAX_ANALYSES};
use crate::chess::Move;
use crate::eval::score::{MATE, MAX_PLY, is_decisive};
use crate::platform::take;
use crate::search::{Bound, Iteration, Line};

/// The size of the most analyses that are kept, each with 256 lines of the greatest length.
pub const MAX_BYTES: u64 = (MAX_ANALYSES * (29 + 256 * (6 + 2 * MAX_PLY))) as u64;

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
            bytes.push(line.depth as u8);
        }
    }
    bytes
}

pub fn decode(mut bytes: &[u8], version: u32) -> Option<KeptLines> {
    let analyses = std::iter::from_fn(|| (!bytes.is_empty()).then(|| decode_analysis(&mut bytes, version)));
    analyses.take(MAX_ANALYSES).collect::<Option<_>>().filter(|_| bytes.is_empty())
}

fn decode_analysis(bytes: &mut &[u8], version: u32) -> Option<(AnalysisKey, Iteration)> {
    let key = AnalysisKey {
        position: u64::from_le_bytes(take(bytes)?),
        history: u64::from_le_bytes(take(bytes)?),
        search_moves: u32::from_le_bytes(take(bytes)?),
        evaluation: u32::from_le_bytes(take(bytes)?),
        halfmove_clock: u16::from_le_bytes(take(bytes)?),
        multi_pv: u16::from_le_bytes(take(bytes)?),
    };
    let [depth] = take(bytes)?;
    let mut lines: Vec<_> = (0..key.multi_pv).map(|_| decode_line(bytes, version)).collect::<Option<_>>()?;
    if version == 1 {
        complete_version_1(&mut lines, depth.into());
    }
    (!lines.is_empty()).then_some((key, Iteration { depth: depth.into(), lines }))
}

fn decode_line(bytes: &mut &[u8], version: u32) -> Option<Line> {
    let value = i32::from(i16::from_le_bytes(take(bytes)?));
    let [bound, seldepth, length] = take(bytes)?;
    let moves =
        (0..length).map(|_| Move::from_bits(u16::from_le_bytes(take(bytes)?))).collect::<Option<_>>()?;
    let [depth] = if version == 1 { [0] } else { take(bytes)? };
    let bound = *BOUNDS.get(usize::from(bound))?;
    let line = Line { value, bound, depth: depth.into(), seldepth: seldepth.into(), moves };
    (value.abs() <= MATE && length > 0).then_some(line)
}

/// Version 1 has no depth for each line, so later lines get the least that they can have had. It marks a capped line only
/// by cutting it to one move.
fn complete_version_1(lines: &mut [Line], depth: u32) {
    let Some((best, later)) = lines.split_first_mut() else { return };
    best.depth = depth;
    let lag = if is_decisive(best.value) { 0 } else { (depth / 3).min(3) };
    let mut ceiling = best.value;
    for line in later {
        line.depth = depth - lag;
        if line.value == ceiling && line.moves.len() == 1 && !is_decisive(ceiling) {
            line.bound = Bound::Upper;
        }
        ceiling = line.value;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Position;

    #[test]
    fn later_lines_of_version_1_lag_and_its_capped_lines_are_bounds() {
        let moves = Position::default().legal_moves();
        let mut lines =
            [(30, 2), (30, 1), (10, 2)].map(|(value, length)| Line::exact(value, moves[..length].into()));
        complete_version_1(&mut lines, 20);
        let expected = [(20, Bound::Exact), (17, Bound::Upper), (17, Bound::Exact)];
        assert_eq!(lines.map(|line| (line.depth, line.bound)), expected);
    }
}
