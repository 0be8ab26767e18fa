//! `datagen`: plays games and stores their positions, labelled by an engine or by a teacher network.

mod selfplay;
mod store;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use clap::Args;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rookery::internal::cli::{Progress, terminal};
use rookery::internal::client::{Limit, StopFlag};
use rookery::internal::eval::nnue::Network;
use rookery::internal::platform::build::VERSION;

use self::selfplay::{Recipe, SelfPlay};
use self::store::Store;
use crate::data::{Labeller, Provenance, Record};
use crate::engines::{EngineOptions, Entrant};
use crate::limits::LimitOptions;
use crate::openings::{OpeningOptions, Openings};
use crate::rollout::RolloutOptions;
use crate::share::parse_share;
use crate::teacher::{Generator, TeacherRecipe};
use crate::{files, workers};

const DEFAULT_LIMIT: Limit = Limit::Depth(4);
/// The most work that a power cut can cost.
const CHUNK_DURATION: Duration = Duration::from_secs(60);
/// The table is cleared before every game, and shallow searches cannot fill a larger one.
const DEFAULT_HASH_MB: &str = "2";

#[derive(Args)]
#[command(mut_arg("engine", |engine| engine.required(false).required_unless_present_any(["teacher", "RolloutOptions"]).conflicts_with("RolloutOptions")))]
pub struct Options {
    #[command(flatten)]
    engine: EngineOptions,
    /// The folder of chunks, to create or add to
    #[arg(long, value_name = "FOLDER")]
    output: PathBuf,
    /// Stop when the folder holds this many positions
    #[arg(long)]
    positions: u64,
    #[command(flatten)]
    limit: LimitOptions,
    #[command(flatten)]
    openings: OpeningOptions,
    /// The share of games played to the end without adjudication
    #[arg(long, value_name = "SHARE", default_value_t = 0.25, value_parser = parse_share)]
    play_out_share: f64,
    /// Play shallow games (rollouts), and label them in this process with a network's static evaluation
    #[arg(long, value_name = "FILE", conflicts_with_all = ["engine", "each", "limit", "max_opening_score"])]
    teacher: Option<PathBuf>,
    #[command(flatten)]
    teacher_games: RolloutOptions,
    /// The network that plays rollouts [default: the built-in one]
    #[arg(long, value_name = "FILE", requires = "teacher", conflicts_with = "engine")]
    network: Option<PathBuf>,
    /// Games played at once
    #[arg(long, default_value_t = workers::all_cores())]
    concurrency: NonZeroUsize,
}

/// What a worker tells the store. A chunk is known by its seed.
enum Report {
    Game { seed: u64, records: Vec<Record> },
    ChunkDone { seed: u64 },
    Warning(String),
}

pub fn run(options: &Options, stop: &StopFlag) -> Result<()> {
    match &options.teacher {
        Some(teacher) => label_with_teacher(options, files::read_network(teacher)?, stop),
        None => label_with_engine(options, stop),
    }
}

fn label_with_teacher(options: &Options, teacher: Network, stop: &StopFlag) -> Result<()> {
    let player = options.network.as_deref().map(files::read_network).transpose()?;
    let recipe = TeacherRecipe {
        teacher: Arc::new(teacher),
        player: player.map_or_else(Network::built_in, Arc::new),
        rollout: options.teacher_games,
        openings: Openings::load(&options.openings)?,
        play_out_share: options.play_out_share,
    };
    let labeller = Labeller { name: recipe.labeller(), ..Labeller::default() };
    let provenance = provenance(options, labeller, Some(&recipe.player));
    fill_folder(options, provenance, stop, |report| {
        let mut generator = Generator::new(&recipe);
        generate(stop, report, |rng| generator.next_records(rng))
    })
}

fn label_with_engine(options: &Options, stop: &StopFlag) -> Result<()> {
    let [mut entrant] = <[Entrant; 1]>::try_from(options.engine.entrants(stop)?)
        .map_err(|_| anyhow!("datagen takes one --engine"))?;
    let engine = entrant.start(stop)?;
    if options.openings.settings().chess960_share > 0.0 {
        entrant.require_chess960(stop).context("--chess960-share must be 0")?;
    }
    if engine.has_option("Hash") && entrant.config.option("Hash").is_none() {
        entrant.config.set_option("Hash", DEFAULT_HASH_MB);
    }
    let recipe = Recipe {
        limit: entrant.limit_or(options.limit.limit().unwrap_or(DEFAULT_LIMIT))?,
        openings: Openings::load(&options.openings)?,
        play_out_share: options.play_out_share,
        entrant,
    };
    let config = &recipe.entrant.config;
    let labeller = Labeller {
        name: engine.name().to_owned(),
        arguments: config.arguments.clone(),
        options: config.options.iter().cloned().collect(),
        limit: recipe.limit.to_string(),
    };
    drop(engine);
    fill_folder(options, provenance(options, labeller, None), stop, |report| {
        let mut self_play = SelfPlay::new(&recipe, stop)?;
        generate(stop, report, |rng| self_play.next_game(rng, |warning| report(Report::Warning(warning))))
    })
}

/// Runs `work` on each thread until the output folder holds enough positions.
fn fill_folder(
    options: &Options,
    provenance: Provenance,
    stop: &StopFlag,
    work: impl Fn(&dyn Fn(Report)) -> Result<()> + Sync,
) -> Result<()> {
    let mut store = Store::open(&options.output, provenance)?;
    let (start, positions_at_start) = (Instant::now(), store.positions());
    if positions_at_start < options.positions {
        let progress = Progress::new(options.positions, "positions").resumed_at(positions_at_start);
        let collect = |report| {
            match report {
                Report::Game { seed, records } => store.add(seed, records),
                Report::ChunkDone { seed } => store.save(seed)?,
                Report::Warning(text) => progress.warn(text),
            }
            let rate = store.added() as f64 / start.elapsed().as_secs_f64();
            progress.update(store.positions(), format_args!("{rate:.0} a second"));
            if store.positions() >= options.positions {
                stop.raise();
            }
            Ok(())
        };
        workers::run(options.concurrency, stop, work, collect)?;
    }
    let folder = options.output.display();
    terminal::print(format_args!(
        "{} positions in {folder}, {} of them new",
        store.positions(),
        store.added()
    ))?;
    if store.positions() < options.positions {
        terminal::inform(crate::workers::STOPPED);
    }
    Ok(())
}

/// Fills chunk after chunk until it is stopped.
fn generate(
    stop: &StopFlag,
    report: &dyn Fn(Report),
    mut play: impl FnMut(&mut Xoshiro256PlusPlus) -> Result<Vec<Record>>,
) -> Result<()> {
    while !stop.is_raised() {
        // Seeds of 64 random bits keep runs, processes and machines apart without any bookkeeping.
        let seed = rand::random();
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let start = Instant::now();
        let mut played = Ok(());
        while played.is_ok() && start.elapsed() < CHUNK_DURATION && !stop.is_raised() {
            played = play(&mut rng).map(|records| report(Report::Game { seed, records }));
        }
        report(Report::ChunkDone { seed });
        played?;
    }
    Ok(())
}

/// The provenance without the seed, which differs from chunk to chunk.
fn provenance(options: &Options, labeller: Labeller, rollout_network: Option<&Network>) -> Provenance {
    Provenance {
        generator: format!("rookery-tools {VERSION}"),
        labeller,
        openings: options.openings.settings(),
        play_out_share: options.play_out_share,
        rollout_network: rollout_network.map(|network| network.origin.clone()),
        teacher_games: options.teacher.is_some().then_some(options.teacher_games),
        ..Provenance::default()
    }
}
