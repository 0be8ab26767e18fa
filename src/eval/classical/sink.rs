//! The two consumers of the terms' counts: a weighted sum for play, and a trace for tuning.

use super::{Drawishness, PackedScore, Weights};
use crate::chess::Color;

pub trait TermSink {
    /// Adds `count` times the weight at `index` for `side`.
    fn add(&mut self, side: Color, index: usize, count: i32);

    /// Adds the weight once if `present`, without a branch.
    #[inline(always)]
    fn add_if(&mut self, side: Color, index: usize, present: bool) {
        self.add(side, index, i32::from(present));
    }
}

/// The weighted total for White.
pub struct Sum<'a> {
    pub weights: [&'a Weights; 2],
    pub total: PackedScore,
}

impl TermSink for Sum<'_> {
    #[inline(always)]
    fn add(&mut self, side: Color, index: usize, count: i32) {
        self.total = self.total.plus(self.weights[side.index()][index], count * side.sign());
    }
}

/// How many times one weight counts for one side.
#[derive(Clone, Copy, Debug)]
pub struct Coefficient {
    pub side: Color,
    pub index: usize,
    pub count: i32,
}

/// An evaluation trace: all that is needed to evaluate a position under any weights.
#[derive(Clone, Debug)]
pub struct Trace {
    pub coefficients: Vec<Coefficient>,
    pub phase: i32,
    /// The scale factor that applies if White leads, and if Black does.
    pub drawishness: [Drawishness; 2],
}

impl TermSink for Vec<Coefficient> {
    fn add(&mut self, side: Color, index: usize, count: i32) {
        if count != 0 {
            self.push(Coefficient { side, index, count });
        }
    }
}
