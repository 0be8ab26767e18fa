//! `rookery serve` and `rookery attach`.

use std::io;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use clap::Args;

use super::engine_flags::{ALL_CORES, EngineFlags, defaults};
use super::terminal;
use crate::engine;
use crate::server::{self, Server, Settings};

const DEFAULT_HASH: usize = 256;

#[derive(Args)]
#[command(mut_args = defaults("all", "256"))]
pub struct Arguments {
    /// Keep all analysis in this tree, which is created if need be
    #[arg(long, value_name = "FILE")]
    tree: Option<PathBuf>,
    /// The port to listen on; 0 takes a free one
    #[arg(long, value_name = "N", default_value_t = 8064)]
    port: u16,
    /// The address or name to listen on. Beyond loopback, others on the network can read the token
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1")]
    bind: String,
    #[command(flatten)]
    engine: EngineFlags,
}

#[derive(Args)]
pub struct Attach {
    /// The server's port, or the whole address that it printed [default: your one server on this machine]
    address: Option<String>,
}

pub fn run(Arguments { tree, port, bind, engine: flags }: &Arguments) -> Result<()> {
    let server = Server::listen(bind, *port);
    let server =
        server.with_context(|| format!("cannot listen on port {port} of {bind} (see --port and --bind)"))?;
    let lines =
        flags.options.value("MultiPV").map(|lines| engine::parse_spin("MultiPV", lines)).transpose()?;
    let settings = Settings {
        tree: tree.clone().or(flags
            .options
            .value("TreeFile")
            .filter(|path| !path.is_empty())
            .map(PathBuf::from)),
        threads: flags.threads(ALL_CORES)?,
        megabytes: flags.megabytes(DEFAULT_HASH)?,
        lines,
        on_warning: terminal::warn,
    };
    let (engine, address, tunnel) =
        (flags.engine(ALL_CORES, DEFAULT_HASH)?, server.address(), server.tunnel_command());
    let events = server.run(engine, settings, || {
        // The server is of use through `attach` even if nobody reads this.
        let _ = terminal::print(address);
        terminal::inform(format_args!("From another machine, first run: {tunnel}"));
    })?;
    events.into_iter().for_each(terminal::show_warning);
    Ok(())
}

pub fn attach(arguments: &Attach) -> Result<()> {
    let address = match arguments.address.as_deref().map(|text| (text, text.parse())) {
        None => server::find_server(None)?,
        Some((_, Ok(port))) => server::find_server(Some(port))?,
        Some((text, Err(_))) => text.parse().map_err(|expected| anyhow!("the address: {expected}"))?,
    };
    server::attach(&address, io::stdin(), io::stdout())
}
