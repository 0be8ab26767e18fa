//! Who labelled a chunk and how.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::rollout::RolloutOptions;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Provenance {
    /// The program that played the games, and its version.
    pub generator: String,
    pub labeller: Labeller,
    pub openings: OpeningSettings,
    /// The share of games that were not adjudicated.
    pub play_out_share: f64,
    /// If Rookery played the games and the labeller did not, what its network had been trained on.
    #[serde(rename = "blitz_network")]
    pub rollout_network: Option<String>,
    /// How the games were played, if a teacher network labelled them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub teacher_games: Option<RolloutOptions>,
    /// Every random choice in the games that began in this chunk follows from this.
    pub seed: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Labeller {
    /// The engine's own `id name`.
    pub name: String,
    pub arguments: Vec<String>,
    pub options: BTreeMap<String, String>,
    /// The words after `go`.
    pub limit: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct OpeningSettings {
    /// The name of the file of starting positions, if there was one.
    pub book: Option<String>,
    pub random_plies: u32,
    pub chess960_share: f64,
    /// Openings that the labeller scored beyond this were dropped.
    pub max_score: i32,
}
