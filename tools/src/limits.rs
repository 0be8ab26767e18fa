//! The flags that limit a search.

use std::num::{NonZeroU32, NonZeroU64};
use std::time::Duration;

use clap::Args;
use rookery::internal::client::{Limit, parse_seconds};

#[derive(Args)]
#[group(id = "limit", multiple = false)]
pub struct LimitOptions {
    /// Seconds for each search
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    movetime: Option<Duration>,
    /// Nodes for each search
    #[arg(long)]
    nodes: Option<NonZeroU64>,
    /// Depth of each search
    #[arg(long)]
    depth: Option<NonZeroU32>,
}

impl LimitOptions {
    pub fn limit(&self) -> Option<Limit> {
        let nodes = self.nodes.map(|nodes| Limit::Nodes(nodes.get()));
        let depth = self.depth.map(|depth| Limit::Depth(depth.get()));
        self.movetime.map(Limit::MoveTime).or(nodes).or(depth)
    }
}

#[derive(Args)]
pub struct Patience {
    /// An engine has hung once it is this late, or has spent this long on a node or depth limit
    #[arg(long = "patience", value_name = "SECONDS", default_value = "60", value_parser = parse_seconds)]
    pub time: Duration,
}
