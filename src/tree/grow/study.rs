//! The study of the main line and its rivals, the most important first.
//!
//! A line's importance falls with the centipawns that it gives up, with its length and with its moves' ranks. Each of its
//! positions is searched as deep as the root's search had left there, so that the result counts. Only a line that is far
//! behind gets less.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use super::place::Place;
use super::worker::{Extent, Flow, Worker};
use crate::chess::{Color, Move};
use crate::tree::error::Result;
use crate::tree::node::Key;
use crate::tree::outline::UNSEARCHED_GAP;
use crate::tree::store::SteeringKind;
use crate::tree::value;

/// In the order of the study, a ply and a place down the list of moves cost this many centipawns.
const PLY_COST: u32 = 8;
const RANK_COST: u32 = 4;
/// A line is searched a ply less deep for every this many centipawns that it gives up.
const GAP_PER_PLY: u32 = 20;
/// The search for the next best move only has to show whether that is a rival, so it is this many plies less deep.
const RIVAL_SEARCH_LAG: u32 = 4;
/// A lead of this size halves what a centipawn is worth.
const HALVING_LEAD: u32 = 300;
/// With a side chosen, its gaps count this many times more, and the opponent's this many times less.
const SIDE_FACTOR: u32 = 3;

#[derive(Clone)]
struct Visit {
    place: Place,
    ply: u32,
    /// What the line has cost, and the part of that which is centipawns given up.
    cost: u32,
    gap: u32,
    /// The moves that the study has already, if the visit is to find one more.
    listed: Option<Vec<Move>>,
}

/// The visits to make, the cheapest first and then the oldest.
#[derive(Default)]
struct Agenda {
    queue: BinaryHeap<Reverse<(u32, usize)>>,
    visits: Vec<Option<Visit>>,
}

impl Agenda {
    fn push(&mut self, cost: u32, visit: Visit) {
        self.queue.push(Reverse((cost, self.visits.len())));
        self.visits.push(Some(visit));
    }

    fn pop(&mut self) -> Option<Visit> {
        self.queue.pop().and_then(|Reverse((_, index))| self.visits[index].take())
    }
}

/// What it costs the side to move at `place` to leave the best move, if the steering has chosen a `side`.
fn weighted(cost: u32, side: Option<Color>, place: &Place) -> u32 {
    side.map_or(cost, |side| {
        if side == place.at().position.turn() { cost * SIDE_FACTOR } else { cost / SIDE_FACTOR }
    })
}

impl Worker<'_> {
    /// The nodes that the study may have in this round. The root keeps most, since alpha-beta compares moves far more cheaply
    /// than separate searches do. The lines to try have an allowance of their own.
    pub fn study_allowance(&mut self) -> Result<u64> {
        let (key, tried) = (self.root.key(), self.tried_moves()?);
        let root = self.read(|graph| graph.node(key))?;
        let studied = root.edges.iter().filter(|edge| !tried.contains(&(key, edge.mv.bits())));
        Ok(studied.fold(root.own_effort() / 2, |left, edge| left.saturating_sub(edge.effort)))
    }

    pub fn study(&mut self, root_depth: u32) -> Flow<()> {
        let (mut agenda, mut seen, tried) = (Agenda::default(), HashSet::new(), self.tried_moves()?);
        let first_search = self.progress.searches;
        agenda.push(0, Visit { place: self.root.clone(), ply: 0, cost: 0, gap: 0, listed: None });
        // New results put the order out of date, so a wide study starts afresh once it has added a part of its size.
        while self.has_allowance()
            && self.progress.searches - first_search < 8 + seen.len() as u64 / 4
            && let Some(visit) = agenda.pop()
        {
            self.check_limits()?;
            self.link(&visit.place)?;
            let is_new = visit.listed.is_some() || seen.insert(visit.place.key());
            if is_new
                && !self.is_solved(&visit.place)?
                && self.make(&visit, root_depth)?
                && !self.is_solved(&visit.place)?
            {
                self.add_next_visits(&visit, &tried, &mut agenda)?;
            }
        }
        Ok(())
    }

    pub fn is_solved(&mut self, place: &Place) -> Result<bool> {
        Ok(self.read(|graph| graph.candidates(place.key()))?.is_solved())
    }

    /// Returns whether the study can go on from the visit.
    fn make(&mut self, visit: &Visit, root_depth: u32) -> Flow<bool> {
        let lag = visit.listed.as_ref().map_or(0, |listed| RIVAL_SEARCH_LAG + listed.len() as u32);
        let depth =
            root_depth.saturating_sub(visit.ply + visit.gap / GAP_PER_PLY + lag).max(root_depth / 2).max(1);
        let searches = self.progress.searches;
        let is_searched = self.search(
            &visit.place,
            visit.listed.as_deref().unwrap_or_default(),
            self.extent_or(Extent::Depth(depth)),
        )?;
        if self.progress.searches > searches {
            self.go_back(&visit.place)?;
        }
        Ok(is_searched || visit.listed.is_none())
    }

    /// Adds the moves that are new to the study, and the search for the next best one.
    fn add_next_visits(
        &mut self,
        visit: &Visit,
        tried: &HashSet<(Key, u16)>,
        agenda: &mut Agenda,
    ) -> Result<()> {
        let (place, earlier) = (&visit.place, visit.listed.as_deref().unwrap_or_default());
        let (mut moves, node) = (self.moves_with_gaps(place)?, self.read(|graph| graph.node(place.key()))?);
        let rank_cost = weighted(RANK_COST, self.side(), place);
        // A bare king cannot do better than draw, so one drawing move is all that it needs.
        let position = &place.at().position;
        let needs_one_move = !position.side(position.turn()).more_than_one()
            && node.value.is_some_and(|value| value.score >= 0);
        moves.truncate(if needs_one_move { 1 } else { moves.len() });
        for (rank, &(mv, gap)) in (0..).zip(&moves).filter(|(_, (mv, _))| !earlier.contains(mv)) {
            let (rank, gap) = if tried.contains(&(place.key(), mv.bits())) { (0, 0) } else { (rank, gap) };
            let (ply, cost) = (visit.ply + 1, visit.cost + gap + rank * rank_cost);
            let next = Visit {
                place: place.after(mv)?,
                ply,
                cost: cost + PLY_COST,
                gap: visit.gap + gap,
                listed: None,
            };
            agenda.push(cost, next);
        }
        let has_others = moves.len() + node.excluded.len() < node.legal_moves.into();
        if has_others && moves.len() > earlier.len() && !needs_one_move {
            // A tried or imported move may be far worse than the next best one.
            let gap = moves
                .iter()
                .filter(|(mv, _)| node.search_of(*mv).is_some())
                .map(|&(_, gap)| gap)
                .max()
                .unwrap_or(0);
            let listed = Some(moves.iter().map(|&(mv, _)| mv).collect());
            agenda.push(
                visit.cost + gap / 2 + moves.len() as u32 * rank_cost,
                Visit { listed, ..visit.clone() },
            );
        }
        Ok(())
    }

    /// The moves that are not excluded, best first, each with what it gives up.
    fn moves_with_gaps(&mut self, place: &Place) -> Result<Vec<(Move, u32)>> {
        let side = self.side();
        self.read(|graph| {
            let (node, scored) = (graph.node(place.key())?, graph.moves(place.key())?);
            let best = scored.first().map_or(0, |best| best.score);
            let gap = |score: i32| {
                let gap = (best - score).max(0) as u32 * HALVING_LEAD / (HALVING_LEAD + best.unsigned_abs());
                weighted(gap, side, place)
            };
            let mut moves: Vec<_> = scored.iter().map(|scored| (scored.mv, gap(scored.score))).collect();
            for (mv, imported) in graph.unsearched_moves(place.key())? {
                moves.push((mv, imported.map_or(UNSEARCHED_GAP, |score| gap(value::from_public(score)))));
            }
            moves.retain(|(mv, _)| !node.excluded.contains(mv));
            Ok(moves)
        })
    }

    /// The moves of the lines to try, which are studied as if they were the best.
    fn tried_moves(&mut self) -> Result<HashSet<(Key, u16)>> {
        let mut moves = HashSet::new();
        for row in self
            .read(|graph| Ok(graph.steering.clone()))?
            .into_iter()
            .filter(|row| row.kind == SteeringKind::Try)
        {
            row.line.iter().try_fold(row.at, |at, &mv| {
                moves.insert((at.key(), mv.bits()));
                at.after(mv)
            })?;
        }
        Ok(moves)
    }
}
