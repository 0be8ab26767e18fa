//! Carries out commands, one at a time.

use std::error::Error;
use std::thread;

use crossbeam::channel::{self, Sender};

use super::command::{Command, Work};
use super::display;
use super::go::Go;
use super::inbox::Inbox;
use super::input::{self, MAX_LINE_BYTES};
use super::output::{self, Format, Output};
use crate::chess::{self, Color, Game, MAX_PERFT_DEPTH, Position};
use crate::engine::Engine;
use crate::engine::bench::{self, Bench};
use crate::platform::{self, Backend};
use crate::search::Control;

/// Speaks UCI on standard input and output until told to quit, or until either is closed.
pub fn run() -> Result<(), Box<dyn Error + Send + Sync>> {
    let (sender, commands) = channel::unbounded();
    input::spawn_reader(sender.clone())?;
    let output = &Output::new(sender.clone());
    let mut inbox = Inbox::new(commands, output.clone());
    let mut session = Session {
        engine: Engine::new()?,
        game: Some(Game::default()),
        output,
        preference_warnings: Vec::new(),
        quit_on_signal: Some(sender),
    };
    session.preference_warnings = session.engine.load_preferences();
    loop {
        match inbox.next() {
            (Command::Quit | Command::EndOfInput, _) => {
                output.events(&session.engine.end_game());
                output.events(&session.engine.save_before_exit().inspect_err(|error| output.error(error))?);
                return Ok(());
            }
            (Command::Start(work), control) => thread::scope(|scope| {
                let (working, done) = channel::bounded::<()>(0);
                let saver = session.engine.saver();
                let run = || {
                    let last_line = session.work(&work, &control);
                    // Before the GUI gets `bestmove`, so that its next `isready` finds the engine idle.
                    control.stop();
                    output.line(&last_line.unwrap_or_else(output::error));
                    drop(working);
                };
                thread::Builder::new().spawn_scoped(scope, run)?;
                inbox.run_alongside(&control, &done, saver);
                std::io::Result::Ok(())
            })?,
            (command, _) => session.execute(command),
        }
    }
}

struct Session<'a> {
    engine: Engine,
    /// `None` after a refused `position`, so that no other position is analysed in its place.
    game: Option<Game>,
    output: &'a Output,
    /// The warnings wait for `uci`, since a GUI listens to nothing before it.
    preference_warnings: Vec<String>,
    /// Where a signal is to send `quit`. `None` once the handler is installed.
    quit_on_signal: Option<Sender<Command>>,
}

impl Session<'_> {
    fn execute(&mut self, command: Command) {
        let output = self.output;
        match command {
            Command::Uci => {
                output.warnings(&self.preference_warnings);
                output.line(&output::introduction(&self.engine.options(), &self.engine.evaluation_name()));
            }
            Command::IsReady => output.line("readyok"),
            Command::NewGame => output.events(&self.engine.new_game()),
            Command::SetOption { name, value } => self.set_option(&name, &value),
            Command::Position(text) => {
                let parsed = text.to_game(self.engine.variant()).inspect_err(|error| output.error(error));
                self.game =
                    parsed.inspect(|(_, warnings)| output.warnings(warnings)).ok().map(|(game, _)| game);
            }
            Command::Display => self.describe(display::diagram),
            Command::Eval => {
                self.describe(|position| display::evaluation(self.engine.evaluate(position), position.turn()))
            }
            Command::Compiler => output.line(&display::compiler()),
            Command::Help => output.line(include_str!("help.txt").trim_end()),
            Command::Unknown(word) => output.warnings(&[format!("unknown command {word:?}; try help")]),
            Command::TooLong { was_position } => {
                self.game.take_if(|_| was_position);
                output.error(format_args!("a line of more than {MAX_LINE_BYTES} bytes was passed over"));
            }
            // These have had their effect in the inbox or the loop.
            Command::Stop | Command::PonderHit | Command::Start(_) | Command::Quit | Command::EndOfInput => {}
            Command::Log(_) | Command::Nothing => {}
        }
    }

    fn set_option(&mut self, name: &str, value: &str) {
        let earlier_evaluation = self.engine.evaluation_name();
        match self.engine.set_option(name, value) {
            Ok(events) => self.output.events(&events),
            Err(error) => self.output.error(error),
        }
        // A GUI sets its options after `uci`, so its log would otherwise name the wrong network.
        let evaluation = self.engine.evaluation_name();
        if evaluation != earlier_evaluation {
            self.output.line(&output::in_use(&evaluation));
        }
        self.output.log_to(self.engine.debug_log());
        self.catch_signals_if_autosaving();
    }

    /// With autosave on, SIGINT, SIGTERM and SIGHUP act as `quit`, so that the analysis is saved.
    fn catch_signals_if_autosaving(&mut self) {
        if let Some(commands) = self.quit_on_signal.take_if(|_| self.engine.autosaves())
            && let Err(cause) = platform::on_termination(move || _ = commands.send(Command::Quit))
        {
            self.output.warnings(&[format!("a signal will end the engine without a save: {cause}")]);
        }
    }

    fn game(&self) -> Result<&Game, String> {
        self.game.as_ref().ok_or_else(|| "there is no position, because the last one was refused".into())
    }

    fn describe(&self, text: impl Fn(&Position) -> String) {
        self.output.line(&self.game().map_or_else(output::error, |game| text(game.position())));
    }

    /// Returns the text that ends the work's output.
    fn work(&mut self, work: &Work, control: &Control) -> Result<String, String> {
        match work {
            Work::Search(go) => Ok(self.search(go, control)),
            Work::Perft(depth) => self.perft(depth, control),
            Work::Bench => {
                let mut bench = Bench::new(Backend::fastest()).map_err(|error| error.to_string())?;
                let total = bench.run(bench::DEFAULT_DEPTH, control, |position, report| {
                    self.output.line(&display::bench_row(position, report));
                });
                Ok(display::bench_total(total))
            }
        }
    }

    fn search(&mut self, go: &Go, control: &Control) -> String {
        let (output, variant) = (self.output, self.engine.variant());
        let Ok(game) = self.game().cloned().inspect_err(|error| output.error(error)) else {
            control.wait_for_release(&go.limits_for(Color::White), None);
            return output::NO_MOVE.into();
        };
        let format = Format { variant, shows_wdl: self.engine.shows_wdl() };
        let (limits, warnings) = go.resolve(game.position());
        output.warnings(&warnings);
        let report = self.engine.search(&game, &limits, control, |event| output.event(&event, format));
        output::best_move(&report, variant)
    }

    fn perft(&self, depth: &str, control: &Control) -> Result<String, String> {
        let depth = depth.parse().ok().filter(|&depth| depth <= MAX_PERFT_DEPTH);
        let depth = depth.ok_or_else(|| format!("go perft needs a depth from 0 to {MAX_PERFT_DEPTH}"))?;
        Ok(match chess::perft(Backend::fastest(), self.game()?.position(), depth, &|| control.is_stopped()) {
            Some(counts) => display::perft(&counts, self.engine.variant()),
            None => output::warning("perft was stopped"),
        })
    }
}
