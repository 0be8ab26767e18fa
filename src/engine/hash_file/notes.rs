//! The notebook as bytes.

use crate::chess::Move;
use crate::engine::analysis_cache::{AnalysisCache, AnalysisKey, MOST_NOTES};
use crate::eval::score::{MATE, MAX_PLY};
use crate::platform::take;
use crate::search::{Bound, Iteration, Line};

/// A full notebook, with 256 of the longest lines in every note.
pub const MOST_BYTES: u64 = (MOST_NOTES * (29 + 256 * (5 + 2 * MAX_PLY))) as u64;

const BOUNDS: [Bound; 3] = [Bound::Upper, Bound::Lower, Bound::Exact];

pub fn encode(notebook: &AnalysisCache) -> Vec<u8> {
    let mut bytes = Vec::new();
    for (topic, found) in &notebook.notes {
        bytes.extend([topic.key, topic.history].map(u64::to_le_bytes).as_flattened());
        bytes.extend([topic.restriction, topic.evaluation].map(u32::to_le_bytes).as_flattened());
        bytes.extend([topic.halfmove_clock, topic.lines].map(u16::to_le_bytes).as_flattened());
        bytes.push(found.depth as u8);
        for line in &found.lines {
            bytes.extend((line.value as i16).to_le_bytes());
            bytes.extend([line.bound as u8, line.seldepth as u8, line.moves.len() as u8]);
            bytes.extend(line.moves.iter().flat_map(|mv| mv.bits().to_le_bytes()));
        }
    }
    bytes
}

pub fn decode(mut bytes: &[u8]) -> Option<AnalysisCache> {
    let mut notebook = AnalysisCache::default();
    let bytes = &mut bytes;
    while !bytes.is_empty() && notebook.notes.len() < MOST_NOTES {
        let topic = AnalysisKey {
            key: u64::from_le_bytes(take(bytes)?),
            history: u64::from_le_bytes(take(bytes)?),
            restriction: u32::from_le_bytes(take(bytes)?),
            evaluation: u32::from_le_bytes(take(bytes)?),
            halfmove_clock: u16::from_le_bytes(take(bytes)?),
            lines: u16::from_le_bytes(take(bytes)?),
        };
        let [depth] = take(bytes)?;
        let lines: Vec<_> = (0..topic.lines).map(|_| decode_line(bytes)).collect::<Option<_>>()?;
        lines.first()?;
        notebook.notes.push_back((topic, Iteration { depth: depth.into(), lines }));
    }
    bytes.is_empty().then_some(notebook)
}

fn decode_line(bytes: &mut &[u8]) -> Option<Line> {
    let value = i32::from(i16::from_le_bytes(take(bytes)?));
    let [bound, seldepth, length] = take(bytes)?;
    let moves =
        (0..length).map(|_| Move::from_bits(u16::from_le_bytes(take(bytes)?))).collect::<Option<_>>()?;
    let line = Line { value, bound: *BOUNDS.get(usize::from(bound))?, seldepth: seldepth.into(), moves };
    (value.abs() <= MATE && length > 0).then_some(line)
}
