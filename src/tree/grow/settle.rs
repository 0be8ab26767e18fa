//! Settling doubts, and trying the user's lines: both go along a line from its end backwards, ever deeper.

use super::place::Place;
use super::worker::{Extent, Flow, Worker};
use crate::chess::{Game, Move};
use crate::tree::doubts::Doubt;
use crate::tree::error::Result;

/// Below this depth a line costs too little to be worth a step of its own.
const FIRST_DEPTH: u32 = 6;
/// A tried line gets about the root's own nodes divided by this, or more if its depth takes more.
const TRY_DIVISOR: u64 = 2;

/// When a line is deep enough before it counts.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Until {
    ItCounts,
    ItAgrees,
}

impl Worker<'_> {
    /// Settles every doubt that `show` marks at the root.
    pub fn settle_lines(&mut self) -> Flow<()> {
        let root = self.root.clone();
        for scored in self.read(|graph| graph.moves(root.key()))?.iter().filter(|scored| !scored.is_excluded)
        {
            let line = self.line_in_tree(&root, scored.mv)?;
            self.go_back(&line.into_iter().try_fold(root.clone(), |place, mv| place.after(mv))?)?;
        }
        Ok(())
    }

    pub fn try_line(&mut self, start: &Place, line: &[Move], depth: u32) -> Flow<()> {
        let end = self.deepen_line(start, line, depth, Until::ItCounts)?;
        // Where the best line is a quick draw, any depth is cheap and shows little. So each position also gets its share of nodes.
        let share = self.longest_search / TRY_DIVISOR / line.len().max(1) as u64;
        for place in end.way_back().take_while(|place| !place.is(start)) {
            let spent = self.read(|graph| graph.node(place.key()))?.own_effort();
            if spent < share / 2 {
                self.search(place, &[], Extent::Nodes(share - spent))?;
            }
        }
        self.search(start, &[], Extent::Depth(depth))?;
        self.go_back(&end)
    }

    /// Settles the doubts on the way from `place` back to the root, so that what was found there reaches the root.
    pub fn go_back(&mut self, place: &Place) -> Flow<()> {
        place.way_back().try_for_each(|place| self.settle(place))
    }

    fn settle(&mut self, place: &Place) -> Flow<()> {
        let node = self.read(|graph| graph.node(place.key()))?;
        if let Some(outdated) = node.verdict().filter(|verdict| !verdict.holds_under(self.evaluation)) {
            // An earlier search under the present evaluation may be as deep, and yet have been replaced.
            let depth = outdated.depth.max(self.depth_of(place)?.unwrap_or(0) + 1);
            self.search(place, &[], Extent::Depth(depth))?;
        }
        for doubt in self.doubts(place)? {
            match doubt {
                Doubt::Move { mv, depth } => {
                    let line = Some(self.line_in_tree(place, mv)?).filter(|line| !line.is_empty());
                    self.deepen_line(place, &line.unwrap_or(vec![mv]), depth, Until::ItAgrees)?;
                }
                // At the same depth the search would be told the inherited line, and only repeat it.
                Doubt::Inherited { depth } => _ = self.search(place, &[], Extent::Depth(depth + 1))?,
                Doubt::Clock => _ = self.search(place, &[], Extent::Repeat(1))?,
                Doubt::Refuted { .. } => {}
            }
        }
        self.replace_refuted_move(place)
    }

    /// A search of all the moves is the cheaper way, since it needs no exact score for a move that it rejects. It can come back
    /// with the refuted move, because it knows nothing of the tree's cycles and later exclusions.
    fn replace_refuted_move(&mut self, place: &Place) -> Flow<()> {
        let mut tried = Vec::new();
        loop {
            let candidates = self.read(|graph| graph.candidates(place.key()))?;
            let Some(Doubt::Refuted { depth }) = candidates.refutation() else { return Ok(()) };
            let left_out = if tried.is_empty() { Vec::new() } else { candidates.accounted() };
            if tried.contains(&left_out) || !self.search(place, &left_out, Extent::Repeat(depth))? {
                return Ok(());
            }
            tried.push(left_out);
        }
    }

    /// Searches the line's positions from its end backwards, a ply deeper each time, until its first move has `goal` as its
    /// depth. Returns the line's end.
    fn deepen_line(&mut self, start: &Place, line: &[Move], goal: u32, until: Until) -> Flow<Place> {
        let Some(&first_move) = line.first() else { return Ok(start.clone()) };
        let mut places = vec![start.clone()];
        for (ply, &mv) in line.iter().enumerate() {
            if self.read(|graph| graph.node(places[ply].key()))?.legal_moves == 0 {
                break;
            }
            places.push(places[ply].after(mv)?);
            self.link(&places[ply + 1])?;
        }
        let reached = places
            .get(1)
            .map(|first| self.depth_of(first))
            .transpose()?
            .flatten()
            .map_or(0, |depth| depth + 1);
        'deeper: for depth in reached.max(FIRST_DEPTH).min(goal)..=goal {
            for (ply, place) in places.iter().enumerate().skip(1).rev() {
                if !self.search(
                    place,
                    &[],
                    Extent::Depth(depth.saturating_sub(ply as u32).max(depth / 2).max(1)),
                )? {
                    break 'deeper;
                }
            }
            if self.doubts(start)?.iter().any(|doubt| doubt.is_about(first_move)) {
                self.challenge_best_move(start, first_move, goal)?;
            } else if until == Until::ItAgrees {
                break;
            }
        }
        Ok(places.swap_remove(places.len() - 1))
    }

    /// Asks at the full depth whether `mv` beats the best move. The answer costs far less than the move's exact score.
    fn challenge_best_move(&mut self, place: &Place, mv: Move, depth: u32) -> Flow<()> {
        let best = self.read(|graph| graph.candidates(place.key()))?.best().and_then(|best| best.mv());
        if let Some(best) = best.filter(|&best| best != mv) {
            let mut left_out = place.at().position.legal_moves();
            left_out.retain(|other| ![mv, best].contains(other));
            self.search(place, &left_out, Extent::Repeat(depth))?;
        }
        Ok(())
    }

    fn doubts(&mut self, place: &Place) -> Result<Vec<Doubt>> {
        Ok(self.read(|graph| graph.candidates(place.key()))?.doubts(place.at()))
    }

    /// The line of a move, as far as its positions are in the tree.
    fn line_in_tree(&mut self, place: &Place, mv: Move) -> Result<Vec<Move>> {
        let game = Game::new(place.at().position.clone());
        self.read(|graph| {
            let scored = graph.moves(place.key())?.into_iter().find(|scored| scored.mv == mv);
            let variation = scored.map(|scored| graph.variation(&game, place.at(), &scored)).transpose()?;
            Ok(variation
                .map_or(Vec::new(), |variation| variation.moves[..variation.nodes.len() - 1].to_vec()))
        })
    }
}
