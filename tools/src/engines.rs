//! The `--engine` and `--each` flags, which all subcommands share.

use std::num::{NonZeroU32, NonZeroU64};

use anyhow::{Context, Result, bail, ensure};
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};
use rookery::internal::client::{Engine, EngineConfig, Limit, SearchLimit, StopFlag, parse_seconds};

const SETTINGS: &str =
    "name=NAME, arg=ARGUMENT, option.NAME=VALUE, tc=CLOCK, movetime=SECONDS, nodes=N, depth=N";

/// The words after each `--engine` and after `--each`. Written out because clap's derive would run the
/// engines' words together.
pub struct EngineOptions {
    engines: Vec<Vec<String>>,
    each: Vec<String>,
}

impl Args for EngineOptions {
    fn augment_args(command: Command) -> Command {
        let words = |name| Arg::new(name).long(name).num_args(1..).action(ArgAction::Append);
        let engine_help = format!("A UCI engine, followed by any of {SETTINGS}");
        command.arg(words("engine").required(true).value_names(["PROGRAM", "SETTING"]).help(engine_help)).arg(
            words("each").value_name("SETTING").help("Settings for every engine; its own take precedence"),
        )
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for EngineOptions {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let occurrences = |name| matches.get_occurrences::<String>(name).into_iter().flatten();
        Ok(Self {
            engines: occurrences("engine").map(|words| words.cloned().collect()).collect(),
            each: occurrences("each").flatten().cloned().collect(),
        })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|options| *self = options)
    }
}

impl EngineOptions {
    /// Starts each engine once, so that a wrong path or option fails before any work, and names it.
    pub fn entrants(&self, stop: &StopFlag) -> Result<Vec<Entrant>> {
        let mut entrants: Vec<Entrant> = Vec::new();
        for (program, settings) in self.engines.iter().filter_map(|words| words.split_first()) {
            let mut entrant = Entrant::default();
            entrant.config.program = program.into();
            for setting in self.each.iter().chain(settings) {
                entrant.apply(setting).with_context(|| format!("engine setting `{setting}`"))?;
            }
            let engine = entrant.start(stop)?;
            if entrant.name.is_empty() {
                entrant.name = engine.name().to_owned();
            }
            // Names go into tables, PGN and SVG, none of which can hold control characters.
            entrant.name = entrant.name.replace(char::is_control, " ");
            if entrants.iter().any(|earlier| earlier.name == entrant.name) {
                entrant.name += &format!(" ({})", entrants.len() + 1);
            }
            entrants.push(entrant);
        }
        Ok(entrants)
    }
}

/// An engine with its name and settings from the command line.
#[derive(Clone, Default)]
pub struct Entrant {
    pub name: String,
    pub config: EngineConfig,
    /// Replaces the subcommand's limit for this engine.
    pub search_limit: Option<SearchLimit>,
}

impl Entrant {
    pub fn start(&self, stop: &StopFlag) -> Result<Engine> {
        Engine::start(&self.config, stop).with_context(|| self.config.program.display().to_string())
    }

    /// Fails now, rather than in the middle of a run, if the engine cannot play Chess960.
    pub fn require_chess960(&self, stop: &StopFlag) -> Result<()> {
        let is_able = self.start(stop)?.has_option("UCI_Chess960");
        ensure!(is_able, "{} has no option named `UCI_Chess960`, so it cannot play Chess960", self.name);
        Ok(())
    }

    /// This engine's limit in a subcommand that has no clocks.
    pub fn limit_or(&self, default: Limit) -> Result<Limit> {
        match self.search_limit {
            None => Ok(default),
            Some(SearchLimit::Fixed(limit)) => Ok(limit),
            Some(SearchLimit::Clock(_)) => {
                bail!("{}: only matches have a clock; use movetime, nodes or depth", self.name)
            }
        }
    }

    fn apply(&mut self, setting: &str) -> Result<()> {
        match setting.split_once('=') {
            Some(("name", name)) => self.name = name.to_owned(),
            Some(("arg", argument)) => self.config.arguments.push(argument.to_owned()),
            Some(("tc", clock)) => self.search_limit = Some(SearchLimit::Clock(clock.parse()?)),
            Some(("movetime", time)) => self.fix(Limit::MoveTime(parse_seconds(time)?)),
            Some(("nodes", nodes)) => self.fix(Limit::Nodes(nodes.parse::<NonZeroU64>()?.get())),
            Some(("depth", depth)) => self.fix(Limit::Depth(depth.parse::<NonZeroU32>()?.get())),
            Some((key, value)) if let Some(name) = key.strip_prefix("option.") => {
                self.config.set_option(name, value)
            }
            _ => bail!("expected one of {SETTINGS}"),
        }
        Ok(())
    }

    fn fix(&mut self, limit: Limit) {
        self.search_limit = Some(SearchLimit::Fixed(limit));
    }
}
