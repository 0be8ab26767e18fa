//! An engine's connection to its followers on the other ranks.

use std::sync::{Arc, Weak, mpsc};

use crossbeam::channel::{self, Receiver, Sender};

use super::message::{OptionChange, OptionReply, Purpose, SearchId, SearchStart, SessionId, SessionMessage};
use crate::search::{Control, EvaluationId, Exchange, Job, Request};

/// What other threads of this process ask of the router.
///
/// Tasks travel on the standard library's channel, because crossbeam's yields several times before it sleeps. With a
/// search thread on every core, each yield would cost the router a whole time slice.
pub enum Task {
    Open {
        session: SessionId,
        inbox: Sender<Delivery>,
    },
    /// The leader sends to every follower, and a follower to the leader.
    Send(SessionId, SessionMessage),
    /// The job is weak, so that its transposition table can be freed as soon as the search ends.
    Attach {
        session: SessionId,
        search: SearchId,
        job: Weak<Job>,
        exchange: Arc<Exchange>,
    },
    Close(SessionId),
    Leave,
}

/// What the router passes to a link.
pub enum Delivery {
    Instruction(Instruction),
    /// A follower's rank and its reply.
    Reply(usize, OptionReply),
}

/// What the leader asks of a follower's engine.
pub enum Instruction {
    /// Answer it with [`Link::reply`].
    SetOption(OptionChange),
    /// Search until the control is stopped.
    Search(SearchId, SearchStart, Control),
}

pub struct Link {
    session: SessionId,
    rank: usize,
    ranks: usize,
    /// The current or latest search.
    search: SearchId,
    tasks: mpsc::Sender<Task>,
    inbox: Receiver<Delivery>,
}

impl Link {
    pub(super) fn new(
        session: SessionId,
        (rank, ranks): (usize, usize),
        tasks: mpsc::Sender<Task>,
    ) -> (Self, Sender<Delivery>) {
        let (deliveries, inbox) = channel::unbounded();
        (Self { session, rank, ranks, search: 0, tasks, inbox }, deliveries)
    }

    pub fn ranks(&self) -> usize {
        self.ranks
    }

    pub fn is_leader(&self) -> bool {
        self.rank == 0
    }

    /// On the leader: sets an option on every follower, and waits for their replies, which come in order of rank.
    pub fn set_option(&self, change: OptionChange) -> Vec<(usize, OptionReply)> {
        self.submit(Task::Send(self.session, SessionMessage::SetOption(change)));
        let replies = self.inbox.iter().filter_map(|delivery| match delivery {
            Delivery::Reply(rank, reply) => Some((rank, reply)),
            Delivery::Instruction(_) => None,
        });
        let mut replies: Vec<_> = replies.take(self.ranks - 1).collect();
        replies.sort_by_key(|&(rank, _)| rank);
        replies
    }

    /// Makes a search trade entries with the other ranks. On the leader, it also starts theirs.
    /// Pass the search to [`Link::attach`] once it runs.
    pub fn prepare(&mut self, request: &mut Request, purpose: Purpose, evaluation: EvaluationId) {
        request.resources.exchange = Some(Arc::new(Exchange::new(self.rank)));
        if self.is_leader() {
            self.search += 1;
            let start = SessionMessage::Start(self.search, SearchStart::new(request, purpose, evaluation));
            self.submit(Task::Send(self.session, start));
        }
    }

    /// Does nothing for a search that has not been prepared.
    pub fn attach(&self, job: &Arc<Job>) {
        if let Some(exchange) = job.resources.exchange.clone() {
            self.submit(Task::Attach {
                session: self.session,
                search: self.search,
                job: Arc::downgrade(job),
                exchange,
            });
        }
    }

    /// On a follower: waits for the next instruction. `None` once the leader's engine has gone.
    pub fn next_instruction(&mut self) -> Option<Instruction> {
        let Delivery::Instruction(instruction) = self.inbox.recv().ok()? else { return None };
        if let Instruction::Search(search, ..) = instruction {
            self.search = search;
        }
        Some(instruction)
    }

    pub fn reply(&self, reply: OptionReply) {
        self.submit(Task::Send(self.session, SessionMessage::OptionReply(reply)));
    }

    fn submit(&self, task: Task) {
        // This fails only after the cluster has been left, and then there is no one to tell.
        let _ = self.tasks.send(task);
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        if self.is_leader() {
            self.submit(Task::Close(self.session));
        }
    }
}
