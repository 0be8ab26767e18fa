//! The games of a repertoire as one graph of positions, in which transpositions meet.

use std::collections::{HashMap, HashSet};

use crate::chess::{Color, Move, Position};
use crate::notation::nag;
use crate::notation::token::{Kind, Token};
use crate::review::ReviewTask;

pub struct Repertoire<'a> {
    /// The side whose moves are fixed.
    pub side: Color,
    pub games: Vec<&'a ReviewTask>,
    pub vertices: Vec<Vertex<'a>>,
    vertex_by_key: HashMap<u64, usize>,
    /// The vertices at which games begin, the earliest in a game of chess first.
    starts: Vec<usize>,
}

/// A position of the repertoire, however often the file has it.
pub struct Vertex<'a> {
    /// Where the file has it first.
    pub place: Place<'a>,
    pub edges: Vec<Edge<'a>>,
}

/// A move of the repertoire, however often the file has it.
#[derive(Clone, Copy)]
pub struct Edge<'a> {
    pub mv: Move,
    /// Where the file has it first: the node before it and the node after it.
    pub from: Place<'a>,
    pub to: Place<'a>,
}

/// A node of one of the file's games.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub game: &'a ReviewTask,
    pub node: usize,
}

impl<'a> Repertoire<'a> {
    pub fn new(side: Color, games: Vec<&'a ReviewTask>) -> Self {
        let sound = games.iter().flat_map(|game| edges(game)).filter(|edge| !edge.to.is_condemned());
        let has_sound_move: HashSet<_> = sound.map(|edge| edge.from.position().key()).collect();
        // A move of the user's that they mark as bad, where they have another, only illustrates a trap.
        let is_illustration = |edge: &Edge| {
            let position = edge.from.position();
            position.turn() == side && edge.to.is_condemned() && has_sound_move.contains(&position.key())
        };
        let (vertices, vertex_by_key, starts) = Default::default();
        let mut repertoire = Self { side, games: games.clone(), vertices, vertex_by_key, starts };
        for game in games {
            let mut reached = HashSet::from([0]);
            for edge in edges(game).filter(|edge| !is_illustration(edge)) {
                if reached.contains(&edge.from.node) {
                    reached.insert(edge.to.node);
                    repertoire.add(edge);
                }
            }
        }
        let vertices = &repertoire.vertices;
        repertoire.starts.sort_by_key(|&start| {
            let position = vertices[start].position();
            (
                std::cmp::Reverse(position.occupied().count()),
                position.fullmove_number(),
                position.turn().index(),
            )
        });
        repertoire
    }

    fn add(&mut self, edge: Edge<'a>) {
        let [from, _] = [edge.from, edge.to].map(|place| {
            *self.vertex_by_key.entry(place.position().key()).or_insert_with(|| {
                self.vertices.push(Vertex { place, edges: Vec::new() });
                self.vertices.len() - 1
            })
        });
        if self.vertices[from].edge(edge.mv).is_none() {
            self.vertices[from].edges.push(edge);
        }
        self.starts.extend((edge.from.node == 0).then_some(from));
    }

    /// The earliest position at which one of the games begins.
    pub fn start(&self) -> Option<&Position> {
        self.starts.first().map(|&start| self.vertices[start].position())
    }

    pub fn find(&self, position: &Position) -> Option<usize> {
        self.vertex_by_key.get(&position.key()).copied()
    }

    /// Whether the user is to move.
    pub fn is_own(&self, vertex: &Vertex) -> bool {
        vertex.position().turn() == self.side
    }

    /// The user's moves.
    pub fn answers(&self) -> impl Iterator<Item = &Edge<'a>> {
        self.vertices.iter().filter(|vertex| self.is_own(vertex)).flat_map(|vertex| &vertex.edges)
    }

    /// White's first move, if this is a repertoire for Black against that move alone.
    pub fn subject(&self) -> Option<Edge<'a>> {
        let start = &self.vertices[self.find(&Position::default())?];
        (!self.is_own(start) && start.edges.len() == 1).then(|| start.edges[0])
    }

    /// Whether the file branches at the user's moves and hardly at the opponent's, as one for the other side does.
    pub fn looks_like_other_side(&self) -> bool {
        let forks = |is_own| {
            self.vertices
                .iter()
                .filter(|vertex| self.is_own(vertex) == is_own && vertex.edges.len() > 1)
                .count()
        };
        forks(true) > 1 + 2 * forks(false)
    }

    /// The chance of each vertex, given the vertices that follow each and their shares. A game's start has a chance of
    /// 1, unless an earlier game leads to it.
    pub fn chances(&self, successors: &[Vec<(usize, f64)>]) -> Vec<f64> {
        let (mut chances, mut is_seen) = (vec![0.0; self.vertices.len()], vec![false; self.vertices.len()]);
        let mut postorder = Vec::new();
        for &start in &self.starts {
            if std::mem::replace(&mut is_seen[start], true) {
                continue;
            }
            chances[start] = 1.0;
            let mut path = vec![(start, successors[start].iter())];
            while let Some((vertex, rest)) = path.last_mut() {
                if let Some(&(next, _)) =
                    rest.find(|&&(next, _)| !std::mem::replace(&mut is_seen[next], true))
                {
                    path.push((next, successors[next].iter()));
                } else {
                    postorder.push(*vertex);
                    path.pop();
                }
            }
        }
        // In this order only a repetition leads to a vertex that is done, and it adds nothing.
        let mut is_done = vec![false; self.vertices.len()];
        for &vertex in postorder.iter().rev() {
            is_done[vertex] = true;
            for &(next, share) in successors[vertex].iter().filter(|&&(next, _)| !is_done[next]) {
                chances[next] = f64::min(1.0, chances[next] + chances[vertex] * share);
            }
        }
        chances
    }
}

/// A game's moves other than null moves, each after the one that it follows.
fn edges(game: &ReviewTask) -> impl Iterator<Item = Edge<'_>> {
    (0..game.nodes.len()).filter_map(|node| Place { game, node }.arrival())
}

impl<'a> Vertex<'a> {
    pub fn position(&self) -> &'a Position {
        self.place.position()
    }

    pub fn edge(&self, mv: Move) -> Option<&Edge<'a>> {
        self.edges.iter().find(|edge| edge.mv == mv)
    }
}

impl<'a> Place<'a> {
    pub fn position(self) -> &'a Position {
        &self.game.nodes[self.node].position
    }

    /// The move that leads here. `None` at the start and after a null move.
    pub fn arrival(self) -> Option<Edge<'a>> {
        let played = self.game.nodes[self.node].played?;
        Some(Edge { mv: played.mv?, from: Self { node: played.parent, ..self }, to: self })
    }

    /// The moves from the start of its game.
    pub fn path(self) -> Vec<Move> {
        let mut moves: Vec<_> = self.game.moves_back_from(self.node).filter_map(|played| played.mv).collect();
        moves.reverse();
        moves
    }

    /// The index of the first token after the move that leads here.
    pub fn next_token(self) -> usize {
        self.game.nodes[self.node].played.map_or(0, |played| played.token + 1)
    }

    /// The user's marks and comments on the move that leads here.
    pub fn notes(self) -> impl Iterator<Item = &'a Token> {
        let is_note = |token: &&Token| {
            token.kind == Kind::Glyph || (token.comment().is_some() && !token.is_unclosed_comment())
        };
        self.game.tokens()[self.next_token()..].iter().take_while(is_note)
    }

    pub fn nags(self) -> impl Iterator<Item = u8> {
        self.notes().filter_map(Token::nag)
    }

    fn is_condemned(self) -> bool {
        self.nags().any(|mark| [nag::MISTAKE, nag::BLUNDER].contains(&mark))
    }
}
