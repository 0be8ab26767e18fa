//! The style options. Their names, neutral values and ranges are Rodent II's, so that its files load.

use std::ops::{Index, IndexMut, RangeInclusive};

use super::Listing;

macro_rules! style_options {
    ($($name:ident = $neutral:literal, $range:expr, $listing:ident, $description:literal;)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum StyleOption { $($name),+ }

        impl StyleOption {
            pub const ALL: &[Self] = &[$(Self::$name),+];

            pub fn name(self) -> &'static str {
                match self { $(Self::$name => stringify!($name)),+ }
            }

            /// The value that changes nothing.
            pub fn neutral(self) -> i32 {
                match self { $(Self::$name => $neutral),+ }
            }

            pub fn range(self) -> RangeInclusive<i32> {
                match self { $(Self::$name => $range),+ }
            }

            pub fn listing(self) -> Listing {
                match self { $(Self::$name => Listing::$listing),+ }
            }

            pub fn description(self) -> &'static str {
                match self { $(Self::$name => $description),+ }
            }
        }
    };
}

style_options! {
    Contempt = 0, -250..=250, Always, "Centipawns by which the engine dislikes a draw.";
    PawnValue = 100, 0..=1200, Style, "A pawn's value in centipawns.";
    KnightValue = 325, 0..=1200, Style, "A knight's value in centipawns.";
    BishopValue = 335, 0..=1200, Style, "A bishop's value in centipawns.";
    RookValue = 500, 0..=1200, Style, "A rook's value in centipawns.";
    QueenValue = 1000, 0..=1200, Style, "A queen's value in centipawns.";
    KeepPawn = 0, -200..=200, Style, "Centipawns for each own pawn. Positive avoids trades.";
    KeepKnight = 0, -200..=200, Style, "Centipawns for each own knight. Positive avoids trades.";
    KeepBishop = 0, -200..=200, Style, "Centipawns for each own bishop. Positive avoids trades.";
    KeepRook = 0, -200..=200, Style, "Centipawns for each own rook. Positive avoids trades.";
    KeepQueen = 0, -200..=200, Style, "Centipawns for each own queen. Positive avoids trades.";
    BishopPair = 50, -100..=100, Style, "Centipawns for the bishop pair.";
    KnightPair = -10, -100..=100, Full, "Centipawns for two knights.";
    ExchangeImbalance = 25, -100..=100, Style, "Centipawns for the side that has a rook for a minor piece.";
    KnightLikesClosed = 6, 0..=20, Style, "Centipawns for each knight and own pawn above four.";
    RookLikesOpen = 3, 0..=20, Full, "Centipawns for each rook and own pawn below four.";
    Material = 100, 0..=500, Style, "Percent on material. Below 100 invites sacrifices.";
    OwnAttack = 100, 0..=500, Style, "Percent on the engine's attack on the king.";
    OppAttack = 100, 0..=500, Style, "Percent on the opponent's attack on the king.";
    OwnMobility = 100, 0..=500, Style, "Percent on the engine's mobility and space.";
    OppMobility = 100, 0..=500, Style, "Percent on the opponent's mobility and space.";
    KingTropism = 20, -50..=500, Style, "A bonus for pieces near the enemy king.";
    PiecePlacement = 100, 0..=500, Style, "Percent on the piece-square tables.";
    PiecePressure = 100, 0..=500, Style, "Percent on threats and pins.";
    PassedPawns = 100, 0..=500, Style, "Percent on passed pawns.";
    PawnStructure = 100, 0..=500, Style, "Percent on the pawn structure.";
    Outposts = 100, 0..=500, Style, "Percent on outposts.";
    Lines = 100, 0..=500, Style, "Percent on rooks' files and the seventh rank.";
    PawnShield = 120, 0..=500, Full, "Percent on a king's pawn cover.";
    PawnStorm = 100, 0..=500, Full, "Percent on pawns that advance against a king.";
    Forwardness = 0, 0..=500, Full, "A bonus for pieces in the enemy half.";
    DoubledPawnMg = -12, -100..=0, Full, "Middlegame centipawns for a doubled pawn.";
    DoubledPawnEg = -24, -100..=0, Full, "Endgame centipawns for a doubled pawn.";
    IsolatedPawnMg = -10, -100..=0, Full, "Middlegame centipawns for an isolated pawn.";
    IsolatedPawnEg = -20, -100..=0, Full, "Endgame centipawns for an isolated pawn.";
    IsolatedOnOpenMg = -10, -100..=0, Full, "Middlegame centipawns for an isolated pawn on an open file.";
    BackwardPawnMg = -8, -100..=0, Full, "Middlegame centipawns for a backward pawn.";
    BackwardPawnEg = -10, -100..=0, Full, "Endgame centipawns for a backward pawn.";
    BackwardOnOpenMg = -8, -100..=0, Full, "Middlegame centipawns for a backward pawn on an open file.";
    PstStyle = 2, 0..=2, Style, "Piece-square tables: 0 advance, 1 centralise, 2 are tuned.";
    MobilityStyle = 1, 0..=1, Style, "Mobility: 0 is linear, 1 is tuned.";
    SlowMover = 100, 10..=500, Style, "Percent on the time for a move.";
    Selectivity = 175, 0..=200, Style, "How freely moves are reduced and pruned; 0 for never.";
    NpsLimit = 0, 0..=5_000_000, NpsBlur, "The most nodes a second; 0 for no limit.";
    EvalBlur = 0, 0..=5_000_000, NpsBlur, "Centipawns of noise in the evaluation.";
}

/// A value for each style option. The default is neutral.
#[derive(Clone)]
pub struct Style([i32; StyleOption::ALL.len()]);

impl Default for Style {
    fn default() -> Self {
        Self(std::array::from_fn(|index| StyleOption::ALL[index].neutral()))
    }
}

impl Style {
    /// For an option in centipawns: its distance from neutral.
    pub(super) fn offset(&self, option: StyleOption) -> f64 {
        f64::from(self[option] - option.neutral())
    }

    /// For an option in percent: its ratio to neutral.
    pub(super) fn factor(&self, option: StyleOption) -> f64 {
        f64::from(self[option]) / f64::from(option.neutral())
    }
}

impl Index<StyleOption> for Style {
    type Output = i32;

    fn index(&self, option: StyleOption) -> &i32 {
        &self.0[option as usize]
    }
}

impl IndexMut<StyleOption> for Style {
    fn index_mut(&mut self, option: StyleOption) -> &mut i32 {
        &mut self.0[option as usize]
    }
}
