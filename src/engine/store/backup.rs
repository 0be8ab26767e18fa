//! Putting a new hash file in place without destroying analysis that only the old one holds.
//!
//! The newest backup is `NAME.previous`, and older ones are `NAME.previous.1` and so on. They lie beside the
//! file itself, not beside a link to it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use super::Source;
use super::hash_file::{self, Fingerprint};
use crate::engine::hash_file_error::Problem;
use crate::platform::{Lock, StagedFile};

/// Another engine holds the lock only for a few renames.
const LOCK_TIMEOUT: Duration = Duration::from_secs(5);
/// From this many backups of one file on, each new one comes with a warning.
const MANY_BACKUPS: usize = 4;

/// Commits `staged`, whose fingerprint is `written`. Returns the backup, if the old file needed one.
pub fn commit(
    staged: StagedFile,
    written: Fingerprint,
    superseded: &HashMap<Fingerprint, Source>,
) -> Result<Option<PathBuf>, Problem> {
    let target = staged.target().to_owned();
    // The lock keeps another engine from replacing the file between the check and the rename. One that is stuck with
    // it must not cost the analysis.
    let _lock = Lock::wait(&target, LOCK_TIMEOUT).ok();
    let old = hash_file::check_replaceable(&target)?;
    if old.is_none_or(|old| old == written || superseded.contains_key(&old)) {
        staged.commit()?;
        return Ok(None);
    }
    let [for_older_backup, backup] = unused_backup_names(&target);
    commit_with_backup(staged, &target, &backup)?;

    // The save has succeeded and the old contents are safe, so a failure from here on only costs the usual name.
    let previous = target.with_added_extension("previous");
    let is_name_free = match hash_file::check_replaceable(&previous) {
        Ok(None) => true,
        // Two engines that take turns at one file would otherwise leave a backup at every turn.
        Ok(Some(older)) if superseded.get(&older) == Some(&Source::Saved) => true,
        Ok(Some(_)) => fs::rename(&previous, for_older_backup).is_ok(),
        Err(_) => false,
    };
    Ok(Some(if is_name_free && fs::rename(&backup, &previous).is_ok() { previous } else { backup }))
}

/// Only the user can tell which backups are still needed, so they are counted and never pruned.
pub fn warning_of_many(target: &Path) -> Option<String> {
    let previous = target.with_added_extension("previous");
    let is_backup = |path: &Path| {
        let is_numbered =
            path.extension().is_some_and(|number| number.to_string_lossy().parse::<u64>().is_ok());
        path == previous || is_numbered && path.with_extension("") == previous
    };
    let files = fs::read_dir(target.parent()?).ok()?.flatten().map(|entry| entry.path());
    let sizes: Vec<_> =
        files.filter(|path| is_backup(path)).filter_map(|path| Some(path.metadata().ok()?.len())).collect();
    let (count, megabytes) = (sizes.len(), sizes.iter().sum::<u64>() >> 20);
    (count >= MANY_BACKUPS).then(|| {
        format!(
            "{count} backups named {}* take {megabytes} MB; delete those that you no longer need",
            previous.display()
        )
    })
}

fn commit_with_backup(staged: StagedFile, target: &Path, backup: &Path) -> io::Result<()> {
    // With a hard link, `target` exists at every moment. FAT and some network drives have none.
    fs::hard_link(target, backup).or_else(|_| fs::rename(target, backup))?;
    staged.commit().inspect_err(|_| {
        let _ = if target.exists() { fs::remove_file(backup) } else { fs::rename(backup, target) };
    })
}

fn unused_backup_names(target: &Path) -> [PathBuf; 2] {
    let mut number = 0_u64;
    std::array::from_fn(|_| {
        loop {
            number += 1;
            let name = target.with_added_extension(format!("previous.{number}"));
            if name.symlink_metadata().is_err() {
                return name;
            }
        }
    })
}
