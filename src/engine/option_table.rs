//! Every option: its name, its range and what setting it does.
//!
//! No name may contain the lower-case words name, type, default, min, max or var, which python-chess
//! takes for keywords. Whatever makes play differ between runs is off by default, as rating lists ask.

use std::ops::RangeInclusive;
use std::sync::LazyLock;
use std::time::Duration;

use super::openings::Shelf;
use super::options::{Applied, Declaration, Value};
use super::{Engine, Event, OptionInfo, OptionKind};
use crate::chess::Variant;
use crate::smp::ResourceError;

pub const DEFAULT_HASH: usize = 16;
const MOST_THREADS: usize = 1024;

pub static OPTIONS: LazyLock<Vec<Declaration>> = LazyLock::new(|| {
    let options = [
        resource("Threads", 1, 0..=MOST_THREADS as i64, |engine, threads| {
            engine.pool.set_threads(if threads == 0 { num_cpus::get().min(MOST_THREADS) } else { threads })
        }),
        resource("Hash", DEFAULT_HASH as i64, 1..=33_554_432, |engine, megabytes| {
            engine.pool.resize_table(megabytes)
        }),
        button("Clear Hash", Engine::new_game),
        spin("MultiPV", 1, 1..=256, |engine, lines| engine.settings.multi_pv = lines as usize),
        check("Ponder", |engine, on| engine.settings.may_ponder = on),
        check("UCI_Chess960", |engine, on| {
            engine.settings.variant = if on { Variant::Chess960 } else { Variant::Standard }
        }),
        check("UCI_AnalyseMode", |engine, on| engine.settings.analyse_mode = on),
        spin("Move Overhead", 10, 0..=5000, |engine, milliseconds| {
            engine.settings.move_overhead = Duration::from_millis(milliseconds as u64)
        }),
        check("OwnBook", |engine, on| engine.openings.enabled = on),
        file("GuideBookFile", |engine, path| engine.openings.set_book(Shelf::Guide, path)),
        file("MainBookFile", |engine, path| engine.openings.set_book(Shelf::Main, path)),
        spin("BookFilter", 20, 0..=100, |engine, percent| engine.openings.filter_percent = percent as u32),
        spin("BookDepth", 255, 0..=255, |engine, moves| engine.openings.last_move_number = moves as u16),
        spin("Seed", 0, 0..=i32::MAX.into(), |engine, seed| engine.openings.set_seed(seed as u64)),
    ];
    #[cfg(feature = "tunable")]
    let options = options.into_iter().chain(crate::search::params::TUNABLES.iter().map(|tunable| {
        let range = i64::from(*tunable.range.start())..=i64::from(*tunable.range.end());
        spin(tunable.name, tunable.default.into(), range, |_, value| tunable.set(value as i32))
    }));
    Vec::from_iter(options)
});

fn declare(
    name: &'static str,
    kind: OptionKind,
    apply: impl Fn(&mut Engine, &Value) -> Applied + Send + Sync + 'static,
) -> Declaration {
    Declaration { info: OptionInfo { name, kind }, apply: Box::new(apply) }
}

fn infallible(
    name: &'static str,
    kind: OptionKind,
    set: impl Fn(&mut Engine, &Value) + Send + Sync + 'static,
) -> Declaration {
    declare(name, kind, move |engine, value| {
        set(engine, value);
        Ok(Vec::new())
    })
}

fn spin_kind(default: i64, range: RangeInclusive<i64>) -> OptionKind {
    OptionKind::Spin { default, min: *range.start(), max: *range.end() }
}

fn spin(
    name: &'static str,
    default: i64,
    range: RangeInclusive<i64>,
    set: impl Fn(&mut Engine, i64) + Send + Sync + 'static,
) -> Declaration {
    infallible(name, spin_kind(default, range), move |engine, value| set(engine, value.number))
}

/// A spin that asks the system for something, and so can fail.
fn resource(
    name: &'static str,
    default: i64,
    range: RangeInclusive<i64>,
    set: fn(&mut Engine, usize) -> Result<(), ResourceError>,
) -> Declaration {
    declare(name, spin_kind(default, range), move |engine, value| {
        set(engine, value.number as usize).map(|()| Vec::new())
    })
}

fn check(name: &'static str, set: fn(&mut Engine, bool)) -> Declaration {
    infallible(name, OptionKind::Check { default: false }, move |engine, value| set(engine, value.is_on()))
}

fn button(name: &'static str, press: fn(&mut Engine)) -> Declaration {
    infallible(name, OptionKind::Button, move |engine, _| press(engine))
}

fn file(name: &'static str, open: fn(&mut Engine, &str) -> Vec<Event>) -> Declaration {
    declare(name, OptionKind::Text, move |engine, value| Ok(open(engine, &value.text)))
}
