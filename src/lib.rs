//! Rookery, a chess analysis engine, as a library.
//!
//! ```
//! use rookery::{Control, Engine, Event, Game, Limits, Score, Variant};
//!
//! let mut engine = Engine::new()?;
//! engine.set_option("Threads", "2")?;
//! engine.set_option("MultiPV", "3")?;
//!
//! let game = Game::new("6k1/5ppp/8/8/8/8/8/R5K1 w - - 0 1".parse()?);
//! // A clone of the control would let another thread stop the search.
//! let report = engine.search(&game, &Limits::depth(8), &Control::new(), |event| {
//!     if let Event::Lines(report) = event {
//!         println!("depth {}: {:?}", report.depth, report.lines[0].score());
//!     }
//! });
//!
//! assert_eq!(report.lines.len(), 3);
//! assert_eq!(report.lines[0].score(), Score::Mate(1));
//! assert_eq!(report.best_move().map(|mv| mv.to_uci(Variant::Standard)).as_deref(), Some("a1a8"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Position::parse_san`] and [`PgnReader`] read moves and games. A [`Tree`] keeps analysis in a file.
//!
//! What is documented here stays compatible from release to release. The modules hidden from this
//! documentation are public only for the binary, the tools and the benchmarks, and are unstable.

// Without the front ends, what only they call is unused. The default build still reports dead code.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

// Each module imports only from those before it.

mod platform;

mod chess;

mod notation;

mod web;

mod eval;

mod book;

mod tablebase;

mod search;

mod smp;

// Only `mpi` starts a cluster, but the tests run one over channels in any build.
#[cfg_attr(not(feature = "mpi"), allow(dead_code, unused_imports))]
mod cluster;

#[cfg(feature = "cli")]
mod problem;

mod personality;

#[cfg(feature = "cli")]
mod client;

mod learning;

mod tree;

mod engine;

#[cfg(feature = "cli")]
mod training;

#[cfg(feature = "cli")]
mod review;

#[cfg(feature = "cli")]
mod tree_formats;

#[cfg(feature = "cli")]
mod uci;

#[cfg(feature = "cli")]
mod server;

#[cfg(feature = "cli")]
mod cli;

#[doc(hidden)]
pub mod internal;

#[doc(inline)]
pub use self::{
    chess::{
        Color, FenError, Game, ImpossiblePosition, Move, MoveError, Piece, PieceKind, Position, Repair,
        Square, Variant,
    },
    engine::{Engine, Event, HashFileError, Line, OptionError, OptionInfo, OptionKind, Report, Statistics},
    eval::score::Score,
    notation::{PgnError, PgnGame, PgnMove, PgnReader, UnknownMove},
    search::{Bound, Clock, Control, CurrentMove, Limits},
    smp::ResourceError,
    tree::{Growth, GrowthProgress, LineEnd, Steering, Tree, TreeError, TreeMove, TreeView},
};
