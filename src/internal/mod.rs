//! What `rookery-tools`, the tests and the benchmarks need beyond the public interface. None of it is stable.
//!
//! The layers themselves are private, so the compiler reports whatever neither they nor this list use.

pub mod platform {
    #[cfg(target_arch = "aarch64")]
    pub use crate::platform::Neon;
    pub use crate::platform::{
        Backend, Block, Cpu, CpuTask, Existing, FileFormat, HugeSlice, Lock, Output, Portable, Simd, build,
        called_once, is_same_file, not_written, numa, prefetch_whole, replace_file, take, vectorised,
        with_target_features,
    };
}

pub mod chess {
    pub use crate::chess::{Bitboard, MAX_MOVES, MoveList, Threats, perft, stage};
}

#[cfg(feature = "cli")]
pub mod notation {
    pub use crate::notation::{epd, fen, from_shakmaty, from_shakmaty_move, games, pgn, san, words};
}

pub mod eval {
    pub use crate::eval::{Evaluation, Evaluator, classical, nnue, score, wdl};
}

pub mod search {
    pub use crate::search::params::{TUNABLES, Tunable};
    pub use crate::search::{Entry, TranspositionTable};
}

pub mod personality {
    pub use crate::personality::file::PersonalityFile;
    pub use crate::personality::{StyleOption, built_in, level};
}

#[cfg(feature = "cli")]
pub mod client {
    pub use crate::client::*;
}

pub mod engine {
    pub use crate::engine::{all_options, bench};
}

#[cfg(feature = "cli")]
pub mod cli {
    pub use crate::cli::{Force, Progress, main, terminal};
    pub use crate::platform::on_termination;
    pub use crate::training::checkpoint::Checkpoint;
}
