//! The engine's events and options as UCI text.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Write};
use std::sync::Arc;

use crossbeam::channel::Sender;
use parking_lot::Mutex;

use super::command::Command;
use super::display;
use crate::chess::{Move, Variant};
use crate::engine::{Event, Line, OptionInfo, OptionKind, Report, Statistics};
use crate::eval::score::Score;
use crate::platform::Backend;
use crate::platform::build::VERSION;
use crate::search::Bound;

pub const NO_MOVE: &str = "bestmove (none)";

/// The options that change how a search is printed.
#[derive(Clone, Copy, Default)]
pub struct Format {
    pub variant: Variant,
    pub shows_wdl: bool,
}

/// Standard output, for any thread.
#[derive(Clone)]
pub(super) struct Output {
    commands: Sender<Command>,
    log: Arc<Mutex<Option<Arc<File>>>>,
}

impl Output {
    pub fn new(commands: Sender<Command>) -> Self {
        Self { commands, log: Arc::default() }
    }

    pub fn log_to(&self, file: Option<Arc<File>>) {
        *self.log.lock() = file;
    }

    /// Copies lines to the debug log, each after `direction`. A full disk must not end the analysis.
    pub fn log(&self, direction: &str, text: &str) {
        if let Some(mut file) = self.log.lock().as_deref() {
            let _ =
                text.lines().try_for_each(|line| file.write_all(format!("{direction} {line}\n").as_bytes()));
        }
    }

    /// Writes one or more lines in one piece. If the GUI has closed the pipe, the engine quits.
    pub fn line(&self, text: &str) {
        self.log("<<", text);
        if io::stdout().write_all(format!("{text}\n").as_bytes()).is_err() {
            let _ = self.commands.send(Command::Quit);
        }
    }

    pub fn event(&self, event: &Event, format: Format) {
        self.line(&event_text(event, format));
    }

    /// Notices and warnings, which look the same in any format.
    pub fn events(&self, events: &[Event]) {
        events.iter().for_each(|event| self.event(event, Format::default()));
    }

    pub fn error(&self, cause: impl Display) {
        self.line(&error(cause));
    }

    pub fn warnings(&self, causes: &[String]) {
        causes.iter().for_each(|cause| self.line(&warning(cause)));
    }
}

/// Messages quote input, in which a control character could pass for the end of the line.
pub fn info_string(message: &str) -> String {
    const MAX_CHARACTERS: usize = 2000;
    let printable = message.chars().map(|letter| if letter.is_control() { ' ' } else { letter });
    "info string ".chars().chain(printable.take(MAX_CHARACTERS)).collect()
}

pub fn error(cause: impl Display) -> String {
    info_string(&format!("ERROR {cause}"))
}

pub fn warning(cause: &str) -> String {
    info_string(&format!("WARNING {cause}"))
}

pub fn in_use(evaluation: &str) -> String {
    info_string(&display::in_use(evaluation, Backend::fastest()))
}

pub fn introduction(options: &[OptionInfo], evaluation: &str) -> String {
    let mut text = format!("id name Rookery {VERSION}\nid author the Rookery developers\n");
    for OptionInfo { name, kind, .. } in options {
        let kind = match kind {
            OptionKind::Check { default } => format!("check default {default}"),
            OptionKind::Spin { default, min, max } => format!("spin default {default} min {min} max {max}"),
            OptionKind::Text => "string default <empty>".into(),
            OptionKind::TextWithDefault { default } => format!("string default {default}"),
            OptionKind::Button => "button".into(),
            OptionKind::Combo { default, choices } => {
                format!("combo default {default} var {}", choices.join(" var "))
            }
        };
        text += &format!("option name {name} type {kind}\n");
    }
    text + &in_use(evaluation) + "\nuciok"
}

pub fn event_text(event: &Event, format: Format) -> String {
    match event {
        Event::Lines(report) => info_lines(report, format),
        Event::Progress { statistics, current } => format!(
            "info depth {} {} currmove {} currmovenumber {}",
            current.depth,
            statistics_text(statistics),
            current.mv.to_uci(format.variant),
            current.number
        ),
        Event::Notice(text) => info_string(text),
        Event::Warning(cause) => warning(cause),
    }
}

/// En Croissant shows only blocks of one depth. So lines of several depths come first under the depth that all of them have
/// reached, and then each under its own.
fn info_lines(report: &Report, format: Format) -> String {
    let block = |shared_depth: Option<u32>| {
        (1..).zip(&report.lines).map(move |(number, line)| {
            info_line(report, number, line, shared_depth.unwrap_or(line.depth()), format)
        })
    };
    let depths = || report.lines.iter().map(Line::depth);
    let level_block = (depths().min() < depths().max()).then(|| block(depths().min()));
    level_block.into_iter().flatten().chain(block(None)).collect::<Vec<_>>().join("\n")
}

fn info_line(report: &Report, number: usize, line: &Line, depth: u32, format: Format) -> String {
    let score = match line.score() {
        Score::Centipawns(centipawns) => format!("cp {centipawns}"),
        Score::Mate(moves) => format!("mate {moves}"),
    };
    if line.moves().is_empty() {
        return format!("info depth 0 score {score}");
    }
    let bound = match line.bound() {
        Bound::Exact => "",
        Bound::Lower => " lowerbound",
        Bound::Upper => " upperbound",
    };
    let [win, draw, loss] = report.wdl(line);
    let wdl = if format.shows_wdl { format!(" wdl {win} {draw} {loss}") } else { String::new() };
    let moves: Vec<_> = line.moves().iter().map(|mv| mv.to_uci(format.variant)).collect();
    let (seldepth, statistics) = (line.seldepth(), statistics_text(&report.statistics));
    format!(
        "info depth {depth} seldepth {seldepth} multipv {number} score {score}{bound}{wdl} {statistics} pv {}",
        moves.join(" ")
    )
}

fn statistics_text(statistics: &Statistics) -> String {
    let Statistics { nodes, time, hashfull, tablebase_hits } = statistics;
    format!(
        "nodes {nodes} nps {} hashfull {hashfull} tbhits {tablebase_hits} time {}",
        statistics.nodes_per_second(),
        time.as_millis()
    )
}

pub fn best_move(report: &Report, variant: Variant) -> String {
    let text = |mv: Move| mv.to_uci(variant);
    match (report.best_move().map(text), report.ponder_move().map(text)) {
        (Some(best), Some(reply)) => format!("bestmove {best} ponder {reply}"),
        (Some(best), None) => format!("bestmove {best}"),
        (None, _) => NO_MOVE.into(),
    }
}
