//! The proof of a fortress, as a safety game.
//!
//! The attacker plays every move, and the defender gets one reply to each. If the positions that arise close up into a
//! finite set, the attacker can only repeat them. Captures and pawn moves may lead out of the set, and a search judges those exits.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::graph::{Graph, Index, State};
use super::suspect::{MAX_LEAD, Suspect};
use crate::chess::{MAX_MOVES, Move, Position};
use crate::eval::score::INFINITE;
use crate::platform::Cpu;
use crate::search::fortresses::EXIT_DEPTH;
use crate::search::line::Fortress;
use crate::search::node_args::{NodeArgs, NonPv, Pv};
use crate::search::searcher::{Searched, Searcher};

/// A graph of this many positions takes about 15 MB.
const MAX_POSITIONS: usize = 1 << 17;
/// An exit is safe if it leaves the attacker no more than this lead.
const SAFE_LEAD: i32 = 25;
/// The depth at which the defender's replies are compared. A poor choice only costs time.
const REPLY_DEPTH: i32 = 3;
/// A pass over this many positions of the graph takes about as long as a node of the search.
const POSITIONS_PER_NODE: usize = 8;

pub enum Verdict {
    Open,
    /// The proof is given up, which does not show that the attacker wins.
    Failed,
    Proven(Box<Fortress>),
}

pub struct Proof {
    pub suspect: Suspect,
    graph: Graph,
    /// The positions that are expanded before the next pass over the graph.
    frontier: Vec<Index>,
    /// How often the defender has chosen each setup of its pieces. The fewer setups it uses, the smaller the proof.
    setups: HashMap<u64, u32>,
}

impl Proof {
    pub fn new(mut suspect: Suspect, searcher: &mut Searcher<impl Cpu>) -> Searched<Self> {
        // A deep search's lead is damped by the halfmove clock, but the proof's searches start it from zero.
        let args = NodeArgs::window(-INFINITE, INFINITE, REPLY_DEPTH);
        suspect.lead =
            suspect.lead.max(searcher.search_elsewhere::<Pv>(&suspect.start, args)?.abs().min(MAX_LEAD));
        Ok(Self {
            graph: Graph::new(suspect.start.clone()),
            suspect,
            frontier: Vec::new(),
            setups: HashMap::new(),
        })
    }

    /// Takes one small step, and adds its cost in nodes to `effort`.
    pub fn advance(&mut self, searcher: &mut Searcher<impl Cpu>, effort: &mut u64) -> Searched<Verdict> {
        let Some(index) = self.frontier.pop() else {
            *effort += (self.graph.size() / POSITIONS_PER_NODE) as u64;
            // The pass counts no nodes, so the limits would not be checked in time.
            searcher.next_poll = 0;
            return Ok(self.find_frontier());
        };
        let (position, nodes_before) = (self.graph.position(index), searcher.nodes);
        let children: Vec<_> =
            position.legal_move_list().iter().map(|&mv| (mv, position.after(mv))).collect();
        searcher.nodes += children.len() as u64;
        let state = if position.turn() == self.suspect.attacker {
            self.try_every_attack(searcher, index, &children)?
        } else if children.is_empty() && !position.in_check() {
            State::Safe
        } else {
            self.choose_reply(searcher, index, children)?.map_or(State::Broken, State::Defended)
        };
        self.graph.set_state(index, state);
        *effort += searcher.nodes - nodes_before;
        Ok(if self.graph.size() + MAX_MOVES > MAX_POSITIONS { Verdict::Failed } else { Verdict::Open })
    }

    fn find_frontier(&mut self) -> Verdict {
        self.graph.back_up_breaks();
        self.frontier = self.graph.frontier();
        if self.graph.is_start_broken() {
            Verdict::Failed
        } else if self.frontier.is_empty() {
            Verdict::Proven(self.graph.fortress(self.suspect.attacker).into())
        } else {
            Verdict::Open
        }
    }

    /// Up to this lead, the attacker has gained nothing since the start.
    fn usual_lead(&self) -> i32 {
        self.suspect.lead * 5 / 4 + 25
    }

    /// Above this lead, the attacker has broken through.
    fn hopeless_lead(&self) -> i32 {
        self.suspect.lead * 3 / 2 + 150
    }

    fn try_every_attack(
        &mut self,
        searcher: &mut Searcher<impl Cpu>,
        parent: Index,
        children: &[(Move, Position)],
    ) -> Searched<State> {
        let mut indices = Vec::new();
        for (mv, child) in children {
            let index = match self.graph.find(child) {
                Some(index) => index,
                None => {
                    let is_exit = child.halfmove_clock() == 0;
                    let state = if is_exit { self.judge_exit(searcher, child)? } else { State::Unexpanded };
                    self.graph.add((parent, *mv), child, state)
                }
            };
            if self.graph.is_broken(index) {
                return Ok(State::Broken);
            }
            indices.push(index);
        }
        Ok(State::Attacked(indices.into()))
    }

    /// An exit that even a deeper search finds neither safe nor hopeless may lead to another fortress, so the proof goes on there.
    fn judge_exit(&self, searcher: &mut Searcher<impl Cpu>, exit: &Position) -> Searched<State> {
        for depth in [EXIT_DEPTH, 2 * EXIT_DEPTH] {
            if self.leads_by_at_most(searcher, exit, SAFE_LEAD, depth)? {
                return Ok(State::Safe);
            } else if !self.leads_by_at_most(searcher, exit, self.hopeless_lead(), depth)? {
                return Ok(State::Broken);
            }
        }
        Ok(State::Unexpanded)
    }

    /// Prefers a position that the proof has, then a safe capture, then a setup that it has, then the best move.
    ///
    /// A pawn move is no exit for the defender, who would pick the one that a shallow search overrates.
    fn choose_reply(
        &mut self,
        searcher: &mut Searcher<impl Cpu>,
        parent: Index,
        mut children: Vec<(Move, Position)>,
    ) -> Searched<Option<Index>> {
        // A check leaves the attacker few moves, so a perpetual check is proven or refuted soonest with checks alone.
        children.retain(|(mv, child)| !self.suspect.only_checks || child.in_check() || mv.is_noisy());
        let old = children.iter().filter_map(|(_, child)| Some((self.graph.find(child)?, child)));
        let rank = |&(index, child): &_| (matches!(self.graph.state(index), State::Safe), self.uses(child));
        if let Some((index, _)) = old.filter(|&(index, _)| !self.graph.is_broken(index)).max_by_key(rank) {
            return Ok(Some(index));
        }
        children.retain(|(_, child)| self.graph.find(child).is_none());
        children.sort_by_cached_key(|(mv, child)| Reverse((mv.is_noisy(), self.uses(child))));
        let (mut best, mut lowest_lead) = (None, self.hopeless_lead());
        for (mv, child) in children {
            if mv.is_noisy() && self.leads_by_at_most(searcher, &child, SAFE_LEAD, EXIT_DEPTH)? {
                return Ok(Some(self.graph.add((parent, mv), &child, State::Safe)));
            }
            if self.uses(&child) > 0
                && self.leads_by_at_most(searcher, &child, self.usual_lead(), REPLY_DEPTH)?
            {
                best = Some((mv, child));
                break;
            }
            if self.leads_by_at_most(searcher, &child, lowest_lead - 1, REPLY_DEPTH)? {
                let args = NodeArgs::window(-INFINITE, INFINITE, REPLY_DEPTH);
                lowest_lead = lowest_lead.min(searcher.search_elsewhere::<Pv>(&child, args)?).max(SAFE_LEAD);
                best = Some((mv, child));
            }
        }
        Ok(best.map(|(mv, child)| {
            *self.setups.entry(self.setup(&child)).or_default() += 1;
            self.graph.add((parent, mv), &child, State::Unexpanded)
        }))
    }

    fn setup(&self, position: &Position) -> u64 {
        position.non_pawn_key(!self.suspect.attacker) ^ position.pawn_key()
    }

    fn uses(&self, position: &Position) -> u32 {
        self.setups.get(&self.setup(position)).copied().unwrap_or(0)
    }

    /// Whether a search of `depth` gives the attacker no more than `lead`.
    fn leads_by_at_most(
        &self,
        searcher: &mut Searcher<impl Cpu>,
        position: &Position,
        lead: i32,
        depth: i32,
    ) -> Searched<bool> {
        let defends = position.turn() != self.suspect.attacker;
        let beta = if defends { -lead } else { lead + 1 };
        let value =
            searcher.search_elsewhere::<NonPv>(position, NodeArgs::zero_window(beta, depth, defends))?;
        Ok((value >= beta) == defends)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Color;
    use crate::search::searcher::with_test_searcher;

    /// Whether White's lead is proven to be a fortress.
    fn is_proven(fen: &str, only_checks: bool) -> bool {
        let (start, mut verdict): (Position, _) = (fen.parse().unwrap(), Verdict::Open);
        with_test_searcher(&start, |searcher| {
            searcher.root_depth = 20;
            let mut proof = Proof::new(
                Suspect { start: start.clone(), attacker: Color::White, lead: 500, only_checks },
                searcher,
            )
            .ok()
            .unwrap();
            while matches!(verdict, Verdict::Open) {
                verdict = proof.advance(searcher, &mut 0).ok().unwrap();
            }
        });
        matches!(verdict, Verdict::Proven(_))
    }

    #[test]
    fn a_bishop_that_cannot_touch_the_pawns_is_proven_harmless() {
        assert!(is_proven("4k3/8/8/1p1p1p1p/pPpPpPpP/P1P1P1P1/8/2B1K3 w - - 0 1", false));
    }

    #[test]
    fn a_wall_with_a_winning_exit_is_not_proven() {
        assert!(!is_proven("4k3/P7/8/1p1p1p1p/pPpPpPpP/P1P1P1P1/8/2B1K3 w - - 0 1", false));
    }

    /// No exit is bad for the defender here, but its king runs out of squares.
    #[test]
    fn a_mate_without_any_capture_is_not_proven() {
        assert!(!is_proven("7k/8/8/8/8/8/8/R3K3 w - - 0 1", false));
    }

    #[test]
    fn a_desperado_checks_for_ever_only_while_taking_it_stalemates() {
        assert!(is_proven("7k/7P/6PP/8/8/2K5/8/r7 b - - 0 1", true));
        assert!(!is_proven("7k/p6P/6PP/8/8/2K5/8/r7 b - - 0 1", true));
    }
}
