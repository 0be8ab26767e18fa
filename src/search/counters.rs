//! How often the parts of the search fire, for `bench --stats`.

use std::ops::{AddAssign, Index};

macro_rules! counters {
    ($($name:ident => $label:literal,)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Counter { $($name),+ }

        impl Counter {
            pub const ALL: &[(Self, &str)] = &[$((Self::$name, $label)),+];
        }
    };
}

counters! {
    TtProbe => "hash probes",
    TtHit => "hash hits",
    TtCutoff => "hash cutoffs",
    ReverseFutility => "reverse futility",
    Razoring => "razoring",
    NullMove => "null move",
    ProbCut => "ProbCut",
    MultiCut => "multi-cut",
    LateMoves => "late-move pruning",
    Futility => "futility",
    History => "history pruning",
    See => "exchange pruning",
    Singular => "singular extensions",
    Reduction => "late-move reductions",
    Research => "re-searches",
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counters([u64; Counter::ALL.len()]);

impl Counters {
    /// Counts `counter` if it `fired`, and returns `fired`.
    #[inline(always)]
    pub(super) fn note(&mut self, counter: Counter, fired: bool) -> bool {
        self.0[counter as usize] += u64::from(fired);
        fired
    }
}

impl Index<Counter> for Counters {
    type Output = u64;

    fn index(&self, counter: Counter) -> &u64 {
        &self.0[counter as usize]
    }
}

impl AddAssign for Counters {
    fn add_assign(&mut self, other: Self) {
        self.0.iter_mut().zip(other.0).for_each(|(sum, count)| *sum += count);
    }
}
