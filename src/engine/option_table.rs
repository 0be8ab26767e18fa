//! Every option: its name, its range and what setting it does.
//!
//! No name may contain the lower-case words name, type, default, min, max or var, which python-chess
//! takes for keywords. Whatever makes play differ between runs is off by default, as rating lists ask.

use std::fs::File;
use std::ops::RangeInclusive;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use super::openings::Shelf;
use super::options::{Applied, Declaration, Value};
use super::{Engine, Event, OptionError, OptionInfo, OptionKind};
use crate::chess::Variant;
use crate::eval::score::MAX_PLY;

pub const DEFAULT_HASH: usize = 16;
const MOST_THREADS: usize = 1024;

pub static OPTIONS: LazyLock<Vec<Declaration>> = LazyLock::new(|| {
    let options = [
        declare("Threads", spin_kind(1, 0..=MOST_THREADS as i64), |engine, value| {
            let threads =
                if value.number == 0 { num_cpus::get().min(MOST_THREADS) } else { value.number as usize };
            engine
                .pool
                .set_threads(threads)
                .map_err(|cause| OptionError::Resource { name: "Threads", cause })?;
            Ok(Vec::new())
        }),
        declare("Hash", spin_kind(DEFAULT_HASH as i64, 1..=33_554_432), |engine, value| {
            engine.resize_hash(value.number as usize)
        }),
        infallible("Clear Hash", OptionKind::Button, |engine, _| engine.clear_hash()),
        spin("MultiPV", 1, 1..=256, |engine, lines| engine.settings.multi_pv = lines as usize),
        check("Ponder", |engine, on| engine.settings.may_ponder = on),
        check("UCI_Chess960", |engine, on| {
            engine.settings.variant = if on { Variant::Chess960 } else { Variant::Standard }
        }),
        check("UCI_ShowWDL", |engine, on| engine.settings.show_wdl = on),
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
        file("SyzygyPath", |engine, folders| engine.endgames.set_folders(folders)),
        spin("SyzygyProbeLimit", 7, 0..=7, |engine, men| engine.endgames.probe_limit = men as usize),
        infallible("Syzygy50MoveRule", OptionKind::Check { default: true }, |engine, value| {
            engine.endgames.fifty_move_rule = value.is_on();
            // Stored wins and draws would be those of the other rule.
            if engine.endgames.tablebase().is_some() && engine.archive.loaded_from.is_none() {
                engine.clear_hash();
            }
        }),
        infallible("HashFile", OptionKind::Text, |engine, value| {
            engine.archive.path = value.text.clone().into()
        }),
        declare("Save Hash", OptionKind::Button, |engine, _| engine.save_hash()),
        declare("Load Hash", OptionKind::Button, |engine, _| engine.load_hash(engine.archive.path.clone())),
        spin("Autosave Minutes", 0, 0..=10_080, |engine, minutes| {
            engine.archive.autosave_interval = Duration::from_mins(minutes as u64)
        }),
        declare("Debug Log File", OptionKind::Text, |engine, value| {
            let open = || File::options().create(true).append(true).open(&value.text).map(Arc::new);
            let log = (!value.text.is_empty()).then(open).transpose();
            engine.settings.debug_log =
                log.map_err(|cause| OptionError::Log { path: value.text.clone(), cause })?;
            Ok(Vec::new())
        }),
        unlisted(spin("StartDepth", 0, 0..=MAX_PLY as i64 - 1, |engine, depth| {
            engine.settings.start_depth = depth as u32
        })),
        unlisted(spin("DepthStep", 0, 0..=16, |engine, plies| engine.settings.depth_step = plies as u32)),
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
    Declaration { info: OptionInfo { name, kind }, apply: Box::new(apply), listed: true }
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

fn check(name: &'static str, set: fn(&mut Engine, bool)) -> Declaration {
    infallible(name, OptionKind::Check { default: false }, move |engine, value| set(engine, value.is_on()))
}

fn unlisted(option: Declaration) -> Declaration {
    Declaration { listed: false, ..option }
}

fn file(name: &'static str, open: fn(&mut Engine, &str) -> Vec<Event>) -> Declaration {
    declare(name, OptionKind::Text, move |engine, value| Ok(open(engine, &value.text)))
}
