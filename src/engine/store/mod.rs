//! The owner of saved analysis: `Save Hash`, `Load Hash`, autosave, and what survives a new game or a resize.
//!
//! One rule governs it: saved work is never lost without a message, and a step that fails changes nothing.
//! A save therefore overwrites only a file whose whole contents were in memory, through a load or an earlier
//! save. Any other hash file is first kept as a backup.

mod backup;
mod cache;
mod hash_file;
mod kept_lines;
mod kept_lines_codec;
mod recorder;
mod resume;
mod saver;
mod table_evaluation;

pub use hash_file::{saved_lines, saved_table_megabytes};
pub use recorder::Recorder;
pub use saver::Saver;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;

use parking_lot::Mutex;

use self::hash_file::{Fingerprint, VerifiedFile};
use self::kept_lines::KeptLines;
use self::table_evaluation::TableEvaluation;
use super::{Event, OptionError};
use crate::search::{EvaluationId, Request};
use crate::smp::{Pool, ResourceError};

const ONLY_MOVES_AND_MATES: &str =
    "The hash was filled with another evaluation, so only its moves and mates are used";

/// The pool owns the transposition table, but only this type clears, resizes, loads and saves it.
#[derive(Default)]
pub struct AnalysisStore {
    /// `HashFile`; empty if it is not set.
    path: PathBuf,
    /// Zero turns autosave off.
    autosave_interval: Duration,
    searched_since_save: Duration,
    /// GUIs send `ucinewgame` before they analyse, which must not undo a load.
    survives_new_game: bool,
    /// The file last loaded, until a search changes the table. GUIs may set `Hash` after a load, and reading
    /// the file again restores the entries that a smaller table had no room for.
    just_loaded: Option<(PathBuf, Fingerprint)>,
    /// Whether `HashFile` has been loaded or saved, or autosave has had its chance to load it.
    has_met_file: bool,
    shared: Arc<Shared>,
}

/// What the store shares with saves that run in the background.
#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    /// Held for the length of a save.
    saving: Mutex<()>,
    /// The thread of the latest background save, which waits for the one before it.
    last_save: Mutex<Option<JoinHandle<()>>>,
}

#[derive(Default)]
struct State {
    kept_lines: KeptLines,
    table_evaluation: TableEvaluation,
    /// The files whose whole contents have been in memory since it was last cleared. A save may overwrite them.
    superseded: HashMap<Fingerprint, Source>,
    unsaved: Unsaved,
    /// The messages of finished autosaves.
    autosave_events: Vec<Event>,
}

/// The most valuable kind of search since the last save.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Unsaved {
    #[default]
    Nothing,
    /// Moves on a clock, and weakened play.
    Play,
    Analysis,
}

/// How the engine came to know a file.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Source {
    Loaded,
    Saved,
}

impl AnalysisStore {
    pub fn set_path(&mut self, path: impl Into<PathBuf>) {
        let path = path.into();
        self.has_met_file &= path == self.path;
        self.path = path;
    }

    pub fn set_autosave_interval(&mut self, interval: Duration) {
        self.autosave_interval = interval;
    }

    pub fn autosaves(&self) -> bool {
        !self.autosave_interval.is_zero()
    }

    fn has_autosave_file(&self) -> bool {
        self.autosaves() && named(&self.path).is_ok()
    }

    pub fn saver(&self, pool: &Pool) -> Saver {
        Saver::new(self.path.clone(), pool.table().clone(), self.shared.clone())
    }

    /// Waits for any save in the background, and returns the messages of autosaves.
    pub fn finish_saving(&self) -> Vec<Event> {
        self.wait_for_saves();
        std::mem::take(&mut self.shared.state.lock().autosave_events)
    }

    fn wait_for_saves(&self) {
        let last_save = self.shared.last_save.lock().take();
        let _ = last_save.map(JoinHandle::join);
        drop(self.shared.saving.lock());
    }

    pub fn save(&mut self, pool: &Pool) -> Result<Vec<Event>, OptionError> {
        self.wait_for_saves();
        let events = self.saver(pool).save()?;
        (self.searched_since_save, self.has_met_file) = (Duration::ZERO, true);
        Ok(events)
    }

    /// With autosave on, saves whatever has been searched since the last save.
    pub fn save_before_exit(&mut self, pool: &Pool) -> Result<Vec<Event>, OptionError> {
        self.wait_for_saves();
        let is_due = self.has_autosave_file()
            && std::mem::take(&mut self.shared.state.lock().unsaved) != Unsaved::Nothing;
        if is_due { self.save(pool) } else { Ok(Vec::new()) }
    }

    /// Replaces the analysis in memory by that of `HashFile`. `evaluation` is that of the present options.
    pub fn load(&mut self, pool: &mut Pool, evaluation: EvaluationId) -> Result<Vec<Event>, OptionError> {
        self.wait_for_saves();
        let file = VerifiedFile::open(named(&self.path)?)?;
        self.has_met_file = true;
        self.load_file(file, pool, evaluation)
    }

    /// Before the first search with autosave on, loads a sound `HashFile`, unless that would replace analysis in memory.
    pub fn load_autosaved(&mut self, pool: &mut Pool, evaluation: EvaluationId) -> Vec<Event> {
        let is_first = self.has_autosave_file() && !std::mem::replace(&mut self.has_met_file, true);
        if !is_first || !pool.is_table_empty() || !self.path.metadata().is_ok_and(|file| file.len() > 0) {
            return Vec::new();
        }
        let events = self.load(pool, evaluation);
        self.survives_new_game = false;
        events.unwrap_or_else(|error| {
            vec![Event::Warning(format!("the saved analysis is not loaded: {error}"))]
        })
    }

    fn load_file(
        &mut self,
        mut file: VerifiedFile,
        pool: &mut Pool,
        evaluation: EvaluationId,
    ) -> Result<Vec<Event>, OptionError> {
        self.clear(pool);
        let lost_entries = file.load_into(pool.table_to_fill())?;
        let (saved_size, size) = (file.megabytes(), pool.table().megabytes());
        let mut events = vec![Event::Notice(format!("Hash loaded from {}", file.path.display()))];
        if saved_size > size && lost_entries > 0 {
            events.push(Event::Warning(format!(
                "{lost_entries} entries of the file do not fit in {size} MB; set Hash to {saved_size} to have them all"
            )));
        }
        let mut state = self.shared.state.lock();
        (state.kept_lines, state.table_evaluation) = (file.kept_lines, file.table_evaluation);
        if saved_size <= size && lost_entries == 0 {
            state.superseded.insert(file.fingerprint, Source::Loaded);
        }
        if state.table_evaluation_for(evaluation) != state.table_evaluation {
            let notice = "It was saved with another evaluation, so only its moves and mates are used";
            events.push(Event::Notice(notice.into()));
        }
        (self.survives_new_game, self.just_loaded) = (true, Some((file.path, file.fingerprint)));
        Ok(events)
    }

    /// Carries the entries over into a table of `megabytes`.
    pub fn resize(
        &mut self,
        pool: &mut Pool,
        megabytes: usize,
        evaluation: EvaluationId,
    ) -> Result<Vec<Event>, OptionError> {
        self.wait_for_saves();
        let Some(file) = self.reopen_loaded_file() else { return self.carry_over(pool, megabytes) };
        pool.clear();
        let resized = pool.resize_table(megabytes);
        // The file is loaded again after a failure too, which must leave the analysis as it was.
        let reloaded = self.load_file(file, pool, evaluation);
        resized.map_err(hash_unchanged)?;
        // The size has changed, so a failure to read the file is no error of `Hash`.
        Ok(reloaded.unwrap_or_else(|error| vec![Event::Warning(error.to_string())]))
    }

    fn carry_over(&self, pool: &mut Pool, megabytes: usize) -> Result<Vec<Event>, OptionError> {
        let shrinks = megabytes < pool.table().megabytes();
        let resized = pool.resize_table(megabytes);
        let is_lossy = match resized {
            Ok(lost_entries) => shrinks || lost_entries > 0,
            Err(ref error) => matches!(error, ResourceError::EntriesLost(_)),
        };
        let lost_saved_work =
            is_lossy && !std::mem::take(&mut self.shared.state.lock().superseded).is_empty();
        let lost_entries = resized.map_err(hash_unchanged)?;
        let warning = format!(
            "{lost_entries} entries do not fit in {megabytes} MB; the next save will keep the present file as a backup"
        );
        Ok(Vec::from_iter(
            (lost_saved_work && shrinks && lost_entries > 0).then_some(Event::Warning(warning)),
        ))
    }

    /// `None` if there has been a search since the load, or if the file has changed.
    fn reopen_loaded_file(&self) -> Option<VerifiedFile> {
        let (path, fingerprint) = self.just_loaded.as_ref()?;
        VerifiedFile::open(path).ok().filter(|file| file.fingerprint == *fingerprint)
    }

    /// Like [`AnalysisStore::autosave_and_clear`], except that the first call after a load does nothing.
    pub fn new_game(&mut self, pool: &mut Pool) -> Vec<Event> {
        if std::mem::take(&mut self.survives_new_game) { Vec::new() } else { self.autosave_and_clear(pool) }
    }

    /// With autosave on, unsaved analysis is saved first, and stays in memory if that fails. Play alone is not
    /// saved, or every game of a match would leave a backup.
    pub fn autosave_and_clear(&mut self, pool: &mut Pool) -> Vec<Event> {
        self.wait_for_saves();
        let is_due = self.has_autosave_file() && self.shared.state.lock().unsaved == Unsaved::Analysis;
        let saved = if is_due { self.save(pool) } else { Ok(Vec::new()) };
        if saved.is_ok() {
            self.clear(pool);
        }
        saved.unwrap_or_else(|error| {
            vec![Event::Warning(format!("autosave failed, so the hash is not cleared: {error}"))]
        })
    }

    /// Lets the next clearing go ahead without a save.
    pub fn count_analysis_as_play(&self) {
        self.wait_for_saves();
        let mut state = self.shared.state.lock();
        state.unsaved = state.unsaved.min(Unsaved::Play);
    }

    /// Empties the transposition table and the kept lines. No file is touched.
    fn clear(&mut self, pool: &mut Pool) {
        let autosave_events = self.finish_saving();
        pool.clear();
        *self.shared.state.lock() = State { autosave_events, ..State::default() };
        (self.searched_since_save, self.survives_new_game, self.just_loaded) = (Duration::ZERO, false, None);
    }

    /// Readies the table for `request`. Returns the store's part in that search, and notices and warnings.
    pub fn start_search(
        &mut self,
        pool: &mut Pool,
        request: &mut Request,
        evaluation: EvaluationId,
    ) -> (Recorder<'_>, Vec<Event>) {
        let mut events = Vec::new();
        if self.autosaves()
            && let Err(cause) = self.check_autosave(pool)
        {
            events.push(Event::Warning(format!("this search cannot be autosaved: {cause}")));
        }
        if self.prepare_table(pool, request, evaluation) {
            events.push(Event::Notice(ONLY_MOVES_AND_MATES.into()));
        }
        self.just_loaded = None;
        let saver = self.saver(pool);
        (Recorder::new(self, saver, request, evaluation), events)
    }

    /// Readies the table for `request`. Returns whether that dropped any scores.
    pub fn prepare_table(&self, pool: &mut Pool, request: &mut Request, evaluation: EvaluationId) -> bool {
        let has_dropped = self.adapt_table(pool, evaluation);
        request.resources.unsalted_stamp = self.unsalted_stamp();
        has_dropped
    }

    /// The value of [`Resources::unsalted_stamp`](crate::search::Resources::unsalted_stamp).
    pub fn unsalted_stamp(&self) -> u32 {
        self.shared.state.lock().table_evaluation.unsalted_stamp
    }

    /// Whoever leaves a search running is gone by the time of the first autosave, so it is checked up front.
    fn check_autosave(&self, pool: &Pool) -> Result<(), OptionError> {
        // A save in progress takes up the very room that is checked for.
        if self.shared.saving.is_locked() {
            return Ok(());
        }
        Ok(hash_file::check_saveable(named(&self.path)?, pool.table())?)
    }

    /// Drops the table's scores if they would be wrong under `evaluation`. Returns whether there were any.
    fn adapt_table(&self, pool: &mut Pool, evaluation: EvaluationId) -> bool {
        let mut state = self.shared.state.lock();
        if pool.is_table_empty() {
            state.table_evaluation = TableEvaluation::built_in(evaluation.fifty_move_rule());
        }
        let adapted = state.table_evaluation_for(evaluation);
        if adapted == state.table_evaluation {
            return false;
        }
        drop(state);
        let _no_save_meanwhile = self.shared.saving.lock();
        pool.keep_only_moves_and_mates();
        let mut state = self.shared.state.lock();
        state.table_evaluation = adapted;
        state.superseded.clear();
        true
    }
}

impl Drop for AnalysisStore {
    fn drop(&mut self) {
        self.wait_for_saves();
    }
}

impl State {
    fn table_evaluation_for(&self, evaluation: EvaluationId) -> TableEvaluation {
        self.table_evaluation.adapted_to(evaluation, || self.kept_lines.has_analysis_with(evaluation))
    }
}

fn hash_unchanged(cause: ResourceError) -> OptionError {
    OptionError::Resource { name: "Hash", cause }
}

fn named(path: &Path) -> Result<&Path, OptionError> {
    if path.as_os_str().is_empty() { Err(OptionError::NoHashFile) } else { Ok(path) }
}
