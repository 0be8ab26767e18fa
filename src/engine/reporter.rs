//! Follows a search and turns it into events at a pace that GUIs can take: never silent, never a flood.

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::{Event, Report, Statistics};
use crate::search::Iteration;
use crate::smp::{Running, Update};

/// The longest silence.
const QUIET: Duration = Duration::from_secs(1);
/// This many lines can go out at once. After that each has to wait its turn, and newer lines overtake.
const BURST_LINES: u32 = 36;
const TIME_PER_LINE: Duration = Duration::from_millis(25);
/// However large a block of lines was, the next is held back no longer than this.
const LONGEST_HOLD: Duration = Duration::from_millis(500);

pub struct Reporter<'a> {
    running: Running,
    on_event: &'a mut dyn FnMut(Event),
    /// When the lines sent so far would all have gone out at the steady pace.
    paid_off: Instant,
    /// Lines that wait to be sent, and when they are due.
    waiting: Option<(Iteration, Instant)>,
    last_sent: Option<Report>,
    next_progress: Instant,
    /// The highest count given out, below which no later one may be.
    nodes: u64,
}

impl<'a> Reporter<'a> {
    pub fn new(running: Running, on_event: &'a mut dyn FnMut(Event)) -> Self {
        let now = Instant::now();
        Self {
            running,
            on_event,
            paid_off: now,
            waiting: None,
            last_sent: None,
            next_progress: now + QUIET,
            nodes: 0,
        }
    }

    /// Returns when the search has ended and may give its result.
    pub fn follow(mut self) -> Report {
        loop {
            let due =
                self.waiting.as_ref().map_or(self.next_progress, |&(_, due)| due.min(self.next_progress));
            match self.running.next_update(due) {
                Update::Report(iteration, nodes) => self.offer(iteration, nodes),
                Update::Nothing => {}
                Update::Finished(result) => return self.conclude(result),
            }
            let now = Instant::now();
            if let Some((iteration, _)) = self.waiting.take_if(|(_, due)| *due <= now) {
                let is_new = !self.has_sent(&iteration);
                self.send(iteration, self.running.job.nodes(), is_new);
            }
            if now >= self.next_progress {
                self.next_progress = now + QUIET;
                self.send_progress();
            }
        }
    }

    fn offer(&mut self, iteration: Iteration, nodes: u64) {
        let hold = self.paid_off.duration_since(Instant::now()).saturating_sub(TIME_PER_LINE * BURST_LINES);
        if hold.is_zero() {
            self.send(iteration, nodes, true);
        } else {
            self.waiting = Some((iteration, Instant::now() + hold));
        }
    }

    /// Some GUIs drop lines that come in a burst, so an endless search sends `new` lines once more
    /// if nothing has followed them.
    fn send(&mut self, iteration: Iteration, nodes: u64, new: bool) -> Report {
        let tablebase = self.running.job.request.tablebase.as_ref();
        tablebase
            .into_iter()
            .flat_map(|tablebase| tablebase.tables.take_warnings())
            .map(Event::Warning)
            .for_each(&mut self.on_event);
        let now = Instant::now();
        let cost = TIME_PER_LINE * iteration.lines.len() as u32;
        self.paid_off = (self.paid_off.max(now) + cost).min(now + TIME_PER_LINE * BURST_LINES + LONGEST_HOLD);
        self.waiting =
            (new && self.running.job.request.limits.is_endless()).then(|| (iteration.clone(), now + QUIET));
        let (statistics, job) = (self.statistics(nodes), &self.running.job);
        let report = Report::new(iteration, statistics, job.request.game.position(), job.is_root_solved());
        (self.on_event)(Event::Lines(report.clone()));
        self.last_sent.insert(report).clone()
    }

    fn has_sent(&self, iteration: &Iteration) -> bool {
        self.last_sent
            .as_ref()
            .is_some_and(|sent| sent.depth == iteration.depth && sent.lines == iteration.lines)
    }

    fn send_progress(&mut self) {
        let current = *self.running.job.current_move.lock();
        if let Some(current) = current {
            let statistics = self.statistics(self.running.job.nodes());
            (self.on_event)(Event::Progress { statistics, current });
        }
    }

    fn conclude(mut self, result: Iteration) -> Report {
        let job = self.running.job.clone();
        let (control, limits, nodes) = (&job.request.control, &job.request.limits, job.nodes());
        let mut report = match self.last_sent.clone() {
            Some(sent) if self.has_sent(&result) && sent.statistics.nodes == nodes => sent,
            _ => self.send(result.clone(), nodes, false),
        };
        if let Some(moves) = limits.mate.filter(|_| job.mate_refuted.load(Relaxed)) {
            (self.on_event)(Event::Notice(format!("There is no mate in {moves} for either side")));
        }
        control.wait_for_release(limits, Some(QUIET));
        if control.holds_back(limits) {
            report = self.send(result, nodes, false);
            control.wait_for_release(limits, None);
        }
        report.counters = *job.counters.lock();
        report
    }

    fn statistics(&mut self, nodes: u64) -> Statistics {
        self.nodes = self.nodes.max(nodes);
        Statistics {
            nodes: self.nodes,
            time: self.running.job.elapsed(),
            hashfull: self.running.job.table.hashfull(),
            tablebase_hits: self.running.job.tablebase_hits(),
        }
    }
}
