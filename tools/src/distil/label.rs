//! What a position's score means to the network.

use crate::data::Record;

/// The score for which a network's output is one: the scale of the logistic function in the loss.
pub const SCORE_PER_OUTPUT: u16 = 140;

/// Expected points stay this far from 0 and 1, which have no score. A float holds both limits exactly.
const NEVER: f32 = 1.0 / (1 << 20) as f32;

/// The expected points for an output.
pub fn logistic(output: f32) -> f32 {
    1.0 / (1.0 + (-output).exp())
}

/// Moves each score's expected points a `share` of the way to the game's result, where there is one.
pub fn blend_in_results(records: &mut [Record], share: f32) {
    let scale = f32::from(SCORE_PER_OUTPUT);
    for record in records.iter_mut().filter(|record| share > 0.0 && record.white_result().is_some()) {
        let points = record.target(logistic(f32::from(record.white_score()) / scale), share);
        let points = points.clamp(NEVER, 1.0 - NEVER);
        record.set_white_score((scale * (points / (1.0 - points)).ln()).round() as i16);
    }
}

#[cfg(test)]
mod tests {
    use shakmaty::{Chess, Color, KnownOutcome};

    use super::*;

    #[test]
    fn a_result_moves_the_expected_points_by_its_share() {
        let blended = |score, outcome: Option<KnownOutcome>, share| {
            let mut records = [Record::new(&Chess::default(), score).unwrap()];
            outcome.into_iter().for_each(|outcome| records[0].set_outcome(outcome));
            blend_in_results(&mut records, share);
            records[0].white_score()
        };
        let win = Some(KnownOutcome::Decisive { winner: Color::White });
        // Halfway from a half to one is three quarters, whose log-odds are ln 3.
        assert_eq!(blended(0, win, 0.5), 154);
        assert_eq!([blended(300, Some(KnownOutcome::Draw), 1.0), blended(0, win, 1.0)], [0, 1941]);
        assert_eq!(blended(-3000, Some(KnownOutcome::Decisive { winner: Color::Black }), 0.1), -1941);
        assert_eq!([blended(5000, win, 0.0), blended(5000, None, 0.5)], [5000; 2]);
    }
}
