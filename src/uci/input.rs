//! The thread that reads standard input, so that it is read even while the engine is busy.

use std::io::{self, BufRead, Read};
use std::thread;

use crossbeam::channel::Sender;

use super::command::{Command, Work};

/// Room for a game of 200,000 plies.
pub const MAX_LINE_BYTES: usize = 1 << 20;

/// Sends a command for each line, and [`Command::EndOfInput`] last.
pub fn spawn_reader(commands: Sender<Command>) -> io::Result<()> {
    let read_all = move || {
        let mut input = io::stdin().lock();
        while let Ok(Some(command)) = read_command(&mut input) {
            // Even a refused `go` is owed its `bestmove`.
            let owed = matches!(&command, Command::TooLong(start) if matches!(**start, Command::Start(Work::Search(_))));
            if commands.send(command).is_err()
                || (owed && commands.send(Command::parse("go depth 1")).is_err())
            {
                return;
            }
        }
        let _ = commands.send(Command::EndOfInput);
    };
    thread::Builder::new().name("input".into()).spawn(read_all).map(drop)
}

fn read_command(input: &mut impl BufRead) -> io::Result<Option<Command>> {
    let mut line = Vec::new();
    if input.take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', &mut line)? == 0 {
        return Ok(None);
    }
    let command = Command::parse(String::from_utf8_lossy(&line).trim_start_matches('\u{feff}'));
    if line.len() > MAX_LINE_BYTES && !line.ends_with(b"\n") {
        input.skip_until(b'\n')?;
        return Ok(Some(Command::TooLong(Box::new(command))));
    }
    Ok(Some(command))
}
