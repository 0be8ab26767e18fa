//! The engine's part in a cluster. On the leader it passes options and searches on to its followers, the
//! engines on the other ranks.

use std::sync::OnceLock;
use std::thread;

use super::option_types::Value;
use super::options;
use super::{Engine, Event};
use crate::cluster::{Cluster, Instruction, Link, OptionChange, OptionReply, Purpose, SearchStart};
use crate::eval::classical::Weights;
use crate::eval::nnue::Network;
use crate::platform::build::VERSION;
use crate::search::{Control, Parameters, Request, Resources};
use crate::smp::Running;

/// Set on the leader. Every engine that is created from then on has followers.
static CLUSTER: OnceLock<Cluster> = OnceLock::new();

/// What all ranks must have in common, in words.
pub fn identity() -> String {
    let (network, weights) = (Network::built_in().checksum, Weights::built_in().checksum());
    format!("Rookery {VERSION} with network {network:08x} and weights {weights:08x}")
}

/// Runs `program` on the leader, with followers for all of its engines. A follower serves them, and returns `None`.
pub fn run_in_cluster<T>(cluster: Cluster, program: impl FnOnce() -> T) -> Option<T> {
    if !cluster.is_leader() {
        follow(&cluster);
        return None;
    }
    let cluster = CLUSTER.get_or_init(|| cluster);
    let outcome = program();
    cluster.leave();
    Some(outcome)
}

fn follow(cluster: &Cluster) {
    thread::scope(|scope| {
        while let Some(mut link) = cluster.accept_link() {
            scope.spawn(move || match Engine::new() {
                Ok(engine) => engine.serve(link),
                Err(cause) => {
                    while let Some(instruction) = link.next_instruction() {
                        if let Instruction::SetOption(_) = instruction {
                            link.reply(OptionReply { warnings: vec![cause.to_string()], evaluation: None });
                        }
                    }
                }
            });
        }
    });
    cluster.leave();
}

impl Engine {
    /// Gives a new engine its followers, if this process leads a cluster.
    pub(super) fn open_followers(&mut self) {
        self.link = CLUSTER.get().and_then(Cluster::open_link);
        // The replies show that they have started.
        self.clear_followers();
    }

    /// Any warning would only repeat one that setting an option has given.
    pub(super) fn clear_followers(&self) {
        self.set_on_followers("Clear Hash", &Value::default());
    }

    /// On the leader, sets an option on the followers too. Returns their warnings.
    pub(super) fn set_on_followers(&self, name: &str, value: &Value) -> Vec<Event> {
        let Some(link) = self.link.as_ref().filter(|link| link.is_leader()) else { return Vec::new() };
        let change = OptionChange { name: name.into(), number: value.number, text: value.text.clone() };
        let (evaluation, mut events) = (self.evaluation_id(), Vec::new());
        for (rank, mut reply) in link.set_option(change) {
            if reply.evaluation != Some(evaluation) {
                reply.warnings.push(
                    "its network, weights or tablebases are not rank 0's, so it does not search".into(),
                );
            }
            events.extend(
                reply.warnings.iter().map(|warning| Event::Warning(format!("rank {rank}: {warning}"))),
            );
        }
        events
    }

    /// Makes a search trade entries with the other ranks. On the leader, also starts the followers' searches.
    pub(super) fn share_with_followers(&mut self, request: &mut Request, purpose: Purpose) {
        // Limited strength wants no help, and the followers do not have the experience or exclusions that scores would include.
        if self.link.is_some()
            && request.parameters.policy().gets_help
            && request.resources.known.lessons.is_none()
            && request.parameters.later_exclusions.is_empty()
        {
            let evaluation = self.evaluation_id();
            self.link.iter_mut().for_each(|link| link.prepare(request, purpose, evaluation));
        }
    }

    /// Starts a search that the analysis store has no part in.
    pub(super) fn start_on_all_ranks(&mut self, mut request: Request, purpose: Purpose) -> Running {
        self.share_with_followers(&mut request, purpose);
        let running = self.pool.start(request, self.backend);
        self.link.iter().for_each(|link| link.attach(&running.job));
        running
    }

    /// Acts as a follower until the leader's engine has gone.
    fn serve(mut self, link: Link) {
        self.link = Some(link);
        while let Some(instruction) = self.link.as_mut().and_then(Link::next_instruction) {
            match instruction {
                Instruction::SetOption(change) => {
                    let reply = OptionReply {
                        warnings: self.apply_change(change),
                        evaluation: Some(self.evaluation_id()),
                    };
                    self.link.iter().for_each(|link| link.reply(reply.clone()));
                }
                Instruction::Search(_, start, control)
                    if start.evaluation == self.evaluation_id() && !control.is_stopped() =>
                {
                    self.search_for_leader(&start, control);
                }
                Instruction::Search(..) => {}
            }
        }
    }

    /// Searches until the leader stops it. Saved analysis is the leader's alone.
    fn search_for_leader(&mut self, start: &SearchStart, control: Control) {
        let mut request = match start.purpose {
            Purpose::Search => self.request_as_follower(start.parameters()),
            Purpose::Tree => self.request_for_tree(start.parameters()),
        };
        request.resources.control = control;
        self.start_on_all_ranks(request, start.purpose).result();
    }

    fn request_as_follower(&mut self, parameters: Parameters) -> Request {
        let resources = Resources { tablebase: self.tablebases.tablebase(), ..Resources::default() };
        let mut request = Request { parameters, resources };
        self.personality.configure_search(&mut request, &mut self.random);
        let evaluation = self.evaluation_id_of(&request);
        self.store.prepare_table(&mut self.pool, &mut request, evaluation);
        request
    }

    /// Applies a value that the leader has resolved through its personality layers. Returns any warnings and errors.
    fn apply_change(&mut self, OptionChange { name, number, text }: OptionChange) -> Vec<String> {
        let warning = |event| if let Event::Warning(text) = event { Some(text) } else { None };
        match options::find(&name).and_then(|option| (option.apply)(self, &Value { number, text })) {
            Ok(events) => events.into_iter().filter_map(warning).collect(),
            Err(error) => vec![error.to_string()],
        }
    }
}

#[cfg(test)]
mod tests;
