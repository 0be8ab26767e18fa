//! The analysis tree: every search of a position that is studied for long, kept in a file and backed up to the
//! root by minimax. `docs/tree.md` is its manual.
//!
//! `store` has the SQL and `graph` a cache over it. `candidates` and `minimax` give the values. `schedule`,
//! `choice` and `task` decide what `grow` searches next. `live` serves the option `TreeFile`.

mod audit;
mod candidates;
mod changes;
mod choice;
mod error;
mod graph;
mod grow;
mod import;
mod lines;
mod live;
mod merge;
mod minimax;
mod node;
mod outline;
mod record;
mod schedule;
mod searcher;
mod settings;
mod shard;
mod steering;
mod store;
mod task;
mod value;
mod view;

#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

pub use self::audit::{Audit, Doubt, DoubtKind};
pub use self::changes::Change;
pub use self::error::TreeError;
use self::graph::Graph;
pub use self::grow::{Growth, GrowthProgress};
pub use self::import::ImportedLine;
pub use self::lines::LineEnd;
pub use self::live::{Knowledge, KnownLine, Recording};
pub use self::outline::{Outline, OutlineMove, OutlineNode};
pub use self::searcher::{Found, Searcher};
pub use self::shard::Shard;
pub use self::steering::Steering;
use self::store::Store;
pub use self::view::{TreeMove, TreeView};
use crate::chess::Game;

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
}

impl Tree {
    /// Opens a tree that exists. A file of another kind, or of a later release, is refused untouched.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, TreeError> {
        let path = path.as_ref();
        let store = Store::open(path).map_err(|problem| problem.in_file(path))?;
        Ok(Self { path: path.into(), graph: Graph::new(store) })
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

    fn read<T>(&mut self, work: impl FnOnce(&mut Graph) -> error::Result<T>) -> Result<T, TreeError> {
        self.graph.transaction(false, work).map_err(|problem| problem.in_file(&self.path))
    }

    fn write<T>(&mut self, work: impl FnOnce(&mut Graph) -> error::Result<T>) -> Result<T, TreeError> {
        self.graph.transaction(true, work).map_err(|problem| problem.in_file(&self.path))
    }
}
