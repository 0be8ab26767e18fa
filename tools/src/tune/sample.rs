//! A labelled position, reduced to what the evaluation counts in it.

use rookery::internal::eval::classical::{Drawishness, Trace};
use rookery::internal::eval::score::FULL_PHASE;
use rookery::{Color, Position, Variant};

use crate::data::Record;

/// A lead of this many centipawns is worth 73% of the points, as it is in the labeller's games.
pub const LOGISTIC_SCALE: f32 = 230.0;

pub fn expected_points(centipawns: f32) -> f32 {
    1.0 / (1.0 + (-centipawns / LOGISTIC_SCALE).exp())
}

pub struct Sample {
    /// The trace: a weight's index, and White's count less Black's.
    pub counts: Box<[(u16, i16)]>,
    /// The shares of the middlegame and the endgame weights.
    pub blend: [f32; 2],
    /// The index of the scale factor that applies if White leads, and if Black does. `None` for a dead draw.
    pub scales: [Option<u16>; 2],
    /// The points that White is expected to score.
    pub target: f32,
}

impl Sample {
    /// `None` for a position that no weight affects.
    pub fn from_record(record: &Record, result_share: f32) -> Option<Self> {
        let (position, _) = Position::from_fen(&record.fen(), Variant::Chess960).ok()?;
        let by_score = expected_points(record.white_score().into());
        Self::new(&position, record.target(by_score, result_share))
    }

    pub fn new(position: &Position, target: f32) -> Option<Self> {
        let mut trace = Trace::of(position)?;
        trace.coefficients.sort_unstable_by_key(|coefficient| coefficient.index);
        let counts = trace.coefficients.chunk_by(|first, second| first.index == second.index).map(|same| {
            let signed = same.iter().map(|one| if one.side == Color::White { one.count } else { -one.count });
            (same[0].index as u16, signed.sum::<i32>() as i16)
        });
        let middlegame = trace.phase as f32 / FULL_PHASE as f32;
        Some(Self {
            counts: counts.filter(|&(_, count)| count != 0).collect::<Vec<_>>().as_slice().into(),
            blend: [middlegame, 1.0 - middlegame],
            scales: trace.drawishness.map(|drawishness| match drawishness {
                Drawishness::Drawn => None,
                Drawishness::Scaled(index) => Some(index as u16),
            }),
            target,
        })
    }
}
