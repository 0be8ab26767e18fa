//! Keeping analysis: `Save Hash`, `Load Hash`, and saving in the background.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::analysis_cache::AnalysisCache;
use super::hash_file::{self, Verified};
use super::{Engine, Event, OptionError};
use crate::search::TranspositionTable;

#[derive(Default)]
pub struct Archive {
    /// Empty if none has been named.
    pub path: PathBuf,
    /// Zero for never.
    pub autosave_interval: Duration,
    pub notebook: Arc<Mutex<AnalysisCache>>,
    /// GUIs send `ucinewgame` before they analyse, which must not undo a load.
    pub survives_new_game: bool,
    /// The file that the table came from, until a search changes it. GUIs may set `Hash` after a load.
    pub loaded_from: Option<PathBuf>,
    /// The time searched since the last save, load or clearing, and when that was last added to.
    unsaved: (Duration, Option<Instant>),
    /// The file that holds an earlier state of this very analysis, if any does.
    continues: Arc<Mutex<Option<PathBuf>>>,
    /// What finished autosaves have to say.
    news: Arc<Mutex<Vec<Event>>>,
    writer: Arc<Mutex<Option<JoinHandle<()>>>>,
}

impl Archive {
    /// Waits for any save in the background, before the table is cleared or freed.
    pub fn finish_saving(&self) {
        let writer = self.writer.lock().take();
        let _ = writer.map(JoinHandle::join);
    }

    /// Starts a save if one is due. Call this now and then during a search, and `pause` after it.
    pub fn autosave(&mut self, saver: &Saver, on_event: &mut dyn FnMut(Event)) {
        self.take_news().into_iter().for_each(on_event);
        let (searched, since) = &mut self.unsaved;
        *searched += since.replace(Instant::now()).map_or(Duration::ZERO, |since| since.elapsed());
        let is_due = !self.autosave_interval.is_zero() && *searched >= self.autosave_interval;
        if is_due && self.writer.lock().as_ref().is_none_or(JoinHandle::is_finished) {
            *searched = Duration::ZERO;
            let news = self.news.clone();
            saver.save_in_background(move |saved| {
                news.lock()
                    .push(saved.unwrap_or_else(|error| Event::Warning(format!("autosave failed: {error}"))));
            });
        }
    }

    /// Why autosaves are bound to fail. Whoever leaves a search running is gone by the time of the first.
    pub fn obstacle_to_autosave(&self) -> Option<String> {
        let has_folder = |path: PathBuf| path.parent().is_some_and(Path::is_dir);
        let cause = match named(&self.path) {
            _ if self.autosave_interval.is_zero() => return None,
            Ok(path) if std::path::absolute(path).is_ok_and(has_folder) => return None,
            Ok(path) => format!("the folder of {} does not exist", path.display()),
            Err(error) => error.to_string(),
        };
        Some(format!("this search cannot be autosaved: {cause}"))
    }

    pub fn pause(&mut self) {
        self.unsaved.1 = None;
    }

    pub fn take_news(&self) -> Vec<Event> {
        std::mem::take(&mut self.news.lock())
    }

    /// Notes that the table now equals `file`, or that it is empty.
    fn mark_saved(&mut self, file: Option<PathBuf>) {
        (self.unsaved, *self.continues.lock()) = (Default::default(), file);
    }
}

impl Drop for Archive {
    fn drop(&mut self) {
        self.finish_saving();
    }
}

/// Can save an engine's analysis while the engine is busy searching. It keeps the table alive, so let it go
/// when the search ends.
#[derive(Clone)]
pub struct Saver {
    pub path: PathBuf,
    table: Arc<TranspositionTable>,
    notebook: Arc<Mutex<AnalysisCache>>,
    evaluation: u32,
    continues: Arc<Mutex<Option<PathBuf>>>,
    writer: Arc<Mutex<Option<JoinHandle<()>>>>,
}

impl Saver {
    pub fn save(&self) -> Result<Event, OptionError> {
        let notebook = self.notebook.lock().clone();
        if self.continues.lock().as_ref() != Some(&self.path) {
            hash_file::keep_previous(&self.path);
        }
        hash_file::save(named(&self.path)?, &self.table, &notebook, self.evaluation)?;
        *self.continues.lock() = Some(self.path.clone());
        Ok(Event::Notice(format!("Hash saved to {}", self.path.display())))
    }

    /// Saves after any earlier save has ended, and then calls `done`.
    pub fn save_in_background(&self, done: impl FnOnce(Result<Event, OptionError>) + Send + 'static) {
        let mut writer = self.writer.lock();
        let (earlier, saver) = (writer.take(), self.clone());
        *writer = Some(thread::spawn(move || {
            let _ = earlier.map(JoinHandle::join);
            done(saver.save());
        }));
    }
}

fn named(path: &Path) -> Result<&Path, OptionError> {
    if path.as_os_str().is_empty() { Err(OptionError::NoHashFile) } else { Ok(path) }
}

impl Engine {
    pub(crate) fn saver(&self) -> Saver {
        Saver {
            path: self.archive.path.clone(),
            table: self.pool.table().clone(),
            notebook: self.archive.notebook.clone(),
            evaluation: self.evaluation_id(),
            continues: self.archive.continues.clone(),
            writer: self.archive.writer.clone(),
        }
    }

    pub(super) fn save_hash(&mut self) -> Result<Vec<Event>, OptionError> {
        self.archive.finish_saving();
        let notice = self.saver().save()?;
        self.archive.mark_saved(Some(self.archive.path.clone()));
        Ok(vec![notice])
    }

    pub(super) fn load_hash(&mut self, path: PathBuf) -> Result<Vec<Event>, OptionError> {
        self.archive.finish_saving();
        let (mut file, evaluation) = (Verified::open(named(&path)?)?, self.evaluation_id());
        file.load_into(self.pool.table_to_fill(), evaluation)?;
        let mut events = vec![Event::Notice(format!("Hash loaded from {}", path.display()))];
        if file.evaluation != evaluation {
            events.push(Event::Notice(
                "It was saved with another evaluation, so only its moves and mates are used".into(),
            ));
        }
        *self.archive.notebook.lock() = file.notebook;
        self.archive.mark_saved(Some(path.clone()));
        (self.archive.survives_new_game, self.archive.loaded_from) = (true, Some(path));
        Ok(events)
    }

    pub(super) fn resize_hash(&mut self, megabytes: usize) -> Result<Vec<Event>, OptionError> {
        self.archive.finish_saving();
        self.pool.resize_table(megabytes).map_err(|cause| OptionError::Resource { name: "Hash", cause })?;
        let reloaded = self.archive.loaded_from.take().map(|path| self.load_hash(path));
        // The size has changed whatever became of the file.
        Ok(reloaded.map_or(Vec::new(), |events| {
            events.unwrap_or_else(|error| vec![Event::Warning(error.to_string())])
        }))
    }

    pub(super) fn clear_hash(&mut self) {
        self.archive.finish_saving();
        self.pool.clear();
        self.archive.notebook.lock().notes.clear();
        self.archive.mark_saved(None);
        (self.archive.survives_new_game, self.archive.loaded_from) = (false, None);
    }
}
