//! What a search found in one position, in the shape of the JSON output.

use serde::{Deserialize, Serialize};

use crate::chess::{Move, Position, Variant};
use crate::engine::Report;
use crate::eval::score::Score;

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
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ResultLine {
    pub score: Score,
    pub wdl: [u32; 3],
    pub pv: Vec<String>,
}

impl PositionResult {
    pub fn new(position: &Position, variant: Variant, report: &Report) -> Self {
        let lines = report.lines.iter().map(|line| ResultLine {
            score: line.score(),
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
        }
    }

    pub fn best(&self) -> &ResultLine {
        &self.lines[0]
    }

    pub fn second_best(&self) -> Option<&ResultLine> {
        self.lines.get(1).or(self.runner_up.as_ref())
    }
}

impl ResultLine {
    /// The PV as far as it is legal, since it may come from a damaged checkpoint.
    pub fn moves(&self, start: &Position) -> Vec<Move> {
        let mut position = start.clone();
        let play =
            |text: &String| position.parse_move(text).ok().inspect(|&mv| position = position.after(mv));
        self.pv.iter().map_while(play).collect()
    }
}
