//! Turns a running search into events, rate-limited for GUIs: at least one a second, and no flood of lines.

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::source::Source;
use super::{Event, Report, Statistics};
use crate::search::{Bound, Iteration, Job};
use crate::smp::{Running, Update};

const MAX_SILENCE: Duration = Duration::from_secs(1);
/// A token bucket: this many lines may go out at once, and then one per [`TIME_PER_LINE`]. A delayed block
/// is replaced by any newer one.
const BURST_LINES: u32 = 36;
const TIME_PER_LINE: Duration = Duration::from_millis(25);
/// However large a block of lines was, the next is delayed no longer than this.
const MAX_DELAY: Duration = Duration::from_millis(500);

pub struct Reporter<'a> {
    running: Running,
    sources: Vec<&'a mut dyn Source>,
    on_event: &'a mut dyn FnMut(Event),
    /// When the token bucket will be full again.
    budget_used_until: Instant,
    /// Lines that wait to be sent, and when they are due.
    pending: Option<(Iteration, Instant)>,
    last_sent: Option<Report>,
    next_progress: Instant,
    /// The highest node count reported, so that counts never decrease.
    nodes: u64,
}

impl<'a> Reporter<'a> {
    pub fn new(
        running: Running,
        sources: Vec<&'a mut dyn Source>,
        on_event: &'a mut dyn FnMut(Event),
    ) -> Self {
        let now = Instant::now();
        Self {
            running,
            sources,
            on_event,
            budget_used_until: now,
            pending: None,
            last_sent: None,
            next_progress: now + MAX_SILENCE,
            nodes: 0,
        }
    }

    /// Returns when the search has ended and may give its result.
    pub fn follow(mut self) -> Report {
        loop {
            let due =
                self.pending.as_ref().map_or(self.next_progress, |&(_, due)| due.min(self.next_progress));
            match self.running.next_update(due) {
                Update::Report(iteration, nodes) => {
                    // A report with a bound is only a failed aspiration window.
                    if iteration.best().bound == Bound::Exact {
                        self.tell_sources(|source, job| source.record(job, &iteration, nodes));
                    }
                    self.offer(iteration, nodes);
                }
                Update::Nothing => {}
                Update::Finished(result) => return self.conclude(result),
            }
            self.tell_sources(|source, job| source.tick(job));
            let now = Instant::now();
            if let Some((iteration, _)) = self.pending.take_if(|(_, due)| *due <= now) {
                let is_new = !self.has_sent(&iteration);
                self.send(iteration, self.running.job.nodes(), is_new);
            }
            if now >= self.next_progress {
                self.next_progress = now + MAX_SILENCE;
                self.send_progress();
            }
        }
    }

    fn tell_sources(&mut self, tell: impl Fn(&mut dyn Source, &Job) -> Vec<Event>) {
        self.sources
            .iter_mut()
            .flat_map(|source| tell(*source, &self.running.job))
            .for_each(&mut self.on_event);
    }

    fn offer(&mut self, iteration: Iteration, nodes: u64) {
        let delay =
            self.budget_used_until.duration_since(Instant::now()).saturating_sub(TIME_PER_LINE * BURST_LINES);
        if delay.is_zero() {
            self.send(iteration, nodes, true);
        } else {
            self.pending = Some((iteration, Instant::now() + delay));
        }
    }

    /// Some GUIs drop lines that come in a burst, so an endless search sends new lines once more
    /// if nothing has followed them.
    fn send(&mut self, iteration: Iteration, nodes: u64, is_new: bool) -> Report {
        let tablebase = self.running.job.resources.tablebase.as_ref();
        tablebase
            .into_iter()
            .flat_map(|tablebase| tablebase.tables.take_warnings())
            .map(Event::Warning)
            .for_each(&mut self.on_event);
        for fortress in std::mem::take(&mut *self.running.job.progress.fortresses.lock()) {
            (self.on_event)(Event::Notice(format!(
                "Fortress: {:?} makes no progress in {} positions from {}",
                fortress.attacker,
                fortress.positions.len(),
                fortress.start
            )));
        }
        let now = Instant::now();
        // Over UCI, lines of several depths go out twice.
        let copies =
            if iteration.lines.iter().all(|line| line.depth == iteration.best().depth) { 1 } else { 2 };
        let cost = TIME_PER_LINE * copies * iteration.lines.len() as u32;
        self.budget_used_until =
            (self.budget_used_until.max(now) + cost).min(now + TIME_PER_LINE * BURST_LINES + MAX_DELAY);
        self.pending = (is_new && self.running.job.parameters.limits.is_endless())
            .then(|| (iteration.clone(), now + MAX_SILENCE));
        let (statistics, job) = (self.statistics(nodes), &self.running.job);
        let model = job.resources.evaluation.wdl_model();
        let report =
            Report::new(iteration, statistics, model, job.parameters.game.position(), |mv| job.is_solved(mv));
        (self.on_event)(Event::Lines(report.clone()));
        self.last_sent.insert(report).clone()
    }

    fn has_sent(&self, iteration: &Iteration) -> bool {
        self.last_sent.as_ref().is_some_and(|sent| sent.iteration == *iteration)
    }

    fn send_progress(&mut self) {
        let current = *self.running.job.progress.current_move.lock();
        if let Some(current) = current {
            let statistics = self.statistics(self.running.job.nodes());
            (self.on_event)(Event::Progress { statistics, current });
        }
    }

    fn conclude(mut self, result: Iteration) -> Report {
        let job = self.running.job.clone();
        let (control, limits, nodes) = (&job.resources.control, &job.parameters.limits, job.nodes());
        self.tell_sources(|source, job| source.finish(job, &result));
        let result = self.running.as_reported(result);
        let mut report = match self.last_sent.clone() {
            Some(sent) if self.has_sent(&result) && sent.statistics.nodes == nodes => sent,
            _ => self.send(result.clone(), nodes, false),
        };
        if let Some(moves) = limits.mate.filter(|_| job.progress.mate_refuted.load(Relaxed)) {
            let is_restricted = job.root_moves.len() < job.parameters.game.position().legal_moves().len();
            let scope = if is_restricted { "among these moves" } else { "for either side" };
            (self.on_event)(Event::Notice(format!("There is no mate in {moves} {scope}")));
        }
        control.wait_for_release(limits, Some(MAX_SILENCE));
        if control.holds_back(limits) {
            report = self.send(result.clone(), nodes, false);
            control.wait_for_release(limits, None);
        }
        // Some clients take a move's score only from the lines that follow `ponderhit`.
        if limits.ponder && control.has_ponder_hit() {
            report = self.send(result, nodes, false);
        }
        report.counters = *job.progress.counters.lock();
        report
    }

    fn statistics(&mut self, nodes: u64) -> Statistics {
        self.nodes = self.nodes.max(nodes);
        Statistics {
            nodes: self.nodes,
            time: self.running.job.progress.elapsed(),
            hashfull: self.running.job.table.hashfull(),
            tablebase_hits: self.running.job.tablebase_hits(),
        }
    }
}
