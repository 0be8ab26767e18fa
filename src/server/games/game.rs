//! A game with variations that is edited on the board. Its nodes keep their numbers, so two pages can share it.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::chess::{Game, Move, Position, Variant};
use crate::notation::token::{Kind, Token};
use crate::notation::{move_name, to_shakmaty};
use crate::review::wording::line_text;
use crate::review::{AuthorNotes, PositionResult};
use crate::server::data;
use crate::tree::words::end_of_game;

/// The whole game is sent to every page after each change.
const MAX_MOVES: usize = 20_000;
const MAX_UNDOS: usize = 100;
const UNTITLED: &str = "Analysis";
/// The list of games shows this many plies of each.
const LISTED_PLIES: usize = 4;

/// A game's id and one of its nodes.
pub type Place = (u64, usize);

pub struct LiveGame {
    pub id: u64,
    pub variant: Variant,
    pub(super) tags: Vec<(String, String)>,
    /// The start is node 0.
    pub(super) nodes: BTreeMap<usize, Node>,
    pub(super) next_node: usize,
    /// The node on the board, or the one at which the game was left.
    pub(super) node: usize,
    /// Goes up with each change of the moves or the tags.
    pub revision: u64,
    /// Whether it has moves that its user has nowhere else.
    pub is_edited: bool,
    pub review: Option<Review>,
    /// The node at which the game had its `Result`.
    pub(super) last_played: usize,
    /// The latest last.
    deletions: Vec<Deletion>,
}

pub struct Review {
    /// The main line as it was reviewed.
    pub nodes: Vec<usize>,
    /// The positions that have had their first search.
    pub done: usize,
    /// These two are empty until the review is complete.
    pub results: Vec<PositionResult>,
    pub page_data: Value,
}

struct Deletion {
    parent: usize,
    /// The first move's place among the parent's moves.
    rank: usize,
    /// The first move, and then those that followed it.
    nodes: Vec<(usize, Node)>,
}

pub(super) struct Node {
    pub position: Position,
    /// `None` at the start.
    pub parent: Option<usize>,
    /// `None` at the start, and for a null move.
    pub mv: Option<Move>,
    name: String,
    /// The first continues this node's line, and the others begin variations.
    pub children: Vec<usize>,
    /// The author's comments and glyphs before and after the move, as the PGN had them.
    pub before: Vec<Token>,
    pub after: Vec<Token>,
    /// The same, as they are shown.
    pub notes: AuthorNotes,
}

impl Node {
    fn new(position: Position, parent: Option<usize>, mv: Option<Move>, name: String) -> Self {
        let (children, before, after, notes) = Default::default();
        Self { position, parent, mv, name, children, before, after, notes }
    }
}

/// The games of a file or of a pasted text.
pub struct Loaded {
    /// At least one.
    pub games: Vec<LiveGame>,
    pub warnings: Vec<String>,
}

impl LiveGame {
    pub fn new(start: Position) -> Self {
        Self {
            id: 0,
            variant: Variant::Standard,
            tags: Vec::new(),
            nodes: BTreeMap::from([(0, Node::new(start, None, None, String::new()))]),
            next_node: 1,
            node: 0,
            revision: 0,
            is_edited: false,
            review: None,
            last_played: 0,
            deletions: Vec::new(),
        }
    }

    /// Refuses a composed position that PGN could not bring back.
    pub fn checked(start: Position) -> Result<Self> {
        ensure!(to_shakmaty(&start).is_some(), "a game cannot begin in this position");
        Ok(Self::new(start))
    }

    pub(super) fn with_id(self, id: u64) -> Self {
        Self { id, ..self }
    }

    pub fn start(&self) -> &Position {
        &self.nodes[&0].position
    }

    pub fn place(&self) -> Place {
        (self.id, self.node)
    }

    pub fn position(&self) -> &Position {
        &self.nodes[&self.node].position
    }

    /// The position on the board, with the moves that led to it.
    pub fn game(&self) -> Game {
        let path: Vec<_> = self.back_from(self.node).map_while(|node| self.nodes[&node].mv).collect();
        let start = self.back_from(self.node).nth(path.len()).unwrap_or(0);
        let mut game = Game::new(self.nodes[&start].position.clone());
        path.into_iter().rev().for_each(|mv| game.play(mv).expect("the move was legal when it was added"));
        game
    }

    /// The moves from the start to the node on the board.
    pub fn line(&self) -> Vec<Option<Move>> {
        let nodes: Vec<_> = self.back_from(self.node).collect();
        nodes.iter().rev().skip(1).map(|node| self.nodes[node].mv).collect()
    }

    /// The node itself, and its ancestors up to the start.
    fn back_from(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |node| self.nodes[node].parent)
    }

    /// The nodes of the main line, from the start.
    pub fn main_line(&self) -> Vec<usize> {
        std::iter::successors(Some(0), |node| self.nodes[node].children.first().copied()).collect()
    }

    pub fn tag(&self, name: &str) -> Option<&str> {
        let value = self.tags.iter().find(|(known, _)| known == name)?.1.trim();
        (!["", "?"].contains(&value)).then_some(value)
    }

    /// Any `Result` is that of the main line as it is now.
    pub fn set_tags(&mut self, tags: Vec<(String, String)>) {
        self.last_played = self.main_line().pop().unwrap_or(0);
        (self.tags, self.revision) = (tags, self.revision + 1);
    }

    pub fn title(&self) -> String {
        match (self.tag("White"), self.tag("Black")) {
            (None, None) => self.tag("Event").unwrap_or(UNTITLED).into(),
            (white, black) => format!("{} - {}", white.unwrap_or("White"), black.unwrap_or("Black")),
        }
    }

    /// What tells games of one title apart.
    pub fn detail(&self) -> String {
        let first_nodes = std::iter::successors(Some(0), |node| self.nodes[node].children.first().copied());
        let moves: Vec<_> =
            first_nodes.skip(1).take(LISTED_PLIES).map_while(|node| self.nodes[&node].mv).collect();
        let opening = if moves.is_empty() {
            self.start().to_string()
        } else {
            line_text(self.start(), &moves, LISTED_PLIES)
        };
        let year = self.tag("Date").and_then(|date| date.get(..4)).filter(|year| !year.contains('?'));
        let facts = [self.tag("Result").filter(|&result| result != "*"), year, Some(&opening)];
        facts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }

    /// Adds a comment for the PGN to the move on the board.
    pub fn add_command(&mut self, command: &str) {
        let comment = Token::new(Kind::Comment, format!("{{{command}}}"));
        self.nodes.entry(self.node).and_modify(|node| node.after.push(comment));
    }

    pub(super) fn is_blank(&self) -> bool {
        let has_nothing = self.nodes.len() == 1
            && self.title() == UNTITLED
            && !self.is_edited
            && self.nodes[&0].after.is_empty();
        has_nothing && *self.start() == Position::default()
    }

    pub(super) fn has_room_for(&self, moves: usize) -> bool {
        self.nodes.len() - 1 + moves <= MAX_MOVES
    }

    /// The position at a node, which another page may have deleted.
    pub fn position_at(&self, node: usize) -> Result<&Position> {
        ensure!(self.nodes.contains_key(&node), "that move has been deleted");
        Ok(&self.nodes[&node].position)
    }

    pub fn visit(&mut self, node: usize) -> Result<()> {
        self.position_at(node)?;
        self.node = node;
        Ok(())
    }

    fn child(&self, node: usize, mv: Option<Move>) -> Option<usize> {
        self.nodes[&node].children.iter().copied().find(|child| self.nodes[child].mv == mv)
    }

    /// The node at the end of a line from the start, if the game has it.
    pub fn find(&self, line: &[Option<Move>]) -> Option<usize> {
        line.iter().try_fold(0, |node, &mv| self.child(node, mv))
    }

    /// Follows a legal line from a node, adding the moves that are new, and visits its end.
    pub fn play(&mut self, mut node: usize, mut line: &[Option<Move>]) -> Result<()> {
        while let Some(child) = line.first().and_then(|&mv| self.child(node, mv)) {
            (node, line) = (child, &line[1..]);
        }
        ensure!(self.has_room_for(line.len()), "a game may have {MAX_MOVES} moves, with its variations");
        self.node = line.iter().fold(node, |parent, &mv| self.add_node(parent, mv));
        Ok(())
    }

    pub(super) fn add_node(&mut self, parent: usize, mv: Option<Move>) -> usize {
        let (before, node) = (&self.nodes[&parent].position, self.next_node);
        let (position, name) = match mv {
            Some(mv) => (before.after(mv), move_name(before, mv)),
            None => (before.after_null_move(), "--".into()),
        };
        self.nodes.insert(node, Node::new(position, Some(parent), mv, name));
        self.nodes.entry(parent).and_modify(|parent| parent.children.push(node));
        self.next_node += 1;
        self.revision += 1;
        node
    }

    /// Makes the line through a node the main line.
    pub fn promote(&mut self, node: usize) -> Result<()> {
        self.position_at(node)?;
        self.revision += 1;
        let path: Vec<_> = self.back_from(node).collect();
        for (&child, &parent) in path.iter().zip(&path[1..]) {
            self.nodes
                .entry(parent)
                .and_modify(|parent| parent.children.sort_by_key(|&other| other != child));
        }
        Ok(())
    }

    /// Deletes a move and all that follow it.
    pub fn delete(&mut self, node: usize) -> Result<()> {
        self.position_at(node)?;
        let Some(parent) = self.nodes[&node].parent else { anyhow::bail!("the start cannot be deleted") };
        let rank = self.nodes[&parent].children.iter().take_while(|&&child| child != node).count();
        self.nodes.entry(parent).and_modify(|parent| _ = parent.children.remove(rank));
        let (mut doomed, mut nodes) = (vec![node], Vec::new());
        while let Some(deleted) = doomed.pop().and_then(|next| self.nodes.remove_entry(&next)) {
            doomed.extend(&deleted.1.children);
            nodes.push(deleted);
        }
        if !self.nodes.contains_key(&self.node) {
            self.node = parent;
        }
        self.deletions.drain(..self.deletions.len().saturating_sub(MAX_UNDOS - 1));
        self.deletions.push(Deletion { parent, rank, nodes });
        self.revision += 1;
        Ok(())
    }

    /// Brings back the moves that were deleted last, and visits the first of them.
    pub fn undo(&mut self) -> Result<()> {
        let last = self.deletions.last().context("no moves have been deleted")?;
        let (first, mv) = (last.nodes[0].0, last.nodes[0].1.mv);
        ensure!(self.child(last.parent, mv).is_none(), "the deleted move has been played again");
        ensure!(self.has_room_for(last.nodes.len()), "the game has no room for the deleted moves");
        if let Some(Deletion { parent, rank, nodes }) = self.deletions.pop() {
            self.nodes.extend(nodes);
            self.nodes
                .entry(parent)
                .and_modify(|parent| parent.children.insert(rank.min(parent.children.len()), first));
        }
        (self.node, self.revision) = (first, self.revision + 1);
        Ok(())
    }

    /// Deletes a move that a player has taken back, for good.
    pub fn take_back(&mut self, node: usize) -> Result<()> {
        self.delete(node).map(|()| self.deletions.clear())
    }

    /// The section `review`.
    pub fn review_data(&self) -> Value {
        json!(self.review.as_ref().map(|Review { nodes, done, page_data, .. }| {
            json!({ "done": done, "total": nodes.len(), "data": page_data, "nodes": nodes })
        }))
    }

    /// The section `game`.
    pub fn data(&self) -> Value {
        let (mut moves, mut parents) = (Vec::new(), vec![0]);
        while let Some(parent) = parents.pop() {
            for &id in &self.nodes[&parent].children {
                let Node { mv, name, notes, .. } = &self.nodes[&id];
                let mut data = json!(notes);
                (data["id"], data["parent"]) = (id.into(), parent.into());
                (data["uci"], data["san"]) = (data::uci(*mv).into(), name.as_str().into());
                moves.push(data);
                parents.push(id);
            }
        }
        let mut data = json!(self.nodes[&0].notes);
        (data["id"], data["fen"]) = (self.id.into(), self.start().to_string().into());
        (data["tags"], data["moves"]) = (json!(self.tags), moves.into());
        data["canUndo"] = (!self.deletions.is_empty()).into();
        data
    }

    /// The section `place`.
    pub fn place_data(&self) -> Value {
        let position = self.position();
        let legal: Value = position.legal_moves().into_iter().map(|mv| data::named(position, mv)).collect();
        let ending = match end_of_game(position) {
            _ if position.is_checkmate() => Some("checkmate"),
            None if self.game().repetitions(position) >= 2 => Some("threefold repetition"),
            ending => ending,
        };
        json!({ "game": self.id, "node": self.node, "fen": position.to_string(), "legal": legal, "ending": ending })
    }
}
