//! Time controls and the clocks that keep them.

use std::fmt;
use std::num::NonZeroU32;
use std::str::FromStr;
use std::time::Duration;

use thiserror::Error;

use super::Limit;

const MAX_SECONDS: f64 = 1e6;

#[derive(Debug, Error, PartialEq, Eq)]
pub enum ParseTimeError {
    #[error("expected a number of seconds from 0 to {MAX_SECONDS}")]
    Seconds,
    #[error("expected [MOVES/]SECONDS[+INCREMENT], such as 4+0.04, 40/2 or 60")]
    TimeControl,
}

/// Reads a time such as `0.04`, to the protocol's precision of a millisecond.
pub fn parse_seconds(text: &str) -> Result<Duration, ParseTimeError> {
    let seconds = text.parse::<f64>().ok().filter(|seconds| (0.0..=MAX_SECONDS).contains(seconds));
    seconds
        .map(|seconds| Duration::from_millis((seconds * 1000.0).round() as u64))
        .ok_or(ParseTimeError::Seconds)
}

/// How a player's thinking is limited throughout a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    Clock(TimeControl),
    Fixed(Limit),
}

impl fmt::Display for Pace {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Clock(control) => control.fmt(f),
            Self::Fixed(limit) => limit.fmt(f),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeControl {
    /// `base` is added again after each this many moves.
    period: Option<NonZeroU32>,
    base: Duration,
    increment: Duration,
}

impl FromStr for TimeControl {
    type Err = ParseTimeError;

    fn from_str(text: &str) -> Result<Self, ParseTimeError> {
        let parse = || {
            let (period, times) = match text.split_once('/') {
                Some((moves, times)) => (Some(moves.parse().ok()?), times),
                None => (None, text),
            };
            let (base, increment) = times.split_once('+').unwrap_or((times, "0"));
            let base = parse_seconds(base).ok().filter(|base| !base.is_zero())?;
            Some(Self { period, base, increment: parse_seconds(increment).ok()? })
        };
        parse().ok_or(ParseTimeError::TimeControl)
    }
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let seconds = |time: Duration| time.as_millis() as f64 / 1000.0;
        if let Some(moves) = self.period {
            write!(f, "{moves}/")?;
        }
        write!(f, "{}", seconds(self.base))?;
        if self.increment.is_zero() { Ok(()) } else { write!(f, "+{}", seconds(self.increment)) }
    }
}
