//! UCI for the attached GUIs. The latest `go` has the engine, and every `go` gets a `bestmove`.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use tokio::sync::mpsc;

use super::{Focus, Hub, Task};
use crate::chess::{Game, Variant};
use crate::engine::{self, Event, OptionError, OptionInfo, Report};
use crate::notation::words::is_same_name;
use crate::server::searcher::{PlayOptions, Search, SearchOptions};
use crate::uci::command::{Command, Work};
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
pub const GUI_BACKLOG: usize = 1024;
/// Nor are its commands read while this many wait for the end of a search.
const MAX_WAITING: usize = 100;
/// A GUI that stays connected keeps the engine for this long after its last search. Its user may be asleep.
const IDLE_TIME: Duration = Duration::from_secs(60);

pub struct Gui {
    /// `None` once the GUI has been told all, and is leaving.
    output: Option<mpsc::Sender<String>>,
    lines: usize,
    options: PlayOptions,
    shows_wdl: bool,
    /// `None` after a refused `position`, so that no other position is analysed in its place.
    game: Option<Game>,
    /// The searches that are still to get a `bestmove`, oldest first.
    unanswered: VecDeque<Unanswered>,
    last_analysis: Option<Search>,
    /// Whether it goes as soon as all is answered.
    is_leaving: bool,
}

struct Unanswered {
    job: u64,
    format: Format,
    /// The answers that have to wait for this one's `bestmove`.
    next_lines: Vec<String>,
}

fn listed_options() -> impl Iterator<Item = OptionInfo> {
    engine::all_options().filter(|option| LISTED_OPTIONS.contains(&option.name))
}

impl Gui {
    fn say(&mut self, text: String) {
        self.output.iter().for_each(|output| _ = output.try_send(text.clone()));
    }

    fn is_behind(&self) -> bool {
        self.output.as_ref().is_some_and(|output| output.capacity() < GUI_BACKLOG / 2)
    }

    /// Keeps the order of the answers while a search is ending.
    fn say_in_turn(&mut self, text: String) {
        match self.unanswered.back_mut() {
            Some(last) => last.next_lines.push(text),
            None => self.say(text),
        }
    }

    fn answer(&mut self, job: u64, report: &Report) {
        let Some(Unanswered { format, next_lines, .. }) =
            self.unanswered.pop_front_if(|first| first.job == job)
        else {
            return;
        };
        [output::best_move(report, format.variant)]
            .into_iter()
            .chain(next_lines)
            .for_each(|text| self.say(text));
        self.leave_if_done();
    }

    /// Closing the output ends the connection, once all of it has been sent.
    fn leave_if_done(&mut self) {
        self.output.take_if(|_| self.is_leaving && self.unanswered.is_empty());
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
            other => self.say(output::info_string(&format!("{other} is left as `rookery serve` has it"))),
        }
        Ok(())
    }

    /// `board` is the game on the live board.
    fn search(&mut self, go: &Go, board: Game) -> Option<Search> {
        let game = self.game.clone()?;
        let (limits, warnings) = go.resolve(game.position());
        warnings.iter().for_each(|cause| self.say(output::warning(cause)));
        let has_other_limit = limits.depth.is_some() || limits.nodes.is_some() || limits.mate.is_some();
        Some(if limits.is_endless() && !limits.ponder && !has_other_limit {
            // A bare FEN of the board's position means the same analysis, whose history the GUI has only left out.
            let means_board =
                game.moves().is_empty() && game.position() == board.position() && !board.has_repeated();
            Search::analysis(if means_board { board } else { game }, &limits.search_moves, self.lines)
        } else {
            Search { game, limits, options: SearchOptions { lines: self.lines, play: Some(self.options) } }
        })
    }
}

impl Hub {
    pub fn welcome_gui(&mut self, output: mpsc::Sender<String>) -> u64 {
        let gui = Gui {
            output: Some(output),
            lines: 1,
            options: PlayOptions::DEFAULT,
            shows_wdl: false,
            game: Some(Game::default()),
            unanswered: VecDeque::new(),
            last_analysis: None,
            is_leaving: false,
        };
        let id = self.new_id();
        self.guis.insert(id, gui);
        id
    }

    pub fn dismiss_gui(&mut self, id: u64) {
        if self.driver == Some(id) {
            self.go_on_without_driver();
        }
        self.guis.remove(&id);
    }

    /// The last infinite analysis of the GUI that had the engine goes on.
    pub(super) fn go_on_without_driver(&mut self) {
        let last_analysis = self.driver.take().and_then(|id| self.guis.get(&id)?.last_analysis.clone());
        last_analysis.inspect(|search| self.adopt(search));
        self.refresh();
    }

    /// When the GUI that has the engine will have left it idle for too long.
    pub(super) fn idle_deadline(&self) -> Option<Instant> {
        (self.driver.is_some() && self.job.is_none()).then(|| self.last_job_ended + IDLE_TIME)
    }

    /// Whether the GUI has to catch up with its answers before it is heard again.
    pub fn is_gui_ahead(&self, id: u64) -> bool {
        self.guis.get(&id).is_some_and(|gui| {
            gui.is_behind()
                || gui.unanswered.iter().map(|one| 1 + one.next_lines.len()).sum::<usize>() >= MAX_WAITING
        })
    }

    /// Each GUI gets its `bestmove`, and then its line is closed.
    pub(super) fn send_guis_away(&mut self) {
        self.driver = None;
        for id in self.guis.keys().copied().collect::<Vec<_>>() {
            self.guis
                .get_mut(&id)
                .into_iter()
                .for_each(|gui| gui.say(output::info_string("The server is stopping")));
            self.let_gui_leave(id, true);
        }
    }

    pub fn obey_gui(&mut self, id: u64, command: Command) {
        let running = self.job.as_ref().filter(|job| self.driver == Some(id) && !job.control.is_stopped());
        let Some(gui) = self.guis.get_mut(&id).filter(|gui| !gui.is_leaving) else { return };
        match command {
            Command::Uci => gui.say(output::introduction(&listed_options().collect::<Vec<_>>())),
            Command::IsReady if running.is_some() => gui.say("readyok".into()),
            Command::IsReady => gui.say_in_turn("readyok".into()),
            Command::SetOption { name, value } => {
                gui.set_option(&name, &value).unwrap_or_else(|cause| gui.say(output::error(cause)));
            }
            Command::Position(text) => {
                let parsed =
                    text.to_game(gui.options.variant).inspect_err(|cause| gui.say(output::error(cause)));
                parsed
                    .iter()
                    .flat_map(|(_, warnings)| warnings)
                    .for_each(|cause| gui.say(output::warning(cause)));
                gui.game = parsed.ok().map(|(game, _)| game);
            }
            Command::Start(Work::Search(go)) => self.go(id, &go),
            Command::Stop => running.into_iter().for_each(|job| job.control.stop()),
            Command::PonderHit => running.into_iter().for_each(|job| job.control.ponder_hit()),
            Command::Quit => self.let_gui_leave(id, true),
            Command::EndOfInput => self.let_gui_leave(id, false),
            Command::Display => {
                gui.game.clone().iter().for_each(|game| gui.say(display::diagram(game.position())))
            }
            Command::Unknown(word) => gui.say(output::warning(&format!("unknown command {word:?}"))),
            Command::TooLong { was_position } => {
                gui.game.take_if(|_| was_position);
                gui.say(output::error(format_args!(
                    "a line of more than {MAX_LINE_BYTES} bytes was passed over"
                )));
            }
            Command::Start(Work::Perft(_) | Work::Bench) | Command::Eval | Command::Help => {
                gui.say(output::error("that command needs plain `rookery`, and not an attached one"));
            }
            // A new game must not clear the server's work.
            Command::NewGame | Command::Log(_) | Command::Nothing => {}
        }
    }

    fn go(&mut self, id: u64, go: &Go) {
        let Some(gui) = self.guis.get_mut(&id) else { return };
        let format = Format { variant: gui.options.variant, shows_wdl: gui.shows_wdl };
        let search = gui
            .search(go, self.games.current().game())
            .ok_or("there is no position, because the last one was refused");
        let search = match search {
            Ok(_) if matches!(self.task, Task::Close) => Err("the server is stopping"),
            search => search,
        };
        self.release_gui(id);
        let search = match search {
            Ok(search) => search,
            Err(cause) => {
                let refusal = format!("{}\n{}", output::error(cause), output::NO_MOVE);
                return self.guis.get_mut(&id).into_iter().for_each(|gui| gui.say_in_turn(refusal.clone()));
            }
        };
        self.driver.take_if(|&mut driver| driver == id);
        self.release_driver("Another GUI has taken the engine");
        self.driver = Some(id);
        let analysis = search.options.play.is_none().then(|| search.clone());
        analysis.iter().for_each(|search| self.adopt(search));
        let job = self.join_or_start(search);
        let (job, lines_so_far) = (job.id, job.report.clone());
        if let Some(gui) = self.guis.get_mut(&id) {
            gui.unanswered.push_back(Unanswered { job, format, next_lines: Vec::new() });
            gui.last_analysis = analysis.or(gui.last_analysis.take());
            lines_so_far
                .into_iter()
                .for_each(|report| gui.say(output::event_text(&Event::Lines(report), format)));
        }
        self.refresh();
    }

    /// Makes a GUI's analysis the board's, so that pages show it and it outlasts the GUI.
    fn adopt(&mut self, search: &Search) {
        let mut follow = |game: &Game| self.games.follow(game, "GUI").is_ok();
        if self.play.as_ref().is_none_or(|play| play.is_over)
            && (follow(&search.game) || follow(&search.game.recent()))
        {
            let (place, only) = (self.games.current().place(), search.limits.search_moves.clone());
            (self.focus, self.task) = (Focus { place, only, threat: false }, Task::Analyse);
            self.lines = search.options.lines;
        } else {
            self.task = Task::Continue(search.clone().into());
        }
    }

    /// Ends the GUI's part in the running search. An analysis goes on, since whoever comes next may want the same one.
    fn release_gui(&mut self, id: u64) {
        let (Some(gui), Some(job)) = (self.guis.get_mut(&id), &self.job) else { return };
        if gui.unanswered.back().is_some_and(|last| last.job == job.id) {
            match &job.report {
                Some(report) if job.is_endless_search() => gui.answer(job.id, report),
                _ => job.control.stop(),
            }
        }
    }

    /// Takes the engine from the GUI that has it, and tells it why.
    pub(super) fn release_driver(&mut self, reason: &str) {
        let Some(id) = self.driver.take() else { return };
        self.guis.get_mut(&id).into_iter().for_each(|gui| gui.say(output::info_string(reason)));
        self.release_gui(id);
    }

    /// At the end of its input, a search that ends by itself is waited for.
    fn let_gui_leave(&mut self, id: u64, is_urgent: bool) {
        if is_urgent || self.job.as_ref().is_some_and(|job| job.holds_back()) {
            self.release_gui(id);
        }
        if let Some(gui) = self.guis.get_mut(&id) {
            gui.is_leaving = true;
            gui.leave_if_done();
        }
    }

    /// Returns whether any GUI was waiting for this job.
    pub(super) fn tell_guis(&mut self, job: u64, event: &Event) -> bool {
        let mut was_told = false;
        for gui in self.guis.values_mut().filter(|gui| !gui.is_behind()) {
            if let Some(format) =
                gui.unanswered.front().filter(|first| first.job == job).map(|first| first.format)
            {
                gui.say(output::event_text(event, format));
                was_told = true;
            }
        }
        was_told
    }

    pub(super) fn answer_guis(&mut self, job: u64, report: &Report) {
        self.guis.values_mut().for_each(|gui| gui.answer(job, report));
    }
}
