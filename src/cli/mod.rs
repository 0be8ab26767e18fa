//! The command line.
#![allow(clippy::disallowed_methods)]

mod analyse;
mod arguments;
mod bench;
mod book;
mod destination;
mod engine_flags;
mod explain;
mod game_files;
mod install;
mod learn;
mod perft;
mod play;
mod progress;
#[cfg(feature = "mpi")]
mod ranks;
mod repertoire;
mod serve;
mod solve;
pub mod terminal;
mod tree;

pub use arguments::Force;
pub use progress::Progress;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::platform::build::VERSION;
use crate::uci;

/// A chess analysis engine. Without a subcommand it speaks UCI on standard input and output.
#[derive(Parser)]
#[command(name = "rookery", version = VERSION)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Analyse a position, or a file of positions or games
    #[command(alias = "analyze")]
    Analyse(Box<analyse::Arguments>),
    /// Analyse on a live board in any browser, and go on when it is closed
    Serve(serve::Arguments),
    /// Be a UCI engine for a GUI, which drives the search of `rookery serve`
    Attach(serve::Attach),
    /// Find the holes and gaps of an opening repertoire
    Repertoire(Box<repertoire::Arguments>),
    /// Check a mate problem: its keys, cooks, duals and tries
    Solve(solve::Arguments),
    /// Grow, steer, show and share an analysis tree, which keeps every search in a file
    #[command(subcommand)]
    Tree(tree::Command),
    /// Search a fixed set of positions, and print the nodes and the speed
    Bench(bench::Arguments),
    /// Count the positions a number of plies ahead, for each move
    Perft(perft::Arguments),
    /// Show the evaluation of a position, term by term
    Explain(explain::Arguments),
    /// Play a game against the engine in the terminal, or watch it play itself
    Play(play::Arguments),
    /// Build, show, merge and grow Polyglot opening books
    #[command(subcommand)]
    Book(book::Command),
    /// Learn experience from games, or weights by playing
    #[command(subcommand)]
    Learn(learn::Command),
    /// Print the compiler, the target and the back end
    Compiler,
    /// Print a script that lets a shell complete these commands
    Completions {
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
    /// Print the manual page
    Man(install::Man),
}

pub fn main() -> ExitCode {
    crate::platform::conserve_address_space();
    let command = Arguments::parse().command;
    #[cfg(feature = "mpi")]
    let outcome = ranks::run_on_leader(|| run(command));
    #[cfg(not(feature = "mpi"))]
    let outcome = run(command);
    terminal::exit_code(outcome)
}

fn run(command: Option<Command>) -> anyhow::Result<()> {
    match command {
        None => uci::run().map_err(anyhow::Error::from_boxed),
        Some(Command::Analyse(arguments)) => analyse::run(&arguments),
        Some(Command::Serve(arguments)) => serve::run(&arguments),
        Some(Command::Attach(arguments)) => serve::attach(&arguments),
        Some(Command::Repertoire(arguments)) => repertoire::run(&arguments),
        Some(Command::Solve(arguments)) => solve::run(&arguments),
        Some(Command::Tree(command)) => tree::run(&command),
        Some(Command::Bench(arguments)) => bench::run(&arguments),
        Some(Command::Perft(arguments)) => perft::run(&arguments),
        Some(Command::Explain(arguments)) => explain::run(&arguments),
        Some(Command::Play(arguments)) => play::run(&arguments),
        Some(Command::Book(command)) => book::run(&command),
        Some(Command::Learn(command)) => learn::run(&command),
        Some(Command::Compiler) => Ok(terminal::print(uci::display::compiler())?),
        Some(Command::Completions { shell }) => install::print_completions(Arguments::command(), shell),
        Some(Command::Man(arguments)) => install::man(Arguments::command(), &arguments),
    }
}
