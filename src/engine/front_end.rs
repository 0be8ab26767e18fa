//! Typed calls for our own front ends. Those that set an option go through the option table, so a cluster's followers
//! get them too.

use std::path::Path;
use std::sync::Arc;

use super::option_table::OPTIONS;
use super::option_types::OptionResult;
use super::options;
use super::{Engine, OptionError, OptionKind};
use crate::eval::classical::Weights;

/// The value of a spin option that cannot be negative.
pub fn parse_spin(name: &str, text: &str) -> Result<usize, OptionError> {
    Ok(options::find(name)?.info.parse(text.trim())?.number as usize)
}

impl Engine {
    pub(crate) fn set_threads(&mut self, threads: usize) -> OptionResult {
        self.set_option("Threads", &threads.to_string())
    }

    pub(crate) fn set_hash(&mut self, megabytes: usize) -> OptionResult {
        self.set_option("Hash", &megabytes.to_string())
    }

    pub(crate) fn set_multi_pv(&mut self, lines: u32) -> OptionResult {
        self.set_option("MultiPV", &lines.to_string())
    }

    pub(crate) fn set_analyse_mode(&mut self) -> OptionResult {
        self.set_option("UCI_AnalyseMode", "true")
    }

    /// Selects the classical evaluation, as `WeightsFile` does, but on this rank alone.
    pub(crate) fn set_weights(&mut self, weights: Arc<Weights>) {
        self.personality.settings_mut().weights = Some(weights);
    }

    /// Plays at `elo` alone: a personality's own speed limit and noise would make the engine weaker than that.
    pub(crate) fn insist_on_elo(&mut self, elo: u32) -> OptionResult {
        let settings = [
            ("UCI_Elo", &*elo.to_string()),
            ("UCI_LimitStrength", "true"),
            ("NpsLimit", "0"),
            ("EvalBlur", "0"),
        ]
        .map(|(name, value)| self.insist_on(name, value));
        Ok(settings.into_iter().collect::<Result<Vec<_>, _>>()?.concat())
    }

    /// Goes on from the hash file at `path`, and saves to it every minute. A new file is saved at once, which shows
    /// before the work whether it can be written.
    pub(crate) fn keep_analysis_in(&mut self, path: &Path, is_new: bool) -> OptionResult {
        self.store.set_path(path);
        self.set_option("Autosave Minutes", "1")?;
        if is_new { self.save_hash() } else { self.set_option("Load Hash", "") }
    }

    pub(crate) fn save_hash(&mut self) -> OptionResult {
        self.set_option("Save Hash", "")
    }

    /// The evaluation in use, in words. A network has its checksum, since one file name can hold many in turn.
    pub(crate) fn evaluation_name(&self) -> String {
        let Some(network) = self.neutral_evaluation().network else {
            return "the classical evaluation".into();
        };
        match self.settings.network_path.as_str() {
            "" => format!("the built-in network ({:08x})", network.checksum),
            path => format!("the network {path} ({:08x})", network.checksum),
        }
    }

    /// Tells apart the options that can change a search's result, for checkpoints. A file counts by what was read from
    /// it, and not by its name. Defaults count for nothing, so a later release with another network has the same sum.
    pub(crate) fn options_checksum(&self) -> u32 {
        let is_counted = |name, kind| {
            !matches!(kind, OptionKind::Text | OptionKind::TextWithDefault { .. })
                && !["Threads", "Hash", "UCI_AnalyseMode"].contains(&name)
        };
        let changed = OPTIONS.iter().map(|option| option.info).filter_map(|info| {
            let value = self.values.get(info.name).filter(|&value| *value != info.default_value())?;
            is_counted(info.name, info.kind).then(|| format!("{}={}{}", info.name, value.number, value.text))
        });
        let settings = self.personality.settings();
        let files = [
            settings.network.as_ref().map_or(0, |network| network.checksum),
            settings.weights.as_ref().map_or(0, |weights| weights.checksum()),
            self.tablebases.checksum(),
        ];
        let files = files.into_iter().filter(|&checksum| checksum != 0).map(|checksum| checksum.to_string());
        // A tree changes as the engine works, so only its place can tell it from another.
        let tree = self.values.get("TreeFile").and_then(|value| Path::new(&value.text).canonicalize().ok());
        let files = files.chain(tree.map(|place| place.display().to_string()));
        crc32fast::hash(changed.chain(files).collect::<Vec<_>>().join(" ").as_bytes())
    }
}
