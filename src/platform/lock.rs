//! An advisory lock on a file's name, which keeps two processes from writing that file at once.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{io, thread};

use same_file::Handle;

use super::replace_file::follow_links;

const POLL_INTERVAL: Duration = Duration::from_millis(2);
/// This bounds the attempts on a file system whose files have no stable identity.
const MAX_REOPENINGS: u32 = 1000;

/// The lock is held on an empty `NAME.lock`, because the file itself gets replaced, and because Windows lets no
/// other handle read a locked file.
pub struct Lock(Option<(Handle, PathBuf)>);

impl Lock {
    /// Fails at once if another process has the lock.
    pub fn take(path: &Path) -> io::Result<Self> {
        Self::wait(path, Duration::ZERO)
    }

    /// Where the file system has no locks, such as Lustre without `flock`, the work goes on without one.
    pub fn wait(path: &Path, patience: Duration) -> io::Result<Self> {
        let (path, start) = (follow_links(path)?.with_added_extension("lock"), Instant::now());
        for reopenings in 0.. {
            // Another user's lock file can be locked through a handle that only reads. If neither opens, the write that
            // follows reports a folder that is missing or read-only.
            let file = File::options().write(true).create(true).truncate(false).open(&path);
            let Ok(file) = file.or_else(|_| File::open(&path)) else { break };
            while let Err(TryLockError::WouldBlock) = file.try_lock() {
                if start.elapsed() >= patience {
                    return Err(io::Error::other("another run is using it"));
                }
                thread::sleep(POLL_INTERVAL);
            }
            // If the last holder has deleted the file meanwhile, its lock excludes nobody.
            let handle = Handle::from_file(file)?;
            if Handle::from_path(&path).is_ok_and(|present| present == handle) || reopenings == MAX_REOPENINGS
            {
                return Ok(Self(Some((handle, path))));
            }
        }
        Ok(Self(None))
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // A file with contents, such as a `Cargo.lock`, is someone else's.
        if let Some((handle, path)) = &self.0
            && handle.as_file().metadata().is_ok_and(|file| file.len() == 0)
        {
            let _ = fs::remove_file(path);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lock_excludes_others_and_leaves_only_a_file_that_was_there_before() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("Cargo.lock"), "version = 4").unwrap();
        for name in ["book.bin", "Cargo"] {
            let lock = Lock::take(&folder.path().join(name)).unwrap();
            let second = Lock::take(&folder.path().join(".").join(name));
            assert!(second.is_err_and(|error| error.to_string().contains("another run")));
            drop(lock);
            Lock::take(&folder.path().join(name)).unwrap();
        }
        let left: Vec<_> = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().file_name()).collect();
        assert_eq!(left, ["Cargo.lock"]);
    }
}
