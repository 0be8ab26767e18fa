//! What kind of search a request is, and so what it reads, writes and adds.

use super::Parameters;

#[derive(Clone, Copy)]
pub struct SearchPolicy {
    /// Whether the search has other threads and ranks, and the tree's steering. Weakened play has none of them,
    /// and leaves no result behind.
    pub gets_help: bool,
    /// Whether it takes the proven mates of earlier searches and leaves its own. A mate that rests on an exclusion is no proof.
    pub shares_mates: bool,
    /// Whether it takes the estimates of earlier searches. `go mate` has no use for them.
    pub reads_estimates: bool,
    /// Whether it goes on from the root's earlier lines, leaves its own for the next search, and spends nodes on short mates
    /// and sacrifices. A move on the clock needs its early iterations to judge its time by.
    pub deepens_analysis: bool,
    /// Whether it proves fortresses. Under exclusions it does not, since a proof could rest on an excluded move.
    pub proves_fortresses: bool,
    /// Whether its results are too fleeting for the tree, or for a save at every new game.
    pub is_play: bool,
    /// Whether the caller wants a move to play, so that the book and learning apply. A book move need not be the best of
    /// several sorted lines.
    pub picks_a_move: bool,
}

impl Parameters {
    pub fn policy(&self) -> SearchPolicy {
        let (gets_help, has_clock, seeks_mate) =
            (!self.style.is_weakened, self.limits.clock.is_some(), self.limits.mate.is_some());
        let (excludes_nothing, deepens_analysis) =
            (self.later_exclusions.is_empty(), gets_help && !seeks_mate && !has_clock);
        SearchPolicy {
            gets_help,
            shares_mates: gets_help && excludes_nothing,
            reads_estimates: gets_help && !seeks_mate,
            deepens_analysis,
            proves_fortresses: deepens_analysis && excludes_nothing,
            is_play: !gets_help || has_clock,
            picks_a_move: !(self.analyse_mode || self.multi_pv > 1 || seeks_mate || self.limits.is_endless()),
        }
    }
}
