//! How often the opponent's moves were played in the games of `--games`.

use std::collections::{HashMap, HashSet};

use super::graph::Repertoire;
use crate::chess::Move;
use crate::notation::{self, games};
use crate::review::task::side_of;

/// A game that has been outside the repertoire for this many plies is not expected to transpose back.
const MAX_PLIES_OUTSIDE: usize = 16;

/// Only the repertoire's positions are counted, so memory does not grow with the games.
pub struct GameCounts<'a> {
    repertoire: &'a Repertoire<'a>,
    /// With a name, only the games count in which that player has the opponent's side.
    pub opponent: Option<&'a str>,
    /// The games in which the opponent moved in a position of the repertoire.
    pub games: u64,
    by_vertex: HashMap<usize, Vec<(Move, u64)>>,
    /// The plies from the start of a game of chess to the repertoire's deepest starting position.
    plies_to_enter: usize,
}

impl<'a> GameCounts<'a> {
    pub fn new(repertoire: &'a Repertoire<'a>, opponent: Option<&'a str>) -> Self {
        let starts = repertoire.games.iter().map(|game| game.nodes[0].position.fullmove_number());
        let plies_to_enter = 2 * usize::from(starts.max().unwrap_or_default());
        Self { repertoire, opponent, games: 0, by_vertex: HashMap::new(), plies_to_enter }
    }

    pub fn add(&mut self, game: &games::ReplayedGame) {
        let opposing_side = !self.repertoire.side;
        let players = || shakmaty::Color::ALL.map(|side| game.player(side));
        if self.opponent.is_some_and(|name| side_of(name, players()) != Some(opposing_side)) {
            return;
        }
        let (mut position, mut last_inside, mut counted) =
            (game.start.clone(), self.plies_to_enter, HashSet::new());
        // A first move that is taken as given is not counted, or games with any other would seem to reach the repertoire.
        let given = self.repertoire.subject().and_then(|first| self.repertoire.find(first.from.position()));
        for (ply, played) in game.moves().enumerate() {
            let Some(mv) = notation::from_shakmaty_move(&position, played) else { break };
            match self.repertoire.find(&position) {
                Some(vertex)
                    if position.turn() == opposing_side
                        && Some(vertex) != given
                        && counted.insert(vertex) =>
                {
                    self.count(vertex, mv);
                    last_inside = last_inside.max(ply);
                }
                None if ply > last_inside + MAX_PLIES_OUTSIDE => break,
                _ => {}
            }
            position = position.after(mv);
        }
        self.games += u64::from(!counted.is_empty());
    }

    fn count(&mut self, vertex: usize, mv: Move) {
        let counts = self.by_vertex.entry(vertex).or_default();
        match counts.iter_mut().find(|(known, _)| *known == mv) {
            Some((_, count)) => *count += 1,
            None => counts.push((mv, 1)),
        }
    }

    /// The games with this move, and all the games that went on from the vertex.
    pub fn of(&self, vertex: usize, mv: Move) -> (u64, u64) {
        let counts = self.by_vertex.get(&vertex).into_iter().flatten();
        counts.fold((0, 0), |(own, all), &(other, count)| {
            (own + if other == mv { count } else { 0 }, all + count)
        })
    }
}
