//! The live board: a front end that serves one engine to browsers and to attached GUIs. `docs/board.md` is its manual.
//!
//! One thread does all the networking: `http` admits whom `access` allows, and `socket` keeps their lines. The `hub` owns the
//! state on a thread of its own, and publishes it as `sections`. It gives all slow work to others: the `searcher` has the
//! engine, the `tree_reader` the tree, and `board_file` what a restart needs. They talk through `mailbox`es. `page/protocol.js` describes what a browser sees.

mod access;
mod attach;
mod board_file;
mod clients;
mod command;
mod data;
mod games;
mod gui;
mod http;
mod hub;
mod mailbox;
mod page;
mod registry;
mod searcher;
mod sections;
mod socket;
mod tree_reader;

pub use self::access::Address;
pub use self::attach::attach;
pub use self::registry::find_server;

use std::net::TcpListener;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use self::access::Access;
use self::board_file::BoardFile;
use self::clients::Clients;
use self::http::Site;
use self::hub::{Hub, Staff};
use self::mailbox::Mailbox;
use self::registry::Entry;
use self::searcher::Searcher;
use self::sections::Sections;
use self::tree_reader::TreeReader;
use crate::engine::{Engine, Event};
use crate::platform;
use crate::tree::Tree;

pub struct Settings {
    pub tree: Option<PathBuf>,
    /// The engine's threads and megabytes, for the page to show.
    pub threads: usize,
    pub megabytes: usize,
    /// The lines that the board begins with, if the user has said.
    pub lines: Option<usize>,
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
        let (mut tree, mut root, mut board_file) = (None, None, None);
        if let Some(path) = &settings.tree {
            let mut file = Tree::open_or_create(path)?;
            engine.set_tree_file(path)?;
            engine.leave_later_exclusions_to_tree();
            root = file.root()?;
            let opened = BoardFile::open(&file);
            board_file =
                opened.inspect_err(|cause| on_warning(format!("the board is not saved: {cause:#}"))).ok();
            tree = Some(TreeReader::spawn(file, sections.clone())?);
        }
        let (blueprint, saved) =
            (engine.blueprint(), board_file.as_ref().and_then(|file| file.saved.clone()));
        let evaluation_name = engine.evaluation_name();
        let staff = Staff {
            searcher: Searcher::spawn(engine, settings.tree.as_ref().map(Tree::open).transpose()?)?,
            tree,
            board_file: board_file.map(|file| Mailbox::spawn("board file", |_| file)).transpose()?,
        };
        let hub = Mailbox::spawn("hub", |own| {
            Hub::new(own, sections.clone(), staff.clone(), blueprint, &settings)
        })?;
        hub.send(move |hub| hub.begin(saved, root, settings.lines));

        let stopped = Arc::new(tokio::sync::Notify::new());
        let signal = stopped.clone();
        platform::on_termination(move || signal.notify_one())?;
        let _entry = Entry::add(&self.access.local_address())
            .inspect_err(|cause| on_warning(format!("`rookery attach` will need the address: {cause}")));
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        on_ready();
        runtime.block_on(async {
            let site = Site::new(self.access, Clients { hub: hub.clone(), sections, evaluation_name });
            let served = tokio::select! {
                failure = site.serve(self.listener) => failure,
                () = stopped.notified() => Ok(()),
            };
            hub.ask(Hub::close).await;
            let saved = staff.searcher.ask(Searcher::save).await;
            staff.close().await;
            site.let_sockets_close().await;
            served?;
            Ok(saved?)
        })
    }
}
