//! Adjudication: ends a game early when both players' scores agree on the result.

use shakmaty::{Chess, Color, KnownOutcome, Position};

use crate::eval::score::Score;

/// A win once both players have seen one side this far ahead for this many moves each.
#[derive(Clone, Copy, Debug)]
pub struct ResignRule {
    pub centipawns: i32,
    pub moves: u32,
}

/// A draw once both players have seen the game this level for this many moves each.
#[derive(Clone, Copy, Debug)]
pub struct DrawRule {
    pub centipawns: i32,
    pub moves: u32,
    /// Scores before this move number do not count.
    pub from_move: u32,
}

/// Follows the scores of one game. The default has no rules, so it lets every game run to its end.
#[derive(Clone, Copy, Debug, Default)]
pub struct Adjudicator {
    resign: Option<ResignRule>,
    draw: Option<DrawRule>,
    /// The result that the latest scores point to, and for how many plies they have.
    streak: Option<(KnownOutcome, u32)>,
}

impl ResignRule {
    pub const USUAL: Self = Self { centipawns: 700, moves: 3 };
}

impl DrawRule {
    pub const USUAL: Self = Self { centipawns: 10, moves: 8, from_move: 34 };
}

impl Adjudicator {
    /// The rules for engines at full strength.
    pub fn usual() -> Self {
        Self::new(Some(ResignRule::USUAL), Some(DrawRule::USUAL))
    }

    pub fn new(resign: Option<ResignRule>, draw: Option<DrawRule>) -> Self {
        Self { resign, draw, streak: None }
    }

    /// Takes the score that the side to move gave `position`. Returns the result once a rule is met.
    pub fn observe(&mut self, position: &Chess, score: Option<Score>) -> Option<KnownOutcome> {
        let earlier = self.streak.take();
        let (outcome, moves_needed) = self.suggestion(position, score?.centipawns())?;
        let plies = 1 + earlier.filter(|&(earlier, _)| earlier == outcome).map_or(0, |(_, plies)| plies);
        self.streak = Some((outcome, plies));
        (plies / 2 >= moves_needed).then_some(outcome)
    }

    fn suggestion(&self, position: &Chess, score: i32) -> Option<(KnownOutcome, u32)> {
        if let Some(rule) = self.resign.filter(|rule| score.abs() >= rule.centipawns) {
            let winner: Color = if score > 0 { position.turn() } else { !position.turn() };
            return Some((KnownOutcome::Decisive { winner }, rule.moves));
        }
        let rule = self.draw?;
        let is_level = score.abs() <= rule.centipawns && position.fullmoves().get() >= rule.from_move;
        is_level.then_some((KnownOutcome::Draw, rule.moves))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The ply at which a game with these scores is adjudicated, and how.
    fn adjudicate(scores: &[i32]) -> Option<(usize, KnownOutcome)> {
        let resign = ResignRule { centipawns: 500, moves: 2 };
        let mut adjudicator =
            Adjudicator::new(Some(resign), Some(DrawRule { centipawns: 10, moves: 1, from_move: 2 }));
        let mut position = Chess::default();
        scores.iter().enumerate().find_map(|(ply, &score)| {
            let outcome = adjudicator.observe(&position, Some(Score::Centipawns(score)));
            position.play_unchecked(position.legal_moves()[0]);
            Some((ply, outcome?))
        })
    }

    #[test]
    fn resigning_needs_both_players_to_agree_without_a_break() {
        let black_wins = KnownOutcome::Decisive { winner: Color::Black };
        assert_eq!(adjudicate(&[-500, 600, -499, 600, -600, 600, -600]), Some((6, black_wins)));
        assert_eq!(adjudicate(&[600; 8]), None);
    }

    #[test]
    fn early_level_scores_are_no_draw() {
        assert_eq!(adjudicate(&[0, 0, 10, -10]), Some((3, KnownOutcome::Draw)));
    }
}
