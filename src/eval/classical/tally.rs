//! Where the counting code reports: into a running sum, or into a trace.

use super::{Drawishness, Pair, Weights};
use crate::chess::Color;

pub trait Tally {
    /// Reports that `side` has `count` of the thing whose weight is at `place`.
    fn add(&mut self, side: Color, place: usize, count: i32);

    /// Reports one such thing if `present`, without a branch.
    #[inline(always)]
    fn add_if(&mut self, side: Color, place: usize, present: bool) {
        self.add(side, place, i32::from(present));
    }
}

/// The weighted total for White.
pub struct Sum<'a> {
    pub weights: [&'a Weights; 2],
    pub total: Pair,
}

impl Tally for Sum<'_> {
    #[inline(always)]
    fn add(&mut self, side: Color, place: usize, count: i32) {
        self.total = self.total.plus(self.weights[side.index()][place], count * side.sign());
    }
}

/// One report to a tally.
#[derive(Clone, Copy, Debug)]
pub struct Coefficient {
    pub side: Color,
    pub place: usize,
    pub count: i32,
}

/// All that is needed to evaluate a position under any weights.
#[derive(Clone, Debug)]
pub struct Trace {
    pub coefficients: Vec<Coefficient>,
    pub phase: i32,
    /// What applies if White leads, and if Black does.
    pub drawishness: [Drawishness; 2],
}

impl Tally for Vec<Coefficient> {
    fn add(&mut self, side: Color, place: usize, count: i32) {
        if count != 0 {
            self.push(Coefficient { side, place, count });
        }
    }
}
