//! The lines are given, so that these tests do not depend on the network.

mod ideas;
mod material;
mod outcomes;
mod positional;
mod tactics;

use super::*;
use crate::chess::{Position, Variant};
use crate::eval::score::Score::{self, Centipawns, Mate};
use crate::notation::parse_moves;
use crate::review::PositionResult;
use crate::review::result::{ConfirmedLine, Evidence, ResultLine};
use crate::review::reviewed::Review;
use crate::review::task::{Node, Played, ReviewTask};

/// `start` is a FEN, the moves that lead to the position, or `FEN: moves`. Each line begins there, and its score is
/// the mover's.
fn explain(start: &str, played: (Score, &str), better: (Score, &str)) -> Explanation {
    explain_as(false, start, played, better)
}

fn explain_as(is_exercise: bool, start: &str, played: (Score, &str), better: (Score, &str)) -> Explanation {
    let (fen, moves) = start.split_once(": ").unwrap_or((start, ""));
    let (root, opening) = fen.parse().map_or((Position::default(), start), |root| (root, moves));
    let mut task = ReviewTask::of_position(1, root.clone(), Variant::Standard);
    let marked_move = played.1.split(' ').next().unwrap();
    for (parent, mv) in
        parse_moves(&root, &format!("{opening} {marked_move}")).unwrap().into_iter().enumerate()
    {
        let (position, played) =
            (task.nodes[parent].position.after(mv), Some(Played { parent, mv: Some(mv), token: 0 }));
        task.nodes.push(Node { position, ply: parent + 1, played, children: Vec::new() });
    }
    let node = task.nodes.len() - 1;
    let [played_line, better_line] = [played, better].map(|(score, line)| {
        let moves = parse_moves(&task.nodes[node - 1].position, line).unwrap();
        ConfirmedLine {
            centipawns: score.centipawns(),
            pv: moves.iter().map(|mv| mv.to_uci(Variant::Standard)).collect(),
        }
    });
    let result = |score, pv: &[String]| {
        let lines = vec![ResultLine::exact(score, [0; 3], pv.into())];
        PositionResult {
            fen: String::new(),
            depth: 1,
            nodes: 0,
            time_ms: 0,
            lines,
            runner_up: None,
            evidence: Vec::new(),
        }
    };
    let reply = match played.0 {
        Centipawns(lead) => Centipawns(-lead),
        Mate(moves) => Mate(if moves > 0 { 1 - moves } else { -moves }),
    };
    let mut results = vec![result(better.0, &better_line.pv); node];
    results.push(result(reply, &played_line.pv[1..]));
    results[node - 1].evidence.push(Evidence { played: played_line, better: better_line, is_exercise });
    Explanation::of(&Review { task: &task, results: &results }.move_to(node).unwrap()).unwrap()
}

/// The first sentence about a move that throws away a level position, with the motifs.
fn blunder(start: &str, played: &str, better: &str) -> String {
    let explanation = explain(start, (Centipawns(-500), played), (Centipawns(0), better));
    let consequence = explanation.why.find(" goes from").unwrap() - " White".len();
    format!("{} {:?}", &explanation.why[..consequence], explanation.motifs())
}
