//! The live board: a front end that serves one engine to browsers and to attached GUIs. `docs/board.md` is its manual.
//!
//! One thread does all the networking: `http` admits whom `access` allows, and `socket` keeps their lines. The `hub` owns the
//! state on a thread of its own, and publishes it as `sections`. It gives all slow work to others: the `searcher` has the
//! engine, and `tree_view` the tree. They talk through `mailbox`es. `page/protocol.js` describes what a browser sees.

mod access;
mod attach;
mod clients;
mod command;
mod data;
mod games;
mod http;
mod hub;
mod mailbox;
mod page;
mod registry;
mod searcher;
mod sections;
mod socket;
mod tree_view;

pub use self::access::Address;
pub use self::attach::attach;
pub use self::registry::find_server;

use std::net::TcpListener;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};

use self::access::Access;
use self::clients::Clients;
use self::hub::Hub;
use self::mailbox::Mailbox;
use self::registry::Entry;
use self::searcher::Searcher;
use self::sections::Sections;
use self::tree_view::TreeView;
use crate::engine::{Engine, Event};
use crate::platform;
use crate::tree::Tree;

pub struct Settings {
    pub tree: Option<PathBuf>,
    /// The engine's threads and megabytes, for the page to show.
    pub threads: usize,
    pub megabytes: usize,
    /// The lines that the board begins with.
    pub lines: usize,
    /// Tells the terminal too, since there may be no page open.
    pub on_warning: fn(String),
}

/// A server that listens, but does not answer until it is run.
pub struct Server {
    listener: TcpListener,
    access: Access,
}

impl Server {
    /// `host` is an IP address or a name of this machine.
    pub fn listen(host: &str, port: u16) -> Result<Self> {
        let listener = TcpListener::bind((host.trim_matches(['[', ']']), port))?;
        Ok(Self { access: Access::new(host, listener.local_addr()?), listener })
    }

    pub fn address(&self) -> Address {
        self.access.address()
    }

    /// The command that makes the server's port one of another machine.
    pub fn tunnel_command(&self) -> String {
        let socket = self.access.local_address().socket;
        format!("ssh -N -L {}:{socket} {}", socket.port(), access::machine_name())
    }

    /// Serves until a signal comes, and then saves. `on_ready` is called once nothing can keep the server from starting.
    pub fn run(self, mut engine: Engine, settings: Settings, on_ready: impl FnOnce()) -> Result<Vec<Event>> {
        let (sections, on_warning) = (Sections::default(), settings.on_warning);
        let (mut tree, mut root) = (None, None);
        if let Some(path) = &settings.tree {
            engine.set_option("TreeFile", path.to_str().context("the tree's name is not Unicode")?)?;
            let mut file = Tree::open(path)?;
            root = file.root()?;
            tree = Some(TreeView::spawn(file, sections.clone())?);
        }
        let blueprint = engine.blueprint();
        let searcher = Searcher::spawn(engine, settings.tree.as_ref().map(Tree::open).transpose()?)?;
        let hub = Mailbox::spawn("hub", |own| {
            Hub::new(own, sections.clone(), searcher.clone(), tree.clone(), blueprint, settings, root)
        })?;

        let stopped = Arc::new(tokio::sync::Notify::new());
        let signal = stopped.clone();
        platform::on_termination(move || signal.notify_one())?;
        let _entry = Entry::add(&self.access.local_address())
            .inspect_err(|cause| on_warning(format!("`rookery attach` will need the address: {cause}")));
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        on_ready();
        runtime.block_on(async {
            let clients = Clients { hub: hub.clone(), tree, sections };
            let served = tokio::select! {
                failure = http::serve(self.listener, self.access, clients) => failure,
                () = stopped.notified() => Ok(()),
            };
            hub.ask(Hub::close).await;
            let saved = searcher.ask(Searcher::save).await;
            served?;
            Ok(saved?)
        })
    }
}
