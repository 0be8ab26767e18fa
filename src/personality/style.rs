//! The style options. Their names, neutral values and ranges are Rodent II's, so that its files load.

use std::ops::{Index, IndexMut, RangeInclusive};

use super::Listing;

macro_rules! style_options {
    ($($name:ident = $neutral:literal, $range:expr, $listing:ident;)+) => {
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
        }
    };
}

style_options! {
    Contempt = 0, -250..=250, Always;
    PawnValue = 100, 0..=1200, Style;
    KnightValue = 325, 0..=1200, Style;
    BishopValue = 335, 0..=1200, Style;
    RookValue = 500, 0..=1200, Style;
    QueenValue = 1000, 0..=1200, Style;
    KeepPawn = 0, -200..=200, Style;
    KeepKnight = 0, -200..=200, Style;
    KeepBishop = 0, -200..=200, Style;
    KeepRook = 0, -200..=200, Style;
    KeepQueen = 0, -200..=200, Style;
    BishopPair = 50, -100..=100, Style;
    KnightPair = -10, -100..=100, Full;
    ExchangeImbalance = 25, -100..=100, Style;
    KnightLikesClosed = 6, 0..=20, Style;
    RookLikesOpen = 3, 0..=20, Full;
    Material = 100, 0..=500, Style;
    OwnAttack = 100, 0..=500, Style;
    OppAttack = 100, 0..=500, Style;
    OwnMobility = 100, 0..=500, Style;
    OppMobility = 100, 0..=500, Style;
    KingTropism = 20, -50..=500, Style;
    PiecePlacement = 100, 0..=500, Style;
    PiecePressure = 100, 0..=500, Style;
    PassedPawns = 100, 0..=500, Style;
    PawnStructure = 100, 0..=500, Style;
    Outposts = 100, 0..=500, Style;
    Lines = 100, 0..=500, Style;
    PawnShield = 120, 0..=500, Full;
    PawnStorm = 100, 0..=500, Full;
    Forwardness = 0, 0..=500, Full;
    DoubledPawnMg = -12, -100..=0, Full;
    DoubledPawnEg = -24, -100..=0, Full;
    IsolatedPawnMg = -10, -100..=0, Full;
    IsolatedPawnEg = -20, -100..=0, Full;
    IsolatedOnOpenMg = -10, -100..=0, Full;
    BackwardPawnMg = -8, -100..=0, Full;
    BackwardPawnEg = -10, -100..=0, Full;
    BackwardOnOpenMg = -8, -100..=0, Full;
    PstStyle = 2, 0..=2, Style;
    MobilityStyle = 1, 0..=1, Style;
    SlowMover = 100, 10..=500, Style;
    Selectivity = 175, 0..=200, Style;
    NpsLimit = 0, 0..=5_000_000, NpsBlur;
    EvalBlur = 0, 0..=5_000_000, NpsBlur;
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
