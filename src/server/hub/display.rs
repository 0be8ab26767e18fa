//! What the page shows of the engine: the lines, the statistics, the plot and any growth.

use std::time::Duration;

use serde_json::{Value, json};

use crate::chess::{Color, Position};
use crate::engine::{Line, Report, Statistics};
use crate::search::Bound;
use crate::server::data;
use crate::server::searcher::Search;
use crate::tree::GrowthProgress;

/// The plot follows no more moves than these.
const PLOTTED_LINES: usize = 5;

pub struct Display {
    /// Only the results of searches with this one's subject are shown.
    subject: Search,
    lines: Vec<Value>,
    depth: u32,
    statistics: Option<Statistics>,
    /// One sample for each depth.
    plot: Vec<(u32, Value)>,
    /// The time of the subject's earlier searches, so that the plot goes on after a pause.
    earlier_time: Duration,
    growth: Value,
}

impl Display {
    pub fn new(subject: Search) -> Self {
        let (lines, depth, statistics, plot, earlier_time, growth) = Default::default();
        Self { subject, lines, depth, statistics, plot, earlier_time, growth }
    }

    pub fn turn_to(&mut self, search: &Search) {
        if !self.subject.has_subject_of(search) {
            *self = Self { growth: self.growth.take(), ..Self::new(search.clone()) };
        }
    }

    pub fn begin_search(&mut self) {
        self.earlier_time += self.statistics.take().map_or(Duration::ZERO, |statistics| statistics.time);
    }

    pub fn show_statistics(&mut self, search: &Search, statistics: Statistics) {
        if self.subject.has_subject_of(search) {
            self.statistics = Some(statistics);
        }
    }

    pub fn show_lines(&mut self, search: &Search, report: &Report) {
        if !self.subject.has_subject_of(search) || report.best_move().is_none() {
            return;
        }
        let position = search.game.position();
        self.lines = report.lines.iter().map(|line| line_data(position, report, line)).collect();
        (self.depth, self.statistics) = (report.depth, Some(report.statistics));
        if report.lines[0].bound() == Bound::Exact
            && self.plot.last().is_none_or(|&(depth, _)| depth < report.depth)
        {
            let scored = |line: &Line| data::scored(position, line.moves()[0], line.score(), line.bound());
            let lines: Value = report.lines.iter().take(PLOTTED_LINES).map(scored).collect();
            let time = (self.earlier_time + report.statistics.time).as_millis() as u64;
            self.plot.push((report.depth, json!({ "time": time, "depth": report.depth, "lines": lines })));
        }
    }

    pub fn show_growth(&mut self, root: &Position, progress: &GrowthProgress) {
        let in_hand = progress.in_hand.as_ref().map(|search| {
            json!({
                "path": search.path.as_ref().map(|path| data::line(root, path)),
                "fen": search.position.to_string(),
                "depth": search.depth,
                "score": data::score(search.score, Bound::Exact, search.position.turn()),
                "moves": data::line(&search.position, &search.line),
            })
        });
        self.growth = json!({
            "fen": root.to_string(),
            "nodes": progress.nodes,
            "searches": progress.searches,
            "time": progress.time.as_millis() as u64,
            "inHand": in_hand,
        });
    }

    pub fn end_growth(&mut self) {
        self.growth = Value::Null;
    }

    /// The section `engine`, without the settings.
    pub fn data(&self) -> Value {
        let statistics = self.statistics.map(|statistics| {
            json!({
                "depth": self.depth,
                "nodes": statistics.nodes,
                "nps": statistics.nodes_per_second(),
                "hashfull": statistics.hashfull,
                "tbhits": statistics.tablebase_hits,
                "time": statistics.time.as_millis() as u64,
            })
        });
        let fen = self.subject.game.position().to_string();
        json!({ "fen": fen, "lines": self.lines, "statistics": statistics, "growth": self.growth })
    }

    pub fn plot(&self) -> Value {
        self.plot.iter().map(|(_, sample)| sample.clone()).collect()
    }
}

fn line_data(position: &Position, report: &Report, line: &Line) -> Value {
    let mut wdl = report.wdl(line);
    if position.turn() == Color::Black {
        wdl.reverse();
    }
    json!({
        "depth": line.depth(),
        "score": data::score(line.score(), line.bound(), position.turn()),
        "wdl": wdl,
        "moves": data::line(position, line.moves()),
    })
}
