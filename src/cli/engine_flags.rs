//! The flags of every command that searches, and the engines that they ask for.

use anyhow::{Context, Result};
use clap::{Arg, Args};

use super::terminal;
use crate::engine::{self, Engine, Event};
use crate::notation::words::is_same_name;

/// The number of threads that stands for every logical core.
pub const ALL_CORES: usize = 0;

#[derive(Args)]
pub struct EngineOptions {
    /// Set a UCI option; repeat it for more
    #[arg(long = "option", value_name = "NAME=VALUE")]
    pub settings: Vec<String>,
}

impl EngineOptions {
    pub fn apply(&self, engine: &mut Engine) -> Result<()> {
        self.number("Threads")?;
        // The table gets its size before another option loads a hash file into it.
        self.number("Hash")?.map(|megabytes| engine.set_hash(megabytes)).transpose()?;
        self.set_on(engine)?.into_iter().for_each(terminal::show_warning);
        Ok(())
    }

    /// Leaves out `Threads` and `Hash`, which a command may spread over several engines.
    fn set_on(&self, engine: &mut Engine) -> Result<Vec<Event>> {
        let events = self.others().map(|(name, value)| engine.insist_on(name, value).context("--option"));
        Ok(events.collect::<Result<Vec<_>>>()?.concat())
    }

    pub fn sets(&self, option: &str) -> bool {
        self.value(option).is_some()
    }

    /// The names and values of the options other than `Threads` and `Hash`.
    pub fn others(&self) -> impl Iterator<Item = (&str, &str)> {
        self.pairs().filter(|(name, _)| !is_same_name(name, "Threads") && !is_same_name(name, "Hash"))
    }

    fn number(&self, option: &str) -> Result<Option<usize>> {
        self.value(option).map(|value| engine::parse_spin(option, value)).transpose().context("--option")
    }

    pub fn value(&self, option: &str) -> Option<&str> {
        self.pairs().filter(|(name, _)| is_same_name(name, option)).map(|(_, value)| value).last()
    }

    fn pairs(&self) -> impl Iterator<Item = (&str, &str)> {
        self.settings.iter().map(|setting| setting.split_once('=').unwrap_or((setting, "")))
    }
}

/// A flag overrides `--option`, which overrides the command's default.
#[derive(Args)]
pub struct EngineFlags {
    /// Cores to use; 0 for all
    #[arg(long, value_name = "N")]
    threads: Option<String>,
    /// Size of the transposition table
    #[arg(long, value_name = "MB")]
    hash: Option<String>,
    #[command(flatten)]
    pub options: EngineOptions,
}

/// Adds a command's defaults to the help of `--threads` and `--hash`.
pub fn defaults(threads: &'static str, hash: &'static str) -> impl FnMut(Arg) -> Arg {
    move |flag| {
        let default = match flag.get_id().as_str() {
            "threads" => threads,
            "hash" => hash,
            _ => return flag,
        };
        let help = format!("{} [default: {default}]", flag.get_help().cloned().unwrap_or_default());
        flag.help(help)
    }
}

impl EngineFlags {
    pub fn threads(&self, default: usize) -> Result<usize> {
        Ok(engine::thread_count(self.number("Threads", self.threads.as_deref())?.unwrap_or(default)))
    }

    pub fn megabytes(&self, default: usize) -> Result<usize> {
        Ok(self.number("Hash", self.hash.as_deref())?.unwrap_or(default))
    }

    /// The option table checks a flag's range too.
    fn number(&self, option: &str, flag: Option<&str>) -> Result<Option<usize>> {
        let by_flag = flag.map(|text| engine::parse_spin(option, text)).transpose()?;
        Ok(by_flag.or(self.options.number(option)?))
    }

    /// One engine with all the threads. The arguments are the command's defaults.
    pub fn engine(&self, threads: usize, megabytes: usize) -> Result<Engine> {
        let mut engine = self.engine_with_options()?;
        self.size(&mut engine, threads, megabytes).map(|()| engine)
    }

    /// An engine that is still to be given to [`Self::size`] or [`Self::workers`].
    pub fn engine_with_options(&self) -> Result<Engine> {
        let mut engine = Engine::new()?;
        self.options.apply(&mut engine).map(|()| engine)
    }

    pub fn size(&self, engine: &mut Engine, threads: usize, megabytes: usize) -> Result<()> {
        let events =
            [engine.set_threads(self.threads(threads)?)?, engine.set_hash(self.megabytes(megabytes)?)?];
        events.into_iter().flatten().for_each(terminal::show_warning);
        Ok(())
    }

    /// An engine for each thread, for analysing many positions at once. Each has a table of its own.
    pub fn workers(&self, first: Engine) -> Result<Vec<Engine>> {
        let mut engines = vec![first];
        for _ in 1..self.threads(ALL_CORES)? {
            let mut engine = Engine::new()?;
            // The first engine has given any warnings already.
            self.options.set_on(&mut engine)?;
            engines.push(engine);
        }
        for (index, engine) in engines.iter_mut().enumerate() {
            engine.set_hash(self.megabytes(engine::DEFAULT_HASH)?)?;
            engine.set_analyse_mode()?;
            engine.bind_as_worker(index)?;
        }
        Ok(engines)
    }
}
