//! The analysis tree: every search of a position that is studied for long, kept in a file and backed up to the
//! root by minimax. `docs/tree.md` is its manual.
//!
//! `store` has the SQL and `graph` a cache over it. `candidates` decides which evidence counts, `minimax` backs it up, and
//! `doubts` finds what disagrees. `grow` decides what to search next. `knowledge` is what any search is told, and `recording`
//! what it leaves behind.

mod audit;
mod candidates;
mod changes;
mod doubts;
mod error;
mod graph;
mod grow;
mod import;
mod knowledge;
mod lines;
mod merge;
mod migration;
mod minimax;
mod node;
mod outline;
mod record;
mod recording;
mod search;
mod searcher;
mod settings;
mod shard;
mod steering;
mod store;
mod value;
mod view;
pub mod words;

#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::time::Duration;

pub use self::audit::{Audit, Finding, FindingKind};
pub use self::changes::Change;
pub use self::error::TreeError;
use self::graph::Graph;
pub use self::grow::{Growth, GrowthProgress};
pub use self::import::ImportedLine;
pub use self::lines::LineEnd;
pub use self::outline::{Outline, OutlineMove, OutlineNode};
pub use self::recording::Recording;
pub use self::searcher::Searcher;
pub use self::shard::Shard;
pub use self::steering::Steering;
pub use self::store::{LOCK_TIMEOUT, refuse_as_output};
use self::store::{Patience, Store};
pub use self::view::{TreeMove, TreeView};
use crate::chess::Game;
use crate::search::Control;

const CACHE_SUFFIX: &str = "-table";

/// An analysis tree in an SQLite file, which other processes may be using at the same time.
///
/// ```
/// use rookery::{Control, Engine, Game, Growth, Steering, Tree};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("game.tree");
/// let mut tree = Tree::open_or_create(&path)?;
/// let game = Game::default();
/// let e4 = game.position().parse_move("e2e4")?;
/// tree.steer(&game, &[Steering::Exclude(e4)])?;
///
/// let mut engine = Engine::new()?;
/// engine.grow_tree(&mut tree, &game, &Growth::nodes(100_000), &Control::new(), |_| {})?;
///
/// let view = tree.view(&game)?.expect("the position has been grown");
/// assert_ne!(view.moves[0].line[0], e4);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Tree {
    path: PathBuf,
    graph: Graph,
    /// Whether `graph` is a migrated copy in memory. A file of an earlier format stays as it is until it is written to.
    is_copy: bool,
}

impl Tree {
    /// Opens a tree that exists. A file of another kind, or of a later release, is refused untouched.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, TreeError> {
        let path = path.as_ref();
        let open = || {
            let store = Store::open(path)?;
            let is_copy = !store.is_current()?;
            let graph =
                if is_copy { migration::migrated(store.copy_in_memory()?)? } else { Graph::new(store) };
            Ok(Self { path: path.into(), graph, is_copy })
        };
        open().map_err(|problem: error::Problem| problem.in_file(path))
    }

    /// Opens a tree in order to add to it, and creates it if there is no such file. The whole file is read
    /// once, so that nothing is written to a damaged one.
    pub fn open_or_create(path: impl AsRef<Path>) -> Result<Self, TreeError> {
        let path = path.as_ref();
        Store::create(path).map_err(|problem| problem.in_file(path))?;
        let mut tree = Self::open(path)?;
        tree.read(|graph| graph.store.check_integrity(false))?;
        Ok(tree)
    }

    /// The position that the tree is about, with the moves that led to it. It is the first position that the
    /// tree was given, unless [`Tree::set_root`] has named another.
    pub fn root(&mut self) -> Result<Option<Game>, TreeError> {
        self.read(|graph| graph.root())
    }

    /// The number of positions in the file.
    pub fn positions(&mut self) -> Result<u64, TreeError> {
        self.read(|graph| graph.store.position_count())
    }

    /// Names a new root. Nothing is deleted.
    pub fn set_root(&mut self, game: &Game) -> Result<(), TreeError> {
        self.write(|graph| graph.set_root(game))
    }

    /// Where the transposition table is saved.
    pub(crate) fn cache_path(&self) -> PathBuf {
        self.path_beside(CACHE_SUFFIX)
    }

    /// The path of a file that belongs to this tree.
    pub(crate) fn path_beside(&self, suffix: &str) -> PathBuf {
        store::beside(&self.path, suffix)
    }

    /// Makes a write wait for another process no longer than `timeout`, and only briefly once `control` is stopped.
    pub(crate) fn limit_waiting(&mut self, timeout: Duration, control: &Control) {
        self.graph.store.patience = Patience { timeout, control: control.clone() };
    }

    fn read<T>(&mut self, work: impl FnOnce(&mut Graph) -> error::Result<T>) -> Result<T, TreeError> {
        self.graph.transaction(false, work).map_err(|problem| problem.in_file(&self.path))
    }

    fn write<T>(&mut self, work: impl FnOnce(&mut Graph) -> error::Result<T>) -> Result<T, TreeError> {
        if self.is_copy {
            let patience = self.graph.store.patience.clone();
            let file = Store::open(&self.path).and_then(|mut store| {
                store.patience = patience;
                migration::migrated(store)
            });
            (self.graph, self.is_copy) = (file.map_err(|problem| problem.in_file(&self.path))?, false);
        }
        self.graph.transaction(true, work).map_err(|problem| problem.in_file(&self.path))
    }
}
