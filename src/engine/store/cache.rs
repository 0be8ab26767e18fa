//! A copy of the transposition table that only saves time, such as the one beside a tree. It is a hash file without kept
//! lines, and is overwritten without a backup.

use std::path::Path;

use super::AnalysisStore;
use super::hash_file::{self, VerifiedFile};
use super::kept_lines::KeptLines;
use crate::engine::hash_file_error::{HashFileError, Problem};
use crate::search::EvaluationId;
use crate::smp::Pool;

impl AnalysisStore {
    /// Fills an empty table. A cache that is missing, damaged or of another evaluation is passed over.
    pub fn load_cache(&mut self, pool: &mut Pool, path: &Path, evaluation: EvaluationId) {
        let Some(mut file) = pool.is_table_empty().then(|| VerifiedFile::open(path).ok()).flatten() else {
            return;
        };
        if file.table_evaluation.adapted_to(evaluation, || false) == file.table_evaluation {
            self.shared.state.lock().table_evaluation = file.table_evaluation;
            let _ = file.load_into(pool.table_to_fill());
        }
    }

    /// What saves the table, on any thread and while the engine searches.
    pub fn cache_saver(&self, pool: &Pool) -> impl Fn(&Path) -> Result<(), HashFileError> + Sync + use<> {
        let (table, table_evaluation) = (pool.table().clone(), self.shared.state.lock().table_evaluation);
        move |path| {
            hash_file::check_saveable(path, &table)?;
            if hash_file::has_kept_lines(path) {
                return Err(HashFileError::new(path, Problem::NotACache));
            }
            let (staged, _) = hash_file::stage(path, &table, &KeptLines::default(), table_evaluation)?;
            staged.commit().map_err(|cause| HashFileError::new(path, cause.into()))
        }
    }
}
