//! `rookery learn weights`.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, io};

use anyhow::{Context, Result, ensure};
use clap::{Args, value_parser};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::book::{self, Book};
use crate::chess::Color;
use crate::cli::engine_flags::{EngineFlags, defaults};
use crate::cli::{Force, Progress, terminal};
use crate::client::{self, EngineConfig, Limit, StopFlag, parse_seconds};
use crate::engine::DEFAULT_HASH;
use crate::eval::classical::{Weights, weights_file};
use crate::platform::{Existing, Output, is_same_file};
use crate::training::checkpoint::Checkpoint;
use crate::training::td_leaf::{Learner, TrainingMatch};

#[derive(Args)]
#[command(mut_args = defaults("1", "16"))]
pub struct Arguments {
    /// The weights file to write, after every game
    #[arg(long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    force: Force,
    /// The weights to begin with
    #[arg(long, value_name = "material|default|FILE", default_value = "default")]
    start: PathBuf,
    /// A UCI engine and its arguments [default: Rookery, at a level that follows the learner's]
    #[arg(long, value_name = "COMMAND")]
    opponent: Option<String>,
    /// Set one of the opponent's options; repeat it for more
    #[arg(long, value_name = "NAME=VALUE", requires = "opponent")]
    opponent_option: Vec<String>,
    /// The opponent's time for each move
    #[arg(long, value_name = "SECONDS", default_value = "0.01", value_parser = parse_seconds, requires = "opponent")]
    opponent_time: Duration,
    /// Games in all, those of earlier runs included
    #[arg(long, value_name = "N", default_value_t = 300)]
    games: u32,
    /// The learner's nodes for each move
    #[arg(long, default_value_t = 10_000, value_parser = value_parser!(u64).range(1..))]
    nodes: u64,
    /// Decides the openings, and Rookery's errors as the opponent
    #[arg(long, default_value_t = 1)]
    seed: u32,
    #[command(flatten)]
    engine: EngineFlags,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    for option in ["EvalFile", "WeightsFile"] {
        ensure!(
            !arguments.engine.options.sets(option),
            "--option {option} has no effect on the learner, whose weights come from --start"
        );
    }
    let start = starting_weights(&arguments.start)?;
    if arguments.games == 0 {
        let mut learner = Learner::new(&start);
        let text = learner.next_file();
        return Ok(claim(arguments, &learner)?.write(text)?);
    }
    let checkpoint = Checkpoint::lock(&Checkpoint::beside(&arguments.output)?)?;
    let mut learner = Learner::load(&checkpoint)?.unwrap_or_else(|| Learner::new(&start));
    let name = checkpoint.path().display();
    // If --start is the output file, it holds the latest weights and not the first.
    let is_same_run = [learner.origin, learner.weights().checksum()].contains(&start.checksum());
    ensure!(is_same_run, "{name} is of a run from other weights; delete it to start afresh");

    let text = learner.next_file();
    let mut output = claim(arguments, &learner)?;
    if learner.games() >= arguments.games {
        output.write(text)?;
    } else {
        if learner.games() > 0 {
            terminal::inform(format_args!("Going on after the {} games in {name}", learner.games()));
        }
        train(arguments, &mut learner, &start, |learner| {
            let text = learner.next_file();
            Ok(checkpoint.save(learner).and_then(|()| output.write(text))?)
        })?;
    }

    let mut report = format!(
        "{} games: {}\nDrift of the weights (root mean square):\n",
        learner.games(),
        results_text(arguments, &learner)
    );
    report.extend(
        learner
            .drift(&start)
            .iter()
            .map(|(group, drift)| format!("  {:<16}{drift:>6.1}\n", format!("{group:?}"))),
    );
    Ok(terminal::print(report.trim_end())?)
}

fn claim(arguments: &Arguments, learner: &Learner) -> io::Result<Output> {
    Output::claim(&arguments.output, "weights", arguments.force.is_given, |path| {
        let is_start = named_weights(&arguments.start).is_none() && is_same_file(path, &arguments.start);
        if is_start {
            Ok(Existing::own_if(!weights_file::has_notes(path)?))
        } else {
            learner.files.judge(0, path)
        }
    })
}

fn named_weights(start: &Path) -> Option<Weights> {
    match start.to_string_lossy().to_lowercase().as_str() {
        "material" => Some(Weights::material_only()),
        "default" => Some(Weights::default()),
        _ => None,
    }
}

fn starting_weights(start: &Path) -> Result<Weights> {
    named_weights(start).map(Ok).unwrap_or_else(|| {
        let (weights, warnings) = weights_file::read(start).with_context(|| start.display().to_string())?;
        warnings.iter().for_each(terminal::warn);
        Ok(weights)
    })
}

fn train(
    arguments: &Arguments,
    learner: &mut Learner,
    start: &Weights,
    mut save: impl FnMut(&mut Learner) -> Result<()>,
) -> Result<()> {
    let mut sparring = sparring(arguments)?;
    let progress = Progress::new(arguments.games.into(), "games").resumed_at(learner.games().into());
    while learner.games() < arguments.games {
        // Each game has its own seed, so that a resumed run plays the same games as an uninterrupted one.
        let mut random =
            Xoshiro256PlusPlus::seed_from_u64(u64::from(arguments.seed) << 32 | u64::from(learner.games()));
        if arguments.opponent.is_none() {
            sparring.opponent.set_option("UCI_Elo", &learner.level.to_string())?;
            sparring.opponent.set_option("Seed", &random.random_range(1..i32::MAX).to_string())?;
        }
        let game = sparring.play(learner.weights(), Color::ALL[learner.games() as usize % 2], &mut random)?;
        learner.learn(&game.context("interrupted; the same command goes on from here")?);
        save(learner)?;

        let drifts = learner.drift(start);
        let status = format!(
            "{}, drift {:.1}",
            results_text(arguments, learner),
            drifts.iter().map(|(_, drift)| drift).sum::<f64>() / drifts.len() as f64
        );
        progress.update(learner.games().into(), status);
    }
    Ok(())
}

fn results_text(arguments: &Arguments, learner: &Learner) -> String {
    let [losses, draws, wins] = learner.results;
    let level = arguments.opponent.is_none().then(|| format!(", opponent's level {}", learner.level));
    format!("+{wins} ={draws} -{losses}{}", level.unwrap_or_default())
}

/// Quotes are read as a shell reads them. On Windows a backslash separates folders, and escapes nothing.
fn split(command: &str) -> Result<Vec<String>> {
    shell_words::split(&if cfg!(windows) { command.replace('\\', "/") } else { command.into() })
        .context("--opponent")
}

fn sparring(arguments: &Arguments) -> Result<TrainingMatch> {
    let mut config = EngineConfig::default();
    let opponent_limit = match &arguments.opponent {
        Some(command) => {
            // A path with spaces in it is one word.
            let words = if Path::new(command).is_file() { vec![command.clone()] } else { split(command)? };
            let (program, rest) = words.split_first().context("--opponent is empty")?;
            (config.program, config.arguments) = (program.into(), rest.into());
            for setting in &arguments.opponent_option {
                let (name, value) = setting.split_once('=').context("--opponent-option needs NAME=VALUE")?;
                config.set_option(name, value);
            }
            Limit::MoveTime(arguments.opponent_time)
        }
        None => {
            config.program = env::current_exe()?;
            config.unlisted_options = vec!["UCI_LimitStrength".into(), "UCI_Elo".into()];
            config.set_option("UCI_LimitStrength", "true");
            // `UCI_Elo` limits the nodes itself.
            Limit::Nodes(u32::MAX.into())
        }
    };
    Ok(TrainingMatch {
        control: terminal::interruptible()?,
        opponent: client::Engine::start(&config, &StopFlag::default())
            .with_context(|| format!("the opponent {}", config.program.display()))?,
        opponent_limit,
        engine: arguments.engine.engine(1, DEFAULT_HASH)?,
        nodes: arguments.nodes,
        book: Book::open(book::MAIN.as_ref())?,
    })
}
