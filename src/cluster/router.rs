//! The thread that makes all of the transport's calls, and carries the traffic of running searches.

use std::collections::hash_map::{Entry, HashMap};
use std::sync::mpsc::{Receiver, Sender};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};
use std::{mem, thread};

use crossbeam::channel;

use super::link::{Delivery, Instruction, Link, Task};
use super::message::{Message, PROTOCOL_VERSION, SearchId, SessionId, SessionMessage, Status};
use super::transport::{ClusterError, Packet, Transport};
use crate::search::{Control, Exchange, Job};

/// The time between polls of the network.
const BUSY_POLL: Duration = Duration::from_millis(1);
/// The same after `IDLE_AFTER` without traffic, so that a waiting engine takes no noticeable CPU time.
const IDLE_POLL: Duration = Duration::from_millis(10);
const IDLE_AFTER: Duration = Duration::from_secs(2);
/// The most entries that a rank is sent for each poll, by all others together. One thread has to store them.
const ENTRIES_PER_ROUND: usize = 2048;

struct Session {
    inbox: channel::Sender<Delivery>,
    search: Option<Search>,
    /// On a follower, the search that the leader started last, and the control that stops it.
    latest: (SearchId, Control),
}

struct Search {
    id: SearchId,
    job: Weak<Job>,
    exchange: Arc<Exchange>,
    /// On a follower, the nodes and tablebase hits that the leader has been sent.
    reported: (u64, u64),
}

impl Search {
    fn running_job(&self) -> Option<Arc<Job>> {
        self.job.upgrade().filter(|job| !job.progress.is_finished())
    }

    /// A follower's status, for the leader. One that has reached the greatest depth has no `job`, and must not hold the leader back.
    fn status(&mut self, job: Option<&Job>) -> SessionMessage {
        // The vote is read before the result, which the search publishes before it votes.
        let votes_to_stop = job.is_none_or(|job| job.progress.has_stop_majority());
        let counts = job.map_or(self.reported, |job| (job.nodes(), job.tablebase_hits()));
        let earlier = mem::replace(&mut self.reported, counts);
        let status = Status {
            nodes: counts.0 - earlier.0,
            tablebase_hits: counts.1 - earlier.1,
            votes_to_stop,
            result: self.exchange.take_own_result().map(Into::into),
        };
        SessionMessage::Status(self.id, status)
    }
}

impl Session {
    fn new(inbox: channel::Sender<Delivery>) -> Self {
        Self { inbox, search: None, latest: Default::default() }
    }

    fn receive(&mut self, from: usize, message: SessionMessage) {
        let deliver = |delivery| _ = self.inbox.send(delivery);
        let running = |id| {
            let search = self.search.as_ref().filter(|search| search.id == id)?;
            Some((&search.exchange, search.running_job()?))
        };
        match message {
            SessionMessage::SetOption(change) => {
                deliver(Delivery::Instruction(Instruction::SetOption(change)))
            }
            SessionMessage::OptionReply(reply) => deliver(Delivery::Reply(from, reply)),
            SessionMessage::Start(id, start) => {
                mem::replace(&mut self.latest, (id, Control::new())).1.stop();
                deliver(Delivery::Instruction(Instruction::Search(id, start, self.latest.1.clone())));
            }
            SessionMessage::Stop(id) if id == self.latest.0 => self.latest.1.stop(),
            SessionMessage::Entries(id, entries) if let Some((_, job)) = running(id) => {
                job.store_shared(&entries)
            }
            SessionMessage::Status(id, status) if let Some((exchange, _)) = running(id) => {
                exchange.add_remote_counts(status.nodes, status.tablebase_hits);
                if let Some(result) = status.result {
                    exchange.set_remote_result(from, result.into());
                }
                exchange.set_stop_vote(from, status.votes_to_stop);
            }
            // It is about a search that has ended here, or has not begun.
            _ => {}
        }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.latest.1.stop();
    }
}

/// The messages that wait for the next exchange, by destination.
struct Outgoing {
    rank: usize,
    queues: Vec<Vec<Message>>,
    /// Set once `Shutdown` is queued, after which nothing more may be sent.
    is_closed: bool,
}

impl Outgoing {
    fn send_to(&mut self, ranks: impl Iterator<Item = usize>, message: &Message) {
        for rank in ranks.filter(|&rank| rank != self.rank && !self.is_closed) {
            self.queues[rank].push(message.clone());
        }
    }

    fn broadcast(&mut self, message: &Message) {
        self.send_to(0..self.queues.len(), message);
    }

    /// The leader sends to every follower, and a follower to the leader.
    fn send(&mut self, session: SessionId, message: SessionMessage) {
        let ranks = if self.rank == 0 { 1..self.queues.len() } else { 0..1 };
        self.send_to(ranks, &Message::Session(session, message));
    }

    fn close(&mut self) {
        self.broadcast(&Message::Shutdown);
        self.is_closed = true;
    }

    fn take_packets(&mut self) -> Vec<Packet> {
        let encode =
            |queue| postcard::to_stdvec::<Vec<Message>>(&queue).expect("every message can be encoded");
        let queues = self.queues.iter_mut().map(mem::take).enumerate();
        queues.filter(|(_, queue)| !queue.is_empty()).map(|(rank, queue)| (rank, encode(queue))).collect()
    }
}

pub struct Router<T> {
    transport: T,
    sessions: HashMap<SessionId, Session>,
    outgoing: Outgoing,
    shutdowns: usize,
    /// For the links that a follower makes.
    tasks: Sender<Task>,
    new_links: channel::Sender<Link>,
}

impl<T: Transport> Router<T> {
    /// Compares identities with every other rank. The first packet is plain text, so that any version can read it.
    pub fn handshake(
        mut transport: T,
        identity: &str,
        tasks: Sender<Task>,
        new_links: channel::Sender<Link>,
    ) -> Result<Self, ClusterError> {
        let (rank, ranks, ours) =
            (transport.rank(), transport.ranks(), format!("{identity}, protocol {PROTOCOL_VERSION}"));
        let mut unsent: Vec<_> = (0..ranks)
            .filter(|&other| other != rank)
            .map(|other| (other, ours.clone().into_bytes()))
            .collect();
        let (mut identities, mut early) = (HashMap::new(), Vec::new());
        while identities.len() < ranks - 1 {
            for (from, bytes) in transport.exchange(&mem::take(&mut unsent)) {
                match identities.entry(from) {
                    Entry::Vacant(slot) => _ = slot.insert(String::from_utf8_lossy(&bytes).into_owned()),
                    // That rank has finished the handshake before this one.
                    Entry::Occupied(_) => early.push((from, bytes)),
                }
            }
            thread::sleep(BUSY_POLL);
        }
        if let Some((rank, theirs)) = identities.into_iter().filter(|(_, theirs)| *theirs != ours).min() {
            return Err(ClusterError::Mismatch { rank, theirs, ours });
        }
        let outgoing = Outgoing { rank, queues: vec![Vec::new(); ranks], is_closed: false };
        let mut router =
            Self { transport, sessions: HashMap::new(), outgoing, shutdowns: 0, tasks, new_links };
        early.iter().for_each(|packet| router.receive(packet));
        Ok(router)
    }

    pub fn rank_and_ranks(&self) -> (usize, usize) {
        (self.transport.rank(), self.transport.ranks())
    }

    /// Returns once this rank has sent its `Shutdown` and has everyone else's, so that no message is in flight.
    pub fn run(mut self, tasks: &Receiver<Task>) {
        let mut last_traffic = Instant::now();
        loop {
            let poll = if last_traffic.elapsed() < IDLE_AFTER { BUSY_POLL } else { IDLE_POLL };
            tasks.recv_timeout(poll).into_iter().chain(tasks.try_iter()).for_each(|task| self.perform(task));
            self.poll_searches();
            let (has_left, outgoing) = (self.outgoing.is_closed, self.outgoing.take_packets());
            let incoming = self.transport.exchange(&outgoing);
            if !outgoing.is_empty() || !incoming.is_empty() {
                last_traffic = Instant::now();
            }
            incoming.iter().for_each(|packet| self.receive(packet));
            if has_left && self.shutdowns == self.transport.ranks() - 1 {
                return;
            }
        }
    }

    fn perform(&mut self, task: Task) {
        match task {
            Task::Open { session, inbox } => {
                self.sessions.insert(session, Session::new(inbox));
                self.outgoing.send(session, SessionMessage::Open);
            }
            Task::Send(session, message) => self.outgoing.send(session, message),
            Task::Attach { session, search, job, exchange } => {
                if let Some(session) = self.sessions.get_mut(&session) {
                    session.search = Some(Search { id: search, job, exchange, reported: (0, 0) });
                }
            }
            Task::Close(session) => {
                self.sessions.remove(&session);
                self.outgoing.send(session, SessionMessage::Close);
            }
            Task::Leave => self.leave(),
        }
    }

    fn leave(&mut self) {
        self.sessions.clear();
        self.outgoing.close();
    }

    /// Sends each search's new entries, and a follower's status. When one of the leader's has ended, stops the followers'.
    fn poll_searches(&mut self) {
        let (rank, ranks) = self.rank_and_ranks();
        let searches = self.sessions.values().filter(|session| session.search.is_some()).count();
        for (&id, session) in &mut self.sessions {
            let Some(search) = &mut session.search else { continue };
            let Some(job) = search.running_job() else {
                let last = if rank == 0 { SessionMessage::Stop(search.id) } else { search.status(None) };
                self.outgoing.send(id, last);
                session.search = None;
                continue;
            };
            let entries = search.exchange.take_entries(ENTRIES_PER_ROUND.div_ceil((ranks - 1) * searches));
            if !entries.is_empty() {
                self.outgoing.broadcast(&Message::Session(id, SessionMessage::Entries(search.id, entries)));
            }
            if rank != 0 && job.nodes() > search.reported.0 {
                self.outgoing.send(id, search.status(Some(&job)));
            }
        }
    }

    fn receive(&mut self, (from, bytes): &Packet) {
        let messages: Vec<Message> = postcard::from_bytes(bytes).expect("all ranks speak the same protocol");
        for message in messages {
            match message {
                Message::Shutdown => {
                    self.shutdowns += 1;
                    self.leave();
                }
                Message::Session(session, SessionMessage::Open) => {
                    let (link, inbox) = Link::new(session, self.rank_and_ranks(), self.tasks.clone());
                    self.sessions.insert(session, Session::new(inbox));
                    let _ = self.new_links.send(link);
                }
                Message::Session(session, SessionMessage::Close) => _ = self.sessions.remove(&session),
                Message::Session(session, message) => {
                    if let Some(session) = self.sessions.get_mut(&session) {
                        session.receive(*from, message);
                    }
                }
            }
        }
    }
}
