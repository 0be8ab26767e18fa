//! The directions in which the weights can move.
//!
//! A few hundred games say little about each of three thousand weights, but much about a table as a whole:
//! that more moves are better, or that knights belong in the centre. So such shapes are learnt as one
//! weight each, and the single weights of a table only slowly.

use std::sync::LazyLock;

use crate::eval::classical::terms::{self, Description, Group};

/// An axis of a table that is shorter than this lists cases, and has no shape.
const SHORTEST_SCALE: usize = 7;
/// The ends of a table lie further apart than most single weights are from zero.
const SHAPE_STEP: f64 = 2.0;

/// The weights that move together, each with its part in the step. A place has two, for the two phases.
pub type Direction = Vec<(usize, f64)>;

pub static ALL: LazyLock<Vec<Direction>> = LazyLock::new(|| {
    // Only a style sets the one, and the other is no count.
    let learnt =
        terms::ALL.iter().filter(|term| ![Group::Forwardness, Group::Drawishness].contains(&term.group));
    learnt.flat_map(patterns).flat_map(in_phases).collect()
});

/// Most knowledge holds in both phases, so their difference gets the smaller step.
fn in_phases(pattern: Vec<(usize, f64)>) -> [Direction; 2] {
    [[1.0, 1.0], [0.4, -0.4]].map(|[middlegame, endgame]| {
        pattern
            .iter()
            .flat_map(|&(place, part)| [(2 * place, part * middlegame), (2 * place + 1, part * endgame)])
            .collect()
    })
}

/// Patterns over the term's places: each alone, all alike, and a slope and a hump along each axis.
fn patterns(term: &Description) -> Vec<Vec<(usize, f64)>> {
    let size = term.places.len();
    let mut patterns: Vec<Vec<_>> =
        term.places.clone().map(|place| vec![(place, (size as f64).sqrt().recip())]).collect();
    let index = |place: usize, axis: usize| {
        (place - term.places.start) / term.shape[axis + 1..].iter().product::<usize>() % term.shape[axis]
    };
    // Each kind of piece has its own good squares.
    let kinds = if term.is(terms::PIECE_SQUARE) { term.shape[1] } else { 1 };
    for kind in (0..kinds).filter(|_| size > 1) {
        let places = || term.places.clone().filter(|&place| kinds == 1 || index(place, 1) == kind);
        patterns.push(places().map(|place| (place, 1.0)).collect());
        for (axis, &length) in term.shape.iter().enumerate().filter(|&(_, &length)| length >= SHORTEST_SCALE)
        {
            let along = |place| 2.0 * index(place, axis) as f64 / (length - 1) as f64 - 1.0;

            patterns.push(places().map(|place| (place, SHAPE_STEP * along(place))).collect());
            patterns.push(places().map(|place| (place, SHAPE_STEP * (0.4 - along(place).powi(2)))).collect());
        }
    }
    patterns
}
