//! The lines in a saved hash file.
//!
//! The file has only the keys of their positions, so the positions are found by walking from a known one.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use anyhow::ensure;

use super::Item;
use crate::chess::{Move, Position};
use crate::engine::saved_lines;
use crate::eval::Evaluation;
use crate::search::Line;
use crate::tree::ImportedLine;

/// An analysed position is looked for this many plies from the start and from each one that has been found.
const LOOKAHEAD_PLIES: usize = 2;

pub fn read(path: &Path, start: &Position, on_warning: impl FnOnce(String)) -> Item {
    let mut unfound = HashMap::<u64, Vec<Line>>::new();
    for (key, lines) in saved_lines(path)? {
        unfound.entry(key).or_default().extend(lines);
    }
    // The file has only a checksum of its evaluation, so its values are taken for the built-in network's.
    let model = Evaluation::default().wdl_model();
    let (mut imported, mut queue, mut seen) = (Vec::new(), vec![start.clone()], HashSet::new());
    while let Some(position) = queue.pop().filter(|_| !unfound.is_empty()) {
        if !seen.insert(position.key()) {
            continue;
        }
        for (approach, analysed) in nearby(&position) {
            let Some(lines) = unfound.remove(&analysed.key()) else { continue };
            imported.push(ImportedLine { start: position.clone(), moves: approach, score: None });
            for line in lines {
                let positions = positions_along(&analysed, &line.moves);
                let moves = line.moves[..positions.len() - 1].to_vec();
                imported.push(ImportedLine {
                    start: analysed.clone(),
                    moves,
                    score: Some(model.score(line.value)),
                });
                queue.extend(positions);
            }
        }
    }
    ensure!(
        !imported.is_empty(),
        "it has no lines at or near {start}; --fen or --moves names another position"
    );
    if !unfound.is_empty() {
        on_warning(format!("{} analysed positions do not connect to {start}", unfound.len()));
    }
    Ok(imported)
}

/// The position and those up to [`LOOKAHEAD_PLIES`] after it, nearest first, each with the moves to it.
fn nearby(position: &Position) -> Vec<(Vec<Move>, Position)> {
    let (mut found, mut next) = (vec![(Vec::new(), position.clone())], 0);
    while let Some((moves, position)) =
        found.get(next).filter(|(moves, _)| moves.len() < LOOKAHEAD_PLIES).cloned()
    {
        found.extend(
            position.legal_moves().into_iter().map(|mv| ([&moves[..], &[mv]].concat(), position.after(mv))),
        );
        next += 1;
    }
    found
}

/// From `start` on, as far as the moves are legal: keys can collide.
fn positions_along(start: &Position, moves: &[Move]) -> Vec<Position> {
    let mut moves = moves.iter();
    let next =
        |position: &Position| moves.next().filter(|&&mv| position.is_legal(mv)).map(|&mv| position.after(mv));
    std::iter::successors(Some(start.clone()), next).collect()
}
