//! The store's part in a running search: it keeps the results and starts the autosaves.

use std::time::{Duration, Instant};

use super::kept_lines::{AnalysisKey, MAX_ANALYSES};
use super::{AnalysisStore, Saver, Scoring, Unsaved, resume};
use crate::chess::Variant;
use crate::engine::Event;
use crate::search::{Bound, Iteration, Line, Request};

pub struct Recorder<'a> {
    store: &'a mut AnalysisStore,
    saver: Saver,
    key: AnalysisKey,
    scope: Scope,
    /// What this search adds to the unsaved work.
    work: Unsaved,
    /// The depth of the last iteration that ran to its end.
    finished_depth: u32,
    last_tick: Instant,
}

/// What a search takes from the kept lines and adds to them.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Scope {
    /// Weakened play must get no help, and its results are no analysis.
    Nothing,
    /// A move on the clock and `go mate` start from depth 1.
    Mates,
    Everything,
}

impl<'a> Recorder<'a> {
    /// Gives `request` the kept lines that concern it. Also returns notices and warnings.
    pub(super) fn start(
        store: &'a mut AnalysisStore,
        saver: Saver,
        request: &mut Request,
        scoring: Scoring,
        variant: Variant,
    ) -> (Self, Vec<Event>) {
        let scope = if request.parameters.style.is_weakened {
            Scope::Nothing
        } else if request.parameters.limits.clock.is_some() || request.parameters.limits.mate.is_some() {
            Scope::Mates
        } else {
            Scope::Everything
        };
        let is_play = scope == Scope::Nothing || request.parameters.limits.clock.is_some();
        let work = if is_play { Unsaved::Play } else { Unsaved::Analysis };
        let (key, mut events) = (AnalysisKey::of(request, scoring), Vec::new());
        let mut state = store.shared.state.lock();
        if scope != Scope::Nothing {
            resume::add_mates(&state.kept_lines, key, request);
        }
        if scope == Scope::Everything {
            events = resume::add_analysis(&mut state.kept_lines, key, request, variant);
        }
        if !state.superseded.is_empty() && state.kept_lines.take_overflow_warning() {
            events.push(Event::Warning(format!(
                "the lines of {MAX_ANALYSES} searches are kept, so each new search now replaces the oldest"
            )));
        }
        drop(state);
        (Self { store, saver, key, scope, work, finished_depth: 0, last_tick: Instant::now() }, events)
    }

    /// Takes each report of the main thread as it comes, since a save may begin at any moment. A report with
    /// an exact score is a finished iteration, and one with a bound is a failed aspiration window.
    pub fn record(&mut self, report: &Iteration) {
        if report.best().bound == Bound::Exact {
            self.finished_depth = report.depth;
            self.keep(report.clone());
        }
    }

    /// Takes the search's result. It may come from an unfinished iteration, so it is kept under the last
    /// finished depth, and a resumed search repeats the rest.
    pub fn finish(&mut self, result: &Iteration, nodes: u64) {
        if result.lines.iter().all(|line| line.bound == Bound::Exact) {
            self.keep(Iteration { depth: self.finished_depth, lines: result.lines.clone() });
        }
        self.store.searched_since_save += self.last_tick.elapsed();
        if nodes > 0 {
            let mut state = self.store.shared.state.lock();
            state.unsaved = state.unsaved.max(self.work);
        }
    }

    /// Keeps proven mates that the search's result has no room for.
    pub fn record_mates(&self, lines: &[Line]) {
        if self.scope != Scope::Nothing && !lines.is_empty() {
            self.store.shared.state.lock().kept_lines.record_mates(self.key, lines);
        }
    }

    fn keep(&self, iteration: Iteration) {
        // At depth 1 the search may not have begun.
        if self.scope == Scope::Everything && iteration.depth > 1 {
            self.store.shared.state.lock().kept_lines.record(self.key, iteration);
        } else {
            self.record_mates(&iteration.lines);
        }
    }

    /// Starts an autosave if one is due, and returns the messages of those that have ended.
    pub fn autosave(&mut self) -> Vec<Event> {
        let store = &mut *self.store;
        store.searched_since_save += std::mem::replace(&mut self.last_tick, Instant::now()).elapsed();
        if store.autosaves() && store.searched_since_save >= store.autosave_interval && !self.saver.is_busy()
        {
            store.searched_since_save = Duration::ZERO;
            let shared = store.shared.clone();
            self.saver.save_in_background(move |saved| {
                let event = saved.unwrap_or_else(|error| Event::Warning(format!("autosave failed: {error}")));
                shared.state.lock().autosave_events.push(event);
            });
        }
        std::mem::take(&mut store.shared.state.lock().autosave_events)
    }
}
