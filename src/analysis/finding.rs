//! What a search found in one position, in the shape of the JSON output.

use serde::{Deserialize, Serialize};

use crate::chess::{Position, Variant};
use crate::engine::Report;
use crate::eval::score::Score;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Finding {
    pub fen: String,
    pub depth: u32,
    pub nodes: u64,
    pub time_ms: u64,
    pub lines: Vec<FoundLine>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FoundLine {
    #[serde(with = "JsonScore")]
    pub score: Score,
    pub wdl: [u32; 3],
    pub pv: Vec<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Score")]
enum JsonScore {
    #[serde(rename = "cp")]
    Centipawns(i32),
    #[serde(rename = "mate")]
    Mate(i32),
}

impl Finding {
    pub fn new(position: &Position, variant: Variant, report: &Report) -> Self {
        let lines = report.lines.iter().map(|line| FoundLine {
            score: line.score(),
            wdl: report.wdl(line),
            pv: line.moves().iter().map(|mv| mv.to_uci(variant)).collect(),
        });
        let (nodes, time_ms) = (report.statistics.nodes, report.statistics.time.as_millis() as u64);
        Self { fen: position.to_string(), depth: report.depth, nodes, time_ms, lines: lines.collect() }
    }

    pub fn best(&self) -> &FoundLine {
        &self.lines[0]
    }
}
