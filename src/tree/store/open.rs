//! Creating the file and opening it, also where nothing can be written.

use std::fs;
use std::io::{self, Read};
use std::path::{self, Path, PathBuf};

use rusqlite::backup::Backup;
use rusqlite::{Connection, MAIN_DB, OpenFlags};

use super::Store;
use crate::tree::error::{Problem, Result};

/// "Rook" in ASCII.
const APPLICATION_ID: i32 = 0x526F_6F6B;
const APPLICATION_ID_OFFSET: usize = 68;
const VERSION: i32 = 2;
/// A long read lets the write-ahead log grow. It is cut back to this many bytes, which is what SQLite fills between two
/// checkpoints.
const LOG_BYTES: u32 = 4 << 20;
/// SQLite's file system without locks.
const UNLOCKED_VFS: &str = if cfg!(windows) { "win32-none" } else { "unix-none" };

/// A file that belongs to the tree at `path`. Like SQLite's own, it is beside the target of a symbolic link.
pub fn beside(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.canonicalize().unwrap_or(path.into()).into_os_string();
    name.push(suffix);
    name.into()
}

/// Fails if `path` is a tree or one of SQLite's files beside a tree, which no output may replace.
pub fn refuse_as_output(path: &Path) -> io::Result<()> {
    let name = path.to_string_lossy();
    let owner = ["-wal", "-shm", "-journal"].into_iter().find_map(|suffix| name.strip_suffix(suffix));
    if is_tree(path) {
        Err(io::Error::other(format!("cannot write {name}: it is a tree")))
    } else if let Some(owner) = owner.filter(|owner| is_tree(owner.as_ref())) {
        Err(io::Error::other(format!("cannot write {name}: SQLite needs that name for the tree {owner}")))
    } else {
        Ok(())
    }
}

/// Whether the file is a tree, even one that is locked, damaged or newer. SQLite is not asked, since it cannot open those.
fn is_tree(path: &Path) -> bool {
    let mut header = [0; APPLICATION_ID_OFFSET + 4];
    path.is_file()
        && fs::File::open(path).and_then(|mut file| file.read_exact(&mut header)).is_ok()
        && header.starts_with(b"SQLite format 3\0")
        && header.ends_with(&APPLICATION_ID.to_be_bytes())
}

impl Store {
    pub fn open(path: &Path) -> Result<Self> {
        // Asked first, because opening a named pipe would block.
        if !fs::metadata(path)?.is_file() {
            return Err(Problem::Foreign);
        }
        refuse_journal(path)?;
        let store = match Self::open_to_write(path) {
            Err(Problem::ReadOnly | Problem::DiskFull | Problem::WriteFailed(_)) => Self::open_to_read(path)?,
            opened => opened?,
        };
        // With a write-ahead log, NORMAL risks the last commits in a power cut, but never the file.
        // Without `fullfsync`, macOS leaves what was synced in the drive's cache.
        store.connection.execute_batch(&format!(
            "PRAGMA synchronous = NORMAL; PRAGMA fullfsync = ON; PRAGMA cache_size = -65536;
             PRAGMA journal_size_limit = {LOG_BYTES}"
        ))?;
        Ok(store)
    }

    fn open_to_write(path: &Path) -> Result<Self> {
        let store = Self::new(connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?)?;
        // The first read would create a `-shm` with the file's permissions, which would block later writes.
        if store.connection.is_readonly(MAIN_DB)? { Err(Problem::ReadOnly) } else { store.identified() }
    }

    /// Creates no file. SQLite's usual way to read needs a `-wal` and a `-shm`.
    fn open_to_read(path: &Path) -> Result<Self> {
        let has_contents = |suffix| beside(path, suffix).metadata().is_ok_and(|file| file.len() > 0);
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY;
        if !has_contents("-wal") {
            let bytes = path::absolute(path)?.into_os_string().into_encoded_bytes();
            let escaped: String = bytes.iter().map(|byte| format!("%{byte:02X}")).collect();
            let uri = format!("file:{escaped}?immutable=1");
            return Self::new(Connection::open_with_flags(uri, flags | OpenFlags::SQLITE_OPEN_URI)?)?
                .identified();
        }
        if has_contents("-shm")
            && let Ok(store) = connect(path, flags).and_then(Self::new).and_then(Self::identified)
        {
            return Ok(store);
        }
        // Nobody can be writing. In this mode the log's index is built in memory.
        let connection = Connection::open_with_flags_and_vfs(path::absolute(path)?, flags, UNLOCKED_VFS)?;
        connection.execute_batch("PRAGMA locking_mode = EXCLUSIVE")?;
        Self::new(connection)?.identified()
    }

    fn identified(self) -> Result<Self> {
        match (self.pragma("application_id")?, self.pragma("user_version")?) {
            (APPLICATION_ID, 1..=VERSION) => Ok(self),
            (APPLICATION_ID, newer) if newer > VERSION => Err(Problem::Newer(newer)),
            _ => Err(Problem::Foreign),
        }
    }

    /// Creates the file in one step, unless there is one that is not empty.
    pub fn create(path: &Path) -> Result<()> {
        // Asked before the file is, since another process may be creating both.
        let has_log = beside(path, "-wal").metadata().is_ok_and(|log| log.len() > 0);
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(|file| file.len() > 0 || !file.is_file()) {
            return Ok(());
        } else if has_log {
            return Err(Problem::StrayLog(beside(path, "-wal")));
        }
        refuse_journal(path)?;
        crate::platform::check_writable(path)?;
        let path = if existing.is_some() { path.canonicalize()? } else { path::absolute(path)? };
        let folder = tempfile::tempdir_in(path.parent().unwrap_or(&path))?;
        let draft = tempfile::TempPath::try_from_path(folder.path().join("tree"))?;
        fs::File::create(&draft)?;
        connect(&draft, OpenFlags::SQLITE_OPEN_READ_WRITE)?.execute_batch(&format!(
            "BEGIN; {} PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {VERSION}; COMMIT;
             PRAGMA journal_mode = WAL",
            include_str!("schema.sql")
        ))?;
        match if existing.is_some() { draft.persist(&path) } else { draft.persist_noclobber(&path) } {
            // Another process that was quicker has made the same file.
            Err(failure) if failure.error.kind() != io::ErrorKind::AlreadyExists => Err(failure.error.into()),
            _ => Ok(()),
        }
    }

    /// Whether the file has today's format.
    pub fn is_current(&self) -> Result<bool> {
        Ok(self.pragma::<i32>("user_version")? == VERSION)
    }

    /// Gives the tables of version 1 today's columns, and turns their milliseconds into microseconds.
    pub fn upgrade_tables(&self) -> Result<()> {
        let sql = format!(
            "ALTER TABLE search ADD COLUMN clock_limit INTEGER;
             UPDATE search SET time = time * 1000;
             UPDATE steering SET time = time * 1000;
             UPDATE setting SET value = value * 1000 WHERE name = 'shard_time';
             PRAGMA user_version = {VERSION}"
        );
        Ok(self.connection.execute_batch(&sql)?)
    }

    pub fn copy_in_memory(&self) -> Result<Self> {
        let mut copy = Connection::open_in_memory()?;
        Backup::new(&self.connection, &mut copy)?.run_to_completion(
            i32::MAX,
            std::time::Duration::ZERO,
            None,
        )?;
        Self::new(copy)
    }
}

/// A tree has no rollback journal, so a file of that name is the user's. SQLite would delete it.
fn refuse_journal(path: &Path) -> Result<()> {
    let journal = beside(path, "-journal");
    if journal.is_file() { Err(Problem::JournalName(journal)) } else { Ok(()) }
}

fn connect(path: &Path, flags: OpenFlags) -> Result<Connection> {
    // SQLite gives relative names such as `:memory:` and `file:…` a meaning of their own.
    Ok(Connection::open_with_flags(path::absolute(path)?, flags | OpenFlags::SQLITE_OPEN_NO_MUTEX)?)
}
