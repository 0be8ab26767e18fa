//! The kinds of tactic, under the names of Lichess's puzzle themes where it has one.

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Motif {
    HangingPiece,
    MissedRecapture,
    Fork,
    Pin,
    Skewer,
    DiscoveredAttack,
    DiscoveredCheck,
    TrappedPiece,
    CapturingDefender,
    Deflection,
    Promotion,
    Mate,
    BackRankMate,
    PerpetualCheck,
    Stalemate,
}

impl Motif {
    pub fn name(self) -> &'static str {
        match self {
            Self::HangingPiece => "Hanging piece",
            Self::MissedRecapture => "Missed recapture",
            Self::Fork => "Fork",
            Self::Pin => "Pin",
            Self::Skewer => "Skewer",
            Self::DiscoveredAttack => "Discovered attack",
            Self::DiscoveredCheck => "Discovered check",
            Self::TrappedPiece => "Trapped piece",
            Self::CapturingDefender => "Capturing the defender",
            Self::Deflection => "Deflection",
            Self::Promotion => "Promotion",
            Self::Mate => "Mate",
            Self::BackRankMate => "Back-rank mate",
            Self::PerpetualCheck => "Perpetual check",
            Self::Stalemate => "Stalemate",
        }
    }
}
