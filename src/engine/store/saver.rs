//! Saving, at once or in the background while the engine searches.

use std::path::PathBuf;
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use super::{Shared, Source, backup, hash_file, named};
use crate::engine::{Event, HashFileError, OptionError};
use crate::search::TranspositionTable;

/// A handle that can save while the engine is busy. It keeps the transposition table allocated, so drop it
/// when the search ends.
#[derive(Clone)]
pub struct Saver {
    path: PathBuf,
    table: Arc<TranspositionTable>,
    shared: Arc<Shared>,
}

impl Saver {
    pub(super) fn new(path: PathBuf, table: Arc<TranspositionTable>, shared: Arc<Shared>) -> Self {
        Self { path, table, shared }
    }

    /// A saver of the same analysis into another file.
    pub fn with_path(&self, path: &str) -> Self {
        Self { path: path.into(), ..self.clone() }
    }

    /// Returns the notice for the user, and any warning.
    pub(super) fn save(&self) -> Result<Vec<Event>, OptionError> {
        let path = named(&self.path)?;
        let _saving = self.shared.saving.lock();
        let mut state = self.shared.state.lock();
        let (kept_lines, table_evaluation, superseded) =
            (state.kept_lines.clone(), state.table_evaluation, state.superseded.clone());
        let unsaved = std::mem::take(&mut state.unsaved);
        drop(state);

        let saved = hash_file::stage(path, &self.table, &kept_lines, table_evaluation).and_then(
            |(staged, written)| {
                let target = staged.target().to_owned();
                let backup = backup::commit(staged, written, &superseded);
                Ok((target, written, backup.map_err(|problem| HashFileError::new(path, problem))?))
            },
        );
        let mut state = self.shared.state.lock();
        let (target, written, backup) = saved.inspect_err(|_| state.unsaved = state.unsaved.max(unsaved))?;
        state.superseded.entry(written).or_insert(Source::Saved);
        drop(state);

        let warning = backup.as_ref().and_then(|_| backup::warning_of_many(&target));
        let kept = backup.map(|backup| format!("; its earlier contents are kept as {}", backup.display()));
        let notice = Event::Notice(format!("Hash saved to {}{}", path.display(), kept.unwrap_or_default()));
        Ok([notice].into_iter().chain(warning.map(Event::Warning)).collect())
    }

    /// Saves after any earlier save has ended, and gives each message, or the error, to `done`.
    pub fn save_in_background(&self, done: impl Fn(Result<Event, OptionError>) + Clone + Send + 'static) {
        let mut last_save = self.shared.last_save.lock();
        let (earlier, saver, report) = (last_save.take(), self.clone(), done.clone());
        let spawned = thread::Builder::new().name("save".into()).spawn(move || {
            let _ = earlier.map(JoinHandle::join);
            match saver.save() {
                Ok(events) => events.into_iter().for_each(|event| report(Ok(event))),
                Err(error) => report(Err(error)),
            }
        });
        match spawned {
            Ok(thread) => *last_save = Some(thread),
            Err(cause) => done(Err(HashFileError::new(&self.path, cause.into()).into())),
        }
    }

    pub(super) fn is_busy(&self) -> bool {
        self.shared.last_save.lock().as_ref().is_some_and(|thread| !thread.is_finished())
    }
}
