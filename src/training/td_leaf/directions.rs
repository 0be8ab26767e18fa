//! The basis in which TD-Leaf updates the weights.
//!
//! A few hundred games say little about each of three thousand weights, but much about a table as a whole:
//! that more mobility is better, or that knights belong in the centre. So each table's mean, slope and
//! curvature are learnt as one parameter each, and its single weights only slowly.

use std::sync::LazyLock;

use crate::eval::classical::terms::{self, Description, Group};

/// A table's axis that is shorter than this enumerates cases, so it gets no slope or curvature.
const SHORTEST_SCALE: usize = 7;
/// The step for slopes and curvatures. A table's range is wider than most single weights are large.
const SHAPE_STEP: f64 = 2.0;

/// A basis vector, as (weight, coefficient) pairs. Weight `2 * coordinate` is the middlegame's, and the next the
/// endgame's.
pub type Direction = Vec<(usize, f64)>;

pub static ALL: LazyLock<Vec<Direction>> = LazyLock::new(|| {
    // Only a style sets `Forwardness`, and scale factors are not linear terms.
    let learnt =
        terms::ALL.iter().filter(|term| ![Group::Forwardness, Group::Drawishness].contains(&term.group));
    learnt.flat_map(patterns).flat_map(in_phases).collect()
});

/// Most knowledge holds in both phases, so their difference gets the smaller step.
fn in_phases(pattern: Vec<(usize, f64)>) -> [Direction; 2] {
    [[1.0, 1.0], [0.4, -0.4]].map(|[middlegame, endgame]| {
        pattern
            .iter()
            .flat_map(|&(index, part)| [(2 * index, part * middlegame), (2 * index + 1, part * endgame)])
            .collect()
    })
}

/// Vectors over the term's weights: each alone, a constant, and a slope and a parabola along each axis.
fn patterns(term: &Description) -> Vec<Vec<(usize, f64)>> {
    let size = term.indices.len();
    let mut patterns: Vec<Vec<_>> =
        term.indices.clone().map(|index| vec![(index, (size as f64).sqrt().recip())]).collect();
    let coordinate = |index: usize, axis: usize| {
        (index - term.indices.start) / term.shape[axis + 1..].iter().product::<usize>() % term.shape[axis]
    };
    // The piece-square table of each kind of piece is learnt separately.
    let kinds = if term.is(terms::PIECE_SQUARE) { term.shape[1] } else { 1 };
    for kind in (0..kinds).filter(|_| size > 1) {
        let indices = || term.indices.clone().filter(|&index| kinds == 1 || coordinate(index, 1) == kind);
        patterns.push(indices().map(|index| (index, 1.0)).collect());
        for (axis, &length) in term.shape.iter().enumerate().filter(|&(_, &length)| length >= SHORTEST_SCALE)
        {
            let along = |index| 2.0 * coordinate(index, axis) as f64 / (length - 1) as f64 - 1.0;

            patterns.push(indices().map(|index| (index, SHAPE_STEP * along(index))).collect());
            patterns
                .push(indices().map(|index| (index, SHAPE_STEP * (0.4 - along(index).powi(2)))).collect());
        }
    }
    patterns
}
