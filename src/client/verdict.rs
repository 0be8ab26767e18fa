//! What a referee can find: faults, and reasons for a game to end.

use std::fmt;

use shakmaty::{Color, KnownOutcome};

use super::Ending;

/// A breach of the protocol or of the rules. Every kind but a bad PV loses the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fault {
    Crash,
    Hang,
    TimeLoss,
    IllegalMove,
    BadPv,
}

impl Fault {
    pub const ALL: [Self; 5] = [Self::Crash, Self::Hang, Self::TimeLoss, Self::IllegalMove, Self::BadPv];
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Crash => "crash",
            Self::Hang => "hang",
            Self::TimeLoss => "time loss",
            Self::IllegalMove => "illegal move",
            Self::BadPv => "bad PV",
        })
    }
}

/// A fault, with what it takes to reproduce it.
#[derive(Clone, Debug)]
pub struct Incident {
    pub side: Color,
    pub fault: Fault,
    pub detail: String,
    pub position_command: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Termination {
    Rules(Ending),
    Adjudication(KnownOutcome),
    Forfeit {
        loser: Color,
        fault: Fault,
    },
    /// A flag fell, but the other side has nothing to mate with.
    TimeoutAgainstInsufficientMaterial,
}

impl Termination {
    pub fn outcome(self) -> KnownOutcome {
        match self {
            Self::Rules(ending) => ending.outcome(),
            Self::Adjudication(outcome) => outcome,
            Self::Forfeit { loser, .. } => KnownOutcome::Decisive { winner: !loser },
            Self::TimeoutAgainstInsufficientMaterial => KnownOutcome::Draw,
        }
    }

    /// The value of PGN's `Termination` tag.
    pub fn pgn_tag(self) -> &'static str {
        match self {
            Self::Rules(_) => "normal",
            Self::Adjudication(_) => "adjudication",
            Self::Forfeit { fault: Fault::Crash | Fault::Hang, .. } => "abandoned",
            Self::Forfeit { fault: Fault::TimeLoss, .. } | Self::TimeoutAgainstInsufficientMaterial => {
                "time forfeit"
            }
            Self::Forfeit { .. } => "rules infraction",
        }
    }
}

impl fmt::Display for Termination {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.outcome().winner() {
            Some(winner) => write!(f, "{} wins by ", winner.fold_wb("White", "Black"))?,
            None => f.write_str("Draw by ")?,
        }
        match self {
            Self::Rules(ending) => ending.fmt(f),
            Self::Adjudication(_) => f.write_str("adjudication"),
            Self::Forfeit { fault, .. } => write!(f, "the opponent's {fault}"),
            Self::TimeoutAgainstInsufficientMaterial => f.write_str("timeout against insufficient material"),
        }
    }
}
