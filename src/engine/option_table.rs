//! Every option: its name, its description, its range and what setting it does.
//!
//! No name may contain the lower-case words name, type, default, min, max or var, which python-chess
//! takes for keywords. Whatever makes play differ between runs is off by default, as rating lists ask.

use std::fs::File;
use std::io;
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use super::declaration::{Declaration, Role, option, spin_kind};
use super::openings::BookSlot;
use super::option_types::OptionResult;
use super::{Engine, Event, OptionError, OptionKind};
use crate::chess::Variant;
use crate::eval::classical::weights_file;
use crate::eval::nnue::Network;
use crate::eval::score::MAX_PLY;
use crate::personality::level::{HIGHEST_ELO, LOWEST_ELO};
use crate::personality::{Listing, StyleOption, built_in};
use crate::platform::numa;
use crate::smp::{NumaPolicy, Pool};

pub const DEFAULT_HASH: usize = 16;
pub const DEFAULT_MOVE_OVERHEAD: Duration = Duration::from_millis(10);
const MAX_THREADS: usize = 1024;

/// Names that older personality files use.
pub const ALIASES: [(&str, &str); 5] = [
    ("NPS", "NpsLimit"),
    ("MaterialWeight", "Material"),
    ("MoveTime", "SlowMover"),
    ("ExchangImbalance", "ExchangeImbalance"),
    ("UseBook", "OwnBook"),
];

/// The options, in the order in which `uci` lists them.
pub static OPTIONS: LazyLock<Vec<Declaration>> = LazyLock::new(|| {
    let on_all_ranks = |group: Vec<Declaration>| group.into_iter().map(Declaration::on_all_ranks).collect();
    let groups = [
        on_all_ranks(resources()),
        protocol(),
        books(),
        on_all_ranks(tablebases()),
        saved_analysis(),
        on_all_ranks(evaluation()),
        learning(),
        diagnostics(),
        strength(),
        style(),
        #[cfg(feature = "tunable")]
        on_all_ranks(search_parameters()),
    ];
    groups.into_iter().flatten().collect()
});

fn resources() -> Vec<Declaration> {
    vec![
        option("Threads", "Search threads; 0 for every logical core.")
            .of_kind(spin_kind(1, 0..=MAX_THREADS as i64), |engine, value| {
                set_threads(engine, value.number as usize)
            }),
        option("Hash", "Megabytes for the transposition table. A resize carries the entries over.")
            .of_kind(spin_kind(DEFAULT_HASH as i64, 1..=33_554_432), |engine, value| {
                set_hash(engine, value.number as usize)
            }),
        option(
            "NumaPolicy",
            "Binds threads to NUMA nodes: auto, none, or the CPUs of each node, as in 0-15:16-31.",
        )
        .of_kind(OptionKind::TextWithDefault { default: "auto" }, |engine, value| {
            set_numa_policy(engine, &value.text)
        }),
        option("Clear Hash", "Empties the transposition table and forgets the lines of earlier searches.")
            .button(|engine| Ok(engine.store.autosave_and_clear(&mut engine.pool))),
    ]
}

fn protocol() -> Vec<Declaration> {
    vec![
        option("MultiPV", "The number of lines to find.")
            .spin(1, 1..=256, |engine, lines| engine.settings.multi_pv = lines as usize),
        option("Ponder", "Says that the GUI allows pondering, so each move may use a little more time.")
            .check(false, |engine, on| engine.settings.may_ponder = on),
        option("UCI_Chess960", "Reads KQkq as the outermost rooks, and writes castling as king takes rook.")
            .check(false, |engine, on| {
                engine.settings.variant = if on { Variant::Chess960 } else { Variant::Standard }
            }),
        option("UCI_ShowWDL", "Adds the wins, draws and losses per mille to each line.")
            .check(false, |engine, on| engine.settings.show_wdl = on),
        option("UCI_AnalyseMode", "Always searches, and lists book moves rather than playing them.")
            .check(false, |engine, on| engine.settings.analyse_mode = on),
        option("Move Overhead", "Milliseconds that each move loses between the engine and the clock.").spin(
            DEFAULT_MOVE_OVERHEAD.as_millis() as i64,
            0..=5000,
            |engine, milliseconds| engine.settings.move_overhead = Duration::from_millis(milliseconds as u64),
        ),
    ]
}

fn books() -> Vec<Declaration> {
    vec![
        option("OwnBook", "Plays from the opening books.")
            .check(false, |engine, on| engine.openings.enabled = on)
            .role(Role::Book),
        option("GuideBookFile", "A Polyglot book that is asked first, such as a narrow repertoire.")
            .text(|engine, path| Ok(engine.openings.set_book(BookSlot::Guide, path)))
            .role(Role::Book),
        option(
            "MainBookFile",
            "The Polyglot book for when the guide has no move; empty for the built-in one.",
        )
        .text(|engine, path| Ok(engine.openings.set_book(BookSlot::Main, path)))
        .role(Role::Book),
        option("BookFilter", "Drops book moves with less than this percentage of the top move's weight.")
            .spin(20, 0..=100, |engine, percent| engine.openings.filter_percent = percent as u32)
            .role(Role::Book),
        option("BookDepth", "The last move number that is played from a book.")
            .spin(255, 0..=255, |engine, moves| engine.openings.last_move_number = moves as u16)
            .role(Role::Book),
        option("Seed", "Any value but 0 makes book choices and deliberate errors the same on every run.")
            .spin(0, 0..=i32::MAX.into(), |engine, seed| engine.set_seed(seed as u64)),
    ]
}

fn tablebases() -> Vec<Declaration> {
    vec![
        option("SyzygyPath", "Folders of Syzygy tablebases, separated by semicolons.")
            .text(|engine, folders| Ok(engine.tablebases.set_folders(folders)))
            .role(Role::Action),
        option("SyzygyProbeLimit", "The most pieces with which the tablebases are probed.").spin(
            7,
            0..=7,
            |engine, pieces| engine.tablebases.probe_limit = pieces as usize,
        ),
        option(
            "SyzygyProbeDepth",
            "The least depth at which the search probes the tables with the most pieces.",
        )
        .spin(1, 1..=100, |engine, depth| engine.tablebases.probe_depth = depth as i32),
        option("Syzygy50MoveRule", "Counts a tablebase win that the fifty-move rule spoils as a draw.")
            .check(true, |engine, on| engine.tablebases.fifty_move_rule = on),
    ]
}

fn saved_analysis() -> Vec<Declaration> {
    vec![
        option("TreeFile", "The analysis tree that searches read and add to.")
            .text(|engine, path| engine.set_tree_file(path.as_ref())),
        option("HashFile", "The file for Save Hash, Load Hash and autosave.").text(|engine, path| {
            engine.store.set_path(path);
            Ok(Vec::new())
        }),
        option("Save Hash", "Writes the transposition table and the lines of earlier searches to HashFile.")
            .button(|engine| engine.store.save(&engine.pool)),
        option("Load Hash", "Replaces the analysis in memory by that of HashFile.").button(|engine| {
            let evaluation = engine.evaluation_id();
            engine.store.load(&mut engine.pool, evaluation)
        }),
        option(
            "Autosave Minutes",
            "Saves after this many minutes of search, and before the exit; 0 for never.",
        )
        .spin(0, 0..=10_080, |engine, minutes| {
            engine.store.set_autosave_interval(Duration::from_mins(minutes as u64))
        }),
    ]
}

fn evaluation() -> Vec<Declaration> {
    vec![
        option("Evaluation", "Evaluates with the NNUE network or with the classical terms.")
            .combo("Network", &["Network", "Classical"], |engine, choice| {
                engine.personality.settings_mut().prefers_classical = choice == "Classical";
                Ok(Vec::new())
            })
            .role(Role::Style),
        option(
            "EvalFile",
            "An NNUE network of Rookery, Stockfish 19 or Stockfish 17.1; empty for the built-in one.",
        )
        .text(load_network)
        .role(Role::Action),
        option("WeightsFile", "Weights for the classical evaluation, which setting it selects.")
            .text(load_weights)
            .role(Role::Action),
    ]
}

fn learning() -> Vec<Declaration> {
    vec![
        option("Learning", "Learns from lost games, and avoids their lines later.")
            .check(false, |engine, on| engine.experience.enabled = on),
        option("ExperienceFile", "Where Learning keeps what it learns; empty for rookery.experience.")
            .text(|engine, path| Ok(engine.experience.set_path(path))),
    ]
}

fn diagnostics() -> Vec<Declaration> {
    vec![
        option("Debug Log File", "A file to which all input and output is added, for bug reports.")
            .text(open_log),
        option("StartDepth", "The depth of the second iteration; 0 for automatic.")
            .spin(0, 0..=MAX_PLY as i64 - 1, |engine, depth| engine.settings.start_depth = depth as u32)
            .listing(Listing::Style),
        option("DepthStep", "The plies from one iteration to the next; 0 for automatic.")
            .spin(0, 0..=16, |engine, plies| engine.settings.depth_step = plies as u32)
            .listing(Listing::Style),
    ]
}

fn strength() -> Vec<Declaration> {
    vec![
        option("Personality", "A built-in playing style, which may also limit the strength.").combo(
            built_in::DEFAULT,
            built_in::NAMES,
            Engine::choose_personality,
        ),
        option("PersonalityFile", "A file of setoption lines that is laid over Personality.")
            .text(Engine::load_personality)
            .role(Role::Action),
        option("UCI_LimitStrength", "Plays at the strength of UCI_Elo.")
            .check(false, |engine, on| engine.personality.settings_mut().limits_strength = on)
            .role(Role::Style)
            .listing(Listing::EloSlider),
        option("UCI_Elo", "The strength to play at while UCI_LimitStrength is on.")
            .spin(1500, LOWEST_ELO.into()..=HIGHEST_ELO.into(), |engine, elo| {
                engine.personality.settings_mut().elo = elo as i32
            })
            .role(Role::Style)
            .listing(Listing::EloSlider),
    ]
}

fn style() -> Vec<Declaration> {
    let declare = |&style: &StyleOption| {
        option(style.name(), style.description())
            .spin(style.neutral().into(), widened(style.range()), move |engine, value| {
                engine.personality.settings_mut().style[style] = value as i32
            })
            .role(Role::Style)
            .listing(style.listing())
    };
    StyleOption::ALL.iter().map(declare).collect()
}

#[cfg(feature = "tunable")]
fn search_parameters() -> Vec<Declaration> {
    let declare = |tunable: &'static crate::search::params::Tunable| {
        option(tunable.name, "A search parameter, for tuning runs.").spin(
            tunable.default.into(),
            widened(tunable.range.clone()),
            |_, value| tunable.set(value as i32),
        )
    };
    crate::search::params::TUNABLES.iter().map(declare).collect()
}

fn widened(range: RangeInclusive<i32>) -> RangeInclusive<i64> {
    (*range.start()).into()..=(*range.end()).into()
}

/// The threads that a value of `Threads` stands for.
pub fn thread_count(value: usize) -> usize {
    if value == 0 { numa::logical_cores().min(MAX_THREADS) } else { value }
}

fn set_threads(engine: &mut Engine, threads: usize) -> OptionResult {
    engine
        .pool
        .set_threads(thread_count(threads))
        .map_err(|cause| OptionError::Resource { name: "Threads", cause })?;
    Ok(placement_events(&engine.pool))
}

fn set_numa_policy(engine: &mut Engine, text: &str) -> OptionResult {
    let name = "NumaPolicy";
    let policy = NumaPolicy::parse(text, &numa::nodes());
    let policy = policy.map_err(|expected| OptionError::Invalid { name, value: text.into(), expected })?;
    engine.pool.set_numa_policy(policy).map_err(|cause| OptionError::Resource { name, cause })?;
    Ok(placement_events(&engine.pool))
}

/// Says where the threads are bound, if they are.
fn placement_events(pool: &Pool) -> Vec<Event> {
    let nodes: Vec<_> = pool.bound_nodes().iter().map(ToString::to_string).collect();
    let plural = if nodes.len() == 1 { "" } else { "s" };
    let notice =
        format!("Threads are bound to {} NUMA node{plural}, of the CPUs {}", nodes.len(), nodes.join(":"));
    let warning =
        "there is no memory for moving the hash table to the threads' NUMA nodes until it is next cleared";
    let notice = (!nodes.is_empty()).then_some(Event::Notice(notice));
    notice.into_iter().chain(pool.is_table_misplaced().then(|| Event::Warning(warning.into()))).collect()
}

fn set_hash(engine: &mut Engine, megabytes: usize) -> OptionResult {
    let evaluation = engine.evaluation_id();
    let mut events = engine.store.resize(&mut engine.pool, megabytes, evaluation)?;
    if cfg!(windows) {
        let pages = if engine.pool.table().has_large_pages() { "large" } else { "small" };
        events.push(Event::Notice(format!("Hash uses {pages} pages")));
    }
    Ok(events)
}

fn load_network(engine: &mut Engine, path: &str) -> OptionResult {
    let network = read_named_file("EvalFile", path, Network::read)?.map(Arc::new);
    engine
        .pool
        .set_network(network.clone())
        .map_err(|cause| OptionError::Resource { name: "EvalFile", cause })?;
    engine.personality.settings_mut().network = network;
    engine.settings.network_path = path.into();
    let is_unused = !path.is_empty() && engine.neutral_evaluation().network.is_none();
    let notice = "EvalFile is loaded, but other options have chosen the classical evaluation";
    Ok(Vec::from_iter(is_unused.then(|| Event::Notice(notice.into()))))
}

fn load_weights(engine: &mut Engine, path: &str) -> OptionResult {
    let (weights, warnings) = read_named_file("WeightsFile", path, weights_file::read)?.unzip();
    engine.personality.settings_mut().weights = weights.map(Arc::new);
    Ok(warnings.into_iter().flatten().map(Event::Warning).collect())
}

fn open_log(engine: &mut Engine, path: &str) -> OptionResult {
    let open = || File::options().create(true).append(true).open(path).map(Arc::new);
    let log = (!path.is_empty()).then(open).transpose();
    engine.settings.debug_log = log.map_err(|cause| OptionError::Log { path: path.into(), cause })?;
    Ok(Vec::new())
}

/// `None` for an empty path.
fn read_named_file<T>(
    name: &'static str,
    path: &str,
    read: fn(&Path) -> io::Result<T>,
) -> Result<Option<T>, OptionError> {
    let contents = (!path.is_empty()).then(|| read(path.as_ref())).transpose();
    contents.map_err(|cause| OptionError::File { name, path: path.into(), cause })
}
