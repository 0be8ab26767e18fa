//! What an engine says during one search.

use std::time::Duration;

use crate::eval::score::Score;

/// One `info` line.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Info {
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
    pub score: Option<Score>,
    /// The score is only a lower or an upper bound.
    pub is_bound: bool,
    /// The line is the second best or worse of a MultiPV search.
    pub is_alternative: bool,
    pub pv: Vec<String>,
    /// The line as the engine wrote it.
    pub text: String,
}

impl Info {
    /// Words that may end a `pv`, as the protocol does not say that it comes last.
    const KEYWORDS: [&str; 16] = [
        "depth",
        "seldepth",
        "time",
        "nodes",
        "multipv",
        "score",
        "wdl",
        "currmove",
        "currmovenumber",
        "hashfull",
        "nps",
        "tbhits",
        "cpuload",
        "string",
        "refutation",
        "currline",
    ];

    pub fn parse(line: &str) -> Self {
        let mut info = Self { text: line.to_owned(), ..Self::default() };
        let mut words = line.split_ascii_whitespace().peekable();
        while let Some(word) = words.next() {
            match word {
                "depth" => info.depth = number(words.next()),
                "nodes" => info.nodes = number(words.next()),
                "cp" => info.score = number(words.next()).map(Score::Centipawns),
                "mate" => info.score = number(words.next()).map(Score::Mate),
                "lowerbound" | "upperbound" => info.is_bound = true,
                "multipv" => info.is_alternative = number(words.next()).is_some_and(|rank: u32| rank > 1),
                "pv" => {
                    while let Some(word) = words.next_if(|word| !Self::KEYWORDS.contains(word)) {
                        info.pv.push(word.to_owned());
                    }
                }
                "string" => break,
                _ => {}
            }
        }
        info
    }

    pub fn exact_score(&self) -> Option<Score> {
        self.score.filter(|_| !self.is_bound)
    }
}

fn number<T: std::str::FromStr>(word: Option<&str>) -> Option<T> {
    word?.parse().ok()
}

/// A finished search.
#[derive(Clone, Debug, Default)]
pub struct Reply {
    /// The move as the engine wrote it, legal or not.
    pub best_move: String,
    /// The lines that have a score or a PV, oldest first.
    pub lines: Vec<Info>,
    /// The last count reported.
    pub nodes: Option<u64>,
    /// The time from sending `go` to reading `bestmove`.
    pub elapsed: Duration,
}

impl Reply {
    /// The lines about the best move, newest first.
    pub fn main_lines(&self) -> impl Iterator<Item = &Info> {
        self.lines.iter().rev().filter(|info| !info.is_alternative)
    }

    /// The score of the last main line.
    pub fn score(&self) -> Option<Score> {
        self.main_lines().find_map(|info| info.score)
    }

    pub fn depth(&self) -> Option<u32> {
        self.main_lines().find_map(|info| info.depth)
    }

    pub(super) fn add(&mut self, info: Info) {
        self.nodes = info.nodes.or(self.nodes);
        if info.score.is_some() || !info.pv.is_empty() {
            self.lines.push(info);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fields_may_come_in_any_order() {
        let info = Info::parse("info pv e2e4 e7e5 score mate -3 upperbound nodes 5000000000 depth 7");
        assert_eq!(info.pv, ["e2e4", "e7e5"]);
        assert_eq!((info.score, info.is_bound), (Some(Score::Mate(-3)), true));
        assert_eq!((info.depth, info.nodes), (Some(7), Some(5_000_000_000)));
    }

    #[test]
    fn the_score_is_that_of_the_last_main_line() {
        let mut reply = Reply::default();
        for line in [
            "info depth 1 multipv 1 score cp 5 pv a2a3",
            "info depth 2 multipv 1 score cp 20 pv e2e4",
            "info depth 2 multipv 2 score cp 10 pv d2d4",
            "info depth 3 nodes 90 currmove e2e4",
            "info string score cp 999",
        ] {
            reply.add(Info::parse(line));
        }
        assert_eq!(
            (reply.score(), reply.depth(), reply.nodes),
            (Some(Score::Centipawns(20)), Some(2), Some(90))
        );
    }
}
