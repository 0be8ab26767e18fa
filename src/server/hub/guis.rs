//! Whose turn it is on the engine. The latest `go` has it, and whoever loses it still gets a `bestmove`.

use std::time::{Duration, Instant};

use super::{Focus, Hub, Task};
use crate::chess::Game;
use crate::engine::Event;
use crate::server::gui::{Gui, Request};
use crate::server::searcher::Search;
use crate::uci::command::Command;
use crate::uci::go::Go;

/// A GUI that stays connected keeps the engine for this long after its last search. Its user may be asleep.
const IDLE_TIME: Duration = Duration::from_secs(60);
const END_OF_GROWTH: &str =
    "The GUI's analysis has ended the tree's growth, which the live board can start again";

impl Hub {
    /// Returns the GUI's id.
    pub fn welcome_gui(&mut self, mut gui: Gui) -> u64 {
        if matches!(self.task, Task::Close) {
            gui.leave();
        }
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

    pub fn has_gui_to_wait(&self, id: u64) -> bool {
        self.guis.get(&id).is_some_and(Gui::has_to_wait)
    }

    pub fn obey_gui(&mut self, id: u64, command: Command) {
        let running = self.job.as_ref().filter(|job| self.driver == Some(id) && !job.control.is_stopped());
        match self.guis.get_mut(&id).and_then(|gui| gui.obey(command, running.is_some())) {
            Some(Request::Go(go)) => self.go(id, &go),
            Some(Request::Stop) => running.into_iter().for_each(|job| job.control.stop()),
            Some(Request::PonderHit) => running.into_iter().for_each(|job| job.control.ponder_hit()),
            // A script that pipes its commands in still wants the result of a search that ends by itself.
            Some(Request::EndOfInput) if running.is_some_and(|job| !job.holds_back()) => {
                self.guis.entry(id).and_modify(Gui::leave);
            }
            Some(Request::Quit | Request::EndOfInput) => self.send_gui_away(id),
            None => {}
        }
    }

    fn go(&mut self, id: u64, go: &Go) {
        self.release_gui(id);
        let Some(gui) = self.guis.get_mut(&id) else { return };
        let search = match gui.search(go, self.games.current().game()) {
            Ok(search) => search,
            Err(cause) => return gui.refuse_go(cause),
        };
        if search.options.play.is_none() {
            gui.last_analysis = Some(search.clone());
            if matches!(self.task, Task::Grow(_)) {
                gui.inform(END_OF_GROWTH);
                self.notices.add(END_OF_GROWTH.into(), true);
            }
            self.adopt(&search);
        }
        if self.driver != Some(id) {
            self.release_driver("Another GUI has taken the engine");
        }
        self.driver = Some(id);
        let job = self.join_or_start(search);
        let (job, lines_so_far) = (job.id, job.report.clone());
        self.guis.entry(id).and_modify(|gui| {
            gui.wait_for(job);
            lines_so_far.into_iter().for_each(|report| gui.tell(job, &Event::Lines(report)));
        });
        self.refresh();
    }

    /// Makes a GUI's analysis the board's, so that pages show it and it outlasts the GUI.
    fn adopt(&mut self, search: &Search) {
        let is_board_free = !self.is_playing();
        let mut follow = |game: &Game| self.games.follow(game, "GUI").is_ok();
        if is_board_free && (follow(&search.game) || follow(&search.game.recent())) {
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
        match &job.report {
            _ if !gui.waits_for(job.id) => {}
            Some(report) if job.is_endless_search() => gui.answer(job.id, report),
            _ => job.control.stop(),
        }
    }

    /// Takes the engine from the GUI that has it, and tells it why.
    pub(super) fn release_driver(&mut self, reason: &str) {
        let Some(id) = self.driver.take() else { return };
        self.guis.entry(id).and_modify(|gui| gui.inform(reason));
        self.release_gui(id);
    }

    /// When the GUI that has the engine will have left it idle for too long.
    pub(super) fn idle_deadline(&self) -> Option<Instant> {
        (self.driver.is_some() && self.job.is_none()).then(|| self.last_job_ended + IDLE_TIME)
    }

    /// The last infinite analysis of the GUI that had the engine goes on.
    pub(super) fn go_on_without_driver(&mut self) {
        let last_analysis = self.driver.take().and_then(|id| self.guis.get(&id)?.last_analysis.clone());
        last_analysis.inspect(|search| self.adopt(search));
        self.refresh();
    }

    /// The GUI gets its `bestmove`, and then its line is closed.
    fn send_gui_away(&mut self, id: u64) {
        self.release_gui(id);
        self.guis.entry(id).and_modify(Gui::leave);
    }

    pub(super) fn send_all_guis_away(&mut self, reason: &str) {
        self.driver = None;
        self.guis.values().for_each(|gui| gui.inform(reason));
        self.guis.keys().copied().collect::<Vec<_>>().into_iter().for_each(|id| self.send_gui_away(id));
    }
}
