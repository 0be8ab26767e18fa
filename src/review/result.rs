//! What a search found in one position, in the shape of the JSON output.

use serde::{Deserialize, Serialize};

use super::wording::bounded_score;
use crate::chess::{Color, Move, Position, Variant};
use crate::engine::Report;
use crate::eval::score::Score;
use crate::search::Bound;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PositionResult {
    pub fen: String,
    pub depth: u32,
    pub nodes: u64,
    pub time_ms: u64,
    pub lines: Vec<ResultLine>,
    /// The second best line, where an exercise needed it and `lines` has only one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub runner_up: Option<ResultLine>,
    /// There is an entry for each marked move from this position. The JSON output leaves it out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub evidence: Vec<Evidence>,
}

/// What further searches have found out about a marked move.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Evidence {
    /// The line begins with the marked move.
    pub played: ConfirmedLine,
    pub better: ConfirmedLine,
    pub is_exercise: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ConfirmedLine {
    /// The score of the last search along the line, for the side that begins it.
    pub centipawns: i32,
    pub pv: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ResultLine {
    pub score: Score,
    /// A search that was stopped may have only a bound.
    #[serde(with = "BoundName", default = "exact", skip_serializing_if = "is_exact")]
    pub bound: Bound,
    /// The line's own depth, where that is not the position's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub depth: Option<u32>,
    pub wdl: [u32; 3],
    pub pv: Vec<String>,
}

/// JSON has a bound in lower case. `Bound` itself is public, so its own serialised names have to stay.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Bound", rename_all = "lowercase")]
enum BoundName {
    Upper,
    Lower,
    Exact,
}

fn exact() -> Bound {
    Bound::Exact
}

fn is_exact(bound: &Bound) -> bool {
    *bound == Bound::Exact
}

impl PositionResult {
    pub fn new(position: &Position, variant: Variant, report: &Report) -> Self {
        let lines = report.lines.iter().map(|line| ResultLine {
            score: line.score(),
            bound: line.bound(),
            depth: Some(line.depth()).filter(|&depth| depth != report.depth),
            wdl: report.wdl(line),
            pv: line.moves().iter().map(|mv| mv.to_uci(variant)).collect(),
        });
        let (nodes, time_ms) = (report.statistics.nodes, report.statistics.time.as_millis() as u64);
        Self {
            fen: position.to_string(),
            depth: report.depth,
            nodes,
            time_ms,
            lines: lines.collect(),
            runner_up: None,
            evidence: Vec::new(),
        }
    }

    pub fn best(&self) -> &ResultLine {
        &self.lines[0]
    }

    pub fn depth_of(&self, line: &ResultLine) -> u32 {
        line.depth.unwrap_or(self.depth)
    }

    pub fn second_best(&self) -> Option<&ResultLine> {
        self.lines.get(1).or(self.runner_up.as_ref())
    }
}

impl ResultLine {
    pub fn exact(score: Score, wdl: [u32; 3], pv: Vec<String>) -> Self {
        Self { score, bound: Bound::Exact, depth: None, wdl, pv }
    }

    /// The score from White's side, for people. `turn` begins the line.
    pub fn score_text(&self, turn: Color) -> String {
        bounded_score(self.score, self.bound, turn)
    }

    /// The score for the side whose move led to the line's position, with that move counted towards a mate.
    pub fn score_a_ply_earlier(&self) -> Score {
        match self.score {
            Score::Centipawns(lead) => Score::Centipawns(lead.saturating_neg()),
            Score::Mate(moves @ 1..) => Score::Mate(-moves),
            Score::Mate(moves) => Score::Mate(1_i32.saturating_sub(moves)),
        }
    }

    /// The line as it is seen from before `mv`, which led to its position.
    pub fn preceded_by(&self, mv: String) -> Self {
        let [win, draw, loss] = self.wdl;
        let (score, pv) = (self.score_a_ply_earlier(), [&[mv], &self.pv[..]].concat());
        Self { score, bound: self.bound.for_opponent(), depth: self.depth, wdl: [loss, draw, win], pv }
    }

    pub fn moves(&self, start: &Position) -> Vec<Move> {
        legal_part(&self.pv, start)
    }
}

impl ConfirmedLine {
    pub fn moves(&self, start: &Position) -> Vec<Move> {
        legal_part(&self.pv, start)
    }
}

/// A PV as far as it is legal, since it may come from a damaged checkpoint.
fn legal_part(pv: &[String], start: &Position) -> Vec<Move> {
    let mut position = start.clone();
    let play = |text: &String| position.parse_move(text).ok().inspect(|&mv| position = position.after(mv));
    pv.iter().map_while(play).collect()
}
