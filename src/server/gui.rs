//! One attached GUI: its options, its position, and the answers that it is owed, in their order.

use std::collections::VecDeque;
use std::time::Duration;

use tokio::sync::mpsc;

use super::searcher::{PlayOptions, Search, SearchOptions};
use crate::chess::{Game, Variant};
use crate::engine::{self, Event, OptionError, OptionInfo, Report};
use crate::notation::words::is_same_name;
use crate::uci::command::{Command, PositionText, Work};
use crate::uci::display;
use crate::uci::go::Go;
use crate::uci::input::MAX_LINE_BYTES;
use crate::uci::output::{self, Format};

/// `Threads` and `Hash` do nothing, but some clients refuse an engine without them.
const LISTED_OPTIONS: [&str; 8] = [
    "Threads",
    "Hash",
    "MultiPV",
    "Ponder",
    "UCI_Chess960",
    "UCI_ShowWDL",
    "UCI_AnalyseMode",
    "Move Overhead",
];
/// The room for messages on their way to a GUI. Its commands are not read, and it is sent no lines, while half is taken.
const BACKLOG: usize = 1024;
/// Nor are its commands read while this many wait for the end of a search.
const MAX_WAITING: usize = 100;

pub struct Gui {
    /// `None` once the GUI has been told all, and is leaving.
    output: Option<mpsc::Sender<String>>,
    evaluation_name: String,
    lines: usize,
    options: PlayOptions,
    shows_wdl: bool,
    /// `None` after a refused `position`, so that no other position is analysed in its place.
    game: Option<Game>,
    /// The searches that are still to get a `bestmove`, oldest first.
    unanswered: VecDeque<Unanswered>,
    pub last_analysis: Option<Search>,
    /// Whether it goes as soon as all is answered.
    is_leaving: bool,
}

struct Unanswered {
    job: u64,
    format: Format,
    /// The answers that have to wait for this one's `bestmove`.
    next_lines: Vec<String>,
}

/// A command that concerns the shared engine.
pub enum Request {
    Go(Box<Go>),
    Stop,
    PonderHit,
    Quit,
    EndOfInput,
}

impl Gui {
    /// The receiver closes when the GUI has left.
    pub fn new(evaluation_name: String) -> (Self, mpsc::Receiver<String>) {
        let (output, unsent) = mpsc::channel(BACKLOG);
        let gui = Self {
            output: Some(output),
            evaluation_name,
            lines: 1,
            options: PlayOptions::DEFAULT,
            shows_wdl: false,
            game: Some(Game::default()),
            unanswered: VecDeque::new(),
            last_analysis: None,
            is_leaving: false,
        };
        (gui, unsent)
    }

    /// Carries out a command, unless it is a request. `is_searching` says that this GUI's search has not been stopped.
    pub fn obey(&mut self, command: Command, is_searching: bool) -> Option<Request> {
        match command {
            _ if self.is_leaving => {}
            Command::Start(Work::Search(go)) => return Some(Request::Go(go)),
            Command::Stop => return Some(Request::Stop),
            Command::PonderHit => return Some(Request::PonderHit),
            Command::Quit => return Some(Request::Quit),
            Command::EndOfInput => return Some(Request::EndOfInput),
            Command::Uci => {
                let is_listed = |option: &OptionInfo| LISTED_OPTIONS.contains(&option.name);
                let options: Vec<_> = engine::all_options().filter(is_listed).collect();
                self.say(output::introduction(&options, &self.evaluation_name));
            }
            Command::IsReady if is_searching => self.say("readyok".into()),
            Command::IsReady => self.say_in_turn("readyok".into()),
            Command::SetOption { name, value } => {
                self.set_option(&name, &value).unwrap_or_else(|cause| self.say(output::error(cause)));
            }
            Command::Position(text) => self.set_position(&text),
            Command::Display => self.game.iter().for_each(|game| self.say(display::diagram(game.position()))),
            Command::Compiler => self.say(display::compiler()),
            Command::Unknown(word) => self.say(output::warning(&format!("unknown command {word:?}"))),
            Command::TooLong { was_position } => {
                self.game.take_if(|_| was_position);
                self.say(output::error(format!(
                    "a line of more than {MAX_LINE_BYTES} bytes was passed over"
                )));
            }
            Command::Start(Work::Perft(_) | Work::Bench) | Command::Eval | Command::Help => {
                self.say(output::error("that command needs plain `rookery`, and not an attached one"));
            }
            // A new game must not clear the server's work.
            Command::NewGame | Command::Log(_) | Command::Nothing => {}
        }
        None
    }

    fn set_option(&mut self, name: &str, value: &str) -> Result<(), OptionError> {
        let is_named = |option: &OptionInfo| is_same_name(option.name, name);
        let known = engine::all_options().find(is_named).ok_or_else(|| OptionError::Unknown(name.into()))?;
        let number = || engine::parse_spin(name, value);
        match known.name {
            "MultiPV" => self.lines = number()?,
            "Ponder" => self.options.may_ponder = number()? != 0,
            "UCI_Chess960" => {
                self.options.variant = if number()? != 0 { Variant::Chess960 } else { Variant::Standard }
            }
            "UCI_ShowWDL" => self.shows_wdl = number()? != 0,
            "UCI_AnalyseMode" => self.options.analyse_mode = number()? != 0,
            "Move Overhead" => self.options.move_overhead = Duration::from_millis(number()? as u64),
            other => self.inform(&format!("{other} is left as `rookery serve` has it")),
        }
        Ok(())
    }

    fn set_position(&mut self, text: &PositionText) {
        let parsed = text.to_game(self.options.variant).inspect_err(|cause| self.say(output::error(cause)));
        self.game = parsed.inspect(|(_, warnings)| self.warn(warnings)).ok().map(|(game, _)| game);
    }

    /// `board` is the game on the live board.
    pub fn search(&self, go: &Go, board: Game) -> Result<Search, &'static str> {
        let game = self.game.clone().ok_or("there is no position, because the last one was refused")?;
        let (limits, warnings) = go.resolve(game.position());
        self.warn(&warnings);
        let has_other_limit = limits.depth.is_some() || limits.nodes.is_some() || limits.mate.is_some();
        if !limits.is_endless() || limits.ponder || has_other_limit {
            return Ok(Search {
                game,
                limits,
                options: SearchOptions { lines: self.lines, play: Some(self.options) },
            });
        }
        // A bare FEN of the board's position means the same analysis, whose history the GUI has only left out.
        let means_board =
            game.moves().is_empty() && game.position() == board.position() && !board.has_repeated();
        Ok(Search::analysis(if means_board { board } else { game }, &limits.search_moves, self.lines))
    }

    /// Even a refused `go` gets a `bestmove`.
    pub fn refuse_go(&mut self, cause: &str) {
        self.say_in_turn(format!("{}\n{}", output::error(cause), output::NO_MOVE));
    }

    pub fn wait_for(&mut self, job: u64) {
        let format = Format { variant: self.options.variant, shows_wdl: self.shows_wdl };
        self.unanswered.push_back(Unanswered { job, format, next_lines: Vec::new() });
    }

    pub fn waits_for(&self, job: u64) -> bool {
        self.unanswered.iter().any(|search| search.job == job)
    }

    /// Passes on an event, if it is of the job that this GUI is to hear of next.
    pub fn tell(&self, job: u64, event: &Event) {
        if let Some(search) = self.unanswered.front().filter(|first| first.job == job && !self.is_behind()) {
            self.say(output::event_text(event, search.format));
        }
    }

    pub fn answer(&mut self, job: u64, report: &Report) {
        if let Some(search) = self.unanswered.pop_front_if(|first| first.job == job) {
            self.say(output::best_move(report, search.format.variant));
            search.next_lines.into_iter().for_each(|text| self.say(text));
            self.leave_if_done();
        }
    }

    pub fn leave(&mut self) {
        self.is_leaving = true;
        self.leave_if_done();
    }

    /// Closing the output ends the connection, once all of it has been sent.
    fn leave_if_done(&mut self) {
        self.output.take_if(|_| self.is_leaving && self.unanswered.is_empty());
    }

    /// Whether the GUI has to get some of its answers before it is heard again.
    pub fn has_to_wait(&self) -> bool {
        let waiting: usize = self.unanswered.iter().map(|search| 1 + search.next_lines.len()).sum();
        self.is_behind() || waiting >= MAX_WAITING
    }

    fn is_behind(&self) -> bool {
        self.output.as_ref().is_some_and(|output| output.capacity() < BACKLOG / 2)
    }

    pub fn inform(&self, text: &str) {
        self.say(output::info_string(text));
    }

    fn warn(&self, causes: &[String]) {
        causes.iter().for_each(|cause| self.say(output::warning(cause)));
    }

    /// Keeps the order of the answers while a search is ending.
    fn say_in_turn(&mut self, text: String) {
        match self.unanswered.back_mut() {
            Some(last) => last.next_lines.push(text),
            None => self.say(text),
        }
    }

    fn say(&self, text: String) {
        if let Some(output) = &self.output {
            // The backlog has room for all that the GUI can be owed, so this fails only if its line has dropped.
            let _ = output.try_send(text);
        }
    }
}
