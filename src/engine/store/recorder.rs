//! The store's part in a search: it gives and takes the kept lines, and starts the autosaves.

use std::time::{Duration, Instant};

use super::kept_lines::{AnalysisKey, MAX_ANALYSES};
use super::{AnalysisStore, Saver, Unsaved, resume};
use crate::engine::event::Event;
use crate::engine::source::Source;
use crate::search::{Bound, EvaluationId, Iteration, Job, Line, Request, SearchPolicy};

const OF_OTHER_OPTIONS: &str = "this position was analysed with another evaluation, style or tablebases; set those again to resume that analysis";

pub struct Recorder<'a> {
    store: &'a mut AnalysisStore,
    saver: Saver,
    key: AnalysisKey,
    policy: SearchPolicy,
    /// The depth of the last iteration that ran to its end.
    finished_depth: u32,
    last_tick: Instant,
}

impl<'a> Recorder<'a> {
    pub(super) fn new(
        store: &'a mut AnalysisStore,
        saver: Saver,
        request: &Request,
        evaluation: EvaluationId,
    ) -> Self {
        let (key, policy) = (AnalysisKey::of(request, evaluation), request.parameters.policy());
        Self { store, saver, key, policy, finished_depth: 0, last_tick: Instant::now() }
    }

    fn keep(&self, iteration: Iteration) {
        // Every later search would take a kept mate for a proof. At depth 1 the search may not have begun.
        let is_sound = self.policy.shares_mates || !iteration.lines.iter().any(Line::is_exact_mate);
        if self.policy.deepens_analysis && is_sound && iteration.depth > 1 {
            self.store.shared.state.lock().kept_lines.record(self.key, iteration);
        } else {
            self.keep_mates(&iteration.lines);
        }
    }

    fn keep_mates(&self, lines: &[Line]) {
        if self.policy.shares_mates && !lines.is_empty() {
            self.store.shared.state.lock().kept_lines.record_mates(self.key, lines);
        }
    }
}

impl Source for Recorder<'_> {
    fn load(&mut self, request: &mut Request) -> Vec<Event> {
        let (mut state, mut warnings) = (self.store.shared.state.lock(), Vec::new());
        if self.policy.shares_mates {
            resume::add_mates(&state.kept_lines, self.key, request);
        }
        if self.policy.reads_estimates {
            resume::add_estimates(&state.kept_lines, self.key, request);
        }
        if self.policy.deepens_analysis && state.kept_lines.has_only_other_evaluations(self.key) {
            warnings.push(OF_OTHER_OPTIONS.into());
        }
        if !state.superseded.is_empty() && state.kept_lines.take_overflow_warning() {
            warnings.push(format!(
                "the lines of {MAX_ANALYSES} searches are kept, so each new search now replaces the oldest"
            ));
        }
        warnings.into_iter().map(Event::Warning).collect()
    }

    fn forget(&mut self, contradicted: &Iteration) {
        self.store.shared.state.lock().kept_lines.forget(self.key, contradicted);
    }

    fn record(&mut self, _: &Job, iteration: &Iteration, _: u64) -> Vec<Event> {
        self.finished_depth = iteration.depth;
        self.keep(iteration.clone());
        Vec::new()
    }

    /// The result is kept under the last finished depth, so a resumed search repeats the rest.
    fn finish(&mut self, job: &Job, result: &Iteration) -> Vec<Event> {
        if result.best().bound == Bound::Exact {
            self.keep(result.capped_at(self.finished_depth));
        }
        // The result has no room for these.
        self.keep_mates(&job.progress.mated_lines.lock());
        self.store.searched_since_save += self.last_tick.elapsed();
        if job.nodes() > 0 {
            let mut state = self.store.shared.state.lock();
            state.unsaved =
                state.unsaved.max(if self.policy.is_play { Unsaved::Play } else { Unsaved::Analysis });
        }
        Vec::new()
    }

    /// Starts an autosave if one is due, and returns the messages of those that have ended.
    fn tick(&mut self, _: &Job) -> Vec<Event> {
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
