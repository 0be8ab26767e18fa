//! Gives the engine its jobs, and takes in what they report.

use std::time::Instant;

use anyhow::Result;

use super::{Hub, Task};
use crate::chess::Game;
use crate::engine::{Event, Report};
use crate::search::Control;
use crate::server::searcher::{Search, is_same_game};
use crate::tree::GrowthProgress;

pub struct Job {
    pub id: u64,
    work: Work,
    pub control: Control,
    /// The latest lines of a search.
    pub report: Option<Report>,
    /// Whether the tree's steering has changed since the search read it.
    is_stale: bool,
}

enum Work {
    Search(Search),
    Growth(Game),
}

impl Job {
    fn is_doing(&self, wanted: &Work) -> bool {
        !self.control.is_stopped()
            && !self.is_stale
            && match (&self.work, wanted) {
                (Work::Search(own), Work::Search(wanted)) => own.is_same_as(wanted),
                (Work::Growth(own), Work::Growth(wanted)) => is_same_game(own, wanted),
                _ => false,
            }
    }

    /// Whether it is a search that waits for `stop` or `ponderhit`.
    pub fn holds_back(&self) -> bool {
        matches!(&self.work, Work::Search(search) if self.control.holds_back(&search.limits))
    }

    pub fn is_endless_search(&self) -> bool {
        matches!(&self.work, Work::Search(search) if search.options.play.is_none())
            && !self.control.is_stopped()
    }
}

impl Hub {
    /// A job that is no longer wanted is stopped, and the next starts when it has ended. So stepping quickly through a
    /// game queues no searches.
    pub(super) fn direct_engine(&mut self) {
        if self.driver.is_some() {
            return;
        }
        let search =
            if let Task::Continue(search) = &self.task { Search::clone(search) } else { self.board_search() };
        self.display.turn_to(&search);
        let wanted = match &self.task {
            _ if self.reviewing.is_some() => None,
            Task::Analyse if self.is_playing() => None,
            Task::Analyse | Task::Continue(_) => Some(Work::Search(search)),
            Task::Grow(root) => Some(Work::Growth(Game::clone(root))),
            Task::Wait | Task::Pause | Task::Close => None,
        };
        match (&self.job, wanted) {
            (Some(job), Some(wanted)) if job.is_doing(&wanted) => {}
            (Some(job), _) => job.control.stop(),
            (None, Some(Work::Search(search))) => _ = self.start_search(search),
            (None, Some(Work::Growth(root))) => self.start_growth(root),
            (None, None) => {}
        }
    }

    /// The board's search starts again. A GUI's goes on, but nobody joins it.
    pub(super) fn outdate_search(&mut self) {
        self.job.iter_mut().for_each(|job| job.is_stale = matches!(job.work, Work::Search(_)));
    }

    /// The job that does this search: the running one if it is the same analysis, or else a new one in its place.
    pub(super) fn join_or_start(&mut self, search: Search) -> &Job {
        self.display.turn_to(&search);
        let wanted = Work::Search(search.clone());
        match self.job.take_if(|job| job.is_endless_search() && job.is_doing(&wanted)) {
            Some(running) => self.job.insert(running),
            None => self.start_search(search),
        }
    }

    fn replace_job(&mut self, work: Work) -> (u64, Control) {
        let (id, control) = (self.new_id(), Control::new());
        let earlier =
            self.job.replace(Job { id, work, control: control.clone(), report: None, is_stale: false });
        earlier.inspect(|job| job.control.stop());
        (id, control)
    }

    fn start_search(&mut self, search: Search) -> &Job {
        let (hub, (id, control)) = (self.own.clone(), self.replace_job(Work::Search(search.clone())));
        self.display.begin_search();
        self.searcher.send(move |searcher| {
            let report = searcher.search(&search, &control, |event| hub.send(move |hub| hub.hear(id, event)));
            hub.send(move |hub| {
                hub.guis.values_mut().for_each(|gui| gui.answer(id, &report));
                hub.end_job(id);
            });
        });
        self.job.as_ref().expect("the job was just put there")
    }

    fn hear(&mut self, id: u64, event: Event) {
        self.guis.values().for_each(|gui| gui.tell(id, &event));
        let is_heard_by_gui = self.guis.values().any(|gui| gui.waits_for(id));
        match (event, self.job.as_mut().filter(|job| job.id == id)) {
            (Event::Lines(report), Some(Job { work: Work::Search(search), report: latest, .. })) => {
                self.display.show_lines(search, &report);
                *latest = Some(report);
            }
            (Event::Progress { statistics, .. }, Some(Job { work: Work::Search(search), .. })) => {
                self.display.show_statistics(search, statistics);
            }
            (Event::Notice(text), _) if !is_heard_by_gui => self.notices.add(text, false),
            (Event::Warning(text), _) => self.notices.warn(text),
            _ => {}
        }
        self.sections.publish(self.engine_sections());
    }

    fn start_growth(&mut self, root: Game) {
        let (hub, (id, control)) = (self.own.clone(), self.replace_job(Work::Growth(root.clone())));
        self.display.show_growth(root.position(), &GrowthProgress::default());
        self.searcher.send(move |searcher| {
            let on_warning = |event| hub.send(move |hub| hub.hear(id, event));
            let grown = searcher.grow(&root, &control, on_warning, |progress| {
                let (root, progress) = (root.position().clone(), progress.clone());
                hub.send(move |hub| {
                    hub.display.show_growth(&root, &progress);
                    hub.sections.publish(hub.engine_sections());
                });
            });
            hub.send(move |hub| hub.end_growth(id, grown));
        });
    }

    fn end_growth(&mut self, id: u64, grown: Result<GrowthProgress>) {
        match grown {
            Ok(GrowthProgress { cache_failure: Some(cause), .. }) => {
                self.notices.warn(format!("the transposition table is not saved beside the tree: {cause}"));
            }
            Ok(progress) if progress.is_complete => {
                self.notices.add("Nothing is left to search".into(), false)
            }
            Ok(_) => {}
            Err(cause) => self.notices.warn(format!("the tree cannot be grown: {cause}")),
        }
        let has_ended_itself = self.job.as_ref().is_some_and(|job| job.id == id && !job.control.is_stopped());
        if has_ended_itself {
            self.task = Task::Analyse;
        }
        self.display.end_growth();
        self.end_job(id);
    }

    fn end_job(&mut self, id: u64) {
        self.job.take_if(|job| job.id == id);
        self.last_job_ended = Instant::now();
        self.refresh();
    }
}
