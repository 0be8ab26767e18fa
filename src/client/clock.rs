//! Time controls and the clocks that keep them.

use std::fmt;
use std::num::NonZeroU32;
use std::str::FromStr;
use std::time::Duration;

use shakmaty::Color;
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

/// How each of a player's searches is limited: by a clock, or by a fixed limit per move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SearchLimit {
    Clock(TimeControl),
    Fixed(Limit),
}

impl fmt::Display for SearchLimit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Clock(control) => control.fmt(f),
            Self::Fixed(limit) => limit.fmt(f),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeControl {
    /// The moves per period of a repeating time control. `base` is added again after each period.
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

/// One player's clock.
#[derive(Clone, Copy, Debug)]
pub(super) struct Clock {
    control: TimeControl,
    remaining: Duration,
    moves_made: u32,
}

impl Clock {
    pub fn new(control: TimeControl) -> Self {
        Self { control, remaining: control.base, moves_made: 0 }
    }

    pub fn remaining(&self) -> Duration {
        self.remaining
    }

    /// Deducts a move's time and adds the increment. If the flag fell, the error is the time overrun.
    pub fn spend(&mut self, elapsed: Duration) -> Result<(), Duration> {
        self.remaining = self.remaining.checked_sub(elapsed).ok_or_else(|| elapsed - self.remaining)?;
        self.remaining += self.control.increment;
        self.moves_made += 1;
        if self.control.period.is_some_and(|period| self.moves_made % period == 0) {
            self.remaining += self.control.base;
        }
        Ok(())
    }

    /// The arguments of `go` that describe this clock.
    pub fn go_arguments(&self, owner: Color, side_to_move: Color) -> String {
        // Many engines take a time of zero for no limit at all.
        let (side, time) = (owner.char(), self.remaining.as_millis().max(1));
        let mut words = format!("{side}time {time} {side}inc {}", self.control.increment.as_millis());
        if let Some(period) = self.control.period.filter(|_| owner == side_to_move) {
            words += &format!(" movestogo {}", period.get() - self.moves_made % period);
        }
        words
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn time_controls_are_written_as_they_are_read() {
        for text in ["4+0.04", "0.5+0.005", "40/2", "60", "40/120+1.118"] {
            assert_eq!(text.parse::<TimeControl>().unwrap().to_string(), text);
        }
        for text in ["", "0+1", "0/5", "4+", "-1", "inf", "NaN", "1e30", "4,5"] {
            assert_eq!(text.parse::<TimeControl>(), Err(ParseTimeError::TimeControl), "{text}");
        }
    }

    #[test]
    fn a_new_period_adds_to_the_time_left() {
        let mut clock = Clock::new("2/1+0.01".parse().unwrap());
        clock.spend(Duration::from_millis(300)).unwrap();
        assert_eq!(clock.go_arguments(Color::White, Color::White), "wtime 710 winc 10 movestogo 1");
        clock.spend(Duration::from_millis(700)).unwrap();
        assert_eq!(clock.go_arguments(Color::Black, Color::Black), "btime 1020 binc 10 movestogo 2");
        assert_eq!(clock.go_arguments(Color::Black, Color::White), "btime 1020 binc 10");
    }

    #[test]
    fn the_increment_does_not_save_a_late_move() {
        let mut clock = Clock::new("1+5".parse().unwrap());
        assert_eq!(clock.spend(Duration::from_micros(1_000_001)), Err(Duration::from_micros(1)));
    }
}
