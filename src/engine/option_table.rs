//! Every option: its name, its range and what setting it does.
//!
//! No name may contain the lower-case words name, type, default, min, max or var, which python-chess
//! takes for keywords. Whatever makes play differ between runs is off by default, as rating lists ask.

use std::fs::File;
use std::io;
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use super::openings::Shelf;
use super::options::{Applied, Declaration, Role, Value};
use super::{Engine, Event, OptionError, OptionInfo, OptionKind};
use crate::chess::Variant;
use crate::eval::classical::weights_file;
use crate::eval::nnue::Network;
use crate::eval::score::MAX_PLY;
use crate::personality::level::{HIGHEST_ELO, LOWEST_ELO};
use crate::personality::{Listing, StyleOption, built_in};

pub const DEFAULT_HASH: usize = 16;
const MOST_THREADS: usize = 1024;

/// Names that older personality files use.
pub const ALIASES: [(&str, &str); 5] = [
    ("NPS", "NpsLimit"),
    ("MaterialWeight", "Material"),
    ("MoveTime", "SlowMover"),
    ("ExchangImbalance", "ExchangeImbalance"),
    ("UseBook", "OwnBook"),
];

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
        check("OwnBook", |engine, on| engine.openings.enabled = on).role(Role::Book),
        file("GuideBookFile", |engine, path| engine.openings.set_book(Shelf::Guide, path)).role(Role::Book),
        file("MainBookFile", |engine, path| engine.openings.set_book(Shelf::Main, path)).role(Role::Book),
        spin("BookFilter", 20, 0..=100, |engine, percent| engine.openings.filter_percent = percent as u32)
            .role(Role::Book),
        spin("BookDepth", 255, 0..=255, |engine, moves| engine.openings.last_move_number = moves as u16)
            .role(Role::Book),
        spin("Seed", 0, 0..=i32::MAX.into(), |engine, seed| engine.set_seed(seed as u64)),
        file("SyzygyPath", |engine, folders| engine.tablebases.set_folders(folders)),
        spin("SyzygyProbeLimit", 7, 0..=7, |engine, men| engine.tablebases.probe_limit = men as usize),
        infallible("Syzygy50MoveRule", OptionKind::Check { default: true }, |engine, value| {
            engine.tablebases.fifty_move_rule = value.is_on();
            // Stored wins and draws would be those of the other rule.
            if engine.tablebases.tablebase().is_some() && engine.archive.loaded_from.is_none() {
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
        infallible(
            "Evaluation",
            OptionKind::Combo { default: "Network", choices: &["Network", "Classical"] },
            |engine, value| engine.personality.settings_mut().prefers_classical = value.text == "Classical",
        )
        .role(Role::Trait),
        declare("EvalFile", OptionKind::Text, |engine, value| {
            let network = read_named_file("EvalFile", value, Network::read)?;
            engine.personality.settings_mut().network = network.map(Arc::new);
            let is_idle = !value.text.is_empty() && engine.neutral_evaluation().network.is_none();
            let notice = "EvalFile is loaded, but other options have chosen the classical evaluation";
            Ok(Vec::from_iter(is_idle.then(|| Event::Notice(notice.into()))))
        })
        .role(Role::Action),
        declare("WeightsFile", OptionKind::Text, |engine, value| {
            let (weights, warnings) = read_named_file("WeightsFile", value, weights_file::read)?.unzip();
            engine.personality.settings_mut().weights = weights.map(Arc::new);
            Ok(warnings.into_iter().flatten().map(Event::Warning).collect())
        })
        .role(Role::Action),
        check("Learning", |engine, on| engine.experience.enabled = on),
        file("ExperienceFile", |engine, path| engine.experience.set_path(path)),
        declare("Debug Log File", OptionKind::Text, |engine, value| {
            let open = || File::options().create(true).append(true).open(&value.text).map(Arc::new);
            let log = (!value.text.is_empty()).then(open).transpose();
            engine.settings.debug_log =
                log.map_err(|cause| OptionError::Log { path: value.text.clone(), cause })?;
            Ok(Vec::new())
        }),
        spin("StartDepth", 0, 0..=MAX_PLY as i64 - 1, |engine, depth| {
            engine.settings.start_depth = depth as u32
        })
        .listing(Listing::Style),
        spin("DepthStep", 0, 0..=16, |engine, plies| engine.settings.depth_step = plies as u32)
            .listing(Listing::Style),
        declare(
            "Personality",
            OptionKind::Combo { default: built_in::DEFAULT, choices: built_in::NAMES },
            |engine, value| engine.choose_personality(&value.text),
        ),
        declare("PersonalityFile", OptionKind::Text, |engine, value| engine.load_personality(&value.text))
            .role(Role::Action),
        check("UCI_LimitStrength", |engine, on| engine.personality.settings_mut().limits_strength = on)
            .role(Role::Trait)
            .listing(Listing::EloSlider),
        spin("UCI_Elo", 1500, LOWEST_ELO.into()..=HIGHEST_ELO.into(), |engine, elo| {
            engine.personality.settings_mut().elo = elo as i32
        })
        .role(Role::Trait)
        .listing(Listing::EloSlider),
    ];
    let options = options.into_iter().chain(StyleOption::ALL.iter().map(|&knob| {
        let set =
            move |engine: &mut Engine, value| engine.personality.settings_mut().style[knob] = value as i32;
        spin(knob.name(), knob.neutral().into(), widened(knob.range()), set)
            .role(Role::Trait)
            .listing(knob.listing())
    }));
    #[cfg(feature = "tunable")]
    let options = options.chain(crate::search::params::TUNABLES.iter().map(|tunable| {
        spin(tunable.name, tunable.default.into(), widened(tunable.range.clone()), |_, value| {
            tunable.set(value as i32)
        })
    }));
    options.collect()
});

fn declare(
    name: &'static str,
    kind: OptionKind,
    apply: impl Fn(&mut Engine, &Value) -> Applied + Send + Sync + 'static,
) -> Declaration {
    let role = if kind == OptionKind::Button { Role::Action } else { Role::Plain };
    Declaration { info: OptionInfo { name, kind }, apply: Box::new(apply), listing: Listing::Always, role }
}

impl Declaration {
    fn role(self, role: Role) -> Self {
        Self { role, ..self }
    }

    fn listing(self, listing: Listing) -> Self {
        Self { listing, ..self }
    }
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

fn widened(range: RangeInclusive<i32>) -> RangeInclusive<i64> {
    (*range.start()).into()..=(*range.end()).into()
}

fn file(name: &'static str, open: fn(&mut Engine, &str) -> Vec<Event>) -> Declaration {
    declare(name, OptionKind::Text, move |engine, value| Ok(open(engine, &value.text)))
}

/// `None` for an empty value.
fn read_named_file<T>(
    name: &'static str,
    value: &Value,
    read: fn(&Path) -> io::Result<T>,
) -> Result<Option<T>, OptionError> {
    let contents = (!value.text.is_empty()).then(|| read(value.text.as_ref())).transpose();
    contents.map_err(|cause| OptionError::File { name, path: value.text.clone(), cause })
}
