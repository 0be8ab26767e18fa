//! A personality's effect on the search: contempt, selectivity, time use and weakening.

use crate::chess::Move;
use crate::eval::wdl::WdlModel;

/// The default is full strength, with no style.
#[derive(Clone, Debug)]
pub struct SearchStyle {
    /// How much the side to move at the root dislikes a draw, in centipawns.
    pub contempt: i32,
    pub selectivity: Selectivity,
    /// A factor on the time for each move.
    pub time_factor: f64,
    /// Nodes a second.
    pub speed_limit: Option<u64>,
    /// Bonuses for root moves, which make weakened play choose worse ones. None exceeds `score::HEADROOM`.
    pub biases: Vec<(Move, i32)>,
    /// A search that is weak on purpose gets no help from other threads or from earlier analysis.
    pub is_weakened: bool,
}

impl Default for SearchStyle {
    fn default() -> Self {
        Self {
            contempt: 0,
            selectivity: Selectivity::NEUTRAL,
            time_factor: 1.0,
            speed_limit: None,
            biases: Vec::new(),
            is_weakened: false,
        }
    }
}

impl SearchStyle {
    /// The contempt in the units of an evaluation with this `model`.
    pub(super) fn contempt_for(&self, model: WdlModel) -> i32 {
        model.value_of(self.contempt.into()).round() as i32
    }

    pub(super) fn bias(&self, mv: Move) -> i32 {
        self.biases.iter().find(|(biased, _)| *biased == mv).map_or(0, |&(_, bias)| bias)
    }
}

/// How freely moves are reduced, and pruned for coming late or looking futile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Selectivity(pub(super) i32);

impl Selectivity {
    pub const NEUTRAL: Self = Self(256);

    /// A `factor` of zero reduces and prunes nothing.
    pub fn times(factor: f64) -> Self {
        Self((factor * f64::from(Self::NEUTRAL.0)).round() as i32)
    }

    #[inline(always)]
    pub(super) fn scale(self, reduction: i32) -> i32 {
        reduction * self.0 / Self::NEUTRAL.0
    }

    /// Whether a pruning condition holds: `amount`, scaled by the selectivity, reaches `threshold`. That counts as at
    /// least one, so that a selectivity of zero accepts nothing.
    #[inline(always)]
    pub(super) fn accepts(self, amount: i32, threshold: i32) -> bool {
        amount * self.0 >= threshold.max(1) * Self::NEUTRAL.0
    }
}
