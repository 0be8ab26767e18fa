//! The positions of a fortress's proof, and what each rests on.

use std::collections::HashMap;

use crate::chess::{Color, Move, Position};
use crate::search::line::Fortress;

/// A position's place in the graph.
pub type Index = u32;

const START: Index = 0;

pub enum State {
    Unexpanded,
    /// The defender has nothing more to fear.
    Safe,
    /// The defender may be lost.
    Broken,
    /// The attacker is to move, and these are the positions after all of its moves.
    Attacked(Box<[Index]>),
    /// The defender is to move, and this is the position after its reply.
    Defended(Index),
}

impl State {
    fn children(&self) -> &[Index] {
        match self {
            Self::Attacked(children) => children,
            Self::Defended(child) => std::slice::from_ref(child),
            _ => &[],
        }
    }
}

struct Vertex {
    /// The parent and the move by which the position was first reached. They are far smaller than a position.
    origin: Option<(Index, Move)>,
    state: State,
}

pub struct Graph {
    start: Position,
    vertices: Vec<Vertex>,
    indices: HashMap<u64, Index>,
}

impl Graph {
    pub fn new(start: Position) -> Self {
        let vertices = vec![Vertex { origin: None, state: State::Unexpanded }];
        Self { indices: HashMap::from([(start.key(), START)]), vertices, start }
    }

    pub fn size(&self) -> usize {
        self.vertices.len()
    }

    pub fn find(&self, position: &Position) -> Option<Index> {
        self.indices.get(&position.key()).copied()
    }

    /// Adds `child`, which is the position after `origin`'s move.
    pub fn add(&mut self, origin: (Index, Move), child: &Position, state: State) -> Index {
        let index = self.vertices.len() as Index;
        self.indices.insert(child.key(), index);
        self.vertices.push(Vertex { origin: Some(origin), state });
        index
    }

    pub fn position(&self, index: Index) -> Position {
        let origin = |index: Index| self.vertices[index as usize].origin;
        let path: Vec<_> = std::iter::successors(origin(index), |&(parent, _)| origin(parent)).collect();
        path.iter().rev().fold(self.start.clone(), |position, &(_, mv)| position.after(mv))
    }

    pub fn state(&self, index: Index) -> &State {
        &self.vertices[index as usize].state
    }

    pub fn set_state(&mut self, index: Index, state: State) {
        self.vertices[index as usize].state = state;
    }

    pub fn is_broken(&self, index: Index) -> bool {
        matches!(self.state(index), State::Broken)
    }

    pub fn is_start_broken(&self) -> bool {
        self.is_broken(START)
    }

    /// A broken position breaks the attacker's positions before it, and makes the defender choose again in its own.
    pub fn back_up_breaks(&mut self) {
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for index in (0..self.vertices.len() as Index).rev() {
                let state = self.state(index);
                if state.children().iter().any(|&child| self.is_broken(child)) {
                    let is_attacked = matches!(state, State::Attacked(_));
                    self.set_state(index, if is_attacked { State::Broken } else { State::Unexpanded });
                    has_changed = true;
                }
            }
        }
    }

    /// The unexpanded positions that can arise with the defender's present replies.
    pub fn frontier(&self) -> Vec<Index> {
        let is_reachable = self.reachable();
        let is_open =
            |&index: &Index| is_reachable[index as usize] && matches!(self.state(index), State::Unexpanded);
        (0..self.vertices.len() as Index).filter(is_open).collect()
    }

    /// The expanded positions that can arise with those replies.
    pub fn fortress(&self, attacker: Color) -> Fortress {
        let is_reachable = self.reachable();
        let turn = |index: Index| match self.state(index) {
            State::Attacked(_) => Some(attacker),
            State::Defended(_) => Some(!attacker),
            _ => None,
        };
        let reachable = self.indices.iter().filter(|&(_, &index)| is_reachable[index as usize]);
        let mut positions: Vec<_> =
            reachable.filter_map(|(&key, &index)| Some((key, turn(index)?))).collect();
        // The order decides which entries are replaced, and a search must be repeatable.
        positions.sort_unstable_by_key(|&(key, _)| key);
        Fortress { start: self.start.clone(), attacker, positions }
    }

    fn reachable(&self) -> Vec<bool> {
        let (mut is_reachable, mut waiting) = (vec![false; self.vertices.len()], vec![START]);
        while let Some(index) = waiting.pop() {
            if !std::mem::replace(&mut is_reachable[index as usize], true) {
                waiting.extend(
                    self.state(index).children().iter().filter(|&&child| !is_reachable[child as usize]),
                );
            }
        }
        is_reachable
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn add(graph: &mut Graph, parent: Index, mv: &str) -> Index {
        let position = graph.position(parent);
        let mv = position.parse_move(mv).unwrap();
        graph.add((parent, mv), &position.after(mv), State::Unexpanded)
    }

    #[test]
    fn a_break_drops_the_reply_that_allowed_it_and_all_that_only_that_reply_reached() {
        let mut graph = Graph::new(Position::default());
        let reply = add(&mut graph, START, "g1f3");
        let attacks = ["g8f6", "b8c6"].map(|mv| add(&mut graph, reply, mv));
        graph.set_state(START, State::Defended(reply));
        graph.set_state(reply, State::Attacked(attacks.into()));
        assert_eq!(graph.frontier(), attacks);

        graph.set_state(attacks[0], State::Broken);
        graph.back_up_breaks();
        assert!(graph.is_broken(reply) && !graph.is_start_broken());
        assert_eq!(graph.frontier(), [START]);
    }
}
