//! How likely each of the opponent's replies is, and which of them the repertoire does not cover.
//!
//! The shares begin as the engine's. The built-in book, the repertoire itself and the games are blended in, in that
//! order, each as far as it can be trusted.

use std::collections::HashMap;

use super::game_counts::GameCounts;
use super::graph::{Repertoire, Vertex};
use super::searches::{Results, Scan};
use crate::book::Book;
use crate::chess::Move;

/// A move that gives away this much of the expected score, or 20 centipawns, is e times less likely.
const TEMPERATURE: f64 = 0.025;
/// The replies that the user has written down share this weight, since the user expects to meet them.
const WRITTEN_WEIGHT: f64 = 0.1;
/// The book and the engine together weigh as much as this many games.
const PRIOR_GAMES: f64 = 2.0;
/// A reply that neither the book nor the games have is good if it is among this many of the engine's best.
const GOOD_REPLIES: usize = 2;

pub struct Replies {
    /// For each vertex. It is empty where the user is to move.
    by_vertex: Vec<Vec<Reply>>,
    /// For each vertex, the chance that a game reaches it.
    pub chances: Vec<f64>,
}

struct Reply {
    mv: Move,
    share: f64,
    is_good_or_common: bool,
}

/// A reply that the file does not have in a position where it has others.
pub struct Uncovered {
    pub vertex: usize,
    pub mv: Move,
    pub chance: f64,
}

impl Replies {
    pub fn new(repertoire: &Repertoire, counts: &GameCounts, scans: &[Scan], results: &Results) -> Self {
        let (book, subject) = (Book::main(), repertoire.subject());
        let replies = |(index, vertex): (usize, &Vertex)| match subject {
            _ if repertoire.is_own(vertex) => Vec::new(),
            Some(first) if first.from.position().key() == vertex.position().key() => {
                vec![Reply { mv: first.mv, share: 1.0, is_good_or_common: true }]
            }
            _ => {
                let best = results.best_move(vertex.position());
                weigh(vertex, &scans[index], best, &book, |mv| counts.of(index, mv))
            }
        };
        let by_vertex: Vec<_> = repertoire.vertices.iter().enumerate().map(replies).collect();
        let successors = repertoire.vertices.iter().zip(&by_vertex).map(|(vertex, replies)| {
            // Of several answers, the user is taken to play each as often.
            let answers = vertex.edges.iter().filter(|_| repertoire.is_own(vertex));
            let answers = answers.map(|edge| (edge.mv, 1.0 / vertex.edges.len() as f64));
            let moves = answers.chain(replies.iter().map(|reply| (reply.mv, reply.share)));
            moves
                .filter_map(|(mv, share)| Some((repertoire.find(&vertex.position().after(mv))?, share)))
                .collect()
        });
        Self { chances: repertoire.chances(&successors.collect::<Vec<_>>()), by_vertex }
    }

    /// The good or common ones that come up with at least `min_chance`. Replies that lead to one position count as
    /// one, which is the likeliest of them. Where a line ends, no reply is missing.
    pub fn uncovered(&self, repertoire: &Repertoire, min_chance: f64) -> Vec<Uncovered> {
        let mut all = Vec::new();
        for (index, vertex) in
            repertoire.vertices.iter().enumerate().filter(|(_, vertex)| !vertex.edges.is_empty())
        {
            let is_missing = |reply: &&Reply| reply.is_good_or_common && vertex.edge(reply.mv).is_none();
            all.extend(self.by_vertex[index].iter().filter(is_missing).map(|reply| Uncovered {
                vertex: index,
                mv: reply.mv,
                chance: self.chances[index] * reply.share,
            }));
        }
        all.sort_by(|first, second| second.chance.total_cmp(&first.chance));
        let (mut merged, mut index_by_key) = (Vec::<Uncovered>::new(), HashMap::new());
        for reply in all {
            let key = repertoire.vertices[reply.vertex].position().after(reply.mv).key();
            let index = *index_by_key.entry(key).or_insert(merged.len());
            match merged.get_mut(index) {
                Some(likeliest) => likeliest.chance += reply.chance,
                None => merged.push(reply),
            }
        }
        merged.retain(|reply| reply.chance >= min_chance);
        merged
    }
}

/// Every legal reply with its share. `best` is the choice of the full search, which overrules the scan's.
fn weigh(
    vertex: &Vertex,
    scan: &Scan,
    best: Option<Move>,
    book: &Book,
    games: impl Fn(Move) -> (u64, u64),
) -> Vec<Reply> {
    let top = scan.first().map_or(0.0, |&(_, expected)| expected);
    let engine_weight = |mv| match scan.iter().find(|&&(scanned, _)| scanned == mv) {
        _ if Some(mv) == best => 1.0,
        Some((_, expected)) => f64::exp((expected - top) / TEMPERATURE),
        None => 0.0,
    };
    let book_moves = book.moves(vertex.position());
    let book_weight =
        |mv| book_moves.iter().find(|entry| entry.mv == mv).map_or(0.0, |entry| f64::from(entry.weight));
    let is_good = |mv| {
        engine_weight(mv) >= 0.5
            && (Some(mv) == best || scan.iter().take(GOOD_REPLIES).any(|&(good, _)| good == mv))
    };
    let reply = |mv| Reply {
        mv,
        share: 0.0,
        is_good_or_common: is_good(mv) || book_weight(mv) > 0.0 || games(mv).0 > 0,
    };
    let mut replies: Vec<_> = vertex.position().legal_moves().into_iter().map(reply).collect();

    // The more moves the book has in a position, the fewer of the usual ones it is likely to lack.
    let (book_size, played) = (book_moves.len() as f64, best.map_or(0, |mv| games(mv).1) as f64);
    blend(&mut replies, 1.0, engine_weight);
    blend(&mut replies, book_size / (book_size + 1.0), book_weight);
    blend(&mut replies, WRITTEN_WEIGHT, |mv| f64::from(vertex.edge(mv).is_some()));
    blend(&mut replies, played / (played + PRIOR_GAMES), |mv| games(mv).0 as f64);
    replies
}

/// Hands the part `trust` of all shares out again, in proportion to `weight`, unless no move has any.
fn blend(replies: &mut [Reply], trust: f64, weight: impl Fn(Move) -> f64) {
    let total: f64 = replies.iter().map(|reply| weight(reply.mv)).sum();
    for reply in replies.iter_mut().filter(|_| total > 0.0) {
        reply.share = (1.0 - trust) * reply.share + trust * weight(reply.mv) / total;
    }
}
